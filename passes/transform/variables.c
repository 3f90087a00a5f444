/* The source's variables, from full debug information, for following one work-item. Those without
 * pointers in them are kept in memory, where each store shows; a pointer is noted as it is set. */
#include "passes.h"

#include <llvm-c/DebugInfo.h>
#include <string.h>

#define MAX_DEPTH 32

static LLVMMetadataKind kind_of(LLVMValueRef node)
{
    return LLVMGetMetadataKind(LLVMValueAsMetadata(node));
}

static char *name_of(LLVMValueRef type)
{
    size_t length = 0;
    const char *name = LLVMDITypeGetName(LLVMValueAsMetadata(type), &length);
    return g_strndup(length ? name : "", length);
}

static size_t size_of(LLVMValueRef type)
{
    return LLVMDITypeGetSizeInBits(LLVMValueAsMetadata(type)) / 8;
}

/* Past typedefs and qualifiers, which have no size. */
static LLVMValueRef underlying(LLVMValueRef type)
{
    while (type && kind_of(type) == LLVMDIDerivedTypeMetadataKind && size_of(type) == 0)
        type = LLVMGetOperand(type, DEBUG_TYPE_BASE);
    return type;
}

static Type *basic_type(LLVMValueRef type)
{
    g_autofree char *name = name_of(type);
    bool is_real = strstr(name, "loat") || strstr(name, "double") || strstr(name, "half");
    return type_new(is_real                    ? TYPE_FLOAT
                    : strstr(name, "unsigned") ? TYPE_UINT
                    : strstr(name, "ool")      ? TYPE_BOOL
                                               : TYPE_INT,
                    size_of(type));
}

static Type *convert(LLVMValueRef type, int depth);

static Type *record_type(LLVMValueRef type, LLVMValueRef members, int depth)
{
    g_autoptr(Type) record = type_new(TYPE_STRUCT, size_of(type));
    for (int i = 0; i < LLVMGetNumOperands(members); i++) {
        LLVMValueRef member = LLVMGetOperand(members, i);
        if (kind_of(member) != LLVMDIDerivedTypeMetadataKind)
            continue;
        Type *inner = convert(LLVMGetOperand(member, DEBUG_TYPE_BASE), depth + 1);
        g_autofree char *name = name_of(member);
        if (!inner)
            return NULL;
        type_add_field(record, name, LLVMDITypeGetOffsetInBits(LLVMValueAsMetadata(member)) / 8,
                       inner);
    }
    return g_steal_pointer(&record);
}

/* NULL if it holds a pointer, or is opaque. */
static Type *convert(LLVMValueRef type, int depth)
{
    type = underlying(type);
    if (!type || depth > MAX_DEPTH || size_of(type) == 0 ||
        kind_of(type) == LLVMDIDerivedTypeMetadataKind)
        return NULL;
    if (kind_of(type) == LLVMDIBasicTypeMetadataKind)
        return size_of(type) <= 8 ? basic_type(type) : NULL;
    LLVMValueRef elements = LLVMGetOperand(type, DEBUG_TYPE_ELEMENTS);
    if (!LLVMGetOperand(type, DEBUG_TYPE_BASE))
        return elements ? record_type(type, elements, depth) : NULL;
    Type *whole = convert(LLVMGetOperand(type, DEBUG_TYPE_BASE), depth + 1);
    bool is_vector = LLVMDITypeGetFlags(LLVMValueAsMetadata(type)) & LLVMDIFlagVector;
    for (int i = elements ? LLVMGetNumOperands(elements) : 0; whole && i-- > 0;) {
        LLVMValueRef axis = LLVMGetOperand(elements, i);
        int64_t count = 0;
        if (kind_of(axis) == LLVMDISubrangeMetadataKind &&
            ir_constant(LLVMGetOperand(axis, 0), &count))
            whole = type_new_sequence(is_vector ? TYPE_VECTOR : TYPE_ARRAY, whole, count);
    }
    return whole;
}

/* Zeros for one that cannot be shown. */
static Variable describe(LLVMValueRef variable, bool as_pointer)
{
    LLVMValueRef declared = underlying(LLVMGetOperand(variable, DEBUG_VARIABLE_TYPE));
    g_autoptr(Type) type =
        convert(as_pointer && declared ? LLVMGetOperand(declared, DEBUG_TYPE_BASE) : declared, 0);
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

static void name_global(Kernel *kernel, LLVMValueRef global, MemoryObject *object)
{
    size_t count = 0;
    LLVMValueMetadataEntry *entries = LLVMGlobalCopyAllMetadata(global, &count);
    for (unsigned i = 0; i < count; i++) {
        LLVMMetadataRef entry = LLVMValueMetadataEntriesGetMetadata(entries, i);
        if (LLVMGetMetadataKind(entry) != LLVMDIGlobalVariableExpressionMetadataKind)
            continue;
        LLVMMetadataRef variable = LLVMDIGlobalVariableExpressionGetVariable(entry);
        Variable described = describe(LLVMMetadataAsValue(kernel->context, variable), false);
        name_object(object, &described);
        g_free(described.name);
        type_free(described.layout);
    }
    LLVMDisposeValueMetadataEntries(entries);
}

void variables_name_objects(Kernel *kernel)
{
    MemoryObject *objects = kernel->facts->objects;
    for (size_t id = 1; id < kernel->objects->len; id++)
        if (LLVMIsAGlobalVariable(kernel_object(kernel, id)->value))
            name_global(kernel, kernel_object(kernel, id)->value, &objects[id]);
    FOR_ALL_INSTRUCTIONS (call, kernel->function)
        if (kernel_is_call(call, "oc_variable"))
            name_object(&objects[object_id(kernel, LLVMGetOperand(call, 1))],
                        &kernel->declared[LLVMConstIntGetZExtValue(LLVMGetOperand(call, 0))]);
}
