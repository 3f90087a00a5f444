#include "tune/problem.h"

#include "base/files.h"
#include "compile/command.h"
#include "compile/headers.h"
#include "compile/source.h"
#include "tune/instance.h"

#include <inttypes.h>
#include <math.h>

static const char *const block_names[] = {"block_size_x", "block_size_y", "block_size_z"};

static char *local_expression(const TuningProblem *problem, unsigned axis)
{
    if (problem->options->local[axis])
        return g_strdup(problem->options->local[axis]);
    if (json_object_get(problem->space->parameters, block_names[axis]))
        return g_strdup(block_names[axis]);
    return problem->job->local_dims
               ? g_strdup_printf("%" PRIu64, problem->job->geometry.local[axis])
               : NULL;
}

/* As Kernel Tuner has it: a work-group covers the product of the divisors, by default its own edge.
 */
static char *global_expression(const TuningProblem *problem, unsigned axis, uint64_t extent)
{
    const char *divisors = problem->options->divisors[axis];
    const char *local = problem->local[axis] ? problem->local[axis] : "1";
    if (problem->job->grid_dims)
        return g_strdup_printf("%" PRIu64 " * (%s)", problem->job->grid[axis], local);
    if (problem->options->global[axis])
        return g_strdup_printf("ceil((%s) / (%s)) * (%s)", problem->options->global[axis], local,
                               local);
    g_autoptr(GString) product = g_string_new(divisors ? divisors : local);
    if (!strchr(product->str, '('))
        g_string_replace(product, ",", ") * (", 0);
    return g_strdup_printf("ceil(%" PRIu64 " / ((%s))) * (%s)", extent, product->str, local);
}

static bool shape_launch(TuningProblem *problem, GError **error)
{
    const Job *job = problem->job;
    unsigned used = 0;
    bool has_local = false;
    for (unsigned axis = 0; axis < 3; axis++) {
        problem->local[axis] = local_expression(problem, axis);
        has_local |= problem->local[axis] != NULL;
        if ((problem->local[axis] && !g_str_equal(problem->local[axis], "1")) ||
            problem->options->divisors[axis] || problem->options->global[axis])
            used = axis + 1;
        if (job->grid_dims && (problem->options->divisors[axis] || problem->options->global[axis]))
            return fail(error, STATUS_USAGE,
                        "--grid is the same for all configurations, so it goes with neither "
                        "--grid-div-x, --global-x nor their like");
    }
    used = has_local ? MAX(used, job->grid_dims) : used;
    /* Without -g an offset adds dimensions, as it does in profiling. */
    if (used && !job->geometry.dims)
        used = MAX(used, job->offset_dims);
    problem->dims = MAX(used, job->geometry.dims);
    if (problem->dims && job->offset_dims > problem->dims)
        return fail(error, STATUS_USAGE, "--offset has %u dimensions, and the launch only %u",
                    job->offset_dims, problem->dims);
    double edge = round(pow((double)(job->items ? job->items : DEFAULT_ITEMS), 1.0 / MAX(used, 1)));
    for (unsigned axis = 0; axis < problem->dims; axis++) {
        if (has_local && !problem->local[axis])
            problem->local[axis] = g_strdup("1");
        problem->global[axis] = global_expression(
            problem, axis, job->geometry.dims ? job->geometry.global[axis] : (uint64_t)edge);
    }
    g_autoptr(json_t) first = space_configuration(problem->space, 0);
    g_auto(ConfiguredJob) trial = {0};
    return problem_configure(problem, first, &trial, error);
}

static char *gather_text(const TuningProblem *problem)
{
    const Job *job = problem->job;
    GString *text = g_string_new_len(g_bytes_get_data(problem->source, NULL),
                                     (gssize)g_bytes_get_size(problem->source));
    g_auto(GStrv) folders = command_include_folders(job);
    g_autoptr(GPtrArray) searched = g_ptr_array_new();
    for (char **folder = folders; *folder; folder++)
        g_ptr_array_add(searched, *folder);
    for (size_t i = 0; i < job->files->len; i++) {
        g_autoptr(GPtrArray) headers = headers_spelt_out(job->files->pdata[i], searched);
        for (size_t k = 0; k < headers->len; k++) {
            g_autoptr(GString) header = file_read_text(headers->pdata[k], MAX_HEADER_BYTES, NULL);
            g_string_append_printf(text, "%s\n", header ? header->str : "");
        }
    }
    return g_string_free(text, false);
}

TuningProblem *problem_new(const Job *job, const TuneOptions *options, GError **error)
{
    g_autoptr(json_t) parameters = json_object();
    for (size_t i = 0; i < options->parameters->len; i++)
        if (!space_add_parameter(parameters, options->parameters->pdata[i], error))
            return NULL;
    g_autoptr(GBytes) source = source_read(job->files, error);
    g_autoptr(TuningProblem) problem = g_new0(TuningProblem, 1);
    *problem = (TuningProblem){job, options,
                               source ? space_new(parameters, options->restrictions, error) : NULL};
    if (!problem->space)
        return NULL;
    problem->source = g_bytes_ref(source);
    problem->text = gather_text(problem);
    problem->hides_headers = g_regex_match_simple("^\\h*#\\h*include\\h+\\w", problem->text,
                                                  G_REGEX_RAW | G_REGEX_MULTILINE, 0);
    problem->wants_marker = g_strstr_len(g_bytes_get_data(source, NULL),
                                         (gssize)g_bytes_get_size(source), "kernel_tuner");
    return shape_launch(problem, error) ? g_steal_pointer(&problem) : NULL;
}

void problem_free(TuningProblem *problem)
{
    if (!problem)
        return;
    for (unsigned axis = 0; axis < 3; axis++) {
        g_free(problem->local[axis]);
        g_free(problem->global[axis]);
    }
    g_clear_pointer(&problem->source, g_bytes_unref);
    g_free(problem->text);
    space_free(problem->space);
    g_free(problem);
}

static bool evaluate_size(const char *text, const json_t *configuration, uint64_t *size,
                          GError **error)
{
    g_autoptr(json_t) value = expression_value(text, configuration, error);
    double number = json_number_value(value);
    *size = (uint64_t)CLAMP(number, 0, (double)MAX_ITEMS);
    return value && ((*size >= 1 && (double)*size == number) ||
                     fail(error, STATUS_INPUT_ERROR, "'%s' gives no size from 1 to 2^40", text));
}

static bool evaluate_shared(const char *text, const json_t *configuration, Job *job, GError **error)
{
    if (!text)
        return true;
    g_autoptr(json_t) value = expression_value(text, configuration, error);
    job->shared_given = true;
    return value && ((json_is_number(value) && json_number_value(value) == 0) ||
                     evaluate_size(text, configuration, &job->shared_bytes, error));
}

static void define(const TuningProblem *problem, const json_t *configuration,
                   GPtrArray *definitions)
{
    for (size_t i = 0; i < problem->job->definitions->len; i++) {
        const char *definition = problem->job->definitions->pdata[i];
        if (!json_object_getn(configuration, definition, strcspn(definition, "=")))
            g_ptr_array_add(definitions, g_strdup(definition));
    }
    const char *name = NULL;
    json_t *value = NULL;
    json_object_foreach ((json_t *)configuration, name, value) {
        g_autofree char *text = space_value_text(value);
        if (!instance_declares(problem, name))
            g_ptr_array_add(definitions, g_strconcat(name, "=", text, NULL));
    }
    if (problem->wants_marker)
        g_ptr_array_add(definitions, g_strdup("kernel_tuner=1"));
}

static bool add_sizes(const GPtrArray *settings, const json_t *configuration, GPtrArray *sizes,
                      GError **error)
{
    for (size_t i = 0; i < settings->len; i++) {
        g_auto(GStrv) halves = g_strsplit(settings->pdata[i], "=", 2);
        uint64_t size[3];
        bool is_plain = size_parse(halves[1], size);
        if (!is_plain && !evaluate_size(halves[1], configuration, size, error))
            return false;
        g_ptr_array_add(sizes, is_plain ? g_strdup(settings->pdata[i])
                                        : g_strdup_printf("%s=%" PRIu64, halves[0], size[0]));
    }
    return true;
}

bool problem_configure(const TuningProblem *problem, const json_t *configuration,
                       ConfiguredJob *job, GError **error)
{
    *job = *problem->job;
    job->definitions = g_ptr_array_new_null_terminated(4, g_free, true);
    job->sizes = g_ptr_array_new_null_terminated(4, g_free, true);
    job->values = g_ptr_array_new_null_terminated(4, g_free, true);
    for (size_t i = 0; i < problem->job->values->len; i++)
        g_ptr_array_add(job->values, g_strdup(problem->job->values->pdata[i]));
    job->source = NULL;
    job->kernel = instance_name(problem, configuration);
    job->skips_repairs = problem->is_plain;
    job->counts = job->skips_checks = job->tight_buffers = true;
    job->times = false;
    job->keep_folder = NULL;
    job->items = problem->dims ? 0 : job->items;
    job->grid_dims = problem->dims ? 0 : job->grid_dims;
    job->geometry = (Geometry){problem->dims, {1, 1, 1}, {1, 1, 1}};
    memcpy(job->geometry.offset, problem->job->geometry.offset, sizeof job->geometry.offset);
    job->local_dims = problem->local[0] ? problem->dims : 0;
    define(problem, configuration, job->definitions);
    for (unsigned axis = 0; axis < problem->dims; axis++)
        if ((job->local_dims && !evaluate_size(problem->local[axis], configuration,
                                               &job->geometry.local[axis], error)) ||
            !evaluate_size(problem->global[axis], configuration, &job->geometry.global[axis],
                           error))
            return false;
    const uint64_t *global = job->geometry.global;
    if ((double)global[0] * (double)global[1] * (double)global[2] > (double)MAX_ITEMS)
        return fail(
            error, STATUS_DEVICE_LIMIT,
            say(&languages[job_language(job)], "the launch is past the limit of 2^40 work-items"));
    return evaluate_shared(problem->options->shared, configuration, job, error) &&
           add_sizes(problem->job->sizes, configuration, job->sizes, error);
}

char *sizes_text(const ConfiguredJob *job)
{
    GString *text = g_string_new(NULL);
    for (size_t i = 0; i < job->sizes->len; i++)
        g_string_append_printf(text, " %s", (char *)job->sizes->pdata[i]);
    if (job->shared_given)
        g_string_append_printf(text, " --shared %" PRIu64, job->shared_bytes);
    return g_string_free(text, false);
}

void configured_job_clear(ConfiguredJob *job)
{
    g_free((char *)g_steal_pointer(&job->kernel));
    g_clear_pointer(&job->source, g_bytes_unref);
    g_clear_pointer(&job->values, g_ptr_array_unref);
    g_clear_pointer(&job->definitions, g_ptr_array_unref);
    g_clear_pointer(&job->sizes, g_ptr_array_unref);
}
