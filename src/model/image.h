/* Image formats and samplers, by the names that OpenCL gives them. */
#pragma once

#include "base/status.h"
#include "model/type.h"

/* The values of cl_channel_order and cl_channel_type. */
typedef struct {
    uint32_t order;
    uint32_t channel;
} ImageFormat;

/* Four channels that read_imagef, read_imagei or read_imageui can read. */
ImageFormat image_format_for(TypeKind pixels);
/* The format whose channels are stored as `scalar`; false when there is none. */
bool image_format_holding(const Type *scalar, size_t channels, TypeKind pixels,
                          ImageFormat *format);
/* Changes the parts of `format` that the text names, as in "CL_R,CL_UNORM_INT8". */
bool image_format_parse(const char *text, ImageFormat *format, GError **error);
bool image_format_is_known(ImageFormat format);
char *image_format_text(ImageFormat format);
/* How the host stores one pixel. */
Type *image_format_type(ImageFormat format);
size_t image_format_size(ImageFormat format);
/* What the kernel must read the format as: TYPE_FLOAT, TYPE_INT or TYPE_UINT. */
TypeKind image_format_pixels(ImageFormat format);

/* Samplers are kept in clang's encoding. Drivers differ, so kernels are printed with names. */
enum {
    SAMPLER_NORMALIZED = 1,
    SAMPLER_ADDRESS_MASK = 0xe,
    SAMPLER_ADDRESS_NONE = 0,
    SAMPLER_CLAMP_TO_EDGE = 2,
    SAMPLER_CLAMP = 4,
    SAMPLER_REPEAT = 6,
    SAMPLER_MIRRORED_REPEAT = 8,
    SAMPLER_FILTER_MASK = 0x30,
    SAMPLER_NEAREST = 0x10,
    SAMPLER_LINEAR = 0x20,
    SAMPLER_DEFAULT = SAMPLER_CLAMP_TO_EDGE | SAMPLER_NEAREST,
};

bool sampler_parse(const char *text, unsigned *sampler, GError **error);
/* "CLK_NORMALIZED_COORDS_FALSE|CLK_ADDRESS_CLAMP|CLK_FILTER_NEAREST" */
char *sampler_text(unsigned sampler);
