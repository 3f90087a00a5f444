/* What the test hosts share. They use the first CPU, or with HOST_GPU set the first GPU, and end at
 * the first error. */
#pragma once

#define CL_TARGET_OPENCL_VERSION 300
#define CL_USE_DEPRECATED_OPENCL_1_2_APIS
#include <CL/cl.h>

extern cl_device_id device;
extern cl_context context;
extern cl_command_queue queue; /* in order, and without profiling */

void host_open(void);
void must(cl_int code, const char *what);
#define MUST(call) must(call, #call)
/* For a function that takes its error code last. */
#define MAKE(function, ...)                                                                        \
    ({                                                                                             \
        cl_int made_code = CL_SUCCESS;                                                             \
        __auto_type made = function(__VA_ARGS__, &made_code);                                      \
        must(made_code, #function);                                                                \
        made;                                                                                      \
    })

cl_program program_from(const char *source);
cl_kernel kernel_from(const char *source, const char *options, const char *name);
/* Of ints that count up from `first`. */
cl_mem counting_buffer(size_t count, int first, cl_mem_flags flags);
/* Prints a sum in which each int's place matters. */
void print_ints(const char *label, const int *values, size_t count);
void print_buffer(const char *label, cl_mem buffer, size_t count);
