#include "device.h"

#include "model/quirks.h"

#include <CL/cl_ext.h>

#define MAX_PLATFORMS 32
#define MAX_DEVICES 128

typedef enum { AS_TEXT, AS_NUMBER, AS_FLAG, AS_SIZES, AS_NAMES, AS_VERSIONS } Shape;

/* The name of a member of DeviceInfo, which the compiler checks. */
#define KEY(member) (&#member[0 * offsetof(DeviceInfo, member)])

static const struct {
    const char *key;
    cl_device_info query;
    Shape shape;
    bool is_optional; /* OpenCL 1.2 does not have it */
} properties[] = {
    {KEY(name), CL_DEVICE_NAME, AS_TEXT},
    {KEY(vendor), CL_DEVICE_VENDOR, AS_TEXT},
    {KEY(version), CL_DEVICE_VERSION, AS_TEXT},
    {KEY(driver), CL_DRIVER_VERSION, AS_TEXT},
    {"language", CL_DEVICE_OPENCL_C_VERSION, AS_TEXT},
    {KEY(extensions), CL_DEVICE_EXTENSIONS, AS_TEXT},
    {KEY(features), CL_DEVICE_OPENCL_C_FEATURES, AS_NAMES, true},
    {"languages", CL_DEVICE_OPENCL_C_ALL_VERSIONS, AS_VERSIONS, true},
    {KEY(address_bits), CL_DEVICE_ADDRESS_BITS, AS_NUMBER},
    {KEY(little_endian), CL_DEVICE_ENDIAN_LITTLE, AS_FLAG},
    {KEY(compute_units), CL_DEVICE_MAX_COMPUTE_UNITS, AS_NUMBER},
    {KEY(clock_mhz), CL_DEVICE_MAX_CLOCK_FREQUENCY, AS_NUMBER},
    {KEY(max_group_size), CL_DEVICE_MAX_WORK_GROUP_SIZE, AS_NUMBER},
    {KEY(max_local_size), CL_DEVICE_MAX_WORK_ITEM_SIZES, AS_SIZES},
    {KEY(global_bytes), CL_DEVICE_GLOBAL_MEM_SIZE, AS_NUMBER},
    {KEY(cache_bytes), CL_DEVICE_GLOBAL_MEM_CACHE_SIZE, AS_NUMBER},
    {KEY(local_bytes), CL_DEVICE_LOCAL_MEM_SIZE, AS_NUMBER},
    {KEY(constant_bytes), CL_DEVICE_MAX_CONSTANT_BUFFER_SIZE, AS_NUMBER},
    {KEY(max_buffer_bytes), CL_DEVICE_MAX_MEM_ALLOC_SIZE, AS_NUMBER},
    {KEY(max_argument_bytes), CL_DEVICE_MAX_PARAMETER_SIZE, AS_NUMBER},
    {KEY(buffer_alignment_bits), CL_DEVICE_MEM_BASE_ADDR_ALIGN, AS_NUMBER},
    {KEY(nvidia_generation), CL_DEVICE_COMPUTE_CAPABILITY_MAJOR_NV, AS_NUMBER, true},
    {KEY(images), CL_DEVICE_IMAGE_SUPPORT, AS_FLAG},
    {KEY(max_image2d_edge), CL_DEVICE_IMAGE2D_MAX_WIDTH, AS_NUMBER},
    {KEY(max_image2d_height), CL_DEVICE_IMAGE2D_MAX_HEIGHT, AS_NUMBER},
    {KEY(max_image3d_edge), CL_DEVICE_IMAGE3D_MAX_WIDTH, AS_NUMBER},
    {KEY(max_image3d_height), CL_DEVICE_IMAGE3D_MAX_HEIGHT, AS_NUMBER},
    {KEY(max_image3d_depth), CL_DEVICE_IMAGE3D_MAX_DEPTH, AS_NUMBER},
    {KEY(max_image_buffer), CL_DEVICE_IMAGE_MAX_BUFFER_SIZE, AS_NUMBER},
    {KEY(max_image_layers), CL_DEVICE_IMAGE_MAX_ARRAY_SIZE, AS_NUMBER},
};

static json_t *named_versions(const cl_name_version *entries, size_t count, Shape shape)
{
    json_t *list = json_array();
    for (size_t i = 0; i < count; i++)
        json_array_append_new(
            list, shape == AS_NAMES ? json_text(entries[i].name)
                                    : json_sprintf("CL%u.%u", CL_VERSION_MAJOR(entries[i].version),
                                                   CL_VERSION_MINOR(entries[i].version)));
    return list;
}

/* NULL for what an older driver does not know. */
static json_t *query(cl_device_id device, cl_device_info name, Shape shape)
{
    size_t size = 0;
    if (clGetDeviceInfo(device, name, 0, NULL, &size) != CL_SUCCESS)
        return NULL;
    g_autofree void *data = g_malloc0(size + 3 * sizeof(uint64_t));
    if (clGetDeviceInfo(device, name, size, data, NULL) != CL_SUCCESS)
        return NULL;
    switch (shape) {
    case AS_TEXT:
        return json_text(g_strstrip(data));
    case AS_NUMBER:
        return json_count(*(uint64_t *)data);
    case AS_FLAG:
        return json_boolean(*(cl_bool *)data);
    case AS_SIZES:
        return json_ints(data, 3);
    default:
        return named_versions(data, size / sizeof(cl_name_version), shape);
    }
}

/* NULL if it does not answer what every device must. */
static json_t *describe(cl_platform_id platform, cl_device_id device)
{
    char platform_name[1024] = "";
    cl_device_type type = 0;
    if (clGetPlatformInfo(platform, CL_PLATFORM_NAME, sizeof platform_name, platform_name, NULL) !=
            CL_SUCCESS ||
        clGetDeviceInfo(device, CL_DEVICE_TYPE, sizeof type, &type, NULL) != CL_SUCCESS)
        return NULL;

    g_autoptr(json_t) json = json_object();
    json_put_text(json, "platform", platform_name);
    json_put_text(json, "type",
                  type & CL_DEVICE_TYPE_GPU   ? "gpu"
                  : type & CL_DEVICE_TYPE_CPU ? "cpu"
                                              : "accelerator");
    for (size_t i = 0; i < G_N_ELEMENTS(properties); i++) {
        json_t *value = query(device, properties[i].query, properties[i].shape);
        /* Some drivers without images refuse to state their limits. */
        if (!value && !properties[i].is_optional &&
            !g_str_has_prefix(properties[i].key, "max_image"))
            return NULL;
        json_object_set_new(json, properties[i].key, value);
    }
    return g_steal_pointer(&json);
}

static unsigned list_platforms(cl_platform_id *platforms)
{
    cl_uint count = 0;
    return clGetPlatformIDs(MAX_PLATFORMS, platforms, &count) == CL_SUCCESS
               ? MIN(count, MAX_PLATFORMS)
               : 0;
}

static unsigned list_devices(cl_platform_id platform, cl_device_id *devices)
{
    cl_uint count = 0;
    cl_int code = clGetDeviceIDs(platform, CL_DEVICE_TYPE_ALL, MAX_DEVICES, devices, &count);
    return code == CL_SUCCESS ? MIN(count, MAX_DEVICES) : 0;
}

json_t *device_list(void)
{
    json_t *list = json_array();
    cl_platform_id platforms[MAX_PLATFORMS];
    cl_device_id devices[MAX_DEVICES];
    unsigned n_platforms = list_platforms(platforms);
    for (unsigned p = 0; p < n_platforms; p++) {
        unsigned n_devices = list_devices(platforms[p], devices);
        for (unsigned d = 0; d < n_devices; d++) {
            json_t *json = describe(platforms[p], devices[d]);
            if (!json)
                continue;
            json_put_int(json, "platform_index", p);
            json_put_int(json, "index", d);
            json_array_append_new(list, json);
        }
    }
    return list;
}

bool device_open(Device *device, unsigned platform, unsigned index, GError **error)
{
    cl_platform_id platforms[MAX_PLATFORMS];
    cl_device_id devices[MAX_DEVICES];
    if (platform >= list_platforms(platforms) ||
        index >= list_devices(platforms[platform], devices))
        return fail(error, STATUS_INPUT_ERROR, "device %u of platform %u is gone", index, platform);

    cl_int code = CL_SUCCESS;
    cl_context_properties options[] = {CL_CONTEXT_PLATFORM,
                                       (cl_context_properties)platforms[platform], 0};
    device->id = devices[index];
    cl_device_type type = 0;
    code = clGetDeviceInfo(device->id, CL_DEVICE_TYPE, sizeof type, &type, NULL);
    device->is_cpu = type & CL_DEVICE_TYPE_CPU;
    char name[1024] = "";
    if (code == CL_SUCCESS)
        code = clGetPlatformInfo(platforms[platform], CL_PLATFORM_NAME, sizeof name, name, NULL);
    device->quirks = quirks_of(&(DeviceInfo){.platform = name});
    if (code == CL_SUCCESS)
        device->context = clCreateContext(options, 1, &device->id, NULL, NULL, &code);
    if (code == CL_SUCCESS)
        device->queue =
            clCreateCommandQueue(device->context, device->id, CL_QUEUE_PROFILING_ENABLE, &code);
    return opencl_check(code, "open the device", error);
}

void device_close(Device *device)
{
    g_clear_pointer(&device->queue, clReleaseCommandQueue);
    g_clear_pointer(&device->context, clReleaseContext);
}
