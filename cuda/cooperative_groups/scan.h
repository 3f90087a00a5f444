/* Scans over a tile or a coalesced group, made of shuffles. */
#pragma once
#pragma clang system_header

#include "../cooperative_groups.h"

namespace cooperative_groups
{

template <class Group, class T, class Operator = plus<T>>
__OCLUDE_INLINE T inclusive_scan(const Group &group, T value, Operator combine = {})
{
    for (unsigned delta = 1; delta < group.size(); delta *= 2) {
        T earlier = group.shfl_up(value, delta);
        if (group.thread_rank() >= delta)
            value = combine(earlier, value);
    }
    return value;
}

/* The first thread gets zero, whatever the operator. */
template <class Group, class T, class Operator = plus<T>>
__OCLUDE_INLINE T exclusive_scan(const Group &group, T value, Operator combine = {})
{
    T earlier = group.shfl_up(inclusive_scan(group, value, combine), 1);
    return group.thread_rank() ? earlier : T{};
}

} // namespace cooperative_groups
