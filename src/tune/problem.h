/* What is to be tuned, from the command line or from a T1 file, and the job for one configuration.
 */
#pragma once

#include "model/job.h"
#include "session/expect.h"
#include "tune/space.h"
#include "tune/strategy.h"
#include "tune/t1.h"
#include "warp/gpu.h"

/* As the command line has it. The arrays hold strings. */
typedef struct {
    GPtrArray *parameters;
    GPtrArray *restrictions;
    GPtrArray *expected; /* NAME=FILE.npy, or a number */
    const char *divisors[3];
    const char *reference;
    const char *shared;   /* an expression for its bytes */
    const char *local[3]; /* expressions, which only a T1 file gives */
    const char *global[3];
    double atol;
    double rtol;
    bool ranks_by_estimate;
    Strategy strategy;
    uint64_t evaluations; /* 0 for no limit, like the next two */
    double fraction;
    double seconds;
    const char *log;
    const char *replay;
    const T1 *t1; /* whose words come first in all the lists; NULL without one */
} TuneOptions;

typedef struct {
    const Job *job;
    const TuneOptions *options;
    SearchSpace *space;
    unsigned dims;  /* 0 leaves the launch's shape to the search */
    char *local[3]; /* expressions; all NULL leave the local size to the search */
    char *global[3];
    GBytes *source;
    char *text;           /* the source, and the headers that it spells out */
    bool hides_headers;   /* behind a macro */
    bool is_plain;        /* as in the oldest logs: nothing from macros.h, and no repairs */
    const Gpu *estimated; /* ranks by this one's modelled time; NULL for the measured time */
    bool wants_marker;    /* the source tests for the macro that Kernel Tuner defines */
} TuningProblem;

TuningProblem *problem_new(const Job *job, const TuneOptions *options, GError **error);
void problem_free(TuningProblem *problem);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(TuningProblem, problem_free)

/* A job that owns its source, kernel's name, definitions, values and sizes. */
typedef Job ConfiguredJob;

/* Sets `job` even when it fails. */
bool problem_configure(const TuningProblem *problem, const json_t *configuration,
                       ConfiguredJob *job, GError **error);
/* All its --size options, and --shared. */
char *sizes_text(const ConfiguredJob *job);
void configured_job_clear(ConfiguredJob *job);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(ConfiguredJob, configured_job_clear)
