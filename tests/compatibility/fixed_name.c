/* Preloaded, this gives every device one name. Datasets and tuning logs go on only on a device of
 * the name that began them, and PoCL names its device after the CPU. */
#define CL_TARGET_OPENCL_VERSION 120
#include <CL/cl.h>
#include <dlfcn.h>
#include <string.h>

typedef cl_int DeviceQuery(cl_device_id, cl_device_info, size_t, void *, size_t *);

static const char fixed_name[] = "Stored CPU";

cl_int clGetDeviceInfo(cl_device_id device, cl_device_info param_name, size_t param_value_size,
                       void *param_value, size_t *param_value_size_ret)
{
    if (param_name != CL_DEVICE_NAME) {
        DeviceQuery *real = dlsym(RTLD_NEXT, "clGetDeviceInfo");
        return real(device, param_name, param_value_size, param_value, param_value_size_ret);
    }
    if (param_value && param_value_size < sizeof fixed_name)
        return CL_INVALID_VALUE;
    if (param_value)
        memcpy(param_value, fixed_name, sizeof fixed_name);
    if (param_value_size_ret)
        *param_value_size_ret = sizeof fixed_name;
    return CL_SUCCESS;
}
