/* `oclude explain`: one or two explanations, and the page. */
#include "warp/explain.h"
#include "base/files.h"
#include "cli/commands.h"
#include "cli/compare.h"
#include "cli/output.h"
#include "cli/replay.h"
#include "compare/verdict.h"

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

static void add_comparison(const Compared *compared, json_t *result, Status *status)
{
    json_t *other = compared->second;
    json_object_set(result, "compared", other);
    verdict_describe_outputs(compared, result);
    size_t i = 0;
    json_t *warning = NULL;
    json_array_foreach (json_object_get(other, "warnings"), i, warning)
        result_warn(result, "with --compare: %s", json_string_value(warning));
    g_autoptr(GError) error = NULL;
    result_error(other, &error);
    g_prefix_error(&error, "with --compare: ");
    *status = result_finish(result, *status, error);
}

/* NULL after an error. */
static json_t *explain_both(const Options *options, Status *status, GError **error)
{
    g_auto(GStrv) words = compared_words(options, error);
    g_auto(Options) other = {0};
    if (!words || !options_parse_compared(&other, options, words, error))
        return NULL;
    g_autoptr(Replayed) replayed =
        names_recording(&other) ? replayed_from_options(&other, error) : NULL;
    g_autoptr(Gpu) gpu = *error ? NULL : gpu_load(options->model, error);
    if (!gpu)
        return NULL;
    ExtraStage stage = explain_stage(gpu);
    Observer observer = command_observer(options);
    g_auto(Compared) compared = compare_run(
        &(CompareOptions){&options->job, .second = replayed ? &replayed->job : &other.job,
                          compare_own_options(options, &other), &stage, .is_loose = true},
        &observer);
    *status = result_status(compared.first);
    if (compared.second)
        add_comparison(&compared, compared.first, status);
    return json_incref(compared.first);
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
    Observer observer = command_observer(options);
    json_t *result = options->compare
                         ? explain_both(options, status, &error)
                         : explain_run(&options->job, options->model, &observer, status);
    if (!result)
        *status = result_finish(result = result_new(&options->job), STATUS_OK, error);
    if (json_object_get(result, "error"))
        return result;
    report_explanation(out, result, output_style());
    if (options->html && !write_page(options, result, &error))
        *status = result_finish(result, *status, error);
    return result;
}
