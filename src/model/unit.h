/* A compiled source file, as the front end hands it over. */
#pragma once

#include "model/signature.h"

/* What a source may use beyond what the device has. Each allows all that those before it do. */
typedef enum {
    ALLOW_DEVICE,
    ALLOW_EMULATED,   /* the features of OpenCL C 2.0 that the printer supplies */
    ALLOW_EXTENSIONS, /* half and sub-groups, which it supplies too */
    ALLOW_INTEL,      /* Intel's sub-group functions, which take clang's slow full header */
    ALLOW_ALL,
} Allowance;

/* One #include of the user's. */
typedef struct {
    char *name;     /* as written */
    char *includer; /* the file that has the directive; NULL for the source itself */
    char *path;     /* of what was found */
    char *checksum; /* SHA-256 of its contents */
    unsigned part;  /* which of the linked files has it */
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
    bool is_volatile;    /* it depends on more than files, such as the time */
    Allowance allowance; /* that it took to compile */
    bool needs_editing;  /* the bitcode lacks a function that a mended source would give it */
    bool is_mended;      /* it was made of an edited source, which can depend on the job's kernel */
    char *language;      /* if it needed a newer one than the job's; else NULL */
    char **departures;   /* from the standard, with their places and what was done about them */
    size_t n_departures;
} Unit;
DECLARE_CODEC(Unit, unit)
