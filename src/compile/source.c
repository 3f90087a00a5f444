#include "compile/source.h"

#include <errno.h>
#include <stdio.h>

static const char byte_order_mark[] = "\xef\xbb\xbf";

const char *source_name(const char *file)
{
    return g_str_equal(file, "-") ? "<stdin>" : file;
}

static bool read_file(const char *path, GString *text, GError **error)
{
    FILE *file = g_str_equal(path, "-") ? stdin : fopen(path, "rb");
    if (!file)
        return fail_at(error, STATUS_INPUT_ERROR, path, 0, "%s: %s", path, g_strerror(errno));
    char chunk[1 << 16];
    size_t got = 0;
    while (text->len <= MAX_SOURCE_BYTES && (got = fread(chunk, 1, sizeof chunk, file)) > 0)
        g_string_append_len(text, chunk, (gssize)got);
    int failure = ferror(file) ? errno : 0;
    if (file != stdin)
        (void)fclose(file);
    return !failure ||
           fail_at(error, STATUS_INPUT_ERROR, path, 0, "%s: %s", path, g_strerror(failure));
}

static bool append_file(GString *source, const char *path, GError **error)
{
    const char *name = source_name(path);
    g_autoptr(GString) text = g_string_new(NULL);
    if (!read_file(path, text, error))
        return false;
    if (source->len + text->len > MAX_SOURCE_BYTES)
        return fail_at(error, STATUS_INPUT_ERROR, name, 0,
                       "%s: the source is larger than the limit of %d MiB; pass large tables as "
                       "arguments",
                       name, MAX_SOURCE_BYTES >> 20);
    if (strlen(text->str) != text->len)
        return fail_at(error, STATUS_INPUT_ERROR, name, 0,
                       "%s: the file has NUL bytes, so it is binary or UTF-16; save it as UTF-8",
                       name);

    g_autofree char *escaped = g_strescape(name, NULL);
    g_autoptr(GString) quoted = g_string_new(escaped);
    g_string_replace(quoted, "?", "\\?", 0); /* or it could form a trigraph */
    size_t start = g_str_has_prefix(text->str, byte_order_mark) ? strlen(byte_order_mark) : 0;
    g_string_append_printf(source, "#line 1 \"%s\"\n%s\n\n", quoted->str, text->str + start);
    return true;
}

GBytes *source_read(const GPtrArray *files, GError **error)
{
    g_autoptr(GString) source = g_string_new(NULL);
    for (size_t i = 0; i < files->len; i++)
        if (!append_file(source, files->pdata[i], error))
            return NULL;
    return g_string_free_to_bytes(g_steal_pointer(&source));
}

char *source_of_standard_input(GBytes *source)
{
    static const char marker[] = "#line 1 \"<stdin>\"\n";
    size_t size = 0;
    const char *text = g_bytes_get_data(source, &size);
    const char *start = g_strstr_len(text, (gssize)size, marker);
    return start ? g_strndup(start + strlen(marker), text + size - start - strlen(marker)) : NULL;
}
