#include "model/signature.h"

const ImageShape image_shapes[IMAGE_SHAPES] = {
    [IMAGE_1D] = {"image1d", 1, false},
    [IMAGE_1D_BUFFER] = {"image1d_buffer", 1, false},
    [IMAGE_1D_ARRAY] = {"image1d_array", 2, true},
    [IMAGE_2D] = {"image2d", 2, false},
    [IMAGE_2D_ARRAY] = {"image2d_array", 3, true},
    [IMAGE_3D] = {"image3d", 3, false},
};

const char *space_name(Space space)
{
    static const char *const names[] = {"private", "global", "constant", "local", "generic"};
    return names[space];
}

static Arg arg_from_json(const json_t *json)
{
    Arg arg = {
        .name = json_get_text(json, "name"),
        .type_name = json_get_text(json, "type"),
        .access = json_get_text(json, "access"),
        .kind = (ArgKind)json_get_int(json, "kind"),
        .space = (Space)json_get_int(json, "space"),
    };
    if (arg.kind == ARG_IMAGE)
        arg.image = &image_shapes[json_get_int(json, "image")];

    /* An image's real channel type comes with its format, at launch. */
    const json_t *layout = json_object_get(json, "layout");
    arg.type = layout ? type_from_json(layout) : type_new(TYPE_FLOAT, sizeof(float));
    arg.leaves = type_leaves(arg.type, arg.kind == ARG_VALUE);
    if (arg.kind != ARG_VALUE && !arg_is_transferred(&arg))
        g_array_set_size(arg.leaves, 0);
    return arg;
}

Signature *signature_new(json_t *json)
{
    const json_t *args = json_object_get(json, "args");
    Signature *signature = g_new0(Signature, 1);
    signature->json = json_incref(json);
    signature->name = json_get_text(json, "name");
    signature->n_args = json_array_size(args);
    signature->args = g_new0(Arg, signature->n_args);
    for (size_t i = 0; i < signature->n_args; i++) {
        signature->args[i] = arg_from_json(json_array_get(args, i));
        signature->args[i].first_input = signature->n_inputs;
        signature->n_inputs += signature->args[i].leaves->len;
    }
    return signature;
}

void signature_free(Signature *signature)
{
    if (!signature)
        return;
    for (size_t i = 0; i < signature->n_args; i++) {
        g_array_unref(signature->args[i].leaves);
        type_free(signature->args[i].type);
    }
    g_free(signature->args);
    json_decref(signature->json);
    g_free(signature);
}
