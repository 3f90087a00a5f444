/* Follows values that were never set through memory, and reports their uses. The mask of a private
 * variable lies behind the variable, and that of local memory in the work-group's slot. */
#include "transform/unset.h"

#include "ir/cfg.h"
#include "ir/conditions.h"
#include "passes.h"
#include "transform/provenance.h"

typedef struct {
    Kernel *kernel;
    UnsetValues values;
    Provenances *provenances;
} Tracker;

static bool is_tracked(const Tracker *tracker, LLVMValueRef pointer)
{
    return taint_tracks(&tracker->values.taint, tracker->kernel, pointer);
}

static void report_if(Tracker *tracker, LLVMValueRef instruction, LLVMValueRef is_unset,
                      LLVMValueRef origin)
{
    Kernel *kernel = tracker->kernel;
    if (LLVMIsNull(is_unset))
        return;
    kernel->facts->may_use_unset = true;
    LLVMValueRef site = kernel_add_site(kernel, SITE_UNSET, ir_place(instruction), NULL);
    condition_share(kernel, instruction,
                    kernel_call(kernel, "oc_report_unset", NULL, site, is_unset, origin));
}

static void use_operands(Tracker *tracker, LLVMValueRef instruction)
{
    for (int i = 0; i < LLVMGetNumOperands(instruction); i++) {
        Unset unset = unset_of(&tracker->values, LLVMGetOperand(instruction, i));
        if (unset.mask)
            report_if(tracker, instruction, unset_build_any(tracker->kernel, unset.mask),
                      unset.origin);
    }
}

static void use_lanes(Tracker *tracker, LLVMValueRef instruction, LLVMValueRef value,
                      unsigned count)
{
    Kernel *kernel = tracker->kernel;
    Unset unset = unset_of(&tracker->values, value);
    if (!unset.mask)
        return;
    for (unsigned i = count; i < ir_lanes(LLVMTypeOf(value)); i++)
        unset.mask = LLVMBuildInsertElement(kernel->builder, unset.mask,
                                            LLVMConstNull(ir_scalar(LLVMTypeOf(unset.mask))),
                                            kernel_int(kernel, 32, i), "");
    report_if(tracker, instruction, unset_build_any(kernel, unset.mask), unset.origin);
}

/* Three coordinates come in four lanes, and an image may have only one channel. */
static void use_pixel(Tracker *tracker, LLVMValueRef call, const ImageAccess *pixel)
{
    use_lanes(tracker, call, pixel->coordinates, 3);
    if (pixel->writes)
        use_lanes(tracker, call, LLVMGetOperand(call, LLVMGetNumArgOperands(call) - 1), 1);
}

/* The masks of `bytes` of tracked memory: a byte pointer, which is null if they are outside their
 * object or not watched. */
static LLVMValueRef build_masks_at(Tracker *tracker, LLVMValueRef instruction, LLVMValueRef pointer,
                                   LLVMValueRef bytes)
{
    Kernel *kernel = tracker->kernel;
    Provenance place = provenance_of(tracker->provenances, pointer);
    LLVMPositionBuilderBefore(kernel->builder, instruction);
    if (ir_space(pointer) == SPACE_LOCAL)
        return kernel_call(kernel, "oc_local_masks", kernel_pointer_type(kernel, SPACE_GLOBAL),
                           place.object, place.offset, bytes);
    return kernel_call(kernel, "oc_private_masks", kernel_pointer_type(kernel, SPACE_PRIVATE),
                       pointer, place.extent, place.offset, bytes);
}

static LLVMValueRef origin_of(Tracker *tracker, LLVMValueRef instruction, LLVMValueRef pointer)
{
    LLVMValueRef object = provenance_of(tracker->provenances, pointer).object;
    LLVMPositionBuilderBefore(tracker->kernel->builder, instruction);
    return object;
}

/* Calls "oc_VERB_private" or "oc_VERB_local", where and when the instruction runs. */
static LLVMValueRef call_for(Tracker *tracker, LLVMValueRef instruction, const char *verb,
                             LLVMValueRef pointer, LLVMTypeRef result, LLVMValueRef *args,
                             unsigned count)
{
    g_autofree char *name = g_strdup_printf("oc_%s_%s", verb, space_name(ir_space(pointer)));
    LLVMValueRef call = kernel_call_with(tracker->kernel, name, result, args, count);
    condition_share(tracker->kernel, instruction, call);
    return call;
}
#define CALL_FOR(tracker, instruction, verb, pointer, result, ...)                                 \
    call_for(tracker, instruction, verb, pointer, result, (LLVMValueRef[]){__VA_ARGS__},           \
             G_N_ELEMENTS(((LLVMValueRef[]){__VA_ARGS__})))

/* Lanes in memory may be narrower than those of the value, as with vload_half. */
typedef struct {
    unsigned count;
    unsigned bytes;
    bool are_aligned;
} Lanes;

static Lanes lanes_of(const Access *access, LLVMTypeRef type)
{
    unsigned bytes = access->size / ir_lanes(type);
    return (Lanes){ir_lanes(type), bytes,
                   bytes && !(bytes & (bytes - 1)) && access->alignment >= bytes};
}

static LLVMValueRef build_fitted(Kernel *kernel, LLVMValueRef mask, LLVMTypeRef type)
{
    return LLVMTypeOf(mask) == type ? mask : unset_build_smear(kernel, mask, type);
}

static Unset build_load(Tracker *tracker, LLVMValueRef instruction, const Access *access)
{
    Kernel *kernel = tracker->kernel;
    LLVMTypeRef type = unset_mask_type(kernel, LLVMTypeOf(instruction));
    Lanes lanes = type ? lanes_of(access, type) : (Lanes){0};
    if (!lanes.bytes || !is_tracked(tracker, access->pointer))
        return (Unset){0};
    LLVMValueRef masks =
        build_masks_at(tracker, instruction, access->pointer, kernel_int(kernel, 64, access->size));
    LLVMValueRef mask = LLVMConstNull(type);
    for (unsigned i = 0; i < lanes.count; i++) {
        LLVMValueRef word =
            CALL_FOR(tracker, instruction, "get_mask", access->pointer, kernel_int_type(kernel, 64),
                     masks, kernel_int(kernel, 32, i), kernel_int(kernel, 32, lanes.bytes),
                     kernel_int(kernel, 1, lanes.are_aligned));
        LLVMValueRef lane =
            build_fitted(kernel,
                         LLVMBuildTruncOrBitCast(kernel->builder, word,
                                                 kernel_int_type(kernel, 8 * lanes.bytes), ""),
                         ir_scalar(type));
        mask = ir_is_vector(type) ? LLVMBuildInsertElement(kernel->builder, mask, lane,
                                                           kernel_int(kernel, 32, i), "")
                                  : lane;
    }
    return (Unset){mask, origin_of(tracker, instruction, access->pointer)};
}

static void build_fill(Tracker *tracker, LLVMValueRef instruction, LLVMValueRef pointer,
                       LLVMValueRef bytes, bool is_unset)
{
    LLVMValueRef masks = build_masks_at(tracker, instruction, pointer, bytes);
    CALL_FOR(tracker, instruction, "fill_masks", pointer, NULL, masks, bytes,
             kernel_int(tracker->kernel, 8, is_unset ? UINT8_MAX : 0));
}

static void build_store(Tracker *tracker, LLVMValueRef instruction, const Access *access)
{
    Kernel *kernel = tracker->kernel;
    LLVMValueRef value = LLVMGetOperand(instruction, 0);
    LLVMTypeRef type = unset_mask_type(kernel, LLVMTypeOf(value));
    Lanes lanes = type ? lanes_of(access, type) : (Lanes){0};
    LLVMValueRef size = kernel_int(kernel, 64, access->size);
    if (!lanes.bytes) {
        build_fill(tracker, instruction, access->pointer, size, false);
        return;
    }
    LLVMValueRef mask = unset_of(&tracker->values, value).mask;
    mask = mask ? mask : LLVMConstNull(type);
    LLVMValueRef masks = build_masks_at(tracker, instruction, access->pointer, size);
    for (unsigned i = 0; i < lanes.count; i++) {
        LLVMValueRef lane =
            ir_is_vector(type)
                ? LLVMBuildExtractElement(kernel->builder, mask, kernel_int(kernel, 32, i), "")
                : mask;
        lane = build_fitted(kernel, lane, kernel_int_type(kernel, 8 * lanes.bytes));
        CALL_FOR(tracker, instruction, "set_mask", access->pointer, NULL, masks,
                 kernel_int(kernel, 32, i), kernel_int(kernel, 32, lanes.bytes),
                 kernel_int(kernel, 1, lanes.are_aligned),
                 LLVMBuildZExtOrBitCast(kernel->builder, lane, kernel_int_type(kernel, 64), ""));
    }
}

static LLVMValueRef build_bytes(Kernel *kernel, LLVMValueRef instruction, const Access *access)
{
    LLVMValueRef size = kernel_int(kernel, 64, access->size);
    LLVMPositionBuilderBefore(kernel->builder, instruction);
    return access->count ? LLVMBuildMul(kernel->builder, size,
                                        LLVMBuildZExtOrBitCast(kernel->builder, access->count,
                                                               LLVMTypeOf(size), ""),
                                        "")
                         : size;
}

/* A struct may have padding and members that do not matter, so only a piece with nothing set
 * counts. */
static void use_pieces(Tracker *tracker, LLVMValueRef instruction, const Access *from)
{
    Kernel *kernel = tracker->kernel;
    LLVMValueRef bytes = build_bytes(kernel, instruction, from);
    LLVMValueRef masks = build_masks_at(tracker, instruction, from->pointer, bytes);
    bool is_shared_out = builtin_kind(instruction) == BUILTIN_ASYNC_COPY;
    LLVMValueRef is_unset = CALL_FOR(
        tracker, instruction, is_shared_out ? "has_unset_share" : "is_all_unset", from->pointer,
        kernel_int_type(kernel, 1), masks, bytes, kernel_int(kernel, 64, from->size));
    report_if(tracker, instruction, is_unset, origin_of(tracker, instruction, from->pointer));
}

static void track_copy(Tracker *tracker, LLVMValueRef call, const Access *to, const Access *from)
{
    Kernel *kernel = tracker->kernel;
    bool has_source = from && is_tracked(tracker, from->pointer);
    /* SROA leaves the padding of a struct in a variable of its own. */
    if (has_source && ir_space(to->pointer) == SPACE_GLOBAL &&
        !strstr(ir_name(from->pointer), ".sroa."))
        use_pieces(tracker, call, from);
    if (!is_tracked(tracker, to->pointer))
        return;
    LLVMValueRef bytes = build_bytes(kernel, call, to);
    if (builtin_kind(call) == BUILTIN_ASYNC_COPY) {
        LLVMValueRef masks = build_masks_at(tracker, call, to->pointer, bytes);
        CALL_FOR(tracker, call, "set_share", to->pointer, NULL, masks, bytes);
    } else if (has_source) {
        LLVMValueRef source = build_masks_at(tracker, call, from->pointer, bytes);
        LLVMValueRef masks = build_masks_at(tracker, call, to->pointer, bytes);
        g_autofree char *verb =
            g_strdup_printf("copy_masks_%s", space_name(ir_space(from->pointer)));
        CALL_FOR(tracker, call, verb, to->pointer, NULL, masks, source, bytes);
    } else {
        build_fill(tracker, call, to->pointer, bytes, false);
    }
}

/* Atomics, and built-ins that return more through a pointer. */
static void track_pointer_params(Tracker *tracker, LLVMValueRef call, const Accesses *accesses)
{
    const char *name = builtin_of(call)->call.name;
    bool only_replaces = !LLVMGetFirstUse(call) &&
                         (g_str_has_suffix(name, "_xchg") || strstr(name, "_exchange")) &&
                         !strstr(name, "compare");
    for (const Access *access = accesses->at; access < accesses->at + accesses->count; access++) {
        if (!is_tracked(tracker, access->pointer))
            continue;
        if (access->reads && !only_replaces)
            use_pieces(tracker, call, access);
        if (access->writes)
            build_fill(tracker, call, access->pointer,
                       kernel_int(tracker->kernel, 64, access->size), false);
    }
}

static bool uses_its_operands(LLVMValueRef instruction)
{
    LLVMOpcode opcode = ir_opcode(instruction);
    BuiltinKind kind = builtin_kind(instruction);
    return LLVMIsATerminatorInst(instruction) || ir_is_pointer(instruction) ||
           kernel_is_call(instruction, "oc_use") || kind == BUILTIN_PRINTF ||
           kind == BUILTIN_ASYNC_COPY || (kind >= BUILTIN_ATOMIC && kind <= BUILTIN_ATOMIC_STORE) ||
           kind == BUILTIN_MEMCPY || kind == BUILTIN_MEMSET ||
           ((opcode == LLVMStore || kind == BUILTIN_VSTORE) &&
            ir_space(LLVMGetOperand(instruction, opcode == LLVMStore ? 1 : 2)) == SPACE_GLOBAL);
}

static void track_instruction(Tracker *tracker, LLVMValueRef instruction)
{
    Kernel *kernel = tracker->kernel;
    BuiltinKind kind = builtin_kind(instruction);
    Accesses accesses = accesses_of(kernel->layout, instruction);
    LLVMPositionBuilderBefore(kernel->builder, instruction);
    bool is_use = uses_its_operands(instruction);
    if (is_use)
        use_operands(tracker, instruction);
    ImageAccess pixel;
    if (image_access_of(instruction, &pixel))
        use_pixel(tracker, instruction, &pixel);
    if (LLVMIsALoadInst(instruction) || kind == BUILTIN_VLOAD) {
        unset_remember(&tracker->values, instruction,
                       build_load(tracker, instruction, accesses.at));
    } else if (LLVMIsAStoreInst(instruction) || kind == BUILTIN_VSTORE) {
        if (is_tracked(tracker, accesses.at[0].pointer))
            build_store(tracker, instruction, accesses.at);
    } else if (accesses.count && accesses.at[0].count) {
        track_copy(tracker, instruction, accesses.at, accesses.count > 1 ? accesses.at + 1 : NULL);
    } else if (kernel_is_call(instruction, "oc_unset_memory")) {
        LLVMValueRef slot = LLVMGetOperand(instruction, 0);
        if (is_tracked(tracker, slot))
            build_fill(
                tracker, instruction, slot,
                kernel_int(kernel, 64, kernel_object(kernel, object_sole(kernel, slot))->size),
                true);
    } else {
        if (!is_use)
            unset_remember(&tracker->values, instruction,
                           unset_build_result(&tracker->values, instruction));
        track_pointer_params(tracker, instruction, &accesses);
    }
}

static void open_phi(Tracker *tracker, LLVMValueRef phi, GPtrArray *phis)
{
    Kernel *kernel = tracker->kernel;
    LLVMTypeRef type = unset_mask_type(kernel, LLVMTypeOf(phi));
    if (!type || !g_hash_table_contains(tracker->values.taint.values, phi))
        return;
    LLVMPositionBuilderBefore(kernel->builder, phi);
    LLVMValueRef mask = LLVMBuildPhi(kernel->builder, type, "");
    unset_remember(&tracker->values, phi,
                   (Unset){mask, LLVMBuildPhi(kernel->builder, kernel_int_type(kernel, 32), "")});
    g_ptr_array_add(phis, phi);
}

static void close_phi(Tracker *tracker, LLVMValueRef phi)
{
    Unset own = unset_of(&tracker->values, phi);
    for (unsigned i = 0; i < LLVMCountIncoming(phi); i++) {
        LLVMBasicBlockRef block = LLVMGetIncomingBlock(phi, i);
        Unset incoming = unset_of(&tracker->values, LLVMGetIncomingValue(phi, i));
        if (!incoming.mask)
            incoming = (Unset){LLVMConstNull(LLVMTypeOf(own.mask)),
                               kernel_int(tracker->kernel, 32, NO_OBJECT)};
        LLVMAddIncoming(own.mask, &incoming.mask, &block, 1);
        LLVMAddIncoming(own.origin, &incoming.origin, &block, 1);
    }
}

/* A tracked variable gets room for its masks, which start as set; its marks come later. */
static void open_variable(Tracker *tracker, LLVMValueRef slot)
{
    Kernel *kernel = tracker->kernel;
    if (!is_tracked(tracker, slot))
        return;
    Object *object = kernel_object(kernel, object_id(kernel, slot));
    object->has_masks = true;
    build_fill(tracker, LLVMGetNextInstruction(slot), slot, kernel_int(kernel, 64, object->size),
               false);
}

static void erase_mark(LLVMValueRef instruction)
{
    if (kernel_is_call(instruction, "oc_unset"))
        LLVMReplaceAllUsesWith(instruction, LLVMConstNull(LLVMTypeOf(instruction)));
    if (kernel_is_call(instruction, "oc_unset") || kernel_is_call(instruction, "oc_use") ||
        kernel_is_call(instruction, "oc_unset_memory"))
        LLVMInstructionEraseFromParent(instruction);
}

void unset_insert(Kernel *kernel)
{
    g_autoptr(Cfg) cfg = cfg_new(kernel->function);
    g_autoptr(GPtrArray) instructions = g_ptr_array_new();
    for (size_t node = 0; node < cfg->exit; node++)
        FOR_INSTRUCTIONS (instruction, cfg->nodes[node].block)
            g_ptr_array_add(instructions, instruction);
    g_auto(Taint) taint = taint_find(kernel);
    g_autoptr(GHashTable) known = g_hash_table_new_full(NULL, NULL, NULL, g_free);
    g_autoptr(Provenances) provenances = provenances_new(kernel);
    Tracker tracker = {kernel, {kernel, taint, known}, provenances};

    g_autoptr(GPtrArray) phis = g_ptr_array_new();
    for (size_t i = 0; i < instructions->len; i++) {
        if (LLVMIsAPHINode(instructions->pdata[i]))
            open_phi(&tracker, instructions->pdata[i], phis);
        else if (LLVMIsAAllocaInst(instructions->pdata[i]))
            open_variable(&tracker, instructions->pdata[i]);
        else
            track_instruction(&tracker, instructions->pdata[i]);
    }
    for (size_t i = 0; i < phis->len; i++)
        close_phi(&tracker, phis->pdata[i]);
    for (size_t i = 0; i < instructions->len; i++)
        erase_mark(instructions->pdata[i]);
}
