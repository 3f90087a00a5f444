/* The kernel's source for a folder of its own: the user's text after the unit's preamble, or
 * where that would not be the program that was counted, the text that is timed. */
#pragma once

#include "compile/compiler.h"
#include "run/runner.h"

typedef struct {
    char *path; /* where it was found */
    char *name; /* what it is included as now; all headers share one folder */
    GString *text;
} Header;

typedef struct {
    GString *text;
    GPtrArray *headers; /* Header */
    char *options; /* that build a translation; NULL for the user's own source, like the next */
    char *note;    /* lines that say that it is one */
} Sources;

/* Headers stay files where `keep_headers` and their #include lines allow; else they are inlined. */
Sources *sources_new(const Compiler *compiler, bool keep_headers);
/* For a language that no OpenCL driver takes. */
Sources *sources_of_translation(const Build *translation, const Signature *signature);
void sources_free(Sources *sources);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Sources, sources_free)

/* Gives the kernel a reqd_work_group_size, unless it has one. */
bool sources_fix_local_size(Sources *sources, const Launch *launch, GError **error);

/* `name` with only such characters as neither make nor a shell nor C takes a meaning from. */
char *sources_plain_name(const char *name);
