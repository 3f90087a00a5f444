#include "compile/compiler.h"

#include "compile/attempts.h"
#include "compile/cache.h"
#include "compile/guess/completion.h"
#include "compile/guess/guess.h"
#include "compile/kernel_names.h"
#include "compile/request.h"
#include "compile/source.h"
#include "model/quirks.h"

#include <glib/gstdio.h>

/* From these weights on, a driver needs about a second more for a kernel than for an interpreter.
 */
#define CPU_LARGE_WEIGHT 8000
#define GPU_LARGE_WEIGHT 2000

void compiler_free(Compiler *compiler)
{
    if (!compiler)
        return;

    g_clear_pointer(&compiler->source, g_bytes_unref);
    unit_clear(&compiler->unit);
    if (compiler->guessed) {
        completed_job_clear(&compiler->completed);
        g_ptr_array_unref(compiler->guessed);
    }
    g_free(compiler->key);
    g_free(compiler);
}

static bool ask_helper(Compiler *compiler, const Operation *operation, const void *request,
                       void *reply, GError **error)
{
    return toolchain_ask(compiler->toolchain, operation, request, reply, compiler->deadline, error);
}

static char *file_checksum(const char *path)
{
    g_autofree char *contents = NULL;
    size_t size = 0;
    if (!g_file_get_contents(path, &contents, &size, NULL))
        return NULL;
    return g_compute_checksum_for_data(G_CHECKSUM_SHA256, (guchar *)contents, size);
}

static bool same_file(const char *a, const char *b)
{
    GStatBuf first;
    GStatBuf second;
    return g_stat(a, &first) == 0 && g_stat(b, &second) == 0 && first.st_dev == second.st_dev &&
           first.st_ino == second.st_ino;
}

/* Whether the directive would still find the same file, with the same contents. */
static bool include_is_current(const Include *include, GStrv folders)
{
    const char *name = include->name;
    const char *path = include->path;
    const char *includer = include->includer;
    g_autofree char *beside = includer ? g_path_get_dirname(includer) : g_strdup(folders[0]);
    for (int i = -1; !g_path_is_absolute(name) && (i < 0 || folders[i]); i++) {
        g_autofree char *candidate = g_build_filename(i < 0 ? beside : folders[i], name, NULL);
        if (same_file(candidate, path))
            break;
        if (g_file_test(candidate, G_FILE_TEST_IS_REGULAR))
            return false;
    }
    g_autofree char *checksum = file_checksum(path);
    return g_strcmp0(checksum, include->checksum) == 0;
}

static bool unit_is_current(const Job *job, const Unit *unit)
{
    FOR_EACH (include, unit, includes) {
        g_auto(GStrv) folders = request_include_folders(job, include->part);
        if (!include_is_current(include, folders))
            return false;
    }
    return !unit->is_volatile;
}

/* A mended unit can depend on more of the job than the strict request holds. */
static char *mended_key(const Job *job, const char *strict_key)
{
    g_autofree char *kernel = g_strescape(job->kernel ? job->kernel : "", NULL);
    g_autoptr(json_t) ingredients = json_pack("[ssb]", strict_key, kernel, job->is_lenient);
    return cache_key(ingredients);
}

static bool recall(Compiler *compiler, const char *key)
{
    unit_clear(&compiler->unit);
    return toolchain_recall(compiler->toolchain, &compile_operation, key,
                            compiler->job->ignore_cache, &compiler->unit) &&
           unit_is_current(compiler->job, &compiler->unit);
}

static bool compile(Compiler *compiler, GError **error)
{
    const Job *job = compiler->job;
    g_autoptr(SourceRequest) request =
        request_new(compiler, (Dialect){job->language, ALLOW_DEVICE}, error);
    if (!request)
        return false;
    g_autofree char *strict = toolchain_key(&compile_operation, request);
    g_autofree char *mended = mended_key(job, strict);
    bool is_opaque = command_is_opaque(job, request->command[0]);
    compiler->was_cached =
        !is_opaque &&
        ((recall(compiler, strict) && (!kernel_name_is_instance(job->kernel) ||
                                       kernel_names_have(&compiler->unit, job->kernel))) ||
         recall(compiler, mended));
    if (!compiler->was_cached && !attempts_compile(compiler, request, error))
        return false;

    Unit *unit = &compiler->unit;
    compiler->key = g_strdup(unit->is_mended ? mended : strict);
    unit->is_volatile |= is_opaque;
    /* A header may have changed while clang was reading it. */
    if (!compiler->was_cached && unit_is_current(job, unit))
        toolchain_store(compiler->toolchain, &compile_operation, compiler->key, unit);
    return true;
}

/* Takes the options. */
static bool compile_with(Compiler *compiler, GPtrArray *options, GError **error)
{
    compiler->completed = completed_job(compiler->job, options);
    g_autoptr(GBytes) source = compiler->source;
    compiler->source = completed_source(source, options);
    compiler->guessed = options;
    compiler->job = &compiler->completed;
    g_clear_pointer(&compiler->key, g_free);
    if (compile(compiler, error))
        return true;
    error_append(error, "\nThis is with the guesses");
    for (size_t i = 0; i < options->len; i++)
        error_append(error, " %s", (char *)options->pdata[i]);
    return false;
}

/* A unit of CUDA keeps the kernels that have errors, as refused ones. */
static bool lacks_kernel(const Compiler *compiler)
{
    const Signature *wanted =
        kernel_names_find(&compiler->unit, compiler->job, compiler->job->kernel, NULL);
    FOR_EACH (kernel, &compiler->unit, kernels)
        if (kernel->refusal.status == STATUS_COMPILE_ERROR && (!wanted || kernel == wanted))
            return true;
    return !compiler->unit.n_kernels;
}

static bool compile_or_guess(Compiler *compiler, GError **error)
{
    const Job *job = compiler->job;
    g_autoptr(GError) failure = NULL;
    bool lacks_names = compile(compiler, &failure) ? job->guesses && lacks_kernel(compiler)
                                                   : status_of(failure) == STATUS_COMPILE_ERROR;
    if (lacks_names && !job->linked && (job->guesses || job_language(job) == LANGUAGE_OPENCL)) {
        g_autoptr(GPtrArray) options = job->guesses ? guess_options(compiler) : NULL;
        if (options && options->len)
            return compile_with(compiler, g_steal_pointer(&options), error);
        if (!options && error)
            guess_explain(compiler, &failure);
    }
    return !failure || fail_with(error, &failure);
}

Compiler *compiler_new(Toolchain *toolchain, const Job *job, const DeviceInfo *device,
                       const Deadline *deadline, GError **error)
{
    if (!job_check_language(job, error))
        return NULL;
    g_autoptr(Compiler) compiler = g_new0(Compiler, 1);
    *compiler = (Compiler){toolchain, job, device, deadline,
                           .source = job->source ? g_bytes_ref(job->source)
                                                 : source_read(job->files, error)};
    if (!compiler->source)
        return NULL;
    g_autoptr(GBytes) own = compiler->source;
    g_autoptr(GBytes) kept = source_without_headers(job->omitted_headers, own);
    compiler->source = source_after(job->declarations, job->preludes, kept);
    return compile_or_guess(compiler, error) ? g_steal_pointer(&compiler) : NULL;
}

Compiler *compiler_new_like(const Compiler *first, const Job *job, GError **error)
{
    g_autoptr(Compiler) compiler = g_new0(Compiler, 1);
    *compiler = (Compiler){first->toolchain, job, first->device, first->deadline,
                           g_bytes_ref(first->source)};
    return compile(compiler, error) ? g_steal_pointer(&compiler) : NULL;
}

Job compiler_job(const Compiler *compiler)
{
    Job job = *compiler->job;
    job.language = compiler->unit.language ? compiler->unit.language : job.language;
    return job;
}

Signature *compiler_find_kernel(const Compiler *compiler, const char *name, GError **error)
{
    Signature *kernel = kernel_names_find(&compiler->unit, compiler->job, name, error);
    return kernel ? signature_number_inputs(kernel) : NULL;
}

static unsigned emulated_sub_group_size(const Compiler *compiler)
{
    if (compiler->job->sub_group_size)
        return compiler->job->sub_group_size;
    return device_has_sub_groups(compiler->device) && compiler->unit.allowance < ALLOW_EXTENSIONS
               ? 0
               : DEFAULT_SUB_GROUP_SIZE;
}

static uint64_t interpret_from(const DeviceInfo *device)
{
    const char *setting = g_getenv("OCLUDE_INTERPRET_FROM");
    if (setting)
        return g_ascii_strtoull(setting, NULL, 10);
    return !device ? 0 : device_is_cpu(device) ? CPU_LARGE_WEIGHT : GPU_LARGE_WEIGHT;
}

Plan compiler_plan(const Compiler *compiler, unsigned instruments)
{
    const DeviceInfo *device = compiler->device;
    if (compiler->job->has_graph && (instruments & INSTRUMENT_TABLES))
        instruments |= INSTRUMENT_GRAPH;
    return (Plan){instruments,
                  quirks_of(device),
                  device_has(device, "cl_khr_int64_base_atomics"),
                  .emulates_half = !device_has(device, "cl_khr_fp16"),
                  .emulates_collectives = !device_has_collectives(device),
                  .sub_group_size = emulated_sub_group_size(compiler),
                  .max_group_size = device ? device->max_group_size : 0,
                  .interpret_from = interpret_from(device)};
}

unsigned compiler_general_instruments(const Job *job)
{
    return INSTRUMENTS_COUNTING | (job->unchecked ? 0 : INSTRUMENTS_CHECKING);
}

Facts *compiler_instrument(Compiler *compiler, Signature *signature, const Plan *plan,
                           GError **error)
{
    return compiler_instrument_from(compiler, compiler->unit.bitcode, signature, plan, error);
}

Facts *compiler_instrument_from(Compiler *compiler, GBytes *bitcode, Signature *signature,
                                const Plan *plan, GError **error)
{
    if (!signature_check(signature, error))
        return NULL;
    const Operation *operation = &instrument_operation;
    BitcodeRequest request = {bitcode, signature, *plan};
    g_autofree char *key = toolchain_key(operation, &request);
    g_autoptr(Facts) facts = g_new0(Facts, 1);
    if (toolchain_recall(compiler->toolchain, operation, key, compiler->job->ignore_cache, facts))
        return g_steal_pointer(&facts);
    if (!ask_helper(compiler, operation, &request, facts, error))
        return NULL;
    toolchain_store(compiler->toolchain, operation, key, facts);
    return g_steal_pointer(&facts);
}

static GBytes *ask_for_text(Compiler *compiler, const Operation *operation, const void *request,
                            GError **error)
{
    TextReply reply = {0};
    ask_helper(compiler, operation, request, &reply, error);
    return reply.text;
}

static GBytes *ask_about_source(Compiler *compiler, const Operation *operation, GError **error)
{
    const Unit *unit = &compiler->unit;
    Dialect dialect = {compiler_job(compiler).language, unit->allowance, unit->is_mended};
    g_autoptr(SourceRequest) request = request_new(compiler, dialect, error);
    return request ? ask_for_text(compiler, operation, request, error) : NULL;
}

GBytes *compiler_preprocess(Compiler *compiler, GError **error)
{
    return ask_about_source(compiler, &preprocess_operation, error);
}

GBytes *compiler_dump_ast(Compiler *compiler, GError **error)
{
    return ask_about_source(compiler, &dump_ast_operation, error);
}

GBytes *compiler_disassemble(Compiler *compiler, GError **error)
{
    return ask_for_text(compiler, &disassemble_operation, &(BitcodeRequest){compiler->unit.bitcode},
                        error);
}

GBytes *compiler_excerpt(Compiler *compiler, GBytes *bitcode, Signature **kernels, size_t count,
                         GError **error)
{
    g_autofree const char **symbols = g_new0(const char *, count + 1);
    for (size_t i = 0; i < count; i++)
        symbols[i] = signature_symbol(kernels[i]);
    return ask_for_text(compiler, &excerpt_operation, &(ExcerptRequest){bitcode, (GStrv)symbols},
                        error);
}

GBytes *compiler_native_text(Compiler *compiler, const Signature *signature, GError **error)
{
    g_autoptr(SourceRequest) request =
        request_new(compiler, (Dialect){compiler->job->language}, error);
    if (!request)
        return NULL;
    g_free(request->mending.kernel);
    request->mending.kernel = g_strdup(signature->name);
    return ask_for_text(compiler, &native_operation, request, error);
}
