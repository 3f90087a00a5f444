#include "kernels.h"

#include "disk.h"
#include "log.h"
#include "opencl.h"
#include "programs.h"
#include "recording/hash.h"

#include <stdlib.h>
#include <string.h>

static void kernel_free(Object *object)
{
    Kernel *kernel = (Kernel *)object;
    for (size_t i = 0; i < kernel->n_arguments; i++)
        free(kernel->arguments[i].value);
    free(kernel);
}

/* All processes count the launches of a name together. */
static LaunchCounter *counter_for(uint64_t name)
{
    for (size_t i = 0; i < LAUNCH_COUNTERS; i++) {
        LaunchCounter *counter = &shared->counters[(name / 2 + i) % LAUNCH_COUNTERS];
        uint64_t owner = 0;
        if (atomic_compare_exchange_strong(&counter->name, &owner, name) || owner == name)
            return counter;
    }
    return NULL;
}

static Kernel *kernel_new(cl_kernel handle, size_t n_arguments)
{
    Kernel *kernel = calloc(1, sizeof *kernel + n_arguments * sizeof(KernelArgument));
    if (kernel) {
        kernel->object = (Object){handle, OBJECT_KERNEL, kernel_free};
        kernel->n_arguments = n_arguments;
    }
    return kernel;
}

static cl_kernel adopt(cl_kernel handle, cl_program program)
{
    size_t size = 0;
    cl_uint n_arguments = 0;
    if (!handle)
        return NULL;
    DRIVER(clGetKernelInfo, handle, CL_KERNEL_FUNCTION_NAME, 0, NULL, &size);
    DRIVER(clGetKernelInfo, handle, CL_KERNEL_NUM_ARGS, sizeof n_arguments, &n_arguments, NULL);
    AUTO_TEXT name = calloc(size + 1, 1);
    Kernel *kernel = name ? kernel_new(handle, n_arguments) : NULL;
    if (!kernel)
        return handle;
    DRIVER(clGetKernelInfo, handle, CL_KERNEL_FUNCTION_NAME, size, name, NULL);
    KernelEntry entry = {new_id(), program_name(program)};
    kernel->id = entry.id;
    kernel->name = kernel_name_hash(name, strlen(name));
    kernel->identity = hash_short(&entry.program, sizeof entry.program, kernel->name);
    kernel->counter = counter_for(kernel->name);
    log_entry(ENTRY_KERNEL, &entry, sizeof entry, name, strlen(name) + 1);
    object_add(&kernel->object);
    return handle;
}

cl_kernel hook_clCreateKernel(cl_program program, const char *name, cl_int *code)
{
    return adopt(DRIVER(clCreateKernel, program, name, code), program);
}

cl_int hook_clCreateKernelsInProgram(cl_program program, cl_uint room, cl_kernel *kernels,
                                     cl_uint *count)
{
    cl_uint own_count = 0;
    count = count ? count : &own_count;
    cl_int code = DRIVER(clCreateKernelsInProgram, program, room, kernels, count);
    for (cl_uint i = 0; code == CL_SUCCESS && kernels && i < *count && i < room; i++)
        adopt(kernels[i], program);
    return code;
}

/* With the lock. Programs set the same arguments again for each launch. */
static void set_argument(Kernel *kernel, size_t index, const Memory *memory, const void *value)
{
    if (!kernel || index >= kernel->n_arguments)
        return;
    KernelArgument *argument = &kernel->arguments[index];
    size_t size = memory->argument.size;
    if (argument->memory.id == memory->id &&
        memcmp(&argument->memory.argument, &memory->argument, sizeof memory->argument) == 0 &&
        (!value || memcmp(argument->value, value, size) == 0))
        return;
    kernel->setup.id = 0;
    argument->memory = *memory;
    void *copy = value ? realloc(argument->value, size + 1) : NULL;
    if (copy)
        argument->value = memcpy(copy, value, size);
    else if (value)
        argument->memory.argument = (ArgumentEntry){ARGUMENT_OTHER};
}

cl_kernel hook_clCloneKernel(cl_kernel original, cl_int *code)
{
    cl_kernel handle = DRIVER(clCloneKernel, original, code);
    const Kernel *model = handle ? object_find(original, OBJECT_KERNEL) : NULL;
    Kernel *kernel = model ? kernel_new(handle, model->n_arguments) : NULL;
    if (!kernel)
        return handle;
    recorder_lock();
    *kernel = *model;
    kernel->object.handle = handle;
    for (size_t i = 0; i < model->n_arguments; i++) {
        const KernelArgument *argument = &model->arguments[i];
        set_argument(kernel, i, &argument->memory,
                     argument->memory.argument.kind == ARGUMENT_VALUE ? argument->value : NULL);
    }
    recorder_unlock();
    object_add(&kernel->object);
    return handle;
}

REFERENCE_HOOKS(Kernel, cl_kernel)

/* The driver does not say what a kernel takes, so a value that equals a handle counts as one. A
 * null handle stays a value of zeros, and the replay, which knows the types, tells them apart. */
cl_int hook_clSetKernelArg(cl_kernel handle, cl_uint index, size_t size, const void *value)
{
    cl_int code = DRIVER(clSetKernelArg, handle, index, size, value);
    if (code != CL_SUCCESS)
        return code;
    void *named = NULL;
    if (value && size == sizeof named)
        memcpy(&named, value, size);
    recorder_lock();
    const Memory *memory = named ? object_find_locked(named, OBJECT_MEMORY) : NULL;
    const Sampler *sampler = named && !memory ? object_find_locked(named, OBJECT_SAMPLER) : NULL;
    Memory other = {.argument = sampler ? (ArgumentEntry){ARGUMENT_SAMPLER, sampler->bits}
                                        : (ArgumentEntry){value ? ARGUMENT_VALUE : ARGUMENT_NOTHING,
                                                          .size = size}};
    set_argument(object_find_locked(handle, OBJECT_KERNEL), index, memory ? memory : &other,
                 memory || sampler ? NULL : value);
    recorder_unlock();
    return code;
}

cl_int hook_clSetKernelArgSVMPointer(cl_kernel handle, cl_uint index, const void *address)
{
    cl_int code = DRIVER(clSetKernelArgSVMPointer, handle, index, address);
    if (code != CL_SUCCESS)
        return code;
    Memory memory = {.argument.kind = address ? ARGUMENT_OTHER : ARGUMENT_NOTHING};
    recorder_lock();
    shared_memory_find(address, &memory);
    set_argument(object_find_locked(handle, OBJECT_KERNEL), index, &memory, NULL);
    recorder_unlock();
    return code;
}

cl_int hook_clSetKernelExecInfo(cl_kernel handle, cl_kernel_exec_info name, size_t size,
                                const void *value)
{
    cl_int code = DRIVER(clSetKernelExecInfo, handle, name, size, value);
    recorder_lock();
    Kernel *kernel = object_find_locked(handle, OBJECT_KERNEL);
    if (kernel && code == CL_SUCCESS && name == CL_KERNEL_EXEC_INFO_SVM_PTRS)
        kernel->is_indirect = size > 0;
    recorder_unlock();
    return code;
}

/* With `data` NULL it only measures. The padding must be zeros already. */
static size_t write_arguments(const Kernel *kernel, char *data)
{
    size_t size = 0;
    for (size_t i = 0; i < kernel->n_arguments; i++) {
        const KernelArgument *argument = &kernel->arguments[i];
        const ArgumentEntry *entry = &argument->memory.argument;
        bool is_value = entry->kind == ARGUMENT_VALUE;
        size_t rest = is_value                        ? entry->size
                      : entry->kind == ARGUMENT_IMAGE ? sizeof(ImageLayout)
                                                      : 0;
        if (data)
            memcpy(mempcpy(data + size, entry, sizeof *entry),
                   is_value ? argument->value : &argument->memory.image, rest);
        size += sizeof *entry + padded_size(rest);
    }
    return size;
}

uint64_t kernel_setup(Kernel *kernel, const SetupEntry *sizes)
{
    SetupEntry setup = *sizes;
    setup.id = kernel->setup.id;
    setup.kernel = kernel->id;
    setup.n_arguments = kernel->n_arguments;
    if (setup.id && memcmp(&setup, &kernel->setup, sizeof setup) == 0)
        return setup.id;
    size_t size = write_arguments(kernel, NULL);
    AUTO_TEXT arguments = calloc(size + 1, 1);
    if (!arguments)
        return 0;
    write_arguments(kernel, arguments);
    setup.id = new_id();
    log_append(ENTRY_SETUP, &setup, sizeof setup, arguments, size);
    kernel->setup = setup;
    return setup.id;
}
