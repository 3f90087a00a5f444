/* Small things that LLVM's C API lacks. */
#pragma once

#include "base/json.h"
#include "ir/version.h"
#include "model/signature.h"

#include <llvm-c/Core.h>
#include <llvm-c/Target.h>

#define FOR_FUNCTIONS(f, module)                                                                   \
    for (LLVMValueRef f = LLVMGetFirstFunction(module); f; (f) = LLVMGetNextFunction(f))
#define FOR_BLOCKS(b, function)                                                                    \
    for (LLVMBasicBlockRef b = LLVMGetFirstBasicBlock(function); b; (b) = LLVMGetNextBasicBlock(b))
#define FOR_INSTRUCTIONS(i, block)                                                                 \
    for (LLVMValueRef i = LLVMGetFirstInstruction(block); i; (i) = LLVMGetNextInstruction(i))
#define FOR_ALL_INSTRUCTIONS(i, function)                                                          \
    FOR_BLOCKS (i##_block, function)                                                               \
        FOR_INSTRUCTIONS (i, i##_block)

/* A snapshot, for passes that add or erase instructions as they go. */
GPtrArray *ir_instructions(LLVMValueRef function);

/* Of an instruction or a constant expression; 0 for any other value. */
LLVMOpcode ir_opcode(LLVMValueRef value);
const char *ir_opcode_name(LLVMOpcode opcode);
const char *ir_name(LLVMValueRef value);
/* The name of the function that a call calls; "" for any other value. */
const char *ir_callee_name(LLVMValueRef value);
/* The called function if the module defines it, else NULL. */
LLVMValueRef ir_defined_callee(LLVMValueRef value);
bool ir_constant(LLVMValueRef value, int64_t *constant);
bool ir_is_division(LLVMOpcode opcode);
bool ir_is_conditional(LLVMValueRef instruction); /* a two-way branch */
bool ir_is_debug(LLVMValueRef instruction);
/* From a function, and from each call to it. */
void ir_drop_attribute(LLVMValueRef function, const char *name);
/* Alignment that a call promises for a pointer argument, or 1. */
unsigned ir_argument_alignment(LLVMValueRef call, unsigned index);
/* The type of a by-value aggregate argument, else NULL. */
LLVMTypeRef ir_byval_type(LLVMValueRef function, unsigned index, unsigned *alignment);

bool ir_is_pointer(LLVMValueRef value);
Space ir_space(LLVMValueRef pointer);
bool ir_is_pointer_type(LLVMTypeRef type);
bool ir_is_number(LLVMTypeRef type); /* an integer or a float, or a vector of them */
bool ir_is_vector(LLVMTypeRef type);
bool ir_is_float(LLVMTypeRef type); /* or a vector of floats */
unsigned ir_lanes(LLVMTypeRef type);
LLVMTypeRef ir_scalar(LLVMTypeRef type);

/* The pointers that a phi or select chooses between, or that a cast or GEP starts from. */
unsigned ir_pointer_source_count(LLVMValueRef pointer);
LLVMValueRef ir_pointer_source(LLVMValueRef pointer, unsigned index);

typedef struct {
    LLVMValueRef index;
    int64_t stride;
} GepTerm;

/* A GEP as bytes: the returned constant, plus each appended GepTerm's index times its stride. */
int64_t ir_gep_terms(LLVMTargetDataRef layout, LLVMValueRef gep, GArray *terms);

typedef struct {
    const char *file; /* NULL when unknown; lives as long as the module */
    int line;
} Place;

Place ir_own_place(LLVMValueRef instruction);
/* Falls back on a neighbour's place, since optimised instructions often have none. */
Place ir_place(LLVMValueRef instruction);

LLVMValueRef ir_first_after_phis(LLVMBasicBlockRef block);
/* Turns a two-way branch into a jump. */
void ir_keep_successor(LLVMBuilderRef builder, LLVMValueRef branch, unsigned kept);
/* No other block may lead to them. */
void ir_erase_blocks(LLVMBuilderRef builder, GPtrArray *blocks);
/* Moves what precedes the instruction into a new block, which takes over the edges into the old
 * one. Returns it without a terminator, and with the builder at its end. */
LLVMBasicBlockRef ir_split_before(LLVMBuilderRef builder, LLVMValueRef instruction);
/* Both put one new block on all edges from `from` to `to`, and return it. */
LLVMBasicBlockRef ir_gather_edges(LLVMBuilderRef builder, GPtrArray *from, LLVMBasicBlockRef to);
LLVMBasicBlockRef ir_split_edge(LLVMBuilderRef builder, LLVMBasicBlockRef from,
                                LLVMBasicBlockRef to);

/* Sets of small numbers. */
typedef uint64_t Bits;

static inline size_t bits_words(size_t count)
{
    return count / 64 + 1;
}

static inline bool bits_has(const Bits *set, size_t member)
{
    return set[member / 64] >> (member % 64) & 1;
}

static inline void bits_add(Bits *set, size_t member)
{
    set[member / 64] |= UINT64_C(1) << (member % 64);
}

/* Whether `set` grew. `other` may be NULL. */
bool bits_merge(Bits *set, const Bits *other, size_t words);
