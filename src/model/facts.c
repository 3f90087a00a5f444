#include "model/facts.h"

static const Codec term_codec = {MEMBERS(Term, MEMBER(Term, factor), MEMBER(Term, value))};

static const Codec sum_codec = {MEMBERS(Sum, LIST_OF(Sum, terms, term_codec))};

static const Codec amount_codec = {MEMBERS(Amount, MEMBER(Amount, metric), MEMBER(Amount, name),
                                           MEMBER(Amount, arg), MEMBER(Amount, count))};

static const Codec file_lines_codec = {
    MEMBERS(FileLines, MEMBER(FileLines, file), LIST(FileLines, lines), LIST(FileLines, copies))};

static const Codec instruction_codec = {
    MEMBERS(ListedInstruction, MEMBER(ListedInstruction, opcode),
            MEMBER_AS(ListedInstruction, place, source_line_codec))};

static const Codec edge_codec = {
    MEMBERS(RowEdge, MEMBER(RowEdge, to), MEMBER(RowEdge, counted_by))};

static const Codec row_codec = {
    MEMBERS(Row, LIST_OF(Row, amounts, amount_codec), MEMBER_AS(Row, runs, sum_codec),
            MEMBER(Row, function), MEMBER(Row, size), MEMBER(Row, most_lanes),
            LIST_OF(Row, files, file_lines_codec), LIST_OF(Row, instructions, instruction_codec),
            LIST_OF(Row, edges, edge_codec))};

static const Codec loop_counts_codec = {
    MEMBERS(LoopCounts, MEMBER(LoopCounts, starts), MEMBER(LoopCounts, trips))};

const Codec block_exits_codec = {MEMBERS(BlockExits, LIST(BlockExits, ways))};

static const Codec object_codec = {MEMBERS(
    MemoryObject, MEMBER(MemoryObject, space), MEMBER(MemoryObject, arg),
    MEMBER(MemoryObject, axis), MEMBER(MemoryObject, sized_by_host), MEMBER(MemoryObject, size),
    MEMBER(MemoryObject, read), MEMBER(MemoryObject, written), MEMBER(MemoryObject, has_pixels),
    MEMBER(MemoryObject, pixels), MEMBER(MemoryObject, name), LIST(MemoryObject, axes),
    MEMBER(MemoryObject, element_size), MEMBER_AS(MemoryObject, layout, type_codec),
    MEMBER(MemoryObject, proven_bytes), MEMBER(MemoryObject, is_scattered),
    MEMBER(MemoryObject, cell_bytes), MEMBER(MemoryObject, is_race_free),
    MEMBER(MemoryObject, is_same_in_all_groups))};

static const Codec site_codec = {
    MEMBERS(Site, MEMBER(Site, kind), MEMBER_AS(Site, place, source_line_codec),
            MEMBER_AS(Site, outer_loop, source_line_codec), LIST(Site, inputs), MEMBER(Site, ids),
            MEMBER(Site, length))};

static const Codec input_use_codec = {
    MEMBERS(InputUse, MEMBER(InputUse, roles), MEMBER(InputUse, bound_ids),
            MEMBER(InputUse, stride_ids), LIST(InputUse, constants))};

static const Codec grewe_codec = {MEMBERS(GreweCounts, MEMBER(GreweCounts, comp),
                                          MEMBER(GreweCounts, mem), MEMBER(GreweCounts, localmem),
                                          MEMBER(GreweCounts, coalesced))};

static const Codec shared_access_codec = {
    MEMBERS(SharedAccess, MEMBER_AS(SharedAccess, place, source_line_codec),
            MEMBER(SharedAccess, touch), MEMBER(SharedAccess, is_atomic_load),
            MEMBER(SharedAccess, releases), MEMBER(SharedAccess, acquires))};

const Codec facts_codec = {MEMBERS(
    Facts, MEMBER(Facts, source), MEMBER(Facts, interpreter), MEMBER(Facts, steps),
    MEMBER(Facts, weight), MEMBER(Facts, most_fuel_per_trip), MEMBER(Facts, needs_newer_language),
    MEMBER(Facts, hash), MEMBER(Facts, family), MEMBER_AS(Facts, grewe, grewe_codec),
    LIST_OF(Facts, objects, object_codec), MEMBER(Facts, variables),
    MEMBER(Facts, variables_can_change), LIST_OF(Facts, inputs, input_use_codec),
    LIST_OF(Facts, sites, site_codec), MEMBER(Facts, dims), MEMBER(Facts, used_ids),
    MEMBER(Facts, address_ids), MEMBER(Facts, local_address_ids), MEMBER(Facts, tested_ids),
    MEMBER(Facts, knows_groups), MEMBER(Facts, polls), MEMBER(Facts, has_own_barriers),
    MEMBER(Facts, has_barriers), MEMBER(Facts, has_branchy_barriers),
    MEMBER(Facts, is_state_machine), MEMBER(Facts, emulates_half),
    MEMBER(Facts, emulates_collectives), MEMBER(Facts, sub_group_size),
    MEMBER(Facts, meeting_bytes), MEMBER(Facts, n_counters), LIST_OF(Facts, sums, sum_codec),
    LIST_OF(Facts, rows, row_codec), LIST_OF(Facts, loops, loop_counts_codec),
    LIST_OF(Facts, exits, block_exits_codec), LIST(Facts, block_runs), MEMBER(Facts, idle),
    MEMBER(Facts, misses), MEMBER(Facts, misses_signed), MEMBER(Facts, can_be_probed),
    LIST_OF(Facts, shared_accesses, shared_access_codec), MEMBER(Facts, takes_slot),
    MEMBER(Facts, has_sub_group_barriers), MEMBER(Facts, orders_lanes),
    MEMBER(Facts, orders_some_lanes), LIST(Facts, unset_variables),
    LIST_OF(Facts, shuffles, source_line_codec), MEMBER(Facts, may_use_unset),
    MEMBER_AS(Facts, script, script_codec))};

uint64_t row_amount(const Row *row, Metric metric)
{
    uint64_t count = 0;
    FOR_EACH (amount, row, amounts)
        count += amount->metric == metric ? amount->count : 0;
    return count;
}

json_t *row_lines_to_json(const Row *row)
{
    json_t *json = row->n_files ? json_object() : NULL;
    FOR_EACH (file, row, files)
        FOR_EACH (line, file, lines)
            if (line == file->lines || line[-1] != *line)
                json_array_append_new(json_put_array(json, file->file), json_integer(*line));
    return json;
}
