#include "analysis/uniform.h"

#include "ir/conditions.h"
#include "passes.h"

typedef struct {
    Kernel *kernel;
    const Cfg *cfg;
    Among among;
    GHashTable *values;
    Bits *blocks;
    Bits *branches; /* nodes whose divergent branch is dealt with */
    Bits *joins;
} Divergence;

/* Memory that the kernel writes may change between one work-item's read and the next one's, and
 * the host's buffers between one sample and the next. */
static bool may_change(const Object *object, Among among)
{
    return !object->value || object->changes || LLVMIsAAllocaInst(object->value) ||
           (among == AMONG_GROUPS && object->sized_by_host);
}

static bool reads_changing_memory(Kernel *kernel, LLVMValueRef instruction, Among among)
{
    ImageAccess pixel;
    if (image_access_of(instruction, &pixel))
        return may_change(kernel_object(kernel, object_id(kernel, pixel.image)), among);

    Accesses accesses = accesses_of(kernel->layout, instruction);
    for (unsigned i = 0; i < accesses.count; i++) {
        const Bits *objects = objects_of(kernel, accesses.at[i].pointer);
        for (size_t id = 0; accesses.at[i].reads && id < kernel->objects->len; id++)
            if (bits_has(objects, id) && may_change(kernel_object(kernel, id), among))
                return true;
    }
    return false;
}

static bool varies(const Divergence *divergence, LLVMValueRef instruction, size_t node)
{
    Kernel *kernel = divergence->kernel;
    BuiltinKind kind = builtin_kind(instruction);
    if (bits_has(divergence->blocks, node) ||
        (LLVMIsAPHINode(instruction) && bits_has(divergence->joins, node)))
        return true;
    if (kind == BUILTIN_GLOBAL_ID ||
        kind == (divergence->among == AMONG_ITEMS ? BUILTIN_LOCAL_ID : BUILTIN_GROUP_ID) ||
        kind == BUILTIN_SUB_GROUP_ID || kind == BUILTIN_SUB_GROUP || kind == BUILTIN_COLLECTIVE ||
        kind == BUILTIN_PRINTF)
        return true;
    if (kernel_is_call(instruction, "oc_present") || kernel_is_call(instruction, "oc_offered") ||
        (kernel_is_call(instruction, "oc_votes") && divergence->among == AMONG_GROUPS))
        return true;
    /* Private addresses differ, though offsets within private objects need not. */
    if (LLVMIsAPtrToIntInst(instruction) &&
        (divergence->among == AMONG_GROUPS ||
         ir_space(LLVMGetOperand(instruction, 0)) != SPACE_GLOBAL))
        return true;
    for (int i = 0; i < LLVMGetNumOperands(instruction); i++)
        if (g_hash_table_contains(divergence->values, LLVMGetOperand(instruction, i)))
            return true;
    return g_hash_table_contains(divergence->values, condition_of(kernel, instruction)) ||
           reads_changing_memory(kernel, instruction, divergence->among);
}

static void mark_region(Divergence *divergence, size_t node, size_t join, Bits *seen)
{
    const GArray *successors = divergence->cfg->nodes[node].successors;
    for (size_t i = 0; i < successors->len; i++) {
        size_t next = cfg_at(successors, i);
        if (next == join || next == divergence->cfg->exit || bits_has(seen, next))
            continue;
        bits_add(seen, next);
        bits_add(divergence->blocks, next);
        mark_region(divergence, next, join, seen);
    }
}

static bool update_block(Divergence *divergence, size_t node)
{
    const Cfg *cfg = divergence->cfg;
    bool changed = false;
    FOR_INSTRUCTIONS (instruction, cfg->nodes[node].block)
        if (!g_hash_table_contains(divergence->values, instruction) &&
            varies(divergence, instruction, node))
            changed |= g_hash_table_add(divergence->values, instruction);

    if (bits_has(divergence->branches, node) ||
        !g_hash_table_contains(divergence->values, cfg_condition(cfg, node)))
        return changed;
    g_autofree Bits *seen = g_new0(Bits, bits_words(cfg->exit + 1));
    bits_add(divergence->branches, node);
    bits_add(divergence->joins, cfg->nodes[node].post_dominator);
    mark_region(divergence, node, cfg->nodes[node].post_dominator, seen);
    return true;
}

Variation variation_find(Kernel *kernel, const Cfg *cfg, Among among)
{
    size_t words = bits_words(cfg->exit + 1);
    GHashTable *values = g_hash_table_new(NULL, NULL);
    g_autofree Bits *branches = g_new0(Bits, words);
    g_autofree Bits *joins = g_new0(Bits, words);
    Divergence divergence = {kernel, cfg, among, values, g_new0(Bits, words), branches, joins};
    for (bool changed = true; changed;) {
        changed = false;
        for (size_t node = 0; node < cfg->exit; node++)
            changed |= update_block(&divergence, node);
    }
    return (Variation){values, divergence.blocks};
}

void variation_clear(Variation *variation)
{
    g_clear_pointer(&variation->values, g_hash_table_unref);
    g_free(variation->blocks);
}
