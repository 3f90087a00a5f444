/* Meetings: places where work-items wait for each other. */
#pragma once

#include "ir/cfg.h"
#include "ir/kernel.h"
#include "ir/subgroups.h"

/* Lanes meet if their keys are equal. A key is an Attendance, above this many bits of a number. */
#define MEETING_NUMBER_BITS 28

/* One meeting of lanes. */
typedef struct {
    Place place;
    Attendance attendance;
    unsigned function;  /* what the others must have called, for ATTEND_NAMED */
    LLVMValueRef mask;  /* i64 */
    LLVMValueRef value; /* an integer of up to 64 bits, which the others can read; may be NULL */
    bool orders_memory;
} LaneMeeting;

/* Builds it where the builder stands, and returns the lanes that came, as an i64. The values can be
 * read until the next meeting. */
LLVMValueRef meetings_build(Kernel *kernel, LaneMeeting meeting);
/* Whether the barrier stands for a meeting of lanes. */
bool meetings_is_of_lanes(LLVMValueRef barrier);
/* Makes each of `barriers` a stop of the state machine. */
void meetings_make_stops(Kernel *kernel, const Cfg *cfg, GPtrArray *barriers);
