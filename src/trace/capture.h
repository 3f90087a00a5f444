/* Launches of a traced kernel, and the tapes that they leave. The work-groups are sampled by
 * strata: of each `period` groups in a row, at most one runs. */
#pragma once
#include "run/program.h"
#include "session/trial.h"

typedef struct {
    Session *session;
    Build *build;
    const Program *program; /* the build's, like the script */
    const Script *script;
    const Launch *launch;
    uint64_t fuel;
    Trial *trial; /* of the last launch */

    uint64_t period;
    size_t n_strata;
    uint64_t *groups;     /* per stratum: the one that is traced, or NO_GROUP */
    uint64_t *capacities; /* per work-item of each stratum: words for its tape */
    uint64_t *words;      /* the trace */
    size_t n_words;
} Capture;

#define NO_GROUP UINT64_MAX

/* Builds the kernel with one of INSTRUMENTS_TRACING. Borrows the launch. */
Capture *capture_new(Session *session, Instrument trace, const Launch *launch, uint64_t fuel,
                     GError **error);
void capture_free(Capture *capture);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Capture, capture_free)

/* Starts over, with no group chosen and no capacity. With a period of 0, all groups run untraced.
 */
void capture_plan(Capture *capture, uint64_t period);
/* Fails only if the launch does; faults are in `trial`. */
bool capture_run(Capture *capture, GError **error);

uint64_t capture_group_size(const Capture *capture);
uint64_t capture_group_count(const Capture *capture);
/* ITEM_WORDS about one work-item; `slot` counts through all strata. */
const uint64_t *capture_item(const Capture *capture, size_t slot);

typedef struct {
    const uint64_t *at;
    const uint64_t *end;
    bool is_cut; /* the work-item went on */
} Tape;

Tape capture_tape(const Capture *capture, size_t slot);
