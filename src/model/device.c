#include "model/device.h"

const Codec device_info_codec = {
    MEMBERS(DeviceInfo, MEMBER(DeviceInfo, platform_index), MEMBER(DeviceInfo, index),
            MEMBER(DeviceInfo, platform), MEMBER(DeviceInfo, type), MEMBER(DeviceInfo, name),
            MEMBER(DeviceInfo, vendor), MEMBER(DeviceInfo, version), MEMBER(DeviceInfo, driver),
            MEMBER(DeviceInfo, extensions), LIST(DeviceInfo, features),
            MEMBER(DeviceInfo, address_bits), MEMBER(DeviceInfo, little_endian),
            MEMBER(DeviceInfo, compute_units), MEMBER(DeviceInfo, clock_mhz),
            MEMBER(DeviceInfo, max_group_size), ARRAY(DeviceInfo, max_local_size),
            MEMBER(DeviceInfo, global_bytes), MEMBER(DeviceInfo, cache_bytes),
            MEMBER(DeviceInfo, local_bytes), MEMBER(DeviceInfo, constant_bytes),
            MEMBER(DeviceInfo, max_buffer_bytes), MEMBER(DeviceInfo, max_argument_bytes),
            MEMBER(DeviceInfo, buffer_alignment_bits), MEMBER(DeviceInfo, nvidia_generation),
            MEMBER(DeviceInfo, images), MEMBER(DeviceInfo, max_image2d_edge),
            MEMBER(DeviceInfo, max_image2d_height), MEMBER(DeviceInfo, max_image3d_edge),
            MEMBER(DeviceInfo, max_image3d_height), MEMBER(DeviceInfo, max_image3d_depth),
            MEMBER(DeviceInfo, max_image_buffer), MEMBER(DeviceInfo, max_image_layers))};
