#include "search/bench.h"

#include "compile/command.h"
#include "run/choose.h"
#include "run/limits.h"
#include "search/trial.h"

static void drop_program(Bench *bench)
{
    g_clear_pointer(&bench->faulty, trial_free);
    g_clear_pointer(&bench->lean, program_free);
    g_clear_pointer(&bench->given, given_free);
    g_clear_pointer(&bench->program, program_free);
}

void bench_clear(Bench *bench)
{
    drop_program(bench);
    compiler_free(bench->compiler);
    *bench = (Bench){0};
}

bool bench_instrument(Bench *bench, json_t *signature, GError **error)
{
    g_autoptr(json_t) facts =
        compiler_instrument(bench->compiler, signature, compiler_form(bench->job, VARIANT_GENERAL),
                            bench->needs_machine, NULL, error);
    if (!facts)
        return false;
    Program *program = program_new(signature, facts);
    drop_program(bench);
    bench->program = program;
    runner_declare(bench->runner, program);
    return limits_check_program(program, bench->device, error);
}

bool bench_is_in_doubt(const Bench *bench)
{
    return device_is_pocl(bench->device) &&
           json_get_bool(bench->program->facts, "branchy_barriers");
}

bool bench_load(Bench *bench, Variant variant, const Program *program, json_t **reply,
                GError **error)
{
    g_autoptr(json_t) source =
        program ? json_raw(json_get_text(program->facts, "source"))
                : json_incref(json_object_get(bench->compiler->unit, "original"));
    g_autofree char *options =
        program ? command_for_printed(bench->job, bench->device,
                                      json_get_bool(program->facts, "needs_newer_language"))
                : command_for_original(bench->job);
    bool built = runner_build(bench->runner, variant, program, source, options, reply, error);
    const char *log = json_get_text(*reply, "log");
    if (!built && log && *log)
        error_append(error, ":\n%.2000s", log);
    return built;
}

Program *bench_build(Bench *bench, Variant variant, json_t *launch, GError **error)
{
    json_t *signature = bench->program->signature->json;
    /* A tape gets no crosscheck, and its few work-groups can afford the form that needs none. */
    bool as_machine = variant == VARIANT_MACHINE || bench->needs_machine ||
                      (variant != VARIANT_LEAN && bench_is_in_doubt(bench));
    g_autoptr(json_t) facts = compiler_instrument(
        bench->compiler, signature, compiler_form(bench->job, variant), as_machine, launch, error);
    if (!facts)
        return NULL;
    g_autoptr(Program) program = program_new(signature, facts);
    g_autoptr(json_t) reply = NULL;
    return bench_load(bench, variant, program, &reply, error) ? g_steal_pointer(&program) : NULL;
}
