#include "tune/reference.h"

#include "base/files.h"
#include "base/memory_file.h"
#include "compile/kernel_names.h"
#include "session/agreement.h"
#include "tune/declared.h"
#include "tune/describe.h"
#include "tune/variant.h"
#include "tune/verdicts.h"

#include <unistd.h>

/* Half of them the first in order, and half spread over the rest. */
#define MAX_ATTEMPTS 32

typedef struct {
    const TuningProblem *problem;
    const Variant *variant;
    Reference *reference;
} ReferenceAttempt;

void reference_free(Reference *reference)
{
    if (!reference)
        return;
    for (size_t i = 0; i < reference->files->len; i++)
        close(g_array_index(reference->files, int, i));
    g_array_unref(reference->files);
    launch_free(reference->launch);
    signature_free(reference->signature);
    json_decref(reference->result);
    output_check_clear(&reference->expected);
    g_free(reference->is_written);
    g_free(reference->device_name);
    g_free(reference->program);
    g_ptr_array_unref(reference->headers);
    check_report_free(reference->checks);
    g_free(reference);
}

/* From the user's own kernel, since the instrumented one may round otherwise. */
static bool take_outputs(Reference *reference, Session *session, GError **error)
{
    for (size_t i = 0; i < reference->signature->n_args; i++) {
        const Arg *arg = &reference->signature->args[i];
        if (!arg_is_transferred(arg) || !launch_owns(reference->launch, i) ||
            (arg->space == SPACE_CONSTANT && !reference->is_written[i]))
            continue;
        int fd = memory_file_new("", 0);
        g_array_append_val(reference->files, fd);
        reference->expected.outputs[i].action = OUTPUT_STORE;
        reference->expected.outputs[i].path = g_strdup_printf("/proc/%d/fd/%d", getpid(), fd);
    }
    Build *original = session_load_original(session, error);
    bool stored = original && runner_check(session->runner, original, reference->launch,
                                           &reference->expected, error);
    FOR_EACH (output, &reference->expected, outputs)
        if (output->action == OUTPUT_STORE)
            output->action = OUTPUT_EQUALS_FILE;
    return stored;
}

/* Mostly a slip of the pen, after which the winner would be noise. */
static void warn_of_unused(const TuningProblem *problem, const Compiler *compiler, json_t *result)
{
    g_autofree char *source = g_strndup(g_bytes_get_data(compiler->unit.inlined, NULL),
                                        g_bytes_get_size(compiler->unit.inlined));
    /* The definitions end where the first file starts. */
    g_autoptr(GString) uses = g_string_new(strstr(source, "#line 1 \""));
    g_string_append(uses, problem->text);
    if (kernel_name_is_instance(problem->job->kernel))
        g_string_append_printf(uses, " %s", problem->job->kernel);
    if (problem->options->shared)
        g_string_append_printf(uses, " %s", problem->options->shared);
    for (unsigned axis = 0; axis < problem->dims; axis++)
        g_string_append_printf(uses, " %s", problem->global[axis]);
    for (size_t i = 0; i < problem->job->sizes->len; i++)
        g_string_append_printf(uses, " %s", (char *)problem->job->sizes->pdata[i]);
    const char *name = NULL;
    json_t *values = NULL;
    json_object_foreach (problem->space->parameters, name, values)
        if (json_array_size(values) > 1 && !strstr(uses->str, name) && !strstr(uses->str, "##"))
            result_warn(result, "neither the source nor the launch mentions the parameter %s",
                        name);
}

static bool take(const void *state, const Profiled *profiled, json_t *result, GError **error)
{
    Session *session = profiled->session;
    const Trial *trial = profiled->trial;
    const ReferenceAttempt *attempt = state;
    Reference *reference = attempt->reference;
    const TuneOptions *options = attempt->problem->options;
    if (session->program->facts->variables_can_change)
        return fail(error, STATUS_UNSUPPORTED,
                    "program-scope global variables keep their values between launches, so the "
                    "kernel cannot be timed");
    int64_t used = session->program->facts->dims;
    if (trial->outcome->busy_items == 0)
        return fail(error, STATUS_WRONG_OUTPUT,
                    "the kernel writes nothing, so there is nothing to check%s",
                    trial->launch->geometry.dims < used
                        ? "; it uses more dimensions than the launch has, so give -g XxY"
                        : "");
    if (profiled->differs && !options->reference && options->expected->len == 0 &&
        !replay_has_other_inputs(trial->launch, session->job->recorded))
        return fail(error, STATUS_WRONG_OUTPUT,
                    "its outputs differ from the recorded program's; to trust a configuration all "
                    "the same, name it with --reference");
    warn_of_unused(attempt->problem, session->compiler, result);
    for (size_t i = 0; i < attempt->variant->warnings->len; i++)
        result_warn(result, "%s", (char *)attempt->variant->warnings->pdata[i]);
    /* Stored logs are known by a digest of this encoding. */
    GBytes *source = session->compiler->unit.inlined;
    g_autofree char *original =
        g_base64_encode(g_bytes_get_data(source, NULL), g_bytes_get_size(source));
    /* This may be the second try, after a crash. */
    launch_free(reference->launch);
    signature_free(reference->signature);
    g_free(reference->device_name);
    g_free(reference->program);
    reference->device_name = g_strdup(session->device->name);
    reference->program = text_digest(original, strlen(original));
    reference->signature = signature_copy(session->signature);
    reference->launch = launch_copy(trial->launch);
    reference->launch->signature = reference->signature;
    reference->is_written = g_renew(bool, reference->is_written, reference->signature->n_args + 1);
    reference->is_from_user = options->expected->len > 0;
    for (size_t i = 0; i < reference->signature->n_args; i++)
        reference->is_written[i] = session->program->args[i].is_output;
    g_ptr_array_set_size(reference->headers, 0);
    FOR_EACH (include, &session->compiler->unit, includes)
        g_ptr_array_add(reference->headers, g_strdup(include->path));
    if (!declared_expect(options, reference->launch, &reference->expected, error) ||
        !(reference->is_from_user || take_outputs(reference, session, error)))
        return false;
    if (!attempt->problem->estimated &&
        !profile_choose_timed(session, reference->launch, result, error))
        return false;
    reference->is_native = session->native;
    check_report_free(reference->checks);
    reference->checks = verdicts_find(session, trial);
    return true;
}

static Reference *try_configuration(const TuningProblem *problem, Helpers *helpers, size_t index,
                                    GError **error)
{
    g_auto(Variant) variant = {0};
    if (!variant_configure(problem, index, &variant, error) ||
        !variant_compile(problem, helpers, &variant, error) || !variant_instrument(&variant, error))
        return NULL;
    g_autoptr(Reference) reference = g_new0(Reference, 1);
    *reference = (Reference){index, .files = g_array_new(false, false, sizeof(int)),
                             .headers = g_ptr_array_new_with_free_func(g_free)};
    reference->result = profile_run_among_many(
        helpers, &variant.job,
        &(ExtraStage){"", take, &(ReferenceAttempt){problem, &variant, reference},
                      .keeps_size = true});
    return profile_succeeded(reference->result, error) ? g_steal_pointer(&reference) : NULL;
}

static GArray *list_candidates(const TuningProblem *problem, GError **error)
{
    const char *condition = problem->options->reference;
    g_autoptr(Expression) wanted = condition ? expression_parse(condition, error) : NULL;
    g_autoptr(GArray) indices = g_array_new(false, false, sizeof(size_t));
    for (size_t i = 0; (wanted || !condition) && i < problem->space->size; i++) {
        g_autoptr(json_t) configuration = wanted ? space_configuration(problem->space, i) : NULL;
        g_autoptr(json_t) holds =
            wanted ? expression_evaluate(wanted, configuration, error) : json_true();
        if (!holds)
            return NULL;
        if (value_is_true(holds))
            g_array_append_val(indices, i);
    }
    if (wanted && indices->len == 0)
        error_set(error, STATUS_INPUT_ERROR, NULL, 0, "no configuration has %s", condition);
    return indices->len ? g_steal_pointer(&indices) : NULL;
}

Reference *reference_new(const TuningProblem *problem, Helpers *helpers, GError **error)
{
    g_autoptr(GArray) candidates = list_candidates(problem, error);
    if (!candidates)
        return NULL;
    g_autoptr(GError) first_failure = NULL;
    size_t stride = MAX(candidates->len / (MAX_ATTEMPTS / 2), 1);
    size_t attempts = 0;
    for (size_t at = 0; at < candidates->len; at += ++attempts < MAX_ATTEMPTS / 2 ? 1 : stride) {
        g_autoptr(GError) failure = NULL;
        Reference *reference =
            try_configuration(problem, helpers, g_array_index(candidates, size_t, at), &failure);
        if (reference)
            return reference;
        if (!first_failure)
            first_failure = g_steal_pointer(&failure);
    }
    if (attempts > 1 && status_of(first_failure) != STATUS_INPUT_ERROR)
        error_append(&first_failure,
                     "\nThat was the first of %zu configurations that were tried, and none ran.",
                     attempts);
    fail_with(error, &first_failure);
    return NULL;
}

static bool is_alike(const Arg *a, const Arg *b)
{
    if (!a->initial != !b->initial)
        return false;
    bool alike = a->kind == b->kind && a->image == b->image && a->length == b->length &&
                 a->leaves->len == b->leaves->len &&
                 (a->type->size == b->type->size || a->kind == ARG_LOCAL ||
                  (a->kind == ARG_BUFFER && a->leaves->len == 1));
    for (size_t i = 0; alike && i < a->leaves->len; i++)
        alike = arg_leaf(a, i)->scalar->kind == arg_leaf(b, i)->scalar->kind &&
                arg_leaf(a, i)->scalar->size == arg_leaf(b, i)->scalar->size;
    return alike;
}

Launch *reference_launch(const Reference *reference, const Launch *sized, GError **error)
{
    const Signature *signature = sized->signature;
    bool alike = signature->n_args == reference->signature->n_args;
    for (size_t i = 0; alike && i < signature->n_args; i++)
        alike = is_alike(&signature->args[i], &reference->signature->args[i]);
    if (!alike) {
        error_set(error, STATUS_UNSUPPORTED, NULL, 0,
                  "it takes other arguments than the reference, so it cannot get the same inputs");
        return NULL;
    }
    Launch *launch = launch_copy(reference->launch);
    launch->signature = signature;
    for (size_t i = 0; i < signature->n_args; i++) {
        Binding *binding = &launch->bindings[i];
        binding->is_sized = true;
        /* A variable starts as this configuration declares it. */
        if (signature->args[i].initial && binding->value && !binding->from_user) {
            g_bytes_unref(binding->value);
            binding->value = g_bytes_ref(signature->args[i].initial);
        }
        if (signature->args[i].kind == ARG_LOCAL)
            *binding = sized->bindings[i];
        else if (signature->args[i].kind == ARG_BUFFER && launch_owns(launch, i))
            binding->extent[0] = binding->capacity =
                MAX(launch_bytes(reference->launch, i) / launch_element_size(launch, i), 1);
    }
    return launch;
}
