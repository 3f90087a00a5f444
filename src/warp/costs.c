#include "warp/costs.h"

/* What takes more than two instructions in single precision takes this many times more in double.
 */
#define LONGER_IN_DOUBLE 2.5

/* Instructions per lane in single precision. */
static const double operations[N_OPERATION_KINDS] = {
    [OPERATION_SIMPLE] = 1,
    [OPERATION_ACCESS] = 1,
    [OPERATION_IMAGE_ACCESS] = 2,
    [OPERATION_CONVERSION] = 2,
    [OPERATION_SWITCH] = 2,
    [OPERATION_GLOBAL_ID] = 3,
    [OPERATION_INTEGER_DIVISION] = 20,
    [OPERATION_INTEGER_DIVISION_BY_CONSTANT] = 3,
    [OPERATION_FLOAT_DIVISION] = 6,
    [OPERATION_FLOAT_DIVISION_BY_CONSTANT] = 2,
};

/* The same for OPERATION_MATH; the first row that matches counts. */
static const struct {
    const char *pattern;
    double slots;
} functions[] = {
    {"native_*", 3}, {"half_*", 3},  {"rsqrt", 4},     {"*sqrt", 6}, {"*exp*", 9},
    {"*log*", 22},   {"*pow*", 70},  {"sincos", 40},   {"sin", 24},  {"cos", 24},
    {"mix", 2},      {"*length", 4}, {"*distance", 5}, {"cross", 2}, {"*", 28},
};

static double function_slots(const char *name)
{
    size_t row = 0;
    while (!g_pattern_match_simple(functions[row].pattern, name))
        row++;
    return functions[row].slots;
}

static double operation_slots(const GpuOperation *operation)
{
    double each = operation->kind == OPERATION_MATH ? function_slots(operation->function)
                                                    : operations[operation->kind];
    if (operation->is_loop_overhead)
        each /= UNROLLING;
    return each * operation->count * (operation->is_double && each > 2 ? LONGER_IN_DOUBLE : 1);
}

static EventCost event_cost(const Event *event)
{
    EventCost cost = {0};
    FOR_EACH (operation, event, operations) {
        double slots = operation_slots(operation);
        cost.slots += slots;
        cost.floats += operation->is_float ? slots : 0;
        cost.doubles += operation->is_double ? slots : 0;
    }
    return cost;
}

EventCost cost_in_floats(const Event *event)
{
    EventCost cost = {0};
    FOR_EACH (operation, event, operations) {
        GpuOperation narrow = *operation;
        narrow.is_double = false;
        double slots = operation->changes_precision ? 0 : operation_slots(&narrow);
        cost.slots += slots;
        cost.floats += operation->is_float ? slots : 0;
    }
    return cost;
}

Costs costs_of(const Script *script)
{
    Costs costs = {g_new0(EventCost, script->n_events), g_new0(BlockCost, script->n_blocks)};
    for (size_t node = 0; node < script->n_blocks; node++) {
        const Block *block = &script->blocks[node];
        costs.blocks[node].waits = block->loads.depth / (block->loads.overlap ? UNROLLING : 1);
        for (size_t i = block->first_event; i < block->end_event; i++) {
            costs.events[i] = event_cost(&script->events[i]);
            costs.blocks[node].slots += costs.events[i].slots;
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
