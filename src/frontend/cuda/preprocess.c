#include "frontend/cuda/preprocess.h"

#include "base/files.h"
#include "frontend/cuda/pragmas.h"
#include "frontend/mentions.h"

#define STAND_INS "cuda"
#define PRELUDE "cuda_runtime.h"
/* -MG passes over missing headers, and comes only with a list of dependencies. */
#define ACTION                                                                                     \
    "-E -dI -Xclang -MG -Xclang -dependency-file -Xclang /dev/null -Xclang -MT -Xclang none"
#define DIRECTIVE_MARK "/* clang -E -dI */"

static const char *const unrecorded[] = {"__has_include*", "__DATE__", "__TIME*", NULL};

typedef struct {
    Preprocessed *result;
    Unit *unit;
    const char *stand_ins;
    GPtrArray *open;  /* the paths of the files that are being read; NULL for the source */
    size_t system_at; /* the depth of the outermost system header among them, or 0 */
    char *asked;      /* by a directive, until it is clear whether it has found a file */
    GHashTable *seen; /* the last parts of the paths that were read */
    Mentions *mentions;
    GString *inlined;
} Reader;

static const char *current_file(const Reader *reader)
{
    return reader->open->pdata[reader->open->len - 1];
}

static void start_region(Preprocessed *result, size_t offset, int owner)
{
    if (result->n_regions)
        list_last(result, regions)->end = offset;
    *list_add(result, regions) = (Region){offset, result->text->len, owner};
}

/* A directive that opens no file either repeats one that has a guard, or has found none. */
static void settle_directive(Reader *reader)
{
    g_autofree char *name = g_steal_pointer(&reader->asked);
    g_autofree char *last = name ? g_path_get_basename(name) : NULL;
    if (!name || reader->system_at || g_hash_table_contains(reader->seen, last))
        return;
    g_hash_table_add(reader->seen, g_steal_pointer(&last));
    *list_add(reader->unit, includes) =
        (Include){g_strdup(name), g_strdup(current_file(reader)), g_strdup("")};
    g_ptr_array_add(reader->result->missing, g_steal_pointer(&name));
}

static void note_include(Reader *reader, const char *path, bool is_stand_in)
{
    g_autofree char *contents = NULL;
    size_t size = 0;
    if (!g_file_get_contents(path, &contents, &size, NULL))
        return;
    g_autoptr(GBytes) bytes = g_bytes_new_static(contents, size);
    *list_add(reader->unit, includes) =
        (Include){g_strdup(is_stand_in ? path : reader->asked), g_strdup(current_file(reader)),
                  g_strdup(path), g_compute_checksum_for_bytes(G_CHECKSUM_SHA256, bytes)};
    if (is_stand_in)
        return;
    mentions_add_text(reader->mentions, bytes);
    g_string_append_printf(reader->inlined, "\n%s", contents);
}

static void enter_file(Reader *reader, const char *path, bool is_system, size_t offset)
{
    bool is_stand_in = g_str_has_prefix(path, reader->stand_ins);
    if (is_stand_in || (reader->asked && !is_system && !reader->system_at))
        note_include(reader, path, is_stand_in);
    if (is_stand_in && !reader->system_at)
        g_ptr_array_add(reader->result->stand_ins, g_strdup(path + strlen(reader->stand_ins)));
    g_clear_pointer(&reader->asked, g_free);
    g_hash_table_add(reader->seen, g_path_get_basename(path));
    g_ptr_array_add(reader->open, g_strdup(path));
    if (!reader->system_at && (is_system || is_stand_in)) {
        reader->system_at = reader->open->len;
        start_region(reader->result, offset, is_stand_in ? REGION_STAND_IN : REGION_SYSTEM);
    }
}

static void leave_file(Reader *reader, size_t offset)
{
    settle_directive(reader);
    if (reader->open->len == reader->system_at) {
        reader->system_at = 0;
        start_region(reader->result, offset, REGION_USER);
    }
    if (reader->open->len > 1)
        g_ptr_array_remove_index(reader->open, reader->open->len - 1);
}

/* # LINE "PATH" FLAGS, where 1 enters a file, 2 returns to one, and 3 marks a system header. */
static void read_marker(Reader *reader, const char *line, size_t offset)
{
    const char *open = strchr(line, '"');
    const char *close = strrchr(line, '"');
    if (open == close)
        return;
    g_autofree char *escaped = g_strndup(open + 1, close - open - 1);
    g_autofree char *path = g_strcompress(escaped);
    if (g_str_has_prefix(close, "\" 1"))
        enter_file(reader, path, strchr(close, '3'), offset);
    else if (g_str_has_prefix(close, "\" 2"))
        leave_file(reader, offset);
}

static bool is_marker(const char *line)
{
    return line[0] == '#' && line[1] == ' ' && g_ascii_isdigit(line[2]);
}

static void read_lines(Reader *reader)
{
    GString *text = reader->result->text;
    for (size_t at = 0, length = 0; at < text->len; at += length + 1) {
        char *start = text->str + at;
        char *end = memchr(start, '\n', text->len - at);
        length = end ? (size_t)(end - start) : text->len - at;
        if (*start != '#')
            continue;
        g_autofree char *line = g_strndup(start, length);
        const char *name = strpbrk(line, "\"<");
        if (is_marker(line)) {
            read_marker(reader, line, at);
        } else if (name && g_str_has_suffix(line, DIRECTIVE_MARK)) {
            settle_directive(reader);
            reader->asked = g_strndup(name + 1, strcspn(name + 1, "\">"));
            memset(start, ' ', length);
        }
    }
    settle_directive(reader);
}

/* They lie beside this program. They come before the user's folders, of which one may be the
 * toolkit's. */
static GStrv with_stand_ins(GStrv command, const char *folder)
{
    g_autofree char *prelude = g_build_filename(folder, PRELUDE, NULL);
    g_autoptr(GStrvBuilder) builder = g_strv_builder_new();
    g_strv_builder_add_many(builder, command[0], "-I", folder, "-include", prelude, NULL);
    g_strv_builder_addv(builder, (const char **)command + 1);
    return g_strv_builder_end(builder);
}

bool preprocess_cuda(const SourceRequest *request, const char *appendix, Preprocessed *result,
                     Unit *unit, GError **error)
{
    g_autofree char *self = g_file_read_link("/proc/self/exe", NULL);
    g_autofree char *beside = g_path_get_dirname(self ? self : ".");
    g_autofree char *stand_ins = g_build_filename(beside, STAND_INS, "/", NULL);
    g_auto(GStrv) command = with_stand_ins(request->command, stand_ins);
    GString *inlined = g_string_new_len(g_bytes_get_data(request->source, NULL),
                                        (gssize)g_bytes_get_size(request->source));
    g_autofree char *whole = g_strconcat(inlined->str, appendix, NULL);
    g_autoptr(GBytes) input = g_bytes_new_static(whole, strlen(whole));
    g_autoptr(GBytes) output = pragmas_preprocess(command, ACTION, input, error);
    if (output) {
        *result = (Preprocessed){
            g_string_new_len(g_bytes_get_data(output, NULL), (gssize)g_bytes_get_size(output)),
            .missing = g_ptr_array_new_with_free_func(g_free),
            .stand_ins = g_ptr_array_new_with_free_func(g_free)};
        g_autoptr(GPtrArray) open = g_ptr_array_new_with_free_func(g_free);
        g_autoptr(GHashTable) seen = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
        g_autoptr(Mentions) mentions = mentions_new();
        g_ptr_array_add(open, NULL);
        mentions_add_text(mentions, request->source);
        start_region(result, 0, REGION_USER);
        read_lines(&(Reader){result, unit, stand_ins, open, .seen = seen, .mentions = mentions,
                             .inlined = inlined});
        mentions_finish(mentions);
        unit->is_volatile = mentions_have(mentions, ~0U, unrecorded);
    }
    unit->inlined = g_string_free_to_bytes(inlined);
    return output;
}

void preprocessed_clear(Preprocessed *source)
{
    if (!source->text)
        return;
    g_string_free(source->text, true);
    g_free(source->regions);
    g_ptr_array_unref(source->missing);
    g_ptr_array_unref(source->stand_ins);
}

const Region *preprocessed_region(const Preprocessed *source, size_t offset)
{
    FOR_EACH (region, source, regions)
        if (offset < region->end)
            return region;
    return list_last(source, regions);
}

void preprocessed_blank(Preprocessed *source, size_t start, size_t end)
{
    char *text = source->text->str;
    for (size_t at = start; at < end; at++) {
        if ((at == 0 || text[at - 1] == '\n') && is_marker(text + at))
            at += strcspn(text + at, "\n");
        else if (text[at] != '\n')
            text[at] = ' ';
    }
}

void preprocessed_append(Preprocessed *source, const char *line)
{
    size_t start = source->text->len;
    g_string_append_printf(source->text, "\n%s\n", line);
    start_region(source, start, REGION_USER);
}

GBytes *preprocessed_bytes(const Preprocessed *source)
{
    return g_bytes_new(source->text->str, source->text->len);
}

GBytes *preprocessed_own_text(const Preprocessed *source)
{
    GString *text = g_string_new(NULL);
    FOR_EACH (region, source, regions)
        if (region->owner == REGION_USER)
            g_string_append_len(text, source->text->str + region->start,
                                (gssize)(region->end - region->start));
    return g_string_free_to_bytes(text);
}
