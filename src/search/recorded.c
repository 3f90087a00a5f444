#include "search/recorded.h"

static bool is_null_handle(const RecordedArg *given)
{
    static const uint8_t null[sizeof(void *)];
    return given->kind == RECORDED_NOTHING ||
           (given->kind == RECORDED_VALUE && given->bytes == sizeof null &&
            memcmp(g_bytes_get_data(given->value, NULL), null, sizeof null) == 0);
}

/* Drivers let a struct pass whose size the host has got wrong by its padding. */
static bool suits(const Arg *arg, const RecordedArg *given)
{
    switch (arg->kind) {
    case ARG_VALUE:
        return given->kind == RECORDED_VALUE &&
               (given->bytes == arg->type->size || type_is_record(arg->type));
    case ARG_BUFFER:
        return given->kind == RECORDED_BUFFER || is_null_handle(given);
    case ARG_LOCAL:
        return given->kind == RECORDED_NOTHING;
    case ARG_IMAGE:
        return given->kind == RECORDED_IMAGE && given->shape == arg->image;
    case ARG_SAMPLER:
        return given->kind == RECORDED_SAMPLER;
    default:
        return true;
    }
}

static bool fail_unsuited(const Recorded *recorded, const Arg *arg, size_t index, GError **error)
{
    static const char *const kinds[] = {[RECORDED_VALUE] = "a value",
                                        [RECORDED_NOTHING] = "local memory",
                                        [RECORDED_BUFFER] = "a buffer",
                                        [RECORDED_IMAGE] = "an image",
                                        [RECORDED_SAMPLER] = "a sampler"};
    const RecordedArg *given = &recorded->args[index];
    return fail(error, recorded->edited ? STATUS_INPUT_ERROR : STATUS_UNSUPPORTED,
                "argument %zu, '%s', is of type %s, and the program gave %s of %zu bytes there%s",
                index, arg->name, arg->type_name, kinds[given->kind], (size_t)given->bytes,
                recorded->edited ? "; an edited kernel must keep its arguments in their order"
                : given->kind == RECORDED_VALUE && arg->kind != ARG_VALUE
                    ? "; an extension that the recorder does not know may have made the object"
                    : "");
}

static bool has_other_groups(const Job *job)
{
    const Recorded *recorded = job->recorded;
    return recorded->has_local &&
           (!job->local_dims ||
            memcmp(job->geometry.local, recorded->geometry.local, sizeof job->geometry.local) != 0);
}

static void bind(const Job *job, const Arg *arg, const RecordedArg *given, Binding *binding)
{
    binding->is_recorded = true;
    binding->sampler = arg->kind == ARG_SAMPLER ? given->sampler : binding->sampler;
    if (arg->kind == ARG_VALUE) {
        binding->value = g_bytes_ref(given->value);
    } else if (arg->kind == ARG_IMAGE) {
        binding->format = given->format;
        memcpy(binding->extent, given->extent, sizeof binding->extent);
    } else if (arg->kind == ARG_BUFFER && !given->before) {
        binding->buffer = given->kind == RECORDED_BUFFER ? given->owner : NO_BUFFER;
        binding->offset = given->offset;
    } else if (arg->kind == ARG_LOCAL && has_other_groups(job)) {
        /* The program would have given work-groups of another size other local memory. */
        binding->is_recorded = false;
        return;
    } else if (arg->kind == ARG_BUFFER || arg->kind == ARG_LOCAL) {
        uint64_t size = MAX(arg->type->size, 1);
        binding->extent[0] = MAX((given->bytes + size - 1) / size, 1);
    }
    binding->file = g_strdup(given->before);
    binding->capacity = binding->extent[0];
    binding->is_sized = arg->kind != ARG_VALUE && arg->kind != ARG_SAMPLER;
}

bool fixed_args_take_recorded(FixedArgs *fixed, const Job *job, GError **error)
{
    const Recorded *recorded = job->recorded;
    const Signature *signature = fixed->launch->signature;
    if (signature->n_args < recorded->n_args ||
        (signature->n_args > recorded->n_args && !recorded->edited))
        return fail(error, STATUS_INPUT_ERROR, "'%s' takes %zu arguments, and the program gave %zu",
                    signature->name, signature->n_args, recorded->n_args);
    for (size_t i = 0; i < recorded->n_args; i++) {
        const Arg *arg = &signature->args[i];
        if (!suits(arg, &recorded->args[i]))
            return fail_unsuited(recorded, arg, i, error);
        bind(job, arg, &recorded->args[i], &fixed->launch->bindings[i]);
        for (size_t leaf = 0; leaf < arg->leaves->len; leaf++)
            fixed->inputs[arg->first_input + leaf] = true;
    }
    return true;
}
