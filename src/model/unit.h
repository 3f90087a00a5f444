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

/* A macro that the source depends on, and on which compilers differ. */
typedef struct {
    char *name;
    bool is_defined; /* by clang */
} VendorMacro;

typedef struct {
    GBytes *bitcode;
    GBytes *original; /* the source for the driver, with nothing left to decide */
    GBytes *inlined;  /* the user's text, with headers and -D options written in */
    /* The #undef and #define lines after which any driver makes this program of the user's text;
     * NULL where none would do. */
    char *preamble;
    char *compiler;
    char *warnings; /* NULL without any */
    Signature *kernels;
    size_t n_kernels;
    Include *includes;
    size_t n_includes;
    VendorMacro *vendor_macros;
    size_t n_vendor_macros;
    bool is_volatile; /* it depends on more than files, such as the time */
    bool is_emulated; /* it uses what the printer supplies and the device lacks */
} Unit;
DECLARE_CODEC(Unit, unit)
