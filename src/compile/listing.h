/* The text of the source files, for showing beside figures and steps. */
#pragma once
#include "compile/compiler.h"

typedef struct {
    const char *file; /* borrowed */
    GStrv lines;      /* safe to print */
} ListedFile;

typedef struct {
    ListedFile *files;
    size_t n_files;
} Listing;

/* Reads a file, unless it is listed already. One that was not compiled gets no lines, whatever a
 * #line says. */
void listing_add(Listing *listing, const Compiler *compiler, const char *file);
void listing_clear(Listing *listing);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Listing, listing_clear)

/* By file, and then by line. */
static inline int places_compare(SourceLine a, SourceLine b)
{
    int order = g_strcmp0(a.file, b.file);
    return order ? order : a.line - b.line;
}
