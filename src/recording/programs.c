#include "recording/programs.h"

#include "base/files.h"
#include "recording/hash.h"
#include "recording/manifest.h"

#define HASH_DIGITS 16

typedef bool (*FileVisitor)(const char *path, const char *data, size_t size, void *state);

static bool stays_inside(const char *path)
{
    g_auto(GStrv) parts = g_strsplit(path, "/", -1);
    return !g_strv_contains((const char *const *)parts, "..");
}

static GStrv lines_of(const char *text)
{
    g_autofree char *copy = g_strdup(text);
    return g_strsplit(g_strchomp(copy), "\n", -1);
}

static bool read_checked(const char *folder, const char *name, const char *hash, char **data,
                         size_t *size, GError **error)
{
    g_autofree char *path = g_build_filename(folder, name, NULL);
    if (!stays_inside(name) || !g_file_test(path, G_FILE_TEST_IS_REGULAR) ||
        !g_file_get_contents(path, data, size, NULL))
        return fail_damaged(path, "is missing", error);
    if (g_str_has_prefix(hash, short_hash_name(hash_short(*data, *size, 0)).text))
        return true;
    fail_damaged(path, "has been changed", error);
    if (g_str_equal(name, PROGRAM_SOURCE))
        error_append(error, "\nTo try a change, edit a copy and name it with --source.");
    return false;
}

/* The contents file comes last. */
static bool visit_files(const char *folder, uint64_t name, FileVisitor visit, void *state,
                        GError **error)
{
    g_autofree char *contents = NULL;
    size_t contents_size = 0;
    if (!read_checked(folder, PROGRAM_CONTENTS, short_hash_name(name).text, &contents,
                      &contents_size, error))
        return false;
    g_auto(GStrv) lines = lines_of(contents);
    for (char **line = lines; *line; line++) {
        const char *path = *line + MIN(strlen(*line), HASH_DIGITS + 1);
        g_autofree char *data = NULL;
        size_t size = 0;
        if (!read_checked(folder, path, *line, &data, &size, error) ||
            !visit(path, data, size, state))
            return false;
    }
    return visit(PROGRAM_CONTENTS, contents, contents_size, state);
}

static char *folder_of(const char *recording, uint64_t name)
{
    return g_build_filename(recording, RECORDING_PROGRAMS, short_hash_name(name).text, NULL);
}

static bool take_file(const char *path, const char *data, size_t size G_GNUC_UNUSED, void *state)
{
    StoredProgram *program = state;
    if (g_str_equal(path, PROGRAM_SOURCE) && !program->source) {
        program->source = g_build_filename(program->folder, path, NULL);
    } else if (g_str_equal(path, PROGRAM_OPTIONS) && !program->options) {
        program->options = g_strdup(data);
    } else if (g_str_equal(path, PROGRAM_SEARCH) && !program->search) {
        g_auto(GStrv) lines = lines_of(data);
        g_autoptr(GStrvBuilder) folders = g_strv_builder_new();
        for (char **line = lines; *line; line++) {
            g_autofree char *folder = g_build_filename(program->folder, *line, NULL);
            if (stays_inside(*line))
                g_strv_builder_add(folders, folder);
        }
        program->search = g_strv_builder_end(folders);
    } else if (g_str_equal(path, PROGRAM_UNITS)) {
        g_auto(GStrv) lines = lines_of(data);
        for (char **line = lines; *line; line++)
            *list_add(program, units) = g_ascii_strtoull(*line, NULL, 16);
    }
    return true;
}

bool stored_program_read(const char *recording, uint64_t name, StoredProgram *program,
                         GError **error)
{
    *program = (StoredProgram){folder_of(recording, name)};
    if (!visit_files(program->folder, name, take_file, program, error))
        return false;
    program->options = program->options ? program->options : g_strdup("");
    program->search = program->search ? program->search : g_new0(char *, 1);
    return program->source || program->n_units ||
           fail_damaged(program->folder, "holds no source", error);
}

void stored_program_clear(StoredProgram *program)
{
    g_free(program->folder);
    g_free(program->source);
    g_free(program->options);
    g_strfreev(program->search);
    g_free(program->units);
    *program = (StoredProgram){0};
}

bool write_private_file(const char *folder, const char *path, const void *data, size_t size)
{
    g_autofree char *whole = g_build_filename(folder, path, NULL);
    g_autofree char *parent = g_path_get_dirname(whole);
    return g_mkdir_with_parents(parent, 0700) == 0 &&
           g_file_set_contents_full(whole, data, (gssize)size, G_FILE_SET_CONTENTS_CONSISTENT, 0600,
                                    NULL);
}

static bool copy_file(const char *path, const char *data, size_t size, void *folder)
{
    return write_private_file(folder, path, data, size);
}

bool stored_program_copy(const char *from, const char *to, uint64_t name)
{
    g_auto(StoredProgram) there = {0};
    g_auto(StoredProgram) program = {0};
    if (!stored_program_read(from, name, &program, NULL))
        return false;
    FOR_EACH (unit, &program, units)
        if (!stored_program_copy(from, to, *unit))
            return false;
    if (stored_program_read(to, name, &there, NULL))
        return true;
    /* An #include of "../a.h" needs the folder that it starts from, though that holds no file. */
    for (char **folder = program.search; *folder; folder++) {
        g_autofree char *copy =
            g_build_filename(there.folder, *folder + strlen(program.folder), NULL);
        g_mkdir_with_parents(copy, 0700);
    }
    return visit_files(program.folder, name, copy_file, there.folder, NULL);
}
