/* oclude-run: the only process that talks to an OpenCL driver, so that a crash or a hang of a
 * kernel costs no more than this process. It serves many launches from one context. */
#include "base/channel.h"
#include "base/memory_file.h"
#include "build.h"
#include "compare.h"
#include "launch.h"
#include "measure.h"
#include "model/hidden.h"
#include "outputs.h"

#include <stdio.h>
#include <unistd.h>

typedef struct {
    Device device;
    Arguments *arguments;
    Flusher flusher;
    cl_kernel kernels[N_VARIANTS];
} Server;

static bool handle_devices(void *state G_GNUC_UNUSED, const json_t *request G_GNUC_UNUSED,
                           json_t *reply, GError **error G_GNUC_UNUSED)
{
    json_object_set_new(reply, "devices", device_list());
    return true;
}

static bool handle_open(void *state, const json_t *request, json_t *reply G_GNUC_UNUSED,
                        GError **error)
{
    Server *server = state;
    return device_open(&server->device, json_get_int(request, "platform_index"),
                       json_get_int(request, "index"), error);
}

static bool handle_measure(void *state, const json_t *request, json_t *reply, GError **error)
{
    return measure_device(&((Server *)state)->device, request, reply, error);
}

static void forget_kernel(Server *server)
{
    g_clear_pointer(&server->arguments, arguments_free);
    for (size_t i = 0; i < G_N_ELEMENTS(server->kernels); i++)
        g_clear_pointer(&server->kernels[i], clReleaseKernel);
}

static bool handle_declare(void *state, const json_t *request, json_t *reply G_GNUC_UNUSED,
                           GError **error G_GNUC_UNUSED)
{
    Server *server = state;
    json_t *signature = json_object_get(request, "signature");
    /* The next configuration of a kernel that is being tuned gets the same inputs. */
    Arguments *kept = server->arguments && json_equal(server->arguments->signature->json, signature)
                          ? g_steal_pointer(&server->arguments)
                          : NULL;
    forget_kernel(server);
    server->arguments = kept ? kept : arguments_new(&server->device, signature);
    arguments_set_usage(server->arguments, json_object_get(request, "usage"));
    return true;
}

static bool handle_build(void *state, const json_t *request, json_t *reply, GError **error)
{
    Server *server = state;
    cl_kernel *kernel = &server->kernels[json_get_int(request, "variant")];
    g_autoptr(GBytes) source = json_blob_value(json_object_get(request, "source"));
    g_clear_pointer(kernel, clReleaseKernel);
    *kernel = build_kernel(&server->device, source, json_get_text(request, "options"),
                           server->arguments->signature->name, reply, error);
    return *kernel;
}

/* Drivers write a kernel's printf output to stdout, which is a file in memory. */
static GString *take_printed(void)
{
    (void)fflush(stdout);
    return memory_file_take(STDOUT_FILENO);
}

static bool handle_count(void *state, const json_t *request, json_t *reply, GError **error)
{
    Server *server = state;
    /* PoCL compiles anew for each local size unless told otherwise, and cannot be told back. */
    if (json_get_bool(request, "any_local_size"))
        g_setenv("POCL_WORK_GROUP_SPECIALIZATION", "0", true);
    cl_kernel kernel = server->kernels[json_get_int(request, "variant")];
    if (!arguments_bind(server->arguments, json_object_get(request, "launch"), kernel, error) ||
        !launch_counted(server->arguments, kernel, request, reply, error))
        return false;
    g_autoptr(GString) printed = take_printed();
    if (json_get_bool(request, "keep_printed"))
        json_object_set_new(reply, "printed", json_blob(printed->str, printed->len));
    return !json_get_bool(request, "find_nonfinite") ||
           outputs_find_nonfinite(server->arguments, json_put_array(reply, "nonfinite"), error);
}

static bool handle_time(void *state, const json_t *request, json_t *reply, GError **error)
{
    Server *server = state;
    cl_kernel kernel = server->kernels[VARIANT_ORIGINAL];
    bool done =
        arguments_bind(server->arguments, json_object_get(request, "launch"), kernel, error) &&
        flusher_prepare(&server->flusher, &server->device, json_get_int(request, "flush_bytes"),
                        error) &&
        (json_get_bool(request, "kernel_only")
             ? launch_plain(server->arguments, kernel, &server->flusher, false, reply, error)
             : launch_timed(server->arguments, kernel, &server->flusher, reply, error));
    g_string_free(take_printed(), true);
    return done;
}

static bool handle_check(void *state, const json_t *request, json_t *reply, GError **error)
{
    Arguments *arguments = ((Server *)state)->arguments;
    cl_kernel kernel = ((Server *)state)->kernels[VARIANT_ORIGINAL];
    bool done = arguments_bind(arguments, json_object_get(request, "launch"), kernel, error) &&
                launch_plain(arguments, kernel, &(Flusher){0}, true, reply, error);
    g_string_free(take_printed(), true);
    for (size_t i = 0; done && i < arguments->signature->n_args; i++) {
        const json_t *output = json_array_get(json_object_get(request, "outputs"), i);
        g_autofree char *path = json_raw_value(output);
        if (!json_is_null(output))
            done = json_get_bool(request, "store")
                       ? outputs_store(arguments, i, path, error)
                       : compare_output(arguments, i, output, json_get_number(request, "atol"),
                                        json_get_number(request, "rtol"), error);
    }
    return done;
}

static bool handle_save(void *state, const json_t *request, json_t *reply G_GNUC_UNUSED,
                        GError **error)
{
    Server *server = state;
    g_autofree char *folder = json_raw_value(json_object_get(request, "folder"));
    return arguments_bind(server->arguments, json_object_get(request, "launch"), NULL, error) &&
           outputs_save(server->arguments, folder, error);
}

int main(void)
{
    static const Handler handlers[] = {
        {"devices", handle_devices}, {"open", handle_open},       {"declare", handle_declare},
        {"build", handle_build},     {"count", handle_count},     {"time", handle_time},
        {"save", handle_save},       {"measure", handle_measure}, {"check", handle_check},
    };
    dup2(memory_file_new("", 0), STDOUT_FILENO);
    Server server = {0};
    channel_serve(handlers, G_N_ELEMENTS(handlers), &server);
    forget_kernel(&server);
    flusher_clear(&server.flusher);
    build_forget_all();
    device_close(&server.device);
    return 0;
}
