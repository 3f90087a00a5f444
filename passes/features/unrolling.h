/* Which loops a GPU's compiler unrolls, of those that clang has left. */
#pragma once
#include "ir/ir.h"

/* A loop without branches inside: one block, or a test and a body. */
typedef struct {
    LLVMBasicBlockRef blocks[2]; /* the same twice for one; NULL for no such loop */
    unsigned
        unrolled_trips; /* that are scheduled together; 0 unless its trips are known at its start */
    bool is_unrolled_whole; /* they are few, and known when compiling */
} PlainLoop;

PlainLoop plain_loop_of(LLVMBasicBlockRef block);
/* False for what is no instruction. */
bool plain_loop_holds(const PlainLoop *loop, LLVMValueRef value);
/* Counting, comparing and stepping addresses: what unrolling mostly does away with. */
bool plain_loop_keeps_books(const PlainLoop *loop, LLVMValueRef instruction);
