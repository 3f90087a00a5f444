#include "session/crosscheck.h"

#include <math.h>
#include <string.h>

bool crosscheck_agrees(Session *session, Build *build, const Trial *probe, double patience_s,
                       bool *ran)
{
    g_autoptr(Trial) second = trial_run_once(session, build, probe->launch,
                                             (CountOptions){.fuel = MAX(probe->fuel, 1),
                                                            .probe_shift = probe->probe_shift,
                                                            .patience_s = patience_s,
                                                            .settled = true});
    if (ran)
        *ran = !second->error;
    return trial_is_valid(second) &&
           memcmp(probe->outcome->rows, second->outcome->rows,
                  session->program->facts->n_rows * sizeof(uint64_t)) == 0;
}

void crosscheck_run(Session *session, const Trial *probe)
{
    if (session->needs_state_machine || session->is_crosschecked || !session_is_in_doubt(session) ||
        deadline_left_s(&session->deadline) < 4 * runner_building_s(session->runner))
        return;
    Build *machine = session_build(
        session, compiler_general_instruments(session->job) | INSTRUMENT_STATE_MACHINE, NULL, NULL);
    double patience_s = fmax(deadline_left_s(&session->deadline) / 8, 1e-3);
    session->needs_state_machine =
        machine &&
        !crosscheck_agrees(session, machine, probe, patience_s, &session->is_crosschecked) &&
        session->is_crosschecked;
}
