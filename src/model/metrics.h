/* What is counted. The pass in passes/transform/tables.c says how much of each metric one run of a
 * block adds; results and the plugin's table follow from the rows below. */
#pragma once

#include <stdbool.h>

typedef enum {
    METRIC_IS_BY_NAME = 1 << 0, /* an object, with a member for each opcode or function */
    METRIC_SHOWS_ZERO = 1 << 1,
} MetricFlag;

/* Its name here, its path under "counts" in a result (NULL for none), and its flags. The bytes of
 * the address spaces stand in the order of Space. */
#define METRICS(X)                                                                                 \
    X(TOTAL, "total", METRIC_SHOWS_ZERO)                                                           \
    X(INSTRUCTIONS, "instructions", METRIC_IS_BY_NAME)                                             \
    X(ACCESSES_IN_HELPERS, "in_helpers", METRIC_IS_BY_NAME)                                        \
    X(CALLS, "calls", METRIC_IS_BY_NAME)                                                           \
    X(FLOPS, "flops", METRIC_SHOWS_ZERO)                                                           \
    X(INTEGER_OPS, "integer_ops", METRIC_SHOWS_ZERO)                                               \
    X(PRIVATE_BYTES_READ, "bytes.private_read", 0)                                                 \
    X(GLOBAL_BYTES_READ, "bytes.global_read", METRIC_SHOWS_ZERO)                                   \
    X(CONSTANT_BYTES_READ, "bytes.constant_read", 0)                                               \
    X(LOCAL_BYTES_READ, "bytes.local_read", 0)                                                     \
    X(PRIVATE_BYTES_WRITTEN, "bytes.private_written", 0)                                           \
    X(GLOBAL_BYTES_WRITTEN, "bytes.global_written", METRIC_SHOWS_ZERO)                             \
    X(CONSTANT_BYTES_WRITTEN, "bytes.constant_written", 0)                                         \
    X(LOCAL_BYTES_WRITTEN, "bytes.local_written", 0)                                               \
    X(WORK_ITEMS, "work_items.total", METRIC_SHOWS_ZERO)                                           \
    X(WRITING_WORK_ITEMS, "work_items.wrote", METRIC_SHOWS_ZERO)                                   \
    /* They become bytes once the launch says how large a pixel is: */                             \
    X(PIXELS_READ, NULL, 0)                                                                        \
    X(PIXELS_WRITTEN, NULL, 0)                                                                     \
    /* For static counts, which cannot know where a generic pointer leads: */                      \
    X(GENERIC_ACCESSES, NULL, METRIC_IS_BY_NAME)                                                   \
    /* For AIWC's features: */                                                                     \
    X(READS, NULL, 0)                                                                              \
    X(WRITES, NULL, 0)                                                                             \
    X(LANES, NULL, 0)                                                                              \
    X(SQUARED_LANES, NULL, 0)                                                                      \
    X(BARRIERS, NULL, 0)                                                                           \
    X(BRANCHES, NULL, 0)

#define METRIC_ENUMERATOR(name, path, flags) METRIC_##name,
typedef enum { METRICS(METRIC_ENUMERATOR) N_METRICS } Metric;

bool metric_has(Metric metric, MetricFlag flag);
/* "flops", or "calls.sqrt" with a name; NULL for a metric that results leave out. */
char *metric_path(Metric metric, const char *name);
