/* The bytes of a constant, in the device's layout. */
#pragma once

#include "ir/kernel.h"

/* A pointer inside a constant: only the driver knows its bytes. */
typedef struct {
    uint64_t offset;
    LLVMValueRef pointer;
} Relocation;

/* Writes into zeroed memory, and appends a Relocation for each pointer that is not null.
 * False for a constant that cannot be laid out. */
bool constant_bytes(const Kernel *kernel, LLVMValueRef constant, uint8_t *bytes, uint64_t offset,
                    GArray *relocations);
/* Of a floating-point constant, or an integer one of at most 64 bits. */
uint64_t constant_bits(const Kernel *kernel, LLVMValueRef constant);
/* Both halves of an integer constant of up to 128 bits. */
void constant_halves(LLVMValueRef constant, uint64_t halves[2]);
