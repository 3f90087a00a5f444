/* The program's queues. Each gets profiling, which is hidden from a program that did not ask. */
#pragma once

#include "objects.h"
#include "opencl.h"

typedef struct Pending Pending;

typedef struct Queue {
    Object object;
    uint64_t id;
    bool hides_profiling;
    bool is_out_of_order;
    cl_queue_properties *properties; /* as the program listed them, if it did */
    size_t properties_size;

    /* The lock guards the rest. */
    struct Queue *next;
    Pending *oldest; /* commands whose times are still to come */
    Pending *newest;
    unsigned since_harvest;
    bool is_harvested; /* by some thread, just now */
    bool is_released;
} Queue;

/* All that the program holds, or that have commands pending. The lock guards the list. */
extern Queue *queues;

/* NULL for a handle that is no queue. */
Queue *queue_find(cl_command_queue handle);
