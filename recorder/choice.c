#include "choice.h"

#include "log.h"
#include "recording/hash.h"

#include <search.h>
#include <stdlib.h>

/* Of one kernel, whichever handle the program has for it. */
typedef struct {
    uint64_t identity;
    size_t n_shapes;
    uint64_t shapes[MAX_SHAPES];
} SeenShapes;

static void *seen_kernels;

static int by_identity(const void *a, const void *b)
{
    uint64_t first = *(const uint64_t *)a;
    uint64_t second = *(const uint64_t *)b;
    return (first > second) - (first < second);
}

static SeenShapes *shapes_of(const Kernel *kernel)
{
    SeenShapes **node = tfind(&kernel->identity, &seen_kernels, by_identity);
    SeenShapes *seen = node ? *node : calloc(1, sizeof *seen);
    if (node || !seen)
        return seen;
    seen->identity = kernel->identity;
    if (tsearch(seen, &seen_kernels, by_identity))
        return seen;
    free(seen);
    return NULL;
}

static uint64_t shape_of(const SetupEntry *sizes)
{
    return hash_short(sizes->local, sizeof sizes->local,
                      hash_short(sizes->global, sizeof sizes->global, sizes->dims));
}

static Choice choose_by_shape(const Kernel *kernel, const SetupEntry *sizes)
{
    SeenShapes *seen = shapes_of(kernel);
    if (!seen)
        return (Choice){CAPTURE_NO_ROOM};
    uint64_t shape = shape_of(sizes);
    for (size_t i = 0; i < seen->n_shapes; i++)
        if (seen->shapes[i] == shape)
            return (Choice){CAPTURE_SAME_SHAPE};
    if (seen->n_shapes == MAX_SHAPES)
        return (Choice){CAPTURE_MANY_SHAPES};
    seen->shapes[seen->n_shapes++] = shape;
    return (Choice){CAPTURE_KEPT, seen->n_shapes > 1 && shared->n_choices == 0};
}

Choice choose_launch(const Kernel *kernel, const SetupEntry *sizes, uint64_t number)
{
    if (shared->times_only || !log_is_open())
        return (Choice){CAPTURE_TIMES_ONLY};
    bool by_shape = shared->n_choices == 0;
    for (size_t i = 0; i < shared->n_choices; i++) {
        const CaptureChoice *choice = &shared->choices[i];
        if (choice->name != kernel->name)
            continue;
        by_shape |= choice->by_shape;
        if (!choice->by_shape && number >= choice->first && number <= choice->last)
            return (Choice){CAPTURE_KEPT};
    }
    return by_shape ? choose_by_shape(kernel, sizes) : (Choice){CAPTURE_NOT_CHOSEN};
}

void choice_undo(const Kernel *kernel, const SetupEntry *sizes)
{
    SeenShapes *seen = shapes_of(kernel);
    uint64_t shape = shape_of(sizes);
    for (size_t i = 0; seen && i < seen->n_shapes; i++)
        if (seen->shapes[i] == shape)
            seen->shapes[i] = seen->shapes[--seen->n_shapes];
}
