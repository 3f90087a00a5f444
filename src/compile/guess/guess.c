#include "compile/guess/guess.h"

#include "compile/guess/conditions.h"
#include "compile/guess/surroundings.h"
#include "compile/guess/text.h"
#include "compile/guess/values.h"
#include "compile/headers.h"
#include "compile/request.h"
#include "compile/source.h"

/* Each is a parse of the source. */
#define MOST_TRIALS 80
#define MOST_FOLDERS 8
#define MOST_PRELUDES 6

typedef struct {
    char *name;
    GPtrArray *definitions; /* as -D takes them */
    size_t chosen;
} Guess;

typedef struct {
    const Compiler *compiler;
    bool looks_around; /* in other files than the source's own */
    Guess *guesses;
    size_t n_guesses;
    GPtrArray *folders;
    GPtrArray *preludes;
    GHashTable *considered; /* names */
    char *host;             /* NULL until it is needed */
    Diagnostics errors;     /* with the guesses as they stand */
    unsigned trials;
} Guesser;

static void guesser_clear(Guesser *guesser)
{
    FOR_EACH (guess, guesser, guesses) {
        g_free(guess->name);
        g_ptr_array_unref(guess->definitions);
    }
    g_free(guesser->guesses);
    g_ptr_array_unref(guesser->folders);
    g_ptr_array_unref(guesser->preludes);
    g_hash_table_unref(guesser->considered);
    g_free(guesser->host);
    diagnostics_clear(&guesser->errors);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Guesser, guesser_clear)

static GPtrArray *all_folders(const Guesser *guesser)
{
    GPtrArray *folders = g_ptr_array_new();
    g_ptr_array_extend(folders, guesser->compiler->job->include_folders, NULL, NULL);
    g_ptr_array_extend(folders, guesser->folders, NULL, NULL);
    return folders;
}

/* In the widest dialect, so that no built-in of a newer language is taken for a macro. */
static bool diagnose(Guesser *guesser, Diagnostics *errors)
{
    Compiler compiler = *guesser->compiler;
    Job job = *compiler.job;
    g_autoptr(GPtrArray) folders = job.include_folders = all_folders(guesser);
    g_autoptr(GPtrArray) definitions = job.definitions = g_ptr_array_new();
    g_ptr_array_extend(definitions, compiler.job->definitions, NULL, NULL);
    FOR_EACH (guess, guesser, guesses)
        g_ptr_array_add(definitions, guess->definitions->pdata[guess->chosen]);
    compiler.job = &job;
    g_autoptr(GBytes) source = compiler.source =
        source_after(guesser->preludes, 0, compiler.source);
    const char *language = g_str_has_prefix(job.language, "CL1.") ? "CL3.0" : job.language;
    g_autoptr(SourceRequest) request = request_new(&compiler, (Dialect){language, ALLOW_ALL}, NULL);
    diagnostics_clear(errors);
    return guesser->trials++ < MOST_TRIALS && request &&
           toolchain_ask(compiler.toolchain, &diagnose_operation, request, errors,
                         compiler.deadline, NULL);
}

static char *source_text(const Guesser *guesser)
{
    GBytes *source = guesser->compiler->source;
    return g_strndup(g_bytes_get_data(source, NULL), g_bytes_get_size(source));
}

/* The source, and then its headers. */
static char *all_text(const Guesser *guesser)
{
    g_autofree char *source = source_text(guesser);
    GString *text = g_string_new(source);
    g_autoptr(GPtrArray) folders = all_folders(guesser);
    g_autoptr(GPtrArray) headers =
        headers_spelt_out(guesser->compiler->job->files->pdata[0], folders);
    for (size_t i = 0; i < guesser->preludes->len; i++)
        g_ptr_array_add(headers, g_strdup(guesser->preludes->pdata[i]));
    for (size_t i = 0; i < headers->len; i++) {
        g_autoptr(GString) header = source_read_file(headers->pdata[i], NULL);
        g_string_append_printf(text, "\n%s", header ? header->str : "");
    }
    return g_string_free(text, false);
}

/* Takes the definitions. */
static bool add_guess(Guesser *guesser, const char *name, GPtrArray *definitions)
{
    if (definitions->len)
        *list_add(guesser, guesses) = (Guess){g_strdup(name), definitions};
    else
        g_ptr_array_unref(g_steal_pointer(&definitions));
    return definitions;
}

/* What the user has defined is not guessed at, and neither is a name twice. */
static bool consider(Guesser *guesser, const char *name)
{
    const GPtrArray *given = guesser->compiler->job->definitions;
    for (size_t i = 0; i < given->len; i++)
        if (text_has(given->pdata[i], "^%s\\b", name))
            return false;
    return g_hash_table_add(guesser->considered, g_strdup(name));
}

/* `wanted` is NAME or NAME=VALUE. A name that only conditions use is a flag. */
static bool add_for_condition(Guesser *guesser, const Evidence *evidence, const char *wanted)
{
    g_autofree char *name = g_strndup(wanted, strcspn(wanted, "="));
    if (!consider(guesser, name))
        return false;
    bool has_value =
        !strchr(wanted, '=') &&
        text_has(evidence->code, "^(?![ \\t]*#[ \\t]*(if|elif|else|endif|error|warning)).*\\b%s\\b",
                 name);
    GPtrArray *definitions = has_value ? values_for(evidence, name, USE_UNKNOWN)
                                       : g_ptr_array_new_with_free_func(g_free);
    g_ptr_array_add(definitions, g_strdup(wanted));
    return add_guess(guesser, name, definitions);
}

static bool add_for_conditions(Guesser *guesser, const Evidence *evidence, const GPtrArray *wanted)
{
    bool has_added = false;
    for (size_t i = 0; i < wanted->len; i++)
        has_added |= add_for_condition(guesser, evidence, wanted->pdata[i]);
    return has_added;
}

/* Whether the pattern stands under some condition that a macro can make true. */
static bool enable_first(Guesser *guesser, const Evidence *evidence, const GPtrArray *places)
{
    g_autoptr(GPtrArray) wanted = g_ptr_array_new_with_free_func(g_free);
    if (places->len)
        conditions_to_reach(evidence->code, ((Match *)places->pdata[0])->offset, wanted);
    return add_for_conditions(guesser, evidence, wanted);
}

/* Errors that a macro can mend are to be expected, but no others: the file may be the host's C++.
 * `name` must be known with it, unless it is NULL. */
static bool can_go_in_front(const Diagnostics *errors, const char *path, const char *name)
{
    g_autofree char *whole = g_canonicalize_filename(path, NULL);
    FOR_EACH (error, errors, errors)
        if (text_has(
                error->message,
                "^redefinition|^too \\w+ arguments|file not found|(undeclared \\w+|type name) '%s'",
                name ? name : "") ||
            (g_strcmp0(error->file, whole) == 0 &&
             text_has(error->message, "'(namespace|template|class|using)'")))
            return false;
    return true;
}

/* Their number if none does. */
static size_t first_prelude_using(const Guesser *guesser, const char *name)
{
    for (size_t i = 0; i < guesser->preludes->len; i++) {
        g_autoptr(GString) text = source_read_file(guesser->preludes->pdata[i], NULL);
        if (text && text_has(text->str, "\\b%s\\b", name))
            return i;
    }
    return guesser->preludes->len;
}

/* Of the first call or definition; 0 without one, or where the number can vary. */
static int count_arguments(const char *code, const char *name)
{
    g_autoptr(GPtrArray) found = text_matches(code, "\\b%s\\s*\\(", name);
    if (found->len == 0)
        return 0;
    int count = 1;
    const char *at = strchr(code + ((Match *)found->pdata[0])->offset, '(') + 1;
    for (int depth = 1; *at && depth > 0; at++) {
        if (*at == '#' || g_str_has_prefix(at, "..."))
            return 0;
        depth += (*at == '(') - (*at == ')');
        count += depth == 1 && *at == ',';
    }
    return count;
}

static GPtrArray *own_definitions(const char *code, const char *name)
{
    return text_matches(code,
                        "^[ \\t]*#[ \\t]*define[ \\t]+%s\\b|\\btypedef\\b[^;#]*\\b%s\\s*;|"
                        "\\w[ \\t*]+%s\\s*\\([^;{}]*\\)\\s*\\{",
                        name, name, name);
}

/* Whether a flag must be set before the code defines the name. */
static bool is_behind_flag(const char *code, const char *name)
{
    g_autoptr(GPtrArray) own = own_definitions(code, name);
    g_autoptr(GPtrArray) wanted = g_ptr_array_new_with_free_func(g_free);
    if (own->len)
        conditions_to_reach(code, ((Match *)own->pdata[0])->offset, wanted);
    return wanted->len > 0;
}

static bool add_prelude(Guesser *guesser, const Evidence *evidence, const char *name)
{
    const Job *job = guesser->compiler->job;
    g_autoptr(GPtrArray) files = guesser->looks_around && guesser->preludes->len < MOST_PRELUDES
                                     ? surroundings_find_definers(job->files->pdata[0], name)
                                     : g_ptr_array_new();
    for (size_t i = 0; i < files->len; i++) {
        g_autoptr(GString) text = source_read_file(files->pdata[i], NULL);
        g_autofree char *code = text_without_comments(text ? text->str : "");
        int taken = count_arguments(code, name);
        int given = count_arguments(evidence->code, name);
        if (g_ptr_array_find_with_equal_func(guesser->preludes, files->pdata[i], g_str_equal,
                                             NULL) ||
            (taken && given && taken != given))
            continue;
        size_t place = first_prelude_using(guesser, name);
        g_ptr_array_insert(guesser->preludes, (int)place, g_strdup(files->pdata[i]));
        g_auto(Diagnostics) errors = {0};
        if (diagnose(guesser, &errors) &&
            can_go_in_front(&errors, files->pdata[i], is_behind_flag(code, name) ? NULL : name))
            return true;
        g_ptr_array_remove_index(guesser->preludes, place);
    }
    return false;
}

/* The source may define the name itself, once a flag is set. */
static bool add_for_name(Guesser *guesser, const Evidence *evidence, const char *name, NameUse use)
{
    g_autoptr(GPtrArray) pasted = text_matches(
        name, "^(?:v(?:load|store)|u?(?:char|short|int|long)|float|double)([A-Z]\\w+)$");
    if (pasted->len) {
        g_autofree char *width = g_strconcat(((Match *)pasted->pdata[0])->groups[1], "=4", NULL);
        return add_for_condition(guesser, evidence, width);
    }
    g_autoptr(GPtrArray) own = own_definitions(evidence->code, name);
    if (enable_first(guesser, evidence, own))
        return true;
    if (g_hash_table_contains(guesser->considered, name))
        return false;
    /* A variable whose declaration has failed is no macro. */
    if (text_has(name, "[a-z]") && use != USE_TYPE &&
        text_has(evidence->code, "\\w[ \\t*]+%s\\s*[=;,)\\[]", name) &&
        !text_has(evidence->code, "[*]\\s*%s\\s*[;,)]", name))
        return false;
    /* A short name such as T means something else in every file. */
    return consider(guesser, name) && ((strlen(name) > 2 && add_prelude(guesser, evidence, name)) ||
                                       add_guess(guesser, name, values_for(evidence, name, use)));
}

static char *file_code(const Guesser *guesser, const Diagnostic *error, size_t *offset)
{
    g_autoptr(GString) file = source_read_file(error->file, NULL);
    g_autofree char *source = file ? NULL : source_text(guesser);
    char *code = text_without_comments(file ? file->str : source);
    /* The standard input's text starts with a #line. */
    *offset = text_line_start(code, error->line + !file);
    return code;
}

static bool add_for_directive(Guesser *guesser, const Evidence *evidence, const Diagnostic *error)
{
    size_t offset = 0;
    g_autofree char *code = file_code(guesser, error, &offset);
    g_autofree char *line = g_strndup(code + offset, strcspn(code + offset, "\n"));
    g_autoptr(GPtrArray) wanted = g_ptr_array_new_with_free_func(g_free);
    if (text_has(line, "^\\s*#\\s*error"))
        conditions_to_avoid(code, offset, wanted);
    if (wanted->len)
        return add_for_conditions(guesser, evidence, wanted);
    size_t column = MIN((size_t)MAX(error->column, 1) - 1, strlen(line));
    g_autoptr(GPtrArray) word = text_matches(line + column, "^\\s*([A-Z][A-Z_0-9]+)\\b");
    const char *name = word->len ? ((Match *)word->pdata[0])->groups[1] : NULL;
    return name && g_str_has_prefix(error->message, "expected") &&
           text_has(line, "[\\w)\\]]\\s+%s\\s+[\\w(]", name) &&
           !text_has(evidence->code, "#\\s*define\\s+%s\\b", name) &&
           add_for_name(guesser, evidence, name, USE_OPERATOR);
}

static bool add_folder(Guesser *guesser, const char *header)
{
    char *folder = guesser->looks_around && guesser->folders->len < MOST_FOLDERS
                       ? surroundings_find_header(guesser->compiler->job->files->pdata[0], header)
                       : NULL;
    if (folder)
        g_ptr_array_add(guesser->folders, folder);
    return folder;
}

static bool add_for_error(Guesser *guesser, const Evidence *evidence, const Diagnostic *error)
{
    g_autoptr(GPtrArray) header = text_matches(error->message, "^'(.*)' file not found");
    g_autoptr(GPtrArray) name =
        text_matches(error->message, "^(?:use of undeclared identifier|call to undeclared "
                                     "function|(unknown type name)) '(\\w+)'");
    if (header->len)
        return add_folder(guesser, ((Match *)header->pdata[0])->groups[1]);
    if (name->len == 0)
        return error->file && add_for_directive(guesser, evidence, error);
    GStrv groups = ((Match *)name->pdata[0])->groups;
    return add_for_name(guesser, evidence, groups[2], *groups[1] ? USE_TYPE : USE_UNKNOWN);
}

static bool is_about_macro(const Diagnostic *error)
{
    return text_has(error->message, "^unknown type name|'[A-Z_0-9]+'");
}

/* A missing header or type makes many names look undeclared, so those go first, and alone. */
static bool add_guesses(Guesser *guesser, const Evidence *evidence)
{
    if (guesser->errors.n_errors == 0 && !guesser->errors.has_kernels) {
        g_autoptr(GPtrArray) kernels =
            text_matches(evidence->code, "^(?![ \\t]*#[ \\t]*(line|include)).*\\b(__)?kernel\\b");
        return enable_first(guesser, evidence, kernels);
    }
    size_t n_paths = guesser->folders->len + guesser->preludes->len;
    bool has_added = false;
    for (int pass = 0; pass < 2 && !has_added; pass++) {
        FOR_EACH (error, &guesser->errors, errors) {
            bool is_undeclared = strstr(error->message, "undeclared");
            if (pass == (is_undeclared && !is_about_macro(error)))
                has_added |= add_for_error(guesser, evidence, error);
            if (guesser->folders->len + guesser->preludes->len > n_paths)
                return true;
        }
    }
    return has_added;
}

static bool find_more(Guesser *guesser)
{
    const Job *job = guesser->compiler->job;
    if (guesser->looks_around && !guesser->host)
        guesser->host = surroundings_read_host(job->files->pdata[0]);
    g_autofree char *text = all_text(guesser);
    g_autofree char *code = text_without_comments(text);
    g_autofree char *stated = g_strconcat(text, "\n", guesser->host, NULL);
    return add_guesses(guesser, &(Evidence){job, code, stated});
}

static bool is_on_faulty_line(const Guesser *guesser, const Guess *guess)
{
    for (size_t i = 0; i < MIN(guesser->errors.n_errors, MOST_TRIALS); i++) {
        const Diagnostic *error = &guesser->errors.errors[i];
        size_t offset = 0;
        g_autofree char *code = error->file ? file_code(guesser, error, &offset) : NULL;
        if (code && text_has(code + offset, "\\A.*\\b%s\\b", guess->name))
            return true;
    }
    return false;
}

/* Keeps the value with the fewest errors, and of equals the likeliest. */
static bool try_other_values(Guesser *guesser, Guess *guess)
{
    size_t before = guess->chosen;
    size_t best = before;
    for (size_t i = before + 1; i < guess->definitions->len && guesser->errors.n_errors; i++) {
        g_auto(Diagnostics) errors = {0};
        guess->chosen = i;
        if (!diagnose(guesser, &errors) || errors.n_errors >= guesser->errors.n_errors)
            continue;
        best = i;
        diagnostics_clear(&guesser->errors);
        guesser->errors = errors;
        errors = (Diagnostics){0};
    }
    guess->chosen = best;
    return best != before;
}

/* A type's errors show where its variables are used, so the rest get their turn too. */
static bool improve(Guesser *guesser)
{
    for (int is_suspect = 1; is_suspect >= 0; is_suspect--)
        FOR_EACH (guess, guesser, guesses)
            if (guesser->errors.n_errors && is_on_faulty_line(guesser, guess) == is_suspect &&
                try_other_values(guesser, guess))
                return true;
    return false;
}

static Guesser guess_all(const Compiler *compiler, bool looks_around)
{
    Guesser guesser = {compiler, looks_around, .folders = g_ptr_array_new_with_free_func(g_free),
                       .preludes = g_ptr_array_new_with_free_func(g_free),
                       .considered = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL)};
    for (bool goes_on = diagnose(&guesser, &guesser.errors); goes_on;)
        goes_on = find_more(&guesser) ? diagnose(&guesser, &guesser.errors)
                                      : looks_around && improve(&guesser);
    return guesser;
}

GPtrArray *guess_options(const Compiler *compiler)
{
    g_auto(Guesser) guesser = guess_all(compiler, true);
    GPtrArray *options = g_ptr_array_new_with_free_func(g_free);
    for (size_t i = 0; i < guesser.folders->len; i++)
        g_ptr_array_add(options, g_strconcat("-I", guesser.folders->pdata[i], NULL));
    for (size_t i = 0; i < guesser.preludes->len; i++)
        g_ptr_array_add(options, g_strconcat(GUESSED_PRELUDE, guesser.preludes->pdata[i], NULL));
    FOR_EACH (guess, &guesser, guesses)
        g_ptr_array_add(options, g_strconcat("-D", guess->definitions->pdata[guess->chosen], NULL));
    return options;
}

void guess_explain(const Compiler *compiler, GError **error)
{
    if (strstr((*error)->message, "looks like CUDA"))
        return;
    if (strstr((*error)->message, "file not found")) {
        error_append(error, " --guess looks for it in the folders around the file.");
        return;
    }
    g_auto(Guesser) guesser = guess_all(compiler, false);
    if (guesser.n_guesses == 0)
        return;
    error_append(error, "\nIf the host program defines such names, add");
    FOR_EACH (guess, &guesser, guesses) {
        error_append(error, " -D%s=VALUE", guess->name);
        error_add_missing(*error, guess->name);
    }
    error_append(error, ", or let --guess make values up.");
}
