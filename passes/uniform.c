#include "uniform.h"

#include "passes.h"

typedef struct {
    Kernel *kernel;
    const Cfg *cfg;
    GHashTable *values; /* those that may differ between work-items */
    Bits *blocks;
    Bits *branches; /* nodes whose divergent branch is dealt with */
    Bits *joins;
} Divergence;

/* Memory that the kernel writes may change between one work-item's read and the next one's. */
static bool reads_changing_memory(Kernel *kernel, LLVMValueRef instruction)
{
    ImageAccess pixel;
    if (image_access_of(instruction, &pixel))
        return kernel_object(kernel, object_id(kernel, pixel.image))->written;

    Accesses accesses = accesses_of(kernel->layout, instruction);
    for (unsigned i = 0; i < accesses.count; i++) {
        const Bits *objects = objects_of(kernel, accesses.at[i].pointer);
        for (size_t id = 0; accesses.at[i].reads && id < kernel->objects->len; id++) {
            const Object *object = kernel_object(kernel, id);
            if (bits_has(objects, id) &&
                (id == NO_OBJECT || object->written || LLVMIsAAllocaInst(object->value)))
                return true;
        }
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
    if (kind == BUILTIN_GLOBAL_ID || kind == BUILTIN_LOCAL_ID || kind == BUILTIN_SUB_GROUP_ID ||
        kind == BUILTIN_SUB_GROUP || kind == BUILTIN_COLLECTIVE || kind == BUILTIN_PRINTF)
        return true;
    /* Private addresses differ, though offsets within private objects need not. */
    if (LLVMIsAPtrToIntInst(instruction) &&
        ir_space(LLVMGetOperand(instruction, 0)) != SPACE_GLOBAL)
        return true;
    for (int i = 0; i < LLVMGetNumOperands(instruction); i++)
        if (g_hash_table_contains(divergence->values, LLVMGetOperand(instruction, i)))
            return true;
    return g_hash_table_contains(divergence->values,
                                 g_hash_table_lookup(kernel->conditions, instruction)) ||
           reads_changing_memory(kernel, instruction);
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

Bits *divergent_blocks(Kernel *kernel, const Cfg *cfg)
{
    size_t words = bits_words(cfg->exit + 1);
    g_autoptr(GHashTable) values = g_hash_table_new(NULL, NULL);
    g_autofree Bits *branches = g_new0(Bits, words);
    g_autofree Bits *joins = g_new0(Bits, words);
    Divergence divergence = {kernel, cfg, values, g_new0(Bits, words), branches, joins};
    for (bool changed = true; changed;) {
        changed = false;
        for (size_t node = 0; node < cfg->exit; node++)
            changed |= update_block(&divergence, node);
    }
    return divergence.blocks;
}
