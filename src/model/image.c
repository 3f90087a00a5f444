#include "model/image.h"

enum { ORDER_R = 0x10B0, ORDER_RG = 0x10B2, ORDER_RGBA = 0x10B5 };

static const struct {
    const char *name;
    uint32_t code;
    unsigned channels;
} orders[] = {
    {"R", ORDER_R, 1},   {"A", 0x10B1, 1},         {"RG", ORDER_RG, 2},
    {"RA", 0x10B3, 2},   {"RGBA", ORDER_RGBA, 4},  {"BGRA", 0x10B6, 4},
    {"ARGB", 0x10B7, 4}, {"INTENSITY", 0x10B8, 1}, {"LUMINANCE", 0x10B9, 1},
};

static const struct {
    const char *name;
    uint32_t code;
    unsigned size;
    TypeKind stored;
    TypeKind pixels;
} channels[] = {
    {"FLOAT", 0x10DE, 4, TYPE_FLOAT, TYPE_FLOAT},
    {"SIGNED_INT32", 0x10D9, 4, TYPE_INT, TYPE_INT},
    {"UNSIGNED_INT32", 0x10DC, 4, TYPE_UINT, TYPE_UINT},
    {"HALF_FLOAT", 0x10DD, 2, TYPE_FLOAT, TYPE_FLOAT},
    {"SNORM_INT8", 0x10D0, 1, TYPE_INT, TYPE_FLOAT},
    {"SNORM_INT16", 0x10D1, 2, TYPE_INT, TYPE_FLOAT},
    {"UNORM_INT8", 0x10D2, 1, TYPE_UINT, TYPE_FLOAT},
    {"UNORM_INT16", 0x10D3, 2, TYPE_UINT, TYPE_FLOAT},
    {"SIGNED_INT8", 0x10D7, 1, TYPE_INT, TYPE_INT},
    {"SIGNED_INT16", 0x10D8, 2, TYPE_INT, TYPE_INT},
    {"UNSIGNED_INT8", 0x10DA, 1, TYPE_UINT, TYPE_UINT},
    {"UNSIGNED_INT16", 0x10DB, 2, TYPE_UINT, TYPE_UINT},
};

static const struct {
    const char *name;
    unsigned mask;
    unsigned bits;
} sampler_parts[] = {
    {"NORMALIZED_COORDS_FALSE", SAMPLER_NORMALIZED, 0},
    {"NORMALIZED_COORDS_TRUE", SAMPLER_NORMALIZED, SAMPLER_NORMALIZED},
    {"ADDRESS_NONE", SAMPLER_ADDRESS_MASK, SAMPLER_ADDRESS_NONE},
    {"ADDRESS_CLAMP_TO_EDGE", SAMPLER_ADDRESS_MASK, SAMPLER_CLAMP_TO_EDGE},
    {"ADDRESS_CLAMP", SAMPLER_ADDRESS_MASK, SAMPLER_CLAMP},
    {"ADDRESS_REPEAT", SAMPLER_ADDRESS_MASK, SAMPLER_REPEAT},
    {"ADDRESS_MIRRORED_REPEAT", SAMPLER_ADDRESS_MASK, SAMPLER_MIRRORED_REPEAT},
    {"FILTER_NEAREST", SAMPLER_FILTER_MASK, SAMPLER_NEAREST},
    {"FILTER_LINEAR", SAMPLER_FILTER_MASK, SAMPLER_LINEAR},
};

static size_t order_row(ImageFormat format)
{
    size_t row = 0;
    while (row + 1 < G_N_ELEMENTS(orders) && orders[row].code != format.order)
        row++;
    return row;
}

static size_t channel_row(ImageFormat format)
{
    size_t row = 0;
    while (row + 1 < G_N_ELEMENTS(channels) && channels[row].code != format.channel)
        row++;
    return row;
}

bool image_format_is_known(ImageFormat format)
{
    return orders[order_row(format)].code == format.order &&
           channels[channel_row(format)].code == format.channel;
}

ImageFormat image_format_for(TypeKind pixels)
{
    ImageFormat format = {0};
    image_format_holding(&(Type){.kind = pixels, .size = 4}, 4, pixels, &format);
    return format;
}

bool image_format_holding(const Type *scalar, size_t n_channels, TypeKind pixels,
                          ImageFormat *format)
{
    for (size_t i = 0; i < G_N_ELEMENTS(channels); i++) {
        if (channels[i].stored == scalar->kind && channels[i].size == scalar->size &&
            channels[i].pixels == pixels) {
            format->channel = channels[i].code;
            format->order = n_channels == 1 ? ORDER_R : n_channels == 2 ? ORDER_RG : ORDER_RGBA;
            return n_channels == 1 || n_channels == 2 || n_channels == 4;
        }
    }
    return false;
}

/* Upper-case words without their CL_ or CLK_. */
static GStrv split_names(const char *text)
{
    g_autofree char *upper = g_ascii_strup(text, -1);
    GStrv names = g_strsplit_set(upper, ",|+", -1);
    for (char **name = names; *name; name++) {
        g_strstrip(*name);
        size_t prefix = g_str_has_prefix(*name, "CLK_")  ? 4
                        : g_str_has_prefix(*name, "CL_") ? 3
                                                         : 0;
        memmove(*name, *name + prefix, strlen(*name + prefix) + 1);
    }
    return names;
}

static bool apply_format_name(const char *name, ImageFormat *format)
{
    for (size_t i = 0; i < G_N_ELEMENTS(orders); i++) {
        if (g_str_equal(name, orders[i].name)) {
            format->order = orders[i].code;
            return true;
        }
    }
    for (size_t i = 0; i < G_N_ELEMENTS(channels); i++) {
        if (g_str_equal(name, channels[i].name)) {
            format->channel = channels[i].code;
            return true;
        }
    }
    return false;
}

bool image_format_parse(const char *text, ImageFormat *format, GError **error)
{
    g_auto(GStrv) names = split_names(text);
    for (char **name = names; *name; name++)
        if (!apply_format_name(*name, format))
            return fail(error, STATUS_INPUT_ERROR,
                        "'%s' is no channel order or type that oclude knows; write a format as "
                        "CL_RGBA,CL_UNORM_INT8",
                        *name);
    return true;
}

char *image_format_text(ImageFormat format)
{
    return g_strdup_printf("CL_%s,CL_%s", orders[order_row(format)].name,
                           channels[channel_row(format)].name);
}

Type *image_format_type(ImageFormat format)
{
    size_t row = channel_row(format);
    unsigned count = orders[order_row(format)].channels;
    Type *scalar = type_new(channels[row].stored, channels[row].size);
    return count == 1 ? scalar : type_new_sequence(TYPE_VECTOR, scalar, count);
}

size_t image_format_size(ImageFormat format)
{
    return (size_t)orders[order_row(format)].channels * channels[channel_row(format)].size;
}

TypeKind image_format_pixels(ImageFormat format)
{
    return channels[channel_row(format)].pixels;
}

bool sampler_parse(const char *text, unsigned *sampler, GError **error)
{
    *sampler = SAMPLER_DEFAULT;
    g_auto(GStrv) names = split_names(text);
    for (char **name = names; *name; name++) {
        size_t i = 0;
        while (i < G_N_ELEMENTS(sampler_parts) && !g_str_equal(*name, sampler_parts[i].name))
            i++;
        if (i == G_N_ELEMENTS(sampler_parts))
            return fail(error, STATUS_INPUT_ERROR,
                        "'%s' is no part of a sampler; write one as "
                        "CLK_ADDRESS_CLAMP,CLK_FILTER_LINEAR",
                        *name);
        *sampler = (*sampler & ~sampler_parts[i].mask) | sampler_parts[i].bits;
    }
    return true;
}

char *sampler_text(unsigned sampler)
{
    GString *text = g_string_new(NULL);
    for (size_t i = 0; i < G_N_ELEMENTS(sampler_parts); i++)
        if ((sampler & sampler_parts[i].mask) == sampler_parts[i].bits)
            g_string_append_printf(text, "%sCLK_%s", text->len ? "|" : "", sampler_parts[i].name);
    return g_string_free(text, false);
}
