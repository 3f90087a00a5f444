/* Beside each guarded pointer, integers that say which object it points into and where. They are
 * computed apart from the pointer, so a compiler cannot reason a check away on the grounds that
 * the pointer would be out of bounds. */
#pragma once

#include "ir/kernel.h"

typedef struct {
    LLVMValueRef object; /* i32; the others are i64 */
    LLVMValueRef extent;
    LLVMValueRef base; /* the object's address in its own space */
    LLVMValueRef offset;
} Provenance;

typedef struct Provenances Provenances;

Provenances *provenances_new(Kernel *kernel);
void provenances_free(Provenances *provenances);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Provenances, provenances_free)

/* These three may move the builder. */
Provenance provenance_of(Provenances *provenances, LLVMValueRef pointer);
LLVMValueRef provenance_extent(Provenances *provenances, size_t object);
/* The bits of a sampler, which may be NULL. */
LLVMValueRef provenance_sampler(Provenances *provenances, LLVMValueRef sampler);

/* The pixel that image coordinates mean along one axis, before any clamping. */
LLVMValueRef provenance_texel(Kernel *kernel, LLVMValueRef coordinates, unsigned axis,
                              LLVMValueRef sampler, LLVMValueRef extent);
