#include "compile/guess/values.h"

#include "compile/guess/text.h"

#include <inttypes.h>

#define MOST_STATED 2
#define LITERAL                                                                                    \
    "(-?(?:0x[0-9a-fA-F]+|\\d[\\d.]*(?:[eE]-?\\d+)?[fFuU]?)|"                                      \
    "(?:u?(?:char|short|int|long)|float|double)\\d*)(?![\\w%%])"
#define GROUP_WORDS "BLOCK|GROUP|LOCAL|TILE|THREADS|WORK_?ITEMS|L_?SIZE|(^|_)(WG|LS|LW|BS)"
#define USUAL_SIZE 64
#define USUAL_EDGE 16

/* The first row that matches a name counts. */
static const struct {
    const char *pattern;
    const char *value;
} numbers[] = {
    {"^(USE|HAS|HAVE|IS|WITH|ENABLE|DO)_", "1"},
    {"OFFSET|(^|_)(START|BEGIN|MIN|PAD|PADDING)($|_)", "0"},
    {"WARP|WAVE", "32"},
    {"LOG|SHIFT|BITS|VEC|LANES|UNROLL|CHANNELS|PER_(THREAD|ITEM|WI|WORK)|^WPT", "4"},
    {"RADIUS|HALO|BORDER|(^|_)RAD($|_)", "1"},
    {"EPS|TOLERANCE", "1e-6f"},
    {"ALPHA|BETA|GAMMA|SIGMA|OMEGA|SCALE|THRESH|(^|_)(DT|DX|DY|DZ)($|_)", "0.5f"},
    {"(^|_)PI($|_)", "3.14159265f"},
    {"(FILTER|KERNEL|MASK|WINDOW)_?(SIZE|WIDTH|HEIGHT)|KSIZE|(^|_)DIMS?$", "3"},
};

static void offer(GPtrArray *definitions, const char *name, const char *value)
{
    g_autofree char *definition = g_strconcat(name, "=", value, NULL);
    if (!g_ptr_array_find_with_equal_func(definitions, definition, g_str_equal, NULL))
        g_ptr_array_add(definitions, g_steal_pointer(&definition));
}

static void offer_each(GPtrArray *definitions, const char *name, const char *const *values)
{
    for (; *values; values++)
        offer(definitions, name, *values);
}
#define OFFER_EACH(definitions, name, ...)                                                         \
    offer_each(definitions, name, (const char *const[]){__VA_ARGS__, NULL})

static void offer_stated(const Evidence *evidence, const char *name, GPtrArray *definitions)
{
    g_autoptr(GPtrArray) options = text_matches(evidence->stated, "-D ?%s=" LITERAL, name);
    g_autoptr(GPtrArray) others = text_matches(
        evidence->stated,
        "(?:#\\s*define\\s+%s[ \\t]+\\(?|\\b%s[ \\t]*(?:=|:|defaults? (?:to|is))[ \\t]*)" LITERAL
        "(?=\\)?[ \\t\\r]*(?:$|[;,.]|/[/*]|\\*/))",
        name, name);
    g_ptr_array_extend_and_steal(options, g_steal_pointer(&others));
    for (size_t i = 0; i < options->len && definitions->len < MOST_STATED; i++)
        offer(definitions, name, ((Match *)options->pdata[i])->groups[1]);
}

static void offer_types(const char *name, GPtrArray *definitions)
{
    static const char *const widths[][2] = {
        {"8", "char"}, {"16", "short"}, {"32", "int"}, {"64", "long"}};
    for (size_t i = 0; i < G_N_ELEMENTS(widths); i++) {
        g_autofree char *type =
            g_strconcat(g_ascii_tolower(*name) == 'u' ? "u" : "", widths[i][1], NULL);
        if (text_has(name, "(?i)^(u?int|[usi])%s(_t)?$", widths[i][0]))
            offer(definitions, name, type);
    }
    if (text_has(name, "(?i)INLINE|STATIC|RESTRICT|ATTRIBUTE|DECL|FUNC"))
        offer(definitions, name, "");
    if (text_has(name, "(?i)(?<!PO)INT|IDX|INDEX|SIZE|COUNT|KEY|DIM|LEN"))
        offer(definitions, name, "int");
    g_autoptr(GPtrArray) lanes = text_matches(name, "(?<!\\d)(2|3|4|8|16)(_[tT])?$");
    g_autofree char *vector =
        lanes->len ? g_strconcat("float", ((Match *)lanes->pdata[0])->groups[1], NULL) : NULL;
    if (vector)
        offer(definitions, name, vector);
    if (text_has(name, "(?i)GLOBAL|SPACE"))
        offer(definitions, name, "__global");
    OFFER_EACH(definitions, name, "float", "int", "float4", "");
}

/* Of the first call, whose arguments start after this offset. */
static unsigned count_arguments(const char *at)
{
    unsigned count = at[strspn(at, " \t\r\n")] != ')';
    for (int depth = 1; *at && depth > 0; at++) {
        depth += (*at == '(') - (*at == ')');
        count += *at == ',' && depth == 1;
    }
    return count;
}

static void offer_functions(const char *name, unsigned n_arguments, GPtrArray *definitions)
{
    g_autoptr(GString) head = g_string_new(name);
    for (unsigned i = 0; i < n_arguments; i++)
        g_string_append_printf(head, "%cx%u", i ? ',' : '(', i);
    g_string_append(head, n_arguments ? ")" : "()");
    if (n_arguments == 2 && text_has(name, "MIN|MAX"))
        offer(definitions, head->str,
              strstr(name, "MIN") ? "((x0)<(x1)?(x0):(x1))" : "((x0)>(x1)?(x0):(x1))");
    if (n_arguments == 2)
        offer(definitions, head->str, strstr(name, "MUL") ? "((x0)*(x1))" : "((x0)+(x1))");
    OFFER_EACH(definitions, head->str, n_arguments ? "(x0)" : "1", "");
}

static unsigned axis_of(const char *name)
{
    return text_has(name, "(?i)(Y|1|HEIGHT|ROWS)$") ? 1
           : text_has(name, "(?i)_Z$|_2$|DEPTH$")   ? 2
                                                    : 0;
}

/* A local array has a cell for each work-item, or one for each along an edge of the group. */
static uint64_t size_for(const Evidence *evidence, const char *name)
{
    const Job *job = evidence->job;
    const char *code = evidence->code;
    bool is_flat = !text_has(code, "get_(local|global|group)_id\\s*\\(\\s*[12]");
    bool is_whole_array = text_has(code, "local\\b[^;(){}\\[]*\\[\\s*%s\\s*\\]\\s*[;,]", name) ||
                          text_has(code, "reqd_work_group_size\\s*\\(\\s*%s\\s*,\\s*1\\s*,", name);
    bool is_of_group =
        is_whole_array || text_has(name, "(?i)" GROUP_WORDS) ||
        text_has(code, "(local\\b[^;(){}]*\\[|reqd_work_group_size)[^;{}]*\\b%s\\b", name);
    unsigned axis = is_flat ? 0 : axis_of(name);
    if (is_of_group && job->local_dims)
        return is_whole_array ? volume(job->geometry.local) : job->geometry.local[axis];
    g_autoptr(GPtrArray) uses = text_matches(code, "\\b%s\\b", name);
    /* Room for a tile and its halo does no harm where nothing else depends on the size. */
    if (is_whole_array && !is_flat && uses->len == 1)
        return 4 * (uint64_t)USUAL_EDGE * USUAL_EDGE;
    if (is_of_group)
        return is_flat || is_whole_array ? USUAL_SIZE : axis == 2 ? 1 : USUAL_EDGE;
    if (text_has(code, "\\b(?!return\\b|else\\b)\\w+\\s+\\w+\\s*(\\[[^\\]]*\\])*\\[[^\\]]*\\b%s\\b",
                 name))
        return USUAL_EDGE;
    return job->geometry.dims &&
                   text_has(name, "(?i)^[NM][XYZ]?$|WIDTH|HEIGHT|SIZE|LENGTH|ROWS|COLS")
               ? job->geometry.global[axis]
               : USUAL_SIZE;
}

static void offer_numbers(const Evidence *evidence, const char *name, GPtrArray *definitions)
{
    size_t row = 0;
    while (row < G_N_ELEMENTS(numbers) && !text_has(name, "(?i)%s", numbers[row].pattern))
        row++;
    if (row < G_N_ELEMENTS(numbers))
        offer(definitions, name, numbers[row].value);
    if (text_has(evidence->code, "(<<|>>)=?\\s*\\(?%s\\b", name))
        offer(definitions, name, "4");
    if (text_has(evidence->code, "\\.\\d*f?\\s*[-+*/]\\s*%s\\b|\\b%s\\s*[-+*/]\\s*\\d+\\.", name,
                 name))
        offer(definitions, name, "0.5f");
    g_autofree char *size = g_strdup_printf("%" PRIu64, size_for(evidence, name));
    OFFER_EACH(definitions, name, size, "1.0f", "4", "1");
}

static bool looks_like_type(const char *code, const char *name)
{
    return text_has(
        code,
        "(?:\\b(?:_*(?:global|local|constant|private)|const|typedef)\\s+|sizeof\\s*\\(\\s*)"
        "%s\\b|(?:^|[;{}(,])[ \\t]*%s[ \\t]+[A-Za-z_]|\\(\\s*%s\\s*\\**\\s*\\)\\s*[\\w(]",
        name, name, name);
}

GPtrArray *values_for(const Evidence *evidence, const char *name, NameUse use)
{
    GPtrArray *definitions = g_ptr_array_new_with_free_func(g_free);
    g_autoptr(GPtrArray) calls = text_matches(evidence->code, "\\b%s\\s*\\(", name);
    bool is_upper = !text_has(name, "[a-z]");
    if (text_has(name, "^(__|CLK_|asm$|atomic_|memory_|cl_)") ||
        (calls->len && !is_upper && use != USE_TYPE))
        return definitions;
    if (calls->len && use != USE_TYPE) {
        const Match *call = calls->pdata[0];
        offer_functions(name,
                        count_arguments(evidence->code + call->offset + strlen(call->groups[0])),
                        definitions);
        return definitions;
    }
    offer_stated(evidence, name, definitions);
    if (use == USE_OPERATOR)
        OFFER_EACH(definitions, name, "+", "");
    bool is_type = use == USE_TYPE || looks_like_type(evidence->code, name);
    if (is_type)
        offer_types(name, definitions);
    offer_numbers(evidence, name, definitions);
    if (!is_type)
        OFFER_EACH(definitions, name, "float", "");
    return definitions;
}
