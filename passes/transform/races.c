/* Has each access to memory that work-items share update its shadow, and each barrier advance the
 * work-item's clocks. passes/backend/shadow.cl does the rest. */
#include "analysis/flags.h"
#include "analysis/lanes.h"
#include "analysis/sharing.h"
#include "ir/conditions.h"
#include "ir/subgroups.h"
#include "passes.h"
#include "transform/events.h"
#include "transform/provenance.h"

#define HASH_FACTOR 0x01000193
#define MOST_HASHED_BYTES 64
#define LOCAL_FENCE 1
#define BOTH_FENCES 3

typedef struct {
    Kernel *kernel;
    Provenances *provenances;
    const Flags *flags;
    const Cfg *cfg;
} Watcher;

static bool is_watched(Kernel *kernel, LLVMValueRef pointer)
{
    const Bits *objects = objects_of(kernel, pointer);
    for (size_t id = 1; id < kernel->objects->len; id++)
        if (bits_has(objects, id) && kernel->facts->objects[id].cell_bytes &&
            kernel_object(kernel, id)->space == ir_space(pointer))
            return true;
    return false;
}

static LLVMValueRef add_access(const Watcher *watcher, LLVMValueRef instruction, unsigned touch)
{
    Facts *facts = watcher->kernel->facts;
    *list_add(facts, shared_accesses) =
        (SharedAccess){source_line_of(ir_place(instruction)), touch,
                       builtin_kind(instruction) == BUILTIN_ATOMIC_LOAD,
                       flags_released_after(watcher->flags, instruction),
                       flags_acquired_before(watcher->flags, instruction)};
    return kernel_int(watcher->kernel, 32, facts->n_shared_accesses - 1);
}

static LLVMValueRef build_mixed(Kernel *kernel, LLVMValueRef hash, LLVMValueRef bits)
{
    LLVMBuilderRef builder = kernel->builder;
    unsigned width = LLVMGetIntTypeWidth(LLVMTypeOf(bits));
    for (unsigned low = 0; low < width; low += 32) {
        LLVMValueRef part =
            low ? LLVMBuildLShr(builder, bits, kernel_int(kernel, width, low), "") : bits;
        hash = LLVMBuildXor(
            builder, LLVMBuildMul(builder, hash, kernel_int(kernel, 32, HASH_FACTOR), ""),
            LLVMBuildIntCast2(builder, part, kernel_int_type(kernel, 32), false, ""), "");
    }
    return hash;
}

/* Stands for a value that is not known, and so differs from every other work-item's. */
static LLVMValueRef build_own_value(Kernel *kernel)
{
    return kernel_call_with(kernel, "oc_own_value", kernel_int_type(kernel, 32), NULL, 0);
}

static LLVMValueRef build_value_hash(Kernel *kernel, LLVMValueRef value)
{
    LLVMBuilderRef builder = kernel->builder;
    LLVMTypeRef type = LLVMTypeOf(value);
    if (!ir_is_number(type) && !ir_is_pointer(value))
        return build_own_value(kernel);
    LLVMTypeRef bits =
        kernel_int_type(kernel, LLVMSizeOfTypeInBits(kernel->layout, ir_scalar(type)));
    LLVMValueRef hash = kernel_int(kernel, 32, 0);
    for (unsigned i = 0; i < ir_lanes(type); i++) {
        LLVMValueRef lane =
            ir_is_vector(type)
                ? LLVMBuildExtractElement(builder, value, kernel_int(kernel, 32, i), "")
                : value;
        hash = build_mixed(kernel, hash,
                           ir_is_pointer(lane) ? LLVMBuildPtrToInt(builder, lane, bits, "")
                                               : LLVMBuildBitCast(builder, lane, bits, ""));
    }
    return hash;
}

/* Copies from one place that does not change are the same. Small ones from elsewhere are read. */
static LLVMValueRef build_copy_hash(Watcher *watcher, LLVMValueRef call)
{
    Kernel *kernel = watcher->kernel;
    Access from = accesses_of(kernel->layout, call).at[1];
    const Object *source = kernel_object(kernel, object_sole(kernel, from.pointer));
    if (source->value && !source->changes) {
        Provenance origin = provenance_of(watcher->provenances, from.pointer);
        LLVMPositionBuilderBefore(kernel->builder, call);
        return build_mixed(kernel, origin.object, origin.offset);
    }
    int64_t bytes = 0;
    if (!ir_constant(from.count, &bytes) || bytes > MOST_HASHED_BYTES)
        return build_own_value(kernel);
    uint64_t sizes = bytes | from.alignment | sizeof(uint32_t);
    unsigned piece = sizes & -sizes;
    LLVMValueRef hash = kernel_int(kernel, 32, 0);
    for (int64_t at = 0; at < bytes; at += piece) {
        LLVMValueRef offset = kernel_int(kernel, 64, at);
        LLVMValueRef pointer = LLVMBuildGEP2(kernel->builder, kernel_int_type(kernel, 8),
                                             from.pointer, &offset, 1, "");
        LLVMValueRef load =
            LLVMBuildLoad2(kernel->builder, kernel_int_type(kernel, 8 * piece), pointer, "");
        LLVMSetAlignment(load, piece);
        condition_share(kernel, call, load);
        hash = build_mixed(kernel, hash, load);
    }
    return hash;
}

static LLVMValueRef build_written_hash(Watcher *watcher, LLVMValueRef instruction)
{
    Kernel *kernel = watcher->kernel;
    BuiltinKind kind = builtin_kind(instruction);
    if (LLVMIsAStoreInst(instruction) || kind == BUILTIN_VSTORE)
        return build_value_hash(kernel, LLVMGetOperand(instruction, 0));
    if (kind == BUILTIN_MEMSET || kind == BUILTIN_ATOMIC_STORE)
        return build_value_hash(kernel, LLVMGetOperand(instruction, 1));
    return kind == BUILTIN_MEMCPY ? build_copy_hash(watcher, instruction) : build_own_value(kernel);
}

static LLVMValueRef build_word(Kernel *kernel, LLVMValueRef number)
{
    return number ? LLVMBuildZExtOrBitCast(kernel->builder, number, kernel_int_type(kernel, 64), "")
                  : kernel_int(kernel, 64, 1);
}

static bool is_like_store(Kernel *kernel, LLVMValueRef store, LLVMValueRef load)
{
    size_t object = object_sole(kernel, LLVMGetOperand(load, 0));
    return LLVMIsAStoreInst(store) && !condition_of(kernel, store) && object != NO_OBJECT &&
           object_sole(kernel, LLVMGetOperand(store, 1)) == object &&
           LLVMTypeOf(LLVMGetOperand(store, 0)) == LLVMTypeOf(load) &&
           lanes_touched(store) == WHOLE_ACCESS;
}

/* The last such store that comes on every way to the load, or NULL. */
static LLVMValueRef find_earlier_store(const Watcher *watcher, LLVMValueRef load)
{
    const Node *nodes = watcher->cfg->nodes;
    size_t node = cfg_index_of(watcher->cfg, load);
    for (LLVMValueRef at = load;
         !builtin_synchronises(at) && builtin_kind(at) != BUILTIN_ASYNC_COPY;) {
        if (is_like_store(watcher->kernel, at, load))
            return at;
        at = LLVMGetPreviousInstruction(at);
        if (!at && node == 0)
            break;
        if (!at) {
            node = nodes[node].dominator;
            at = LLVMGetLastInstruction(nodes[node].block);
        }
    }
    return NULL;
}

static LLVMValueRef build_barriers_before(Kernel *kernel, LLVMValueRef instruction)
{
    LLVMPositionBuilderBefore(kernel->builder, instruction);
    return kernel_call_with(kernel, "oc_barriers_passed", kernel_int_type(kernel, 32), NULL, 0);
}

/* Whatever races with a read of the work-item's own write also races with that write, and is benign
 * if it stores the same value. So such a read is not noted. NULL if it cannot be one. */
static LLVMValueRef build_is_foreign(Watcher *watcher, LLVMValueRef load, Provenance place)
{
    Kernel *kernel = watcher->kernel;
    LLVMValueRef store = find_earlier_store(watcher, load);
    if (!store)
        return NULL;
    LLVMValueRef offset = provenance_of(watcher->provenances, LLVMGetOperand(store, 1)).offset;
    LLVMValueRef then = build_barriers_before(kernel, store);
    LLVMValueRef now = build_barriers_before(kernel, load);
    LLVMValueRef is_later = LLVMBuildICmp(kernel->builder, LLVMIntNE, then, now, "");
    return LLVMBuildOr(kernel->builder, is_later,
                       LLVMBuildICmp(kernel->builder, LLVMIntNE, offset, place.offset, ""), "");
}

/* In `*p = *p` the write stands for the read in the same way. */
static bool is_only_written_back(Watcher *watcher, LLVMValueRef load, Provenance place)
{
    LLVMUseRef use = LLVMGetFirstUse(load);
    LLVMValueRef store = use && !LLVMGetNextUse(use) ? LLVMGetUser(use) : NULL;
    if (!store || !is_like_store(watcher->kernel, store, load))
        return false;
    LLVMValueRef at = load;
    while (at && at != store && !builtin_synchronises(at) && !sub_group_is_barrier(at))
        at = LLVMGetNextInstruction(at);
    return at == store &&
           provenance_of(watcher->provenances, LLVMGetOperand(store, 1)).offset == place.offset;
}

static void watch_lanes(Kernel *kernel, LLVMValueRef instruction, LLVMValueRef number,
                        unsigned touch, Provenance place)
{
    LLVMBuilderRef builder = kernel->builder;
    uint64_t bytes = lanes_bytes_each(kernel->layout, instruction);
    for (uint64_t left = lanes_touched(instruction), lane = 0; left; left >>= 1, lane++) {
        if (!(left & 1))
            continue;
        LLVMValueRef value =
            touch & TOUCH_WRITE
                ? build_value_hash(kernel,
                                   LLVMBuildExtractElement(builder, LLVMGetOperand(instruction, 0),
                                                           kernel_int(kernel, 32, lane), ""))
                : kernel_int(kernel, 32, 0);
        LLVMValueRef offset =
            LLVMBuildAdd(builder, place.offset, kernel_int(kernel, 64, lane * bytes), "");
        condition_share(kernel, instruction,
                        kernel_call(kernel, "oc_touch", NULL, number, kernel_int(kernel, 32, touch),
                                    place.object, value, offset, kernel_int(kernel, 64, bytes)));
    }
}

static void watch_access(Watcher *watcher, LLVMValueRef instruction, const Access *access)
{
    Kernel *kernel = watcher->kernel;
    unsigned touch = sharing_touch(watcher->cfg, instruction, access) |
                     (ir_space(access->pointer) == SPACE_LOCAL ? TOUCH_LOCAL : 0);
    Provenance place = provenance_of(watcher->provenances, access->pointer);
    bool is_load = LLVMIsALoadInst(instruction);
    if (is_load && is_only_written_back(watcher, instruction, place))
        return;
    LLVMValueRef is_foreign = is_load ? build_is_foreign(watcher, instruction, place) : NULL;
    LLVMValueRef number = add_access(watcher, instruction, touch);
    LLVMValueRef size = kernel_int(kernel, 64, access->size);
    LLVMPositionBuilderBefore(kernel->builder, instruction);
    if (lanes_touched(instruction) != WHOLE_ACCESS) {
        watch_lanes(kernel, instruction, number, touch, place);
        return;
    }
    LLVMValueRef note = NULL;
    if (touch & TOUCH_BY_COPY) {
        note = kernel_call(kernel, "oc_touch_copy", NULL, number, kernel_int(kernel, 32, touch),
                           place.object, place.offset, size, build_word(kernel, access->count),
                           build_word(kernel, access->stride));
    } else {
        LLVMValueRef value = touch & TOUCH_WRITE ? build_written_hash(watcher, instruction)
                                                 : kernel_int(kernel, 32, 0);
        note = kernel_call(kernel, "oc_touch", NULL, number, kernel_int(kernel, 32, touch),
                           place.object, value, place.offset,
                           access->count ? build_word(kernel, access->count) : size);
    }
    condition_add(kernel, note, is_foreign);
    condition_share(kernel, instruction, note);
}

/* A read with a sampler is of an image that nothing writes. */
static void watch_pixel(Watcher *watcher, LLVMValueRef call, const ImageAccess *pixel)
{
    Kernel *kernel = watcher->kernel;
    size_t first = object_id(kernel, pixel->image);
    if (pixel->sampler || !kernel->facts->objects[first].cell_bytes)
        return;
    LLVMValueRef linear = kernel_int(kernel, 64, 0);
    for (unsigned axis = kernel->signature->args[kernel_object(kernel, first)->arg].image->axes;
         axis-- > 0;) {
        LLVMValueRef extent = provenance_extent(watcher->provenances, first + axis);
        LLVMPositionBuilderBefore(kernel->builder, call);
        linear = LLVMBuildAdd(kernel->builder, LLVMBuildMul(kernel->builder, linear, extent, ""),
                              provenance_texel(kernel, pixel->coordinates, axis, NULL, extent), "");
    }
    unsigned touch = pixel->writes ? TOUCH_WRITE : TOUCH_READ;
    LLVMValueRef value =
        pixel->writes
            ? build_value_hash(kernel, LLVMGetOperand(call, LLVMGetNumArgOperands(call) - 1))
            : kernel_int(kernel, 32, 0);
    kernel_call(kernel, "oc_touch_pixel", NULL, add_access(watcher, call, touch),
                kernel_int(kernel, 32, touch), kernel_int(kernel, 32, first), value, linear);
}

static void watch_instruction(Watcher *watcher, LLVMValueRef instruction)
{
    Kernel *kernel = watcher->kernel;
    Accesses accesses = accesses_of(kernel->layout, instruction);
    /* A copy's source comes second, and is read first. */
    for (unsigned i = accesses.count; i-- > 0;)
        if (is_watched(kernel, accesses.at[i].pointer))
            watch_access(watcher, instruction, &accesses.at[i]);
    ImageAccess pixel;
    if (image_access_of(instruction, &pixel))
        watch_pixel(watcher, instruction, &pixel);
    if (builtin_kind(instruction) == BUILTIN_BARRIER) {
        LLVMPositionBuilderBefore(kernel->builder, instruction);
        /* A wait has no fence flags. As under Oclgrind, it orders local memory alone. */
        kernel_call(kernel, "oc_pass_barrier", NULL,
                    events_is_wait(instruction) ? kernel_int(kernel, 32, LOCAL_FENCE)
                                                : LLVMGetOperand(instruction, 0));
    }
}

/* Each barrier, of lanes or of the group, is followed by a note of which lanes it has ordered. */
static void order_lanes(Kernel *kernel)
{
    Facts *facts = kernel->facts;
    FOR_ALL_INSTRUCTIONS (instruction, kernel->function) {
        if (builtin_kind(instruction) != BUILTIN_BARRIER && !sub_group_is_barrier(instruction))
            continue;
        LLVMValueRef first = LLVMGetOperand(instruction, 0);
        bool has_mask = sub_group_function(instruction)->attendance == ATTEND_NAMED;
        facts->orders_some_lanes |= has_mask && first != LLVMConstAllOnes(LLVMTypeOf(first));
        LLVMValueRef flags = has_mask                      ? kernel_int(kernel, 32, BOTH_FENCES)
                             : events_is_wait(instruction) ? kernel_int(kernel, 32, LOCAL_FENCE)
                                                           : first;
        LLVMPositionBuilderBefore(kernel->builder, LLVMGetNextInstruction(instruction));
        kernel_call(kernel, "oc_order_lanes", NULL, flags,
                    has_mask ? first : kernel_int(kernel, 64, UINT64_MAX));
    }
}

static void follow_sub_group_barriers(Kernel *kernel)
{
    Facts *facts = kernel->facts;
    bool has_any = false;
    FOR_ALL_INSTRUCTIONS (instruction, kernel->function)
        has_any |= sub_group_is_barrier(instruction);
    facts->orders_lanes = has_any && kernel_sub_group_size(kernel) &&
                          facts->n_shared_accesses <= 1U << SHADOW_ACCESS_BITS;
    facts->has_sub_group_barriers = has_any && !facts->orders_lanes;
    if (facts->orders_lanes)
        order_lanes(kernel);
}

static bool has_local_memory(const Kernel *kernel)
{
    FOR_EACH (object, kernel->facts, objects)
        if (object->space == SPACE_LOCAL && (object->read || object->written))
            return true;
    return false;
}

static void open_slot(Kernel *kernel)
{
    LLVMPositionBuilderBefore(kernel->builder,
                              LLVMGetFirstInstruction(LLVMGetEntryBasicBlock(kernel->function)));
    kernel_call_with(kernel, "oc_take_slot", NULL, NULL, 0);
    kernel_build_barrier(kernel);
    kernel_call_with(kernel, "oc_clear_slot", NULL, NULL, 0);
    kernel_build_barrier(kernel);
    kernel->facts->takes_slot = true;
}

void races_insert(Kernel *kernel)
{
    g_autoptr(GPtrArray) instructions = ir_instructions(kernel->function);
    g_autoptr(Flags) flags = flags_find(kernel);
    g_autoptr(Provenances) provenances = provenances_new(kernel);
    g_autoptr(Cfg) cfg = cfg_new(kernel->function);
    Watcher watcher = {kernel, provenances, flags, cfg};
    for (size_t i = 0; i < instructions->len; i++)
        watch_instruction(&watcher, instructions->pdata[i]);
    follow_sub_group_barriers(kernel);
    if (has_local_memory(kernel) || kernel->facts->orders_some_lanes)
        open_slot(kernel);
}
