#include "compile/compiler.h"

#include "compile/cache.h"
#include "compile/command.h"
#include "compile/source.h"

#include <glib/gstdio.h>

void compiler_free(Compiler *compiler)
{
    if (!compiler)
        return;

    g_clear_pointer(&compiler->source, g_bytes_unref);
    json_decref(compiler->unit);
    g_free(compiler);
}

static json_t *ask_helper(Compiler *compiler, const char *op, json_t *request, GError **error)
{
    return toolchain_ask(compiler->toolchain, op, request, compiler->deadline, error);
}

static json_t *clang_request(const Compiler *compiler, Allowance allowance, GError **error)
{
    g_auto(GStrv) command = command_for_clang(compiler->job, compiler->device, allowance, error);
    if (!command)
        return NULL;
    size_t size = 0;
    const char *text = g_bytes_get_data(compiler->source, &size);
    return json_pack("{sosososo}", "command", json_raw_list((const char *const *)command), "clang",
                     cache_program_identity(command[0]), "source", json_blob(text, size),
                     "definitions",
                     json_raw_list((const char *const *)compiler->job->definitions->pdata));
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
static bool include_is_current(const json_t *include, GStrv folders)
{
    g_autofree char *name = json_raw_value(json_object_get(include, "name"));
    g_autofree char *path = json_raw_value(json_object_get(include, "path"));
    g_autofree char *includer = json_raw_value(json_object_get(include, "includer"));
    g_autofree char *beside = includer ? g_path_get_dirname(includer) : g_strdup(folders[0]);
    for (int i = -1; !g_path_is_absolute(name) && (i < 0 || folders[i]); i++) {
        g_autofree char *candidate = g_build_filename(i < 0 ? beside : folders[i], name, NULL);
        if (same_file(candidate, path))
            break;
        if (g_file_test(candidate, G_FILE_TEST_IS_REGULAR))
            return false;
    }
    g_autofree char *checksum = file_checksum(path);
    return g_strcmp0(checksum, json_get_text(include, "checksum")) == 0;
}

static bool unit_is_current(const Job *job, const json_t *unit)
{
    g_auto(GStrv) folders = command_include_folders(job);
    const json_t *includes = json_object_get(unit, "includes");
    for (size_t i = 0; i < json_array_size(includes); i++)
        if (!include_is_current(json_array_get(includes, i), folders))
            return false;
    return !json_get_bool(unit, "volatile");
}

/* clang's errors cannot tell a mistake from a feature that the device lacks; a second try can. */
static json_t *compile_allowing_more(Compiler *compiler, GError **error)
{
    for (Allowance allowance = ALLOW_EMULATED; compiler->device && allowance <= ALLOW_ALL;
         allowance++) {
        if (allowance == ALLOW_EMULATED && !g_str_equal(compiler->job->language, "CL3.0") &&
            !compiler->job->clang)
            continue;
        g_autoptr(json_t) request = clang_request(compiler, allowance, NULL);
        g_autoptr(json_t) unit = ask_helper(compiler, "compile", request, NULL);
        if (!unit)
            continue;
        if (allowance == ALLOW_EMULATED) {
            g_clear_error(error);
            json_object_set_new(unit, "emulated", json_true());
            return g_steal_pointer(&unit);
        }
        g_autofree char *lacking = device_lacks(compiler->device);
        (*error)->code = STATUS_UNSUPPORTED;
        error_append(error, "\nThe source is valid, but needs one of these, which %s lacks: %s",
                     json_get_text(compiler->device, "name"), lacking);
    }
    return NULL;
}

static bool compile(Compiler *compiler, GError **error)
{
    g_autoptr(json_t) request = clang_request(compiler, ALLOW_DEVICE, error);
    if (!request)
        return false;
    g_autofree char *key = toolchain_key(request);
    g_autoptr(json_t) cached =
        toolchain_recall(compiler->toolchain, key, compiler->job->ignore_cache);
    compiler->was_cached = cached && unit_is_current(compiler->job, cached);
    if (compiler->was_cached) {
        compiler->unit = g_steal_pointer(&cached);
        return true;
    }

    g_autoptr(GError) failure = NULL;
    compiler->unit = ask_helper(compiler, "compile", request, &failure);
    if (!compiler->unit && status_of(failure) == STATUS_COMPILE_ERROR)
        compiler->unit = compile_allowing_more(compiler, &failure);
    if (!compiler->unit)
        return fail_with(error, &failure);
    /* A header may have changed while clang was reading it. */
    if (unit_is_current(compiler->job, compiler->unit))
        toolchain_store(compiler->toolchain, key, compiler->unit);
    return true;
}

Compiler *compiler_new(Toolchain *toolchain, const Job *job, const json_t *device,
                       const Deadline *deadline, GError **error)
{
    g_autoptr(Compiler) compiler = g_new0(Compiler, 1);
    *compiler =
        (Compiler){toolchain, job, device, deadline, .source = source_read(job->files, error)};
    return compiler->source && compile(compiler, error) ? g_steal_pointer(&compiler) : NULL;
}

json_t *compiler_find_kernel(const Compiler *compiler, const char *name, GError **error)
{
    const json_t *kernels = json_object_get(compiler->unit, "kernels");
    const char *file = source_name(compiler->job->files->pdata[0]);
    g_autoptr(GString) names = g_string_new(NULL);
    size_t i = 0;
    json_t *kernel = NULL;
    json_array_foreach (kernels, i, kernel) {
        if (name ? g_str_equal(name, json_get_text(kernel, "name")) : json_array_size(kernels) == 1)
            return kernel;
        g_string_append_printf(names, "%s%s", i ? ", " : "", json_get_text(kernel, "name"));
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

Form compiler_form(const Job *job, Variant variant)
{
    switch (variant) {
    case VARIANT_TRACED:
        return FORM_TRACED;
    case VARIANT_STEPPED:
        return FORM_STEPPED;
    case VARIANT_SURVEYED:
        return FORM_SURVEYED;
    default:
        return job->unchecked ? FORM_COUNTED : FORM_GUARDED;
    }
}

json_t *compiler_instrument(Compiler *compiler, json_t *signature, Form form, bool as_machine,
                            json_t *launch, GError **error)
{
    g_autoptr(json_t) request = json_pack(
        "{so*sOsOsisbsb}", "launch", launch, "bitcode", json_object_get(compiler->unit, "bitcode"),
        "signature", signature, "form", form, "as_machine", as_machine, "int64_atomics",
        device_has(compiler->device, "cl_khr_int64_base_atomics"));
    g_autofree char *key = toolchain_key(request);
    json_t *facts = toolchain_recall(compiler->toolchain, key, compiler->job->ignore_cache);
    if (!facts) {
        facts = ask_helper(compiler, "instrument", request, error);
        if (facts)
            toolchain_store(compiler->toolchain, key, facts);
    }
    return facts;
}

static GBytes *ask_for_output(Compiler *compiler, const char *op, json_t *request, GError **error)
{
    g_autoptr(json_t) reply = ask_helper(compiler, op, request, error);
    return reply ? json_blob_value(json_object_get(reply, "output")) : NULL;
}

static GBytes *ask_about_source(Compiler *compiler, const char *op, GError **error)
{
    Allowance allowance = json_get_bool(compiler->unit, "emulated") ? ALLOW_EMULATED : ALLOW_DEVICE;
    g_autoptr(json_t) request = clang_request(compiler, allowance, error);
    return request ? ask_for_output(compiler, op, request, error) : NULL;
}

GBytes *compiler_preprocess(Compiler *compiler, GError **error)
{
    return ask_about_source(compiler, "preprocess", error);
}

GBytes *compiler_dump_ast(Compiler *compiler, GError **error)
{
    return ask_about_source(compiler, "dump", error);
}

GBytes *compiler_disassemble(Compiler *compiler, GError **error)
{
    g_autoptr(json_t) request =
        json_pack("{sO}", "bitcode", json_object_get(compiler->unit, "bitcode"));
    return ask_for_output(compiler, "disassemble", request, error);
}
