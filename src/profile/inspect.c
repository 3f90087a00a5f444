#include "profile/inspect.h"

#include "compile/compiler.h"
#include "model/dtype.h"
#include "profile/counts.h"
#include "profile/result.h"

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

static json_t *describe_argument(const Program *program, size_t index)
{
    const Arg *arg = &program->signature->args[index];
    const json_t *declared =
        json_array_get(json_object_get(program->signature->json, "args"), index);
    json_t *json = json_pack("{sssssss[]}", "name", arg->name, "type", arg->type_name, "space",
                             space_name(arg->space), "qualifiers");
    g_autofree char *words =
        g_strjoin(" ", json_get_text(declared, "qualifiers"), arg->image ? arg->access : "", NULL);
    g_auto(GStrv) qualifiers = g_strsplit(words, " ", -1);
    for (char **qualifier = qualifiers; *qualifier; qualifier++)
        if (**qualifier)
            json_array_append_new(json_object_get(json, "qualifiers"), json_string(*qualifier));
    if (json_object_get(declared, "layout"))
        describe_type(json, arg->type);
    if (program->facts && arg->kind != ARG_VALUE && arg->kind != ARG_SAMPLER)
        json_object_update_new(json, json_pack("{sbsb}", "read", program->args[index].read,
                                               "written", program->args[index].written));
    return json;
}

static void describe_code(json_t *json, const Program *program)
{
    json_t *blocks = json_array();
    int64_t total = 0;
    size_t i = 0;
    json_t *row = NULL;
    json_array_foreach (program->rows, i, row) {
        if (!row_is_block(row))
            continue;
        total += json_get_int(row, "size");
        json_array_append_new(
            blocks, json_pack("{sOsO*sOso}", "function", json_object_get(row, "function"), "lines",
                              json_object_get(row, "lines"), "total", json_object_get(row, "size"),
                              "static_counts", counts_static(program, row)));
    }
    json_object_update_new(json, json_pack("{sOsIsIsoso}", "dimensions",
                                           json_object_get(program->facts, "dims"), "local_memory",
                                           (json_int_t)program->declared_bytes[SPACE_LOCAL],
                                           "static_total", (json_int_t)total, "static_counts",
                                           counts_static(program, NULL), "blocks", blocks));
}

static bool describe_kernel(Compiler *compiler, json_t *signature, json_t *kernels, GError **error)
{
    g_autoptr(GError) failure = NULL;
    g_autoptr(json_t) facts =
        compiler_instrument(compiler, signature, FORM_TABLES, false, NULL, &failure);
    if (!facts && status_of(failure) != STATUS_UNSUPPORTED)
        return fail_with(error, &failure);
    g_autoptr(Program) program = program_new(signature, facts);
    json_t *json = json_object();
    static const char *const copied[] = {"name", "file", "line", "required_local"};
    for (size_t i = 0; i < G_N_ELEMENTS(copied); i++)
        json_object_set(json, copied[i], json_object_get(signature, copied[i]));
    json_t *args = json_put_array(json, "args");
    for (size_t i = 0; i < program->signature->n_args; i++)
        json_array_append_new(args, describe_argument(program, i));
    if (facts)
        describe_code(json, program);
    else
        json_put_text(json, "unsupported", failure->message);
    json_array_append_new(kernels, json);
    return true;
}

/* All of the file's, unless -k names one. */
static json_t *chosen_kernels(const Compiler *compiler, GError **error)
{
    json_t *all = json_object_get(compiler->unit, "kernels");
    if (!compiler->job->kernel && json_array_size(all) > 0)
        return json_incref(all);
    json_t *one = compiler_find_kernel(compiler, compiler->job->kernel, error);
    return one ? json_pack("[O]", one) : NULL;
}

bool inspect_kernels(const Job *job, const json_t *device, json_t *result, GError **error)
{
    Deadline deadline = deadline_in(job->time_limit);
    g_autoptr(Toolchain) toolchain = toolchain_new();
    g_autoptr(Compiler) compiler = compiler_new(toolchain, job, device, &deadline, error);
    g_autoptr(json_t) signatures = compiler ? chosen_kernels(compiler, error) : NULL;
    if (!signatures)
        return false;
    json_object_set(result, "compiler", json_object_get(compiler->unit, "compiler"));
    if (json_get_text(compiler->unit, "warnings"))
        result_warn(result, "from clang:\n%s", json_get_text(compiler->unit, "warnings"));
    g_autoptr(json_t) kernels = json_array();
    for (size_t i = 0; i < json_array_size(signatures); i++) {
        deadline = deadline_in(job->time_limit);
        if (!describe_kernel(compiler, json_array_get(signatures, i), kernels, error))
            return false;
    }
    json_object_set(result, "kernels", kernels);
    return true;
}

static GBytes *emit_source(Compiler *compiler, bool plain, GError **error)
{
    /* Each instrumented kernel has its own layout of the hidden arguments, so only one fits a file.
     */
    g_autoptr(json_t) signatures =
        plain ? chosen_kernels(compiler, error)
              : json_pack("[O]", compiler_find_kernel(compiler, compiler->job->kernel, error));
    g_autoptr(GString) source = g_string_new(NULL);
    Form form = plain ? FORM_PLAIN : compiler_form(compiler->job, VARIANT_GENERAL);
    for (size_t i = 0; i < json_array_size(signatures); i++) {
        g_autoptr(json_t) facts =
            compiler_instrument(compiler, json_array_get(signatures, i), form, false, NULL, error);
        if (!facts)
            return NULL;
        g_string_append(source, json_get_text(facts, "source"));
    }
    return signatures ? g_string_free_to_bytes(g_steal_pointer(&source)) : NULL;
}

GBytes *inspect_emit(const Job *job, const json_t *device, const char *form, GError **error)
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
