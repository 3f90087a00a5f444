#include "run/program.h"

static void read_objects(Program *program)
{
    for (size_t arg = 0; arg < program->signature->n_args; arg++)
        program->args[arg].pixels = TYPE_FLOAT;
    size_t id = 0;
    json_t *object = NULL;
    json_array_foreach (program->objects, id, object) {
        int64_t arg = json_get_int(object, "arg");
        if (arg < 0)
            program->declared_bytes[json_get_int(object, "space")] += json_get_int(object, "size");
        if (arg < 0 || json_get_int(object, "axis") > 0)
            continue;
        ArgUsage *usage = &program->args[arg];
        usage->object = id;
        usage->read = json_get_bool(object, "read");
        usage->written = json_get_bool(object, "written");
        if (json_object_get(object, "pixels"))
            usage->pixels = (TypeKind)json_get_int(object, "pixels");
    }
}

static void read_inputs(Program *program)
{
    for (size_t i = 0; i < program->signature->n_args; i++) {
        const Arg *arg = &program->signature->args[i];
        for (size_t leaf = 0; leaf < arg->leaves->len; leaf++) {
            size_t input = arg->first_input + leaf;
            const json_t *use = json_array_get(json_object_get(program->facts, "inputs"), input);
            program->inputs[input] = (Input){json_get_int(use, "roles"),
                                             json_get_int(use, "bound_ids"),
                                             json_get_int(use, "stride_ids"),
                                             json_object_get(use, "constants"),
                                             i,
                                             arg_leaf(arg, leaf)};
        }
    }
}

Program *program_new(json_t *signature, json_t *facts)
{
    Program *program = g_new0(Program, 1);
    program->facts = json_incref(facts);
    program->signature = signature_new(signature);
    program->args = g_new0(ArgUsage, program->signature->n_args + 1);
    program->inputs = g_new0(Input, program->signature->n_inputs + 1);
    program->objects = json_object_get(facts, "objects");
    program->sites = json_object_get(facts, "sites");
    program->rows = json_object_get(facts, "rows");
    program->n_counters = json_get_int(facts, "counters");
    read_objects(program);
    read_inputs(program);
    return program;
}

void program_free(Program *program)
{
    if (!program)
        return;
    json_decref(program->facts);
    signature_free(program->signature);
    g_free(program->args);
    g_free(program->inputs);
    g_free(program);
}

char *program_input_name(const Program *program, size_t input)
{
    const Input *at = &program->inputs[input];
    return g_strconcat(program->signature->args[at->arg].name, at->leaf->path, NULL);
}

uint64_t program_object_extent(const Program *program, const Launch *launch, size_t id)
{
    const json_t *object = json_array_get(program->objects, id);
    if (!json_get_bool(object, "sized_by_host"))
        return json_get_int(object, "size");
    size_t arg = json_get_int(object, "arg");
    ArgKind kind = program->signature->args[arg].kind;
    return kind == ARG_IMAGE     ? launch->bindings[arg].extent[json_get_int(object, "axis")]
           : kind == ARG_SAMPLER ? launch->bindings[arg].sampler
                                 : launch_bytes(launch, arg);
}

const char *program_object_name(const Program *program, size_t id)
{
    const json_t *object = json_array_get(program->objects, id);
    int64_t arg = object ? json_get_int(object, "arg") : -1;
    const char *name = arg < 0 ? json_get_text(object, "name") : program->signature->args[arg].name;
    return name ? name : "memory";
}
