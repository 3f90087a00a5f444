/* The source's variables, from full debug information, for following one work-item. Those without
 * pointers in them are kept in memory, where each store shows; a pointer is noted as it is set. */
#include "ir/debug_types.h"
#include "passes.h"

/* Zeros for one that cannot be shown. */
static Variable describe(LLVMValueRef variable, bool as_pointer)
{
    LLVMValueRef declared = LLVMGetOperand(variable, DEBUG_VARIABLE_TYPE);
    if (as_pointer)
        debug_pointee(declared, &declared);
    g_autoptr(Type) type = debug_layout(declared, NULL);
    if (type && type_has_pointer(type))
        return (Variable){0};
    unsigned length = 0;
    LLVMValueRef name = LLVMGetOperand(variable, DEBUG_VARIABLE_NAME);
    const char *text = name ? LLVMGetMDString(name, &length) : NULL;
    return type && text ? (Variable){g_strndup(text, length), g_steal_pointer(&type)}
                        : (Variable){0};
}

static void note_assignments(Kernel *kernel, LLVMValueRef slot, LLVMValueRef number)
{
    for (LLVMUseRef use = LLVMGetFirstUse(slot); use; use = LLVMGetNextUse(use)) {
        LLVMValueRef store = LLVMIsAStoreInst(LLVMGetUser(use));
        if (!store || LLVMGetOperand(store, 1) != slot)
            continue;
        LLVMValueRef pointer = LLVMGetOperand(store, 0);
        LLVMPositionBuilderBefore(kernel->builder, store);
        if (!LLVMIsAArgument(pointer) || LLVMGetParamParent(pointer) != kernel->function)
            kernel_call(kernel, "oc_pointer", NULL, number, pointer);
    }
}

static void mark_variable(Kernel *kernel, Declaration declaration)
{
    if (!LLVMIsAAllocaInst(declaration.address))
        return;
    bool is_pointer =
        LLVMGetTypeKind(LLVMGetAllocatedType(declaration.address)) == LLVMPointerTypeKind;
    Variable variable = describe(declaration.variable, is_pointer);
    if (!variable.name)
        return;
    LLVMValueRef number = kernel_int(kernel, 32, kernel->n_declared);
    *list_add(kernel, declared) = variable;
    LLVMPositionBuilderBefore(kernel->builder, declaration.before);
    LLVMSetCurrentDebugLocation2(kernel->builder, declaration.location);
    if (is_pointer)
        note_assignments(kernel, declaration.address, number);
    else
        kernel_call(kernel, "oc_variable", NULL, number, declaration.address);
}

void variables_mark(Kernel *kernel)
{
    g_autoptr(GArray) declarations = g_array_new(false, false, sizeof(Declaration));
    for (size_t i = 0; i < kernel->functions->len; i++)
        FOR_ALL_INSTRUCTIONS (instruction, kernel->functions->pdata[i])
            version_find_declarations(instruction, declarations);
    for (size_t i = 0; i < declarations->len; i++)
        mark_variable(kernel, g_array_index(declarations, Declaration, i));
}

static void name_object(MemoryObject *object, const Variable *variable)
{
    if (!variable->name)
        return;
    g_free(object->name);
    type_free(object->layout);
    object->name = g_strdup(variable->name);
    object->layout = type_copy(variable->layout);
}

static void name_global(LLVMValueRef global, MemoryObject *object)
{
    Variable described =
        debug_node_of(global) ? describe(debug_node_of(global), false) : (Variable){0};
    name_object(object, &described);
    g_free(described.name);
    type_free(described.layout);
}

void variables_name_objects(Kernel *kernel)
{
    MemoryObject *objects = kernel->facts->objects;
    for (size_t id = 1; id < kernel->objects->len; id++)
        if (LLVMIsAGlobalVariable(kernel_object(kernel, id)->value))
            name_global(kernel_object(kernel, id)->value, &objects[id]);
    FOR_ALL_INSTRUCTIONS (call, kernel->function)
        if (kernel_is_call(call, "oc_variable"))
            name_object(&objects[object_id(kernel, LLVMGetOperand(call, 1))],
                        &kernel->declared[LLVMConstIntGetZExtValue(LLVMGetOperand(call, 0))]);
}
