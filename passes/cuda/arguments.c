/* All that a CUDA kernel gets from its host becomes an argument: its parameters, the variables that
 * it uses, what the pointers in either point at, and dynamic shared memory. */
#include "cuda/module.h"
#include "ir/constants.h"
#include "model/number.h"

#include <llvm-c/DebugInfo.h>

/* Where an argument goes in the kernel. */
typedef struct {
    LLVMTypeRef type;
    LLVMValueRef variable; /* that it stands for, or NULL */
    bool has_copy;         /* the variable is a private one, which starts as the argument */
    bool is_byval;
} Destination;

typedef struct {
    CudaModule *module;
    Kernel *kernel;
    Signature *signature;
    Destination *destinations;
    size_t n_destinations;
    GHashTable *replacements; /* for globals_replace */
} Gathering;

/* Takes the name and the type. What has no layout, such as void, is taken as bytes. */
static Arg *add_argument(Gathering *gathering, Arg arg, Destination destination)
{
    arg.type = arg.type ? arg.type : type_new(TYPE_UINT, 1);
    arg.qualifiers = arg.qualifiers ? arg.qualifiers : g_strdup("");
    arg.access = g_strdup("none");
    if (arg.kind != ARG_VALUE)
        destination.type = kernel_pointer_type(gathering->kernel, arg.space);
    *list_add(gathering, destinations) = destination;
    *list_add(gathering->signature, args) = arg;
    return list_last(gathering->signature, args);
}

static Arg buffer_for(char *name, LLVMValueRef pointer)
{
    LLVMValueRef pointee = NULL;
    debug_pointee(pointer, &pointee);
    return (Arg){name,
                 debug_type_name(pointer),
                 g_strdup(debug_is_const(pointee) ? "const" : ""),
                 .kind = ARG_BUFFER,
                 .space = SPACE_GLOBAL,
                 .type = debug_layout(pointee, NULL)};
}

static void pointer_clear(void *pointer)
{
    g_free(((DebugPointer *)pointer)->path);
}

static GArray *pointers_new(void)
{
    GArray *pointers = g_array_new(false, false, sizeof(DebugPointer));
    g_array_set_clear_func(pointers, pointer_clear);
    return pointers;
}

static void add_members(Gathering *gathering, size_t whole, const GArray *pointers)
{
    for (size_t i = 0; i < pointers->len; i++) {
        const DebugPointer *pointer = &g_array_index(pointers, DebugPointer, i);
        Arg arg =
            buffer_for(g_strconcat(gathering->signature->args[whole].name, pointer->path, NULL),
                       pointer->type);
        arg.origin = ARG_OF_MEMBER;
        arg.holder = whole;
        arg.offset = pointer->offset;
        add_argument(gathering, arg, (Destination){0});
    }
}

static void add_parameter(Gathering *gathering, unsigned index, LLVMValueRef type, GArray *pointers)
{
    LLVMValueRef function = gathering->kernel->function;
    LLVMValueRef parameter = LLVMGetParam(function, index);
    const char *given = ir_name(parameter);
    char *name = *given && *given != '.' ? g_strndup(given, strcspn(given, "."))
                                         : g_strdup_printf("argument%u", index);
    if (!ir_is_pointer(parameter) || ir_byval_type(function, index, &(unsigned){0})) {
        add_argument(gathering,
                     (Arg){name, debug_type_name(type), .type = debug_layout(type, pointers)},
                     (Destination){LLVMTypeOf(parameter)});
        return;
    }
    Arg *arg = add_argument(gathering, buffer_for(name, type), (Destination){0});
    if (LLVMGetEnumAttributeAtIndex(
            function, index + 1, LLVMGetEnumAttributeKindForName("noalias", strlen("noalias")))) {
        g_autofree char *before = arg->qualifiers;
        arg->qualifiers = g_strconcat(before, *before ? " " : "", "restrict", NULL);
    }
}

static bool add_parameters(Gathering *gathering, GError **error)
{
    LLVMValueRef function = gathering->kernel->function;
    LLVMValueRef types = LLVMGetOperand(
        LLVMGetOperand(debug_node_of(function), DEBUG_FUNCTION_TYPE), DEBUG_FUNCTION_TYPE_LIST);
    unsigned count = LLVMCountParams(function);
    /* The first is the result's, and the C API drops a lone void. */
    if ((unsigned)MAX(LLVMGetNumOperands(types), 1) != count + 1)
        return fail(error, STATUS_UNSUPPORTED, "oclude cannot pass the parameters of '%s'",
                    gathering->signature->name);
    g_autoptr(GPtrArray) members = g_ptr_array_new_with_free_func((GDestroyNotify)g_array_unref);
    for (unsigned i = 0; i < count; i++) {
        g_ptr_array_add(members, pointers_new());
        add_parameter(gathering, i, LLVMGetOperand(types, i + 1), members->pdata[i]);
    }
    for (unsigned i = 0; i < count; i++)
        add_members(gathering, i, members->pdata[i]);
    return true;
}

static char *name_for_variable(const Gathering *gathering, LLVMValueRef variable)
{
    g_autofree char *name = names_of_variable(variable);
    FOR_EACH (arg, gathering->signature, args)
        if (g_str_equal(arg->name, name))
            return g_strconcat("::", name, NULL);
    return g_steal_pointer(&name);
}

/* NULL for zeros. */
static bool read_initial(const Kernel *kernel, LLVMValueRef variable, GBytes **initial)
{
    if (LLVMIsNull(LLVMGetInitializer(variable)))
        return true;
    size_t size = LLVMABISizeOfType(kernel->layout, LLVMGlobalGetValueType(variable));
    uint8_t *bytes = g_malloc0(size);
    g_autoptr(GArray) relocations = g_array_new(false, false, sizeof(Relocation));
    bool is_plain = constant_bytes(kernel, LLVMGetInitializer(variable), bytes, 0, relocations);
    *initial = g_bytes_new_take(bytes, size);
    return is_plain && relocations->len == 0;
}

/* A __constant__ that is no array is passed by value, since a GPU keeps parameters in the same
 * memory. So is a variable that only leads to buffers. */
static void add_variable(Gathering *gathering, LLVMValueRef variable, GBytes *initial)
{
    LLVMValueRef declared = LLVMGetOperand(debug_node_of(variable), DEBUG_VARIABLE_TYPE);
    LLVMTypeRef held = LLVMGlobalGetValueType(variable);
    bool is_constant = g_hash_table_contains(gathering->module->constants, variable);
    bool is_fixed = is_constant || g_hash_table_contains(gathering->module->only_read, variable);
    char *name = name_for_variable(gathering, variable);
    g_autoptr(GArray) pointers = pointers_new();
    g_autoptr(Type) type = debug_layout(declared, is_fixed ? pointers : NULL);
    Arg arg = {name, .kind = ARG_BUFFER, .space = is_constant ? SPACE_CONSTANT : SPACE_GLOBAL};
    if (ir_is_pointer_type(held) && is_fixed) {
        arg = buffer_for(name, declared);
        arg.origin = ARG_OF_MEMBER;
        arg.holder = gathering->n_destinations;
        add_argument(gathering, arg, (Destination){.variable = variable, .has_copy = true});
        return;
    }
    arg.type_name = debug_type_name(declared);
    arg.origin = ARG_OF_VARIABLE;
    arg.initial = initial ? g_bytes_ref(initial) : NULL;
    if (type && (pointers->len || (is_constant && !strchr(arg.type_name, '[')))) {
        arg.kind = ARG_VALUE;
        arg.space = SPACE_PRIVATE;
        arg.type = g_steal_pointer(&type);
        bool is_number = ir_is_number(held);
        add_argument(
            gathering, arg,
            (Destination){is_number ? held : kernel_pointer_type(gathering->kernel, SPACE_PRIVATE),
                          variable, is_number, !is_number});
        add_members(gathering, gathering->n_destinations - 1, pointers);
        return;
    }
    const Type *element = type;
    for (const char *axis = arg.type_name;
         element && element->element && (axis = strchr(axis, '[')); axis++)
        element = element->element;
    arg.type = element ? type_copy(element) : NULL;
    arg.length = LLVMABISizeOfType(gathering->kernel->layout, held) / (element ? element->size : 1);
    add_argument(gathering, arg, (Destination){.variable = variable});
}

/* A declaration has no debug information, so the elements are bytes unless they are numbers. */
static void add_dynamic_shared(Gathering *gathering, LLVMValueRef variable)
{
    LLVMTypeRef element = LLVMGlobalGetValueType(variable);
    while (LLVMGetTypeKind(element) == LLVMArrayTypeKind)
        element = LLVMGetElementType(element);
    size_t size = ir_is_number(element) ? LLVMABISizeOfType(gathering->kernel->layout, element) : 1;
    Type *type = type_new(ir_is_float(element) ? TYPE_FLOAT : TYPE_INT, MIN(size, 8));
    add_argument(gathering,
                 (Arg){name_for_variable(gathering, variable),
                       g_strconcat(scalar_name(type), "[]", NULL), .kind = ARG_LOCAL,
                       .space = SPACE_LOCAL, .type = type, .origin = ARG_OF_DYNAMIC_SHARED},
                 (Destination){.variable = variable});
}

/* Strings and `const` tables go where OpenCL has them, and the optimiser can read them there. */
static LLVMValueRef in_constant_space(const CudaModule *module, LLVMValueRef variable)
{
    LLVMValueRef copy = g_hash_table_lookup(module->tables, variable);
    if (copy)
        return copy;
    g_autofree char *own = names_of_variable(variable);
    g_autofree char *name = g_strdup_printf("table%u.%s", g_hash_table_size(module->tables), own);
    copy = LLVMAddGlobalInAddressSpace(module->kernel->module, LLVMGlobalGetValueType(variable),
                                       name, SPACE_CONSTANT);
    LLVMSetInitializer(copy, LLVMGetInitializer(variable));
    LLVMSetGlobalConstant(copy, true);
    LLVMSetAlignment(copy, LLVMGetAlignment(variable));
    g_hash_table_insert(module->tables, variable, copy);
    return copy;
}

static bool is_dynamic_shared(LLVMValueRef variable)
{
    return ir_space(variable) == SPACE_LOCAL && LLVMIsDeclaration(variable);
}

static bool add_variables(Gathering *gathering, const GPtrArray *variables, GError **error)
{
    LLVMValueRef shared = NULL;
    for (size_t i = 0; i < variables->len; i++) {
        LLVMValueRef variable = variables->pdata[i];
        shared = shared || !is_dynamic_shared(variable) ? shared : variable;
        if (ir_space(variable) != SPACE_GLOBAL || LLVMIsDeclaration(variable))
            continue;
        g_autoptr(GBytes) initial = NULL;
        if (!read_initial(gathering->kernel, variable, &initial)) {
            g_autofree char *name = names_of_variable(variable);
            return fail_in(error, STATUS_UNSUPPORTED, ir_own_place(gathering->kernel->function),
                           "'%s' starts out holding an address, which is not supported; virtual "
                           "functions and tables of pointers need that",
                           name);
        }
        /* Newer clangs call a __constant__ constant too, though the host may set it. */
        if ((LLVMIsGlobalConstant(variable) && !LLVMIsExternallyInitialized(variable)) ||
            !debug_node_of(variable))
            g_hash_table_insert(gathering->replacements, variable,
                                in_constant_space(gathering->module, variable));
        else
            add_variable(gathering, variable, initial);
    }
    if (shared)
        add_dynamic_shared(gathering, shared);
    return true;
}

static void copy_attributes(LLVMValueRef from, LLVMValueRef to, LLVMAttributeIndex index)
{
    unsigned count = LLVMGetAttributeCountAtIndex(from, index);
    g_autofree LLVMAttributeRef *attributes = g_new(LLVMAttributeRef, count + 1);
    LLVMGetAttributesAtIndex(from, index, attributes);
    for (unsigned i = 0; i < count; i++)
        LLVMAddAttributeAtIndex(to, index, attributes[i]);
}

/* Moves the body into a function with the further parameters. */
static void widen_function(Gathering *gathering)
{
    Kernel *kernel = gathering->kernel;
    LLVMValueRef old = kernel->function;
    g_autofree LLVMTypeRef *types = g_new(LLVMTypeRef, gathering->n_destinations + 1);
    for (size_t i = 0; i < gathering->n_destinations; i++)
        types[i] = gathering->destinations[i].type;
    LLVMValueRef wide = LLVMAddFunction(kernel->module, "",
                                        LLVMFunctionType(LLVMVoidTypeInContext(kernel->context),
                                                         types, gathering->n_destinations, false));
    LLVMSetFunctionCallConv(wide, LLVMSPIRKERNELCallConv);
    copy_attributes(old, wide, (LLVMAttributeIndex)LLVMAttributeFunctionIndex);
    LLVMSetSubprogram(wide, LLVMGetSubprogram(old));
    LLVMSetSubprogram(old, NULL);
    for (LLVMBasicBlockRef block; (block = LLVMGetFirstBasicBlock(old));) {
        LLVMRemoveBasicBlockFromParent(block);
        LLVMAppendExistingBasicBlock(wide, block);
    }
    for (unsigned i = 0; i < gathering->n_destinations; i++) {
        const char *name = gathering->signature->args[i].name;
        LLVMSetValueName2(LLVMGetParam(wide, i), name, strlen(name));
        if (i < LLVMCountParams(old)) {
            copy_attributes(old, wide, i + 1);
            LLVMReplaceAllUsesWith(LLVMGetParam(old, i), LLVMGetParam(wide, i));
        }
    }
    LLVMReplaceAllUsesWith(old, wide);
    LLVMDeleteFunction(old);
    kernel->function = wide;
}

static LLVMValueRef build_generic(Kernel *kernel, LLVMValueRef value)
{
    return ir_is_pointer(value)
               ? LLVMBuildAddrSpaceCast(kernel->builder, value,
                                        kernel_pointer_type(kernel, SPACE_GENERIC), "")
               : value;
}

/* A private copy of a by-value argument, in which the optimiser can follow a pointer. */
static LLVMValueRef build_own_copy(Kernel *kernel, unsigned index)
{
    LLVMValueRef parameter = LLVMGetParam(kernel->function, index);
    unsigned alignment = 1;
    LLVMTypeRef type = ir_byval_type(kernel->function, index, &alignment);
    LLVMValueRef copy = LLVMBuildAlloca(kernel->builder, type, ir_name(parameter));
    LLVMSetAlignment(copy, alignment);
    LLVMReplaceAllUsesWith(parameter, copy);
    LLVMBuildMemCpy(kernel->builder, copy, alignment, parameter, alignment,
                    kernel_int(kernel, 64, LLVMABISizeOfType(kernel->layout, type)));
    return copy;
}

static void pass_by_value(Kernel *kernel, unsigned index, LLVMValueRef variable)
{
    LLVMAddAttributeAtIndex(
        kernel->function, index + 1,
        LLVMCreateTypeAttribute(kernel->context,
                                LLVMGetEnumAttributeKindForName("byval", strlen("byval")),
                                LLVMGlobalGetValueType(variable)));
    LLVMSetParamAlignment(LLVMGetParam(kernel->function, index),
                          MAX(LLVMGetAlignment(variable), 1));
}

/* Newer clangs store a global pointer where they then load a generic one, which the optimiser turns
 * into a detour through an integer. */
static void store_as_generic(Kernel *kernel, LLVMValueRef parameter)
{
    LLVMUseRef use = LLVMGetFirstUse(parameter);
    LLVMValueRef store = use ? LLVMIsAStoreInst(LLVMGetUser(use)) : NULL;
    if (store && LLVMGetOperand(store, 0) == parameter)
        LLVMSetOperand(store, 0, build_generic(kernel, parameter));
}

/* `places` has, for each argument so far, what the kernel's code uses for it. */
static void deliver(Gathering *gathering, unsigned index, LLVMValueRef *places)
{
    Kernel *kernel = gathering->kernel;
    const Destination *to = &gathering->destinations[index];
    const Arg *arg = &gathering->signature->args[index];
    LLVMValueRef parameter = places[index] = LLVMGetParam(kernel->function, index);
    if (arg->origin == ARG_OF_PARAMETER && arg->kind == ARG_BUFFER)
        store_as_generic(kernel, parameter);
    if (to->is_byval)
        pass_by_value(kernel, index, to->variable);
    if (to->has_copy) {
        places[index] = LLVMBuildAlloca(kernel->builder, LLVMGlobalGetValueType(to->variable),
                                        ir_name(parameter));
        LLVMBuildStore(kernel->builder, build_generic(kernel, parameter), places[index]);
    } else if (arg->origin == ARG_OF_MEMBER) {
        if (LLVMIsAArgument(places[arg->holder]))
            places[arg->holder] = build_own_copy(kernel, arg->holder);
        LLVMValueRef offset = kernel_int(kernel, 64, arg->offset);
        LLVMValueRef member = LLVMBuildInBoundsGEP2(kernel->builder, kernel_int_type(kernel, 8),
                                                    places[arg->holder], &offset, 1, "");
        LLVMSetAlignment(LLVMBuildStore(kernel->builder, build_generic(kernel, parameter), member),
                         MIN(arg->offset ? arg->offset & -arg->offset : 8, 8));
    }
}

static void connect_arguments(Gathering *gathering, const GPtrArray *variables)
{
    Kernel *kernel = gathering->kernel;
    LLVMValueRef start = LLVMGetFirstInstruction(LLVMGetEntryBasicBlock(kernel->function));
    size_t count = gathering->n_destinations;
    g_autofree LLVMValueRef *places = g_new0(LLVMValueRef, count + 1);
    LLVMPositionBuilderBefore(kernel->builder, start);
    for (unsigned i = 0; i < count; i++)
        deliver(gathering, i, places);
    for (size_t i = 0; i < count; i++)
        if (gathering->destinations[i].variable)
            g_hash_table_insert(gathering->replacements, gathering->destinations[i].variable,
                                places[i]);
    /* They all start at one address. */
    for (size_t i = 0; i < variables->len; i++)
        if (is_dynamic_shared(variables->pdata[i]))
            g_hash_table_insert(gathering->replacements, variables->pdata[i], places[count - 1]);
    globals_replace(kernel, gathering->replacements, start);
}

bool arguments_gather(CudaModule *module, Signature *signature, GError **error)
{
    g_autoptr(GHashTable) replacements = g_hash_table_new(NULL, NULL);
    g_autoptr(GPtrArray) variables = globals_used_by(module->kernel->function);
    Gathering gathering = {module, module->kernel, signature, .replacements = replacements};
    bool can_pass =
        add_parameters(&gathering, error) && add_variables(&gathering, variables, error);
    if (can_pass) {
        widen_function(&gathering);
        connect_arguments(&gathering, variables);
    }
    g_free(gathering.destinations);
    return can_pass;
}
