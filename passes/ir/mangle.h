/* The part of the Itanium name mangling that OpenCL's built-ins use. IR integers have no sign, so
 * only the mangled name tells which overload a call means. */
#pragma once

#include <stdbool.h>
#include <stddef.h>

#define MANGLE_MAX_PARAMS 8
#define MANGLE_MAX_NAME 96

typedef struct {
    char type[40]; /* as OpenCL C spells it; of the pointee for a pointer */
    unsigned size; /* of that type in bytes; 0 for an opaque one */
    bool is_signed;
    bool is_pointer;
    bool is_const;
    bool is_volatile;
} Param;

typedef struct {
    char name[MANGLE_MAX_NAME];
    bool has_params; /* false for a plain name, or when a type was not understood */
    unsigned n_params;
    Param params[MANGLE_MAX_PARAMS];
} Demangled;

/* What follows a '.' is ignored. */
Demangled demangle(const char *symbol);
