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

static json_t *encode_image(const void *image)
{
    return json_integer(*(const ImageShape *const *)image - image_shapes);
}

static void decode_image(const json_t *json, void *image)
{
    *(const ImageShape **)image = &image_shapes[json_integer_value(json)];
}

static void clear_leaves(void *arg)
{
    g_clear_pointer(&((Arg *)arg)->leaves, g_array_unref);
}

static const Codec image_codec = {sizeof(ImageShape *), NULL, encode_image, decode_image};

const Codec source_line_codec = {
    MEMBERS(SourceLine, MEMBER(SourceLine, file), MEMBER(SourceLine, line))};

static const Codec arg_codec = {
    MEMBERS(Arg, MEMBER(Arg, name), MEMBER(Arg, type_name), MEMBER(Arg, qualifiers),
            MEMBER(Arg, access), MEMBER(Arg, kind), MEMBER(Arg, space),
            MEMBER_AS(Arg, image, image_codec), MEMBER_AS(Arg, type, type_codec),
            MEMBER(Arg, origin), MEMBER(Arg, holder), MEMBER(Arg, offset), MEMBER(Arg, length),
            MEMBER(Arg, initial)),
    .clear = clear_leaves};

static const Codec refusal_codec = {MEMBERS(Refusal, MEMBER(Refusal, status),
                                            MEMBER(Refusal, message),
                                            MEMBER_AS(Refusal, place, source_line_codec))};

const Codec signature_codec = {MEMBERS(
    Signature, MEMBER(Signature, name), MEMBER(Signature, symbol), MEMBER(Signature, language),
    MEMBER(Signature, most_items), MEMBER_AS(Signature, place, source_line_codec),
    ARRAY(Signature, required_local), MEMBER(Signature, required_sub_group),
    MEMBER_AS(Signature, refusal, refusal_codec), MEMBER(Signature, is_template),
    MEMBER(Signature, is_asked_for), LIST_OF(Signature, args, arg_codec))};

Signature *signature_number_inputs(Signature *signature)
{
    FOR_EACH (arg, signature, args) {
        if (arg->leaves)
            continue;
        arg->leaves = type_leaves(arg->type, arg->kind == ARG_VALUE);
        if (arg->kind != ARG_VALUE && !arg_is_transferred(arg))
            g_array_set_size(arg->leaves, 0);
        arg->first_input = signature->n_inputs;
        signature->n_inputs += arg->leaves->len;
    }
    return signature;
}

Signature *signature_copy(const Signature *signature)
{
    return signature_number_inputs(codec_copy(&signature_codec, signature));
}

const Arg *signature_dynamic_shared(const Signature *signature)
{
    FOR_EACH (arg, signature, args)
        if (arg->origin == ARG_OF_DYNAMIC_SHARED)
            return arg;
    return NULL;
}

void signature_refuse(Signature *signature, const GError *reason)
{
    Refusal *refusal = &signature->refusal;
    *refusal = (Refusal){status_of(reason), g_strdup(reason->message)};
    refusal->place.file = g_strdup(error_place(reason, &refusal->place.line));
}

bool signature_check(const Signature *signature, GError **error)
{
    const Refusal *refusal = &signature->refusal;
    return refusal->status == STATUS_OK || fail_at(error, refusal->status, refusal->place.file,
                                                   refusal->place.line, "%s", refusal->message);
}
