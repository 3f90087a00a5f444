/* What main.c needs to know about a launch. Each kernel's launch.c fills it in. */
#ifndef BENCH_H
#define BENCH_H

#define CL_TARGET_OPENCL_VERSION 120
#include <CL/cl.h>
#include <stdbool.h>
#include <stddef.h>

typedef enum { SIGNED, UNSIGNED, REAL } NumberKind;

/* Numbers of one type within an element. What no field covers is padding, and is not compared. */
typedef struct {
    const char *name; /* as ".position"; NULL ends a list */
    NumberKind kind;
    size_t size;
    size_t offset;
    size_t count;
    size_t stride;
    size_t first; /* the index of the first, where an array takes several fields */
} Field;

typedef enum { VALUE, BUFFER, LOCAL, IMAGE, SAMPLER, NULL_BUFFER, ALIAS } ArgumentKind;

typedef struct {
    const char *name; /* NULL ends a list */
    ArgumentKind kind;
    size_t elements; /* or pixels */
    size_t element_size;
    const Field *fields;

    const void *value;    /* the contents... */
    const char *input;    /* ...or a .npy file with them; zeros without either */
    const char *expected; /* a .npy file with the contents afterwards; NULL for no check */
    const char *varies;   /* why a difference from that file need not be a mistake, or NULL */

    size_t owner; /* of an alias: the number of the argument whose buffer it shares... */
    size_t start; /* ...from this byte on */

    cl_mem_flags access; /* 0 for reading and writing */
    cl_image_format format;
    cl_image_desc image;
    size_t region[3];

    cl_bool normalized;
    cl_addressing_mode addressing;
    cl_filter_mode filter;
} Argument;

typedef struct {
    const char *kernel;
    const char *source;
    const char *build_options;
    cl_uint dimensions;
    size_t global[3];
    size_t local[3];
    size_t offset[3]; /* of the global ids */
    const Argument *arguments;

    /* Where the expected outputs were made. */
    const char *device_name;
    const char *platform_name;
    long device_index;
} Launch;

extern const Launch launch;

/* main.c */
void die(const char *format, ...) __attribute__((noreturn, format(printf, 1, 2)));
void check(cl_int code, const char *call, const char *file, int line);
#define CHECK(call) check(call, #call, __FILE__, __LINE__)
#define CHECK_CODE(code, name) check(code, name, __FILE__, __LINE__)

/* options.c */
typedef struct {
    long platform; /* -1 for any */
    const char *device;
    long runs;
    double tolerance; /* negative for the default of each type */
    bool print;
    bool strict;
} Options;

Options parse_options(int argc, char **argv);
cl_device_id choose_device(const Options *options);

/* data.c */
void *allocate(size_t bytes);
char *read_file(const char *path, size_t *size);
size_t argument_bytes(const Argument *argument);
void *read_array(const char *path, size_t bytes);
void print_array(const Argument *argument, const void *data);

typedef struct {
    size_t numbers;
    size_t different;
    char first[320]; /* the first difference, in words */
} Comparison;

Comparison compare(const Argument *argument, const void *got, const void *expected,
                   double tolerance);

#endif
