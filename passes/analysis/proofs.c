#include "analysis/proofs.h"

#include "analysis/depend.h"
#include "analysis/known.h"
#include "analysis/ranges.h"
#include "analysis/uniform.h"
#include "ir/conditions.h"

struct Proofs {
    Kernel *kernel;
    Cfg *cfg;
    Ranges *ranges;
    Variation variation;
};

Proofs *proofs_new(Kernel *kernel)
{
    if (!kernel->specialisation)
        return NULL;
    Proofs *proofs = g_new0(Proofs, 1);
    *proofs = (Proofs){kernel, cfg_new(kernel->function), ranges_new(kernel)};
    proofs->variation = variation_find(kernel, proofs->cfg, AMONG_GROUPS);
    return proofs;
}

void proofs_free(Proofs *proofs)
{
    variation_clear(&proofs->variation);
    ranges_free(proofs->ranges);
    cfg_free(proofs->cfg);
    g_free(proofs);
}

bool proofs_repeat(const Proofs *proofs, LLVMValueRef place, LLVMValueRef operand)
{
    return proofs && !bits_has(proofs->variation.blocks, cfg_index_of(proofs->cfg, place)) &&
           !condition_of(proofs->kernel, place) && !variation_has(&proofs->variation, operand);
}

static bool follows_data(const Dependences *dependences, LLVMValueRef value)
{
    const Bits *set = dependences_of(dependences, value);
    for (size_t word = 0; word < dependences->words; word++)
        if (set[word] & dependences->indexed[word])
            return true;
    return false;
}

bool proofs_fit(const Proofs *proofs, LLVMValueRef place, Provenance provenance, LLVMValueRef bytes,
                LLVMValueRef cause)
{
    if (!proofs)
        return false;
    const Kernel *kernel = proofs->kernel;
    Interval offset = ranges_at(proofs->ranges, provenance.offset, place);
    Interval size = ranges_at(proofs->ranges, bytes, place);
    bool is_known =
        !interval_is_empty(offset) && !interval_is_empty(size) && offset.low >= 0 && size.low >= 0;
    Wide end = offset.high + size.high;
    int64_t id = 0;
    if (!ir_constant(provenance.object, &id))
        return is_known && end <= ranges_at(proofs->ranges, provenance.extent, place).low;

    MemoryObject *object = &kernel->facts->objects[id];
    bool fits = is_known && end <= known_extent(kernel, id, true);
    if (fits && end > object->proven_bytes)
        object->proven_bytes = (uint64_t)end;
    if (!fits && follows_data(kernel->dependences, cause))
        object->is_scattered = true;
    return fits;
}

bool proofs_nonzero(const Proofs *proofs, LLVMValueRef place, LLVMValueRef value)
{
    return proofs_repeat(proofs, place, value) ||
           (proofs && ranges_at(proofs->ranges, value, place).low > 0);
}
