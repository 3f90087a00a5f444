#include "objects.h"

#include "log.h"

#include <search.h>
#include <stdlib.h>

static void *objects;

static int by_handle(const void *a, const void *b)
{
    uintptr_t first = (uintptr_t)((const Object *)a)->handle;
    uintptr_t second = (uintptr_t)((const Object *)b)->handle;
    return (first > second) - (first < second);
}

static Object *find(const void *handle)
{
    Object **node = tfind(&(Object){handle}, &objects, by_handle);
    return node ? *node : NULL;
}

static void destroy(Object *object)
{
    if (object && object->destroy)
        object->destroy(object);
    else
        free(object);
}

bool object_add(Object *object)
{
    object->references = 1;
    recorder_lock();
    Object **node = tsearch(object, &objects, by_handle);
    Object *unwanted = !node ? object : *node != object ? *node : NULL;
    if (node)
        *node = object;
    recorder_unlock();
    destroy(unwanted);
    return node;
}

void *object_find_locked(const void *handle, ObjectType type)
{
    Object *object = find(handle);
    return object && object->type == type ? object : NULL;
}

void *object_find(const void *handle, ObjectType type)
{
    recorder_lock();
    void *object = object_find_locked(handle, type);
    recorder_unlock();
    return object;
}

void object_retain(const void *handle)
{
    recorder_lock();
    Object *object = find(handle);
    if (object)
        object->references++;
    recorder_unlock();
}

void object_release(const void *handle)
{
    recorder_lock();
    Object *object = find(handle);
    bool is_last = object && --object->references == 0;
    if (is_last)
        tdelete(object, &objects, by_handle);
    recorder_unlock();
    if (is_last)
        destroy(object);
}
