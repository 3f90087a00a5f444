#include "analysis/taint.h"

#include "ir/subgroups.h"
#include "passes.h"

static bool points_into(Kernel *kernel, LLVMValueRef pointer, const Bits *set)
{
    const Bits *objects = objects_of(kernel, pointer);
    for (size_t id = 1; id < kernel->objects->len; id++)
        if (bits_has(objects, id) && bits_has(set, id) &&
            kernel_object(kernel, id)->space == ir_space(pointer))
            return true;
    return false;
}

static bool add_targets(Kernel *kernel, LLVMValueRef pointer, Bits *set)
{
    bool grew = false;
    for (size_t id = 1; id < kernel->objects->len; id++) {
        if (bits_has(objects_of(kernel, pointer), id) && !bits_has(set, id) &&
            kernel_object(kernel, id)->space == ir_space(pointer)) {
            bits_add(set, id);
            grew = true;
        }
    }
    return grew;
}

/* Objects that one pointer may lead to are treated alike. */
static bool close_over_pointers(Kernel *kernel, Bits *set)
{
    bool grew = false;
    FOR_ALL_INSTRUCTIONS (instruction, kernel->function) {
        Accesses accesses = accesses_of(kernel->layout, instruction);
        for (unsigned i = 0; i < accesses.count; i++)
            if (points_into(kernel, accesses.at[i].pointer, set))
                grew |= add_targets(kernel, accesses.at[i].pointer, set);
    }
    return grew;
}

/* A struct that is passed by value has no room for a shadow beside it. */
static Bits *find_untrackable(Kernel *kernel)
{
    Bits *set = g_new0(Bits, bits_words(kernel->objects->len));
    for (size_t id = 1; id < kernel->objects->len; id++) {
        const Object *object = kernel_object(kernel, id);
        if (object->space != SPACE_LOCAL && !LLVMIsAAllocaInst(object->value))
            bits_add(set, id);
    }
    while (close_over_pointers(kernel, set))
        continue;
    return set;
}

bool taint_tracks(const Taint *taint, Kernel *kernel, LLVMValueRef pointer)
{
    return points_into(kernel, pointer, taint->objects);
}

bool taint_is_shuffled(const Kernel *kernel, LLVMValueRef value)
{
    return kernel_sub_group_size(kernel) && sub_group_shuffles(sub_group_function(value));
}

static bool spread(Taint *taint, Kernel *kernel, LLVMValueRef instruction, const Bits *untrackable)
{
    bool is_tainted =
        kernel_is_call(instruction, "oc_unset") || taint_is_shuffled(kernel, instruction);
    for (int i = 0; i < LLVMGetNumOperands(instruction); i++)
        is_tainted |= g_hash_table_contains(taint->values, LLVMGetOperand(instruction, i));
    Accesses accesses = accesses_of(kernel->layout, instruction);
    for (unsigned i = 0; i < accesses.count; i++)
        is_tainted |= accesses.at[i].reads && taint_tracks(taint, kernel, accesses.at[i].pointer);

    bool grew = false;
    LLVMValueRef target =
        kernel_is_call(instruction, "oc_unset_memory")          ? LLVMGetOperand(instruction, 0)
        : is_tainted && accesses.count && accesses.at[0].writes ? accesses.at[0].pointer
                                                                : NULL;
    if (target && !points_into(kernel, target, untrackable))
        grew = add_targets(kernel, target, taint->objects);
    if (is_tainted && !ir_is_pointer(instruction))
        grew |= g_hash_table_add(taint->values, instruction);
    return grew;
}

Taint taint_find(Kernel *kernel)
{
    Taint taint = {g_hash_table_new(NULL, NULL), g_new0(Bits, bits_words(kernel->objects->len))};
    g_autofree Bits *untrackable = find_untrackable(kernel);
    for (size_t id = 1; id < kernel->objects->len; id++)
        if (kernel_object(kernel, id)->space == SPACE_LOCAL && kernel_object(kernel, id)->read)
            bits_add(taint.objects, id);
    for (bool grew = true; grew;) {
        grew = close_over_pointers(kernel, taint.objects);
        FOR_ALL_INSTRUCTIONS (instruction, kernel->function)
            grew |= spread(&taint, kernel, instruction, untrackable);
    }
    return taint;
}

void taint_clear(Taint *taint)
{
    g_hash_table_unref(taint->values);
    g_free(taint->objects);
}
