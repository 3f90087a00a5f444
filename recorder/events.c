#include "events.h"

#include "commands.h"
#include "contents.h"
#include "log.h"

#include <stdlib.h>

typedef struct {
    Object object;
    cl_event launch;
} StandIn;

static atomic_long open_user_events;
/* Spares the other events the lock. */
static atomic_long stand_ins;

bool user_events_are_open(void)
{
    return open_user_events > 0;
}

cl_int event_status(cl_event event)
{
    cl_int status = CL_COMPLETE;
    cl_int code = DRIVER(clGetEventInfo, event, CL_EVENT_COMMAND_EXECUTION_STATUS, sizeof status,
                         &status, NULL);
    return code == CL_SUCCESS ? status : code;
}

static void stand_in_free(Object *object)
{
    DRIVER(clReleaseEvent, ((StandIn *)object)->launch);
    free(object);
    stand_ins--;
}

cl_event event_stand_in(cl_event last, cl_event launch)
{
    DRIVER(clRetainEvent, last);
    StandIn *stand_in = last != launch ? malloc(sizeof *stand_in) : NULL;
    if (stand_in) {
        DRIVER(clRetainEvent, launch);
        *stand_in = (StandIn){{last, OBJECT_STAND_IN, stand_in_free}, launch};
        stand_ins++;
        object_add(&stand_in->object);
    }
    return last;
}

static cl_event real_event(cl_event event)
{
    const StandIn *stand_in = stand_ins ? object_find(event, OBJECT_STAND_IN) : NULL;
    return stand_in ? stand_in->launch : event;
}

cl_int hook_clRetainEvent(cl_event event)
{
    if (stand_ins)
        object_retain(event);
    return DRIVER(clRetainEvent, event);
}

cl_int hook_clReleaseEvent(cl_event event)
{
    if (stand_ins)
        object_release(event);
    return DRIVER(clReleaseEvent, event);
}

cl_int hook_clFinish(cl_command_queue queue)
{
    uint64_t begin_ns = now_ns();
    cl_int code = DRIVER(clFinish, queue);
    log_wait(WAIT_FINISH, begin_ns);
    commands_synchronise();
    return code;
}

cl_int hook_clWaitForEvents(cl_uint count, const cl_event *events)
{
    uint64_t begin_ns = now_ns();
    cl_int code = driver_of(count && events ? events[0] : NULL)->clWaitForEvents(count, events);
    log_wait(WAIT_EVENTS, begin_ns);
    commands_synchronise();
    return code;
}

cl_event hook_clCreateUserEvent(cl_context context, cl_int *code)
{
    cl_event event = DRIVER(clCreateUserEvent, context, code);
    open_user_events += event != NULL;
    return event;
}

cl_int hook_clSetUserEventStatus(cl_event event, cl_int status)
{
    cl_int code = DRIVER(clSetUserEventStatus, event, status);
    open_user_events -= code == CL_SUCCESS;
    return code;
}

/* A callback may ask for the times after the program's last release, so a stand-in with one stays.
 */
cl_int hook_clSetEventCallback(cl_event event, cl_int status,
                               void(CL_CALLBACK *callback)(cl_event, cl_int, void *), void *state)
{
    contents_note_callback();
    if (real_event(event) != event)
        hook_clRetainEvent(event);
    return DRIVER(clSetEventCallback, event, status, callback, state);
}

cl_int hook_clGetEventInfo(cl_event event, cl_event_info name, size_t size, void *value,
                           size_t *size_of_value)
{
    cl_event asked = name == CL_EVENT_COMMAND_TYPE ? real_event(event) : event;
    cl_int code = DRIVER(clGetEventInfo, asked, name, size, value, size_of_value);
    if (name == CL_EVENT_COMMAND_EXECUTION_STATUS && value && code == CL_SUCCESS &&
        *(cl_int *)value <= CL_COMPLETE)
        commands_synchronise();
    return code;
}

cl_int hook_clGetEventProfilingInfo(cl_event event, cl_profiling_info name, size_t size,
                                    void *value, size_t *size_of_value)
{
    cl_command_queue handle = NULL;
    DRIVER(clGetEventInfo, event, CL_EVENT_COMMAND_QUEUE, sizeof handle, &handle, NULL);
    recorder_lock();
    const Queue *queue = object_find_locked(handle, OBJECT_QUEUE);
    bool is_hidden = queue && queue->hides_profiling;
    recorder_unlock();
    if (is_hidden)
        return CL_PROFILING_INFO_NOT_AVAILABLE;
    cl_int code =
        DRIVER(clGetEventProfilingInfo, real_event(event), name, size, value, size_of_value);
    contents_note_synchronisation();
    return code;
}
