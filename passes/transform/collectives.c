/* Emulates the work_group_* functions of OpenCL C 2.0, with what collectives.cl defines:
 *
 *     oc_offer(word);  barrier();  oc_scan_float(fold);  barrier();
 *     word = oc_offered(item);  barrier();
 *
 * This comes after all instruments, which so see one call and none of its traffic. */
#include "passes.h"

#include <llvm-c/DebugInfo.h>
#include <math.h>

typedef enum { WORD_SIGNED, WORD_UNSIGNED, WORD_FLOAT, WORD_DOUBLE } WordKind;
static const char *const scans[] = {"oc_scan_signed", "oc_scan_unsigned", "oc_scan_float",
                                    "oc_scan_double"};
/* In the order of their numbers in collectives.cl. */
typedef enum { FOLD_ADD, FOLD_MIN, FOLD_MAX, NO_FOLD } Fold;

typedef struct {
    Kernel *kernel;
    LLVMValueRef call;
    const char *name;
    LLVMTypeRef word;
    LLVMTypeRef real; /* what a word holds, unless that is an integer */
    WordKind kind;
    Fold fold;
} Collective;

static Collective describe(Kernel *kernel, LLVMValueRef call)
{
    const Demangled *callee = &builtin_of(call)->call;
    Collective at = {kernel, call, callee->name, kernel_int_type(kernel, 64)};
    LLVMTypeRef type = LLVMTypeOf(call);
    if (ir_is_float(type)) {
        bool is_double = LLVMGetTypeKind(type) == LLVMDoubleTypeKind;
        at.real = is_double ? type : LLVMFloatTypeInContext(kernel->context);
        at.kind = is_double ? WORD_DOUBLE : WORD_FLOAT;
    } else {
        /* A sum wraps round, as only unsigned ones may. */
        at.kind = callee->params[0].is_signed && !builtin_matches(at.name, "*_add") ? WORD_SIGNED
                                                                                    : WORD_UNSIGNED;
    }
    at.fold = builtin_matches(at.name, "*_add")         ? FOLD_ADD
              : builtin_matches(at.name, "*_min *_all") ? FOLD_MIN
              : builtin_matches(at.name, "*_max *_any") ? FOLD_MAX
                                                        : NO_FOLD;
    return at;
}

static LLVMTypeRef bits_type(const Collective *at)
{
    return kernel_int_type(at->kernel, at->kind == WORD_DOUBLE ? 64 : 32);
}

static LLVMValueRef build_word(const Collective *at)
{
    LLVMBuilderRef builder = at->kernel->builder;
    LLVMValueRef value = LLVMGetOperand(at->call, 0);
    if (builtin_matches(at->name, "*_all *_any"))
        return LLVMBuildZExt(builder, LLVMBuildIsNotNull(builder, value, ""), at->word, "");
    if (at->real)
        value = LLVMBuildBitCast(builder, LLVMBuildFPCast(builder, value, at->real, ""),
                                 bits_type(at), "");
    return LLVMBuildIntCast2(builder, value, at->word, at->kind == WORD_SIGNED, "");
}

static LLVMValueRef from_word(const Collective *at, LLVMValueRef word)
{
    LLVMBuilderRef builder = at->kernel->builder;
    LLVMTypeRef type = LLVMTypeOf(at->call);
    word = LLVMBuildTruncOrBitCast(builder, word, at->real ? bits_type(at) : type, "");
    return at->real
               ? LLVMBuildFPCast(builder, LLVMBuildBitCast(builder, word, at->real, ""), type, "")
               : word;
}

/* What an exclusive scan gives the first work-item. */
static LLVMValueRef identity(const Collective *at)
{
    LLVMTypeRef type = LLVMTypeOf(at->call);
    if (at->fold == FOLD_ADD)
        return LLVMConstNull(type);
    if (at->real)
        return LLVMConstReal(type, at->fold == FOLD_MIN ? INFINITY : -INFINITY);
    uint64_t all_ones = UINT64_MAX >> (64 - LLVMGetIntTypeWidth(type));
    uint64_t most = at->kind == WORD_SIGNED ? all_ones >> 1 : all_ones;
    return LLVMConstInt(type, at->fold == FOLD_MIN ? most : all_ones ^ most, false);
}

/* The linear local id whose word this work-item gets. */
static LLVMValueRef build_source(const Collective *at)
{
    Kernel *kernel = at->kernel;
    if (at->fold == NO_FOLD) {
        LLVMValueRef ids[3];
        for (unsigned d = 0; d < 3; d++)
            ids[d] = d + 1 < LLVMGetNumArgOperands(at->call) ? LLVMGetOperand(at->call, d + 1)
                                                             : kernel_int(kernel, 64, 0);
        return kernel_call_with(kernel, "oc_item_at", at->word, ids, 3);
    }
    LLVMValueRef end = kernel_call_with(kernel, strstr(at->name, "_scan_") ? "oc_item" : "oc_items",
                                        at->word, NULL, 0);
    return LLVMBuildSub(kernel->builder, end,
                        kernel_int(kernel, 64, !strstr(at->name, "_inclusive_")), "");
}

static void lower(const Collective *at)
{
    Kernel *kernel = at->kernel;
    LLVMBuilderRef builder = kernel->builder;
    LLVMPositionBuilderBefore(builder, at->call);
    LLVMSetCurrentDebugLocation2(builder, LLVMInstructionGetDebugLoc(at->call));
    kernel_call(kernel, "oc_offer", NULL, build_word(at));
    kernel_build_barrier(kernel);
    if (at->fold != NO_FOLD) {
        kernel_call(kernel, scans[at->kind], NULL, kernel_int(kernel, 32, at->fold));
        kernel_build_barrier(kernel);
    }
    LLVMValueRef source = build_source(at);
    LLVMValueRef result = from_word(at, kernel_call(kernel, "oc_offered", at->word, source));
    if (strstr(at->name, "_exclusive_")) {
        LLVMValueRef is_first =
            LLVMBuildICmp(builder, LLVMIntEQ, source, kernel_int(kernel, 64, UINT64_MAX), "");
        result = LLVMBuildSelect(builder, is_first, identity(at), result, "");
    }
    kernel_build_barrier(kernel);
    LLVMReplaceAllUsesWith(at->call, result);
    LLVMInstructionEraseFromParent(at->call);
}

bool collectives_lower(Kernel *kernel, GError **error)
{
    g_autoptr(GPtrArray) instructions = ir_instructions(kernel->function);
    for (size_t i = 0; kernel->plan->emulates_collectives && i < instructions->len; i++) {
        LLVMValueRef call = instructions->pdata[i];
        if (builtin_kind(call) != BUILTIN_COLLECTIVE)
            continue;
        Collective at = describe(kernel, call);
        if (!ir_is_number(LLVMTypeOf(call)) || ir_is_vector(LLVMTypeOf(call)) ||
            (at.fold == NO_FOLD && !g_str_equal(at.name, "work_group_broadcast")))
            return fail_in(error, STATUS_UNSUPPORTED, ir_place(call),
                           "oclude does not emulate '%s'", at.name);
        lower(&at);
        kernel->facts->emulates_collectives = true;
    }
    return true;
}
