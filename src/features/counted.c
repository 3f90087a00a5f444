#include "features/counted.h"

#include <math.h>

uint64_t counted_static_total(const Facts *facts)
{
    uint64_t total = 0;
    FOR_EACH (row, facts, rows)
        total += row->size;
    return total;
}

Grewe counted_grewe(const Program *program, const Launch *launch)
{
    Grewe grewe = {program->facts->grewe, .group_size = volume(launch->geometry.local)};
    for (size_t i = 0; i < launch->signature->n_args; i++)
        if (arg_is_transferred(&launch->signature->args[i]))
            grewe.transfer_bytes +=
                launch_bytes(launch, i) * (program->args[i].is_input + program->args[i].is_output);
    return grewe;
}

static int larger_first(const void *a, const void *b)
{
    return (*(const double *)a < *(const double *)b) - (*(const double *)a > *(const double *)b);
}

/* How many of the largest counts it takes to make 90% of their sum. */
static int64_t covering_most(GArray *counts)
{
    g_array_sort(counts, larger_first);
    double total = 0;
    for (size_t i = 0; i < counts->len; i++)
        total += g_array_index(counts, double, i);
    int64_t needed = 0;
    for (double sum = 0; needed < counts->len && 10 * sum < 9 * total; needed++)
        sum += g_array_index(counts, double, needed);
    return needed;
}

/* AIWC has one opcode for all loads, and one for all stores. */
static int64_t major_opcodes(const Counts *counts)
{
    g_autoptr(GArray) opcodes = counts_by_name(counts, METRIC_INSTRUCTIONS);
    g_autoptr(GArray) merged = g_array_new(false, false, sizeof(double));
    double loads = 0;
    double stores = 0;
    for (size_t i = 0; i < opcodes->len; i++) {
        NamedCount opcode = g_array_index(opcodes, NamedCount, i);
        if (g_str_has_prefix(opcode.name, "load "))
            loads += opcode.mean;
        else if (g_str_has_prefix(opcode.name, "store "))
            stores += opcode.mean;
        else
            g_array_append_val(merged, opcode.mean);
    }
    g_array_append_val(merged, loads);
    g_array_append_val(merged, stores);
    return covering_most(merged);
}

static double sum_over_rows(const Program *program, const Outcome *outcome, Metric metric)
{
    double sum = 0;
    for (size_t row = 0; row < program->facts->n_rows; row++)
        sum += (double)outcome->rows[row] * (double)row_amount(&program->facts->rows[row], metric);
    return sum;
}

AiwcCounted counted_aiwc(const Program *program, const Outcome *outcome, const Counts *counts)
{
    g_autoptr(GArray) branches = g_array_new(false, false, sizeof(double));
    int64_t most_lanes = 0;
    for (size_t i = 0; i < program->facts->n_rows; i++) {
        const Row *row = &program->facts->rows[i];
        double runs = (double)outcome->rows[i];
        most_lanes = MAX(most_lanes, runs > 0 ? (int64_t)row->most_lanes : 0);
        if (runs > 0 && row_amount(row, METRIC_BRANCHES))
            g_array_append_val(branches, runs);
    }
    double total = outcome->instructions;
    double mean = sum_over_rows(program, outcome, METRIC_LANES) / total;
    double variance = sum_over_rows(program, outcome, METRIC_SQUARED_LANES) / total - mean * mean;
    return (AiwcCounted){
        .opcodes_90 = major_opcodes(counts),
        .work_items = outcome->items,
        .barriers = (int64_t)sum_over_rows(program, outcome, METRIC_BARRIERS),
        .reads = (int64_t)sum_over_rows(program, outcome, METRIC_READS),
        .writes = (int64_t)sum_over_rows(program, outcome, METRIC_WRITES),
        .max_simd_width = most_lanes,
        .mean_simd_width = mean,
        .sd_simd_width = sqrt(fmax(variance, 0)),
        .branch_instructions = branches->len,
        .branch_instructions_90 = covering_most(branches),
    };
}
