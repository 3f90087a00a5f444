#include "compile/guess/missing.h"

#include "compile/guess/completion.h"
#include "compile/guess/conditions.h"
#include "compile/guess/pasted.h"
#include "compile/guess/preludes.h"
#include "compile/guess/surroundings.h"
#include "compile/guess/text.h"
#include "compile/guess/values.h"

#define MOST_FOLDERS 8

typedef struct {
    Guesser *guesser;
    Evidence evidence;
    char *code;
    char *stated;
} Round;

static Round round_new(Guesser *guesser)
{
    g_autofree char *text = guesser_all_text(guesser);
    char *code = text_only_code(text);
    char *stated = g_strconcat(text, "\n", guesser->host, NULL);
    return (Round){guesser, {guesser->compiler->job, code, stated}, code, stated};
}

static void round_clear(Round *round)
{
    g_free(round->code);
    g_free(round->stated);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Round, round_clear)

/* A name that only conditions use is a flag, unless they compare its size. */
static bool add_flag(Round *round, const char *wanted)
{
    g_autofree char *name = g_strndup(wanted, strcspn(wanted, "="));
    if (!guesser_consider(round->guesser, name))
        return false;
    bool has_value = !strchr(wanted, '=') &&
                     text_has(round->code,
                              "^(?![ \\t]*#[ \\t]*(if|elif|else|endif|error|warning)).*\\b%s\\b|"
                              "^[ \\t]*#[ \\t]*(el)?if\\b.*([<>]=?\\s*%s\\b|\\b%s\\s*[<>])",
                              name, name, name);
    GPtrArray *offers = has_value ? values_for(&round->evidence, name, USE_UNKNOWN)
                                  : g_ptr_array_new_with_free_func(g_free);
    g_ptr_array_add(offers, g_strconcat("-D", wanted, NULL));
    return guesser_add(round->guesser, name, offers);
}

static bool add_flags(Round *round, const GPtrArray *wanted)
{
    bool has_added = false;
    for (size_t i = 0; i < wanted->len; i++)
        has_added |= add_flag(round, wanted->pdata[i]);
    return has_added;
}

/* Sets the flags under which the first match of the pattern stands. */
static bool reach_first(Round *round, const char *pattern)
{
    g_autoptr(GPtrArray) places = text_matches(round->code, "%s", pattern);
    g_autoptr(GPtrArray) wanted = g_ptr_array_new_with_free_func(g_free);
    if (places->len)
        conditions_to_reach(round->code, ((Match *)places->pdata[0])->offset, wanted);
    return add_flags(round, wanted);
}

/* NULL for an error of another kind. */
static char *missing_name(const Diagnostic *error)
{
    return text_find(error->message,
                     "(?|^(?:use of undeclared identifier|call to undeclared function|"
                     "unknown type name) '(\\w+)'|incomplete.* type '.*?\\bstruct (\\w+))");
}

static NameUse use_in(const Diagnostic *error)
{
    return strstr(error->message, "undeclared") ? USE_UNKNOWN : USE_TYPE;
}

static bool add_name(Round *round, const char *name, NameUse use)
{
    /* A short name such as T means something else in every file. */
    return guesser_consider(round->guesser, name) &&
           ((strlen(name) > 2 && preludes_add_definer(round->guesser, round->code, name)) ||
            guesser_add(round->guesser, name, values_for(&round->evidence, name, use)));
}

static bool add_folder(Round *round, const Diagnostic *error)
{
    Guesser *guesser = round->guesser;
    g_autofree char *header = text_find(error->message, "^'(.*)' file not found");
    g_autofree char *folder =
        header && guesser->looks_around && guesser->folders->len < MOST_FOLDERS
            ? surroundings_find_header(guesser->compiler->job->files->pdata[0], header)
            : NULL;
    if (!folder || g_ptr_array_find_with_equal_func(guesser->folders, folder, g_str_equal, NULL))
        return false;
    g_ptr_array_add(guesser->folders, g_steal_pointer(&folder));
    return true;
}

/* What a lost header would have defined is then guessed name by name. */
static bool omit_header(Round *round, const Diagnostic *error)
{
    Guesser *guesser = round->guesser;
    g_autofree char *header = text_find(error->message, "^'(.*)' file not found");
    if (!header || !guesser->looks_around ||
        !g_hash_table_add(guesser->considered, g_strdup(header)))
        return false;
    GPtrArray *options = g_ptr_array_new_with_free_func(g_free);
    g_ptr_array_add(options, g_strconcat(GUESSED_OMISSION, header, NULL));
    return guesser_add(guesser, header, options);
}

static bool avoid_error_line(Round *round, const Diagnostic *error)
{
    if (!error->file || strstr(error->message, "undeclared") || !strstr(round->code, "error"))
        return false;
    size_t offset = 0;
    g_autofree char *code = guesser_code_at(round->guesser, error, &offset);
    g_autoptr(GPtrArray) wanted = g_ptr_array_new_with_free_func(g_free);
    if (text_has(code + offset, "\\A[ \\t]*#\\s*error"))
        conditions_to_avoid(code, offset, wanted);
    return add_flags(round, wanted);
}

/* The names in the text that nothing defines but as 0, also those that its macros expand to. */
static bool add_undefined(Round *round, const char *text, GHashTable *seen)
{
    g_autoptr(GPtrArray) names = text_matches(text, "\\b[A-Z][A-Z_0-9]*\\b");
    bool has_added = false;
    for (size_t i = 0; i < names->len; i++) {
        const char *name = ((Match *)names->pdata[i])->groups[0];
        if (!g_hash_table_add(seen, g_strdup(name)))
            continue;
        g_autofree char *body = text_find(round->code, DEFINE "%s\\b((?:.*\\\\\\r?\\n)*.*)", name);
        has_added |= body && !text_has(body, "\\A\\s*0\\s*\\z")
                         ? add_undefined(round, body, seen)
                         : add_name(round, name, USE_UNKNOWN);
    }
    return has_added;
}

/* An #if takes an unknown name for zero. */
static bool add_divisor(Round *round, const Diagnostic *error)
{
    if (!error->file || !strstr(error->message, "by zero in preprocessor"))
        return false;
    size_t offset = 0;
    g_autofree char *code = guesser_code_at(round->guesser, error, &offset);
    g_autofree char *line = g_strndup(code + offset, strcspn(code + offset, "\n"));
    g_autoptr(GHashTable) seen = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    return add_undefined(round, line, seen);
}

/* Sets the flags under which the code defines the name itself. */
static bool reach_definition(Round *round, const char *name)
{
    g_autoptr(GPtrArray) wanted = g_ptr_array_new_with_free_func(g_free);
    conditions_to_define(round->code, name, wanted);
    return add_flags(round, wanted);
}

static bool reach_own_definition(Round *round, const Diagnostic *error)
{
    g_autofree char *name = missing_name(error);
    g_autofree char *part = name ? pasted_part(round->code, name) : NULL;
    return name && reach_definition(round, part ? part : name);
}

static bool add_pasted(Round *round, const Diagnostic *error)
{
    g_autofree char *name = missing_name(error);
    g_autofree char *part = name ? pasted_part(round->code, name) : NULL;
    return part && guesser_consider(round->guesser, part) &&
           guesser_add(round->guesser, part, pasted_values(&round->evidence, name, part));
}

/* A word in capitals that clang stumbles over: an operator, or more parameters. */
static bool add_stray_word(Round *round, const Diagnostic *error)
{
    if (!error->file || !g_str_has_prefix(error->message, "expected"))
        return false;
    size_t offset = 0;
    g_autofree char *code = guesser_code_at(round->guesser, error, &offset);
    g_autofree char *line = g_strndup(code + offset, strcspn(code + offset, "\n"));
    size_t column = MIN((size_t)MAX(error->column, 1) - 1, strlen(line));
    g_autofree char *name = text_find(line + column, "^\\s*([A-Z][A-Z_0-9]+)\\b");
    return name && text_has(code, "[\\w)\\]]\\s+%s(\\s+[\\w(]|\\s*[,)])", name) &&
           !text_has(round->code, DEFINE "%s\\b", name) && add_name(round, name, USE_OPERATOR);
}

/* A variable whose declaration has failed is no macro. */
static bool is_declared(const char *code, const char *name)
{
    return text_has(code,
                    "(?!const\\b|" ADDRESS_SPACE "\\b)" DECLARING
                    "%s\\s*(=(?!=)|[;,)\\[])|\\w[ \\t]*\\*[ \\t*]*%s\\s*=(?!=)|"
                    "\\b" ADDRESS_SPACE "\\b[\\w \\t]*\\*[ \\t]*%s\\b",
                    name, name, name);
}

static bool add_type_or_macro(Round *round, const Diagnostic *error)
{
    g_autofree char *name = missing_name(error);
    if (!name)
        return add_stray_word(round, error);
    return (use_in(error) == USE_TYPE ||
            !(text_has(name, "[a-z]") || is_declared(round->code, name))) &&
           add_name(round, name, use_in(error));
}

static bool add_other_name(Round *round, const Diagnostic *error)
{
    g_autofree char *name = missing_name(error);
    return name && !is_declared(round->code, name) && add_name(round, name, USE_UNKNOWN);
}

static bool add_declared_name(Round *round, const Diagnostic *error)
{
    g_autofree char *name = missing_name(error);
    return name && add_name(round, name, USE_UNKNOWN);
}

typedef bool Remedy(Round *round, const Diagnostic *error);

/* A new file brings new evidence, so the values are then guessed afresh. */
static bool apply(Round *round, Remedy *remedy, const Diagnostics *errors)
{
    Guesser *guesser = round->guesser;
    size_t n_paths = guesser->folders->len + guesser->preludes->len;
    g_autoptr(GHashTable) seen = g_hash_table_new(g_str_hash, g_str_equal);
    bool has_added = false;
    FOR_EACH (error, errors, errors) {
        if (g_hash_table_add(seen, error->message) || !strchr(error->message, '\'') ||
            g_str_has_prefix(error->message, "expected"))
            has_added |= remedy(round, error);
        if (guesser->folders->len + guesser->preludes->len > n_paths) {
            guesser_forget_values(guesser);
            break;
        }
    }
    return has_added;
}

bool missing_add(Guesser *guesser)
{
    /* What one of these lacks makes names look missing to those below it. So the first that adds
     * anything is the only one until the next trial. */
    static Remedy *const remedies[] = {add_folder,        omit_header,          avoid_error_line,
                                       add_divisor,       reach_own_definition, add_pasted,
                                       add_type_or_macro, add_other_name};
    if (guesser->errors.n_errors == 0 && guesser->errors.has_kernels)
        return false;
    g_auto(Round) round = round_new(guesser);
    if (guesser->errors.n_errors == 0)
        return reach_first(&round,
                           "^(?![ \\t]*#[ \\t]*(line|include)).*\\b((__)?kernel|__global__)\\b");
    for (size_t i = 0; i < G_N_ELEMENTS(remedies); i++)
        if (apply(&round, remedies[i], &guesser->errors))
            return true;
    return false;
}

bool missing_add_doubtful(Guesser *guesser, const Diagnostics *errors)
{
    if (errors->n_errors == 0)
        return false;
    g_auto(Round) round = round_new(guesser);
    return apply(&round, add_declared_name, errors);
}

bool missing_add_flags(Guesser *guesser, const GPtrArray *wanted)
{
    g_auto(Round) round = round_new(guesser);
    return add_flags(&round, wanted);
}
