/* oclude-compile: the helper that holds libclang and LLVM, which must never meet an OpenCL driver
 * in one process. Requests carry "source" and "command" (clang and its options), or "bitcode". */
#include "base/channel.h"
#include "frontend/clang.h"
#include "frontend/original.h"
#include "frontend/parse.h"
#include "instrument.h"

#define BITCODE_ACTION                                                                             \
    "-c -emit-llvm -fno-vectorize -fno-slp-vectorize -mllvm -sink-common-insts=false "             \
    "-gline-tables-only -fdebug-compilation-dir=. -fno-discard-value-names -cl-kernel-arg-info "   \
    "-Xclang -disable-lifetime-markers -ferror-limit=5"

static GBytes *run_clang(const json_t *request, const char *action, GError **error)
{
    g_auto(GStrv) command = json_raw_list_value(json_object_get(request, "command"));
    g_autoptr(GBytes) source = json_blob_value(json_object_get(request, "source"));
    ClangRun run;
    return clang_start(&run, command, action, source, error) ? clang_finish(&run, NULL, error)
                                                             : NULL;
}

static void put_bytes(json_t *reply, const char *key, GBytes *bytes)
{
    json_object_set_new(reply, key,
                        json_blob(g_bytes_get_data(bytes, NULL), g_bytes_get_size(bytes)));
}

static void scan_text(json_t *reply, GBytes *text)
{
    original_find_vendor_macros(text, json_put_object(reply, "vendor_macros"));
    /* What the result then depends on is in no file that the cache could check. */
    static const char *const unrecorded[] = {"__has_include", "__DATE__", "__TIME"};
    size_t size = 0;
    const char *data = g_bytes_get_data(text, &size);
    for (size_t i = 0; size && i < G_N_ELEMENTS(unrecorded); i++)
        if (g_strstr_len(data, (gssize)size, unrecorded[i]))
            json_object_set_new(reply, "volatile", json_true());
}

static void note_include(void *reply, const char *name, const char *includer, const char *path,
                         GBytes *contents)
{
    g_autofree char *checksum = g_compute_checksum_for_bytes(G_CHECKSUM_SHA256, contents);
    json_array_append_new(json_put_array(reply, "includes"),
                          json_pack("{soso*soss}", "name", json_raw(name), "includer",
                                    json_raw(includer), "path", json_raw(path), "checksum",
                                    checksum));
    scan_text(reply, contents);
}

static bool add_original(const Parse *parse, const json_t *request, json_t *reply, GError **error)
{
    g_autoptr(GBytes) source = json_blob_value(json_object_get(request, "source"));
    scan_text(reply, source);
    parse_visit_includes(parse, note_include, reply);

    g_autoptr(GBytes) expanded =
        json_object_get(reply, "includes")
            ? run_clang(request, "-E -w -frewrite-includes -fuse-line-directives", error)
            : g_bytes_ref(source);
    if (!expanded)
        return false;
    g_auto(GStrv) definitions = json_raw_list_value(json_object_get(request, "definitions"));
    g_autoptr(GBytes) original =
        original_assemble(expanded, definitions, json_object_get(reply, "vendor_macros"));
    put_bytes(reply, "original", original);
    return true;
}

/* clang and libclang work side by side. */
static bool handle_compile(void *state G_GNUC_UNUSED, const json_t *request, json_t *reply,
                           GError **error)
{
    g_auto(GStrv) command = json_raw_list_value(json_object_get(request, "command"));
    g_autoptr(GBytes) source = json_blob_value(json_object_get(request, "source"));
    ClangRun run;
    if (!clang_start(&run, command, BITCODE_ACTION, source, error))
        return false;
    g_autoptr(GError) parse_error = NULL;
    g_autoptr(Parse) parse = parse_new(command + 1, source, &parse_error);
    g_autofree char *warnings = NULL;
    g_autoptr(GBytes) bitcode = clang_finish(&run, &warnings, error);
    if (!bitcode) {
        if (parse)
            parse_explain(parse, error);
        return false;
    }
    if (!parse)
        return fail_with(error, &parse_error);

    if (!bitcode_describe(bitcode, reply, error) ||
        !parse_describe_kernels(parse, json_object_get(reply, "kernels"), error))
        return false;
    json_put_text(reply, "warnings", *warnings ? warnings : NULL);
    put_bytes(reply, "bitcode", bitcode);
    return add_original(parse, request, reply, error);
}

static bool handle_preprocess(void *state G_GNUC_UNUSED, const json_t *request, json_t *reply,
                              GError **error)
{
    g_autoptr(GBytes) output = run_clang(request, "-E -w", error);
    g_autoptr(GBytes) own = output ? clang_skip_builtins(output) : NULL;
    if (own)
        put_bytes(reply, "output", own);
    return own;
}

static bool handle_dump(void *state G_GNUC_UNUSED, const json_t *request, json_t *reply,
                        GError **error)
{
    g_auto(GStrv) command = json_raw_list_value(json_object_get(request, "command"));
    g_autoptr(GBytes) source = json_blob_value(json_object_get(request, "source"));
    g_autoptr(Parse) parse = parse_new(command + 1, source, error);
    g_autofree char *tree = parse ? parse_dump(parse) : NULL;
    json_object_set_new(reply, "output", json_raw(tree));
    return tree;
}

static bool handle_disassemble(void *state G_GNUC_UNUSED, const json_t *request, json_t *reply,
                               GError **error)
{
    g_autoptr(GBytes) bitcode = json_blob_value(json_object_get(request, "bitcode"));
    g_autofree char *text = bitcode_text(bitcode, error);
    json_object_set_new(reply, "output", json_raw(text));
    return text;
}

static bool handle_instrument(void *state G_GNUC_UNUSED, const json_t *request, json_t *reply,
                              GError **error)
{
    g_autoptr(GBytes) bitcode = json_blob_value(json_object_get(request, "bitcode"));
    Order order = {json_object_get(request, "signature"), (Form)json_get_int(request, "form"),
                   json_get_bool(request, "as_machine"), json_get_bool(request, "int64_atomics"),
                   json_object_get(request, "launch")};
    g_autoptr(json_t) facts = instrument(bitcode, &order, error);
    json_object_update(reply, facts);
    return facts;
}

int main(void)
{
    static const Handler handlers[] = {
        {"compile", handle_compile},
        {"preprocess", handle_preprocess},
        {"dump", handle_dump},
        {"disassemble", handle_disassemble},
        {"instrument", handle_instrument},
    };
    channel_serve(handlers, G_N_ELEMENTS(handlers), NULL);
    return 0;
}
