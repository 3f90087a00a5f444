/* Two versions of a kernel on the same inputs. The second runs while the first one's session is
 * still open, so that they can be timed in turns. */
#pragma once

#include "compare/lend.h"
#include "compare/paired.h"

typedef struct {
    const Job *first; /* or else the next */
    json_t *stored;
    const Job *second;
    OwnOptions own;
    const ExtraStage *stage; /* for both */
    char *const *outputs;    /* as for outputs_compare */
    bool skips_outputs;
    bool times_pairs;
    /* The second may be another program altogether. Where it cannot take the first one's arguments,
     * it gets its own. */
    bool is_loose;
} CompareOptions;

typedef struct {
    json_t *first;
    json_t *second; /* NULL if the first has failed */
    bool has_agreement;
    Agreement agreement;
    bool is_miscompiled; /* so the agreement is that of the counted kernels */
    char *not_compared;  /* why there is none, unless the outputs were skipped */
    char *unpaired;      /* the names of the second's arguments that the search chose; or NULL */
    PairedTimes times;
    char *not_timed;
} Compared;

Compared compare_run(const CompareOptions *options, const Observer *observer);
void compared_clear(Compared *compared);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Compared, compared_clear)
