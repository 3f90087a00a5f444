#include "export/simulation.h"

#include "compile/command.h"
#include "model/number.h"

#include <inttypes.h>
#include <math.h>

#define NUMBERS_PER_LINE 8
#define REMEDY "; export a C program and run that under `oclgrind --data-races`"

bool simulation_check(const Launch *launch, const Counts *counts, GError **error)
{
    const Arg *args = launch->signature->args;
    for (size_t i = 0; i < launch->signature->n_args; i++) {
        if (args[i].kind == ARG_IMAGE || args[i].kind == ARG_SAMPLER)
            return fail(error, STATUS_UNSUPPORTED,
                        "a .sim file cannot hold images or samplers, and '%s' is one" REMEDY,
                        args[i].name);
        if (!launch_owns(launch, i) && !launch_is_null(launch, i))
            return fail(error, STATUS_UNSUPPORTED,
                        "a .sim file cannot give two arguments one buffer, and '%s' is an alias of "
                        "'%s'" REMEDY,
                        args[i].name, args[launch->bindings[i].buffer].name);
    }
    g_autofree char *offset = offset_text(&launch->geometry);
    if (offset)
        return fail(
            error, STATUS_UNSUPPORTED,
            "a .sim file cannot hold a global offset, and the launch has --offset %s" REMEDY,
            offset);
    return launch->geometry.dims == 3 || counts_mean(counts, METRIC_CALLS, "get_work_dim") == 0 ||
           fail(
               error, STATUS_UNSUPPORTED,
               "the kernel calls get_work_dim, and a .sim file always has three dimensions" REMEDY);
}

char *simulation_command(const Job *job, const Sources *sources, const char *name)
{
    GString *command = g_string_new("oclgrind-kernel --data-races");
    /* The format has no place for them. */
    if (sources->options || job->cl_options->len > 0 || !g_str_equal(job->language, "CL1.2")) {
        g_autofree char *options =
            sources->options ? g_strdup(sources->options) : command_for_original(job, NULL);
        g_autofree char *quoted = g_shell_quote(options);
        g_string_append_printf(command, " --build-options %s", quoted);
    }
    g_string_append_printf(command, " %s.sim", name);
    return g_string_free(command, false);
}

/* The argument's own scalar, where Oclgrind reads every value of it back exactly; else unsigned
 * words that hold the same bits. */
static Type notation(const Type *type, const uint8_t *data, size_t bytes)
{
    const Type *scalar = type->kind == TYPE_VECTOR ? type->element : type;
    if (scalar->kind > TYPE_FLOAT)
        return (Type){.kind = TYPE_UINT, .size = bytes % 4 ? 1 : 4};
    Type bits = {.kind = TYPE_UINT, .size = scalar->size};
    for (size_t at = 0; scalar->kind == TYPE_FLOAT && at < bytes; at += scalar->size)
        if (scalar->size == 2 || !isfinite(number_load(scalar, data + at).real))
            return bits;
    return *scalar;
}

static void append_contents(GString *text, const Type *type, const uint8_t *data, size_t bytes)
{
    Type scalar = notation(type, data, bytes);
    g_string_append_printf(text, "<size=%zu %s", bytes, scalar_name(&scalar));
    if (memcmp(data, data + scalar.size, bytes - scalar.size) == 0) {
        number_append(g_string_append(text, " fill="), &scalar, number_load(&scalar, data));
        g_string_append(text, ">\n");
        return;
    }
    g_string_append_c(text, '>');
    for (size_t i = 0; i < bytes / scalar.size; i++)
        number_append(g_string_append_c(text, i % NUMBERS_PER_LINE ? ' ' : '\n'), &scalar,
                      number_load(&scalar, data + i * scalar.size));
    g_string_append_c(text, '\n');
}

static bool append_argument(GString *text, const Launch *launch, size_t index, GError **error)
{
    const Arg *arg = &launch->signature->args[index];
    uint64_t bytes = launch_bytes(launch, index);
    g_string_append_printf(text, "\n# %s\n", arg->name);
    if (launch_is_null(launch, index)) {
        g_string_append(text, "<null uchar>\n");
        return true;
    }
    if (arg->kind == ARG_LOCAL) {
        g_string_append_printf(text, "<size=%" PRIu64 " uchar>\n", bytes);
        return true;
    }
    g_autofree uint8_t *data = g_try_malloc0(launch_capacity_bytes(launch, index));
    if (!data)
        return fail(error, STATUS_DEVICE_LIMIT, "the host has no room for '%s'", arg->name);
    if (!launch_contents(launch, index, data, error))
        return false;
    append_contents(text, arg->type, data, bytes);
    return true;
}

GBytes *simulation_text(const Job *job, const Sources *sources, const Launch *launch,
                        const char *name, GError **error)
{
    g_autoptr(GString) text = g_string_new(NULL);
    g_autofree char *command = simulation_command(job, sources, name);
    g_string_printf(text, "# The launch that oclude found. In this folder, run:\n# %s\n",
                    g_strdelimit(command, "\n", ' '));
    g_string_append_printf(text, "%s.sim.cl\n%s\n", name, signature_symbol(launch->signature));
    const uint64_t *sizes[] = {launch->geometry.global, launch->geometry.local};
    for (size_t i = 0; i < G_N_ELEMENTS(sizes); i++)
        g_string_append_printf(text, "%" PRIu64 " %" PRIu64 " %" PRIu64 "\n", sizes[i][0],
                               sizes[i][1], sizes[i][2]);
    for (size_t i = 0; i < launch->signature->n_args; i++)
        if (!append_argument(text, launch, i, error))
            return NULL;
    return g_string_free_to_bytes(g_steal_pointer(&text));
}
