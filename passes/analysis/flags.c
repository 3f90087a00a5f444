#include "analysis/flags.h"

#include "ir/cfg.h"

#define GLOBAL_FENCE 2
#define EITHER_SCOPE (FLAG_ACROSS_GROUPS | FLAG_WITHIN_GROUP)
/* Going backwards, a set of FlagScope above this says that a flag is set further on. */
#define FLAG_AHEAD_SHIFT 2

struct Flags {
    GHashTable *released; /* instruction -> its state */
    GHashTable *acquired;
};

/* A work-group sees flags in any memory, and other groups only those in global memory. */
static unsigned scopes_of(LLVMValueRef pointer)
{
    return ir_space(pointer) == SPACE_GLOBAL ? EITHER_SCOPE : FLAG_WITHIN_GROUP;
}

static unsigned fence_scopes(LLVMValueRef instruction)
{
    const Builtin *builtin = builtin_of(instruction);
    const char *name = builtin->call.name;
    int64_t fences = GLOBAL_FENCE;
    int64_t order = 1;
    if (builtin->kind == BUILTIN_BARRIER) {
        ir_constant(LLVMGetOperand(instruction, 0), &fences);
        return fences & GLOBAL_FENCE ? FLAG_ACROSS_GROUPS : 0;
    }
    if (g_str_has_suffix(name, "mem_fence") || g_str_equal(name, "atomic_work_item_fence"))
        return EITHER_SCOPE;
    /* C11's atomics are fences themselves, unless their order is the relaxed one, which is 0. */
    if (!g_str_has_prefix(builtin->call.params[0].type, "atomic_"))
        return 0;
    for (unsigned i = builtin->call.n_params; i-- > 0;)
        if (strstr(builtin->call.params[i].type, "memory_order"))
            ir_constant(LLVMGetOperand(instruction, i), &order);
    return order ? EITHER_SCOPE : 0;
}

static unsigned step_backwards(LLVMValueRef instruction, unsigned state)
{
    BuiltinKind kind = builtin_kind(instruction);
    if (kind == BUILTIN_ATOMIC || kind == BUILTIN_ATOMIC_STORE)
        state |= scopes_of(LLVMGetOperand(instruction, 0)) << FLAG_AHEAD_SHIFT;
    return state | (fence_scopes(instruction) & state >> FLAG_AHEAD_SHIFT);
}

static unsigned step_forwards(LLVMValueRef instruction, unsigned state)
{
    BuiltinKind kind = builtin_kind(instruction);
    bool polls = kind == BUILTIN_ATOMIC || kind == BUILTIN_ATOMIC_LOAD ||
                 (LLVMIsALoadInst(instruction) && LLVMGetVolatile(instruction) &&
                  ir_space(LLVMGetOperand(instruction, 0)) != SPACE_PRIVATE);
    return state |
           (polls && LLVMGetFirstUse(instruction) ? scopes_of(LLVMGetOperand(instruction, 0)) : 0);
}

/* The state in which each instruction is met, over all paths. */
static GHashTable *propagate(const Cfg *cfg, bool forwards)
{
    GHashTable *states = g_hash_table_new(NULL, NULL);
    g_autofree unsigned *passed_on = g_new0(unsigned, cfg->exit + 1);
    for (bool grew = true; grew;) {
        grew = false;
        for (size_t i = 0; i < cfg->exit; i++) {
            size_t index = forwards ? i : cfg->exit - 1 - i;
            const Node *node = &cfg->nodes[index];
            const GArray *sources = forwards ? node->predecessors : node->successors;
            unsigned state = 0;
            for (size_t k = 0; k < sources->len; k++)
                state |= passed_on[cfg_at(sources, k)];
            for (LLVMValueRef at =
                     (forwards ? LLVMGetFirstInstruction : LLVMGetLastInstruction)(node->block);
                 at; at = (forwards ? LLVMGetNextInstruction : LLVMGetPreviousInstruction)(at)) {
                g_hash_table_insert(states, at, GUINT_TO_POINTER(state));
                state = (forwards ? step_forwards : step_backwards)(at, state);
            }
            grew |= state != passed_on[index];
            passed_on[index] = state;
        }
    }
    return states;
}

Flags *flags_find(Kernel *kernel)
{
    g_autoptr(Cfg) cfg = cfg_new(kernel->function);
    Flags flags = {propagate(cfg, false), propagate(cfg, true)};
    return g_memdup2(&flags, sizeof flags);
}

void flags_free(Flags *flags)
{
    g_hash_table_unref(flags->released);
    g_hash_table_unref(flags->acquired);
    g_free(flags);
}

unsigned flags_released_after(const Flags *flags, LLVMValueRef instruction)
{
    return GPOINTER_TO_UINT(g_hash_table_lookup(flags->released, instruction)) & EITHER_SCOPE;
}

unsigned flags_acquired_before(const Flags *flags, LLVMValueRef instruction)
{
    return GPOINTER_TO_UINT(g_hash_table_lookup(flags->acquired, instruction));
}
