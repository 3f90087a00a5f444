#include "ir/cfg.h"

#define UNSEEN SIZE_MAX

size_t cfg_index(const Cfg *cfg, LLVMBasicBlockRef block)
{
    return GPOINTER_TO_SIZE(g_hash_table_lookup(cfg->indices, block));
}

size_t cfg_index_of(const Cfg *cfg, LLVMValueRef instruction)
{
    return cfg_index(cfg, LLVMGetInstructionParent(instruction));
}

static void visit_block(LLVMBasicBlockRef block, GHashTable *seen, GPtrArray *post_order)
{
    if (!g_hash_table_add(seen, block))
        return;
    LLVMValueRef branch = LLVMGetBasicBlockTerminator(block);
    for (unsigned i = LLVMGetNumSuccessors(branch); i-- > 0;)
        visit_block(LLVMGetSuccessor(branch, i), seen, post_order);
    g_ptr_array_add(post_order, block);
}

static void add_edge(Cfg *cfg, size_t from, size_t to)
{
    GArray *predecessors = cfg->nodes[to].predecessors;
    if (predecessors->len && cfg_at(predecessors, predecessors->len - 1) == from)
        return;
    g_array_append_val(cfg->nodes[from].successors, to);
    g_array_append_val(predecessors, from);
}

static void add_to_loop(Cfg *cfg, Loop *loop, size_t node)
{
    if (node < loop->header || bits_has(loop->body, node))
        return;
    bits_add(loop->body, node);
    cfg->nodes[node].depth++;
    const GArray *predecessors = cfg->nodes[node].predecessors;
    for (size_t i = 0; node != loop->header && i < predecessors->len; i++)
        add_to_loop(cfg, loop, cfg_at(predecessors, i));
}

bool cfg_heads_loop(const Cfg *cfg, size_t node)
{
    const GArray *predecessors = cfg->nodes[node].predecessors;
    return predecessors->len && cfg_at(predecessors, predecessors->len - 1) >= node;
}

static void find_loops(Cfg *cfg)
{
    for (size_t header = 0; header < cfg->exit; header++) {
        const GArray *predecessors = cfg->nodes[header].predecessors;
        if (!cfg_heads_loop(cfg, header))
            continue;
        Loop loop = {header, g_new0(Bits, bits_words(cfg->exit + 1))};
        add_to_loop(cfg, &loop, header);
        for (size_t i = 0; i < predecessors->len; i++)
            add_to_loop(cfg, &loop, cfg_at(predecessors, i));
        g_array_append_val(cfg->loops, loop);
    }
}

static void order_backwards(const Cfg *cfg, size_t node, Bits *seen, GArray *order)
{
    if (bits_has(seen, node))
        return;
    bits_add(seen, node);
    for (size_t i = 0; i < cfg->nodes[node].predecessors->len; i++)
        order_backwards(cfg, cfg_at(cfg->nodes[node].predecessors, i), seen, order);
    g_array_append_val(order, node);
}

static size_t *parent_of(const Cfg *cfg, size_t node, bool backwards)
{
    return backwards ? &cfg->nodes[node].post_dominator : &cfg->nodes[node].dominator;
}

static size_t common_parent(const Cfg *cfg, const size_t *rank, size_t node, bool backwards)
{
    const GArray *sources = backwards ? cfg->nodes[node].successors : cfg->nodes[node].predecessors;
    size_t common = UNSEEN;
    for (size_t i = 0; i < sources->len; i++) {
        size_t other = cfg_at(sources, i);
        if (*parent_of(cfg, other, backwards) == UNSEEN)
            continue;
        while (common != UNSEEN && other != common) {
            size_t *lower = rank[other] < rank[common] ? &other : &common;
            *lower = *parent_of(cfg, *lower, backwards);
        }
        common = other;
    }
    return common;
}

/* Cooper, Harvey and Kennedy's iteration. `order` is a post-order, and so ends with the root. */
static void find_parents(Cfg *cfg, const GArray *order, bool backwards)
{
    g_autofree size_t *rank = g_new0(size_t, cfg->exit + 1);
    for (size_t node = 0; node <= cfg->exit; node++)
        *parent_of(cfg, node, backwards) = UNSEEN;
    for (size_t i = 0; i < order->len; i++)
        rank[cfg_at(order, i)] = i;
    size_t root = cfg_at(order, order->len - 1);
    *parent_of(cfg, root, backwards) = root;
    for (bool changed = true; changed;) {
        changed = false;
        for (size_t i = order->len - 1; i-- > 0;) {
            size_t *parent = parent_of(cfg, cfg_at(order, i), backwards);
            size_t common = common_parent(cfg, rank, cfg_at(order, i), backwards);
            changed = changed || common != *parent;
            *parent = common;
        }
    }
}

static void find_dominators(Cfg *cfg)
{
    g_autoptr(GArray) forwards = g_array_new(false, false, sizeof(size_t));
    for (size_t node = cfg->exit; node-- > 0;)
        g_array_append_val(forwards, node);
    find_parents(cfg, forwards, false);

    g_autofree Bits *seen = g_new0(Bits, bits_words(cfg->exit + 1));
    g_autoptr(GArray) backwards = g_array_new(false, false, sizeof(size_t));
    order_backwards(cfg, cfg->exit, seen, backwards);
    find_parents(cfg, backwards, true);
    cfg->has_dead_ends = backwards->len <= cfg->exit;
    for (size_t node = 0; node < cfg->exit; node++)
        cfg->nodes[node].post_dominator = MIN(cfg->nodes[node].post_dominator, cfg->exit);
}

Cfg *cfg_new(LLVMValueRef function)
{
    g_autoptr(GPtrArray) post_order = g_ptr_array_new();
    Cfg *cfg = g_new0(Cfg, 1);
    cfg->indices = g_hash_table_new(NULL, NULL);
    cfg->loops = g_array_new(false, false, sizeof(Loop));
    visit_block(LLVMGetEntryBasicBlock(function), cfg->indices, post_order);
    cfg->exit = post_order->len;
    GArray *nodes = g_array_new(false, false, sizeof(Node));

    for (size_t i = 0; i <= cfg->exit; i++) {
        LLVMBasicBlockRef block = i < cfg->exit ? post_order->pdata[cfg->exit - 1 - i] : NULL;
        Node node = {block, g_array_new(false, false, sizeof(size_t)),
                     g_array_new(false, false, sizeof(size_t))};
        g_array_append_val(nodes, node);
        g_hash_table_insert(cfg->indices, block, GSIZE_TO_POINTER(i));
    }
    cfg->nodes = (Node *)g_array_free(nodes, false);
    for (size_t i = 0; i < cfg->exit; i++) {
        LLVMValueRef branch = LLVMGetBasicBlockTerminator(cfg->nodes[i].block);
        for (unsigned k = 0; k < LLVMGetNumSuccessors(branch); k++)
            add_edge(cfg, i, cfg_index(cfg, LLVMGetSuccessor(branch, k)));
        if (LLVMGetNumSuccessors(branch) == 0)
            add_edge(cfg, i, cfg->exit);
    }
    find_loops(cfg);
    find_dominators(cfg);
    return cfg;
}

void cfg_free(Cfg *cfg)
{
    if (!cfg)
        return;
    for (size_t i = 0; i <= cfg->exit; i++) {
        g_array_unref(cfg->nodes[i].successors);
        g_array_unref(cfg->nodes[i].predecessors);
    }
    for (size_t i = 0; i < cfg->loops->len; i++)
        g_free(cfg_loop(cfg, i)->body);
    g_array_unref(cfg->loops);
    g_hash_table_unref(cfg->indices);
    g_free(cfg->nodes);
    g_free(cfg);
}

LLVMValueRef cfg_condition(const Cfg *cfg, size_t node)
{
    if (cfg->nodes[node].successors->len < 2)
        return NULL;
    return LLVMGetOperand(LLVMGetBasicBlockTerminator(cfg->nodes[node].block), 0);
}

bool cfg_leaves_loop(const Cfg *cfg, const Loop *loop, size_t node)
{
    const GArray *successors = cfg->nodes[node].successors;
    for (size_t i = 0; bits_has(loop->body, node) && i < successors->len; i++)
        if (!bits_has(loop->body, cfg_at(successors, i)))
            return true;
    return false;
}

bool cfg_dominates(const Cfg *cfg, size_t upper, size_t node)
{
    while (node > upper)
        node = cfg->nodes[node].dominator;
    return node == upper;
}

bool cfg_is_only_way_in(const Cfg *cfg, size_t from, size_t to)
{
    const GArray *predecessors = cfg->nodes[to].predecessors;
    for (size_t i = 0; i < predecessors->len; i++)
        if (cfg_at(predecessors, i) != from && !cfg_dominates(cfg, to, cfg_at(predecessors, i)))
            return false;
    return from < to;
}

LLVMValueRef cfg_loop_gate(const Cfg *cfg, const Loop *loop)
{
    const GArray *predecessors = cfg->nodes[loop->header].predecessors;
    for (size_t node = loop->header; node < cfg->exit; node++) {
        LLVMValueRef branch = LLVMGetBasicBlockTerminator(cfg->nodes[node].block);
        bool is_gate = cfg_leaves_loop(cfg, loop, node) && LLVMIsABranchInst(branch);
        for (size_t i = 0; is_gate && i < predecessors->len; i++)
            is_gate = cfg_at(predecessors, i) < loop->header ||
                      cfg_dominates(cfg, node, cfg_at(predecessors, i));
        if (is_gate)
            return branch;
    }
    return NULL;
}

bool cfg_loop_has(const Cfg *cfg, const Loop *loop, bool (*matches)(LLVMValueRef))
{
    for (size_t node = loop->header; node < cfg->exit; node++)
        if (bits_has(loop->body, node))
            FOR_INSTRUCTIONS (instruction, cfg->nodes[node].block)
                if (matches(instruction))
                    return true;
    return false;
}
