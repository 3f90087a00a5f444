/* The runner process, seen from the main one. After any error it is replaced, and the new one is
 * brought to where the old one was. */
#pragma once
#include "base/child.h"
#include "model/hidden.h"
#include "model/job.h"
#include "run/outcome.h"

typedef struct Runner Runner;

Runner *runner_new(const Deadline *deadline);
void runner_free(Runner *runner);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Runner, runner_free)

/* Forgets the last job's kernel, which may be gone by now, but keeps its device. */
void runner_begin_job(Runner *runner, const Deadline *deadline);
/* Waits until the chosen device is this thread's alone; turns_end_timing gives it back. */
void runner_begin_timing(const Runner *runner);

/* An error when there is none. */
json_t *runner_list_devices(Runner *runner, GError **error);
/* Chooses the device that the job names, and returns its description, borrowed. */
const json_t *runner_choose_device(Runner *runner, const Job *job, GError **error);

/* The chosen device's "latency_ms", "transfer_gb_s" and "peak". */
json_t *runner_measure_device(Runner *runner, GError **error);

/* Starts on a new kernel; `program` is borrowed. */
void runner_declare(Runner *runner, const Program *program);
/* `source` is a blob. `program` is NULL for the original, and else borrowed for as long as the
 * variant is launched. `reply` gets the driver's "log" and the "max_group_size", or stays NULL. */
bool runner_build(Runner *runner, Variant variant, const Program *program, json_t *source,
                  const char *options, json_t **reply, GError **error);

/* The longest that the driver has taken over a build, or over a launch apart from running it. */
double runner_building_s(const Runner *runner);

#define UNLIMITED_FUEL (UINT64_C(1) << 62)

typedef struct {
    Variant variant;
    uint64_t fuel;
    double patience_s; /* a time limit of its own; 0 for none */
    unsigned probe_shift;
    bool find_nonfinite;
    bool settled; /* the search is over, and speed matters again */
    bool keep_printed;
    int trace_fd; /* a file in memory that is the third hidden argument; 0 for none */
} CountOptions;

Outcome *runner_count(Runner *runner, const Launch *launch, CountOptions options, GError **error);
/* {"device", "host", "transfer"}, in milliseconds */
json_t *runner_time(Runner *runner, const Launch *launch, bool flush_cache, GError **error);
/* Only the device time; nothing is transferred that the launch does not need. */
bool runner_time_kernel(Runner *runner, const Launch *launch, bool flush_cache, double *ms,
                        GError **error);
/* Runs the user's own kernel on fresh arguments. Takes ownership of `request`, whose "outputs" are,
 * per argument, null or what it must hold within "atol" and "rtol"; or with "store", where to save
 * it. */
bool runner_check(Runner *runner, const Launch *launch, json_t *request, GError **error);
/* Saves the arguments of the launch that ran last; `launch` is that one, with its final extents. */
bool runner_save(Runner *runner, const Launch *launch, const char *folder, GError **error);
