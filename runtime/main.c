/* oclude-run: the only process that talks to an OpenCL driver, so that a crash or a hang of a
 * kernel costs no more than this process. It serves many launches from one context. */
#include "agreement.h"
#include "base/memory_file.h"
#include "build.h"
#include "compare.h"
#include "cuda/native.h"
#include "launch.h"
#include "measure.h"
#include "outputs.h"

#include <stdio.h>
#include <unistd.h>

typedef struct {
    Device device;
    Arguments arguments;
    Flusher flusher;
    GHashTable *kernels; /* handle -> Kernel */
    GHashTable *natives; /* handle -> Native */
} Server;

static bool handle_devices(void *state G_GNUC_UNUSED, void *request G_GNUC_UNUSED, void *reply,
                           GError **error G_GNUC_UNUSED)
{
    ((DocumentReply *)reply)->json = device_list();
    return true;
}

static bool handle_open(void *state, void *request, void *reply G_GNUC_UNUSED, GError **error)
{
    const DeviceInfo *wanted = request;
    return device_open(&((Server *)state)->device, wanted->platform_index, wanted->index, error);
}

static bool handle_measure(void *state, void *request, void *reply, GError **error)
{
    json_t *profile = ((DocumentReply *)reply)->json = json_object();
    return measure_device(&((Server *)state)->device, request, profile, error);
}

static bool handle_forget(void *state, void *request G_GNUC_UNUSED, void *reply G_GNUC_UNUSED,
                          GError **error G_GNUC_UNUSED)
{
    Server *server = state;
    g_hash_table_remove_all(server->kernels);
    g_hash_table_remove_all(server->natives);
    arguments_forget_contents(&server->arguments);
    return true;
}

static bool handle_build(void *state, void *asked, void *reply, GError **error)
{
    Server *server = state;
    BuildRequest *request = asked;
    void *kernel = request->is_native ? (void *)native_new(&server->device, request, reply, error)
                                      : (void *)kernel_new(&server->device, request, reply, error);
    if (kernel)
        g_hash_table_insert(request->is_native ? server->natives : server->kernels,
                            GSIZE_TO_POINTER(request->kernel), kernel);
    return kernel;
}

/* Takes the launch. */
static bool bind(Server *server, size_t kernel, Launch **launch, GError **error)
{
    return arguments_bind(&server->arguments,
                          g_hash_table_lookup(server->kernels, GSIZE_TO_POINTER(kernel)),
                          g_steal_pointer(launch), error);
}

/* Drivers write a kernel's printf output to stdout, which is a file in memory. */
static GString *take_printed(void)
{
    (void)fflush(stdout);
    return memory_file_take(STDOUT_FILENO);
}

static bool handle_count(void *state, void *asked, void *answer, GError **error)
{
    Server *server = state;
    CountRequest *request = asked;
    CountReply *reply = answer;
    if (request->disabled_variable)
        g_setenv(request->disabled_variable, "0", true);
    if (!bind(server, request->kernel, &request->launch, error) ||
        !launch_counted(&server->arguments, request, reply, error))
        return false;
    g_autoptr(GString) printed = take_printed();
    if (request->keep_printed)
        reply->printed = g_bytes_new(printed->str, printed->len);
    return !request->find_nonfinite || outputs_find_nonfinite(&server->arguments, reply, error);
}

static bool time_kernel(Server *server, TimeRequest *request, Times *times, GError **error)
{
    return bind(server, request->kernel, &request->launch, error) &&
           flusher_prepare(&server->flusher, &server->device, request->flush_bytes, error) &&
           (request->kernel_only
                ? launch_plain(&server->arguments, &server->flusher, false, times, error)
                : launch_timed(&server->arguments, &server->flusher, times, error));
}

static bool handle_time(void *state, void *asked, void *times, GError **error)
{
    Server *server = state;
    TimeRequest *request = asked;
    Native *native = g_hash_table_lookup(server->natives, GSIZE_TO_POINTER(request->kernel));
    bool done = native ? native_time(native, request, times, error)
                       : time_kernel(server, request, times, error);
    g_string_free(take_printed(), true);
    return done;
}

static bool handle_check(void *state, void *asked, void *reply G_GNUC_UNUSED, GError **error)
{
    Server *server = state;
    CheckRequest *request = asked;
    bool done = bind(server, request->kernel, &request->launch, error) &&
                launch_plain(&server->arguments, &(Flusher){0}, true, &(Times){0}, error);
    g_string_free(take_printed(), true);
    for (size_t i = 0; done && i < request->check.n_outputs; i++) {
        const OutputAction *output = &request->check.outputs[i];
        if (output->action == OUTPUT_STORE)
            done = outputs_store(&server->arguments, i, output->path, error);
        else if (output->action != OUTPUT_IGNORE)
            done = compare_output(&server->arguments, i, &request->check, error);
    }
    return done;
}

static bool handle_save(void *state, void *asked, void *reply G_GNUC_UNUSED, GError **error)
{
    Arguments *arguments = &((Server *)state)->arguments;
    SaveRequest *request = asked;
    return arguments_bind(arguments, arguments->kernel, g_steal_pointer(&request->launch), error) &&
           outputs_save(arguments, request->folder, error);
}

static bool handle_compare(void *state, void *asked, void *agreement, GError **error)
{
    Arguments *arguments = &((Server *)state)->arguments;
    CompareRequest *request = asked;
    bool done =
        arguments_bind(arguments, arguments->kernel, g_steal_pointer(&request->launch), error);
    for (size_t i = 0; done && i < request->check.n_outputs; i++)
        if (request->check.outputs[i].path)
            done = agreement_add(arguments, i, request, agreement, error);
    return done;
}

int main(void)
{
    static const Handler handlers[] = {
        {&devices_operation, handle_devices}, {&open_operation, handle_open},
        {&measure_operation, handle_measure}, {&forget_operation, handle_forget},
        {&build_operation, handle_build},     {&count_operation, handle_count},
        {&time_operation, handle_time},       {&check_operation, handle_check},
        {&save_operation, handle_save},       {&compare_operation, handle_compare},
    };
    dup2(memory_file_new("", 0), STDOUT_FILENO);
    Server server = {
        .arguments.device = &server.device,
        .kernels = g_hash_table_new_full(NULL, NULL, NULL, (GDestroyNotify)kernel_unref),
        .natives = g_hash_table_new_full(NULL, NULL, NULL, (GDestroyNotify)native_free)};
    channel_serve(handlers, G_N_ELEMENTS(handlers), &server);
    arguments_clear(&server.arguments);
    g_hash_table_unref(server.kernels);
    g_hash_table_unref(server.natives);
    flusher_clear(&server.flusher);
    build_forget_all();
    device_close(&server.device);
    return 0;
}
