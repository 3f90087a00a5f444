/* A compiled source file, as the front end hands it over. */
#pragma once

#include "model/signature.h"

/* One #include of the user's. */
typedef struct {
    char *name;     /* as written */
    char *includer; /* the file that has the directive; NULL for the source itself */
    char *path;     /* of what was found */
    char *checksum; /* SHA-256 of its contents */
} Include;

typedef struct {
    GBytes *bitcode;
    GBytes *original; /* the source for the driver, with headers and -D options written in */
    char *compiler;
    char *warnings; /* NULL without any */
    Signature *kernels;
    size_t n_kernels;
    Include *includes;
    size_t n_includes;
    char **vendor_macros; /* that the source tests */
    size_t n_vendor_macros;
    bool is_volatile; /* it depends on more than files, such as the time */
    bool is_emulated; /* it uses what the printer supplies and the device lacks */
} Unit;
DECLARE_CODEC(Unit, unit)
