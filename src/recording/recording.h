/* A recording in memory: what all of a program's processes did. The contents of buffers and the
 * sources stay on the disk. All times are nanoseconds since the first process began to use OpenCL,
 * on the host's clock. Structs name each other by their index in the recording's lists. */
#pragma once

#include "base/list.h"
#include "base/status.h"
#include "recording/format.h"

#define NO_INDEX UINT32_MAX

typedef enum {
    PROCESS_EXITED,
    PROCESS_CUT_OFF,     /* killed, crashed, replaced by exec, or still running */
    PROCESS_OUT_OF_ROOM, /* it ran on, unrecorded */
} ProcessEnd;

typedef struct {
    char *name;
    uint32_t pid;
    ProcessEnd end;
    int error; /* errno, with PROCESS_OUT_OF_ROOM */
    int64_t start_ns;
    int64_t last_ns; /* the last moment that its log tells of */
} RecordedProcess;

typedef struct {
    char *name;
    char *vendor;
    char *version;
    char *driver;
    const char *type; /* "cpu", "gpu", "accelerator" or "other" */
    uint64_t index;   /* in its platform */
} RecordedDevice;

typedef struct {
    uint32_t process;
    uint32_t device;
    bool is_out_of_order;
} RecordedQueue;

/* Builds of the same source, headers and options have the same `program`. */
typedef struct {
    ProgramName program; /* a binary whose source is known has that source's name */
    bool from_binary;
    bool has_failed;
    BuildStep step;
    uint32_t process;
    uint32_t thread;
    int64_t begin_ns;
    int64_t end_ns;
} RecordedBuild;

/* One name in one program, however many handles the host made for it. Programs may share a name. */
typedef struct {
    char *name;
    ProgramName program;
} RecordedKernel;

typedef struct {
    uint32_t kernel;
    const SetupEntry *entry; /* with its arguments; see recording_arguments */
} RecordedSetup;

/* A launch or a transfer that the driver accepted. */
typedef struct {
    int64_t begin_ns;  /* of the host's call */
    int64_t return_ns; /* equals `begin_ns` when it is not known */
    int64_t start_ns;  /* on the device; these two only with `is_timed` */
    int64_t end_ns;
    union {
        struct {
            uint64_t number; /* among the launches of its kernel's name, from 0 */
            uint32_t setup;
            uint32_t capture; /* NO_INDEX unless `capture_state` is CAPTURE_KEPT */
        } launch;
        struct {
            uint64_t bytes;
            uint64_t allocation; /* an id, which a buffer shares with its sub-buffers; or 0 */
        } transfer;
    };
    uint64_t contents; /* a hash of what a read, write or creation moved; 0 when none was taken */
    uint32_t process;
    uint32_t thread; /* the system's id */
    uint32_t queue;  /* NO_INDEX for WORK_CREATE */
    uint8_t work;    /* WorkKind */
    uint8_t capture_state;
    bool is_blocking : 1;
    bool is_timed : 1;     /* else it failed, never finished, or has no times from the driver */
    bool has_ended : 1;    /* else the log ends before it does */
    bool has_failed : 1;   /* while it ran */
    bool is_disturbed : 1; /* the recorder copied its memory before and after it, or tried to */
} RecordedCommand;

typedef struct {
    WaitKind kind;
    uint32_t process;
    uint32_t thread;
    int64_t begin_ns;
    int64_t end_ns;
} RecordedWait;

typedef struct {
    uint32_t command;
    const MemoryPlace *before; /* per argument */
    const MemoryPlace *after;  /* NULL when `after_state` is not CAPTURE_KEPT */
    CaptureState after_state;
    int64_t copying_ns; /* from the launch's end to that of the copies after it; -1 if not known */
} RecordedCapture;

/* What `oclude record` noted. */
typedef struct {
    char *program; /* its name alone */
    bool times_only;
    uint64_t budget_bytes;
    bool has_ended; /* else oclude was killed, or still runs, and the rest is not known */
    int exit_status;
    int signal; /* that ended the program; 0 for none */
    uint32_t processes;
    uint32_t lost_processes; /* that could not start a log */
    int lost_error;          /* their errno */
} RecordingManifest;

typedef struct {
    char *folder;
    RecordingManifest manifest;
    RecordedProcess *processes;
    size_t n_processes;
    RecordedDevice *devices;
    size_t n_devices;
    RecordedQueue *queues;
    size_t n_queues;
    RecordedBuild *builds; /* this list, `commands` and `waits` are sorted by `begin_ns` */
    size_t n_builds;
    RecordedKernel *kernels;
    size_t n_kernels;
    RecordedSetup *setups;
    size_t n_setups;
    RecordedCommand *commands;
    size_t n_commands;
    RecordedWait *waits;
    size_t n_waits;
    RecordedCapture *captures; /* in the order of their commands */
    size_t n_captures;
    GPtrArray *logs; /* GMappedFile, into which the lists point */
} Recording;

/* Whether the path is a folder that `oclude record` made. */
bool recording_is_at(const char *path);
/* One that was cut short opens; a damaged one is an input error that names the file. */
Recording *recording_open(const char *folder, GError **error);
void recording_free(Recording *recording);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Recording, recording_free)

static inline const RecordedKernel *recording_kernel(const Recording *recording,
                                                     const RecordedCommand *launch)
{
    return &recording->kernels[recording->setups[launch->launch.setup].kernel];
}

typedef struct {
    const ArgumentEntry *entry;
    const void *value;        /* of ARGUMENT_VALUE */
    const ImageLayout *image; /* of ARGUMENT_IMAGE */
} RecordedArgument;

/* An array of `setup->n_arguments`, which the caller frees. */
RecordedArgument *recording_arguments(const SetupEntry *setup);
