#include "model/trace.h"

static const Codec value_shape_codec = {MEMBERS(
    ValueShape, MEMBER(ValueShape, is_real), MEMBER(ValueShape, size), MEMBER(ValueShape, lanes))};

static const Codec operation_codec = {
    MEMBERS(GpuOperation, MEMBER(GpuOperation, kind), MEMBER(GpuOperation, count),
            MEMBER(GpuOperation, function), MEMBER(GpuOperation, is_float),
            MEMBER(GpuOperation, is_double), MEMBER(GpuOperation, is_long),
            MEMBER(GpuOperation, changes_precision), MEMBER(GpuOperation, is_loop_overhead))};

static const Codec load_chain_codec = {
    MEMBERS(LoadChain, MEMBER(LoadChain, depth), MEMBER(LoadChain, local_depth),
            MEMBER(LoadChain, batch), MEMBER(LoadChain, is_unrolled_whole))};

static const Codec event_codec = {MEMBERS(
    Event, MEMBER(Event, kind), MEMBER_AS(Event, place, source_line_codec), MEMBER(Event, words),
    MEMBER(Event, space), MEMBER(Event, reads), MEMBER(Event, writes), MEMBER(Event, is_counted),
    MEMBER(Event, is_combined), MEMBER(Event, by_group), MEMBER(Event, size), MEMBER(Event, piece),
    LIST_OF(Event, operations, operation_codec), MEMBER(Event, name),
    MEMBER_AS(Event, value, value_shape_codec), MEMBER_AS(Event, coordinates, value_shape_codec))};

static const Codec block_codec = {MEMBERS(
    Block, MEMBER(Block, number), MEMBER_AS(Block, branch, source_line_codec),
    MEMBER(Block, first_event), MEMBER(Block, end_event), MEMBER(Block, words), MEMBER(Block, join),
    LIST(Block, successors), MEMBER_AS(Block, loads, load_chain_codec), MEMBER(Block, live_words),
    MEMBER(Block, in_loop), MEMBER(Block, ends_loop), MEMBER(Block, is_switch))};

const Codec script_codec = {
    MEMBERS(Script, LIST_OF(Script, blocks, block_codec), LIST_OF(Script, events, event_codec))};

bool block_leads_to(const Block *block, size_t next)
{
    FOR_EACH (successor, block, successors)
        if (*successor == next)
            return true;
    return false;
}
