/* Reductions over a tile or a coalesced group, made of shuffles. Every thread gets the result. */
#pragma once
#pragma clang system_header

#include "scan.h"

namespace cooperative_groups
{

template <unsigned Size, class Parent, class T, class Operator>
__OCLUDE_INLINE T reduce(const thread_block_tile<Size, Parent> &tile, T value, Operator combine)
{
    for (unsigned bit = Size / 2; bit > 0; bit /= 2)
        value = combine(value, tile.shfl_xor(value, bit));
    return value;
}

template <class T, class Operator>
__OCLUDE_INLINE T reduce(const coalesced_group &group, T value, Operator combine)
{
    return group.shfl(inclusive_scan(group, value, combine), group.size() - 1);
}

} // namespace cooperative_groups
