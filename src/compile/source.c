#include "compile/source.h"

#include "base/files.h"
#include "base/quoting.h"

#include <stdlib.h>

const char *source_name(const char *file)
{
    return g_str_equal(file, "-") ? "<stdin>" : file;
}

/* Blanks out what stands around the C++ raw strings that make up a text, if it is such a text. */
static bool unquote(GString *text)
{
    g_autoptr(GRegex) literal =
        g_regex_new("\\G(?:\\s++|//[^\\n]*+|/\\*.*?\\*/)*+(R\"(\\w*)\\().*?(\\)\\2\")",
                    G_REGEX_DOTALL | G_REGEX_RAW, 0, NULL);
    g_autofree char *quoted = g_strdup(text->str);
    g_autoptr(GMatchInfo) match = NULL;
    bool is_quoted = g_regex_match(literal, quoted, 0, &match);
    for (; g_match_info_matches(match); g_match_info_next(match, NULL)) {
        for (int group = 1; group <= 3; group += 2) {
            int start = 0;
            int end = 0;
            g_match_info_fetch_pos(match, group, &start, &end);
            memset(text->str + start, ' ', end - start);
        }
    }
    return is_quoted;
}

static void replace_matches(GString *text, const char *pattern, const char *replacement)
{
    g_autoptr(GRegex) regex = g_regex_new(pattern, G_REGEX_MULTILINE | G_REGEX_RAW, 0, NULL);
    g_autofree char *edited = regex && g_regex_match(regex, text->str, 0, NULL)
                                  ? g_regex_replace(regex, text->str, -1, 0, replacement, 0, NULL)
                                  : NULL;
    if (edited)
        g_string_assign(text, edited);
}

/* Python hosts fill in ${NAME}, which is no valid code. It is read as the macro NAME. */
static void name_template_fields(GString *text)
{
    if (strstr(text->str, "${"))
        replace_matches(
            text,
            "(?:\"(?:[^\"\\\\\\n]++|\\\\.)*+\"|'\\\\?.'|//.*|/\\*(?s:.*?)\\*/)(*SKIP)(*FAIL)|"
            "\\$\\{([A-Za-z_]\\w*)\\}",
            "\\1");
}

GString *source_read_file(const char *path, GError **error)
{
    GString *text = file_read_text(path, MAX_SOURCE_BYTES, error);
    if (text) {
        unquote(text);
        name_template_fields(text);
    }
    return text;
}

/* The path of a header beside the file with this index, if the folder of an earlier file has
 * another one of that name; else NULL. */
static char *hidden_header(const GPtrArray *files, size_t index, const char *name)
{
    g_autofree char *own = NULL;
    for (size_t i = 0; !g_path_is_absolute(name) && i <= index; i++) {
        g_autofree char *folder = g_path_get_dirname(files->pdata[i ? i - 1 : index]);
        g_autofree char *path = g_build_filename(folder, name, NULL);
        g_autofree char *real = realpath(path, NULL);
        if (i == 0 && !(own = g_steal_pointer(&real)))
            return NULL;
        if (real)
            return g_str_equal(real, own) ? NULL : g_steal_pointer(&own);
    }
    return NULL;
}

static bool is_beside_first(const GPtrArray *files, size_t index)
{
    g_autofree char *first = g_path_get_dirname(files->pdata[0]);
    g_autofree char *own = g_path_get_dirname(files->pdata[index]);
    return g_str_equal(first, own);
}

/* clang cannot tell which file a line of the whole text is from, and looks in their folders in
 * order. So an #include that would find another file's header gets the full path of its own. Where
 * a macro names the header, the file itself is included. */
static bool aim_includes(GString *text, const GPtrArray *files, size_t index, GError **error)
{
    g_autoptr(GRegex) directive =
        g_regex_new("^[ \\t]*#[ \\t]*include\\b[ \\t]*(\"[^\"\\n]+\"|<[^>\\n]+>|)",
                    G_REGEX_MULTILINE | G_REGEX_RAW, 0, NULL);
    g_autofree char *before = g_strdup(text->str);
    g_autoptr(GMatchInfo) match = NULL;
    size_t length = text->len;
    for (g_regex_match(directive, before, 0, &match); g_match_info_matches(match);
         g_match_info_next(match, NULL)) {
        int start = 0;
        int end = 0;
        g_match_info_fetch_pos(match, 1, &start, &end);
        g_autofree char *name = start < end ? g_strndup(before + start + 1, end - start - 2) : NULL;
        g_autofree char *path =
            name ? hidden_header(files, index, name) : realpath(files->pdata[index], NULL);
        if (!path || !g_file_test(path, G_FILE_TEST_IS_REGULAR))
            continue;
        if (strpbrk(path, "\"\n"))
            return fail(error, STATUS_INPUT_ERROR,
                        "%s: no #include can name this path; rename its folder", path);
        if (!name) {
            g_string_printf(text, "#include \"%s\"", path);
            return true;
        }
        gssize at = (gssize)(start + text->len - length);
        g_autofree char *quoted = g_strconcat("\"", path, "\"", NULL);
        g_string_insert(g_string_erase(text, at, end - start), at, quoted);
    }
    return true;
}

static char *marker_of(const char *file)
{
    g_autofree char *quoted = quoted_for_c(source_name(file));
    return g_strdup_printf("#line 1 %s\n", quoted);
}

static bool append_file(GString *source, const GPtrArray *files, size_t index, GError **error)
{
    const char *path = files->pdata[index];
    const char *name = source_name(path);
    g_autoptr(GString) text = source_read_file(path, error);
    if (!text || !(is_beside_first(files, index) || aim_includes(text, files, index, error)))
        return false;
    if (source->len + text->len > MAX_SOURCE_BYTES)
        return fail_at(error, STATUS_INPUT_ERROR, name, 0,
                       "%s: the source is larger than the limit of %d MiB; pass large tables as "
                       "arguments",
                       name, MAX_SOURCE_BYTES >> 20);
    g_autofree char *marker = marker_of(path);
    g_string_append_printf(source, "%s%s\n\n", marker, text->str);
    return true;
}

GBytes *source_read(const GPtrArray *files, GError **error)
{
    g_autoptr(GString) source = g_string_new(NULL);
    for (size_t i = 0; i < files->len; i++)
        if (!append_file(source, files, i, error))
            return NULL;
    return g_string_free_to_bytes(g_steal_pointer(&source));
}

GBytes *source_of_file(GBytes *source, const GPtrArray *files, size_t index)
{
    size_t size = 0;
    const char *text = g_bytes_get_data(source, &size);
    size_t start = 0;
    size_t end = 0;
    for (size_t i = 0; i <= index; i++) {
        start = end;
        g_autofree char *marker = i + 1 < files->len ? marker_of(files->pdata[i + 1]) : NULL;
        g_autofree char *border = g_strconcat("\n\n", marker, NULL);
        const char *next =
            marker ? memmem(text + start, size - start, border, strlen(border)) : NULL;
        end = next ? (size_t)(next - text) + strlen("\n\n") : size;
    }
    return g_bytes_new_from_bytes(source, start, end - start);
}

char *source_of_standard_input(GBytes *source)
{
    static const char marker[] = "#line 1 \"<stdin>\"\n";
    size_t size = 0;
    const char *text = g_bytes_get_data(source, &size);
    const char *start = g_strstr_len(text, (gssize)size, marker);
    return start ? g_strndup(start + strlen(marker), text + size - start - strlen(marker)) : NULL;
}

GBytes *source_after(const GPtrArray *declarations, const GPtrArray *preludes, GBytes *source)
{
    GString *text = g_string_new(NULL);
    for (size_t i = 0; i < declarations->len; i++)
        g_string_append_printf(text, "#line %zu \"--declare\"\n%s\n", i + 1,
                               (char *)declarations->pdata[i]);
    for (size_t i = 0; i < preludes->len; i++) {
        g_autofree char *path = g_canonicalize_filename(preludes->pdata[i], NULL);
        g_autoptr(GString) own = file_read_text(path, MAX_SOURCE_BYTES, NULL);
        g_autofree char *marker = marker_of(path);
        if (own && unquote(own))
            g_string_append_printf(text, "%s%s\n\n", marker, own->str);
        else
            g_string_append_printf(text, "#include \"%s\"\n", path);
    }
    g_string_append_len(text, g_bytes_get_data(source, NULL), (gssize)g_bytes_get_size(source));
    return g_string_free_to_bytes(text);
}

GBytes *source_without_headers(const GPtrArray *names, GBytes *source)
{
    GString *text =
        g_string_new_len(g_bytes_get_data(source, NULL), (gssize)g_bytes_get_size(source));
    for (size_t i = 0; i < names->len; i++) {
        g_autofree char *name = g_regex_escape_string(names->pdata[i], -1);
        g_autofree char *pattern =
            g_strdup_printf("^[ \\t]*#[ \\t]*include[ \\t]*[\"<]%s[\">]", name);
        replace_matches(text, pattern, "");
    }
    return g_string_free_to_bytes(text);
}
