#include "mix.h"
#include "scenes.h"

#include <pthread.h>
#include <semaphore.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/wait.h>
#include <unistd.h>

#define BYTES (ITEMS * sizeof(int))
#define THREADS 4
#define LAUNCHES_PER_THREAD 200

/* The input is not there until the host has enqueued everything, and opens the gate. */
static void play_gated(cl_command_queue on)
{
    cl_kernel mix = mix_new();
    cl_mem in = counting_buffer(ITEMS, 0, 0);
    cl_mem out = counting_buffer(ITEMS, 0, 0);
    int values[ITEMS] = {0};
    cl_event gate = MAKE(clCreateUserEvent, context);
    cl_event written = NULL;
    cl_event read = NULL;
    MUST(clEnqueueWriteBuffer(on, in, CL_FALSE, 0, BYTES, values, 1, &gate, &written));
    mix_set(mix, out, in, NULL);
    cl_event mixed = mix_launch(on, mix, written);
    /* This would spoil a copy that is made too late. */
    cl_event cleared = NULL;
    MUST(clEnqueueFillBuffer(on, in, &(int){-1}, sizeof(int), 0, BYTES, 1, &mixed, &cleared));
    static int results[ITEMS];
    MUST(clEnqueueReadBuffer(on, out, CL_FALSE, 0, BYTES, results, 1, &cleared, &read));
    for (int i = 0; i < ITEMS; i++)
        values[i] = 600 + i;
    MUST(clSetUserEventStatus(gate, CL_COMPLETE));
    MUST(clWaitForEvents(1, &read));
    print_ints("gated", results, ITEMS);
}

void scene_user_event(char **words __attribute__((unused)))
{
    play_gated(queue);
}

void scene_out_of_order(char **words __attribute__((unused)))
{
    static const cl_queue_properties any_order[] = {CL_QUEUE_PROPERTIES,
                                                    CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE, 0};
    cl_command_queue on = MAKE(clCreateCommandQueueWithProperties, context, device, any_order);
    /* A command that never runs holds up none of the others. */
    cl_event never = MAKE(clCreateUserEvent, context);
    MUST(clEnqueueFillBuffer(on, counting_buffer(1, 0, 0), &(int){0}, sizeof(int), 0, sizeof(int),
                             1, &never, NULL));
    play_gated(on);
}

static void *work_alone(void *program)
{
    cl_command_queue own = MAKE(clCreateCommandQueue, context, device, 0);
    cl_kernel mix = MAKE(clCreateKernel, program, "mix_up");
    cl_mem buffer = counting_buffer(ITEMS, 0, 0);
    cl_mem in = counting_buffer(ITEMS, 1, 0);
    mix_set(mix, buffer, in, NULL);
    for (int i = 0; i < LAUNCHES_PER_THREAD; i++) {
        cl_event event = mix_launch(i % 2 ? own : queue, mix, NULL);
        MUST(clWaitForEvents(1, &event));
        MUST(clReleaseEvent(event));
    }
    MUST(clReleaseKernel(mix));
    MUST(clReleaseCommandQueue(own));
    return buffer;
}

void scene_threads(char **words __attribute__((unused)))
{
    cl_program program = mix_program();
    pthread_t threads[THREADS];
    for (int i = 0; i < THREADS; i++)
        pthread_create(&threads[i], NULL, work_alone, program);
    for (int i = 0; i < THREADS; i++) {
        void *buffer = NULL;
        pthread_join(threads[i], &buffer);
        print_buffer("thread", buffer, ITEMS);
    }
}

static void print_event(cl_event event)
{
    cl_command_type type = 0;
    cl_ulong start = 0;
    MUST(clGetEventInfo(event, CL_EVENT_COMMAND_TYPE, sizeof type, &type, NULL));
    printf("event of type %x, whose times give %d\n", type,
           clGetEventProfilingInfo(event, CL_PROFILING_COMMAND_START, sizeof start, &start, NULL));
}

static void CL_CALLBACK on_completion(cl_event event, cl_int status __attribute__((unused)),
                                      void *done)
{
    print_event(event);
    sem_post(done);
}

static void print_properties(cl_command_queue of)
{
    cl_command_queue_properties bits = 0;
    size_t size = 0;
    MUST(clGetCommandQueueInfo(of, CL_QUEUE_PROPERTIES, sizeof bits, &bits, NULL));
    MUST(clGetCommandQueueInfo(of, CL_QUEUE_PROPERTIES_ARRAY, 0, NULL, &size));
    printf("queue with %x, and %zu bytes of properties\n", (unsigned)bits, size);
}

/* All that a program could ask, by which it would notice the recorder. It makes three launches, and
 * two that the driver refuses. */
void scene_queries(char **words __attribute__((unused)))
{
    cl_command_queue profiling =
        MAKE(clCreateCommandQueue, context, device, CL_QUEUE_PROFILING_ENABLE);
    print_properties(queue);
    print_properties(profiling);
    print_properties(MAKE(clCreateCommandQueueWithProperties, context, device, NULL));
    cl_kernel mix = mix_new();
    size_t items = ITEMS;
    printf("without arguments: %d\n",
           clEnqueueNDRangeKernel(queue, mix, 1, NULL, &items, &(size_t){GROUP}, 0, NULL, NULL));
    mix_set(mix, counting_buffer(ITEMS, 0, 0), counting_buffer(ITEMS, 1, 0), NULL);
    printf("with a group that is too large: %d\n",
           clEnqueueNDRangeKernel(queue, mix, 1, NULL, &items, &(size_t){1 << 20}, 0, NULL, NULL));
    cl_command_queue both[] = {profiling, queue};
    for (int i = 0; i < 2; i++) {
        cl_event event = mix_launch(both[i], mix, NULL);
        MUST(clWaitForEvents(1, &event));
        print_event(event);
    }
    sem_t done;
    sem_init(&done, 0, 0);
    cl_event event = mix_launch(profiling, MAKE(clCloneKernel, mix), NULL);
    MUST(clSetEventCallback(event, CL_COMPLETE, on_completion, &done));
    MUST(clReleaseEvent(event));
    MUST(clFlush(profiling));
    sem_wait(&done);
    MUST(clFinish(profiling));
}

/* Launches before and after a child that only exits, and one that plays `plain`. */
void scene_children(char **words)
{
    scene_plain(words);
    for (int plays = 0; plays < 2; plays++) {
        pid_t child = fork();
        if (child == 0 && plays)
            execl("/proc/self/exe", "child", "plain", NULL);
        if (child == 0)
            _exit(0);
        waitpid(child, NULL, 0);
    }
    scene_plain(words);
}

/* The kernel writes far outside its buffer, which ends a process whose device is the CPU. */
void scene_crash(char **words __attribute__((unused)))
{
    cl_kernel stray = kernel_from("kernel void stray(global int *out, long stride)\n"
                                  "{\n"
                                  "    out[get_global_id(0) * stride] = 1;\n"
                                  "}\n",
                                  NULL, "stray");
    cl_mem out = counting_buffer(ITEMS, 0, 0);
    MUST(clSetKernelArg(stray, 0, sizeof(cl_mem), &out));
    MUST(clSetKernelArg(stray, 1, sizeof(cl_long), &(cl_long){1L << 40}));
    mix_launch(queue, stray, NULL);
    clFinish(queue);
}

void scene_killed(char **words)
{
    scene_plain(words);
    (void)raise(SIGKILL);
}

/* The given number of launches, with a wait after each hundred. */
void scene_repeat(char **words)
{
    cl_kernel mix = mix_new();
    cl_mem out = counting_buffer(ITEMS, 0, 0);
    mix_set(mix, out, counting_buffer(ITEMS, 1, 0), NULL);
    for (size_t left = strtoul(words[0], NULL, 10); left > 0; left--) {
        MUST(clReleaseEvent(mix_launch(queue, mix, NULL)));
        if (left % 100 == 0)
            MUST(clFinish(queue));
    }
    print_buffer("repeated", out, ITEMS);
}
