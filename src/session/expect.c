#include "session/expect.h"

#include "model/npy.h"
#include "model/number.h"
#include "session/faults.h"
#include "session/trial.h"

/* An alias's file covers the end of the buffer, so it may show that the buffer is larger. */
static void extend_to_alias(Launch *launch, const OutputCheck *check, size_t alias, uint64_t count)
{
    size_t buffer = launch->bindings[alias].buffer;
    Binding *owner = &launch->bindings[buffer];
    uint64_t bytes = launch->bindings[alias].offset + count * launch_element_size(launch, alias);
    uint64_t element_size = launch_element_size(launch, buffer);
    if (!owner->is_sized && check->outputs[buffer].action != OUTPUT_EQUALS_FILE)
        owner->extent[0] = MAX(owner->extent[0], (bytes + element_size - 1) / element_size);
}

/* The file says how large the buffer is, unless the user has. */
static bool fit_to_file(Launch *launch, const OutputCheck *check, size_t arg, GError **error)
{
    const char *path = check->outputs[arg].path;
    Binding *binding = &launch->bindings[arg];
    g_autoptr(Type) type = launch_element_type(launch, arg);
    g_autoptr(Npy) npy = npy_open(path, error);
    size_t count = 0;
    if (!npy || !npy_count(npy, type, &count, error))
        return false;
    if (!launch_owns(launch, arg))
        extend_to_alias(launch, check, arg, count);
    else if (!binding->is_sized && !launch->signature->args[arg].image)
        binding->extent[0] = MAX(count, launch_least_elements(launch, arg));
    return count == launch_elements(launch, arg) ||
           fail(error, STATUS_INPUT_ERROR, "%s has %zu elements, and '%s' has %zu", path, count,
                launch->signature->args[arg].name, (size_t)launch_elements(launch, arg));
}

static bool holds_number(const Launch *launch, size_t arg, const char *text, GError **error)
{
    const char *name = launch->signature->args[arg].name;
    g_autoptr(Type) type = launch_element_type(launch, arg);
    g_autoptr(GArray) leaves = type_leaves(type, false);
    for (size_t i = 0; i < leaves->len; i++) {
        const Leaf *leaf = &g_array_index(leaves, Leaf, i);
        if (!leaf->overlaid && !number_read(leaf->scalar, text, &(Number){0}))
            return fail(error, STATUS_INPUT_ERROR,
                        "--expect %s=%s: '%s%s' is of type %s, which cannot hold that number", name,
                        text, name, leaf->path, scalar_name(leaf->scalar));
    }
    return true;
}

static bool read_setting(const char *setting, Launch *launch, OutputCheck *check, GError **error)
{
    g_auto(GStrv) halves = g_strsplit(setting, "=", 2);
    for (size_t i = 0; i < launch->signature->n_args; i++) {
        const Arg *arg = &launch->signature->args[i];
        if (!g_str_equal(arg->name, halves[0]) || !arg_is_transferred(arg) ||
            launch_is_null(launch, i))
            continue;
        OutputAction *output = &check->outputs[i];
        g_clear_pointer(&output->path, g_free);
        g_clear_pointer(&output->number, g_free);
        if (text_is_number(halves[1])) {
            output->action = OUTPUT_EQUALS_NUMBER;
            output->number = g_strdup(halves[1]);
            return holds_number(launch, i, output->number, error);
        }
        output->action = OUTPUT_EQUALS_FILE;
        output->path = g_strdup(halves[1]);
        return fit_to_file(launch, check, i, error);
    }
    return fail(error, STATUS_INPUT_ERROR,
                say_for(launch->signature, "--expect %s: the kernel has no buffer or image '%s'"),
                setting, halves[0]);
}

bool expect_read(const Expected *expected, Launch *launch, OutputCheck *check, GError **error)
{
    output_check_clear(check);
    list_resize(check, outputs, launch->signature->n_args);
    FOR_EACH (output, check, outputs)
        output->tolerance = (Tolerance){TOLERATE_EACH, expected->atol, expected->rtol};
    for (size_t i = 0; i < expected->settings->len; i++)
        if (!read_setting(expected->settings->pdata[i], launch, check, error))
            return false;
    return true;
}

bool expect_verify(Session *session, const Launch *valid, const Expected *expected, GError **error)
{
    g_autoptr(Launch) launch = launch_copy(valid);
    g_auto(OutputCheck) check = {0};
    if (!expect_read(expected, launch, &check, error))
        return false;
    bool is_resized = false;
    for (size_t i = 0; i < launch->n_bindings; i++) {
        Binding *binding = &launch->bindings[i];
        if (binding->extent[0] != valid->bindings[i].extent[0]) {
            binding->capacity = binding->extent[0];
            binding->is_sized = is_resized = true;
        }
    }
    if (is_resized) {
        if (!session_load(session, session->general, error))
            return false;
        g_autoptr(Trial) trial =
            trial_run(session, launch_copy(launch),
                      (Allowances){UNLIMITED_FUEL, UNLIMITED_FUEL, UINT64_MAX, .whole = true});
        if (!trial_is_valid(trial))
            return fail_trial(session, trial, error);
        launch_free(launch);
        launch = launch_copy(trial->launch);
    }
    Build *original = session_load_original(session, error);
    return original && runner_check(session->runner, original, launch, &check, error);
}
