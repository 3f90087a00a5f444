/* A program's folder: gathered in memory, and stored under the hash of all that is in it. */
#pragma once

#include "recording/format.h"

typedef struct {
    char *path; /* in the folder */
    char *data; /* ends in a NUL; NULL for a folder that must exist */
    size_t size;
    bool is_scanned; /* for its own #include lines */
} FolderFile;

typedef struct {
    FolderFile *files;
    size_t n_files;
    bool has_failed; /* for lack of memory */
} ProgramFolder;

#define NO_FILE SIZE_MAX

/* Takes the data. Returns the file's index. */
size_t folder_add(ProgramFolder *folder, const char *path, char *data, size_t size);
/* NULL stands for an empty text. */
size_t folder_add_text(ProgramFolder *folder, const char *path, const char *text);
size_t folder_find(const ProgramFolder *folder, const char *path);
/* Frees what the folder holds. */
ProgramName folder_store(ProgramFolder *folder);
