#include "tune/describe.h"

#include "tune/instance.h"
#include "tune/record_json.h"

void describe_reference(json_t *result, const TuningProblem *problem, const Reference *reference)
{
    static const char *const keys[] = {"kernel", "device",   "compiler",
                                       "args",   "timed_as", "guessed"};
    const json_t *found = reference->result;
    for (size_t i = 0; i < G_N_ELEMENTS(keys); i++)
        json_object_set(result, keys[i], json_object_get(found, keys[i]));
    json_array_extend(json_put_array(result, "warnings"), json_object_get(found, "warnings"));
    json_object_set_new(result, "reference",
                        json_pack("{sosO}", "configuration",
                                  space_configuration(problem->space, reference->index), "repeat",
                                  json_object_get(found, "repeat")));
    if (reference->checks)
        check_report_describe(reference->checks, reference->launch->geometry.dims,
                              json_object_get(result, "reference"));
    json_put_text(result, "checked_against", reference->is_from_user ? "expect" : "reference");
    /* The reference is only one of its instances. */
    g_autoptr(json_t) configuration = space_configuration(problem->space, reference->index);
    g_autofree char *instance = instance_name(problem, configuration);
    if (g_strcmp0(instance, problem->job->kernel) != 0)
        json_put_text(result, "kernel", problem->job->kernel);
}

void describe_search(json_t *result, const SearchSpace *space, Strategy strategy)
{
    json_object_set(result, "parameters", space->parameters);
    json_put_text(result, "strategy", strategy_names[strategy - STRATEGY_EXHAUSTIVE]);
    json_put_int(result, "configurations", (int64_t)space->size);
}

/* What a configuration decides beside its macros. */
static void add_other_options(json_t *options, const TuningProblem *problem, const Record *winner)
{
    g_auto(ConfiguredJob) job = {0};
    if (!problem_configure(problem, winner->configuration, &job, NULL))
        return;
    if (g_strcmp0(job.kernel, problem->job->kernel) != 0)
        json_array_append_new(options, json_sprintf("--kernel=%s", job.kernel));
    if (job.shared_given)
        json_array_append_new(options,
                              json_sprintf("--shared=%" G_GUINT64_FORMAT, job.shared_bytes));
}

void describe_ranking(json_t *result, const TuningProblem *problem, const GPtrArray *sorted,
                      const Record *winner)
{
    json_t *results = json_put_array(result, "results");
    for (size_t i = 0; i < sorted->len; i++)
        json_array_append_new(results, record_to_json(sorted->pdata[i]));
    if (!winner)
        return;
    g_autoptr(json_t) record = record_to_json(winner);
    json_t *best = json_deep_copy(record);
    const char *name = NULL;
    json_t *value = NULL;
    json_object_foreach (winner->configuration, name, value) {
        g_autofree char *text = space_value_text(value);
        if (!problem || !instance_declares(problem, name))
            json_array_append_new(json_put_array(best, "options"),
                                  json_sprintf("-D%s=%s", name, text));
    }
    size_t i = 0;
    json_array_foreach (json_object_get(record, "macros"), i, value)
        if (json_is_string(value))
            json_array_append_new(json_put_array(best, "options"),
                                  json_sprintf("-D%s", json_string_value(value)));
    if (problem)
        add_other_options(json_put_array(best, "options"), problem, winner);
    json_object_set_new(result, "best", best);
}

void describe_doubtful_checks(json_t *result, const Record *winner)
{
    g_autoptr(json_t) record = record_to_json(winner);
    const char *shortfall = json_get_text(record, "not_checked");
    const char *problem = json_string_value(json_find(record, "problems.0.message"));
    if (shortfall)
        result_warn(result, "the winner was not checked for races and uninitialised values: %s",
                    shortfall);
    else if (!json_is_true(json_find(record, "checks.whole")))
        result_warn(result, say(result_language(result),
                                "only some of the winner's work-groups were checked for races"));
    if (problem && !json_is_true(json_find(record, "problems.0.benign")))
        result_warn(result, "the winner %s: %s",
                    json_find(record, "problems.0.possible") ? "may have a data race"
                                                             : "has a problem too",
                    problem);
}

void describe_first(json_t *result, const Record *first)
{
    json_object_set_new(result, "first", record_to_json(first));
}

void describe_comparison(json_t *result, const Comparison *comparison)
{
    json_t *why = json_put_object(result, "why");
    json_put_text(why, "model", comparison->model);
    json_put_int(why, "level", comparison->level);
    json_t *figures = json_put_array(why, "figures");
    json_t *reasons = json_put_array(why, "reasons");
    FOR_EACH (figure, comparison, figures) {
        json_array_append_new(figures, json_pack("{sssssfsf}", "label", figure->label, "origin",
                                                 figure->origin, "best", figure->best, "first",
                                                 figure->first));
        if (figure->reason)
            json_array_append_new(reasons, json_text(figure->reason));
    }
}

bool profile_succeeded(const json_t *result, GError **error)
{
    Status status = result_status(result);
    if (status != STATUS_OK)
        error_from_json(error, status, json_object_get(result, "error"));
    return status == STATUS_OK;
}
