#include "compile/guess/calls.h"

#include "compile/guess/text.h"
#include "compile/guess/types.h"

#define MOST_UNCALLED 3
#define CONVERSION_WORDS "(?i)CONVERT|(^|_)(CVT|CAST)|^(TO|AS)_"
#define BUILT_INS                                                                                  \
    "r?sqrt|exp(?:2|10)?|log(?:2|10)?|a?(?:sin|cos|tan)h?|fabs|floor|ceil|round|rint|pow|fmin|"    \
    "fmax|fmod|mad|fma|mix|clamp|dot|mul24|mad24|atomic_(?:add|sub|inc|dec|min|max)|"              \
    "v(?:load|store)(?:2|3|4|8|16)"

static const NameRule operations[] = {
    {"MIN", "((x0)<(x1)?(x0):(x1))"}, {"MAX", "((x0)>(x1)?(x0):(x1))"}, {"MUL", "((x0)*(x1))"},
    {"DIV", "((x0)/(x1))"},           {"SUB", "((x0)-(x1))"},           {0},
};

const char *calls_barrier(const Evidence *evidence)
{
    return job_language(evidence->job) == LANGUAGE_OPENCL ? "barrier(CLK_LOCAL_MEM_FENCE)"
                                                          : "__syncthreads()";
}

/* Its name has a word in capitals, or the host is seen to define it. */
static bool looks_like_macro(const Evidence *evidence, const char *name)
{
    return !text_has(name, "[a-z]") || text_has(name, "(^|_)[A-Z]{2,}\\d*($|_)") ||
           text_has(evidence->stated, "-D ?%s[=(]", name);
}

/* C converts scalars by itself, but not vectors. */
static void offer_conversions(const char *name, GPtrArray *offers)
{
    g_autofree char *head = macro_head(name, 1);
    g_autofree char *width = types_named_width(name);
    if (*width)
        offer(offers, name, "convert_%s%s", text_has(name, "(?i)INT") ? "int" : "float", width);
    offer(offers, head, "(x0)");
    OFFER_EACH(offers, name, "convert_float", "convert_float4", "convert_int4", "convert_float2");
}

static bool is_pointer(const char *code, const char *argument)
{
    g_autofree char *variable = text_find(argument, "\\A\\(?\\s*(\\w+)\\s*(?:\\+|\\z)");
    g_autofree char *type =
        variable ? text_find(code, "[(,]\\s*(?:const\\s+)?(\\w+)\\s+%s\\s*[,)]", variable) : NULL;
    return (type && types_is_buffer(code, type)) ||
           text_has(argument, "\\A(&|\\([\\w\\s]*\\*\\s*\\))") ||
           (variable && text_has(code,
                                 "\\b(?:const|" ADDRESS_SPACE "|" SCALAR_TYPE
                                 ")\\b[\\w\\s]*\\*(?:\\s|const\\b|_*restrict_*)*%s\\b",
                                 variable));
}

/* A read stays a read, and a write a write. An index follows the pointer, if there is one. */
static void offer_memory_access(const char *code, const char *name, GStrv arguments,
                                GPtrArray *offers)
{
    unsigned count = g_strv_length(arguments);
    unsigned pointer = 0;
    while (pointer < count && !is_pointer(code, arguments[pointer]))
        pointer++;
    bool is_write = text_has(name, "(?i)STORE|WRITE|(^|_)(SET|PUT|ST)($|_)");
    bool is_read = text_has(name, "(?i)LOAD|(?<!TH)READ|FETCH|(^|_)(GET|AT|LDG?)($|_)");
    if (pointer == count || !(is_read || (is_write && count > 1)))
        return;
    /* The value is last, unless the pointer is not first: then the order is that of vstore. */
    unsigned value = pointer == 0 ? count - 1 : 0;
    unsigned index = 0;
    while (index == pointer || (is_write && index == value))
        index++;
    g_autofree char *subscript = index < count ? g_strdup_printf("x%u", index) : g_strdup("0");
    g_autofree char *head = macro_head(name, count);
    g_autofree char *width = types_named_width(name);
    if (*width && is_write)
        offer(offers, head, "vstore%s(x%u,%s,x%u)", width, value, subscript, pointer);
    else if (*width)
        offer(offers, head, "vload%s(%s,x%u)", width, subscript, pointer);
    if (is_write)
        offer(offers, head, "((x%u)[%s]=(x%u))", pointer, subscript, value);
    else
        offer(offers, head, "((x%u)[%s])", pointer, subscript);
}

/* The host may choose among functions of the source that nothing else calls. */
static void offer_uncalled(const char *code, const char *name, unsigned count, GPtrArray *offers)
{
    g_autoptr(GPtrArray) functions = text_matches(
        code,
        "^(?![^(]*(?:kernel\\b|__global__))\\w[\\w \\t*]*[ \\t*](\\w+)\\s*(\\([^;{}]*\\))\\s*\\{");
    for (size_t i = 0; i < functions->len && offers->len < MOST_UNCALLED; i++) {
        GStrv groups = ((Match *)functions->pdata[i])->groups;
        g_auto(GStrv) parameters = text_arguments(groups[2]);
        g_autoptr(GPtrArray) mentions = text_matches(code, "\\b%s\\s*\\(", groups[1]);
        if (g_strv_length(parameters) == count && mentions->len == 1)
            offer(offers, name, "%s", groups[1]);
    }
}

static void offer_macros(const Evidence *evidence, const char *name, GStrv arguments,
                         GPtrArray *offers)
{
    unsigned count = g_strv_length(arguments);
    g_autofree char *head = macro_head(name, count);
    g_autofree char *lower = g_ascii_strdown(name, -1);
    g_autofree char *built_in = text_find(lower, "(?:^|_)(" BUILT_INS ")$");
    if (built_in && !g_str_equal(built_in, name))
        offer(offers, name, "%s", built_in);
    if (text_has(name, "(?i)(?<!A)SYNC|BARRIER"))
        offer(offers, head, "%s", calls_barrier(evidence));
    offer_memory_access(evidence->code, name, arguments, offers);
    /* Fewer arguments would fit some function by chance. */
    if (count > 2)
        offer_uncalled(evidence->code, name, count, offers);
    /* A call whose value is not used must change something. */
    if (count >= 2 && text_has(evidence->code, "[;{})]\\s*%s\\s*\\(", name) &&
        !text_has(evidence->code, "(?:[=,(+*-]|return)\\s*(?:\\([\\w ]+\\)\\s*)?%s\\s*\\(", name))
        offer(offers, head, "((x0)+=(x1))");
    if (count == 2) {
        offer_by_name(offers, head, operations);
        offer(offers, head, "((x0)+(x1))");
    }
    OFFER_EACH(offers, head, count ? "(x0)" : "1", "");
    if (count == 1)
        offer(offers, head, "(x0).x");
}

bool calls_offer(const Evidence *evidence, const char *name, GPtrArray *offers)
{
    g_autoptr(GPtrArray) calls = text_matches(evidence->code, "\\b%s\\s*\\(", name);
    g_auto(GStrv) arguments =
        calls->len ? text_arguments(evidence->code + ((Match *)calls->pdata[0])->offset) : NULL;
    /* The call may be made under another name, which a macro of the source turns into this one. */
    if (text_has(name, CONVERSION_WORDS) &&
        (arguments ? g_strv_length(arguments) == 1 : !types_has_use(evidence->code, name))) {
        offer_conversions(name, offers);
        return arguments;
    }
    g_autofree char *vector = text_find(name, "(?i)^make_(\\w+[234])$");
    if (vector && job_language(evidence->job) == LANGUAGE_OPENCL &&
        types_has_use(evidence->code, vector))
        offer(offers, name, "(%s)", vector);
    if (arguments && looks_like_macro(evidence, name))
        offer_macros(evidence, name, arguments, offers);
    return arguments;
}
