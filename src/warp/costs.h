/* How many instructions a GPU issues for each kind of operation. They are the same on every GPU;
 * what an instruction takes in time is in the device profile. */
#pragma once
#include "model/trace.h"

/* A short loop is unrolled by so many trips, and if it only reads, waits once for them all. */
#define UNROLLING 4.0

/* Of one run by one warp. */
typedef struct {
    double slots;   /* instructions */
    double floats;  /* those of them that are floating-point arithmetic */
    double doubles; /* those that take the double-precision unit */
} EventCost;

typedef struct {
    double slots;
    double waits; /* for global memory */
} BlockCost;

typedef struct {
    EventCost *events;
    BlockCost *blocks;
} Costs;

/* Of a line, were its doubles floats. */
EventCost cost_in_floats(const Event *event);
Costs costs_of(const Script *script);
void costs_clear(Costs *costs);
