#include "timeline/hosts.h"

ProcessDevices *devices_of_processes(const Recording *recording)
{
    ProcessDevices *used = g_new0(ProcessDevices, recording->n_processes);
    for (size_t i = 0; i < recording->n_processes; i++)
        used[i] = (ProcessDevices){0, NO_INDEX};
    for (uint32_t device = 0; device < recording->n_devices; device++)
        FOR_EACH (queue, recording, queues)
            if (queue->device == device && used[queue->process].last != device)
                used[queue->process] = (ProcessDevices){used[queue->process].count + 1, device};
    return used;
}
