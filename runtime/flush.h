/* Pushes a kernel's data out of the device's caches, by going over a larger buffer. */
#pragma once

#include "device.h"

typedef struct {
    size_t bytes; /* 0: it does nothing */
    cl_kernel kernel;
    cl_mem memory;
} Flusher;

bool flusher_prepare(Flusher *flusher, const Device *device, size_t bytes, GError **error);
void flusher_clear(Flusher *flusher);
/* Waits for the queue, and then flushes; `spent_ms` gets the wall time of that second part. */
bool flusher_run(const Flusher *flusher, const Device *device, double *spent_ms, GError **error);
