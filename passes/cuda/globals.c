/* The variables of a CUDA module, which clang puts into global memory whatever their kind. */
#include "cuda/module.h"

#define ANNOTATIONS "llvm.global.annotations"

static LLVMValueRef without_casts(LLVMValueRef constant)
{
    while (LLVMIsAConstantExpr(constant))
        constant = LLVMGetOperand(constant, 0);
    return constant;
}

/* Each is the value, a string, a file, a line, and a struct of the other arguments. */
static void read_annotation(CudaModule *module, LLVMValueRef entry)
{
    LLVMValueRef value = without_casts(LLVMGetOperand(entry, 0));
    LLVMValueRef string = LLVMGetInitializer(without_casts(LLVMGetOperand(entry, 1)));
    LLVMValueRef more = LLVMIsAGlobalVariable(without_casts(LLVMGetOperand(entry, 4)));
    const char *word =
        LLVMIsAConstantDataArray(string) ? LLVMGetAsString(string, &(size_t){0}) : "";
    int64_t bound = 0;
    if (g_str_equal(word, "__constant__"))
        g_hash_table_add(module->constants, value);
    else if (g_str_equal(word, "__launch_bounds__") && more &&
             ir_constant(LLVMGetAggregateElement(LLVMGetInitializer(more), 0), &bound) && bound > 0)
        g_hash_table_insert(module->most_items, value, GSIZE_TO_POINTER(bound));
}

/* A constant that is no expression is one of LLVM's own lists, or another variable's value. */
static bool is_only_read(LLVMValueRef pointer)
{
    for (LLVMUseRef use = LLVMGetFirstUse(pointer); use; use = LLVMGetNextUse(use)) {
        LLVMValueRef user = LLVMGetUser(use);
        LLVMOpcode opcode = ir_opcode(user);
        bool derives = opcode == LLVMGetElementPtr || opcode == LLVMAddrSpaceCast;
        bool reads = opcode == LLVMLoad || !opcode ||
                     (builtin_kind(user) == BUILTIN_MEMCPY && LLVMGetOperand(user, 0) != pointer);
        if (derives ? !is_only_read(user) : !reads)
            return false;
    }
    return true;
}

static void erase_list(LLVMModuleRef module, const char *name)
{
    LLVMValueRef list = LLVMGetNamedGlobal(module, name);
    if (list)
        LLVMDeleteGlobal(list);
}

void globals_survey(CudaModule *module)
{
    LLVMModuleRef ir = module->kernel->module;
    LLVMValueRef annotations = LLVMGetNamedGlobal(ir, ANNOTATIONS);
    for (int i = 0; annotations && i < LLVMGetNumOperands(LLVMGetInitializer(annotations)); i++)
        read_annotation(module, LLVMGetOperand(LLVMGetInitializer(annotations), i));
    erase_list(ir, ANNOTATIONS);
    erase_list(ir, "llvm.compiler.used");
    erase_list(ir, "llvm.used");
    for (LLVMValueRef g = LLVMGetFirstGlobal(ir); g; g = LLVMGetNextGlobal(g))
        if (is_only_read(g))
            g_hash_table_add(module->only_read, g);
}

static void collect(LLVMValueRef value, GHashTable *variables)
{
    if (LLVMIsAGlobalVariable(value))
        g_hash_table_add(variables, value);
    for (int i = 0; LLVMIsAConstantExpr(value) && i < LLVMGetNumOperands(value); i++)
        collect(LLVMGetOperand(value, i), variables);
}

GPtrArray *globals_used_by(LLVMValueRef function)
{
    g_autoptr(GHashTable) variables = g_hash_table_new(NULL, NULL);
    FOR_ALL_INSTRUCTIONS (instruction, function)
        for (int i = 0; i < LLVMGetNumOperands(instruction); i++)
            collect(LLVMGetOperand(instruction, i), variables);
    GPtrArray *ordered = g_ptr_array_new();
    for (LLVMValueRef g = LLVMGetFirstGlobal(LLVMGetGlobalParent(function)); g;
         g = LLVMGetNextGlobal(g))
        if (g_hash_table_contains(variables, g))
            g_ptr_array_add(ordered, g);
    return ordered;
}

static LLVMValueRef substitute(Kernel *kernel, GHashTable *known, LLVMValueRef value);

static LLVMValueRef rebuild(Kernel *kernel, GHashTable *known, LLVMValueRef expression)
{
    unsigned count = LLVMGetNumOperands(expression);
    g_autofree LLVMValueRef *operands = g_new0(LLVMValueRef, count + 2);
    bool has_changed = false;
    for (unsigned i = 0; i < count; i++) {
        operands[i] = substitute(kernel, known, LLVMGetOperand(expression, i));
        has_changed |= operands[i] != LLVMGetOperand(expression, i);
    }
    LLVMOpcode opcode = ir_opcode(expression);
    if (!has_changed)
        return expression;
    if (opcode == LLVMGetElementPtr)
        return LLVMBuildInBoundsGEP2(kernel->builder, LLVMGetGEPSourceElementType(expression),
                                     operands[0], operands + 1, count - 1, "");
    if (count == 1)
        return LLVMBuildCast(kernel->builder, opcode, operands[0], LLVMTypeOf(expression), "");
    if (opcode == LLVMSelect)
        return LLVMBuildSelect(kernel->builder, operands[0], operands[1], operands[2], "");
    if (opcode == LLVMICmp)
        return LLVMBuildICmp(kernel->builder, LLVMGetICmpPredicate(expression), operands[0],
                             operands[1], "");
    return LLVMBuildBinOp(kernel->builder, opcode, operands[0], operands[1], "");
}

static LLVMValueRef substitute(Kernel *kernel, GHashTable *known, LLVMValueRef value)
{
    LLVMValueRef replacement = g_hash_table_lookup(known, value);
    if (replacement || !LLVMIsAConstantExpr(value))
        return replacement ? replacement : value;
    replacement = rebuild(kernel, known, value);
    g_hash_table_insert(known, value, replacement);
    return replacement;
}

/* clang casts a variable's address to a generic one for every use but the copy that initialises a
 * private variable. */
static void copy_from(Kernel *kernel, LLVMValueRef copy, LLVMValueRef source)
{
    LLVMPositionBuilderBefore(kernel->builder, copy);
    LLVMBuildMemCpy(kernel->builder, LLVMGetOperand(copy, 0), ir_argument_alignment(copy, 0),
                    source, ir_argument_alignment(copy, 1), LLVMGetOperand(copy, 2));
    LLVMInstructionEraseFromParent(copy);
}

void globals_replace(Kernel *kernel, GHashTable *replacements, LLVMValueRef start)
{
    g_autoptr(GPtrArray) instructions = g_ptr_array_new();
    FOR_ALL_INSTRUCTIONS (instruction, kernel->function)
        g_ptr_array_add(instructions, instruction);
    for (size_t k = 0; k < instructions->len; k++) {
        LLVMValueRef user = instructions->pdata[k];
        for (int i = 0; i < LLVMGetNumOperands(user); i++) {
            LLVMValueRef old = LLVMGetOperand(user, i);
            LLVMPositionBuilderBefore(kernel->builder, start);
            LLVMValueRef replacement = substitute(kernel, replacements, old);
            if (LLVMTypeOf(replacement) == LLVMTypeOf(old) || LLVMIsAAddrSpaceCastInst(user) ||
                LLVMIsALoadInst(user)) {
                LLVMSetOperand(user, i, replacement);
            } else if (i == 1 && builtin_kind(user) == BUILTIN_MEMCPY) {
                copy_from(kernel, user, replacement);
                break;
            }
        }
    }
}
