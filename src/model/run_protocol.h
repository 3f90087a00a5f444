/* What oclude asks of oclude-run. Kernels and buffers stay there, and are named by handles. */
#pragma once

#include "base/channel.h"
#include "model/device.h"
#include "model/launch.h"

/* Part of a result, which oclude passes on as it is. */
typedef struct {
    json_t *json;
} DocumentReply;

/* What a kernel does with one argument. */
typedef struct {
    bool read; /* through this argument */
    bool written;
    bool is_input; /* the buffer that it describes is read, through whichever argument */
    bool is_output;
} ArgUsage;

typedef struct {
    size_t kernel; /* the handle that it gets */
    Signature *signature;
    ArgUsage *usage; /* per argument */
    size_t n_usage;
    GBytes *source;
    GBytes *steps; /* of an interpreter, which follow each launch's control words; else NULL */
    char *options;
    bool is_native; /* the source is CUDA, for NVRTC; such a kernel can only be timed */
} BuildRequest;

typedef struct {
    char *log; /* also when the build fails */
    uint64_t max_group_size;
} BuildReply;
DECLARE_CODEC(BuildReply, build_reply)

/* Runs an instrumented kernel; model/hidden.h has the layout of its hidden arguments. */
typedef struct {
    size_t kernel;
    Launch *launch;
    GBytes *control;
    size_t n_objects;
    size_t n_sites;
    size_t n_counters;
    GBytes *variables;
    const char *trace_path;
    uint64_t shadow_bytes;         /* of a third hidden argument that starts as zeros... */
    uint64_t findings_bytes;       /* ...and of its start, which is read back */
    const char *disabled_variable; /* of the environment, to be set to 0 first */
    bool keep_printed;
    bool find_nonfinite;
} CountRequest;

typedef struct {
    GBytes *state; /* with the counters summed */
    double device_ms;
    GBytes *printed;
    GBytes *findings;
    size_t *nonfinite; /* outputs that hold a NaN or an infinity */
    size_t n_nonfinite;
} CountReply;
DECLARE_CODEC(CountReply, count_reply)

typedef struct {
    size_t kernel;
    Launch *launch;
    uint64_t flush_bytes;
    bool kernel_only; /* nothing is transferred that the launch does not need */
} TimeRequest;

typedef struct {
    double device_ms;
    double host_ms;
    double transfer_ms;
} Times;

/* How far numbers may be from the expected ones. Integers must be equal under all rules but the
 * first. */
typedef struct {
    enum {
        TOLERATE_EACH,   /* a float may be off by atol + rtol * |expected|, an integer by atol */
        TOLERATE_EITHER, /* a float may be off by atol, or by rtol * |expected| */
        TOLERATE_SUM,    /* the differences of all floats may add up to atol */
    } rule;
    double atol;
    double rtol;
} Tolerance;

/* What to do with one argument after the launch. */
typedef struct {
    enum { OUTPUT_IGNORE, OUTPUT_STORE, OUTPUT_EQUALS_FILE, OUTPUT_EQUALS_NUMBER } action;
    char *path;   /* of a .npy file */
    char *number; /* as text, since each field reads it in its own type */
    Tolerance tolerance;
} OutputAction;

typedef struct {
    OutputAction *outputs; /* per argument */
    size_t n_outputs;
} OutputCheck;
DECLARE_CODEC(OutputCheck, output_check)

typedef struct {
    size_t kernel;
    Launch *launch;
    OutputCheck check;
} CheckRequest;

typedef struct {
    Launch *launch; /* the one that ran last, with its final extents */
    const char *folder;
} SaveRequest;

typedef struct {
    Launch *launch;    /* as in a SaveRequest */
    OutputCheck check; /* the files to compare with */
    const char *other; /* whose they are, such as "the program" */
} CompareRequest;

/* Of numbers. */
typedef struct {
    uint64_t differing;
    uint64_t wrong; /* by more than rounding */
    char *example;  /* the first of those */
} Agreement;
DECLARE_CODEC(Agreement, agreement)

extern const Operation devices_operation; /* nothing -> DocumentReply */
extern const Operation open_operation;    /* DeviceInfo -> nothing */
extern const Operation measure_operation; /* DeviceInfo -> DocumentReply */
extern const Operation forget_operation;  /* drops all kernels, and keeps the buffers */
extern const Operation build_operation;   /* BuildRequest -> BuildReply */
extern const Operation count_operation;   /* CountRequest -> CountReply */
extern const Operation time_operation;    /* TimeRequest -> Times */
extern const Operation check_operation;   /* CheckRequest -> nothing */
extern const Operation save_operation;    /* SaveRequest -> nothing */
extern const Operation compare_operation; /* CompareRequest -> Agreement */
