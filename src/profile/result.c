#include "profile/result.h"

#include "compile/source.h"
#include "run/driver_cache.h"
#include "session/helpers.h"

json_t *result_new(const Job *job)
{
    json_t *result =
        json_pack("{sissss}", "schema", RESULT_SCHEMA, "status", "", "oclude", VERSION);
    if (job->files->len > 0)
        json_put_text(result, "file", source_name(job->files->pdata[0]));
    for (size_t i = 0; job->files->len > 1 && i < job->files->len; i++)
        json_array_append_new(json_put_array(result, "files"),
                              json_text(source_name(job->files->pdata[i])));
    json_put_text(result, "kernel", job->kernel);
    return result;
}

void result_warn(json_t *result, const char *format, ...)
{
    va_list args;
    va_start(args, format);
    g_autofree char *text = g_strdup_vprintf(format, args);
    va_end(args);
    json_array_append_new(json_put_array(result, "warnings"), json_text(text));
}

Status result_finish(json_t *result, Status status, const GError *error)
{
    if (error) {
        status = status_of(error);
        json_object_set_new(result, "error", error_to_json(error));
    }
    if (json_array_size(json_object_get(result, "warnings")) == 0)
        json_object_del(result, "warnings");
    json_put_text(result, "status", status_name(status));
    return status;
}

Status result_status(const json_t *result)
{
    return status_named(json_get_text(result, "status"));
}

const char *result_kernel(const json_t *result)
{
    return json_get_text(result, "kernel");
}

const Language *result_language(const json_t *result)
{
    const char *name = json_get_text(result, "language");
    LanguageId id = LANGUAGE_OPENCL;
    return &languages[name && language_named(name, &id) ? id : LANGUAGE_OPENCL];
}

bool result_lacks_device(const json_t *result)
{
    return !json_object_get(result, "device");
}

void result_error(const json_t *result, GError **error)
{
    const json_t *json = json_object_get(result, "error");
    if (json)
        error_from_json(error, result_status(result), json);
}

bool result_check_room(const json_t *result, GError **error)
{
    return helpers_check_room(
        result_status(result),
        json_object_get(result, "error") || json_object_get(result, "no_times"), error);
}

Status result_excuse(json_t *result, Status status, bool lacks_device)
{
    g_autoptr(GError) cause = NULL;
    if (lacks_device)
        driver_cache_check_room(&cause);
    else if (helpers_may_lack_room(status))
        result_check_room(result, &cause);
    error_append(&cause, "\nIt ended so: %s",
                 json_string_value(json_find(result, "error.message")));
    return result_finish(result, status, cause);
}

void result_add_guess(json_t *result, const char *option)
{
    json_array_append_new(json_put_array(result, "guessed"), json_text(option));
}

void result_tell_guesses(json_t *result)
{
    json_t *guessed = json_object_get(result, "guessed");
    g_autoptr(GString) text = g_string_new(NULL);
    for (size_t i = 0; i < json_array_size(guessed); i++)
        g_string_append_printf(text, " %s", json_string_value(json_array_get(guessed, i)));
    if (guessed)
        result_warn(result, "oclude has guessed%s; the figures are of that program", text->str);
}
