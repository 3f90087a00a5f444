#include "trace/listing.h"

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
static json_t *printable(const char *line)
{
    g_autofree char *valid = g_utf8_make_valid(line, -1);
    g_autoptr(GString) text = g_string_new(NULL);
    size_t column = 0;
    for (const char *at = valid; *at; at = g_utf8_next_char(at)) {
        gunichar character = g_utf8_get_char(at);
        size_t width = character == '\t' ? TAB_WIDTH - column % TAB_WIDTH : character != 0xfeff;
        for (size_t i = 0; i < width; i++, column++)
            g_string_append_unichar(text, g_unichar_iscntrl(character) ? ' ' : character);
    }
    return json_string(g_strchomp(text->str));
}

static json_t *lines_of(const Compiler *compiler, const char *file)
{
    g_autofree char *text = NULL;
    if (g_str_equal(file, source_name("-")))
        text = source_of_standard_input(compiler->source);
    else if (was_compiled(compiler, file) && g_file_test(file, G_FILE_TEST_IS_REGULAR))
        g_file_get_contents(file, &text, NULL, NULL);
    g_autoptr(GString) plain = g_string_new(text ? g_strchomp(text) : NULL);
    g_string_replace(plain, "\r\n", "\n", 0);
    g_auto(GStrv) lines = g_strsplit_set(plain->str, "\r\n", -1);
    json_t *list = json_array();
    for (char **line = lines; *line; line++)
        json_array_append_new(list, printable(*line));
    return list;
}

void listing_describe(const Compiler *compiler, const json_t *places, json_t *result)
{
    json_t *source = json_put_object(result, "source");
    for (size_t i = 0; i < json_array_size(places); i++) {
        const char *file = json_get_text(json_array_get(places, i), "file");
        if (file && !json_object_get(source, file))
            json_object_set_new(source, file, lines_of(compiler, file));
    }
}
