/* How many instructions a GPU issues for each kind of operation. They are the same on every GPU;
 * what an instruction takes in time is in the device profile. */
#pragma once
#include "model/trace.h"

/* A short loop is unrolled by so many trips, and if it only reads, waits once for them all. */
#define UNROLLING 4.0

/* Of one run by one warp. */
typedef struct {
    double slots;    /* instructions */
    double floats;   /* those of them that are floating-point arithmetic */
    double integers; /* those that take the unit for integers and logic */
    double doubles;  /* those that take the double-precision unit */
    double specials; /* and the unit for roots, logarithms and conversions */
} EventCost;

typedef struct {
    double slots;
    double waits; /* for global memory */
    double local_waits;
    double barriers;
    bool stores;    /* to global memory */
    double steps;   /* see cost_steps */
    unsigned batch; /* trips of its loop that wait together */
} BlockCost;

typedef struct {
    EventCost *events;
    BlockCost *blocks;
} Costs;

/* Of a line, were its doubles floats. */
EventCost cost_in_floats(const Event *event);
/* How long one warp takes for them alone, in instructions that each wait for the one before. */
double cost_steps(const EventCost *cost);
Costs costs_of(const Script *script);
void costs_clear(Costs *costs);
