#include "transform/idle.h"

#include "ir/conditions.h"
#include "passes.h"

static bool writes_output(const Kernel *kernel, LLVMValueRef instruction)
{
    Accesses accesses = accesses_of(kernel->layout, instruction);
    for (unsigned i = 0; i < accesses.count; i++)
        if (accesses.at[i].writes && ir_space(accesses.at[i].pointer) == SPACE_GLOBAL)
            return true;
    return builtin_kind(instruction) == BUILTIN_IMAGE_WRITE;
}

/* A failed guard does not make a work-item idle; a generic pointer into another space does. */
static bool writes_conditionally(Kernel *kernel, LLVMValueRef write)
{
    Access access = accesses_of(kernel->layout, write).at[0];
    return access.pointer && object_sole(kernel, access.pointer) == NO_OBJECT &&
           condition_of(kernel, write);
}

bool idle_repeats(Kernel *kernel, const Cfg *cfg, const Bits *varying)
{
    g_autofree Bits *still_idle = g_new0(Bits, bits_words(cfg->exit + 1));
    bits_add(still_idle, 0);
    bool same_writers = true;
    for (bool grew = true; grew;) {
        grew = false;
        for (size_t node = 0; node < cfg->exit; node++) {
            bool passes_on = bits_has(still_idle, node);
            FOR_INSTRUCTIONS (instruction, cfg->nodes[node].block) {
                if (!passes_on || !writes_output(kernel, instruction))
                    continue;
                passes_on = writes_conditionally(kernel, instruction);
                same_writers = same_writers && !passes_on && !bits_has(varying, node);
            }
            const GArray *successors = cfg->nodes[node].successors;
            for (size_t i = 0; passes_on && i < successors->len; i++) {
                grew |= !bits_has(still_idle, cfg_at(successors, i));
                bits_add(still_idle, cfg_at(successors, i));
            }
        }
    }
    return same_writers || !bits_has(still_idle, cfg->exit);
}

void idle_count(Kernel *kernel)
{
    kernel->counts_idle = true;
    kernel->n_counters = 1;
    FOR_ALL_INSTRUCTIONS (instruction, kernel->function) {
        if (!writes_output(kernel, instruction))
            continue;
        LLVMPositionBuilderBefore(kernel->builder, instruction);
        LLVMValueRef note = kernel_call_with(kernel, "oc_wrote", NULL, NULL, 0);
        if (writes_conditionally(kernel, instruction))
            condition_add(kernel, note, condition_of(kernel, instruction));
    }
}
