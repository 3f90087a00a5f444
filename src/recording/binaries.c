#include "recording/binaries.h"

#include "recording/hash.h"
#include "recording/programs.h"

static bool read_link(const char *folder, const char *binary, uint64_t *program)
{
    g_autofree char *path = g_build_filename(folder, RECORDING_BINARIES, binary, NULL);
    g_autofree char *text = NULL;
    return g_file_get_contents(path, &text, NULL, NULL) &&
           g_ascii_string_to_unsigned(text, 16, 0, UINT64_MAX, program, NULL);
}

ProgramName binaries_resolve(const char *folder, ProgramName program)
{
    uint64_t source = 0;
    return program.origin == ORIGIN_BINARY &&
                   read_link(folder, short_hash_name(program.hash).text, &source)
               ? (ProgramName){source, ORIGIN_SOURCE}
               : program;
}

static bool copy_link(const char *from, const char *to, const char *binary)
{
    uint64_t program = 0;
    if (!read_link(from, binary, &program))
        return false;
    g_autofree char *path = g_build_filename(RECORDING_BINARIES, binary, NULL);
    HashName name = short_hash_name(program);
    return stored_program_copy(from, to, program) &&
           write_private_file(to, path, name.text, strlen(name.text));
}

void binaries_exchange(const char *folder, const char *cache)
{
    g_autofree char *path = g_build_filename(folder, RECORDING_BINARIES, NULL);
    g_autoptr(GDir) binaries = g_dir_open(path, 0, NULL);
    for (const char *name = NULL; binaries && (name = g_dir_read_name(binaries));)
        if (!copy_link(folder, cache, name))
            copy_link(cache, folder, name);
}
