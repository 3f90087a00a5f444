/* The languages of sources. All that differs between them after the front end is a member here. */
#pragma once

#include <glib.h>
#include <stdbool.h>

typedef enum { LANGUAGE_OPENCL, LANGUAGE_CUDA, N_LANGUAGES } LanguageId;

typedef struct Synonym Synonym; /* in words.h */

typedef struct {
    const char *name;          /* as --language and results spell it */
    const char *title;         /* in sentences */
    const char *extensions[3]; /* of its files: first of sources, and then of headers */
    const char *kernel_keyword;
    unsigned most_items;           /* per work-group; 0 where only the device limits it */
    unsigned sub_group_size;       /* 0 where a device or the user chooses */
    bool barriers_ignore_finished; /* a work-item that has returned need not reach them */
    bool has_offsets;
    bool has_recursion;
    bool has_generic_constants;   /* a generic pointer can point into constant memory */
    bool has_pointers_in_buffers; /* which a host may have set */
    bool has_cl_options;
    bool has_system_headers;
    bool launches_grids; /* its hosts count work-groups, and give their local memory in bytes */
    bool has_templates;  /* of kernels, so that the job's kernel can ask for more code */
    bool is_translated;  /* no OpenCL driver takes the source, so its printed form is timed */
    const char *native_vendor; /* on whose devices another driver takes it; NULL for none */
    const Synonym *vocabulary; /* NULL for OpenCL's own, like the next */
    const Synonym *built_ins;
} Language;

extern const Language languages[N_LANGUAGES];

/* By its extension; OpenCL C for any that no language claims. */
LanguageId language_of_file(const char *path);
bool language_claims_file(const char *path);
bool language_named(const char *name, LanguageId *id);
