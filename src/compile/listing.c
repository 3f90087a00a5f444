#include "compile/listing.h"

#include "compile/source.h"

#define TAB_WIDTH 4

static bool was_compiled(const Compiler *compiler, const char *file)
{
    g_autofree char *wanted = g_canonicalize_filename(file, NULL);
    const GPtrArray *files = compiler->job->files;
    for (size_t i = 0; i < files->len + compiler->unit.n_includes; i++) {
        const char *path =
            i < files->len ? files->pdata[i] : compiler->unit.includes[i - files->len].path;
        g_autofree char *canonical = g_canonicalize_filename(path, NULL);
        if (g_str_equal(canonical, wanted))
            return true;
    }
    return false;
}

/* Nothing in it can move a terminal's cursor. */
static char *printable(const char *line)
{
    g_autofree char *valid = g_utf8_make_valid(line, -1);
    GString *text = g_string_new(NULL);
    size_t column = 0;
    for (const char *at = valid; *at; at = g_utf8_next_char(at)) {
        gunichar character = g_utf8_get_char(at);
        size_t width = character == '\t' ? TAB_WIDTH - column % TAB_WIDTH : character != 0xfeff;
        for (size_t i = 0; i < width; i++, column++)
            g_string_append_unichar(text, g_unichar_iscntrl(character) ? ' ' : character);
    }
    return g_strchomp(g_string_free(text, false));
}

static GStrv lines_of(const Compiler *compiler, const char *file)
{
    g_autofree char *text = NULL;
    if (g_str_equal(file, source_name("-")))
        text = source_of_standard_input(compiler->source);
    else if (was_compiled(compiler, file) && g_file_test(file, G_FILE_TEST_IS_REGULAR))
        g_file_get_contents(file, &text, NULL, NULL);
    g_autoptr(GString) plain = g_string_new(text ? g_strchomp(text) : NULL);
    g_string_replace(plain, "\r\n", "\n", 0);
    GStrv lines = g_strsplit_set(plain->str, "\r\n", -1);
    for (char **line = lines; *line; line++) {
        g_autofree char *raw = *line;
        *line = printable(raw);
    }
    return lines;
}

void listing_add(Listing *listing, const Compiler *compiler, const char *file)
{
    FOR_EACH (listed, listing, files)
        if (g_str_equal(listed->file, file))
            return;
    *list_add(listing, files) = (ListedFile){file, lines_of(compiler, file)};
}

void listing_clear(Listing *listing)
{
    FOR_EACH (listed, listing, files)
        g_strfreev(listed->lines);
    g_free(listing->files);
    *listing = (Listing){0};
}
