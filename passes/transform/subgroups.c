/* Emulates the functions of sub-groups: each becomes arithmetic on the linear local id, and
 * meetings of lanes. This comes after all instruments, which so see one call and none of its
 * traffic. Sets of lanes are i64 masks, and lanes are i32. */
#include "passes.h"
#include "transform/meetings.h"

#include <llvm-c/DebugInfo.h>

#define MOST_LANES 64

typedef struct {
    Kernel *kernel;
    LLVMBuilderRef builder;
    LLVMValueRef call;
    const SubGroupFunction *function;
    unsigned size;
    LLVMValueRef item; /* the linear local id */
    LLVMValueRef lane;
    LLVMValueRef mask;
} Lowering;

/* The operators of folds, in the order of their numbers in meetings.cl. */
enum { FOLD_ADD, FOLD_MUL, FOLD_MIN, FOLD_MAX, FOLD_AND, FOLD_OR, FOLD_XOR, N_FOLDS };
static const char *const fold_patterns[N_FOLDS] = {
    "*_add *_add_sync", "*_mul",          "*_min *_min_sync", "*_max *_max_sync",
    "*_and *_and_sync", "*_or *_or_sync", "*_xor *_xor_sync"};

static LLVMValueRef number(const Lowering *at, uint64_t value)
{
    return kernel_int(at->kernel, 32, value);
}

static LLVMValueRef lanes(const Lowering *at, uint64_t mask)
{
    return kernel_int(at->kernel, 64, mask);
}

static LLVMValueRef resized(const Lowering *at, LLVMValueRef value, unsigned bits)
{
    return LLVMBuildIntCast2(at->builder, value, kernel_int_type(at->kernel, bits), false, "");
}

static LLVMValueRef apply(const Lowering *at, LLVMValueRef a, LLVMOpcode opcode, LLVMValueRef b)
{
    return LLVMBuildBinOp(at->builder, opcode, a, b, "");
}

static LLVMValueRef compare(const Lowering *at, LLVMValueRef a, LLVMIntPredicate how,
                            LLVMValueRef b)
{
    return LLVMBuildICmp(at->builder, how, a, b, "");
}

static LLVMValueRef operand(const Lowering *at, unsigned index)
{
    return LLVMGetOperand(at->call, sub_group_first_operand(at->function) + index);
}

static LLVMValueRef last_operand(const Lowering *at)
{
    return LLVMGetOperand(at->call, LLVMGetNumArgOperands(at->call) - 1);
}

#define call_for_word(at, name, ...)                                                               \
    kernel_call((at)->kernel, name, kernel_int_type((at)->kernel, 64), __VA_ARGS__)

static LLVMValueRef bits_of(const Lowering *at, LLVMValueRef scalar)
{
    unsigned bits = LLVMSizeOfTypeInBits(at->kernel->layout, LLVMTypeOf(scalar));
    return LLVMBuildBitCast(at->builder, scalar, kernel_int_type(at->kernel, bits), "");
}

static LLVMValueRef from_word(const Lowering *at, LLVMValueRef word, LLVMTypeRef type)
{
    return LLVMBuildBitCast(
        at->builder, resized(at, word, LLVMSizeOfTypeInBits(at->kernel->layout, type)), type, "");
}

/* `value` is a scalar, or NULL. Returns the lanes that came. */
static LLVMValueRef meet(const Lowering *at, LLVMValueRef value)
{
    return meetings_build(at->kernel, (LaneMeeting){ir_place(at->call), at->function->attendance,
                                                    sub_group_function_number(at->function),
                                                    at->mask, value ? bits_of(at, value) : NULL,
                                                    at->function->operation == LANES_BARRIER});
}

static LLVMValueRef lowest_lanes(const Lowering *at, LLVMValueRef count)
{
    return call_for_word(at, "oc_lowest_lanes", count);
}

/* The lanes of a cluster that lie above its first, as bits of a lane. */
static LLVMValueRef cluster_bits(const Lowering *at)
{
    LLVMValueRef size =
        at->function->span == SPAN_CLUSTER ? resized(at, last_operand(at), 32) : number(at, 0);
    return apply(at, apply(at, size, LLVMSub, number(at, 1)), LLVMAnd, number(at, at->size - 1));
}

static LLVMValueRef cluster_start(const Lowering *at)
{
    return apply(at, at->lane, LLVMAnd, LLVMBuildNot(at->builder, cluster_bits(at), ""));
}

static LLVMValueRef span_lanes(const Lowering *at)
{
    LaneSpan span = at->function->span;
    LLVMValueRef next = apply(at, at->lane, LLVMAdd, number(at, 1));
    LLVMValueRef first = span == SPAN_OWN || span == SPAN_FROM ? at->lane
                         : span == SPAN_ABOVE                  ? next
                         : span == SPAN_CLUSTER                ? cluster_start(at)
                                                               : number(at, 0);
    LLVMValueRef end = number(at, at->size);
    if (span == SPAN_CLUSTER)
        end = apply(at, apply(at, at->lane, LLVMOr, cluster_bits(at)), LLVMAdd, number(at, 1));
    else if (span == SPAN_BELOW || span == SPAN_UP_TO || span == SPAN_OWN)
        end = span == SPAN_BELOW ? at->lane : next;
    return apply(at, lowest_lanes(at, end), LLVMXor, lowest_lanes(at, first));
}

/* A CUDA shuffle gives a lane its own value where the source is past its cluster, and reads only
 * the low bits of the distance. Any other source past the end is an absent lane. */
static LLVMValueRef source_lane(const Lowering *at, LLVMValueRef present)
{
    LaneOperation operation = at->function->operation;
    if (operation == LANES_FROM_FIRST)
        return resized(at, call_for_word(at, "oc_lowest_lane", present), 32);
    LLVMValueRef by = resized(at, operand(at, at->function->span == SPAN_TWO ? 2 : 1), 32);
    bool is_clustered = at->function->span == SPAN_CLUSTER;
    if (operation == LANES_FROM_ROTATED)
        by = apply(at, at->lane, LLVMAdd, by);
    if (operation == LANES_FROM_ROTATED || (operation == LANES_FROM_INDEX && is_clustered))
        return apply(at, cluster_start(at), LLVMOr, apply(at, by, LLVMAnd, cluster_bits(at)));
    if (operation == LANES_FROM_INDEX)
        return by;
    LLVMValueRef source =
        apply(at, at->lane,
              operation == LANES_FROM_XOR     ? LLVMXor
              : operation == LANES_FROM_BELOW ? LLVMSub
                                              : LLVMAdd,
              is_clustered ? apply(at, by, LLVMAnd, number(at, at->size - 1)) : by);
    if (!is_clustered)
        return source;
    LLVMValueRef is_inside =
        operation == LANES_FROM_BELOW
            ? compare(at, source, LLVMIntSGE, cluster_start(at))
            : compare(at, source, LLVMIntSLE, apply(at, at->lane, LLVMOr, cluster_bits(at)));
    return LLVMBuildSelect(at->builder, is_inside, source, at->lane, "");
}

/* The value's lanes are taken to start at `first`. An absent lane gives zero. */
static LLVMValueRef receive(const Lowering *at, LLVMValueRef scalar, int first)
{
    LLVMValueRef present = meet(at, scalar);
    LLVMValueRef source = apply(at, source_lane(at, present), LLVMSub, number(at, (uint32_t)first));
    return call_for_word(at, "oc_received", present, source);
}

static LLVMValueRef element_of(const Lowering *at, LLVMValueRef value, unsigned index)
{
    return ir_is_vector(LLVMTypeOf(value))
               ? LLVMBuildExtractElement(at->builder, value, number(at, index), "")
               : value;
}

static LLVMValueRef with_element(const Lowering *at, LLVMValueRef value, unsigned index,
                                 LLVMValueRef element)
{
    return ir_is_vector(LLVMTypeOf(value))
               ? LLVMBuildInsertElement(at->builder, value, element, number(at, index), "")
               : element;
}

static LLVMValueRef build_shuffle(const Lowering *at)
{
    LLVMTypeRef type = LLVMTypeOf(at->call);
    bool has_two = at->function->span == SPAN_TWO;
    int first = has_two && at->function->operation == LANES_FROM_BELOW ? -(int)at->size : 0;
    LLVMValueRef result = LLVMConstNull(type);
    for (unsigned i = 0; i < ir_lanes(type); i++) {
        LLVMValueRef word = receive(at, element_of(at, operand(at, 0), i), first);
        if (has_two)
            word = apply(at, word, LLVMOr,
                         receive(at, element_of(at, operand(at, 1), i), first + (int)at->size));
        result = with_element(at, result, i, from_word(at, word, ir_scalar(type)));
    }
    return result;
}

static LLVMValueRef build_truth(const Lowering *at, LLVMValueRef value)
{
    return resized(at, LLVMBuildIsNotNull(at->builder, value, ""), 32);
}

static LLVMValueRef fold_words(const Lowering *at, const char *name, LLVMValueRef value,
                               unsigned fold)
{
    LLVMValueRef present = meet(at, value);
    return from_word(
        at, call_for_word(at, name, apply(at, present, LLVMAnd, span_lanes(at)), number(at, fold)),
        LLVMTypeOf(value));
}

/* Integers fold as unsigned words. With their sign bits flipped, signed ones compare alike. */
static LLVMValueRef build_fold(const Lowering *at)
{
    const Demangled *callee = &builtin_of(at->call)->call;
    unsigned fold = 0;
    while (fold < N_FOLDS && !builtin_matches(callee->name, fold_patterns[fold]))
        fold++;
    LLVMValueRef value = operand(at, 0);
    LLVMTypeRef type = LLVMTypeOf(value);
    if (fold == N_FOLDS || ir_is_vector(type))
        return NULL;
    if (LLVMGetTypeKind(type) == LLVMDoubleTypeKind)
        return fold_words(at, "oc_fold_doubles", value, fold);
    if (ir_is_float(type)) {
        value =
            LLVMBuildFPCast(at->builder, value, LLVMFloatTypeInContext(at->kernel->context), "");
        return LLVMBuildFPCast(at->builder, fold_words(at, "oc_fold_floats", value, fold), type,
                               "");
    }
    if (strstr(callee->name, "_logical_"))
        return build_truth(at, fold_words(at, "oc_fold_integers", build_truth(at, value), fold));
    bool flips = callee->params[sub_group_first_operand(at->function)].is_signed &&
                 (fold == FOLD_MIN || fold == FOLD_MAX);
    LLVMValueRef sign =
        LLVMConstInt(type, (uint64_t)flips << (LLVMGetIntTypeWidth(type) - 1), false);
    return apply(at, fold_words(at, "oc_fold_integers", apply(at, value, LLVMXor, sign), fold),
                 LLVMXor, sign);
}

static LLVMValueRef build_match(const Lowering *at)
{
    LaneOperation operation = at->function->operation;
    LLVMValueRef value = operand(at, 0);
    LLVMValueRef is_number = kernel_int(at->kernel, 1, 1);
    if (operation == LANES_UNANIMOUS)
        value = build_truth(at, value);
    /* -0 equals 0, and a NaN equals nothing. */
    if (operation == LANES_ALL_EQUAL && ir_is_float(LLVMTypeOf(value))) {
        LLVMValueRef zero = LLVMConstNull(LLVMTypeOf(value));
        is_number = LLVMBuildFCmp(at->builder, LLVMRealORD, value, value, "");
        value = LLVMBuildSelect(
            at->builder, LLVMBuildFCmp(at->builder, LLVMRealOEQ, value, zero, ""), zero, value, "");
    }
    LLVMValueRef present = meet(at, value);
    LLVMValueRef same =
        call_for_word(at, "oc_matching", present, resized(at, bits_of(at, value), 64));
    if (operation == LANES_MATCH_ANY)
        return same;
    LLVMValueRef are_all = apply(at, compare(at, same, LLVMIntEQ, present), LLVMAnd, is_number);
    return operation == LANES_MATCH_ALL
               ? LLVMBuildSelect(at->builder, are_all, at->mask, lanes(at, 0), "")
               : are_all;
}

static LLVMValueRef build_vote(const Lowering *at)
{
    LLVMValueRef present = meet(at, build_truth(at, operand(at, 0)));
    LLVMValueRef ayes = call_for_word(at, "oc_matching", present, lanes(at, 1));
    return at->function->operation == LANES_BALLOT ? ayes
           : at->function->operation == LANES_ALL  ? compare(at, ayes, LLVMIntEQ, present)
                                                   : compare(at, ayes, LLVMIntNE, lanes(at, 0));
}

static LLVMValueRef build_ballot_reading(const Lowering *at)
{
    LLVMValueRef low = resized(at, element_of(at, operand(at, 0), 0), 64);
    LLVMValueRef high = resized(at, element_of(at, operand(at, 0), 1), 64);
    LLVMValueRef ballot = apply(at, low, LLVMOr, apply(at, high, LLVMShl, lanes(at, 32)));
    LaneOperation operation = at->function->operation;
    if (operation == LANES_OWN_BIT || operation == LANES_BIT)
        return call_for_word(at, "oc_has_lane", ballot,
                             operation == LANES_BIT ? operand(at, 1) : at->lane);
    LLVMValueRef existing = call_for_word(at, "oc_lanes_beside", at->item);
    return call_for_word(at,
                         operation == LANES_COUNT_BITS   ? "oc_count_lanes"
                         : operation == LANES_LOWEST_BIT ? "oc_lowest_lane"
                                                         : "oc_highest_lane",
                         apply(at, apply(at, ballot, LLVMAnd, existing), LLVMAnd, span_lanes(at)));
}

/* An integer that holds the result; of a shuffle or a fold, the result itself. NULL if unknown. */
static LLVMValueRef build_result(const Lowering *at)
{
    switch (at->function->operation) {
    case LANES_UNKNOWN:
    case LANES_BLOCK_READ:
    case LANES_BLOCK_WRITE:
        return NULL;
    case LANES_OWN_ID:
        return at->lane;
    case LANES_GROUP_ID:
        return apply(at, at->item, LLVMUDiv, number(at, at->size));
    case LANES_SIZE:
        return call_for_word(at, "oc_sub_group_size", at->item);
    case LANES_MAX_SIZE:
        return number(at, at->size);
    case LANES_GROUP_COUNT:
        return call_for_word(at, "oc_sub_group_count", number(at, at->size));
    case LANES_SPAN_MASK:
        return span_lanes(at);
    case LANES_OWN_BIT:
    case LANES_BIT:
    case LANES_COUNT_BITS:
    case LANES_LOWEST_BIT:
    case LANES_HIGHEST_BIT:
        return build_ballot_reading(at);
    case LANES_BARRIER:
    case LANES_PRESENT:
        return meet(at, NULL);
    case LANES_ELECT:
        return compare(at, call_for_word(at, "oc_lowest_lane", meet(at, NULL)), LLVMIntEQ,
                       resized(at, at->lane, 64));
    case LANES_BALLOT:
    case LANES_ALL:
    case LANES_ANY:
        return build_vote(at);
    case LANES_UNANIMOUS:
    case LANES_ALL_EQUAL:
    case LANES_MATCH_ANY:
    case LANES_MATCH_ALL:
        return build_match(at);
    case LANES_FOLD:
        return build_fold(at);
    default:
        return build_shuffle(at);
    }
}

/* OpenCL has a set of lanes as a uint4. */
static LLVMValueRef as_result(const Lowering *at, LLVMValueRef value)
{
    LLVMTypeRef type = LLVMTypeOf(at->call);
    if (LLVMTypeOf(value) == type)
        return value;
    if (!ir_is_vector(type))
        return resized(at, value, LLVMGetIntTypeWidth(type));
    return with_element(at, with_element(at, LLVMConstNull(type), 0, resized(at, value, 32)), 1,
                        resized(at, apply(at, value, LLVMLShr, lanes(at, 32)), 32));
}

static Lowering lowering_at(Kernel *kernel, LLVMValueRef call)
{
    Lowering at = {kernel, kernel->builder, call, sub_group_function(call),
                   kernel_sub_group_size(kernel)};
    kernel->facts->sub_group_size = at.size;
    LLVMPositionBuilderBefore(at.builder, call);
    LLVMSetCurrentDebugLocation2(at.builder, LLVMInstructionGetDebugLoc(call));
    at.item = resized(
        &at,
        kernel_call_with(kernel, "_Z19get_local_linear_idv", kernel_int_type(kernel, 64), NULL, 0),
        32);
    at.lane = apply(&at, at.item, LLVMAnd, number(&at, at.size - 1));
    at.mask = at.function->attendance == ATTEND_NAMED ? resized(&at, LLVMGetOperand(call, 0), 64)
                                                      : lanes(&at, UINT64_MAX);
    return at;
}

static void replace_call(const Lowering *at, LLVMValueRef value)
{
    if (LLVMGetFirstUse(at->call))
        LLVMReplaceAllUsesWith(at->call, as_result(at, value));
    LLVMInstructionEraseFromParent(at->call);
}

static bool lower_call(Kernel *kernel, LLVMValueRef call, GError **error)
{
    Lowering at = lowering_at(kernel, call);
    Place place = ir_place(call);
    if (at.function->attendance == ATTEND_NAMED && at.mask != lanes(&at, UINT32_MAX))
        kernel_call(kernel, "oc_expect_own_lane", NULL,
                    kernel_add_site(kernel, SITE_OWN_LANE, place, NULL), at.mask, at.lane);
    LLVMValueRef value = build_result(&at);
    if (!value)
        return fail_in(error, STATUS_UNSUPPORTED, place,
                       "oclude does not emulate this form of '%s'", builtin_of(call)->call.name);
    replace_call(&at, value);
    return true;
}

/* __syncthreads_count and its kin take a barrier's flags, and then the vote. */
static void lower_barrier_vote(Kernel *kernel, LLVMValueRef call)
{
    Lowering at = {kernel, kernel->builder, call};
    if (!kernel->meetings.counts_votes) {
        LLVMPositionBuilderBefore(
            at.builder, LLVMGetFirstInstruction(LLVMGetEntryBasicBlock(kernel->function)));
        kernel_call_with(kernel, "oc_clear_votes", NULL, NULL, 0);
        kernel_build_barrier(kernel);
        kernel->meetings.counts_votes = true;
    }
    const char *name = builtin_of(call)->call.name;
    bool needs_all = g_str_has_suffix(name, "_and");
    LLVMPositionBuilderBefore(at.builder, call);
    LLVMSetCurrentDebugLocation2(at.builder, LLVMInstructionGetDebugLoc(call));
    LLVMIntPredicate how = needs_all ? LLVMIntEQ : LLVMIntNE;
    kernel_call(kernel, "oc_vote", NULL,
                compare(&at, LLVMGetOperand(call, 1), how, number(&at, 0)));
    kernel_build_barrier(kernel);
    LLVMValueRef count = kernel_call_with(kernel, "oc_votes", kernel_int_type(kernel, 32), NULL, 0);
    replace_call(&at, g_str_has_suffix(name, "_count") ? count
                                                       : compare(&at, count, how, number(&at, 0)));
}

bool subgroups_lower(Kernel *kernel, GError **error)
{
    unsigned size = kernel_sub_group_size(kernel);
    g_autoptr(GPtrArray) instructions = ir_instructions(kernel->function);
    for (size_t i = 0; size && i < instructions->len; i++) {
        LLVMValueRef call = instructions->pdata[i];
        BuiltinKind kind = builtin_kind(call);
        if (kind == BUILTIN_BARRIER && ir_is_number(LLVMTypeOf(call)))
            lower_barrier_vote(kernel, call);
        if (kind != BUILTIN_SUB_GROUP && kind != BUILTIN_SUB_GROUP_ID)
            continue;
        if (size > MOST_LANES || size & (size - 1))
            return fail_in(error, STATUS_UNSUPPORTED, ir_place(call),
                           "the kernel requires sub-groups of %u, and oclude emulates only powers "
                           "of two up to %d",
                           size, MOST_LANES);
        if (!lower_call(kernel, call, error))
            return false;
    }
    return true;
}

/* Element i of a lane's vector is at lane + i * size. */
void subgroups_expand_block(Kernel *kernel, LLVMValueRef call)
{
    Lowering at = lowering_at(kernel, call);
    /* As its own call, from which the analyses learn that the kernel knows of sub-groups. */
    at.lane = kernel_call_with(kernel, "_Z22get_sub_group_local_idv", LLVMTypeOf(at.lane), NULL, 0);
    bool writes = at.function->operation == LANES_BLOCK_WRITE;
    LLVMValueRef value = writes ? operand(&at, 1) : LLVMConstNull(LLVMTypeOf(call));
    LLVMTypeRef element = ir_scalar(LLVMTypeOf(value));
    for (unsigned i = 0; i < ir_lanes(LLVMTypeOf(value)); i++) {
        LLVMValueRef index =
            resized(&at, apply(&at, at.lane, LLVMAdd, number(&at, (uint64_t)i * at.size)), 64);
        LLVMValueRef pointer = LLVMBuildGEP2(at.builder, element, operand(&at, 0), &index, 1, "");
        if (writes)
            LLVMBuildStore(at.builder, element_of(&at, value, i), pointer);
        else
            value = with_element(&at, value, i, LLVMBuildLoad2(at.builder, element, pointer, ""));
    }
    replace_call(&at, value);
}
