#include "search/crosscheck.h"

#include "run/choose.h"

#include <math.h>
#include <string.h>

bool crosscheck_agrees(Bench *bench, Variant variant, const Trial *probe, double patience_s,
                       bool *ran)
{
    g_autoptr(Trial) second = trial_run_once(bench, probe->launch,
                                             (CountOptions){.variant = variant,
                                                            .fuel = MAX(probe->fuel, 1),
                                                            .probe_shift = probe->probe_shift,
                                                            .patience_s = patience_s,
                                                            .settled = true});
    if (ran)
        *ran = !second->error;
    return trial_is_valid(second) &&
           memcmp(probe->outcome->rows, second->outcome->rows,
                  json_array_size(bench->program->rows) * sizeof(uint64_t)) == 0;
}

bool crosscheck_needs_machine(Bench *bench, const Trial *probe)
{
    if (!device_is_pocl(bench->device) ||
        !json_get_bool(bench->program->facts, "branchy_barriers") ||
        deadline_left_s(bench->deadline) < 4 * runner_building_s(bench->runner))
        return false;
    g_autoptr(Program) machine = bench_build(bench, VARIANT_MACHINE, NULL, NULL);
    bool ran = false;
    return machine &&
           !crosscheck_agrees(bench, VARIANT_MACHINE, probe,
                              fmax(deadline_left_s(bench->deadline) / 8, 1e-3), &ran) &&
           ran;
}
