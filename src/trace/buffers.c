#include "trace/buffers.h"

typedef struct {
    size_t home;
    uint64_t start; /* bytes into the buffer */
} Location;

struct Buffers {
    const Facts *facts;
    const Launch *launch;
    Location locations[]; /* per object */
};

static size_t handle_of(const Buffers *buffers, size_t id)
{
    int arg = buffers->facts->objects[id].arg;
    return arg >= 0 && buffers->launch->signature->args[arg].kind == ARG_BUFFER
               ? buffers->launch->bindings[arg].buffer
               : NO_BUFFER;
}

static Location location_of(const Buffers *buffers, size_t id)
{
    size_t handle = handle_of(buffers, id);
    if (handle == NO_BUFFER)
        return (Location){id};
    size_t home = 0;
    while (handle_of(buffers, home) != handle)
        home++;
    return (Location){home, buffers->launch->bindings[buffers->facts->objects[id].arg].offset};
}

Buffers *buffers_new(const Program *program, const Launch *launch)
{
    Buffers *buffers = g_malloc(sizeof(Buffers) + program->facts->n_objects * sizeof(Location));
    buffers->facts = program->facts;
    buffers->launch = launch;
    for (size_t id = 0; id < program->facts->n_objects; id++)
        buffers->locations[id] = location_of(buffers, id);
    return buffers;
}

void buffers_free(Buffers *buffers)
{
    g_free(buffers);
}

uint64_t buffers_locate(const Buffers *buffers, uint64_t address)
{
    size_t id = address_object(address);
    Location location = buffers->locations[id];
    return address - ((uint64_t)(id - location.home) << WITNESS_OFFSET_BITS) + location.start;
}

static uint64_t bytes_of(const Buffers *buffers, size_t id)
{
    const MemoryObject *object = &buffers->facts->objects[id];
    return object->arg < 0 ? object->size : launch_bytes(buffers->launch, object->arg);
}

/* Every argument reaches to the end of its buffer, so the longest one covers the others. */
uint64_t buffers_usable_bytes(const Buffers *buffers, size_t home, Use use)
{
    uint64_t longest = 0;
    for (size_t id = home; id < buffers->facts->n_objects; id++) {
        const MemoryObject *object = &buffers->facts->objects[id];
        bool is_used = (object->read && (use & USE_READ)) || (object->written && (use & USE_WRITE));
        if (is_used && buffers->locations[id].home == home)
            longest = MAX(longest, bytes_of(buffers, id));
    }
    return longest ? longest : bytes_of(buffers, home);
}
