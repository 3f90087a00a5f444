/* A tuning problem in the T1 format: the options that say the same, and what they cannot say.
 * declared.h holds the latter against a kernel. */
#pragma once

#include "model/run_protocol.h"

#define MAX_T1_BYTES (16 << 20)

/* One of the Arguments. */
typedef struct {
    char *name; /* may be NULL, like the next */
    char *type;
    char *memory;
    uint64_t type_size;  /* bytes of a custom type; 0 if the file does not say */
    bool has_value;      /* one of the words is its --arg */
    bool has_size;       /* and one its --size */
    bool is_also_symbol; /* Kernel Tuner copies it to the __constant__ variable of its name too */
} T1Argument;

/* One of the ReferenceArguments. Each has an --expect among the words. */
typedef struct {
    char *target;
    Tolerance tolerance;
} T1Output;

typedef struct {
    GStrv words; /* the first is the kernel's file */
    T1Argument *arguments;
    size_t n_arguments;
    T1Output *outputs;
    size_t n_outputs;
    double atol; /* as the words leave it, like the next */
    double rtol;
} T1;

/* Appends to `warnings`. */
T1 *t1_read(const char *path, json_t *warnings, GError **error);
void t1_free(T1 *t1);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(T1, t1_free)
