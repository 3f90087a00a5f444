#include "folder.h"

#include "disk.h"
#include "recording/hash.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

size_t folder_find(const ProgramFolder *folder, const char *path)
{
    for (size_t i = 0; i < folder->n_files; i++)
        if (strcmp(folder->files[i].path, path) == 0)
            return i;
    return NO_FILE;
}

size_t folder_add(ProgramFolder *folder, const char *path, char *data, size_t size)
{
    char *copy = strdup(path);
    FolderFile *files =
        copy ? reallocarray(folder->files, folder->n_files + 1, sizeof *files) : NULL;
    if (!files) {
        folder->has_failed = true;
        free(copy);
        free(data);
        return NO_FILE;
    }
    folder->files = files;
    files[folder->n_files] = (FolderFile){copy, data, size};
    return folder->n_files++;
}

size_t folder_add_text(ProgramFolder *folder, const char *path, const char *text)
{
    char *copy = strdup(text ? text : "");
    folder->has_failed |= !copy;
    return copy ? folder_add(folder, path, copy, strlen(copy)) : NO_FILE;
}

static char *list_contents(const ProgramFolder *folder, size_t *size)
{
    char *text = NULL;
    FILE *stream = open_memstream(&text, size);
    for (size_t i = 0; stream && i < folder->n_files; i++) {
        const FolderFile *file = &folder->files[i];
        if (file->data)
            (void)fprintf(stream, "%s %s\n",
                          short_hash_name(hash_short(file->data, file->size, 0)).text, file->path);
    }
    return stream && fclose(stream) == 0 ? text : NULL;
}

static char *path_in(uint64_t program, const char *path)
{
    return text_printf(RECORDING_PROGRAMS "/%s/%s", short_hash_name(program).text, path);
}

/* The contents file comes last, so a folder that has it is whole. */
static bool write_files(const ProgramFolder *folder, uint64_t program, const char *contents,
                        size_t size)
{
    AUTO_TEXT last = path_in(program, PROGRAM_CONTENTS);
    if (!last || disk_has(last))
        return last;
    for (size_t i = 0; i < folder->n_files; i++) {
        const FolderFile *file = &folder->files[i];
        AUTO_TEXT path = path_in(program, file->path);
        if (!path ||
            !(file->data ? disk_write(path, file->data, file->size) : disk_make_folder(path)))
            return false;
    }
    return disk_write(last, contents, size);
}

ProgramName folder_store(ProgramFolder *folder)
{
    size_t size = 0;
    AUTO_TEXT contents = folder->has_failed ? NULL : list_contents(folder, &size);
    uint64_t hash = contents ? hash_short(contents, size, 0) : 0;
    bool is_stored = contents && write_files(folder, hash, contents, size);
    for (size_t i = 0; i < folder->n_files; i++) {
        free(folder->files[i].path);
        free(folder->files[i].data);
    }
    free(folder->files);
    return (ProgramName){hash, is_stored ? ORIGIN_SOURCE : ORIGIN_UNKNOWN};
}
