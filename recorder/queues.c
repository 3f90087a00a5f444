#include "queues.h"

#include "commands.h"
#include "log.h"

#include <pthread.h>
#include <stdlib.h>
#include <string.h>

#define TEXT_BYTES 512
#define MAX_PROPERTIES 64
#define MAX_DEVICES 256

Queue *queues;

static void release(Object *object)
{
    recorder_lock();
    ((Queue *)object)->is_released = true;
    recorder_unlock();
    commands_harvest();
}

static uint64_t index_in_platform(cl_device_id device)
{
    cl_platform_id platform = NULL;
    cl_device_id devices[MAX_DEVICES];
    cl_uint count = 0;
    DRIVER(clGetDeviceInfo, device, CL_DEVICE_PLATFORM, sizeof platform, &platform, NULL);
    if (platform)
        DRIVER(clGetDeviceIDs, platform, CL_DEVICE_TYPE_ALL, MAX_DEVICES, devices, &count);
    for (cl_uint i = 0; i < count && i < MAX_DEVICES; i++)
        if (devices[i] == device)
            return i;
    return 0;
}

static void log_queue(uint64_t id, cl_command_queue_properties properties, cl_device_id device)
{
    static const cl_device_info names[] = {CL_DEVICE_NAME, CL_DEVICE_VENDOR, CL_DEVICE_VERSION,
                                           CL_DRIVER_VERSION};
    char texts[4 * TEXT_BYTES] = "";
    size_t size = 0;
    for (size_t i = 0; i < 4; i++) {
        DRIVER(clGetDeviceInfo, device, names[i], TEXT_BYTES - 1, texts + size, NULL);
        size += strlen(texts + size) + 1;
    }
    QueueEntry entry = {id, properties, 0, index_in_platform(device)};
    DRIVER(clGetDeviceInfo, device, CL_DEVICE_TYPE, sizeof entry.device_type, &entry.device_type,
           NULL);
    log_entry(ENTRY_QUEUE, &entry, sizeof entry, texts, size);
}

static Queue *adopt(cl_command_queue handle, bool hides_profiling)
{
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    cl_device_id device = NULL;
    cl_command_queue_properties properties = 0;
    if (!handle || DRIVER(clGetCommandQueueInfo, handle, CL_QUEUE_DEVICE, sizeof device, &device,
                          NULL) != CL_SUCCESS)
        return NULL;
    DRIVER(clGetCommandQueueInfo, handle, CL_QUEUE_PROPERTIES, sizeof properties, &properties,
           NULL);
    Queue *queue = calloc(1, sizeof *queue);
    if (!queue)
        return NULL;
    pthread_once(&once, commands_start);
    *queue = (Queue){{handle, OBJECT_QUEUE, release},
                     new_id(),
                     hides_profiling,
                     properties & CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE};
    log_queue(queue->id, properties & ~(hides_profiling ? CL_QUEUE_PROFILING_ENABLE : 0), device);
    recorder_lock();
    queue->next = queues;
    queues = queue;
    recorder_unlock();
    return object_add(&queue->object) ? queue : NULL;
}

/* An extension's function may have made it. */
Queue *queue_find(cl_command_queue handle)
{
    Queue *queue = object_find(handle, OBJECT_QUEUE);
    return queue ? queue : adopt(handle, false);
}

cl_command_queue hook_clCreateCommandQueue(cl_context context, cl_device_id device,
                                           cl_command_queue_properties properties, cl_int *code)
{
    cl_command_queue handle =
        DRIVER(clCreateCommandQueue, context, device, properties | CL_QUEUE_PROFILING_ENABLE, code);
    adopt(handle, !(properties & CL_QUEUE_PROFILING_ENABLE));
    return handle;
}

cl_command_queue hook_clCreateCommandQueueWithProperties(cl_context context, cl_device_id device,
                                                         const cl_queue_properties *given,
                                                         cl_int *code)
{
    cl_queue_properties list[MAX_PROPERTIES + 3] = {CL_QUEUE_PROPERTIES};
    size_t count = 0;
    for (size_t used = 2; given && given[count] && count < MAX_PROPERTIES; count += 2) {
        size_t place = given[count] == CL_QUEUE_PROPERTIES ? 0 : (used += 2) - 2;
        memcpy(list + place, given + count, 2 * sizeof *list);
    }
    if (count == MAX_PROPERTIES || (list[1] & (CL_QUEUE_ON_DEVICE | CL_QUEUE_PROFILING_ENABLE))) {
        cl_command_queue handle =
            DRIVER(clCreateCommandQueueWithProperties, context, device, given, code);
        adopt(handle, false);
        return handle;
    }
    list[1] |= CL_QUEUE_PROFILING_ENABLE;
    cl_command_queue handle =
        DRIVER(clCreateCommandQueueWithProperties, context, device, list, code);
    Queue *queue = adopt(handle, true);
    size_t size = (count + 1) * sizeof *given;
    if (queue && given && (queue->properties = malloc(size))) {
        memcpy(queue->properties, given, size);
        queue->properties_size = size;
    }
    return handle;
}

cl_int hook_clGetCommandQueueInfo(cl_command_queue handle, cl_command_queue_info name, size_t size,
                                  void *value, size_t *size_of_value)
{
    const Queue *queue = object_find(handle, OBJECT_QUEUE);
    bool hides = queue && queue->hides_profiling;
    if (hides && name == CL_QUEUE_PROPERTIES_ARRAY &&
        DRIVER(clGetCommandQueueInfo, handle, name, 0, NULL, &(size_t){0}) == CL_SUCCESS) {
        if (value && size < queue->properties_size)
            return CL_INVALID_VALUE;
        if (value && queue->properties)
            memcpy(value, queue->properties, queue->properties_size);
        if (size_of_value)
            *size_of_value = queue->properties_size;
        return CL_SUCCESS;
    }
    cl_int code = DRIVER(clGetCommandQueueInfo, handle, name, size, value, size_of_value);
    if (hides && name == CL_QUEUE_PROPERTIES && value && code == CL_SUCCESS)
        *(cl_command_queue_properties *)value &= ~CL_QUEUE_PROFILING_ENABLE;
    return code;
}

REFERENCE_HOOKS(CommandQueue, cl_command_queue)
