/* `oclude check`. */
#include "cli/commands.h"
#include "cli/output.h"
#include "profile/verify.h"

static bool has_warning(const json_t *result, const json_t *wanted)
{
    size_t i = 0;
    json_t *warning = NULL;
    json_array_foreach (json_object_get(result, "warnings"), i, warning)
        if (json_equal(warning, wanted))
            return true;
    return false;
}

static bool all_have_warning(const json_t *results, const json_t *warning)
{
    for (size_t i = 0; i < json_array_size(results); i++)
        if (!has_warning(json_array_get(results, i), warning))
            return false;
    return true;
}

/* What is true of the whole file, such as clang's warnings, is said once. */
static void gather_warnings(json_t *result)
{
    const json_t *results = json_object_get(result, "results");
    size_t i = 0;
    json_t *one = NULL;
    json_array_foreach (results, i, one) {
        size_t k = 0;
        json_t *warning = NULL;
        json_array_foreach (json_object_get(one, "warnings"), k, warning)
            if (!all_have_warning(results, warning))
                result_warn(result, "in '%s': %s", json_get_text(one, "kernel"),
                            json_string_value(warning));
            else if (i == 0)
                result_warn(result, "%s", json_string_value(warning));
    }
}

static json_t *conclude(const Options *options, json_t *result, GString *out)
{
    gather_warnings(result);
    if (options->format == FORMAT_TEXT)
        report_check(out, result, output_style());
    return result;
}

json_t *command_check_gather(const Options *options, json_t *results, GString *out, Status *status)
{
    return conclude(options, verify_gather(&options->job, results, status), out);
}

json_t *command_check(const Options *options, GString *out, Status *status)
{
    Observer observer = command_observer(options);
    const TuneOptions *tune = &options->tune;
    VerifyOptions verify = {options->strict, {tune->expected, tune->atol, tune->rtol}};
    return conclude(options, verify_run(&options->job, &verify, &observer, status), out);
}
