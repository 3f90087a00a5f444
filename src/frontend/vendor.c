#include "frontend/vendor.h"

#include "frontend/original.h"

/* Compilers name most of their macros with two underscores. These are the others. */
static const char *const unreserved[] = {"POCL_*",
                                         "LLVM_*_0",
                                         "LLVM_OLDER_THAN_*",
                                         "CLANG_MAJOR",
                                         "CLANG_HAS_RW_IMAGES",
                                         "IMG_??_AQ",
                                         "INTTYPE",
                                         "_CL_*",
                                         "FP_FAST_FMA*",
                                         "cl_clang_*",
                                         "linux",
                                         "unix",
                                         "i386",
                                         "_LP64",
                                         "_WIN32",
                                         "_WIN64",
                                         NULL};

/* The standard says what these are, or the device does. */
static const char *const standard[] = {"__OPENCL_*",
                                       "__opencl_c_*",
                                       "__ENDIAN_LITTLE__",
                                       "__IMAGE_SUPPORT__",
                                       "__FAST_RELAXED_MATH__",
                                       "__EMBEDDED_PROFILE__",
                                       "__STDC*",
                                       "cl_*",
                                       "cles_*",
                                       "CL_VERSION_*",
                                       NULL};

/* These mean the same to every OpenCL compiler. */
static const char *const universal[] = {"__VA_ARGS__", "__VA_OPT__",     "__cplusplus",
                                        "__CUDACC__",  "__HIPCC__",      "__LINE__",
                                        "__COUNTER__", "__has_include*", NULL};

/* The preprocessor answers these itself, so no #define can stand for them. */
static const char *const queries[] = {"__has_*", "__is_identifier", "__is_target_*", NULL};
static const char *const places[] = {"__LINE__", "__FILE*", "__BASE_FILE__", "__INCLUDE_LEVEL__",
                                     NULL};

static bool is_predefined(const Mention *mention, GHashTable *predefined)
{
    return g_hash_table_contains(predefined, mention->name) || name_matches(mention->name, queries);
}

/* Whether another compiler could give the source another value for it. */
static bool may_differ(const Mention *mention, GHashTable *predefined)
{
    const char *name = mention->name;
    if (name_matches(name, universal))
        return false;
    bool is_compilers = g_str_has_prefix(name, "__") || name_matches(name, standard);
    bool is_tested = mention->kinds & MENTION_TESTED;
    return name_matches(name, unreserved) ||
           (is_predefined(mention, predefined) ? is_compilers || is_tested
                                               : is_compilers && is_tested);
}

/* A name that the source defines itself, such as a header's guard, is none. */
static bool is_vendors(const Mention *mention, GHashTable *predefined)
{
    const char *name = mention->name;
    bool is_defined = is_predefined(mention, predefined);
    if (!may_differ(mention, predefined) || (mention->kinds & MENTION_GIVEN) ||
        !(is_defined || (mention->kinds & (MENTION_TESTED | MENTION_DEFINED)) == MENTION_TESTED))
        return false;
    return name_matches(name, unreserved) ||
           (g_str_has_prefix(name, "__") && !name_matches(name, standard));
}

/* A driver may implement a built-in function as a macro, and then it cannot be undefined. */
static bool tests_function(const Mention *mention)
{
    unsigned kinds = mention->kinds & (MENTION_TESTED | MENTION_CALLED | MENTION_GIVEN);
    return kinds == (MENTION_TESTED | MENTION_CALLED) && g_ascii_islower(*mention->name) &&
           !g_str_equal(mention->name, "defined");
}

static char *write_preamble(const Mentions *mentions, GHashTable *predefined)
{
    if (mentions->tests_pasted_name || mentions_have(mentions, ~0U, queries) ||
        mentions_have(mentions, ~0U, places) ||
        mentions_have(mentions, MENTION_TESTED | MENTION_GIVEN, original_kept_macros))
        return NULL;
    g_autoptr(GString) text = g_string_new(NULL);
    for (size_t i = 0; i < mentions->in_order->len; i++) {
        const Mention *mention = mentions->in_order->pdata[i];
        if (tests_function(mention))
            return NULL;
        if (!(mention->kinds & MENTION_GIVEN) && !may_differ(mention, predefined))
            continue;
        const char *definition = g_hash_table_lookup(predefined, mention->name);
        g_string_append_printf(text, "#undef %s\n", mention->name);
        if (definition)
            g_string_append_printf(text, "%s\n", definition);
    }
    return g_string_free(g_steal_pointer(&text), false);
}

void vendor_describe(const Mentions *mentions, GHashTable *predefined, Unit *unit)
{
    for (size_t i = 0; i < mentions->in_order->len; i++) {
        const Mention *mention = mentions->in_order->pdata[i];
        if (is_vendors(mention, predefined))
            *list_add(unit, vendor_macros) =
                (VendorMacro){g_strdup(mention->name), is_predefined(mention, predefined)};
    }
    unit->preamble = write_preamble(mentions, predefined);
}
