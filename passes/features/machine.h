/* A guess at what a GPU's compiler makes of the IR: its instructions, and its memory requests. */
#pragma once
#include "ir/kernel.h"

typedef struct {
    double slots;   /* instructions that a warp issues */
    double floats;  /* those of them that are floating-point arithmetic */
    double doubles; /* those that take the double-precision unit */
} Issue;

Issue machine_issue(const Kernel *kernel, LLVMValueRef instruction);
/* Bytes that one request moves per work-item. */
uint64_t machine_piece(const Access *access);

/* Whether it is an atomic that a warp does once for all of its lanes on one address. */
bool machine_combines(LLVMValueRef instruction);

/* An access as the hardware sees it. One that a neighbour has absorbed has no size. */
typedef struct {
    uint64_t shift;
    uint64_t size;
    unsigned alignment;
} Reshaped;

/* Load or store -> Reshaped, for those that use one lane of a vector, or merge with others. */
GHashTable *machine_reshape(const Kernel *kernel);
/* How often a warp has to wait for global memory in one run of the block. */
double machine_waits(const Kernel *kernel, LLVMBasicBlockRef block);
