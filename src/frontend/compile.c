#include "frontend/compile.h"

#include "bitcode.h"
#include "frontend/clang.h"
#include "frontend/link.h"
#include "frontend/mend.h"
#include "frontend/texts.h"

/* Each run of clang would read the clock for itself. */
static GStrv with_clock_stopped(GStrv command, time_t moment)
{
    static const char *const formats[] = {"-D__DATE__=\"%b %e %Y\"", "-D__TIME__=\"%T\"",
                                          "-D__TIMESTAMP__=\"%a %b %e %T %Y\""};
    g_autoptr(GStrvBuilder) builder = g_strv_builder_new();
    g_strv_builder_add_many(builder, command[0], "-Wno-builtin-macro-redefined", NULL);
    struct tm now;
    localtime_r(&moment, &now);
    for (size_t i = 0; !g_getenv("SOURCE_DATE_EPOCH") && i < G_N_ELEMENTS(formats); i++) {
        char option[64];
        if (strftime(option, sizeof option, formats[i], &now))
            g_strv_builder_add(builder, option);
    }
    g_strv_builder_addv(builder, (const char **)command + 1);
    return g_strv_builder_end(builder);
}

static bool lacks_extern_inline(const Parse *parse, GBytes *bitcode)
{
    g_autoptr(GPtrArray) names = parse_list_extern_inline(parse);
    return names->len && bitcode_calls_undefined(bitcode, names);
}

/* libclang and the preprocessor work while clang makes the bitcode. `lacks_body` is set if it calls
 * an `extern inline` function of the source that clang left out. */
static bool compile_as_it_is(SourceRequest request, Unit *unit, bool *lacks_body, GError **error)
{
    g_auto(GStrv) command = with_clock_stopped(request.command, time(NULL));
    request.command = command;
    ClangRun run;
    if (!clang_start(&run, command, BITCODE_ACTION, request.source, error))
        return false;
    g_autoptr(GError) failure = NULL;
    g_autoptr(Parse) parse = parse_new(command + 1, request.source, &failure);
    bool has_texts = parse && texts_describe(parse, &request, unit, &failure);
    g_autofree char *warnings = NULL;
    unit->bitcode = clang_finish(&run, &warnings, error);
    if (!unit->bitcode) {
        if (parse)
            parse_explain(parse, error);
        return false;
    }
    if (!has_texts)
        return fail_with(error, &failure);
    unit->warnings = *warnings ? g_steal_pointer(&warnings) : NULL;
    *lacks_body = lacks_extern_inline(parse, unit->bitcode);
    return bitcode_describe(unit->bitcode, unit, error) &&
           parse_describe_kernels(parse, unit, error);
}

static bool describe_part(const SourcePart *part, time_t moment, Unit *unit, GError **error)
{
    g_auto(GStrv) command = with_clock_stopped(part->command, moment);
    g_autoptr(Parse) parse = parse_new(command + 1, part->source, error);
    SourceRequest request = {command, .source = part->source, .definitions = part->definitions};
    if (!parse || texts_describe(parse, &request, unit, error))
        return parse;
    parse_explain(parse, error);
    return false;
}

static bool has_vendor_macro(const Unit *unit, const char *name)
{
    FOR_EACH (macro, unit, vendor_macros)
        if (g_str_equal(macro->name, name))
            return true;
    return false;
}

/* Moves what the unit must know of a part's own text. */
static void take_dependencies(Unit *unit, Unit *part, unsigned index)
{
    FOR_EACH (include, part, includes) {
        include->part = index;
        *list_add(unit, includes) = *include;
        *include = (Include){0};
    }
    FOR_EACH (macro, part, vendor_macros)
        if (!has_vendor_macro(unit, macro->name))
            *list_add(unit, vendor_macros) =
                (VendorMacro){g_steal_pointer(&macro->name), macro->is_defined};
    unit->is_volatile |= part->is_volatile;
}

/* Fills in all of the unit that the edited text no longer shows. */
static GBytes *edit_parts(const SourceRequest *request, Unit *unit, GError **error)
{
    g_autoptr(GPtrArray) texts = g_ptr_array_new_with_free_func((GDestroyNotify)g_bytes_unref);
    g_autoptr(GString) inlined = g_string_new(NULL);
    time_t moment = time(NULL);
    for (unsigned i = 0; i < request->n_parts; i++) {
        g_auto(Unit) part = {0};
        if (!describe_part(&request->parts[i], moment, &part, error))
            return NULL;
        take_dependencies(unit, &part, i);
        g_ptr_array_add(texts, g_steal_pointer(&part.original));
        g_string_append_len(inlined, g_bytes_get_data(part.inlined, NULL),
                            (gssize)g_bytes_get_size(part.inlined));
    }
    unit->inlined = g_string_free_to_bytes(g_steal_pointer(&inlined));
    g_autoptr(GBytes) joined = texts->len > 1 ? link_texts(texts) : g_bytes_ref(texts->pdata[0]);
    g_autoptr(GBytes) text = mend_extern_inline(joined);
    return request->mending.is_wanted ? mend_source(request, text, unit, error)
                                      : g_steal_pointer(&text);
}

static bool compile_parts(const SourceRequest *request, Unit *unit, GError **error)
{
    g_autoptr(GBytes) text = edit_parts(request, unit, error);
    g_auto(Unit) edited = {0};
    SourceRequest plain = {request->command, .source = text, .definitions = (char *[]){NULL},
                           .only_bitcode = request->only_bitcode};
    if (!text || !compile_as_it_is(plain, &edited, &(bool){false}, error))
        return false;
    unit->bitcode = g_steal_pointer(&edited.bitcode);
    unit->original = g_steal_pointer(&edited.original);
    unit->compiler = g_steal_pointer(&edited.compiler);
    unit->warnings = g_steal_pointer(&edited.warnings);
    unit->kernels = g_steal_pointer(&edited.kernels);
    unit->n_kernels = edited.n_kernels;
    edited.n_kernels = 0;
    return true;
}

bool compile_unit(const SourceRequest *request, Unit *unit, GError **error)
{
    return request->n_parts ? compile_parts(request, unit, error)
                            : compile_as_it_is(*request, unit, &unit->needs_editing, error);
}

GBytes *compile_text(const SourceRequest *request, GError **error)
{
    g_auto(Unit) unit = {0};
    return request->n_parts ? edit_parts(request, &unit, error) : g_bytes_ref(request->source);
}
