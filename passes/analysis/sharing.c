#include "analysis/sharing.h"

#include "analysis/lanes.h"
#include "analysis/ownership.h"
#include "analysis/uniform.h"
#include "ir/conditions.h"
#include "ir/subgroups.h"
#include "passes.h"

#define MOST_CELL_BYTES 128
#define MOST_COPIES 8

/* As in a loop that adds floats by compare-and-swap: a stale value only costs another trip. */
static bool is_compared_by_swap(LLVMValueRef value, int depth)
{
    for (LLVMUseRef use = LLVMGetFirstUse(value); use && depth < MOST_COPIES;
         use = LLVMGetNextUse(use)) {
        LLVMValueRef user = LLVMGetUser(use);
        bool is_copy = LLVMIsAPHINode(user) || LLVMIsABitCastInst(user);
        if (is_copy ? is_compared_by_swap(user, depth + 1)
                    : g_str_has_suffix(builtin_of(user)->call.name, "_cmpxchg") &&
                          LLVMGetOperand(user, 1) == value)
            return true;
    }
    return false;
}

static bool decides_exit(const Cfg *cfg, const Loop *loop, LLVMValueRef value, int depth)
{
    for (LLVMUseRef use = LLVMGetFirstUse(value); use && depth < MOST_COPIES;
         use = LLVMGetNextUse(use)) {
        LLVMValueRef user = LLVMGetUser(use);
        size_t node = cfg_index_of(cfg, user);
        if (bits_has(loop->body, node) &&
            (LLVMIsATerminatorInst(user) ? cfg_leaves_loop(cfg, loop, node)
                                         : decides_exit(cfg, loop, user, depth + 1)))
            return true;
    }
    return false;
}

/* Pointers are often volatile only because the atomic functions declare theirs so. */
static bool is_polled(const Cfg *cfg, LLVMValueRef load)
{
    for (size_t i = 0; LLVMGetVolatile(load) && i < cfg->loops->len; i++)
        if (bits_has(cfg_loop(cfg, i)->body, cfg_index_of(cfg, load)) &&
            decides_exit(cfg, cfg_loop(cfg, i), load, 0))
            return true;
    return false;
}

unsigned sharing_touch(const Cfg *cfg, LLVMValueRef instruction, const Access *access)
{
    BuiltinKind kind = builtin_kind(instruction);
    if (access->operand == 0 && kind == BUILTIN_ATOMIC_LOAD)
        return TOUCH_PEEK;
    if (access->operand == 0 && (kind == BUILTIN_ATOMIC || kind == BUILTIN_ATOMIC_STORE) &&
        !g_str_equal(builtin_of(instruction)->call.name, "atomic_init"))
        return TOUCH_ATOMIC;
    if (LLVMIsALoadInst(instruction) &&
        (is_polled(cfg, instruction) || is_compared_by_swap(instruction, 0)))
        return TOUCH_PEEK;
    return (access->writes ? TOUCH_WRITE : TOUCH_READ) |
           (kind == BUILTIN_ASYNC_COPY ? TOUCH_BY_COPY : 0);
}

/* All that the kernel does to one buffer, through any of its arguments. */
typedef struct {
    GPtrArray *instructions;
    unsigned touches;
    uint64_t sizes; /* each size and alignment, or-ed */
    bool varies;    /* from one work-group to the next */
} Uses;

static void note_access(Uses *uses, LLVMValueRef instruction, const Access *access, const Cfg *cfg,
                        const Variation *variation)
{
    int64_t count = 1;
    if (access->count && builtin_kind(instruction) != BUILTIN_ASYNC_COPY &&
        !ir_constant(access->count, &count))
        count = 1;
    unsigned touch = sharing_touch(cfg, instruction, access);
    /* An atomic load has no quarrel with other atomics. */
    uses->touches |= builtin_kind(instruction) == BUILTIN_ATOMIC_LOAD && touch == TOUCH_PEEK
                         ? TOUCH_ATOMIC
                         : touch;
    uses->sizes |= access->size * count | access->alignment;
    uses->varies |= variation_has(variation, access->pointer) ||
                    variation_has(variation, access->count) ||
                    variation_has(variation, access->stride);
}

static Uses find_uses(Kernel *kernel, size_t id, const Cfg *cfg, const Variation *variation)
{
    Uses uses = {g_ptr_array_new(), .sizes = MOST_CELL_BYTES};
    FOR_ALL_INSTRUCTIONS (instruction, kernel->function) {
        bool touches = false;
        ImageAccess pixel;
        if (image_access_of(instruction, &pixel) && object_id(kernel, pixel.image) == id) {
            uses.touches |= pixel.writes ? TOUCH_WRITE : TOUCH_READ;
            uses.sizes = touches = true;
        }
        Accesses accesses = accesses_of(kernel->layout, instruction);
        for (const Access *access = accesses.at; access < accesses.at + accesses.count; access++) {
            if (object_may_share(kernel, access->pointer, id)) {
                note_access(&uses, instruction, access, cfg, variation);
                if (lanes_touched(instruction) != WHOLE_ACCESS)
                    uses.sizes |= lanes_bytes_each(kernel->layout, instruction);
                touches = true;
            }
        }
        if (touches)
            g_ptr_array_add(uses.instructions, instruction);
        if (touches || builtin_synchronises(instruction) || sub_group_is_barrier(instruction))
            uses.varies |= bits_has(variation->blocks, cfg_index_of(cfg, instruction)) ||
                           condition_of(kernel, instruction);
        if (builtin_kind(instruction) == BUILTIN_BARRIER || sub_group_is_barrier(instruction))
            uses.varies |= variation_has(variation, LLVMGetOperand(instruction, 0));
    }
    return uses;
}

static bool can_conflict(unsigned touches)
{
    return (touches & TOUCH_WRITE) ||
           ((touches & TOUCH_ATOMIC) && (touches & (TOUCH_READ | TOUCH_PEEK)));
}

void sharing_describe(Kernel *kernel)
{
    g_autoptr(Cfg) cfg = cfg_new(kernel->function);
    g_auto(Variation) variation = variation_find(kernel, cfg, AMONG_GROUPS);
    g_autoptr(Ranges) ranges = kernel->specialisation ? ranges_new(kernel) : NULL;
    for (size_t id = 1; id < kernel->objects->len; id++) {
        MemoryObject *object = &kernel->facts->objects[id];
        if (object->space == SPACE_PRIVATE || object->axis > 0)
            continue;
        Uses uses = find_uses(kernel, id, cfg, &variation);
        g_autoptr(GPtrArray) instructions = uses.instructions;
        object->is_same_in_all_groups = object->space == SPACE_LOCAL && !uses.varies;
        if (!can_conflict(uses.touches))
            continue;
        object->cell_bytes = uses.sizes & -uses.sizes;
        object->is_race_free = ranges && object->space != SPACE_LOCAL &&
                               ownership_holds(kernel, ranges, instructions, id);
    }
}
