#include "session/session.h"

#include "compile/command.h"
#include "model/quirks.h"
#include "run/limits.h"

bool session_open(Helpers *helpers, const Job *job, Session *session, GError **error)
{
    *session = (Session){job, helpers, deadline_in(job->time_limit),
                         .builds = g_ptr_array_new_with_free_func((GDestroyNotify)build_free)};
    session->runner = helpers_runner(helpers, job, &session->deadline);
    session->device = runner_choose_device(session->runner, job, error);
    return session->device;
}

bool session_compile(Session *session, GError **error)
{
    session->compiler = compiler_new(session->helpers->toolchain, session->job, session->device,
                                     &session->deadline, error);
    return session->compiler;
}

bool session_list_kernels(Session *session, GError **error)
{
    g_autoptr(GError) failure = NULL;
    if (session_compile(session, &failure))
        return true;
    if (status_of(failure) == STATUS_UNSUPPORTED)
        session->compiler =
            compiler_new(session->helpers->toolchain, session->job, NULL, &session->deadline, NULL);
    return (session->compiler && session->compiler->unit.n_kernels > 1) ||
           fail_with(error, &failure);
}

/* For bench/throughput. */
static void log_builds(const Session *session)
{
    double longest_s = 0;
    for (size_t i = 0; i < session->builds->len; i++) {
        const Build *build = session->builds->pdata[i];
        longest_s = MAX(longest_s, build->program ? build->building_s : 0);
    }
    g_debug("builds of %s: original %.3f s, instrumented %.3f s", session->signature->name,
            session->original->building_s, longest_s);
}

void session_clear(Session *session)
{
    if (session->original)
        log_builds(session);
    g_clear_pointer(&session->builds, g_ptr_array_unref);
    g_free(session->buffers);
    compiler_free(session->unoptimised.compiler);
    compiler_free(session->compiler);
    *session = (Session){0};
}

/* Takes the program, which may be NULL, the source and the options. */
static Build *add_build(Session *session, Program *program, GBytes *source, char *options)
{
    const Program *user = program ? program : session->program;
    Build *build = g_new0(Build, 1);
    *build = (Build){program,
                     {.signature = session->signature,
                      .usage = user->args,
                      .n_usage = session->signature->n_args,
                      .source = source}};
    build->request.options = options;
    g_ptr_array_add(session->builds, build);
    return build;
}

static Plan plan_for(const Session *session, unsigned instruments, Specialisation *specialisation)
{
    Plan plan = compiler_plan(session->compiler, instruments);
    plan.buffers = session->buffers;
    plan.n_buffers = session->n_buffers;
    plan.specialisation = specialisation;
    return plan;
}

static unsigned registers_for_job(const Session *session)
{
    const Job *job = session->job;
    return command_register_limit(session->device,
                                  job->local_dims ? volume(job->geometry.local) : 1);
}

/* Returns whether the build will be quicker for it, and its kernel slower. */
static bool hurry(const Session *session, Build *build)
{
    if (build_is_interpreted(build) || !device_has_quirk(session->device, QUIRK_OPTIMISES_SLOWLY))
        return false;
    g_autofree char *options = build->request.options;
    build->request.options = g_strconcat(options, " -cl-opt-disable", NULL);
    return true;
}

static Build *instrument(Session *session, Compiler *compiler, Plan plan, unsigned registers,
                         GError **error)
{
    Facts *facts = compiler_instrument(compiler, session->signature, &plan, error);
    if (!facts)
        return NULL;
    Job job = compiler_job(compiler);
    Build *build = add_build(
        session, program_new(session->signature, &plan, facts), NULL,
        command_for_printed(&job, session->device, facts->needs_newer_language, registers));
    build_take_text(build);
    return build;
}

bool session_choose_kernel(Session *session, Signature *signature, GError **error)
{
    session->signature = signature;
    Build *general = instrument(session, session->compiler,
                                plan_for(session, compiler_general_instruments(session->job), NULL),
                                registers_for_job(session), error);
    if (!general)
        return false;
    session->general = general;
    session->program = general->program;
    session->original = session->native = session->unoptimised.checked = NULL;
    session->specialised = (Specialised){0};
    runner_forget_builds(session->runner);
    return limits_check_program(session->program, session->device, error);
}

bool session_accept(Session *session, const Launch *launch, GError **error)
{
    if (!limits_check_aliases(session->device, launch, error))
        return false;
    bool differs = false;
    for (size_t i = 0; i < launch->n_bindings; i++)
        differs |= launch->bindings[i].buffer != (session->n_buffers ? session->buffers[i] : i);
    if (!differs)
        return true;
    list_resize(session, buffers, launch->n_bindings);
    for (size_t i = 0; i < launch->n_bindings; i++)
        session->buffers[i] = launch->bindings[i].buffer;
    return session_choose_kernel(session, session->signature, error);
}

bool session_is_in_doubt(const Session *session)
{
    return device_has_quirk(session->device, QUIRK_MISCOMPILES_BARRIERS) &&
           session->program->facts->has_branchy_barriers;
}

static Build *translate(Session *session, const Job *job, GError **error)
{
    Plan plan = plan_for(session, 0, NULL);
    g_autoptr(Facts) facts =
        compiler_instrument(session->compiler, session->signature, &plan, error);
    return facts ? add_build(session, NULL, g_bytes_new(facts->source, strlen(facts->source)),
                             command_for_printed(job, session->device, facts->needs_newer_language,
                                                 registers_for_job(session)))
                 : NULL;
}

Build *session_original(Session *session, GError **error)
{
    Job job = compiler_job(session->compiler);
    if (!session->original && signature_language(session->signature)->is_translated)
        session->original = translate(session, &job, error);
    else if (!session->original)
        session->original = add_build(session, NULL, g_bytes_ref(session->compiler->unit.original),
                                      command_for_original(&job, session->device));
    return session->original;
}

/* Even a driver that takes the source would not run what was counted. */
static bool check_not_emulated(const Session *session, GError **error)
{
    const Facts *facts = session->program->facts;
    if (signature_language(session->signature)->is_translated)
        return true;
    if (facts->sub_group_size)
        return fail(error, STATUS_UNSUPPORTED,
                    "oclude emulates sub-groups of %u here, so %s cannot build the original",
                    facts->sub_group_size, session->device->name);
    if (facts->emulates_collectives)
        return fail(error, STATUS_UNSUPPORTED,
                    "%s lacks the work_group_* functions, and cannot build the original",
                    session->device->name);
    return !facts->emulates_half ||
           fail(error, STATUS_UNSUPPORTED, "%s lacks cl_khr_fp16, and cannot build the original",
                session->device->name);
}

bool session_load(Session *session, Build *build, GError **error)
{
    if (build == session->original && !check_not_emulated(session, error))
        return false;
    bool built = runner_build(session->runner, build, error);
    if (!built && build->reply.log && *build->reply.log)
        error_append(error, ":\n%.2000s", build->reply.log);
    return built;
}

Build *session_load_original(Session *session, GError **error)
{
    Build *original = session_original(session, error);
    return original && session_load(session, original, error) ? original : NULL;
}

bool session_offers_native(const Session *session)
{
    const char *vendor = signature_language(session->signature)->native_vendor;
    return vendor && strstr(session->device->vendor, vendor);
}

bool session_load_native(Session *session, const Launch *launch, GError **error)
{
    GBytes *text = compiler_native_text(session->compiler, session->signature, error);
    if (!text)
        return false;
    Build *build = add_build(session, NULL, text, NULL);
    build->request.is_native = true;
    if (session_load(session, build, error) &&
        runner_time(session->runner, build, launch, (TimeOptions){.kernel_only = true}, &(Times){0},
                    error))
        session->native = build;
    return session->native;
}

Build *session_timed(Session *session, GError **error)
{
    return session->native ? session->native : session_original(session, error);
}

/* The driver reports nothing of a text that its cache has, so a kernel with a new name joins it. */
const char *session_resource_log(Session *session)
{
    const char *option = quirks_resource_option(session->device);
    if (session->native)
        return session->native->reply.log;
    g_autoptr(GError) error = NULL;
    Build *original = option ? session_original(session, &error) : NULL;
    if (!original || !check_not_emulated(session, &error))
        return NULL;
    size_t size = 0;
    const char *source = g_bytes_get_data(original->request.source, &size);
    GString *text = g_string_new_len(source, (gssize)size);
    g_string_append_printf(text, "\n__kernel void oclude_%" G_GINT64_FORMAT "(void) {}\n",
                           g_get_real_time());
    Build *build = add_build(session, NULL, g_string_free_to_bytes(text),
                             g_strjoin(" ", original->request.options, option, NULL));
    return session_load(session, build, &error) ? build->reply.log : NULL;
}

Build *session_build(Session *session, unsigned instruments, Specialisation *specialisation,
                     GError **error)
{
    Build *build =
        instrument(session, session->compiler, plan_for(session, instruments, specialisation),
                   registers_for_job(session), error);
    return build && session_load(session, build, error) ? build : NULL;
}

static Compiler *unoptimised_compiler(Session *session, GError **error)
{
    Unoptimised *unoptimised = &session->unoptimised;
    if (session->job->level == 0)
        return session->compiler;
    if (!unoptimised->compiler) {
        unoptimised->job = *session->compiler->job;
        unoptimised->job.level = 0;
        unoptimised->job.only_bitcode = true;
        unoptimised->compiler = compiler_new_like(session->compiler, &unoptimised->job, error);
    }
    return unoptimised->compiler;
}

Facts *session_prove(Session *session, unsigned instruments, Specialisation *launch, GError **error)
{
    Compiler *compiler = unoptimised_compiler(session, error);
    Plan plan = plan_for(session, instruments | INSTRUMENT_PROOFS, launch);
    return compiler ? compiler_instrument(compiler, session->signature, &plan, error) : NULL;
}

static Build *instrument_unoptimised(Session *session, Plan plan, unsigned registers,
                                     GError **error)
{
    Compiler *compiler = unoptimised_compiler(session, error);
    return compiler ? instrument(session, compiler, plan, registers, error) : NULL;
}

Build *session_checked_build(Session *session, unsigned instruments, uint64_t group_size,
                             bool is_brief, GError **error)
{
    Unoptimised *unoptimised = &session->unoptimised;
    unsigned registers = command_register_limit(session->device, group_size);
    if (unoptimised->checked && unoptimised->instruments == instruments &&
        unoptimised->registers == registers && (is_brief || !unoptimised->is_brief))
        return unoptimised->checked;
    Plan plan = plan_for(session, instruments, NULL);
    if (!plan.has_int64_atomics) {
        error_set(error, STATUS_UNSUPPORTED, NULL, 0, "%s lacks cl_khr_int64_base_atomics",
                  session->device->name);
        return NULL;
    }
    Build *build = instrument_unoptimised(session, plan, registers, error);
    unoptimised->is_brief = build && is_brief && hurry(session, build);
    unoptimised->checked = build && session_load(session, build, error) ? build : NULL;
    unoptimised->instruments = instruments;
    unoptimised->registers = registers;
    return unoptimised->checked;
}

Build *session_unoptimised_general(Session *session, GError **error)
{
    return instrument_unoptimised(
        session, plan_for(session, compiler_general_instruments(session->job), NULL),
        registers_for_job(session), error);
}
