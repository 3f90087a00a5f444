#include "model/plan.h"

static const Codec known_arg_codec = {MEMBERS(KnownArg, MEMBER(KnownArg, value),
                                              MEMBER(KnownArg, bits), MEMBER(KnownArg, low),
                                              MEMBER(KnownArg, high))};

static const Codec known_extent_codec = {
    MEMBERS(KnownExtent, MEMBER(KnownExtent, now), MEMBER(KnownExtent, stretched))};

const Codec specialisation_codec = {MEMBERS(
    Specialisation, MEMBER_AS(Specialisation, geometry, geometry_codec),
    LIST_OF(Specialisation, args, known_arg_codec),
    LIST_OF(Specialisation, extents, known_extent_codec),
    LIST_OF(Specialisation, exits, block_exits_codec), MEMBER(Specialisation, probed_groups),
    MEMBER(Specialisation, probed_idle), MEMBER(Specialisation, reads_unwritten_local),
    MEMBER(Specialisation, spare_local_bytes), MEMBER(Specialisation, sums_in_warps))};

const Codec plan_codec = {MEMBERS(
    Plan, MEMBER(Plan, instruments), MEMBER(Plan, quirks), MEMBER(Plan, has_int64_atomics),
    MEMBER(Plan, emulates_half), MEMBER(Plan, emulates_collectives), MEMBER(Plan, sub_group_size),
    MEMBER(Plan, max_group_size), MEMBER(Plan, interpret_from), LIST(Plan, buffers),
    POINTER_TO(Plan, specialisation, specialisation_codec))};
