#include "features/registers.h"

#include "analysis/uniform.h"

#define WORD_BYTES 4
#define FOLDED_DEPTH 4

typedef struct {
    const Cfg *cfg;
    GHashTable *numbers; /* of the values that take registers, from 1 */
    GArray *sizes;       /* unsigned, in words */
    size_t set_words;
    Bits *live_in; /* a set per node */
} Liveness;

static size_t number_of(const Liveness *liveness, LLVMValueRef value)
{
    return GPOINTER_TO_SIZE(g_hash_table_lookup(liveness->numbers, value));
}

/* A constant distance becomes part of the instruction that uses the address. */
static bool is_folded(LLVMValueRef value)
{
    LLVMOpcode opcode = LLVMIsAInstruction(value) ? ir_opcode(value) : 0;
    return opcode == LLVMSExt || opcode == LLVMZExt ||
           ((opcode == LLVMGetElementPtr || opcode == LLVMAdd || opcode == LLVMOr) &&
            LLVMIsAConstantInt(LLVMGetOperand(value, LLVMGetNumOperands(value) - 1))) ||
           (opcode == LLVMGetElementPtr && ir_space(value) != SPACE_GLOBAL);
}

/* Conditions have registers of their own, and what is the same in all lanes needs none per lane. */
static unsigned words_of(const Kernel *kernel, const Variation *varying, LLVMValueRef value)
{
    LLVMTypeRef type = LLVMTypeOf(value);
    if (is_folded(value) || !LLVMGetFirstUse(value) || !LLVMTypeIsSized(type) ||
        !variation_has(varying, value) || LLVMSizeOfTypeInBits(kernel->layout, type) == 1)
        return 0;
    if (ir_is_pointer(value) && ir_space(value) != SPACE_GLOBAL)
        return ir_space(value) != SPACE_PRIVATE;
    return (LLVMStoreSizeOfType(kernel->layout, type) + WORD_BYTES - 1) / WORD_BYTES;
}

static void number_values(Kernel *kernel, Liveness *liveness)
{
    g_auto(Variation) varying = variation_find(kernel, liveness->cfg, AMONG_ITEMS);
    g_array_set_size(liveness->sizes, 1);
    FOR_ALL_INSTRUCTIONS (instruction, kernel->function) {
        unsigned words = words_of(kernel, &varying, instruction);
        if (words == 0)
            continue;
        g_hash_table_insert(liveness->numbers, instruction, GSIZE_TO_POINTER(liveness->sizes->len));
        g_array_append_val(liveness->sizes, words);
    }
}

/* Returns by how many words the set has grown. */
static int set_live(const Liveness *liveness, Bits *live, LLVMValueRef value, bool is_live)
{
    size_t number = number_of(liveness, value);
    if (number == 0 || bits_has(live, number) == is_live)
        return 0;
    live[number / 64] ^= UINT64_C(1) << (number % 64);
    return (is_live ? 1 : -1) * (int)g_array_index(liveness->sizes, unsigned, number);
}

/* In place of a folded value, what it is made of stays live. */
static int use(const Liveness *liveness, Bits *live, LLVMValueRef value, int depth)
{
    int words = set_live(liveness, live, value, true);
    for (int i = 0; depth > 0 && is_folded(value) && i < LLVMGetNumOperands(value); i++)
        words += use(liveness, live, LLVMGetOperand(value, i), depth - 1);
    return words;
}

static int find_live_out(const Liveness *liveness, size_t node, Bits *live)
{
    const Node *own = &liveness->cfg->nodes[node];
    for (size_t i = 0; i < own->successors->len; i++) {
        size_t next = cfg_at(own->successors, i);
        if (next == liveness->cfg->exit)
            continue;
        bits_merge(live, liveness->live_in + next * liveness->set_words, liveness->set_words);
        FOR_INSTRUCTIONS (phi, liveness->cfg->nodes[next].block)
            for (unsigned k = 0; LLVMIsAPHINode(phi) && k < LLVMCountIncoming(phi); k++)
                if (LLVMGetIncomingBlock(phi, k) == own->block)
                    use(liveness, live, LLVMGetIncomingValue(phi, k), FOLDED_DEPTH);
    }
    int words = 0;
    for (size_t i = 0; i < liveness->set_words; i++)
        for (Bits left = live[i]; left; left &= left - 1)
            words += (int)g_array_index(liveness->sizes, unsigned, 64 * i + __builtin_ctzll(left));
    return words;
}

/* Backwards. Returns whether more is live at its start than was known. */
static bool walk_block(const Liveness *liveness, size_t node, unsigned *most)
{
    g_autofree Bits *live = g_new0(Bits, liveness->set_words);
    int words = find_live_out(liveness, node, live);
    for (LLVMValueRef at = LLVMGetLastInstruction(liveness->cfg->nodes[node].block); at;
         at = LLVMGetPreviousInstruction(at)) {
        *most = MAX(*most, (unsigned)words);
        words += set_live(liveness, live, at, false);
        for (int i = 0; !LLVMIsAPHINode(at) && i < LLVMGetNumOperands(at); i++)
            words += use(liveness, live, LLVMGetOperand(at, i), FOLDED_DEPTH);
    }
    return bits_merge(liveness->live_in + node * liveness->set_words, live, liveness->set_words);
}

static unsigned words_of_arrays(const Kernel *kernel, GHashTable *in_memory)
{
    uint64_t bytes = 0;
    FOR_ALL_INSTRUCTIONS (variable, kernel->function)
        if (LLVMIsAAllocaInst(variable) && !g_hash_table_contains(in_memory, variable) &&
            LLVMGetTypeKind(LLVMGetAllocatedType(variable)) == LLVMArrayTypeKind)
            bytes += LLVMABISizeOfType(kernel->layout, LLVMGetAllocatedType(variable));
    return MIN(bytes / WORD_BYTES, G_MAXUINT16);
}

unsigned *registers_live_words(Kernel *kernel, const Cfg *cfg, GHashTable *in_memory)
{
    g_autoptr(GHashTable) numbers = g_hash_table_new(NULL, NULL);
    g_autoptr(GArray) sizes = g_array_new(false, true, sizeof(unsigned));
    Liveness liveness = {cfg, numbers, sizes};
    number_values(kernel, &liveness);
    liveness.set_words = bits_words(sizes->len);
    g_autofree Bits *live_in = liveness.live_in = g_new0(Bits, cfg->exit * liveness.set_words);
    unsigned *most = g_new0(unsigned, cfg->exit);
    for (bool grew = true; grew;) {
        grew = false;
        for (size_t node = cfg->exit; node-- > 0;)
            grew |= walk_block(&liveness, node, &most[node]);
    }
    unsigned arrays = words_of_arrays(kernel, in_memory);
    for (size_t node = 0; node < cfg->exit; node++)
        most[node] += arrays;
    return most;
}
