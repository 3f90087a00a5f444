#include "profile/crosscheck.h"

#include "compile/command.h"
#include "run/choose.h"
#include "run/limits.h"

/* Without guards a launch cannot be probed, and the state machine is slow. */
#define MAX_UNCHECKED_ITEMS 65536
#define MAX_SECONDS 3600
/* The second runner has buffers of its own. */
#define MAX_BYTES (UINT64_C(1) << 31)

static Trial *probe(Bench bench, const Trial *trial)
{
    const json_t *facts = bench.program->facts;
    g_autoptr(json_t) source = json_raw(json_get_text(facts, "source"));
    g_autofree char *options =
        command_for_printed(bench.job, bench.device, json_get_bool(facts, "needs_newer_language"));
    runner_declare(bench.runner, bench.program);
    if (!runner_build(bench.runner, false, source, options, NULL, NULL))
        return NULL;
    g_autoptr(Trial) probed =
        trial_run(&bench, launch_copy(trial->launch),
                  (Allowances){trial->fuel, trial->fuel, UINT64_MAX, .whole = bench.job->unchecked,
                               .warm_up = true});
    return probed->error ? NULL : g_steal_pointer(&probed);
}

static bool is_needed(const Bench *bench, const Trial *trial)
{
    return device_is_pocl(bench->device) &&
           json_get_bool(bench->program->facts, "branchy_barriers") &&
           limits_global_bytes(trial->launch) <= MAX_BYTES &&
           (!bench->job->unchecked ||
            volume(trial->launch->geometry.global) <= MAX_UNCHECKED_ITEMS);
}

json_t *crosscheck(const Bench *bench, Compiler *compiler, const Trial *trial)
{
    if (!is_needed(bench, trial))
        return NULL;
    json_t *signature = bench->program->signature->json;
    g_autoptr(json_t) facts = compiler_instrument(
        compiler, signature, bench->job->unchecked ? "counted machine" : "guarded machine", NULL);
    if (!facts)
        return NULL;
    g_autoptr(Program) machine = program_new(signature, facts);

    /* A runner of its own, since the first holds the outputs that may be saved. */
    Deadline deadline = deadline_in(CLAMP(deadline_left_s(bench->deadline) / 4, 1e-3, MAX_SECONDS));
    g_autoptr(Runner) runner = runner_new(&deadline);
    if (!runner_choose_device(runner, bench->job, NULL))
        return NULL;
    Bench second = *bench;
    second.runner = runner;
    g_autoptr(Trial) printed = probe(second, trial);
    second.program = machine;
    g_autoptr(Trial) stepped = printed ? probe(second, trial) : NULL;
    bool differ = stepped && (!trial_is_valid(stepped) ||
                              memcmp(printed->outcome->rows, stepped->outcome->rows,
                                     json_array_size(machine->rows) * sizeof(uint64_t)) != 0);
    return differ ? g_steal_pointer(&facts) : NULL;
}
