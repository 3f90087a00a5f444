/* Measures a device: latencies, transfers over sizes, and peak rates. */
#pragma once

#include "device.h"

/* `traits` is the device's description. Adds "latency_ms", "transfer_gb_s" and "peak". */
bool measure_device(const Device *device, const json_t *traits, json_t *profile, GError **error);
