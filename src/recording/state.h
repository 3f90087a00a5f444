/* What `oclude record` and the recorders of all processes share while the program runs: one file of
 * the recording, which each maps. It is removed at the end, and is no part of the format. */
#pragma once

#include "recording/format.h"

#include <stdatomic.h>

/* Of the environment: the recording's absolute path. */
#define RECORDING_VARIABLE "OCLUDE_RECORDING"
/* A copy of OCL_ICD_FILENAMES, which the CUDA toolkit's loader cuts short as it reads it. */
#define DRIVERS_VARIABLE "OCLUDE_DRIVERS"
#define RECORDING_STATE "state"

#define MAX_CAPTURE_CHOICES 64
#define MAX_SHAPES 64 /* that are captured of one kernel */
#define LAUNCH_COUNTERS 4096
/* Of a launch whose name found no counter. The reader numbers it. */
#define UNNUMBERED UINT64_MAX

typedef struct {
    uint64_t name; /* a hash, like a counter's */
    uint64_t first;
    uint64_t last;
    bool by_shape;    /* in place of those numbers */
    const char *text; /* as the user wrote it; for oclude alone */
} CaptureChoice;

typedef struct {
    _Atomic uint64_t name;
    _Atomic uint64_t launches;
} LaunchCounter;

typedef struct {
    bool times_only;
    bool refuses_binaries;
    uint64_t budget_bytes;
    CaptureChoice choices[MAX_CAPTURE_CHOICES];
    size_t n_choices;

    _Atomic uint64_t used_bytes;   /* of the disk, and promised to captures under way */
    _Atomic uint64_t copied_bytes; /* from the device, whether or not they were new */
    _Atomic uint64_t last_id;
    _Atomic uint32_t last_log;
    _Atomic uint32_t processes; /* that have a log */
    _Atomic uint32_t lost_processes;
    _Atomic int lost_error;
    _Atomic int cut_error; /* errno of a log that could not grow */
    _Atomic bool has_launched;
    LaunchCounter counters[LAUNCH_COUNTERS];
} RecordingState;
