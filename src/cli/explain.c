/* `oclude explain`: one or two explanations, and the page. */
#include "warp/explain.h"
#include "base/files.h"
#include "cli/commands.h"
#include "cli/output.h"
#include "cli/replay.h"

/* A lone word is a file if there is one, and else the name of a kernel, which may go on
 * with template arguments. Beside a recording, a
 * file is an edited kernel for the same launch. */
static GStrv compared_words(const Options *options, GError **error)
{
    const char *text = options->compare;
    GStrv words = NULL;
    bool is_file = g_file_test(text, G_FILE_TEST_IS_REGULAR);
    if (is_file && options->job.recorded)
        return g_strdupv((char *[]){"--source", (char *)text, NULL});
    if (is_file || recording_is_at(text))
        return g_strdupv((char *[]){(char *)text, NULL});
    if (g_regex_match_simple("^[\\w:]*( *[<(].*[>)])?$", text, G_REGEX_RAW, 0))
        return g_strdupv((char *[]){"-k", (char *)text, NULL});
    if (!g_shell_parse_argv(text, NULL, &words, NULL))
        error_set(error, STATUS_USAGE, NULL, 0,
                  "--compare takes a file, a kernel, or options as a shell would split them");
    return words;
}

static void add_comparison(const Options *options, const Job *job, json_t *result, Status *status)
{
    Observer observer = command_observer(options);
    Status other_status = STATUS_OK;
    json_t *other = explain_run(job, options->model, &observer, &other_status);
    json_object_set_new(result, "compared", other);
    size_t i = 0;
    json_t *warning = NULL;
    json_array_foreach (json_object_get(other, "warnings"), i, warning)
        json_array_append_new(json_put_array(result, "warnings"),
                              json_sprintf("with --compare: %s", json_string_value(warning)));
    g_autoptr(GError) error = NULL;
    if (json_object_get(other, "error")) {
        error_from_json(&error, other_status, json_object_get(other, "error"));
        g_prefix_error(&error, "with --compare: ");
        *status = result_finish(result, *status, error);
    }
}

static bool write_page(const Options *options, const json_t *result, GError **error)
{
    g_autoptr(GString) page = g_string_new(NULL);
    report_page(page, result);
    return file_write(options->html, page->str, page->len, error);
}

json_t *command_explain(const Options *options, GString *out, Status *status)
{
    g_autoptr(GError) error = NULL;
    g_auto(GStrv) words = options->compare ? compared_words(options, &error) : NULL;
    g_auto(Options) compared = {0};
    g_autoptr(Replayed) replayed =
        words && options_parse_compared(&compared, options, words, &error) &&
                names_recording(&compared)
            ? replayed_from_options(&compared, &error)
            : NULL;
    if (error) {
        json_t *result = result_new(&options->job);
        *status = result_finish(result, STATUS_OK, error);
        return result;
    }
    Observer observer = command_observer(options);
    json_t *result = explain_run(&options->job, options->model, &observer, status);
    if (words && !json_object_get(result, "error"))
        add_comparison(&compared, replayed ? &replayed->job : &compared.job, result, status);
    if (json_object_get(result, "error"))
        return result;
    report_explanation(out, result, output_style());
    if (options->html && !write_page(options, result, &error))
        *status = result_finish(result, *status, error);
    return result;
}
