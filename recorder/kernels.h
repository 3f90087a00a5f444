/* Kernels, and the arguments that the program has set. */
#pragma once

#include "memory.h"
#include "recording/state.h"

typedef struct {
    Memory memory; /* a copy; its `argument` describes any kind of argument */
    void *value;
} KernelArgument;

typedef struct {
    Object object;
    uint64_t id;
    uint64_t name;          /* its hash */
    uint64_t identity;      /* a hash of the name and the program */
    LaunchCounter *counter; /* NULL if none was free */

    /* The lock guards the rest. */
    bool is_indirect;
    SetupEntry setup; /* of the last launch; its id is 0 once an argument has changed */
    size_t n_arguments;
    KernelArgument arguments[];
} Kernel;

/* The id of a setup with the kernel's present arguments, which is logged if it is new. Needs the
 * lock. */
uint64_t kernel_setup(Kernel *kernel, const SetupEntry *sizes);
