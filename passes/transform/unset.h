/* Shared by unset.c, which handles memory and uses, and unset_values.c, which handles arithmetic.
 *
 * Beside each number that may never have been set, the kernel computes a mask of the same shape,
 * with a one for each bit that is unset. Copying such a number is no fault. Using it is: in a
 * branch or an address, or as output. So half-filled vectors and the padding of structs raise no
 * alarm. */
#pragma once

#include "analysis/taint.h"

typedef struct {
    LLVMValueRef mask;   /* NULL when all is set */
    LLVMValueRef origin; /* i32: an object; past those the facts' unset_variables, and shuffles */
} Unset;

typedef struct {
    Kernel *kernel;
    Taint taint;
    GHashTable *known; /* value -> Unset */
} UnsetValues;

/* NULL for a type that is not tracked. */
LLVMTypeRef unset_mask_type(const Kernel *kernel, LLVMTypeRef type);
Unset unset_of(const UnsetValues *values, LLVMValueRef value);
void unset_remember(UnsetValues *values, LLVMValueRef value, Unset unset);

/* These build where the builder stands. */
LLVMValueRef unset_build_any(Kernel *kernel, LLVMValueRef mask);
/* All ones in each lane of `type` whose lane of the mask has any; in all lanes, if they differ. */
LLVMValueRef unset_build_smear(Kernel *kernel, LLVMValueRef mask, LLVMTypeRef type);
/* Of an instruction that is no phi, and touches no memory. */
Unset unset_build_result(UnsetValues *values, LLVMValueRef instruction);
/* The same of a shuffle among lanes, whose mask has the given type. */
Unset unset_build_shuffle(UnsetValues *values, LLVMValueRef call, LLVMTypeRef type);
