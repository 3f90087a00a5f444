#include "compile/source.h"

#include "base/files.h"
#include "base/quoting.h"

const char *source_name(const char *file)
{
    return g_str_equal(file, "-") ? "<stdin>" : file;
}

static bool append_file(GString *source, const char *path, GError **error)
{
    const char *name = source_name(path);
    g_autoptr(GString) text = file_read_text(path, MAX_SOURCE_BYTES, error);
    if (!text)
        return false;
    if (source->len + text->len > MAX_SOURCE_BYTES)
        return fail_at(error, STATUS_INPUT_ERROR, name, 0,
                       "%s: the source is larger than the limit of %d MiB; pass large tables as "
                       "arguments",
                       name, MAX_SOURCE_BYTES >> 20);
    g_autofree char *quoted = quoted_for_c(name);
    g_string_append_printf(source, "#line 1 %s\n%s\n\n", quoted, text->str);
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
