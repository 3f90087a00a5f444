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
} Shadow;

typedef struct Shadows Shadows;

Shadows *shadows_new(Kernel *kernel);
void shadows_free(Shadows *shadows);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Shadows, shadows_free)

/* These three may move the builder. */
Shadow shadow_of(Shadows *shadows, LLVMValueRef pointer);
LLVMValueRef shadow_extent(Shadows *shadows, size_t object);
/* The bits of a sampler, which may be NULL. */
LLVMValueRef shadow_sampler(Shadows *shadows, LLVMValueRef sampler);

/* The pixel that image coordinates mean along one axis, before any clamping. */
LLVMValueRef shadow_texel(Kernel *kernel, LLVMValueRef coordinates, unsigned axis,
                          LLVMValueRef sampler, LLVMValueRef extent);
