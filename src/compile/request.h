/* What the compile helper is asked for a job's source. */
#pragma once

#include "compile/command.h"
#include "compile/compiler.h"

/* One way to read the source. */
typedef struct {
    const char *language;
    Allowance allowance;
    bool is_mended; /* what drivers take beyond the standard is edited into standard code */
} Dialect;

SourceRequest *request_new(const Compiler *compiler, Dialect dialect, GError **error);
/* Where an #include in this part of the request looks, in order. */
GStrv request_include_folders(const Job *job, size_t part);
