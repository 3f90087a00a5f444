/* Launches the kernel that launch.c describes, times it, and checks its outputs.
 * Exit status: 0, or 1 when an output is wrong or a call fails, or 2 for wrong usage. */
#include "bench.h"

#include <errno.h>
#include <libgen.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

/* What exists of an argument while the program runs. */
typedef struct {
    cl_mem memory;
    cl_mem pixels; /* behind an image1d_buffer_t */
    cl_sampler sampler;
    void *input;
    void *first_output;
    void *last_output;
} Slot;

typedef enum { NO_OUTPUTS, PASSED, INCONCLUSIVE, FAILED } Verdict;

static const size_t origin[3] = {0, 0, 0};

void die(const char *format, ...)
{
    va_list args;
    va_start(args, format);
    (void)fflush(stdout);
    (void)fprintf(stderr, "%s: ", launch.kernel);
    (void)vfprintf(stderr, format, args);
    (void)fputc('\n', stderr);
    va_end(args);
    exit(1);
}

void check(cl_int code, const char *call, const char *file, int line)
{
    if (code != CL_SUCCESS)
        die("%s:%d: %.*s failed with OpenCL error %d (see CL/cl.h)", file, line,
            (int)strcspn(call, "("), call, code);
}

static cl_program build_program(cl_context context, cl_device_id device)
{
    size_t size = 0;
    char *source = read_file(launch.source, &size);
    cl_int code = CL_SUCCESS;
    cl_program program =
        clCreateProgramWithSource(context, 1, (const char **)&source, &size, &code);
    CHECK_CODE(code, "clCreateProgramWithSource");
    free(source);

    code = clBuildProgram(program, 1, &device, launch.build_options, NULL, NULL);
    if (code == CL_BUILD_PROGRAM_FAILURE) {
        CHECK(clGetProgramBuildInfo(program, device, CL_PROGRAM_BUILD_LOG, 0, NULL, &size));
        char *log = allocate(size + 1);
        CHECK(clGetProgramBuildInfo(program, device, CL_PROGRAM_BUILD_LOG, size, log, NULL));
        die("%s does not build:\n%s", launch.source, log);
    }
    CHECK_CODE(code, "clBuildProgram");
    return program;
}

static Slot create_argument(cl_context context, cl_kernel kernel, cl_uint index)
{
    const Argument *argument = &launch.arguments[index];
    size_t bytes = argument_bytes(argument);
    cl_image_desc image = argument->image;
    cl_int code = CL_SUCCESS;
    Slot slot = {NULL, NULL, NULL, NULL, NULL, NULL};
    slot.input = argument->input ? read_array(argument->input, bytes) : allocate(bytes);
    if (argument->value)
        memcpy(slot.input, argument->value, bytes);

    switch (argument->kind) {
    case VALUE:
        CHECK(clSetKernelArg(kernel, index, bytes, slot.input));
        break;
    case LOCAL:
        CHECK(clSetKernelArg(kernel, index, bytes, NULL));
        break;
    case BUFFER:
        slot.memory = clCreateBuffer(context, CL_MEM_READ_WRITE, bytes, NULL, &code);
        CHECK_CODE(code, "clCreateBuffer");
        CHECK(clSetKernelArg(kernel, index, sizeof(cl_mem), &slot.memory));
        break;
    case IMAGE:
        if (image.image_type == CL_MEM_OBJECT_IMAGE1D_BUFFER) {
            slot.pixels = clCreateBuffer(context, CL_MEM_READ_WRITE, bytes, NULL, &code);
            CHECK_CODE(code, "clCreateBuffer");
            image.buffer = slot.pixels;
        }
        slot.memory =
            clCreateImage(context, argument->access ? argument->access : CL_MEM_READ_WRITE,
                          &argument->format, &image, NULL, &code);
        CHECK_CODE(code, "clCreateImage");
        CHECK(clSetKernelArg(kernel, index, sizeof(cl_mem), &slot.memory));
        break;
    case SAMPLER:
        slot.sampler = clCreateSampler(context, argument->normalized, argument->addressing,
                                       argument->filter, &code);
        CHECK_CODE(code, "clCreateSampler");
        CHECK(clSetKernelArg(kernel, index, sizeof(cl_sampler), &slot.sampler));
        break;
    case NULL_BUFFER:
        CHECK(clSetKernelArg(kernel, index, sizeof(cl_mem), NULL));
        break;
    case ALIAS: /* waits for its owner, which may come later */
        break;
    }
    return slot;
}

static void create_alias(cl_kernel kernel, Slot *slots, cl_uint index)
{
    const Argument *argument = &launch.arguments[index];
    cl_buffer_region region = {argument->start, argument_bytes(argument)};
    cl_mem memory = slots[argument->owner].memory;
    cl_int code = CL_SUCCESS;
    if (region.origin == 0)
        CHECK(clRetainMemObject(memory));
    else
        memory = clCreateSubBuffer(memory, 0, CL_BUFFER_CREATE_TYPE_REGION, &region, &code);
    if (code == CL_MISALIGNED_SUB_BUFFER_OFFSET)
        die("%s starts at byte %zu of %s, which this device cannot align", argument->name,
            region.origin, launch.arguments[argument->owner].name);
    CHECK_CODE(code, "clCreateSubBuffer");
    slots[index].memory = memory;
    CHECK(clSetKernelArg(kernel, index, sizeof(cl_mem), &memory));
}

static void release_argument(Slot *slot)
{
    if (slot->memory)
        CHECK(clReleaseMemObject(slot->memory));
    if (slot->pixels)
        CHECK(clReleaseMemObject(slot->pixels));
    if (slot->sampler)
        CHECK(clReleaseSampler(slot->sampler));
    free(slot->input);
    free(slot->first_output);
    free(slot->last_output);
}

static void write_input(cl_command_queue queue, const Argument *argument, const Slot *slot)
{
    if (argument->kind == BUFFER)
        CHECK(clEnqueueWriteBuffer(queue, slot->memory, CL_TRUE, 0, argument_bytes(argument),
                                   slot->input, 0, NULL, NULL));
    else if (argument->kind == IMAGE)
        CHECK(clEnqueueWriteImage(queue, slot->memory, CL_TRUE, origin, argument->region, 0, 0,
                                  slot->input, 0, NULL, NULL));
}

/* NULL for an argument that is no buffer or image. */
static void *read_output(cl_command_queue queue, const Argument *argument, const Slot *slot)
{
    void *data = slot->memory ? allocate(argument_bytes(argument)) : NULL;
    if (argument->kind == BUFFER || argument->kind == ALIAS)
        CHECK(clEnqueueReadBuffer(queue, slot->memory, CL_TRUE, 0, argument_bytes(argument), data,
                                  0, NULL, NULL));
    else if (argument->kind == IMAGE)
        CHECK(clEnqueueReadImage(queue, slot->memory, CL_TRUE, origin, argument->region, 0, 0, data,
                                 0, NULL, NULL));
    return data;
}

/* One launch on fresh inputs. Returns the kernel's time on the device, in milliseconds. */
static double run_once(cl_command_queue queue, cl_kernel kernel, const Slot *slots, size_t count)
{
    for (size_t i = 0; i < count; i++)
        write_input(queue, &launch.arguments[i], &slots[i]);
    cl_event event = NULL;
    CHECK(clEnqueueNDRangeKernel(queue, kernel, launch.dimensions, launch.offset, launch.global,
                                 launch.local, 0, NULL, &event));
    CHECK(clWaitForEvents(1, &event));
    cl_ulong start = 0;
    cl_ulong end = 0;
    CHECK(clGetEventProfilingInfo(event, CL_PROFILING_COMMAND_START, sizeof start, &start, NULL));
    CHECK(clGetEventProfilingInfo(event, CL_PROFILING_COMMAND_END, sizeof end, &end, NULL));
    CHECK(clReleaseEvent(event));
    if (end < start)
        die("the device's timer ran backwards");
    return (double)(end - start) / 1e6;
}

static int ascending(const void *a, const void *b)
{
    return (*(const double *)a > *(const double *)b) - (*(const double *)a < *(const double *)b);
}

static void time_kernel(cl_command_queue queue, cl_kernel kernel, const Slot *slots, size_t count,
                        long runs)
{
    double *ms = allocate((size_t)runs * sizeof *ms);
    for (long run = 0; run < runs; run++)
        ms[run] = run_once(queue, kernel, slots, count);
    qsort(ms, (size_t)runs, sizeof *ms, ascending);
    printf("  device time: %.4g ms (median of %ld; %.4g to %.4g)\n",
           (ms[(runs - 1) / 2] + ms[runs / 2]) / 2, runs, ms[0], ms[runs - 1]);
    free(ms);
}

static Verdict check_output(const Argument *argument, const Slot *slot, const Options *options)
{
    void *expected = read_array(argument->expected, argument_bytes(argument));
    Comparison result = compare(argument, slot->first_output, expected, options->tolerance);
    if (!result.different)
        result = compare(argument, slot->last_output, expected, options->tolerance);
    free(expected);

    if (result.different)
        printf("  %s: %zu of %zu numbers differ; %s\n", argument->name, result.different,
               result.numbers, result.first);
    else
        printf("  %s: all %zu numbers match\n", argument->name, result.numbers);
    if (argument->varies)
        printf("  %s may vary from run to run: %s\n", argument->name, argument->varies);
    else if (result.different &&
             compare(argument, slot->first_output, slot->last_output, options->tolerance).different)
        printf("  %s varies from run to run here, though it did not when it was exported: look "
               "for a race\n",
               argument->name);
    if (!result.different)
        return PASSED;
    return argument->varies && !options->strict ? INCONCLUSIVE : FAILED;
}

static Verdict check_outputs(const Slot *slots, size_t count, const Options *options)
{
    static const char *const words[] = {
        [NO_OUTPUTS] = "none, since the kernel has no outputs",
        [PASSED] = "passed",
        [INCONCLUSIVE] = "INCONCLUSIVE, since the outputs that differ may vary",
        [FAILED] = "FAILED",
    };
    Verdict worst = NO_OUTPUTS;
    for (size_t i = 0; i < count; i++) {
        const Argument *argument = &launch.arguments[i];
        if (options->print && slots[i].memory)
            print_array(argument, slots[i].first_output);
        Verdict verdict = argument->expected ? check_output(argument, &slots[i], options) : worst;
        worst = verdict > worst ? verdict : worst;
    }
    printf("  check: %s\n", words[worst]);
    return worst;
}

int main(int argc, char **argv)
{
    Options options = parse_options(argc, argv);
    /* The kernel's files lie beside the program. */
    if (chdir(dirname(argv[0])) != 0)
        die("cannot enter the program's folder: %s", strerror(errno));

    cl_int code = CL_SUCCESS;
    cl_device_id device = choose_device(&options);
    cl_context context = clCreateContext(NULL, 1, &device, NULL, NULL, &code);
    CHECK_CODE(code, "clCreateContext");
    cl_command_queue queue =
        clCreateCommandQueue(context, device, CL_QUEUE_PROFILING_ENABLE, &code);
    CHECK_CODE(code, "clCreateCommandQueue");
    cl_program program = build_program(context, device);
    cl_kernel kernel = clCreateKernel(program, launch.kernel, &code);
    CHECK_CODE(code, "clCreateKernel");

    cl_uint count = 0;
    while (launch.arguments[count].name)
        count++;
    Slot *slots = allocate(count * sizeof *slots);
    for (cl_uint i = 0; i < count; i++)
        slots[i] = create_argument(context, kernel, i);
    for (cl_uint i = 0; i < count; i++)
        if (launch.arguments[i].kind == ALIAS)
            create_alias(kernel, slots, i);

    /* The first launch is not timed: some drivers finish compiling in it. */
    run_once(queue, kernel, slots, count);
    for (cl_uint i = 0; i < count; i++)
        slots[i].first_output = read_output(queue, &launch.arguments[i], &slots[i]);
    time_kernel(queue, kernel, slots, count, options.runs);
    for (cl_uint i = 0; i < count; i++)
        slots[i].last_output = read_output(queue, &launch.arguments[i], &slots[i]);
    Verdict verdict = check_outputs(slots, count, &options);

    for (cl_uint i = 0; i < count; i++)
        release_argument(&slots[i]);
    free(slots);
    CHECK(clReleaseKernel(kernel));
    CHECK(clReleaseProgram(program));
    CHECK(clReleaseCommandQueue(queue));
    CHECK(clReleaseContext(context));
    return verdict == FAILED;
}
