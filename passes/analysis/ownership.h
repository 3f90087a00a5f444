/* Proves that no two work-items of one launch touch the same byte of a buffer, which then needs no
 * shadow. Each address is written as a sum of multiples of ids and of other bounded values. If
 * those multiples nest like the digits of a number, the address tells the work-item. */
#pragma once

#include "analysis/ranges.h"

/* `instructions` are all that touch one buffer, which `object` is an argument of. */
bool ownership_holds(Kernel *kernel, const Ranges *ranges, const GPtrArray *instructions,
                     size_t object);
