/* The inputs that every configuration gets, and the outputs that it must give. Profiling finds
 * them with the first configuration that runs validly. */
#pragma once

#include "profile/profile.h"
#include "tune/problem.h"

typedef struct {
    size_t index;
    json_t *result; /* of profiling it, for the tuner's result and its log */
    char *device_name;
    Signature *signature;
    Launch *launch;
    bool *is_written; /* per argument */
    OutputCheck expected;
    GArray *files;       /* descriptors behind those paths */
    bool is_from_user;   /* by --expect, and then all of it is compared */
    bool is_native;      /* it is timed by session_load_native, and then all others must be */
    char *program;       /* a digest of the source with its headers */
    GPtrArray *headers;  /* their paths */
    CheckReport *checks; /* of its whole launch; NULL when the job is unchecked */
} Reference;

Reference *reference_new(const TuningProblem *problem, Helpers *helpers, GError **error);
void reference_free(Reference *reference);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Reference, reference_free)

/* The same bytes for a configuration whose buffers may be of other vector widths. Local memory gets
 * the sizes in `sized`. */
Launch *reference_launch(const Reference *reference, const Launch *sized, GError **error);
