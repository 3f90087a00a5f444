#include "compile/compiler.h"

#include "compile/cache.h"
#include "compile/command.h"
#include "compile/source.h"
#include "model/quirks.h"

#include <glib/gstdio.h>

void compiler_free(Compiler *compiler)
{
    if (!compiler)
        return;

    g_clear_pointer(&compiler->source, g_bytes_unref);
    unit_clear(&compiler->unit);
    g_free(compiler->key);
    g_free(compiler);
}

static bool ask_helper(Compiler *compiler, const Operation *operation, const void *request,
                       void *reply, GError **error)
{
    return toolchain_ask(compiler->toolchain, operation, request, reply, compiler->deadline, error);
}

static SourceRequest *clang_request(const Compiler *compiler, Allowance allowance, GError **error)
{
    GStrv command = command_for_clang(compiler->job, compiler->device, allowance, error);
    if (!command)
        return NULL;
    g_autofree char *identity = cache_program_identity(command[0]);
    g_autofree char *environment = command_environment();
    SourceRequest request = {command, g_strconcat(identity, environment, NULL),
                             g_bytes_ref(compiler->source),
                             g_strdupv((GStrv)compiler->job->definitions->pdata),
                             compiler->job->only_bitcode || !compiler->device};
    if (!request.definitions)
        request.definitions = g_new0(char *, 1);
    return g_memdup2(&request, sizeof request);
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
    g_auto(GStrv) folders = command_include_folders(job);
    FOR_EACH (include, unit, includes)
        if (!include_is_current(include, folders))
            return false;
    return !unit->is_volatile;
}

/* clang's errors cannot tell a mistake from a feature that the device lacks; a second try can. */
static bool compile_allowing_more(Compiler *compiler, GError **error)
{
    for (Allowance allowance = ALLOW_EMULATED; compiler->device && allowance <= ALLOW_ALL;
         allowance++) {
        if (allowance == ALLOW_EMULATED && !g_str_equal(compiler->job->language, "CL3.0") &&
            !compiler->job->clang)
            continue;
        g_autoptr(SourceRequest) request = clang_request(compiler, allowance, NULL);
        if (!request || !ask_helper(compiler, &compile_operation, request, &compiler->unit, NULL))
            continue;
        if (allowance == ALLOW_EMULATED) {
            g_clear_error(error);
            compiler->unit.is_emulated = true;
            return true;
        }
        unit_clear(&compiler->unit);
        g_autofree char *lacking = device_lacks(compiler->device);
        (*error)->code = STATUS_UNSUPPORTED;
        error_append(error, "\nThe source is valid, but needs one of these, which %s lacks: %s",
                     compiler->device->name, lacking);
    }
    return false;
}

static bool compile(Compiler *compiler, GError **error)
{
    g_autoptr(SourceRequest) request = clang_request(compiler, ALLOW_DEVICE, error);
    if (!request)
        return false;
    Unit *unit = &compiler->unit;
    const char *key = compiler->key = toolchain_key(&compile_operation, request);
    bool is_opaque = command_is_opaque(compiler->job, request->command[0]);
    compiler->was_cached = !is_opaque &&
                           toolchain_recall(compiler->toolchain, &compile_operation, key,
                                            compiler->job->ignore_cache, unit) &&
                           unit_is_current(compiler->job, unit);
    if (compiler->was_cached)
        return true;
    unit_clear(unit);

    g_autoptr(GError) failure = NULL;
    if (!ask_helper(compiler, &compile_operation, request, unit, &failure) &&
        !(status_of(failure) == STATUS_COMPILE_ERROR && compile_allowing_more(compiler, &failure)))
        return fail_with(error, &failure);
    unit->is_volatile |= is_opaque;
    /* A header may have changed while clang was reading it. */
    if (unit_is_current(compiler->job, unit))
        toolchain_store(compiler->toolchain, &compile_operation, key, unit);
    return true;
}

Compiler *compiler_new(Toolchain *toolchain, const Job *job, const DeviceInfo *device,
                       const Deadline *deadline, GError **error)
{
    g_autoptr(Compiler) compiler = g_new0(Compiler, 1);
    *compiler = (Compiler){toolchain, job, device, deadline,
                           .source = job->source ? g_bytes_ref(job->source)
                                                 : source_read(job->files, error)};
    return compiler->source && compile(compiler, error) ? g_steal_pointer(&compiler) : NULL;
}

Compiler *compiler_new_like(const Compiler *first, const Job *job, GError **error)
{
    g_autoptr(Compiler) compiler = g_new0(Compiler, 1);
    *compiler = (Compiler){first->toolchain, job, first->device, first->deadline,
                           g_bytes_ref(first->source)};
    return compile(compiler, error) ? g_steal_pointer(&compiler) : NULL;
}

Signature *compiler_find_kernel(const Compiler *compiler, const char *name, GError **error)
{
    const char *file = source_name(compiler->job->files->pdata[0]);
    g_autoptr(GString) names = g_string_new(NULL);
    FOR_EACH (kernel, &compiler->unit, kernels) {
        if (name ? g_str_equal(name, kernel->name) : compiler->unit.n_kernels == 1)
            return signature_number_inputs(kernel);
        g_string_append_printf(names, "%s%s", names->len ? ", " : "", kernel->name);
    }
    if (names->len == 0)
        error_set(error, STATUS_INPUT_ERROR, file, 0,
                  "%s: the file defines no kernel; a kernel starts with __kernel, and an #if may "
                  "need a -D",
                  file);
    else if (name)
        error_set(error, STATUS_INPUT_ERROR, file, 0, "%s: no kernel '%s'; this file defines: %s",
                  file, name, names->str);
    else
        error_set(error, STATUS_INPUT_ERROR, file, 0,
                  "%s: choose a kernel with -k; this file defines: %s", file, names->str);
    return NULL;
}

Plan compiler_plan(const Compiler *compiler, unsigned instruments)
{
    return (Plan){instruments, quirks_of(compiler->device),
                  device_has(compiler->device, "cl_khr_int64_base_atomics")};
}

unsigned compiler_general_instruments(const Job *job)
{
    return INSTRUMENTS_COUNTING | (job->unchecked ? 0 : INSTRUMENTS_CHECKING);
}

Facts *compiler_instrument(Compiler *compiler, Signature *signature, const Plan *plan,
                           GError **error)
{
    const Operation *operation = &instrument_operation;
    BitcodeRequest request = {compiler->unit.bitcode, signature, *plan};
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
    Allowance allowance = compiler->unit.is_emulated ? ALLOW_EMULATED : ALLOW_DEVICE;
    g_autoptr(SourceRequest) request = clang_request(compiler, allowance, error);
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
