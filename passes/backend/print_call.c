/* Calls: built-ins by their demangled names, with each argument cast to its mangled type. Those of
 * OpenCL C 2.0 that have a counterpart in 1.2 are printed as that. */
#include "backend/printer.h"
#include "base/quoting.h"
#include "model/image.h"
#include "passes.h"

#include <inttypes.h>

static const struct {
    const char *name;
    const char *printed;
    const char *around; /* a macro of the prelude, applied to the result */
} renamed[] = {
    {"get_global_linear_id", "oc_global_item", ""},
    {"get_local_linear_id", "oc_item", ""},
    {"get_enqueued_local_size", "get_local_size", ""},
    {"get_image_channel_order", "get_image_channel_order", "oc_channel_order"},
    {"get_image_channel_data_type", "get_image_channel_data_type", "oc_channel_type"},
};

static const char *sampler_name(Printer *printer, LLVMValueRef sampler)
{
    int64_t bits = 0;
    if (!sampler_constant(unmerged(printer->kernel, sampler), &bits))
        return value_text(printer, sampler);
    const char *name = text(printer, "oc_sampler_%" PRId64, bits);
    if (first_mention(printer, name)) {
        g_autofree char *parts =
            sampler_text(bits & SAMPLER_FILTER_MASK ? bits : bits | SAMPLER_NEAREST);
        g_string_append_printf(printer->locals, "    const sampler_t %s = %s;\n", name, parts);
    }
    return name;
}

const char *argument_text(Printer *printer, LLVMValueRef operand, const Param *param)
{
    if (g_str_equal(param->type, "ocl_sampler"))
        return sampler_name(printer, operand);
    if (g_str_has_prefix(param->type, "ocl_"))
        return LLVMIsAArgument(operand) ? value_text(printer, operand)
                                        : refuse(printer, "an image that is chosen at run time");
    const char *value = value_text(printer, operand);
    printer->uses_double |= g_str_has_prefix(param->type, "double");
    if (param->is_pointer)
        return text(printer, "(%s%s%s %s *)%s", param->is_volatile ? "volatile " : "",
                    param->is_const ? "const " : "", space_text(ir_space(operand)), param->type,
                    value);
    if (param->size > 0 && !param->is_signed)
        return value;
    return text(printer, ir_is_vector(LLVMTypeOf(operand)) ? "as_%s(%s)" : "(%s)%s", param->type,
                value);
}

static const char *fence_flags(Printer *printer, LLVMValueRef flags)
{
    static const char *const names[] = {"0", "CLK_LOCAL_MEM_FENCE", "CLK_GLOBAL_MEM_FENCE",
                                        "CLK_LOCAL_MEM_FENCE | CLK_GLOBAL_MEM_FENCE"};
    int64_t bits = 3;
    ir_constant(flags, &bits);
    if (!(bits & 4))
        return names[bits & 3];
    printer->needs_newer_language = true;
    return text(printer, "%s | CLK_IMAGE_MEM_FENCE", names[bits & 3]);
}

/* clang's numbers for memory_order and memory_scope. */
enum { ORDER_RELAXED, ORDER_ACQUIRE = 2, ORDER_RELEASE, ORDER_ACQ_REL, ORDER_SEQ_CST };
enum { SCOPE_WORK_GROUP = 1, SCOPE_DEVICE, SCOPE_ALL_DEVICES };

/* The call's first argument of that type: `absent` without one, `unknown` if it is no constant. */
static int64_t enum_argument(LLVMValueRef call, const char *type, int64_t absent, int64_t unknown)
{
    const Demangled *callee = &builtin_of(call)->call;
    int64_t value = 0;
    for (unsigned i = 0; i < callee->n_params; i++)
        if (g_str_equal(callee->params[i].type, type))
            return ir_constant(LLVMGetOperand(call, i), &value) ? value : unknown;
    return absent;
}

/* No memory is shared with another device, so no scope is wider. */
static bool has_device_scope(LLVMValueRef call, int64_t default_scope)
{
    int64_t scope = enum_argument(call, "memory_scope", default_scope, SCOPE_DEVICE);
    return scope == SCOPE_DEVICE || scope == SCOPE_ALL_DEVICES;
}

/* mem_fence acquires and releases, within a work-group. */
static const char *fence_text(Printer *printer, const char *flags, int64_t order, bool device_wide)
{
    static const char *const orders[] = {"acquire", "release", "acq_rel", "seq_cst"};
    if (order < ORDER_ACQUIRE || order > ORDER_SEQ_CST || (!device_wide && order != ORDER_SEQ_CST))
        return text(printer, "mem_fence(%s)", flags);
    if (kernel_has_quirk(printer->kernel, QUIRK_TAKES_INLINE_PTX))
        return text(printer, "asm volatile(\"membar.%s;\" ::: \"memory\")",
                    device_wide ? "gl" : "cta");
    printer->needs_newer_language = true;
    return text(printer, "atomic_work_item_fence(%s, memory_order_%s, memory_scope_%s)", flags,
                orders[order - ORDER_ACQUIRE], device_wide ? "device" : "work_group");
}

static int64_t order_of(LLVMValueRef call)
{
    return enum_argument(call, "memory_order", ORDER_SEQ_CST, ORDER_SEQ_CST);
}

static const char *barrier_text(Printer *printer, LLVMValueRef call)
{
    const char *flags = fence_flags(printer, LLVMGetOperand(call, 0));
    if (!has_device_scope(call, SCOPE_WORK_GROUP))
        return text(printer, "barrier(%s)", flags);
    return text(printer, "{ %s; barrier(%s); %s; }",
                fence_text(printer, flags, ORDER_RELEASE, true), flags,
                fence_text(printer, flags, ORDER_ACQUIRE, true));
}

static const char *builtin_text(Printer *printer, LLVMValueRef call, const Builtin *builtin)
{
    const char *name = builtin->call.name;
    if (builtin->kind == BUILTIN_BARRIER)
        return barrier_text(printer, call);
    if (g_str_equal(name, "atomic_work_item_fence"))
        return fence_text(printer, fence_flags(printer, LLVMGetOperand(call, 0)), order_of(call),
                          has_device_scope(call, SCOPE_DEVICE));
    if (g_str_has_suffix(name, "mem_fence"))
        return text(printer, "mem_fence(%s)", fence_flags(printer, LLVMGetOperand(call, 0)));
    if (g_str_equal(name, "ctz"))
        return intrinsic_text(printer, call, "cttz");
    printer->needs_newer_language |= builtin->kind == BUILTIN_COLLECTIVE ||
                                     builtin->kind == BUILTIN_SUB_GROUP ||
                                     builtin->kind == BUILTIN_SUB_GROUP_ID;
    printer->uses_int64_atomics |=
        builtin->kind == BUILTIN_ATOMIC && builtin->call.params[0].size == 8;

    g_autoptr(GString) args = g_string_new(NULL);
    for (unsigned i = 0; i < builtin->call.n_params; i++)
        g_string_append_printf(
            args, "%s%s", i ? ", " : "",
            argument_text(printer, LLVMGetOperand(call, i), &builtin->call.params[i]));
    for (size_t i = 0; i < G_N_ELEMENTS(renamed); i++)
        if (g_str_equal(name, renamed[i].name))
            return text(printer, "%s(%s(%s))", renamed[i].around, renamed[i].printed, args->str);
    return text(printer, "%s(%s)", library_name(printer, call), args->str);
}

/* C11's atomics, as 1.2's between fences of their order and scope. */
static const char *c11_atomic_statement(Printer *printer, LLVMValueRef call, const Builtin *builtin,
                                        const char *result)
{
    const Param *target = &builtin->call.params[0];
    const char *operation = builtin->call.name + strlen("atomic_");
    const char *prefix = target->size == 8 ? "atom" : "atomic";
    const char *type =
        text(printer, "%s%s", target->is_signed ? "" : "u", target->size == 8 ? "long" : "int");
    const char *object =
        text(printer, "(volatile %s %s *)%s", space_text(ir_space(LLVMGetOperand(call, 0))), type,
             operand_text(printer, call, 0));
    printer->uses_int64_atomics |= target->size == 8;

    const char *effect = NULL;
    const char *value =
        result ? text(printer, "as_%s(old)", type_text(printer, LLVMTypeOf(call))) : NULL;
    if (g_str_has_prefix(operation, "compare_exchange")) {
        const char *expected =
            text(printer, "*(%s %s *)%s", space_text(ir_space(LLVMGetOperand(call, 1))), type,
                 operand_text(printer, call, 1));
        effect = text(
            printer, "%s_cmpxchg(%s, %s, as_%s(%s)); uchar same = old == %s; if (!same) %s = old",
            prefix, object, expected, type, operand_text(printer, call, 2), expected, expected);
        value = "same";
    } else if (g_str_has_prefix(operation, "flag_")) {
        effect = text(printer, "atomic_xchg(%s, %d)", object, builtin->kind == BUILTIN_ATOMIC);
        value = "old != 0";
    } else if (builtin->kind == BUILTIN_ATOMIC_LOAD) {
        effect = text(printer, "*%s", object);
    } else {
        bool fetches = g_str_has_prefix(operation, "fetch_");
        operation = fetches ? operation + strlen("fetch_") : "xchg";
        if (fetches && ir_is_float(LLVMTypeOf(call)))
            return refuse(printer, "atomic arithmetic on floating-point numbers");
        effect = text(printer, "%s_%.*s(%s, as_%s(%s))", prefix, (int)strcspn(operation, "_"),
                      operation, object, type, operand_text(printer, call, 1));
    }
    /* A compare-exchange has a second order, which is no stronger than acquiring. */
    int64_t order = g_str_equal(operation, "init") ? ORDER_RELAXED : order_of(call);
    const char *fence = fence_text(printer, "CLK_LOCAL_MEM_FENCE | CLK_GLOBAL_MEM_FENCE",
                                   order > ORDER_RELAXED ? MAX(order, ORDER_ACQ_REL) : order,
                                   ir_space(LLVMGetOperand(call, 0)) == SPACE_GLOBAL &&
                                       has_device_scope(call, SCOPE_DEVICE));
    return text(printer, "{ %s; %s old = %s; %s; %s }", fence, type, effect, fence,
                result ? text(printer, "%s = %s;", result, value) : "");
}

#define MOST_PRINTF_CALLS 64

/* printf takes its format, and what %s prints, as literals only. */
static const char *string_literal(Printer *printer, LLVMValueRef pointer)
{
    LLVMValueRef variable =
        kernel_object(printer->kernel, object_sole(printer->kernel, pointer))->value;
    g_autoptr(GArray) terms = g_array_new(false, false, sizeof(GepTerm));
    while (ir_opcode(pointer) == LLVMBitCast ||
           (ir_opcode(pointer) == LLVMGetElementPtr &&
            ir_gep_terms(printer->kernel->layout, pointer, terms) == 0))
        pointer = unmerged(printer->kernel, LLVMGetOperand(pointer, 0));
    if (pointer != variable || terms->len || !LLVMIsAGlobalVariable(variable))
        return NULL;

    LLVMValueRef initial = LLVMGetInitializer(variable);
    if (LLVMIsNull(initial))
        return "\"\"";
    if (!LLVMIsAConstantDataArray(initial) || !LLVMIsConstantString(initial))
        return NULL;
    size_t length = 0;
    const char *bytes = LLVMGetAsString(initial, &length);
    g_autofree char *plain = g_strndup(bytes, length);
    g_autofree char *literal = quoted_for_c(plain);
    return text(printer, "%s", literal);
}

/* The call with `args` from number `first` on settled. A string that is one of several literals
 * gets a call for each, since NVIDIA's printf crashes on anything else. `calls` counts them so far.
 */
static const char *printf_text(Printer *printer, LLVMValueRef call, const char **args,
                               unsigned first, size_t calls)
{
    if (!args[first]) {
        g_autofree char *joined = g_strjoinv(", ", (char **)args);
        return text(printer, "printf(%s)", joined);
    }
    LLVMValueRef operand = LLVMGetOperand(call, first);
    if (!ir_is_pointer(operand) || ir_space(operand) != SPACE_CONSTANT)
        return printf_text(printer, call, args, first + 1, calls);
    const char *pointer = args[first];
    const char *literal = string_literal(printer, unmerged(printer->kernel, operand));
    const Bits *objects = objects_of(printer->kernel, operand);
    size_t choices = 1;
    for (size_t id = 1; !literal && id < printer->kernel->objects->len; id++)
        choices += bits_has(objects, id);
    args[first] = literal ? literal : text(printer, "(__constant char *)%s", pointer);
    const char *whole = printf_text(printer, call, args, first + 1, calls * choices);
    for (size_t id = 1;
         !literal && calls * choices <= MOST_PRINTF_CALLS && id < printer->kernel->objects->len;
         id++) {
        LLVMValueRef variable = kernel_object(printer->kernel, id)->value;
        args[first] = bits_has(objects, id) && LLVMIsAGlobalVariable(variable)
                          ? string_literal(printer, variable)
                          : NULL;
        if (args[first])
            whole = text(printer, "(%s == %s ? %s : %s)", pointer, value_text(printer, variable),
                         printf_text(printer, call, args, first + 1, calls * choices), whole);
    }
    args[first] = pointer;
    return whole;
}

static const char *plain_call_text(Printer *printer, LLVMValueRef call, const Builtin *builtin)
{
    g_autofree const char **args = g_new0(const char *, LLVMGetNumArgOperands(call) + 1);
    for (unsigned i = 0; i < LLVMGetNumArgOperands(call); i++)
        args[i] = value_text(printer, LLVMGetOperand(call, i));
    if (builtin->kind == BUILTIN_PRINTF)
        return printf_text(printer, call, args, 0, 1);
    g_autofree char *joined = g_strjoinv(", ", (char **)args);
    return text(printer, "%s(%s)", builtin->call.name, joined);
}

const char *call_statement(Printer *printer, LLVMValueRef call, const char *result)
{
    const Builtin *builtin = builtin_of(call);
    const char *name = builtin->call.name;
    LLVMTypeRef type = LLVMTypeOf(call);
    if (ir_defined_callee(call) || builtin->kind == BUILTIN_UNKNOWN)
        return refuse(printer, text(printer, "the call to '%s'", ir_callee_name(call)));
    if (builtin->kind == BUILTIN_HINT || builtin->kind == BUILTIN_TRAP)
        return ";";
    if (builtin->kind == BUILTIN_MEMCPY || builtin->kind == BUILTIN_MEMSET ||
        builtin->kind == BUILTIN_ASYNC_COPY)
        return copy_statement(printer, call);
    if (g_str_has_prefix(builtin->call.params[0].type, "atomic_"))
        return c11_atomic_statement(printer, call, builtin, result);
    if (g_str_equal(name, "llvm.fmuladd"))
        return text(printer, "{\n#pragma OPENCL FP_CONTRACT ON\n        %s = %s * %s + %s; }",
                    result, operand_text(printer, call, 0), operand_text(printer, call, 1),
                    operand_text(printer, call, 2));

    const char *value = g_str_has_prefix(name, "llvm.")
                            ? intrinsic_text(printer, call, name + strlen("llvm."))
                        : builtin->call.has_params ? builtin_text(printer, call, builtin)
                                                   : plain_call_text(printer, call, builtin);
    if (!result)
        return text(printer, "%s;", value);
    if (ir_is_vector(type) && !ir_is_float(type))
        value = wrapped_text(printer, type, value);
    return text(printer, "%s = %s;", result, value);
}
