/* What can differ between the work-items of one group, or between one group and the next. The
 * answers err towards "differs", since barriers, dropped checks and dropped counters rest on them.
 */
#pragma once
#include "ir/cfg.h"
#include "ir/kernel.h"

typedef enum {
    AMONG_ITEMS,  /* of one work-group */
    AMONG_GROUPS, /* for one local id, and whatever the buffers hold */
} Among;

typedef struct {
    GHashTable *values;
    Bits *blocks; /* nodes of the Cfg that may run a different number of times */
} Variation;

Variation variation_find(Kernel *kernel, const Cfg *cfg, Among among);
void variation_clear(Variation *variation);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Variation, variation_clear)

/* False for NULL. */
static inline bool variation_has(const Variation *variation, LLVMValueRef value)
{
    return g_hash_table_contains(variation->values, value);
}
