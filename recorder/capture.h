/* Copies of a launch's memory, before and after it.
 *
 * The copies are commands of the launch's own queue, chained by events: the program's wait list,
 * the copies before, the launch, the copies after. So they wait for nothing that the launch does
 * not, and hold in a queue that is out of order too. */
#pragma once

#include "kernels.h"
#include "opencl.h"

typedef struct Capture Capture;

/* Needs the lock. NULL, with the reason in `state`, if the launch cannot be captured. */
Capture *capture_new(const Kernel *kernel, bool is_spare, CaptureState *state);
/* Returns the event that the launch must wait for in place of the list; NULL to keep the list. */
cl_event capture_before(Capture *capture, cl_command_queue queue, cl_uint n_waits,
                        const cl_event *waits);
void capture_name_command(Capture *capture, uint32_t command);
void capture_after(Capture *capture, cl_command_queue queue, cl_event launch);
cl_event capture_last_event(const Capture *capture);

/* Both free it. The first stores what has arrived, once the last event has ended. The second is for
 * a launch that the driver refused, and takes NULL. */
void capture_finish(Capture *capture);
void capture_abandon(Capture *capture);
