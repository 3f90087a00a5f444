/* What is known of one configuration: whether it is correct, and how fast. */
#pragma once

#include "base/statistics.h"
#include "base/status.h"
#include "check/problem.h"
#include "model/launch.h"

/* Which work-groups ran with guards. */
typedef enum { GUARDED_UNKNOWN, GUARDED_NONE, GUARDED_SAMPLED, GUARDED_ALL } Guarded;

typedef struct {
    size_t index;          /* in the search space */
    json_t *configuration; /* as space_configuration gives it */
    Status status;
    GError *error; /* may be NULL in a stored record that failed */

    char *basis;  /* see basis.h; NULL in a record of the oldest logs */
    GStrv macros; /* NAME=VALUE, that it was built with beside its parameters and -D */

    Geometry geometry; /* without dimensions if no launch was made */
    Guarded guarded;
    double compile_ms;
    double check_ms;

    GArray *samples_ms; /* double */
    Summary time_ms;    /* of those */
    bool is_modelled;   /* its one sample is an estimate */
    bool is_dropped;    /* its timing ended early, since it is far slower than the best */
    bool is_final;      /* it was measured again, as one of the fastest */

    CheckReport *checks; /* of races and uninitialised values, which only the fastest get */
    bool is_checked;     /* this run has tried the checks, or the log has their verdicts */

    char *kept_folder;
    char *warning;
    /* What a record was read from, which is shown as it is. Only the members that decide the search
     * are filled in from it. NULL for a record of this run. */
    json_t *stored;
} Record;

/* Takes ownership of the configuration. */
Record *record_new(size_t index, json_t *configuration);
void record_free(Record *record);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Record, record_free)
/* A list that owns its records, and has `length` NULLs at first. */
GPtrArray *records_new(size_t length);
/* Takes ownership of the record, which replaces the one at its index. */
void records_put(GPtrArray *records, Record *record);

void record_add_samples(Record *record, const GArray *samples_ms);
/* The median; INFINITY for a configuration that failed, and for NULL. */
double record_time_ms(const Record *record);
/* How long one thread took over it. */
double record_cost_ms(const Record *record);
