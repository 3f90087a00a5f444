/* What each function of a sub-group means, from one table: Khronos's, Intel's, and those of CUDA's
 * warps. A lane is a work-item's place in its sub-group. */
#pragma once

#include "ir/builtins.h"

/* Which lanes make a call together. */
typedef enum {
    ATTEND_ALONE,
    ATTEND_ALL,    /* the whole sub-group must */
    ATTEND_NAMED,  /* those of the first operand, a mask, unless they have returned */
    ATTEND_ACTIVE, /* those that took the same way there */
} Attendance;

typedef enum {
    LANES_UNKNOWN,

    LANES_OWN_ID,
    LANES_GROUP_ID,
    LANES_SIZE,
    LANES_MAX_SIZE,
    LANES_GROUP_COUNT,
    LANES_SPAN_MASK, /* the lanes of the span */
    LANES_OWN_BIT,   /* these five read a ballot */
    LANES_BIT,
    LANES_COUNT_BITS,
    LANES_LOWEST_BIT,
    LANES_HIGHEST_BIT,
    LANES_BLOCK_READ,
    LANES_BLOCK_WRITE,

    LANES_BARRIER,
    LANES_PRESENT,
    LANES_ELECT,
    LANES_BALLOT,
    LANES_ALL,
    LANES_ANY,
    LANES_UNANIMOUS,
    LANES_ALL_EQUAL,
    LANES_MATCH_ANY,
    LANES_MATCH_ALL,
    LANES_FOLD, /* over the span, by the operator in its name */

    /* From here on they are shuffles: a lane gets the value of one other. */
    LANES_FROM_FIRST,
    LANES_FROM_INDEX,
    LANES_FROM_XOR,
    LANES_FROM_BELOW,
    LANES_FROM_ABOVE,
    LANES_FROM_ROTATED,
} LaneOperation;

/* Lanes, as seen from one of them. */
typedef enum {
    SPAN_ALL,
    SPAN_OWN,
    SPAN_BELOW,
    SPAN_UP_TO,
    SPAN_ABOVE,
    SPAN_FROM,
    SPAN_CLUSTER, /* its aligned run of as many as the last operand says */
    SPAN_TWO,     /* of a shuffle: all, and past their end those of a second value */
} LaneSpan;

typedef struct {
    const char *patterns;
    Attendance attendance;
    LaneOperation operation;
    LaneSpan span;
} SubGroupFunction;

/* Never NULL; the operation is LANES_UNKNOWN for any value that calls no such function. */
const SubGroupFunction *sub_group_function(LLVMValueRef value);
/* Functions with equal numbers can meet each other. */
unsigned sub_group_function_number(const SubGroupFunction *function);

static inline bool sub_group_shuffles(const SubGroupFunction *function)
{
    return function->operation >= LANES_FROM_FIRST;
}

/* The first operand after any mask. */
static inline unsigned sub_group_first_operand(const SubGroupFunction *function)
{
    return function->attendance == ATTEND_NAMED;
}

static inline bool sub_group_is_barrier(LLVMValueRef value)
{
    return sub_group_function(value)->operation == LANES_BARRIER;
}

/* Whether it reads or writes a block of a buffer; those of images are not known. */
bool sub_group_moves_block(LLVMValueRef value);
