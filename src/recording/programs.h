/* The sources in a recording: a folder for each program, with its headers and options. */
#pragma once

#include "base/status.h"

#include <stdint.h>

typedef struct {
    char *folder;
    char *source;  /* its path; NULL for a linked program */
    char *options; /* as the host gave them */
    GStrv search;  /* folders for #include, in order */
    uint64_t *units;
    size_t n_units; /* the programs that were linked */
} StoredProgram;

/* Checks each of its files against its hash. */
bool stored_program_read(const char *recording, uint64_t name, StoredProgram *program,
                         GError **error);
void stored_program_clear(StoredProgram *program);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(StoredProgram, stored_program_clear)

/* From one recording or cache to another, with its units. */
bool stored_program_copy(const char *from, const char *to, uint64_t name);
/* Whole or not at all, with the folders above it, and for this user alone. */
bool write_private_file(const char *folder, const char *path, const void *data, size_t size);
