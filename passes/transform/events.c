/* Gives each async copy's event a number, so that a wait ends only the copies that it names. */
#include "transform/events.h"

#include "ir/builtins.h"

#define MOST_EVENTS 32

/* Before LLVM 17 an event is a pointer, and from then on it is printed as a number. */
static LLVMValueRef build_cast(Kernel *kernel, LLVMValueRef value, LLVMTypeRef type)
{
    return ir_is_pointer(value)       ? LLVMBuildPtrToInt(kernel->builder, value, type, "")
           : ir_is_pointer_type(type) ? LLVMBuildIntToPtr(kernel->builder, value, type, "")
                                      : kernel_call(kernel, "oc_same_event", type, value);
}

static void number_copy(Kernel *kernel, LLVMValueRef copy)
{
    LLVMTypeRef number = kernel_int_type(kernel, 64);
    LLVMValueRef shared = LLVMGetOperand(copy, LLVMGetNumArgOperands(copy) - 1);
    LLVMValueRef event =
        kernel_call(kernel, "oc_start_copy", number, build_cast(kernel, shared, number));
    LLVMReplaceAllUsesWith(copy, build_cast(kernel, event, LLVMTypeOf(copy)));
}

/* A wait for a number of events that is not known counts as one for all. */
static void end_copies(Kernel *kernel, LLVMValueRef wait, LLVMTypeRef event_type)
{
    int64_t count = 0;
    bool is_known = ir_constant(LLVMGetOperand(wait, 0), &count) && count <= MOST_EVENTS;
    for (int64_t i = 0; is_known && i < count; i++) {
        LLVMValueRef index = kernel_int(kernel, 64, i);
        LLVMValueRef event = LLVMBuildLoad2(
            kernel->builder, event_type,
            LLVMBuildGEP2(kernel->builder, event_type, LLVMGetOperand(wait, 1), &index, 1, ""), "");
        kernel_call(kernel, "oc_end_copy", NULL,
                    build_cast(kernel, event, kernel_int_type(kernel, 64)));
    }
    kernel_call(kernel, "oc_await", NULL, kernel_int(kernel, 1, !is_known));
}

void events_number(Kernel *kernel)
{
    g_autoptr(GPtrArray) instructions = ir_instructions(kernel->function);
    LLVMTypeRef event_type = NULL;
    FOR_ALL_INSTRUCTIONS (instruction, kernel->function)
        if (builtin_kind(instruction) == BUILTIN_ASYNC_COPY)
            event_type = LLVMTypeOf(instruction);
    for (size_t i = 0; event_type && i < instructions->len; i++) {
        LLVMValueRef call = instructions->pdata[i];
        LLVMPositionBuilderBefore(kernel->builder, call);
        if (builtin_kind(call) == BUILTIN_ASYNC_COPY)
            number_copy(kernel, call);
        else if (builtin_kind(call) == BUILTIN_WAIT)
            end_copies(kernel, call, event_type);
    }
}

bool events_is_wait(LLVMValueRef barrier)
{
    LLVMValueRef before = LLVMGetPreviousInstruction(barrier);
    return before && kernel_is_call(before, "oc_await");
}
