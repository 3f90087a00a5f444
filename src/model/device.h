/* What oclude needs to know of an OpenCL device. Members are named as `oclude device` names them.
 */
#pragma once

#include "base/codec.h"

typedef struct {
    unsigned platform_index;
    unsigned index;
    char *platform;
    char *type; /* gpu, cpu or accelerator */
    char *name;
    char *vendor;
    char *version;
    char *driver;
    char *extensions;
    char **features;
    size_t n_features;
    unsigned address_bits;
    bool little_endian;
    unsigned compute_units;
    unsigned clock_mhz;
    uint64_t max_group_size;
    uint64_t max_local_size[3];
    uint64_t global_bytes;
    uint64_t cache_bytes;
    uint64_t local_bytes;
    uint64_t constant_bytes;
    uint64_t max_buffer_bytes;
    uint64_t max_argument_bytes;
    uint64_t buffer_alignment_bits; /* of the start of a sub-buffer */
    unsigned nvidia_generation;
    bool images;
    uint64_t max_image2d_edge;
    uint64_t max_image2d_height;
    uint64_t max_image3d_edge;
    uint64_t max_image3d_height;
    uint64_t max_image3d_depth;
    uint64_t max_image_buffer;
    uint64_t max_image_layers;
} DeviceInfo;
DECLARE_CODEC(DeviceInfo, device_info)

static inline bool device_is_cpu(const DeviceInfo *device)
{
    return g_str_equal(device->type, "cpu");
}
