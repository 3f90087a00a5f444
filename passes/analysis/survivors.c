#include "analysis/survivors.h"

#define AT_END SIZE_MAX

typedef struct {
    const Cfg *cfg;
    GHashTable *stretches; /* instruction -> the number of stops before it in its block */
    size_t *stops;         /* per node */
    LLVMValueRef *visitor; /* per node: the last value that was found live at its end */
} Liveness;

static size_t stretch_of(const Liveness *liveness, LLVMValueRef instruction)
{
    return GPOINTER_TO_SIZE(g_hash_table_lookup(liveness->stretches, instruction));
}

/* Walks back from a place in a node to the value's definition. */
static bool passes_stop(const Liveness *liveness, LLVMValueRef value, size_t node, size_t stretch)
{
    if (stretch == AT_END) {
        if (liveness->visitor[node] == value)
            return false;
        liveness->visitor[node] = value;
        stretch = liveness->stops[node];
    }
    if (liveness->cfg->nodes[node].block == LLVMGetInstructionParent(value))
        return stretch != stretch_of(liveness, value);
    const GArray *predecessors = liveness->cfg->nodes[node].predecessors;
    for (size_t i = 0; stretch == 0 && i < predecessors->len; i++)
        if (passes_stop(liveness, value, cfg_at(predecessors, i), AT_END))
            return true;
    return stretch > 0;
}

static void note_operands(const Liveness *liveness, LLVMValueRef user, size_t node,
                          GHashTable *survivors)
{
    for (int i = 0; i < LLVMGetNumOperands(user); i++) {
        LLVMValueRef value = LLVMIsAInstruction(LLVMGetOperand(user, i));
        if (!value || g_hash_table_contains(survivors, value))
            continue;
        if (LLVMIsAPHINode(user)
                ? passes_stop(liveness, value,
                              cfg_index(liveness->cfg, LLVMGetIncomingBlock(user, i)), AT_END)
                : passes_stop(liveness, value, node, stretch_of(liveness, user)))
            g_hash_table_add(survivors, value);
    }
}

GHashTable *survivors_find(const Cfg *cfg, bool (*is_stop)(LLVMValueRef))
{
    g_autoptr(GHashTable) stretches = g_hash_table_new(NULL, NULL);
    g_autofree size_t *stops = g_new0(size_t, cfg->exit + 1);
    g_autofree LLVMValueRef *visitor = g_new0(LLVMValueRef, cfg->exit + 1);
    for (size_t node = 0; node < cfg->exit; node++) {
        FOR_INSTRUCTIONS (instruction, cfg->nodes[node].block) {
            g_hash_table_insert(stretches, instruction, GSIZE_TO_POINTER(stops[node]));
            stops[node] += is_stop(instruction);
        }
    }
    Liveness liveness = {cfg, stretches, stops, visitor};
    GHashTable *survivors = g_hash_table_new(NULL, NULL);
    for (size_t node = 0; node < cfg->exit; node++)
        FOR_INSTRUCTIONS (instruction, cfg->nodes[node].block)
            note_operands(&liveness, instruction, node, survivors);
    return survivors;
}
