/* What the findings need to know about the host's processes and threads. */
#pragma once

#include "recording/recording.h"

typedef struct {
    uint32_t count;
    uint32_t last; /* NO_INDEX without one */
} ProcessDevices;

/* For each process, the devices that it made queues for. The caller frees it. */
ProcessDevices *devices_of_processes(const Recording *recording);

/* Tells a thread from all others of the recording. */
static inline void *thread_key(uint32_t process, uint32_t thread)
{
    return GSIZE_TO_POINTER((uint64_t)process << 32 | thread);
}
