#include "export/sources.h"

#include "base/files.h"
#include "base/quoting.h"
#include "compile/source.h"

#include <inttypes.h>
#include <stdlib.h>

/* Starts a pattern that must not match within comments and strings. */
#define IN_CODE "(?://[^\\n]*|/\\*[\\s\\S]*?\\*/|\"(?:\\\\.|[^\"\\\\\\n])*+\")(*SKIP)(*FAIL)|"

static GRegex *pattern_new(const char *pattern)
{
    return g_regex_new(pattern, G_REGEX_MULTILINE | G_REGEX_RAW, 0, NULL);
}

/* Whether anything changed. */
static bool replace_all(GString *text, const char *pattern, const char *replacement)
{
    g_autoptr(GRegex) regex = pattern_new(pattern);
    g_autofree char *replaced = g_regex_replace(regex, text->str, -1, 0, replacement, 0, NULL);
    if (!replaced || g_str_equal(replaced, text->str))
        return false;
    g_string_assign(text, replaced);
    return true;
}

static GString *text_of(GBytes *bytes)
{
    return g_string_new_len(g_bytes_get_data(bytes, NULL), (gssize)g_bytes_get_size(bytes));
}

char *sources_plain_name(const char *name)
{
    return g_strcanon(g_strdup(name), G_CSET_a_2_z G_CSET_A_2_Z G_CSET_DIGITS "_.-", '_');
}

static void header_free(void *data)
{
    Header *header = data;
    g_free(header->path);
    g_free(header->name);
    g_string_free(header->text, true);
    g_free(header);
}

void sources_free(Sources *sources)
{
    if (!sources)
        return;
    g_string_free(sources->text, true);
    g_ptr_array_unref(sources->headers);
    g_free(sources->options);
    g_free(sources->note);
    g_free(sources);
}

static bool name_is_taken(const Sources *sources, const char *name)
{
    for (size_t i = 0; i < sources->headers->len; i++)
        if (g_ascii_strcasecmp(((Header *)sources->headers->pdata[i])->name, name) == 0)
            return true;
    return false;
}

/* Reads the header if it is new; NULL if it cannot be read. */
static Header *header_at(Sources *sources, const char *given)
{
    g_autofree char *path = realpath(given, NULL);
    for (size_t i = 0; path && i < sources->headers->len; i++)
        if (g_str_equal(((Header *)sources->headers->pdata[i])->path, path))
            return sources->headers->pdata[i];
    GString *text = path ? file_read_text(path, MAX_SOURCE_BYTES, NULL) : NULL;
    if (!text)
        return NULL;
    g_autofree char *base = g_path_get_basename(given);
    g_autofree char *plain = sources_plain_name(base);
    Header *header = g_new(Header, 1);
    *header = (Header){g_steal_pointer(&path), g_strdup(plain), text};
    for (int number = 2; name_is_taken(sources, header->name); number++) {
        g_free(header->name);
        header->name = g_strdup_printf("%d-%s", number, plain);
    }
    g_ptr_array_add(sources->headers, header);
    return header;
}

/* Points an #include line at the header's copy. A \1 before the new name, which is taken out at the
 * end, keeps it from being mistaken for another line's old one. */
static bool redirect(Sources *sources, const Include *include)
{
    const char *includer_path = include->includer;
    Header *includer = includer_path ? header_at(sources, includer_path) : NULL;
    Header *header = header_at(sources, include->path);
    const char *name = include->name;
    if (!header || (includer_path && !includer) || !g_utf8_validate(name, -1, NULL))
        return false;
    GString *text = includer ? includer->text : sources->text;
    g_autofree char *escaped = g_regex_escape_string(name, -1);
    g_autofree char *pattern =
        g_strdup_printf("^([ \\t]*#[ \\t]*include[ \\t]*)[\"<]%s[\">]", escaped);
    g_autofree char *replacement = g_strdup_printf("\\1\"\1%s\"", header->name);
    return replace_all(text, pattern, replacement) || strstr(text->str, replacement + 2);
}

static bool includes_by_macro(const GString *text)
{
    g_autoptr(GRegex) pattern = pattern_new(IN_CODE "^[ \\t]*#[ \\t]*include[ \\t]*+[^\"<]");
    return g_regex_match(pattern, text->str, 0, NULL);
}

static bool gather_headers(Sources *sources, const Unit *unit)
{
    FOR_EACH (include, unit, includes)
        if (!redirect(sources, include))
            return false;
    for (size_t i = 0; i <= sources->headers->len; i++) {
        GString *text = i ? ((Header *)sources->headers->pdata[i - 1])->text : sources->text;
        g_string_replace(text, "\"\1", "\"", 0);
        if (includes_by_macro(text))
            return false;
    }
    return true;
}

Sources *sources_new(const Compiler *compiler, bool keep_headers)
{
    const Unit *unit = &compiler->unit;
    Sources *sources = g_new(Sources, 1);
    *sources = (Sources){text_of(compiler->source), g_ptr_array_new_with_free_func(header_free)};
    if (!unit->preamble || unit->is_volatile ||
        (unit->n_includes && !(keep_headers && gather_headers(sources, unit)))) {
        g_ptr_array_set_size(sources->headers, 0);
        g_string_free(sources->text, true);
        sources->text = text_of(unit->original);
        replace_all(sources->text, "^#line \\d+.*\\n", "");
        replace_all(sources->text, "\\n{3,}", "\n\n");
        return sources;
    }
    replace_all(sources->text, "^#line 1 (\".*\")\\n",
                compiler->job->files->len > 1 ? "// \\1\n" : "");
    g_string_prepend(sources->text, *unit->preamble ? "\n" : "");
    g_string_prepend(sources->text, unit->preamble);
    g_string_truncate(sources->text, sources->text->len - strlen("\n\n"));
    return sources;
}

Sources *sources_of_translation(const Build *translation, const Signature *signature)
{
    Sources *sources = g_new(Sources, 1);
    g_autofree char *name = quoted_for_c(signature->name);
    g_autofree char *file = quoted_for_c(signature->place.file);
    *sources = (Sources){
        text_of(translation->request.source), g_ptr_array_new(),
        g_strdup(translation->request.options),
        g_strdup_printf("This is oclude's translation into OpenCL C of the %s kernel %s in %s.\n"
                        "Its times are those of the translation, and the original's may differ.\n",
                        signature_language(signature)->title, name, file)};
    g_autoptr(GString) comment = g_string_new(sources->note);
    replace_all(comment, "^(?=.)", "// ");
    g_string_prepend(sources->text, g_string_append_c(comment, '\n')->str);
    return sources;
}

bool sources_fix_local_size(Sources *sources, const Launch *launch, GError **error)
{
    const Signature *signature = launch->signature;
    if (signature->required_local[0])
        return true;
    const uint64_t *local = launch->geometry.local;
    g_autofree char *attribute = g_strdup_printf("__attribute__((reqd_work_group_size(%" PRIu64
                                                 ", %" PRIu64 ", %" PRIu64 ")))",
                                                 local[0], local[1], local[2]);
    g_autofree char *replacement = g_strconcat(attribute, " void", NULL);
    g_autofree char *name = g_regex_escape_string(signature_symbol(signature), -1);
    g_autofree char *pattern = g_strdup_printf(
        IN_CODE "\\bvoid(?=\\s+(?:(?:__)?kernel\\s+|__attribute__\\s*(\\((?:[^()]|(?1))*\\))\\s*)*"
                "%s\\s*\\()",
        name);
    bool found = replace_all(sources->text, pattern, replacement);
    for (size_t i = 0; i < sources->headers->len; i++)
        found |= replace_all(((Header *)sources->headers->pdata[i])->text, pattern, replacement);
    return found ||
           fail_at(error, STATUS_UNSUPPORTED, signature->place.file, signature->place.line,
                   "--fix-local-size finds no 'void %s(' in the source, perhaps since a macro "
                   "writes it; add %s to the kernel yourself",
                   signature->name, attribute);
}
