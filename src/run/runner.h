/* The runner process, seen from the main one. After any error it is replaced, and the new one is
 * brought to where the old one was. */
#pragma once

#include "base/child.h"
#include "run/build.h"
#include "run/choose.h"
#include "run/outcome.h"

typedef struct Runner Runner;

Runner *runner_new(const Deadline *deadline);
void runner_free(Runner *runner);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Runner, runner_free)

/* Forgets the last job's kernels, but keeps its device and its buffers. */
void runner_begin_job(Runner *runner, const Deadline *deadline);
/* Frees the driver's kernels. A Build that is launched again is built again. */
void runner_forget_builds(Runner *runner);
/* Waits until the chosen device is this thread's alone; turns_end_timing gives it back. */
void runner_begin_timing(const Runner *runner);

/* An error when there is none. Borrowed, like the next. */
const DeviceList *runner_list_devices(Runner *runner, GError **error);
/* Chooses the device that the job names. */
const DeviceInfo *runner_choose_device(Runner *runner, const Job *job, GError **error);
/* The chosen device's part of a device profile: its description, and what is measured. */
json_t *runner_measure_device(Runner *runner, GError **error);

/* Does nothing if the runner has it. The launches below build too, when they must. */
bool runner_build(Runner *runner, Build *build, GError **error);
/* The longest that the driver has taken over a build, or over a launch apart from running it. */
double runner_building_s(const Runner *runner);

#define UNLIMITED_FUEL (UINT64_C(1) << 62)

/* See model/shadow.h. */
typedef struct {
    const uint64_t *control;
    uint64_t bytes;
    uint64_t findings_bytes;
} ShadowLayout;

typedef struct {
    uint64_t fuel;
    double patience_s; /* a time limit of its own; 0 for none */
    unsigned probe_shift;
    bool find_nonfinite;
    bool settled; /* the search is over, and speed matters again */
    bool keep_printed;
    int trace_fd;        /* a file in memory that is the third hidden argument; 0 for none */
    ShadowLayout shadow; /* in its place, for a checked kernel */
} CountOptions;

/* Runs an instrumented kernel. */
Outcome *runner_count(Runner *runner, Build *build, const Launch *launch, CountOptions options,
                      GError **error);

typedef struct {
    bool flush_cache;
    bool kernel_only; /* only the device time; nothing is transferred that the launch does not need
                       */
} TimeOptions;

/* These two run the user's own kernel; the second on fresh arguments. */
bool runner_time(Runner *runner, Build *build, const Launch *launch, TimeOptions options,
                 Times *times, GError **error);
bool runner_check(Runner *runner, Build *build, const Launch *launch, const OutputCheck *check,
                  GError **error);

/* Whether the buffers still hold what the last launch left there. */
bool runner_has_outputs(const Runner *runner);
/* Saves them. `launch` is that last one, with its final extents. */
bool runner_save(Runner *runner, const Launch *launch, const char *folder, GError **error);
/* Compares them with files of what `other` got. `agreement` must be zeros. */
bool runner_compare(Runner *runner, const Launch *launch, const OutputCheck *check,
                    const char *other, Agreement *agreement, GError **error);
