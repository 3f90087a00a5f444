#include "ir/subgroups.h"

/* The first row with a matching pattern counts. */
static const SubGroupFunction table[] = {
    {"", ATTEND_ALONE, LANES_UNKNOWN},

    {"get_sub_group_local_id", ATTEND_ALONE, LANES_OWN_ID},
    {"get_sub_group_id", ATTEND_ALONE, LANES_GROUP_ID},
    {"get_sub_group_size", ATTEND_ALONE, LANES_SIZE},
    {"get_max_sub_group_size", ATTEND_ALONE, LANES_MAX_SIZE},
    {"get_num_sub_groups get_enqueued_num_sub_groups", ATTEND_ALONE, LANES_GROUP_COUNT},
    {"get_sub_group_eq_mask", ATTEND_ALONE, LANES_SPAN_MASK, SPAN_OWN},
    {"get_sub_group_lt_mask", ATTEND_ALONE, LANES_SPAN_MASK, SPAN_BELOW},
    {"get_sub_group_le_mask", ATTEND_ALONE, LANES_SPAN_MASK, SPAN_UP_TO},
    {"get_sub_group_gt_mask", ATTEND_ALONE, LANES_SPAN_MASK, SPAN_ABOVE},
    {"get_sub_group_ge_mask", ATTEND_ALONE, LANES_SPAN_MASK, SPAN_FROM},
    {"sub_group_inverse_ballot", ATTEND_ALONE, LANES_OWN_BIT},
    {"sub_group_ballot_bit_extract", ATTEND_ALONE, LANES_BIT},
    {"sub_group_ballot_bit_count", ATTEND_ALONE, LANES_COUNT_BITS},
    {"sub_group_ballot_inclusive_scan", ATTEND_ALONE, LANES_COUNT_BITS, SPAN_UP_TO},
    {"sub_group_ballot_exclusive_scan", ATTEND_ALONE, LANES_COUNT_BITS, SPAN_BELOW},
    {"sub_group_ballot_find_lsb", ATTEND_ALONE, LANES_LOWEST_BIT},
    {"sub_group_ballot_find_msb", ATTEND_ALONE, LANES_HIGHEST_BIT},
    {"intel_sub_group_block_read*", ATTEND_ALONE, LANES_BLOCK_READ},
    {"intel_sub_group_block_write*", ATTEND_ALONE, LANES_BLOCK_WRITE},

    {"sub_group_barrier", ATTEND_ALL, LANES_BARRIER},
    {"sub_group_all", ATTEND_ALL, LANES_ALL},
    {"sub_group_any", ATTEND_ALL, LANES_ANY},
    {"sub_group_broadcast intel_sub_group_broadcast", ATTEND_ALL, LANES_FROM_INDEX},
    {"*sub_group_reduce_*", ATTEND_ALL, LANES_FOLD},
    {"*sub_group_scan_inclusive_*", ATTEND_ALL, LANES_FOLD, SPAN_UP_TO},
    {"*sub_group_scan_exclusive_*", ATTEND_ALL, LANES_FOLD, SPAN_BELOW},

    {"sub_group_elect", ATTEND_ACTIVE, LANES_ELECT},
    {"sub_group_ballot __ballot", ATTEND_ACTIVE, LANES_BALLOT},
    {"sub_group_non_uniform_all __all", ATTEND_ACTIVE, LANES_ALL},
    {"sub_group_non_uniform_any __any", ATTEND_ACTIVE, LANES_ANY},
    {"sub_group_non_uniform_all_equal", ATTEND_ACTIVE, LANES_ALL_EQUAL},
    {"sub_group_non_uniform_reduce_*", ATTEND_ACTIVE, LANES_FOLD},
    {"sub_group_non_uniform_scan_inclusive_*", ATTEND_ACTIVE, LANES_FOLD, SPAN_UP_TO},
    {"sub_group_non_uniform_scan_exclusive_*", ATTEND_ACTIVE, LANES_FOLD, SPAN_BELOW},
    {"sub_group_clustered_reduce_*", ATTEND_ACTIVE, LANES_FOLD, SPAN_CLUSTER},
    {"sub_group_broadcast_first", ATTEND_ACTIVE, LANES_FROM_FIRST},
    {"*sub_group_shuffle sub_group_non_uniform_broadcast", ATTEND_ACTIVE, LANES_FROM_INDEX},
    {"*sub_group_shuffle_xor", ATTEND_ACTIVE, LANES_FROM_XOR},
    {"sub_group_shuffle_up", ATTEND_ACTIVE, LANES_FROM_BELOW},
    {"sub_group_shuffle_down", ATTEND_ACTIVE, LANES_FROM_ABOVE},
    {"intel_sub_group_shuffle_up", ATTEND_ACTIVE, LANES_FROM_BELOW, SPAN_TWO},
    {"intel_sub_group_shuffle_down", ATTEND_ACTIVE, LANES_FROM_ABOVE, SPAN_TWO},
    {"sub_group_rotate", ATTEND_ACTIVE, LANES_FROM_ROTATED},
    {"sub_group_clustered_rotate", ATTEND_ACTIVE, LANES_FROM_ROTATED, SPAN_CLUSTER},

    /* cuda/oclude/warp.h declares these, and the three above. */
    {"__activemask", ATTEND_ACTIVE, LANES_PRESENT},
    {"__shfl", ATTEND_ACTIVE, LANES_FROM_INDEX, SPAN_CLUSTER},
    {"__shfl_xor", ATTEND_ACTIVE, LANES_FROM_XOR, SPAN_CLUSTER},
    {"__shfl_up", ATTEND_ACTIVE, LANES_FROM_BELOW, SPAN_CLUSTER},
    {"__shfl_down", ATTEND_ACTIVE, LANES_FROM_ABOVE, SPAN_CLUSTER},
    {"__syncwarp", ATTEND_NAMED, LANES_BARRIER},
    {"__ballot_sync", ATTEND_NAMED, LANES_BALLOT},
    {"__all_sync", ATTEND_NAMED, LANES_ALL},
    {"__any_sync", ATTEND_NAMED, LANES_ANY},
    {"__uni_sync", ATTEND_NAMED, LANES_UNANIMOUS},
    {"__match_any_sync", ATTEND_NAMED, LANES_MATCH_ANY},
    {"__match_all_sync", ATTEND_NAMED, LANES_MATCH_ALL},
    {"__reduce_*_sync", ATTEND_NAMED, LANES_FOLD},
    {"__shfl_sync", ATTEND_NAMED, LANES_FROM_INDEX, SPAN_CLUSTER},
    {"__shfl_xor_sync", ATTEND_NAMED, LANES_FROM_XOR, SPAN_CLUSTER},
    {"__shfl_up_sync", ATTEND_NAMED, LANES_FROM_BELOW, SPAN_CLUSTER},
    {"__shfl_down_sync", ATTEND_NAMED, LANES_FROM_ABOVE, SPAN_CLUSTER},
};

const SubGroupFunction *sub_group_function(LLVMValueRef value)
{
    const Builtin *builtin = builtin_of(value);
    if (builtin->kind != BUILTIN_SUB_GROUP && builtin->kind != BUILTIN_SUB_GROUP_ID)
        return table;
    for (size_t row = 1; row < G_N_ELEMENTS(table); row++)
        if (builtin_matches(builtin->call.name, table[row].patterns))
            return &table[row];
    return table;
}

unsigned sub_group_function_number(const SubGroupFunction *function)
{
    return function - table;
}

bool sub_group_moves_block(LLVMValueRef value)
{
    LaneOperation operation = sub_group_function(value)->operation;
    return (operation == LANES_BLOCK_READ || operation == LANES_BLOCK_WRITE) &&
           builtin_of(value)->call.params[0].is_pointer;
}
