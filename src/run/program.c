#include "run/program.h"

static void read_objects(Program *program, const Plan *plan)
{
    FOR_EACH (object, program->facts, objects) {
        if (object->arg < 0)
            program->declared_bytes[object->space] += object->size;
        if (object->arg < 0 || object->axis > 0)
            continue;
        program->first_objects[object->arg] = object - program->facts->objects;
        program->args[object->arg].read = object->read;
        program->args[object->arg].written = object->written;
        size_t buffer = plan_buffer(plan, object->arg);
        if (buffer != NO_BUFFER) {
            program->args[buffer].is_input |= object->read;
            program->args[buffer].is_output |= object->written;
        }
    }
}

static void read_inputs(Program *program)
{
    for (size_t i = 0; i < program->signature->n_args; i++) {
        const Arg *arg = &program->signature->args[i];
        for (size_t leaf = 0; leaf < arg->leaves->len; leaf++) {
            size_t input = arg->first_input + leaf;
            InputUse use =
                input < program->facts->n_inputs ? program->facts->inputs[input] : (InputUse){0};
            program->inputs[input] = (Input){use.roles,          use.bound_ids,   use.stride_ids,
                                             use.constants,      use.n_constants, i,
                                             arg_leaf(arg, leaf)};
        }
    }
}

Program *program_new(const Signature *signature, const Plan *plan, Facts *facts)
{
    Program *program = g_new0(Program, 1);
    *program =
        (Program){signature, facts, g_new0(ArgUsage, signature->n_args + 1),
                  g_new0(size_t, signature->n_args + 1), g_new0(Input, signature->n_inputs + 1)};
    read_objects(program, plan);
    read_inputs(program);
    return program;
}

void program_free(Program *program)
{
    if (!program)
        return;
    facts_free(program->facts);
    g_free(program->args);
    g_free(program->first_objects);
    g_free(program->inputs);
    g_free(program);
}

TypeKind program_pixels(const Program *program, size_t arg)
{
    size_t id = program->first_objects[arg];
    return id != NO_OBJECT && program->facts->objects[id].has_pixels
               ? program->facts->objects[id].pixels
               : TYPE_FLOAT;
}

char *program_input_name(const Program *program, size_t input)
{
    const Input *at = &program->inputs[input];
    return g_strconcat(program->signature->args[at->arg].name, at->leaf->path, NULL);
}

uint64_t program_object_extent(const Program *program, const Launch *launch, size_t id)
{
    const MemoryObject *object = &program->facts->objects[id];
    if (!object->sized_by_host)
        return object->size;
    size_t arg = object->arg;
    ArgKind kind = program->signature->args[arg].kind;
    return kind == ARG_IMAGE     ? launch->bindings[arg].extent[object->axis]
           : kind == ARG_SAMPLER ? launch->bindings[arg].sampler
                                 : launch_bytes(launch, arg);
}

const char *program_object_name(const Program *program, size_t id)
{
    const MemoryObject *object =
        id < program->facts->n_objects ? &program->facts->objects[id] : NULL;
    const char *name = !object           ? NULL
                       : object->arg < 0 ? object->name
                                         : program->signature->args[object->arg].name;
    return name ? name : "memory";
}
