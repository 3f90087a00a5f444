/* Finding, describing and opening devices. */
#pragma once

#include "opencl.h"

typedef struct {
    cl_device_id id;
    cl_context context;
    cl_command_queue queue;
    bool is_cpu;
    unsigned quirks;
} Device;

/* Every device of every platform, with its "platform_index" and "index". */
json_t *device_list(void);
bool device_open(Device *device, unsigned platform, unsigned index, GError **error);
void device_close(Device *device);
