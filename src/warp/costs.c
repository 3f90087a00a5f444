#include "warp/costs.h"

typedef struct {
    double slots;
    double specials;     /* among them */
    double double_slots; /* where it has doubles; 0 for LONGER_IN_DOUBLE times the first */
} Cost;

#define LONGER_IN_DOUBLE 1.75
/* Of a warp's instructions, those that need the result of the one before; and the further steps for
 * which some results take longer. */
#define DEPENDENT_SHARE 0.6
#define DOUBLE_STEPS 1.2
#define SPECIAL_STEPS 4.0
/* A compiler joins some integer instructions, and gives products to the floating-point unit. */
#define INTEGER_SHARE 0.75
#define LONGER_IN_64_BITS 2.0

/* Instructions per lane. */
static const Cost operations[N_OPERATION_KINDS] = {
    [OPERATION_SIMPLE] = {1, 0, 1},
    [OPERATION_BRANCH] = {1},
    [OPERATION_ACCESS] = {1},
    [OPERATION_IMAGE_ACCESS] = {2},
    [OPERATION_CONVERSION] = {1, 1, 1},
    [OPERATION_INTEGER_TO_FLOAT] = {1, 0, 4},
    [OPERATION_EXTREME] = {1, 0, 4},
    [OPERATION_SWITCH] = {2},
    [OPERATION_GLOBAL_ID] = {3},
    [OPERATION_INTEGER_DIVISION] = {16, 2},
    [OPERATION_INTEGER_DIVISION_BY_CONSTANT] = {4},
    [OPERATION_INTEGER_DIVISION_AGAIN] = {6},
    [OPERATION_FLOAT_DIVISION] = {7, 1, 14},
    [OPERATION_FLOAT_DIVISION_BY_CONSTANT] = {2, 0, 14},
};

/* The same for OPERATION_MATH; the first row that matches counts. */
static const struct {
    const char *pattern;
    Cost cost;
} functions[] = {
    {"native_*", {3, 1}},   {"half_*", {3, 1}},      {"rsqrt", {4, 1, 10}}, {"*sqrt", {4, 1, 15}},
    {"*exp2", {4, 1, 22}},  {"*exp*", {10, 1, 22}},  {"*log*", {28}},       {"pown", {8}},
    {"*pow*", {96, 2}},     {"sincos", {48, 1}},     {"sin", {33, 1}},      {"cos", {33, 1}},
    {"tanh", {19, 2, 40}},  {"atan2", {39, 2}},      {"mix", {2, 0, 2}},    {"radians", {1, 0, 1}},
    {"degrees", {1, 0, 1}}, {"*length", {4}},        {"*distance", {5}},    {"*normalize", {5}},
    {"cross", {2, 0, 2}},   {"smoothstep", {12, 1}}, {"fract", {4, 1}},     {"*", {28, 1}},
};

static Cost cost_of(const GpuOperation *operation)
{
    size_t row = 0;
    while (operation->kind == OPERATION_MATH &&
           !g_pattern_match_simple(functions[row].pattern, operation->function))
        row++;
    return operation->kind == OPERATION_MATH ? functions[row].cost : operations[operation->kind];
}

static bool takes_integer_unit(const GpuOperation *operation)
{
    OperationKind kind = operation->kind;
    return !operation->is_float && !operation->is_double && kind != OPERATION_BRANCH &&
           kind != OPERATION_ACCESS && kind != OPERATION_IMAGE_ACCESS &&
           kind != OPERATION_CONVERSION;
}

static void add_operation(EventCost *sum, const GpuOperation *operation)
{
    Cost cost = cost_of(operation);
    double times = operation->count / (operation->is_loop_overhead ? UNROLLING : 1);
    double slots = cost.slots * (operation->is_long ? LONGER_IN_64_BITS : 1);
    if (operation->is_double)
        slots = cost.double_slots ? cost.double_slots : cost.slots * LONGER_IN_DOUBLE;
    sum->slots += times * slots;
    sum->floats += operation->is_float ? times * slots : 0;
    sum->integers += takes_integer_unit(operation) ? INTEGER_SHARE * times * slots : 0;
    sum->doubles += operation->is_double ? times * slots : 0;
    sum->specials += times * cost.specials;
}

static EventCost event_cost(const Event *event)
{
    EventCost cost = {0};
    FOR_EACH (operation, event, operations)
        add_operation(&cost, operation);
    return cost;
}

EventCost cost_in_floats(const Event *event)
{
    EventCost cost = {0};
    FOR_EACH (operation, event, operations) {
        GpuOperation narrow = *operation;
        narrow.is_double = false;
        if (!operation->changes_precision)
            add_operation(&cost, &narrow);
    }
    return cost;
}

double cost_steps(const EventCost *cost)
{
    return DEPENDENT_SHARE * cost->slots + DOUBLE_STEPS * cost->doubles +
           SPECIAL_STEPS * cost->specials;
}

Costs costs_of(const Script *script)
{
    Costs costs = {g_new0(EventCost, script->n_events), g_new0(BlockCost, script->n_blocks)};
    for (size_t node = 0; node < script->n_blocks; node++) {
        const Block *block = &script->blocks[node];
        BlockCost *cost = &costs.blocks[node];
        *cost = (BlockCost){.waits = block->loads.depth,
                            .local_waits = block->loads.local_depth,
                            .batch = block->loads.batch};
        for (size_t i = block->first_event; i < block->end_event; i++) {
            costs.events[i] = event_cost(&script->events[i]);
            cost->slots += costs.events[i].slots;
            cost->steps += cost_steps(&costs.events[i]);
            cost->stores |= script->events[i].writes && script->events[i].space == SPACE_GLOBAL;
            cost->barriers += script->events[i].kind == EVENT_BARRIER;
        }
    }
    return costs;
}

void costs_clear(Costs *costs)
{
    g_free(costs->events);
    g_free(costs->blocks);
    *costs = (Costs){0};
}
