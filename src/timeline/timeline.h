/* Where a recorded program's time went: the analysis of `oclude report`. Every figure is measured.
 * It borrows the recording, and points into it. */
#pragma once

#include "base/statistics.h"
#include "timeline/spans.h"
#include "timeline/tally.h"

/* One source with its headers and options, or one binary whose source is not known. */
typedef struct {
    ProgramName name;
    GPtrArray *sources; /* paths; a linked program has several */
    char *no_source;    /* why it cannot be compiled again, or NULL */
    bool is_damaged;
    GPtrArray *kernels; /* the names of those that were launched */
    uint64_t builds;
    uint64_t failed_builds;
    uint64_t binary_builds;
    int64_t build_ns;
} ProgramSummary;

/* The launches of a kernel that have one global and one local size. */
typedef struct {
    const SetupEntry *sizes;
    Tally launches;
    size_t samples;
    Summary ms; /* only with samples */
} ShapeSummary;

typedef struct {
    const RecordedCommand *command;
} KernelLaunch;

/* All kernels of one name. */
typedef struct {
    const char *name;
    Tally tally;
    KernelLaunch *launches;
    size_t n_launches;
    size_t samples;
    Summary ms;              /* only with samples */
    bool has_only_disturbed; /* so that its samples are launches that the recorder disturbed */
    size_t distinct_shapes;
    ShapeSummary *shapes; /* those that took the most time */
    size_t n_shapes;
    GPtrArray *programs;               /* ProgramSummary; that of `replayable` comes first */
    uint64_t states[N_CAPTURE_STATES]; /* how many launches have each */
    const RecordedCommand *replayable; /* the first captured launch that has a source, or NULL */
    char *no_replay;                   /* why there is none */
} KernelSummary;

typedef struct {
    Tally tally;
    uint64_t bytes;
    uint64_t timed_bytes;
} TransferSummary;

/* What went on while a device was idle. Where several hold, the first counts. */
typedef enum {
    IDLE_BUILDING,
    IDLE_CREATING, /* buffers from the host's data */
    IDLE_QUEUED,   /* a command had been enqueued, and the driver had not started it */
    IDLE_OTHER,
    N_IDLE_CAUSES,
} IdleCause;

/* From the start of a device's first timed command to the end of its last. That span is the sum of
 * the four times that follow it. */
typedef struct {
    Tally commands;
    int64_t span_ns;
    int64_t busy_ns;
    int64_t idle_ns;
    int64_t left_out_ns; /* gaps that the recorder made, or made longer */
    int64_t unknown_ns;  /* gaps in which a command without times may have run */
    int64_t causes_ns[N_IDLE_CAUSES];
} DeviceActivity;

typedef struct {
    const char *kind;
    char *message;
    char *remedy;
    bool has_saving;
    int64_t stake_ns; /* the saving, or else what ranks it */
} HostFinding;

typedef struct {
    const Recording *recording;
    int64_t duration_ns;
    GPtrArray *programs;    /* ProgramSummary, the longest to build first */
    GHashTable *program_of; /* by ProgramName */
    KernelSummary *kernels; /* the longest first */
    size_t n_kernels;
    uint32_t *kernel_rows; /* for each of the recording's kernels, its place in `kernels` */
    Tally launches;
    TransferSummary transfers[N_WORKS];
    DeviceActivity *devices; /* for each of the recording's */
    uint64_t disturbed_launches;
    int64_t recorder_ns;   /* in which the recorder was at work on the host */
    HostFinding *findings; /* the largest first */
    size_t n_findings;
} Timeline;

Timeline *timeline_new(const Recording *recording);
void timeline_free(Timeline *timeline);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Timeline, timeline_free)

static inline uint32_t timeline_kernel_row(const Timeline *timeline, const RecordedCommand *launch)
{
    return timeline->kernel_rows[timeline->recording->setups[launch->launch.setup].kernel];
}
