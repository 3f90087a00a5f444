#include "contents.h"

#include <string.h>

/* Stays in a core's cache from being cleared until it is filled. */
#define SLICE_BYTES (512 << 10)

typedef struct {
    const Launch *launch;
    size_t arg;
    uint64_t first; /* in elements, like the next two */
    uint64_t count;
    uint64_t per_slice;
    uint8_t *data;
    int next_slice;
} Work;

static void *make_slices(void *shared)
{
    Work *work = shared;
    size_t size = launch_element_size(work->launch, work->arg);
    for (uint64_t at = 0;
         (at = g_atomic_int_add(&work->next_slice, 1) * work->per_slice) < work->count;) {
        uint64_t count = MIN(work->per_slice, work->count - at);
        memset(work->data + at * size, 0, count * size);
        launch_fill(work->launch, work->arg, work->first + at, count, work->data + at * size);
    }
    return NULL;
}

void contents_make(const Launch *launch, size_t arg, uint64_t offset, uint64_t bytes, uint8_t *data)
{
    size_t size = launch_element_size(launch, arg);
    Work work = {launch, arg, offset / size, bytes / size, MAX(SLICE_BYTES / size, 1)};
    work.data = data;
    g_autoptr(GPtrArray) helpers = g_ptr_array_new();
    while (helpers->len + 1 < MIN(g_get_num_processors(), bytes / SLICE_BYTES / 2))
        g_ptr_array_add(helpers, g_thread_new("fill", make_slices, &work));
    make_slices(&work);
    for (size_t i = 0; i < helpers->len; i++)
        g_thread_join(helpers->pdata[i]);
}

bool contents_are_zeros(const Launch *launch, size_t arg)
{
    const Arg *declared = &launch->signature->args[arg];
    for (size_t i = 0; i < declared->leaves->len; i++) {
        const Fill *fill = &launch->fills[declared->first_input + i];
        if (fill->kind != FILL_NONE && !fill_is_zeros(fill))
            return false;
    }
    return !binding_has_base(&launch->bindings[arg]);
}
