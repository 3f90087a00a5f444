#include "frontend/texts.h"

#include "frontend/clang.h"
#include "frontend/inlined.h"
#include "frontend/original.h"
#include "frontend/vendor.h"

/* What the result then depends on is in no file that the cache could check. */
static const char *const unrecorded[] = {"__has_include*", "__has_embed", "__DATE__", "__TIME*",
                                         NULL};

typedef struct {
    Unit *unit;
    Mentions *mentions;
    GPtrArray *undefined; /* for inlined_assemble */
} Scan;

static void scan_text(const Scan *scan, GBytes *text)
{
    mentions_add_text(scan->mentions, text);
    inlined_note_tests(text, scan->undefined);
}

static void note_include(void *data, const char *name, const char *includer, const char *path,
                         GBytes *contents)
{
    Scan *scan = data;
    *list_add(scan->unit, includes) =
        (Include){g_strdup(name), g_strdup(includer), g_strdup(path),
                  g_compute_checksum_for_bytes(G_CHECKSUM_SHA256, contents)};
    scan_text(scan, contents);
}

/* The source with its headers written in, and each #if replaced by its outcome. */
static GBytes *rewrite(const SourceRequest *request, GError **error)
{
    g_autoptr(GBytes) output = clang_run(
        request->command, "-E -w -frewrite-includes -fuse-line-directives", request->source, error);
    return output ? clang_skip_builtins(output) : NULL;
}

static bool add_original(const Parse *parse, const SourceRequest *request, const Scan *scan,
                         GError **error)
{
    g_auto(SourceNames) names = parse_list_names(parse);
    bool are_tested = scan->mentions->tests_pasted_name ||
                      mentions_have(scan->mentions, MENTION_TESTED, original_kept_macros);
    g_autoptr(GBytes) input = original_prepare(&names, request->source, are_tested);
    g_autoptr(GBytes) output = clang_run(request->command, ORIGINAL_ACTION, input, error);
    if (!output)
        return false;
    g_autoptr(GHashTable) predefined =
        g_hash_table_new_full(g_str_hash, g_str_equal, g_free, g_free);
    scan->unit->original = original_assemble(&names, output, predefined);
    vendor_describe(scan->mentions, predefined, scan->unit);
    return true;
}

bool texts_describe(const Parse *parse, const SourceRequest *request, Unit *unit, GError **error)
{
    g_autoptr(Mentions) mentions = mentions_new();
    g_autoptr(GPtrArray) undefined = g_ptr_array_new_with_free_func(g_free);
    Scan scan = {unit, mentions, undefined};
    for (char **definition = request->definitions; *definition; definition++)
        mentions_add_definition(mentions, *definition);
    scan_text(&scan, request->source);
    parse_visit_includes(parse, note_include, &scan);
    mentions_finish(mentions);
    unit->is_volatile = mentions->embeds || mentions_have(mentions, ~0U, unrecorded);
    if (request->only_bitcode)
        return true;

    g_autoptr(GBytes) own =
        unit->n_includes ? rewrite(request, error) : g_bytes_ref(request->source);
    if (!own)
        return false;
    unit->inlined = inlined_assemble(own, request->definitions, undefined);
    return add_original(parse, request, &scan, error);
}
