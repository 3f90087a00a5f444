#include "capture.h"

#include "budget.h"
#include "events.h"
#include "log.h"

#include <stdlib.h>
#include <string.h>
#include <time.h>

/* How long the copies before a launch may hold it up. If they arrive by then, they reach the disk
 * before a kernel can crash the process. */
#define PATIENCE_NS 250000000
#define GLANCE_NS 50000

typedef struct {
    Block *blocks;
    cl_event last; /* of the chain of copies; NULL without any */
    CaptureState state;
    bool is_stored;
} Side;

/* Where an argument's memory goes. */
typedef struct {
    Memory memory;
    size_t block; /* NO_BLOCK for an argument without contents */
    size_t offset;
    bool is_covered; /* by the copy of another argument */
} Piece;

#define NO_BLOCK SIZE_MAX

struct Capture {
    uint32_t command;
    uint64_t promised_bytes; /* of the budget */
    Side before;
    Side after;
    size_t n_blocks;
    size_t n_pieces;
    Piece pieces[];
};

static bool has_contents(const Memory *memory)
{
    return memory->argument.kind == ARGUMENT_BUFFER || memory->argument.kind == ARGUMENT_IMAGE;
}

static bool still_exists(const Memory *memory)
{
    Memory found = {0};
    const Memory *now = !memory->is_shared
                            ? object_find_locked(memory->object.handle, OBJECT_MEMORY)
                        : shared_memory_find(memory->object.handle, &found) ? &found
                                                                            : NULL;
    return now && now->id == memory->id;
}

static CaptureState check_arguments(const Kernel *kernel)
{
    for (size_t i = 0; i < kernel->n_arguments; i++) {
        const Memory *memory = &kernel->arguments[i].memory;
        if (memory->argument.kind == ARGUMENT_UNSET || memory->argument.kind == ARGUMENT_OTHER ||
            (has_contents(memory) && !still_exists(memory)))
            return CAPTURE_ODD_ARGUMENT;
    }
    return kernel->is_indirect ? CAPTURE_INDIRECT : CAPTURE_KEPT;
}

static bool comes_before(const ArgumentEntry *a, const ArgumentEntry *b)
{
    return a->object != b->object   ? a->object < b->object
           : a->offset != b->offset ? a->offset < b->offset
                                    : a->size > b->size;
}

/* Arguments that overlap in one allocation share a block. */
static void lay_out(Capture *capture)
{
    Block *blocks = capture->before.blocks;
    ArgumentEntry span = {0};
    for (;;) {
        Piece *next = NULL;
        for (Piece *piece = capture->pieces; piece < capture->pieces + capture->n_pieces; piece++)
            if (piece->block == NO_BLOCK && has_contents(&piece->memory) &&
                (!next || comes_before(&piece->memory.argument, &next->memory.argument)))
                next = piece;
        if (!next)
            return;
        const ArgumentEntry *range = &next->memory.argument;
        if (range->object != span.object || range->offset >= span.offset + span.size) {
            span = (ArgumentEntry){.object = range->object, .offset = range->offset};
            capture->n_blocks++;
        }
        next->block = capture->n_blocks - 1;
        next->offset = range->offset - span.offset;
        next->is_covered = next->offset + range->size <= span.size;
        span.size = next->is_covered ? span.size : next->offset + range->size;
        blocks[next->block].size = capture->after.blocks[next->block].size = span.size;
    }
}

static void free_data(const Capture *capture, Side *side)
{
    for (size_t i = 0; side->blocks && i < capture->n_blocks; i++) {
        free(side->blocks[i].data);
        side->blocks[i].data = NULL;
    }
}

static void capture_free(Capture *capture)
{
    budget_give_back(capture->promised_bytes);
    Side *sides[] = {&capture->before, &capture->after};
    for (size_t i = 0; i < 2; i++) {
        if (sides[i]->last)
            DRIVER(clReleaseEvent, sides[i]->last);
        free_data(capture, sides[i]);
        free(sides[i]->blocks);
    }
    free(capture);
}

Capture *capture_new(const Kernel *kernel, bool is_spare, CaptureState *state)
{
    if ((*state = check_arguments(kernel)) != CAPTURE_KEPT)
        return NULL;
    size_t count = kernel->n_arguments;
    Capture *capture = calloc(1, sizeof *capture + count * sizeof(Piece));
    *state = CAPTURE_NO_ROOM;
    if (!capture)
        return NULL;
    capture->n_pieces = count;
    for (size_t i = 0; i < count; i++)
        capture->pieces[i] = (Piece){kernel->arguments[i].memory, NO_BLOCK};
    capture->before.blocks = calloc(count + 1, sizeof(Block));
    capture->after.blocks = calloc(count + 1, sizeof(Block));
    if (capture->before.blocks && capture->after.blocks) {
        lay_out(capture);
        *state = budget_promise(capture->before.blocks, capture->n_blocks, is_spare,
                                &capture->promised_bytes);
    }
    if (*state == CAPTURE_KEPT)
        return capture;
    capture_free(capture);
    return NULL;
}

typedef struct {
    cl_command_queue queue;
    cl_uint n_waits; /* for the first link */
    const cl_event *waits;
    cl_event last;
    cl_event next; /* for the driver to set */
} Chain;

#define LINK(chain, name, ...)                                                                     \
    add_link(chain,                                                                                \
             DRIVER(name, (chain)->queue, __VA_ARGS__, (chain)->last ? 1 : (chain)->n_waits,       \
                    (chain)->last ? &(chain)->last : (chain)->waits, &(chain)->next))

static bool add_link(Chain *chain, cl_int code)
{
    if (code != CL_SUCCESS)
        return false;
    if (chain->last)
        DRIVER(clReleaseEvent, chain->last);
    chain->last = chain->next;
    return true;
}

/* What the host may not read is first copied on the device. */
static bool read_through_copy(Chain *chain, const Memory *memory, void *data)
{
    static const size_t origin[3];
    cl_mem handle = (cl_mem)memory->object.handle;
    size_t size = memory->argument.size;
    cl_context context = NULL;
    DRIVER(clGetMemObjectInfo, handle, CL_MEM_CONTEXT, sizeof context, &context, NULL);
    cl_mem copy = DRIVER(clCreateBuffer, context, CL_MEM_READ_WRITE, size, NULL, NULL);
    if (!copy)
        return false;
    bool is_read = (memory->argument.kind == ARGUMENT_IMAGE
                        ? LINK(chain, clEnqueueCopyImageToBuffer, handle, copy, origin,
                               memory->image.extent, 0)
                        : LINK(chain, clEnqueueCopyBuffer, handle, copy, 0, 0, size)) &&
                   LINK(chain, clEnqueueReadBuffer, copy, CL_FALSE, 0, size, data);
    DRIVER(clReleaseMemObject, copy);
    return is_read;
}

static bool read_memory(Chain *chain, const Memory *memory, void *data)
{
    static const size_t origin[3];
    cl_mem handle = (cl_mem)memory->object.handle;
    size_t size = memory->argument.size;
    if (memory->is_shared)
        return LINK(chain, clEnqueueSVMMemcpy, CL_FALSE, data, memory->object.handle, size);
    if (memory->is_unreadable)
        return read_through_copy(chain, memory, data);
    if (memory->argument.kind == ARGUMENT_IMAGE)
        return LINK(chain, clEnqueueReadImage, handle, CL_FALSE, origin, memory->image.extent, 0, 0,
                    data);
    return LINK(chain, clEnqueueReadBuffer, handle, CL_FALSE, 0, size, data);
}

static void enqueue_copies(const Capture *capture, Side *side, Chain chain)
{
    for (size_t i = 0; i < capture->n_blocks && side->state == CAPTURE_KEPT; i++)
        if (!block_allocate(&side->blocks[i]))
            side->state = CAPTURE_NO_ROOM;
    for (size_t i = 0; i < capture->n_pieces && side->state == CAPTURE_KEPT; i++) {
        const Piece *piece = &capture->pieces[i];
        if (piece->block != NO_BLOCK && !piece->is_covered &&
            !read_memory(&chain, &piece->memory, side->blocks[piece->block].data + piece->offset))
            side->state = CAPTURE_UNREADABLE;
    }
    side->last = chain.last;
}

static cl_int status_of_copies(const Side *side)
{
    return side->last ? event_status(side->last) : CL_COMPLETE;
}

/* Once its copies have ended. */
static void store(Capture *capture, Side *side)
{
    if (side->state == CAPTURE_KEPT && status_of_copies(side) != CL_COMPLETE)
        side->state = CAPTURE_UNREADABLE;
    if (side->state == CAPTURE_KEPT)
        side->state = budget_store(side->blocks, capture->n_blocks, &capture->promised_bytes);
    side->is_stored = true;
    free_data(capture, side);
}

static void log_side(const Capture *capture, const Side *side)
{
    MemoryPlace *places = calloc(capture->n_pieces + 1, sizeof *places);
    for (size_t i = 0; places && i < capture->n_pieces; i++) {
        const Piece *piece = &capture->pieces[i];
        if (piece->block != NO_BLOCK)
            places[i] = (MemoryPlace){side->blocks[piece->block].hash,
                                      side->blocks[piece->block].size, piece->offset};
    }
    CaptureEntry entry = {capture->command, side == &capture->after,
                          places ? side->state : CAPTURE_NO_ROOM};
    if (side->last)
        DRIVER(clGetEventProfilingInfo, side->last, CL_PROFILING_COMMAND_END,
               sizeof entry.copied_ns, &entry.copied_ns, NULL);
    log_entry(ENTRY_CAPTURE, &entry, sizeof entry, places,
              entry.state == CAPTURE_KEPT ? capture->n_pieces * sizeof *places : 0);
    free(places);
}

cl_event capture_before(Capture *capture, cl_command_queue queue, cl_uint n_waits,
                        const cl_event *waits)
{
    uint64_t begin_ns = now_ns();
    Side *side = &capture->before;
    enqueue_copies(capture, side, (Chain){queue, n_waits, waits});
    if (!user_events_are_open()) {
        DRIVER(clFlush, queue);
        while (status_of_copies(side) > CL_COMPLETE && now_ns() - begin_ns < PATIENCE_NS)
            nanosleep(&(struct timespec){0, GLANCE_NS}, NULL);
    }
    if (status_of_copies(side) <= CL_COMPLETE)
        store(capture, side);
    log_wait(WAIT_RECORDER, begin_ns);
    return status_of_copies(side) < CL_COMPLETE ? NULL : side->last;
}

void capture_name_command(Capture *capture, uint32_t command)
{
    capture->command = command;
    if (capture->before.is_stored)
        log_side(capture, &capture->before);
}

void capture_after(Capture *capture, cl_command_queue queue, cl_event launch)
{
    capture->after.state = capture->before.state;
    DRIVER(clRetainEvent, launch);
    enqueue_copies(capture, &capture->after, (Chain){queue, .last = launch});
}

cl_event capture_last_event(const Capture *capture)
{
    return capture->after.last;
}

void capture_finish(Capture *capture)
{
    uint64_t begin_ns = now_ns();
    if (!capture->before.is_stored) {
        store(capture, &capture->before);
        log_side(capture, &capture->before);
    }
    if (capture->before.state == CAPTURE_KEPT) {
        store(capture, &capture->after);
        log_side(capture, &capture->after);
    }
    capture_free(capture);
    log_wait(WAIT_RECORDER, begin_ns);
}

void capture_abandon(Capture *capture)
{
    if (!capture)
        return;
    /* The driver may yet write to these. */
    if (status_of_copies(&capture->before) > CL_COMPLETE)
        capture->before.blocks = NULL;
    capture_free(capture);
}
