/* A guess at what a GPU's compiler makes of the IR: its kinds of operation, and its memory
 * requests. What they cost is the host's matter. */
#pragma once
#include "analysis/uniform.h"
#include "features/unrolling.h"

/* `in_memory` has the pointers into private arrays that lie in memory, and may be NULL. The
 * function's name is borrowed. */
GpuOperation gpu_code_operation(const Kernel *kernel, GHashTable *in_memory, const PlainLoop *loop,
                                LLVMValueRef instruction);
/* Bytes that one request moves per work-item. */
uint64_t gpu_code_piece(const Access *access);

/* Whether it is an atomic that a warp does once for all of its lanes on one address. A compiler
 * arranges that where it sees that all have the same; local memory itself does for increments. */
bool gpu_code_combines(LLVMValueRef instruction, const Variation *varying);

/* An access as the hardware sees it. One that a neighbour has absorbed has no size. */
typedef struct {
    uint64_t shift;
    uint64_t size;
    unsigned alignment;
} Reshaped;

/* Load or store -> Reshaped, for those that use one lane of a vector, or merge with others. */
GHashTable *gpu_code_reshape(const Kernel *kernel);
LoadChain gpu_code_load_chain(const Kernel *kernel, LLVMBasicBlockRef block);
