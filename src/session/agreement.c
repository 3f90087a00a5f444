#include "session/agreement.h"

#include "session/count.h"

bool replay_has_other_inputs(const Launch *launch, const Recorded *recorded)
{
    for (size_t i = 0; i < recorded->n_args; i++)
        if (launch->bindings[i].from_user && launch->signature->args[i].kind != ARG_LOCAL)
            return true;
    return false;
}

/* What the kernel does not write is compared too, since an edit may have dropped the write. */
static bool list_outputs(const Session *session, const Launch *launch, OutputCheck *check,
                         GError **error)
{
    const Recorded *recorded = session->job->recorded;
    if (recorded->no_outputs)
        return fail(error, STATUS_INPUT_ERROR, "the program's were not captured: %s",
                    recorded->no_outputs);
    list_resize(check, outputs, launch->n_bindings);
    for (size_t i = 0; i < recorded->n_args; i++) {
        const RecordedArg *given = &recorded->args[i];
        bool is_written = session->program->args[i].is_output;
        bool was_written = given->after && !g_str_equal(given->before, given->after);
        if (!given->after || (!is_written && (!was_written || given->is_shared)))
            continue;
        uint64_t bytes = launch_owns(launch, i) ? launch_bytes(launch, i) : 0;
        if (bytes < given->bytes || bytes - given->bytes >= launch_element_size(launch, i))
            return fail(error, STATUS_INPUT_ERROR, "'%s' has another size than in the program",
                        launch->signature->args[i].name);
        check->outputs[i] = (OutputAction){OUTPUT_EQUALS_FILE, g_strdup(given->after)};
    }
    return true;
}

bool agreement_run(Session *session, const Trial *valid, const Launch *launch, GError **error)
{
    g_autoptr(GError) failure = NULL;
    Build *original =
        session->program->facts->variables ? NULL : session_load_original(session, &failure);
    if (original)
        return runner_check(session->runner, original, launch, &(OutputCheck){0}, error);
    if (failure && status_of(failure) != STATUS_UNSUPPORTED)
        return fail_with(error, &failure);
    return agreement_run_counted(session, valid, error);
}

bool agreement_run_counted(Session *session, const Trial *valid, GError **error)
{
    g_autoptr(Trial) again = count_sample(session, valid, 0);
    return count_check(session, again, error);
}

bool agreement_find(Session *session, const Trial *valid, Agreement *agreement, GError **error)
{
    g_autoptr(Launch) launch = launch_without_spare_local(valid->launch);
    g_auto(OutputCheck) check = {0};
    return list_outputs(session, launch, &check, error) &&
           agreement_run(session, valid, launch, error) &&
           runner_compare(session->runner, launch, &check, "the program", agreement, error);
}

void agreement_describe(const Agreement *agreement, json_t *json)
{
    json_put_text(json, "outputs",
                  agreement->wrong       ? "differ"
                  : agreement->differing ? "close"
                                         : "equal");
    if (agreement->differing)
        json_object_set_new(json, "differing", json_count(agreement->differing));
    json_put_text(json, "example", agreement->example);
}
