#include "build.h"

#include "model/quirks.h"
#include "slim_header.h"

#define RECENT_PROGRAMS 12

typedef struct {
    GBytes *source;
    char *options;
    cl_program program;
} Built;

/* Newest first. A process opens only one device. */
static GQueue recent;

static char *build_log(const Device *device, cl_program program)
{
    size_t size = 0;
    clGetProgramBuildInfo(program, device->id, CL_PROGRAM_BUILD_LOG, 0, NULL, &size);
    char *log = g_malloc0(size + 1);
    clGetProgramBuildInfo(program, device->id, CL_PROGRAM_BUILD_LOG, size, log, NULL);
    return g_strstrip(log);
}

static void built_free(Built *built)
{
    g_bytes_unref(built->source);
    g_free(built->options);
    clReleaseProgram(built->program);
    g_free(built);
}

static Built *take_recent(GBytes *source, const char *options)
{
    for (GList *item = recent.head; item; item = item->next) {
        Built *built = item->data;
        if (g_bytes_equal(built->source, source) && g_str_equal(built->options, options)) {
            g_queue_delete_link(&recent, item);
            return built;
        }
    }
    return NULL;
}

/* The usual text gets the last word on any failure. */
static Built *build_program(const Device *device, GBytes *source, const char *options, cl_int *code)
{
    g_autoptr(GString) slim =
        device->quirks & QUIRK_PARSES_WHOLE_HEADER ? slim_header_before(source) : NULL;
    g_autofree char *slim_options = g_strconcat(SLIM_HEADER_OPTION " ", options, NULL);
    cl_program program = NULL;
    for (int is_slim = slim != NULL; is_slim >= 0; is_slim--) {
        g_clear_pointer(&program, clReleaseProgram);
        size_t size = is_slim ? slim->len : g_bytes_get_size(source);
        const char *text = is_slim ? slim->str : g_bytes_get_data(source, NULL);
        program = clCreateProgramWithSource(device->context, 1, &text, &size, code);
        if (*code != CL_SUCCESS)
            return NULL;
        *code =
            clBuildProgram(program, 1, &device->id, is_slim ? slim_options : options, NULL, NULL);
        if (*code != CL_BUILD_PROGRAM_FAILURE)
            break;
    }
    Built built = {g_bytes_ref(source), g_strdup(options), program};
    return g_memdup2(&built, sizeof built);
}

void build_forget_all(void)
{
    g_queue_clear_full(&recent, (GDestroyNotify)built_free);
}

cl_kernel build_kernel(const Device *device, GBytes *source, const char *options, const char *name,
                       BuildReply *reply, GError **error)
{
    cl_int code = CL_SUCCESS;
    Built *built = take_recent(source, options);
    if (!built)
        built = build_program(device, source, options, &code);
    build_reply_clear(reply);
    reply->log = built ? build_log(device, built->program) : NULL;
    cl_kernel kernel =
        built && code == CL_SUCCESS ? clCreateKernel(built->program, name, &code) : NULL;
    if (kernel)
        g_queue_push_head(&recent, built);
    else if (built)
        built_free(built);
    if (recent.length > RECENT_PROGRAMS)
        built_free(g_queue_pop_tail(&recent));
    if (!opencl_check(code, "build the kernel", error))
        return NULL;

    size_t max_group_size = 0;
    code = clGetKernelWorkGroupInfo(kernel, device->id, CL_KERNEL_WORK_GROUP_SIZE,
                                    sizeof max_group_size, &max_group_size, NULL);
    if (!opencl_check(code, "tell the kernel's largest work-group", error))
        g_clear_pointer(&kernel, clReleaseKernel);
    reply->max_group_size = max_group_size;
    return kernel;
}
