/* A snapshot of a function's control-flow graph: order, loops and post-dominators. */
#pragma once

#include "ir/ir.h"

typedef struct {
    LLVMBasicBlockRef block; /* NULL for the exit */
    GArray *successors;      /* size_t, each once; a block that returns leads to the exit */
    GArray *predecessors;
    size_t dominator;      /* the immediate one */
    size_t post_dominator; /* the immediate one; the exit for a block that never gets there */
    unsigned depth;        /* of loops */
} Node;

typedef struct {
    size_t header;
    Bits *body;
} Loop;

typedef struct {
    size_t exit; /* also the number of blocks; nodes are in reverse post-order */
    Node *nodes;
    GHashTable *indices;
    GArray *loops;      /* Loop; every cycle passes through a header */
    bool has_dead_ends; /* some block cannot reach the exit */
} Cfg;

Cfg *cfg_new(LLVMValueRef function);
void cfg_free(Cfg *cfg);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Cfg, cfg_free)

size_t cfg_index(const Cfg *cfg, LLVMBasicBlockRef block);
size_t cfg_index_of(const Cfg *cfg, LLVMValueRef instruction);

static inline size_t cfg_at(const GArray *neighbours, size_t index)
{
    return g_array_index(neighbours, size_t, index);
}

static inline const Loop *cfg_loop(const Cfg *cfg, size_t index)
{
    return &g_array_index(cfg->loops, Loop, index);
}

/* The value that a block branches on, or NULL. */
LLVMValueRef cfg_condition(const Cfg *cfg, size_t node);
bool cfg_dominates(const Cfg *cfg, size_t upper, size_t node);
/* Whether `to` is entered by this edge alone, but for its own loop's edges back. */
bool cfg_is_only_way_in(const Cfg *cfg, size_t from, size_t to);
bool cfg_heads_loop(const Cfg *cfg, size_t node);
bool cfg_leaves_loop(const Cfg *cfg, const Loop *loop, size_t node);
/* A two-way branch out of the loop that every iteration passes, or NULL. */
LLVMValueRef cfg_loop_gate(const Cfg *cfg, const Loop *loop);
bool cfg_loop_has(const Cfg *cfg, const Loop *loop, bool (*matches)(LLVMValueRef));
