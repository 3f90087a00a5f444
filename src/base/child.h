/* One of oclude's helper processes, seen from the main one. It dies with its parent, and its crash
 * or hang becomes an error. */
#pragma once

#include "base/channel.h"

/* The limit that -x sets. */
typedef struct {
    int64_t at; /* on turns_clock_us, or NO_DEADLINE */
    double seconds;
} Deadline;

Deadline deadline_in(double seconds);
double deadline_left_s(const Deadline *deadline);

/* Stack of each thread in a helper: PoCL keeps a whole work-group's private memory on one. */
#define CHILD_STACK_BYTES (512UL << 20)

typedef struct Child Child;

/* The path of a helper program; beside oclude in the build tree, else in libexec, which may have
 * moved with it. */
char *child_path(const char *name);
/* `culprit` is who a crash is blamed on. `environment` is NULL for this process's own. */
Child *child_start(const char *name, const char *culprit, GStrv environment, GError **error);
void child_free(Child *child);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Child, child_free)

/* `activity` completes "... while ". `reply` must be zeros, and is filled in even when it comes
 * with an error. */
bool child_call(Child *child, const Operation *operation, const void *request, void *reply,
                const Deadline *deadline, const char *activity, GError **error);
/* False once a call has found it dead, or has ended it at the deadline. */
bool child_is_running(const Child *child);

/* For g_spawn: the child is killed when its parent dies. */
void die_with_parent(void *unused);
