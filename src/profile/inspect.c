#include "profile/inspect.h"

#include "compile/compiler.h"
#include "model/dtype.h"
#include "profile/result.h"
#include "session/counts.h"

#define FEW_KERNELS 8

typedef struct {
    Compiler *compiler;
    Deadline *deadline; /* each step has the whole time limit */
    bool lists_refused;
    json_t *kernels;
} Inspection;

const char *const inspect_forms[] = {"preprocessed", "ast", "ir", "instrumented", "printed", NULL};

static void describe_type(json_t *json, const Type *type)
{
    g_autofree char *text = dtype_text(type);
    json_put_int(json, "size", (int64_t)type->size);
    json_object_set_new(json, "dtype", dtype_to_json(type));
    json_put_text(json, "layout", text);
    while (type->element)
        type = type->element;
    for (size_t i = 0; i < type->fields->len; i++) {
        const Field *field = type_field(type, i);
        json_t *inner =
            json_pack("{sssI}", "name", field->name, "offset", (json_int_t)field->offset);
        describe_type(inner, field->type);
        json_array_append_new(json_put_array(json, "fields"), inner);
    }
}

static json_t *describe_argument(const Program *program, size_t index, bool knows_usage)
{
    const Arg *arg = &program->signature->args[index];
    json_t *json = json_pack("{sssssss[]}", "name", arg->name, "type", arg->type_name, "space",
                             space_name(arg->space), "qualifiers");
    g_autofree char *words = g_strjoin(" ", arg->qualifiers, arg->image ? arg->access : "", NULL);
    g_auto(GStrv) qualifiers = g_strsplit(words, " ", -1);
    for (char **qualifier = qualifiers; *qualifier; qualifier++)
        if (**qualifier)
            json_array_append_new(json_object_get(json, "qualifiers"), json_string(*qualifier));
    static const char *const origins[] = {[ARG_OF_VARIABLE] = "variable",
                                          [ARG_OF_MEMBER] = "member",
                                          [ARG_OF_DYNAMIC_SHARED] = "dynamic-shared"};
    json_put_text(json, "origin", origins[arg->origin]);
    if (arg->kind == ARG_VALUE || arg->kind == ARG_BUFFER || arg->kind == ARG_LOCAL)
        describe_type(json, arg->type);
    if (knows_usage && arg->kind != ARG_VALUE && arg->kind != ARG_SAMPLER)
        json_object_update_new(json, json_pack("{sbsb}", "read", program->args[index].read,
                                               "written", program->args[index].written));
    return json;
}

static void describe_code(json_t *json, const Program *program)
{
    json_t *blocks = json_array();
    int64_t total = 0;
    const Facts *facts = program->facts;
    FOR_EACH (row, facts, rows) {
        if (!row->function)
            continue;
        total += (int64_t)row->size;
        json_array_append_new(blocks,
                              json_pack("{ssso*soso}", "function", row->function, "lines",
                                        row_lines_to_json(row), "total", json_count(row->size),
                                        "static_counts", counts_static(facts, row)));
    }
    json_object_update_new(json,
                           json_pack("{sisIsIsoso}", "dimensions", facts->dims, "local_memory",
                                     (json_int_t)program->declared_bytes[SPACE_LOCAL],
                                     "static_total", (json_int_t)total, "static_counts",
                                     counts_static(facts, NULL), "blocks", blocks));
}

static bool describe_kernel(const Inspection *inspection, GBytes *bitcode, Signature *signature,
                            GError **error)
{
    Compiler *compiler = inspection->compiler;
    g_autoptr(GError) failure = NULL;
    Plan plan = compiler_plan(compiler, INSTRUMENT_TABLES);
    Facts *facts = compiler_instrument_from(compiler, bitcode, signature, &plan, &failure);
    if (!facts && status_of(failure) != STATUS_UNSUPPORTED &&
        !(signature->refusal.status && inspection->lists_refused))
        return fail_with(error, &failure);
    g_autoptr(Program) program = program_new(signature, &plan, facts ? facts : g_new0(Facts, 1));
    json_t *json = json_pack("{sssssi}", "name", signature->name, "file", signature->place.file,
                             "line", signature->place.line);
    if (signature->required_local[0])
        json_object_set_new(json, "required_local", json_ints(signature->required_local, 3));
    if (signature->most_items)
        json_object_set_new(json, "launch_bounds", json_count(signature->most_items));
    if (signature->is_template)
        json_object_set_new(json, "template", json_true());
    json_t *args = json_put_array(json, "args");
    for (size_t i = 0; i < signature->n_args; i++)
        json_array_append_new(args, describe_argument(program, i, facts));
    if (facts)
        describe_code(json, program);
    else if (status_of(failure) == STATUS_UNSUPPORTED)
        json_put_text(json, "unsupported", failure->message);
    else
        json_object_update_new(json, json_pack("{ssso}", "status", status_name(status_of(failure)),
                                               "error", error_to_json(failure)));
    json_array_append_new(inspection->kernels, json);
    return true;
}

/* Each kernel's passes read all of the bitcode that they are given, so much is first cut up. */
static bool describe_kernels(const Inspection *inspection, GBytes *bitcode, Signature **signatures,
                             size_t count, GError **error)
{
    size_t step = count > FEW_KERNELS ? MAX(count / FEW_KERNELS, FEW_KERNELS) : 1;
    for (size_t first = 0; first < count; first += step) {
        *inspection->deadline = deadline_in(inspection->compiler->job->time_limit);
        size_t part = MIN(step, count - first);
        if (part == 1) {
            if (!describe_kernel(inspection, bitcode, signatures[first], error))
                return false;
            continue;
        }
        g_autoptr(GBytes) excerpt =
            compiler_excerpt(inspection->compiler, bitcode, signatures + first, part, error);
        if (!excerpt || !describe_kernels(inspection, excerpt, signatures + first, part, error))
            return false;
    }
    return true;
}

/* With `all`, the file's kernels unless -k names one. Borrowed. */
static GPtrArray *chosen_kernels(const Compiler *compiler, bool all, GError **error)
{
    g_autoptr(GPtrArray) kernels = g_ptr_array_new();
    if (all && !compiler->job->kernel)
        FOR_EACH (kernel, &compiler->unit, kernels)
            g_ptr_array_add(kernels, signature_number_inputs(kernel));
    if (kernels->len == 0)
        g_ptr_array_add(kernels, compiler_find_kernel(compiler, compiler->job->kernel, error));
    return kernels->pdata[0] ? g_steal_pointer(&kernels) : NULL;
}

static bool all_have_errors(const GPtrArray *signatures)
{
    for (size_t i = 0; i < signatures->len; i++)
        if (((const Signature *)signatures->pdata[i])->refusal.status != STATUS_COMPILE_ERROR)
            return false;
    return true;
}

bool inspect_kernels(const Job *job, const DeviceInfo *device, json_t *result, GError **error)
{
    Deadline deadline = deadline_in(job->time_limit);
    g_autoptr(Toolchain) toolchain = toolchain_new();
    g_autoptr(Compiler) compiler = compiler_new(toolchain, job, device, &deadline, error);
    g_autoptr(GPtrArray) signatures = compiler ? chosen_kernels(compiler, true, error) : NULL;
    if (!signatures)
        return false;
    json_put_text(result, "language", languages[job_language(job)].name);
    json_put_text(result, "compiler", compiler->unit.compiler);
    for (size_t i = 0; compiler->guessed && i < compiler->guessed->len; i++)
        result_add_guess(result, compiler->guessed->pdata[i]);
    result_tell_guesses(result);
    FOR_EACH (departure, &compiler->unit, departures)
        result_warn(result, "%s", *departure);
    if (compiler->unit.warnings)
        result_warn(result, "from clang:\n%s", compiler->unit.warnings);
    g_autoptr(json_t) kernels = json_array();
    Inspection inspection = {compiler, &deadline, !all_have_errors(signatures), kernels};
    if (!describe_kernels(&inspection, compiler->unit.bitcode, (Signature **)signatures->pdata,
                          signatures->len, error))
        return false;
    json_object_set(result, "kernels", kernels);
    return true;
}

static GBytes *emit_source(Compiler *compiler, bool plain, GError **error)
{
    /* Each instrumented kernel has its own layout of the hidden arguments, so only one fits a file.
     */
    g_autoptr(GPtrArray) signatures = chosen_kernels(compiler, plain, error);
    g_autoptr(GString) source = g_string_new(NULL);
    g_autoptr(GString) left_out = g_string_new(NULL);
    Plan plan = compiler_plan(compiler, plain ? 0 : compiler_general_instruments(compiler->job));
    for (size_t i = 0; signatures && i < signatures->len; i++) {
        Signature *signature = signatures->pdata[i];
        bool is_last_chance = source->len == 0 && i + 1 == signatures->len;
        if (signature->refusal.status && !is_last_chance) {
            g_string_append_printf(left_out, "// Left out, for the reason that inspect gives: %s\n",
                                   signature->name);
            continue;
        }
        g_autoptr(Facts) facts = compiler_instrument(compiler, signature, &plan, error);
        if (!facts)
            return NULL;
        g_string_append(source, facts->source);
    }
    g_string_prepend(source, left_out->str);
    return signatures ? g_string_free_to_bytes(g_steal_pointer(&source)) : NULL;
}

GBytes *inspect_emit(const Job *job, const DeviceInfo *device, const char *form, GError **error)
{
    Deadline deadline = deadline_in(job->time_limit);
    g_autoptr(Toolchain) toolchain = toolchain_new();
    g_autoptr(Compiler) compiler = compiler_new(toolchain, job, device, &deadline, error);
    if (!compiler)
        return NULL;
    if (g_str_equal(form, "preprocessed"))
        return compiler_preprocess(compiler, error);
    if (g_str_equal(form, "ast"))
        return compiler_dump_ast(compiler, error);
    if (g_str_equal(form, "ir"))
        return compiler_disassemble(compiler, error);
    return emit_source(compiler, g_str_equal(form, "printed"), error);
}
