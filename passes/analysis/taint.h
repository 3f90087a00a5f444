/* Which values and which memory may hold something that was never set. All else needs no tracking.
 */
#pragma once

#include "ir/kernel.h"

typedef struct {
    GHashTable *values;
    Bits *objects; /* private and local ones */
} Taint;

Taint taint_find(Kernel *kernel);
void taint_clear(Taint *taint);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Taint, taint_clear)

/* Whether the pointer leads to tracked memory. Then all that it may point into is tracked. */
bool taint_tracks(const Taint *taint, Kernel *kernel, LLVMValueRef pointer);
/* Whether the value comes from an emulated shuffle, whose source lane may be absent. */
bool taint_is_shuffled(const Kernel *kernel, LLVMValueRef value);
