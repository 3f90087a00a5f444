/* The files of a recording, which the recorder writes and oclude reads. docs/recording-format.md
 * describes them. The recorder shares this header, so it needs no library. */
#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#define RECORDING_VERSION 1

#define RECORDING_MANIFEST "recording.json"
#define RECORDING_LOG "process-%u.log"
#define RECORDING_MEMORY "memory" /* HASH.raw */
#define RECORDING_PROGRAMS                                                                         \
    "programs" /* a folder for each, named by the hash of its contents file */
#define RECORDING_BINARIES "binaries" /* HASH, which holds a program's name; empty if unknown */

/* In a program's folder. */
#define PROGRAM_CONTENTS "contents" /* lines of a hash, a space and a path */
#define PROGRAM_SOURCE "recorded.cl"
#define PROGRAM_OPTIONS "options"
#define PROGRAM_SEARCH "search"   /* lines of folders in which #include looks */
#define PROGRAM_UNITS "units"     /* lines of the programs that were linked */
#define PROGRAM_FILES "files"     /* headers from the disk, each below its absolute path */
#define PROGRAM_HEADERS "headers" /* those that clCompileProgram was given */

typedef struct {
    uint64_t high;
    uint64_t low;
} ContentHash;

/* A log is a series of entries. Each is this header and a body, padded to a multiple of 8 bytes.
 * Numbers are little-endian. Ids are unique within a recording, and never zero. */
typedef struct {
    uint32_t size : 24; /* of the padded body */
    uint32_t kind : 8;
    uint32_t checksum; /* see entry_checksum */
} EntryHeader;

#define MAX_ENTRY_BYTES (256 << 10)

static inline size_t padded_size(size_t size)
{
    return (size + 7) & ~(size_t)7;
}

typedef enum {
    ENTRY_PROCESS = 1,
    ENTRY_QUEUE,
    ENTRY_BUILD,
    ENTRY_KERNEL,
    ENTRY_SETUP,
    ENTRY_COMMAND,
    ENTRY_COMPLETION,
    ENTRY_WAIT,
    ENTRY_CAPTURE,
    ENTRY_END,
} EntryKind;

/* The first entry. The program's name follows. Like all texts, it ends in a NUL. */
typedef struct {
    uint32_t version;
    uint32_t pid;
    uint64_t start_ns; /* of CLOCK_MONOTONIC, like every time of the host */
} ProcessEntry;

/* The device's name, vendor, version and driver version follow. */
typedef struct {
    uint64_t id;
    uint64_t properties; /* as the program asked for them */
    uint64_t device_type;
    uint64_t device_index; /* in its platform */
} QueueEntry;

typedef enum { ORIGIN_SOURCE, ORIGIN_BINARY, ORIGIN_IL, ORIGIN_UNKNOWN } ProgramOrigin;
typedef enum { STEP_BUILD, STEP_COMPILE, STEP_LINK } BuildStep;

typedef struct {
    uint64_t hash; /* names a program's folder, or with ORIGIN_BINARY a file of binaries/ */
    uint64_t origin;
} ProgramName;

typedef struct {
    ProgramName program;
    uint64_t begin_ns;
    uint64_t end_ns;
    uint32_t thread;
    uint16_t step;
    int16_t status;
} BuildEntry;

/* Its name follows. */
typedef struct {
    uint64_t id;
    ProgramName program;
} KernelEntry;

typedef enum {
    ARGUMENT_UNSET,
    ARGUMENT_VALUE,   /* `size` bytes follow, padded to a multiple of 8 */
    ARGUMENT_NOTHING, /* `size` bytes of local memory, or a null buffer */
    ARGUMENT_BUFFER,  /* `size` bytes from `offset` on, in the allocation `object` */
    ARGUMENT_IMAGE,   /* likewise, with `image` */
    ARGUMENT_SAMPLER, /* `object` has its bits, as in model/image.h */
    ARGUMENT_OTHER,   /* a pipe, or shared memory that OpenCL did not allocate */
} ArgumentKind;

typedef struct {
    uint32_t type; /* cl_mem_object_type */
    uint16_t order;
    uint16_t channel;
    uint64_t extent[3]; /* layers come after the other axes; 1 beyond those */
} ImageLayout;

/* An ImageLayout follows that of an image. */
typedef struct {
    uint64_t kind;
    uint64_t object;
    uint64_t offset;
    uint64_t size;
} ArgumentEntry;

/* A kernel with its sizes and arguments, which many launches can share. The arguments follow. */
typedef struct {
    uint64_t id;
    uint64_t kernel;
    uint32_t dims;
    uint32_t n_arguments;
    uint64_t global[3]; /* 1 beyond `dims` */
    uint64_t local[3];  /* zeros when the driver chose */
    uint64_t offset[3];
} SetupEntry;

typedef enum {
    WORK_LAUNCH,
    WORK_WRITE,
    WORK_READ,
    WORK_COPY, /* within the device */
    WORK_FILL,
    WORK_MAP,
    WORK_UNMAP,
    WORK_MIGRATE,
    WORK_CREATE, /* of an object from the host's data, which takes no queue */
    N_WORKS,
} WorkKind;

/* What became of a launch's memory. */
typedef enum {
    CAPTURE_KEPT,
    CAPTURE_TIMES_ONLY,
    CAPTURE_SAME_SHAPE,
    CAPTURE_NOT_CHOSEN,
    CAPTURE_MANY_SHAPES,
    CAPTURE_OVER_BUDGET,
    CAPTURE_NO_ROOM,
    CAPTURE_ODD_ARGUMENT,
    CAPTURE_INDIRECT,
    CAPTURE_UNREADABLE,
    CAPTURE_UNFINISHED,
    CAPTURE_OVER_SHARE,
    N_CAPTURE_STATES,
} CaptureState;

/* Written before the driver gets the command, so that a crash cannot lose it. */
typedef struct {
    uint64_t queue;
    uint64_t subject; /* a launch's setup, or a transfer's allocation */
    uint64_t amount;  /* a launch's number among those of its kernel's name, or bytes */
    uint64_t begin_ns;
    uint32_t thread;
    uint8_t work;
    uint8_t is_blocking;
    uint16_t capture; /* CaptureState; a CaptureEntry has the last word */
} CommandEntry;

typedef enum { COMPLETED, COMPLETED_UNTIMED, COMPLETION_REFUSED, COMPLETION_FAILED } Completion;

typedef struct {
    uint32_t command; /* counts the commands of this log from 0 */
    uint32_t completion;
    uint64_t return_ns; /* of the host's call */
    uint64_t queued_ns; /* these three are of the device's clock */
    uint64_t start_ns;
    uint64_t end_ns;
    uint64_t contents; /* a hash of what a read or write moved; 0 when none was taken */
} CompletionEntry;

typedef enum { WAIT_FINISH, WAIT_EVENTS, WAIT_RECORDER /* over a capture or a hash */ } WaitKind;

typedef struct {
    uint64_t begin_ns;
    uint64_t end_ns;
    uint32_t thread;
    uint32_t kind;
} WaitEntry;

/* One argument's place in a file of memory/. Arguments that overlap share a file. */
typedef struct {
    ContentHash file; /* zeros for an argument without contents */
    uint64_t file_bytes;
    uint64_t offset;
} MemoryPlace;

/* With CAPTURE_KEPT, a MemoryPlace follows for each argument. */
typedef struct {
    uint32_t command;
    uint16_t is_after;
    uint16_t state;
    uint64_t
        copied_ns; /* when the last copy ended, on the device's clock; 0 if that is not known */
} CaptureEntry;

/* The last entry. A log that lacks it ends in at least TAIL_BYTES of zeros. */
typedef struct {
    uint64_t end_ns;
    uint64_t error; /* errno, if the log could not grow; 0 when the process exited */
} EndEntry;

#define TAIL_BYTES (sizeof(EntryHeader) + sizeof(EndEntry))
