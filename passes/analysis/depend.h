/* What each value is computed from: ids, loop counters and inputs. This guides the search and is
 * a heuristic: no count and no guard rests on it. */
#pragma once

#include "ir/cfg.h"
#include "ir/kernel.h"

/* A set has IDS_BITS for the ids, then a bit per loop, then a bit per input. */
typedef struct Dependences {
    Cfg *cfg;
    size_t first_input;
    size_t n_inputs;
    size_t words;
    GHashTable *sets; /* value -> Bits */
    Bits *empty;
    Bits *stored;  /* per object: what the kernel's writes put there */
    Bits *indexed; /* the inputs that are read at a varying address */
} Dependences;

Dependences *dependences_new(Kernel *kernel);
void dependences_free(Dependences *dependences);

/* Never NULL; borrowed. */
const Bits *dependences_of(const Dependences *dependences, LLVMValueRef value);

static inline unsigned dependences_ids(const Bits *set)
{
    return set[0] & ((1U << IDS_BITS) - 1);
}

static inline bool dependences_on_loop(const Bits *set, size_t loop)
{
    return bits_has(set, IDS_BITS + loop);
}

static inline bool dependences_on_input(const Dependences *dependences, const Bits *set,
                                        size_t input)
{
    return bits_has(set, dependences->first_input + input);
}

bool dependences_any_loop(const Dependences *dependences, const Bits *set);
bool dependences_any_input(const Dependences *dependences, const Bits *set);
