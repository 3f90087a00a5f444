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

void crosscheck_run(Bench *bench, const Trial *probe)
{
    if (bench->needs_machine || bench->is_crosschecked || !bench_is_in_doubt(bench) ||
        deadline_left_s(&bench->deadline) < 4 * runner_building_s(bench->runner))
        return;
    g_autoptr(Program) machine = bench_build(bench, VARIANT_MACHINE, NULL, NULL);
    double patience_s = fmax(deadline_left_s(&bench->deadline) / 8, 1e-3);
    bench->needs_machine =
        machine &&
        !crosscheck_agrees(bench, VARIANT_MACHINE, probe, patience_s, &bench->is_crosschecked) &&
        bench->is_crosschecked;
}
