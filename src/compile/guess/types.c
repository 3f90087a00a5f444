#include "compile/guess/types.h"

#include "compile/guess/text.h"

#define MOST_VARIABLES 64

static const NameRule qualifiers[] = {
    {"INLINE|STATIC|RESTRICT|ATTRIBUTE|DECL|FUNC", ""},
    {"KERNEL", "__kernel"},
    {"GLOBAL|SPACE", "__global"},
    {"LOCAL|SHARED", "__local"},
    {"CONSTANT", "__constant"},
    {".", ""},
    {0},
};

static const NameRule cuda_qualifiers[] = {
    {"KERNEL|GLOBAL", "__global__"},
    {"SHARED", "__shared__"},
    {"HOST|DEVICE|INLINE|FUNC|DECL|CALL", "__host__ __device__"},
    {".", ""},
    {0},
};

static const NameRule named_types[] = {
    {"^u(int)?8(_t)?$", "uchar"},     {"^u(int)?16(_t)?$", "ushort"},
    {"^u(int)?32(_t)?$", "uint"},     {"^u(int)?64(_t)?$", "ulong"},
    {"^(int|[si])8(_t)?$", "char"},   {"^(int|[si])16(_t)?$", "short"},
    {"^(int|[si])32(_t)?$", "int"},   {"^(int|[si])64(_t)?$", "long"},
    {"^(uchar|byte)(_t)?$", "uchar"}, {"INLINE|STATIC|RESTRICT|ATTRIBUTE|DECL|FUNC", ""},
    {"GLOBAL|SPACE", "__global"},     {0},
};

bool types_has_use(const char *code, const char *name)
{
    return !text_has(code, "\\b(?:if|while|switch)\\s*\\(\\s*%s\\s*\\)", name) &&
           text_has(code,
                    "(?:\\b(?:" ADDRESS_SPACE "|const|typedef)\\s+|sizeof\\s*\\(\\s*)%s\\b|"
                    "(?:^|[;{}(,])[ \\t]*%s[ \\t]+[A-Za-z_]|\\(\\s*%s\\s*\\**\\s*\\)\\s*[\\w(]",
                    name, name, name);
}

char *types_variables(const char *code, const char *name)
{
    g_autoptr(GPtrArray) found = text_matches(
        code, "\\b%s\\b(?:[\\s*&]|\\b(?:const|_*restrict_*)\\b)+([A-Za-z_]\\w*)\\s*[=;,)\\[]",
        name);
    g_autoptr(GPtrArray) names = g_ptr_array_new_null_terminated(1, NULL, true);
    for (size_t i = 0; i < found->len && names->len < MOST_VARIABLES; i++) {
        char *variable = ((Match *)found->pdata[i])->groups[1];
        if (!g_ptr_array_find_with_equal_func(names, variable, g_str_equal, NULL))
            g_ptr_array_add(names, variable);
    }
    return names->len ? g_strjoinv("|", (GStrv)names->pdata) : NULL;
}

char *types_named_width(const char *name)
{
    char *width = text_find(name, "(?i)(?<!\\d)(2|3|4|8|16)(_t|_sat|_rt[enpz])*$");
    return width ? width : g_strdup("");
}

/* The width that the components of its variables ask for; empty without any. */
static const char *used_width(const char *code, const char *name)
{
    static const NameRule widths[] = {
        {"s[0-7]*[89a-fA-F]", "16"},
        {"s[0-3]*[4-7]", "8"},
        {"[xy]*[zw]|s[01]*[23]", "4"},
        {"y|s1", "2"},
        {"x\\b|s0", "4"},
    };
    g_autofree char *variables = types_variables(code, name);
    for (size_t i = 0; variables && i < G_N_ELEMENTS(widths); i++)
        if (text_has(code, "\\b(?:%s)(?:\\[[^\\]]*\\])*\\.(?=" SWIZZLE "\\b)(?:%s)", variables,
                     widths[i].pattern))
            return widths[i].value;
    return "";
}

bool types_is_buffer(const char *code, const char *name)
{
    g_autofree char *parameter =
        text_find(code, "[(,]\\s*(?:const\\s+)?%s\\s+(\\w+)\\s*[,)]", name);
    return parameter && !text_has(name, "^" SCALAR_TYPE "\\d*$") &&
           !text_has(code, "\\*\\s*%s\\b|\\b%s\\s*\\*", parameter, name) &&
           text_has(code, "\\b%s\\s*\\[|(?:LOAD|READ|STORE|WRITE)\\w*\\s*\\(\\s*%s\\s*,", parameter,
                    parameter);
}

static bool stands_before_type(const char *code, const char *name)
{
    return text_has(code,
                    "\\b%s\\s+(?:(?:void|unsigned|struct|(?:__)?kernel|" ADDRESS_SPACE
                    ")\\b|(?:const\\s+)?(?:" SCALAR_TYPE
                    "\\d*\\b|(?!const\\b)\\w+[ \\t*]+\\w+\\s*[,;=()\\[]))",
                    name);
}

void types_offer(const Evidence *evidence, const char *name, GPtrArray *offers)
{
    const char *code = evidence->code;
    bool is_opencl = job_language(evidence->job) == LANGUAGE_OPENCL;
    if (stands_before_type(code, name)) {
        offer_by_name(offers, name, is_opencl ? qualifiers : cuda_qualifiers);
        offer(offers, name, "%s", "");
    }
    if (types_is_buffer(code, name))
        offer(offers, name, "%sfloat*", is_opencl ? "__global " : "");
    offer_by_name(offers, name, named_types);
    const char *element =
        text_has(name, "(?i)(?<!PO)INT(?!ERP)|IDX|INDEX|SIZE|COUNT|KEY|DIM|LEN") ? "int" : "float";
    g_autofree char *named = types_named_width(name);
    const char *used = used_width(code, name);
    offer(offers, name, "%s%s", element, *named ? named : used);
    offer(offers, name, "%s%s", element, used);
    offer(offers, name, "int%s", *named ? named : used);
    OFFER_EACH(offers, name, "float", "int", "float4", "");
}
