/* Measures a device: latencies, transfers over sizes, and peak rates. */
#pragma once

#include "device.h"
#include "model/device.h"

/* Adds "latency_ms", "transfer_gb_s" and "peak", and for a GPU what fit.h does. */
bool measure_device(const Device *device, const DeviceInfo *traits, json_t *profile,
                    GError **error);
