/* The life of a launch or a transfer: logged before the driver gets it, pending while it runs, and
 * harvested for its times once it is complete. The recorder never waits for one. */
#pragma once

#include "queues.h"
#include "recording/format.h"

typedef struct Capture Capture;

typedef struct {
    Queue *queue; /* NULL leaves the command unrecorded */
    CommandEntry entry;
    uint32_t number;
    cl_event event;   /* for the driver to set */
    const void *data; /* the host's side of a read or write, if it is in one piece */
    Capture *capture;
} Enqueuing;

/* Once, after the driver has started. */
void commands_start(void);

void command_begin(Enqueuing *command);
/* Returns `code`. The program gets the event if it asked for one. */
cl_int command_end(Enqueuing *command, cl_int code, cl_event *wanted);
void command_note_creation(uint64_t allocation, size_t bytes, uint64_t begin_ns, const void *data);

/* Of all queues. */
void commands_harvest(void);
/* Before the program learns that a command is complete. */
void commands_synchronise(void);
