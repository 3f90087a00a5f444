/* What the recorder knows of the program's handles, for as long as the program holds them. The
 * driver's objects are never wrapped, so functions without a hook get what they expect. */
#pragma once

#include <stdbool.h>
#include <stddef.h>

typedef enum {
    OBJECT_QUEUE,
    OBJECT_MEMORY,
    OBJECT_SAMPLER,
    OBJECT_PROGRAM,
    OBJECT_KERNEL,
    OBJECT_STAND_IN,
} ObjectType;

/* The first member of each type's struct. */
typedef struct Object {
    const void *handle;
    ObjectType type;
    void (*destroy)(struct Object *); /* called without the lock; NULL for free() */
    size_t references;
} Object;

/* These take the lock. An object that is found lasts for the call that the program gave it to. */
bool object_add(Object *object);
void *object_find(const void *handle, ObjectType type);
void object_retain(const void *handle);
/* Before the driver's release, after which it may give the handle out again. */
void object_release(const void *handle);

/* For a caller with the lock. */
void *object_find_locked(const void *handle, ObjectType type);

#define REFERENCE_HOOKS(kind, type)                                                                \
    cl_int hook_clRetain##kind(type handle)                                                        \
    {                                                                                              \
        object_retain(handle);                                                                     \
        return DRIVER(clRetain##kind, handle);                                                     \
    }                                                                                              \
    cl_int hook_clRelease##kind(type handle)                                                       \
    {                                                                                              \
        object_release(handle);                                                                    \
        return DRIVER(clRelease##kind, handle);                                                    \
    }
