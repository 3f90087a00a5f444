/* One try of a launch: run it guarded, grow the buffers that it overran, and run it again, until it
 * is in bounds or growing no longer helps. */
#pragma once

#include "session/session.h"

typedef struct {
    uint64_t fuel;
    uint64_t most_fuel; /* it grows up to this, for as long as the patience lasts */
    uint64_t memory;    /* bytes that buffers may grow to */
    bool whole;         /* all work-groups, however many */
    bool warm_up;       /* for the final launch, which follows */
    bool final;
} Allowances;

typedef struct {
    Build *build; /* that ran it, and whose facts the outcome refers to; the session's */
    Launch *launch;
    Outcome *outcome; /* of the last run; NULL if there was none */
    GError *error;    /* why it could not run */
    GError *oversize; /* why a buffer could not grow */
    uint64_t fuel;
    unsigned probe_shift;
    bool is_specialised;
    double device_ms; /* of all its runs */
    double work;      /* their cost in instructions, which does not depend on the clock */
} Trial;

/* Gives each buffer and image that is not sized a size to start from. */
void trial_start_sizes(const Session *session, Launch *launch);
/* With the general kernel. Takes ownership of the launch. Extents follow what the kernel touches
 * beyond them. */
Trial *trial_run(Session *session, Launch *launch, Allowances allowances);
/* Whether any buffer had to get more room, which takes another run. `round` counts those. */
bool trial_grow(const Session *session, Trial *trial, uint64_t memory, int round);
/* One launch of a copy, with nothing grown. */
Trial *trial_run_once(Session *session, Build *build, const Launch *launch, CountOptions options);
void trial_free(Trial *trial);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Trial, trial_free)

static inline bool trial_is_valid(const Trial *trial)
{
    return !trial->error && trial->outcome->faults->len == 0;
}

/* Whether more fuel or memory might mend all its faults. True without any. */
bool trial_lacks_only_resources(const Trial *trial);

/* How long fuel may go on growing. */
double trial_patience_s(const Job *job);
