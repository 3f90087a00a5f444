#include "compile/guess/values.h"

#include "compile/guess/calls.h"
#include "compile/guess/completion.h"
#include "compile/guess/data.h"
#include "compile/guess/images.h"
#include "compile/guess/numbers.h"
#include "compile/guess/text.h"
#include "compile/guess/types.h"

#define MOST_STATED 2
#define LITERAL                                                                                    \
    "(-?(?:0x[0-9a-fA-F]+|\\d[\\d.]*(?:[eE]-?\\d+)?[fFuU]?)|"                                      \
    "(?:u?(?:char|short|int|long)|float|double)\\d*)(?![\\w%%])"

/* What layers over several languages of kernels have words for. */
static const NameRule launch_words[] = {
    {"^GLOBAL_ID$", "get_global_id(0)"},     {"^LOCAL_ID$", "get_local_id(0)"},
    {"^GROUP_ID$", "get_group_id(0)"},       {"^NUM_GROUPS$", "get_num_groups(0)"},
    {"^GLOBAL_SIZE$", "get_global_size(0)"}, {0},
};

/* A variable that is set to zero is mostly about to get its true value. */
static void offer_stated(const Evidence *evidence, const char *name, GPtrArray *offers)
{
    g_autoptr(GPtrArray) options = text_matches(evidence->stated, "-D ?%s=" LITERAL, name);
    g_autoptr(GPtrArray) others = text_matches(
        evidence->stated,
        "(?:#\\s*define\\s+%s[ \\t]+\\(?|\\b%s[ \\t]*(?:=(?![ \\t]*0[.0f]*\\s*[;,)])|:|defaults? "
        "(?:to|is))[ \\t]*)" LITERAL "(?=\\)?[ \\t\\r]*(?:$|[;,]|\\.(?!\\d)|/[/*]|\\*/))",
        name, name);
    g_ptr_array_extend_and_steal(options, g_steal_pointer(&others));
    for (size_t i = 0; i < options->len && offers->len < MOST_STATED; i++)
        offer(offers, name, "%s", ((Match *)options->pdata[i])->groups[1]);
}

static bool is_whole_statement(const char *code, const char *name)
{
    return text_has(
               code,
               "[;{}]\\s*%s\\s*[;}]|[;{}]\\s*(^[ \\t]*[A-Z_0-9]+\\s*\\n)*^[ \\t]*%s[ \\t\\r]*$",
               name, name) &&
           !text_has(code, "[-+*/=(,\\[<>]\\s*%s\\b", name);
}

/* CUDA's headers have short and lower-case names of their own, which a macro would replace. */
static void declare_instead(const char *name, GPtrArray *offers)
{
    for (size_t i = 0; i < offers->len; i++) {
        g_autofree char *value =
            text_find(offers->pdata[i], "^-D%s=(-?\\d.*|" SCALAR_TYPE "\\d*\\*?)$", name);
        if (!value)
            continue;
        g_free(offers->pdata[i]);
        offers->pdata[i] =
            g_ascii_isalpha(*value)
                ? g_strdup_printf(GUESSED_DECLARATION "typedef %s %s;", value, name)
                : g_strdup_printf(GUESSED_DECLARATION "constexpr auto %s=%s;", name, value);
    }
}

GPtrArray *values_for(const Evidence *evidence, const char *name, NameUse use)
{
    GPtrArray *offers = g_ptr_array_new_with_free_func(g_free);
    const char *code = evidence->code;
    bool is_opencl = job_language(evidence->job) == LANGUAGE_OPENCL;
    if (text_has(name, "^(__|CLK_|asm$|atomic_|memory_|cl_|cuda|std$)"))
        return offers;
    if (is_opencl)
        images_offer(evidence, name, offers);
    if (use != USE_TYPE && calls_offer(evidence, name, offers))
        return offers;
    bool is_type = use == USE_TYPE || types_has_use(code, name);
    if (!is_type && data_offer_table(evidence, name, offers))
        return offers;
    numbers_offer_choices(evidence, name, offers);
    offer_stated(evidence, name, offers);
    if (use == USE_OPERATOR)
        OFFER_EACH(offers, name, "+", "");
    if (is_whole_statement(code, name))
        offer(offers, name, "%s",
              text_has(name, "(?i)(?<!A)SYNC|BARRIER") ? calls_barrier(evidence) : "");
    if (is_type) {
        data_offer_struct(evidence, name, offers);
        types_offer(evidence, name, offers);
    } else if (is_opencl) {
        offer_by_name(offers, name, launch_words);
    }
    numbers_offer(evidence, name, offers);
    if (!is_type)
        OFFER_EACH(offers, name, "float", "");
    if (!is_opencl && text_has(name, "[a-z]|^..?$") &&
        !text_has(code, "^[ \\t]*#[ \\t]*(el)?if.*\\b%s\\b", name))
        declare_instead(name, offers);
    return offers;
}
