#include "compile/attempts.h"

#include "compile/kernel_names.h"
#include "compile/request.h"

#define EXTENSION_SIGN "half|fp16|imageh|sub_?group"
#define INTEL_SIGN "intel_sub_?group"

typedef enum { LANGUAGE_OF_JOB, LANGUAGE_1_2, LANGUAGE_NEWEST } LanguageChoice;

/* What keeps closest to the job comes first. With ALLOW_ALL the unit cannot run, and its success
 * only changes the error. */
static const struct {
    LanguageChoice language;
    Allowance allowance;
    const char *sign; /* a pattern that the source or an error must have; NULL for none */
} mended_attempts[] = {
    {LANGUAGE_OF_JOB, ALLOW_DEVICE},
    {LANGUAGE_1_2, ALLOW_DEVICE},
    {LANGUAGE_OF_JOB, ALLOW_EMULATED},
    {LANGUAGE_NEWEST, ALLOW_DEVICE},
    {LANGUAGE_NEWEST, ALLOW_EMULATED},
    {LANGUAGE_OF_JOB, ALLOW_EXTENSIONS, EXTENSION_SIGN},
    {LANGUAGE_NEWEST, ALLOW_EXTENSIONS, EXTENSION_SIGN},
    {LANGUAGE_OF_JOB, ALLOW_INTEL, INTEL_SIGN},
    {LANGUAGE_NEWEST, ALLOW_INTEL, INTEL_SIGN},
    {LANGUAGE_OF_JOB, ALLOW_ALL},
    {LANGUAGE_NEWEST, ALLOW_ALL},
};

/* NULL if the choice would be no newer than the job's. */
static const char *language_for(const Compiler *compiler, LanguageChoice choice)
{
    const char *own = compiler->job->language;
    const char *other = choice == LANGUAGE_1_2 ? "CL1.2" : device_newest_language(compiler->device);
    if (choice == LANGUAGE_OF_JOB)
        return own;
    return g_str_has_prefix(own, "CL1.") && g_strcmp0(own, other) < 0 ? other : NULL;
}

static bool allows_more(const Compiler *compiler, Dialect dialect)
{
    if (dialect.allowance == ALLOW_EMULATED)
        return compiler->device &&
               (language_has_optional_features(dialect.language) || compiler->job->clang);
    return dialect.allowance != ALLOW_ALL || compiler->device;
}

/* Spares most sources that have a plain mistake some attempts. */
static bool shows_sign(const Compiler *compiler, const GPtrArray *failures, const char *sign)
{
    g_autoptr(GRegex) pattern = g_regex_new(sign, G_REGEX_RAW, 0, NULL);
    size_t size = 0;
    const char *source = g_bytes_get_data(compiler->source, &size);
    bool shows = size && g_regex_match_full(pattern, source, (gssize)size, 0, 0, NULL, NULL);
    for (size_t i = 0; !shows && i < failures->len; i++)
        shows = g_regex_match(pattern, ((GError *)failures->pdata[i])->message, 0, NULL);
    return shows;
}

static bool ask(Compiler *compiler, const SourceRequest *request, GError **error)
{
    unit_clear(&compiler->unit);
    return toolchain_ask(compiler->toolchain, &compile_operation, request, &compiler->unit,
                         compiler->deadline, error);
}

static bool attempt(Compiler *compiler, Dialect dialect, GError **error)
{
    g_autoptr(SourceRequest) request = request_new(compiler, dialect, error);
    if (!request || !ask(compiler, request, error))
        return false;
    Unit *unit = &compiler->unit;
    unit->allowance = dialect.allowance;
    unit->is_mended = dialect.is_mended;
    if (!g_str_equal(dialect.language, compiler->job->language))
        unit->language = g_strdup(dialect.language);
    return true;
}

static void blame_device(Compiler *compiler, GError **error)
{
    unit_clear(&compiler->unit);
    g_autofree char *lacking = device_lacks(compiler->device);
    (*error)->code = STATUS_UNSUPPORTED;
    error_append(error, "\nThe source is valid, but needs one of these, which %s lacks: %s",
                 compiler->device->name, lacking);
}

/* clang stops after a few errors, and all of those may have had a remedy. */
static void add_remaining(const GError *remaining, GError **error)
{
    const char *end = strstr(remaining->message, ": ");
    g_autofree char *place =
        end ? g_strndup(remaining->message, end + 1 - remaining->message) : NULL;
    if (status_of(remaining) == STATUS_UNSUPPORTED) {
        g_clear_error(error);
        *error = g_error_copy(remaining);
    } else if (status_of(remaining) == STATUS_COMPILE_ERROR && place &&
               !strstr((*error)->message, place)) {
        error_append(error, "\nDrivers take some of that, but not this: %s", remaining->message);
    }
}

/* Errors about what oclude emulates would only hide the true one. */
static void drop_emulated_errors(Compiler *compiler, GError **error)
{
    g_autoptr(GError) rest = NULL;
    if (!g_regex_match_simple("error: .*(" EXTENSION_SIGN ")", (*error)->message, G_REGEX_RAW, 0))
        return;
    Dialect dialect = {compiler->job->language, strstr((*error)->message, "intel_sub_group")
                                                    ? ALLOW_INTEL
                                                    : ALLOW_EXTENSIONS};
    if (attempt(compiler, dialect, &rest) || status_of(rest) != STATUS_COMPILE_ERROR)
        return;
    g_clear_error(error);
    *error = g_steal_pointer(&rest);
}

static void note_language(Unit *unit, const Job *job, const GError *reason)
{
    *list_add(unit, departures) = g_strdup_printf(
        "%.*s; that is an error with -cl-std=%s, so oclude compiles the source with -cl-std=%s",
        (int)strcspn(reason->message, "\n"), reason->message, job->language, unit->language);
}

/* `error` holds that of the strict attempt, and is cleared on success. */
static bool attempt_mended(Compiler *compiler, GError **error)
{
    g_autoptr(GPtrArray) failures = g_ptr_array_new_with_free_func((GDestroyNotify)g_error_free);
    for (size_t i = 0; i < G_N_ELEMENTS(mended_attempts); i++) {
        Dialect dialect = {language_for(compiler, mended_attempts[i].language),
                           mended_attempts[i].allowance, .is_mended = true};
        const char *sign = mended_attempts[i].sign;
        if (!dialect.language || !allows_more(compiler, dialect) ||
            (sign && !shows_sign(compiler, failures, sign)))
            continue;
        GError *failure = NULL;
        if (!attempt(compiler, dialect, &failure)) {
            if (status_of(failure) == STATUS_TIMEOUT) {
                g_clear_error(error);
                return fail_with(error, &failure);
            }
            g_ptr_array_add(failures, failure);
        } else if (dialect.allowance == ALLOW_ALL) {
            blame_device(compiler, error);
            return false;
        } else {
            if (compiler->unit.language)
                note_language(&compiler->unit, compiler->job, failures->pdata[0]);
            g_clear_error(error);
            return true;
        }
    }
    drop_emulated_errors(compiler, error);
    add_remaining(failures->pdata[failures->len - 1], error);
    return false;
}

/* An instance that is asked for is all that needs compiling. But no source can spell the name of
 * some that a file has, such as one for a lambda. */
static bool attempt_instance(Compiler *compiler, const SourceRequest *strict, GError **error)
{
    g_autoptr(GError) failure = NULL;
    if (attempt(compiler, (Dialect){compiler->job->language, .is_mended = true}, &failure))
        return true;
    return (status_of(failure) == STATUS_COMPILE_ERROR && ask(compiler, strict, NULL) &&
            kernel_names_have(&compiler->unit, compiler->job->kernel)) ||
           fail_with(error, &failure);
}

bool attempts_compile(Compiler *compiler, const SourceRequest *strict, GError **error)
{
    if (languages[strict->language].has_templates)
        return kernel_name_is_instance(compiler->job->kernel)
                   ? attempt_instance(compiler, strict, error)
                   : ask(compiler, strict, error);
    Dialect dialect = {compiler->job->language, ALLOW_DEVICE};
    g_autoptr(GError) failure = NULL;
    if (!ask(compiler, strict, &failure)) {
        if (status_of(failure) != STATUS_COMPILE_ERROR)
            return fail_with(error, &failure);
        dialect.allowance = ALLOW_EMULATED;
        if (!allows_more(compiler, dialect) || !attempt(compiler, dialect, NULL))
            return attempt_mended(compiler, &failure) || fail_with(error, &failure);
    }
    dialect.is_mended = true;
    return !compiler->unit.needs_editing || attempt(compiler, dialect, error);
}
