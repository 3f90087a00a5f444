/* Which device -p and -d mean. */
#pragma once

#include "base/status.h"
#include "model/device.h"
#include "model/job.h"

typedef struct {
    DeviceInfo *devices;
    size_t n_devices;
    json_t *descriptions; /* all that the drivers say of each, for `oclude device` */
} DeviceList;

DeviceList *device_list_new(json_t *descriptions);
void device_list_free(DeviceList *list);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(DeviceList, device_list_free)

/* Borrowed from the list. */
const DeviceInfo *device_choose(const DeviceList *list, const Job *job, GError **error);
/* "-p 0 -d 0  cpu  NAME (PLATFORM)" */
void device_append_line(GString *text, const DeviceInfo *device);
