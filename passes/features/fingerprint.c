/* A hash of what a kernel does. Each of the user's names stands for the order in which it is first
 * met, so that renaming, comments, layout and the rest of the file make no difference. */
#include "passes.h"

#define SHOWN_DIGITS 16

typedef struct {
    GChecksum *sum;
    GHashTable *numbers; /* value -> one more than its number */
    GPtrArray *pending;  /* functions and variables whose contents are still to come */
} Digest;

static void add_number(Digest *digest, uint64_t number)
{
    g_checksum_update(digest->sum, (const guchar *)&number, sizeof number);
}

static void add_text(Digest *digest, const char *text)
{
    g_checksum_update(digest->sum, (const guchar *)text, (gssize)strlen(text) + 1);
}

static void add_printed(Digest *digest, char *printed)
{
    add_text(digest, printed);
    LLVMDisposeMessage(printed);
}

static void add_type(Digest *digest, LLVMTypeRef type)
{
    if (LLVMGetTypeKind(type) == LLVMStructTypeKind) {
        add_text(digest, LLVMIsPackedStruct(type) ? "packed" : "struct");
        add_number(digest, LLVMCountStructElementTypes(type));
        for (unsigned i = 0; i < LLVMCountStructElementTypes(type); i++)
            add_type(digest, LLVMStructGetTypeAtIndex(type, i));
    } else if (LLVMGetTypeKind(type) == LLVMArrayTypeKind) {
        add_number(digest, LLVMGetArrayLength(type));
        add_type(digest, LLVMGetElementType(type));
    } else {
        add_printed(digest, LLVMPrintTypeToString(type));
    }
}

static void add_value(Digest *digest, LLVMValueRef value);

/* What an instruction or a constant expression has besides its type and operands. */
static void add_operation(Digest *digest, LLVMValueRef value)
{
    LLVMOpcode opcode = ir_opcode(value);
    add_text(digest, ir_opcode_name(opcode));
    if (opcode == LLVMGetElementPtr)
        add_type(digest, LLVMGetGEPSourceElementType(value));
    if (opcode == LLVMAlloca)
        add_type(digest, LLVMGetAllocatedType(value));
    if (opcode == LLVMICmp || opcode == LLVMFCmp)
        add_number(digest, opcode == LLVMICmp ? (unsigned)LLVMGetICmpPredicate(value)
                                              : (unsigned)LLVMGetFCmpPredicate(value));
    if (opcode == LLVMLoad || opcode == LLVMStore)
        add_number(digest, LLVMGetVolatile(value));
    for (unsigned i = 0; opcode == LLVMShuffleVector && i < LLVMGetNumMaskElements(value); i++)
        add_number(digest, LLVMGetMaskValue(value, i));
    for (unsigned i = 0;
         (opcode == LLVMExtractValue || opcode == LLVMInsertValue) && i < LLVMGetNumIndices(value);
         i++)
        add_number(digest, LLVMGetIndices(value)[i]);
    for (unsigned i = 0; opcode == LLVMPHI && i < LLVMCountIncoming(value); i++)
        add_value(digest, LLVMBasicBlockAsValue(LLVMGetIncomingBlock(value, i)));
}

static void add_cases(Digest *digest, LLVMValueRef branch)
{
    add_number(digest, 2UL * LLVMGetNumSuccessors(branch));
    for (unsigned i = 0; i < LLVMGetNumSuccessors(branch); i++) {
        add_value(digest, i ? version_case_value(branch, i) : LLVMGetOperand(branch, 0));
        add_value(digest, LLVMBasicBlockAsValue(LLVMGetSuccessor(branch, i)));
    }
}

static void add_operands(Digest *digest, LLVMValueRef value)
{
    add_type(digest, LLVMTypeOf(value));
    if (ir_opcode(value))
        add_operation(digest, value);
    if (LLVMIsASwitchInst(value)) {
        add_cases(digest, value);
        return;
    }
    add_number(digest, LLVMGetNumOperands(value));
    for (int i = 0; i < LLVMGetNumOperands(value); i++)
        add_value(digest, LLVMGetOperand(value, i));
}

static void add_value(Digest *digest, LLVMValueRef value)
{
    bool is_global = LLVMIsAGlobalValue(value);
    if (is_global && LLVMIsDeclaration(value)) {
        add_text(digest, ir_name(value));
    } else if (is_global || !LLVMIsAConstant(value)) {
        if (!g_hash_table_contains(digest->numbers, value)) {
            g_hash_table_insert(digest->numbers, value,
                                GSIZE_TO_POINTER(g_hash_table_size(digest->numbers) + 1));
            if (is_global)
                g_ptr_array_add(digest->pending, value);
        }
        add_number(digest, GPOINTER_TO_SIZE(g_hash_table_lookup(digest->numbers, value)));
    } else if (LLVMIsAConstantInt(value) || LLVMIsAConstantFP(value) ||
               LLVMIsAConstantDataSequential(value)) {
        add_printed(digest, LLVMPrintValueToString(value));
    } else {
        add_number(digest, LLVMIsUndef(value));
        add_operands(digest, value);
    }
}

static void add_function(Digest *digest, LLVMValueRef function)
{
    for (unsigned i = 0; i < LLVMCountParams(function); i++) {
        add_value(digest, LLVMGetParam(function, i));
        add_type(digest, LLVMTypeOf(LLVMGetParam(function, i)));
    }
    FOR_BLOCKS (block, function) {
        add_value(digest, LLVMBasicBlockAsValue(block));
        FOR_INSTRUCTIONS (instruction, block) {
            if (ir_is_debug(instruction))
                continue;
            add_value(digest, instruction);
            add_operands(digest, instruction);
        }
    }
}

/* What a change of types or constants adds, removes or renames is left out, or has one name. */
static const char *family_word(LLVMValueRef instruction)
{
    if (LLVMIsACallInst(instruction))
        return builtin_kind(instruction) == BUILTIN_MATH     ? builtin_of(instruction)->call.name
               : builtin_synchronises(instruction)           ? "barrier"
               : builtin_kind(instruction) == BUILTIN_ATOMIC ? "atomic"
                                                             : NULL;
    LLVMOpcode opcode = ir_opcode(instruction);
    if (opcode == LLVMLoad || opcode == LLVMStore)
        return ir_space(LLVMGetOperand(instruction, opcode == LLVMStore)) == SPACE_PRIVATE
                   ? NULL
                   : ir_opcode_name(opcode);
    return ir_is_conditional(instruction) ? "branch" : NULL;
}

static char *family_of(const Kernel *kernel)
{
    g_autoptr(GChecksum) sum = g_checksum_new(G_CHECKSUM_SHA256);
    Digest digest = {sum};
    add_number(&digest, LLVMCountParams(kernel->function));
    for (size_t i = 0; i < kernel->functions->len; i++)
        FOR_ALL_INSTRUCTIONS (instruction, kernel->functions->pdata[i])
            if (family_word(instruction))
                add_text(&digest, family_word(instruction));
    return g_strdup_printf("f%.*s", SHOWN_DIGITS, g_checksum_get_string(sum));
}

void fingerprint_take(Kernel *kernel)
{
    g_autoptr(GChecksum) sum = g_checksum_new(G_CHECKSUM_SHA256);
    g_autoptr(GHashTable) numbers = g_hash_table_new(NULL, NULL);
    g_autoptr(GPtrArray) pending = g_ptr_array_new();
    Digest digest = {sum, numbers, pending};
    add_value(&digest, kernel->function);
    for (size_t i = 0; i < pending->len; i++) {
        if (LLVMIsAFunction(pending->pdata[i]))
            add_function(&digest, pending->pdata[i]);
        else
            add_operands(&digest, pending->pdata[i]);
    }
    /* The letter keeps a spreadsheet from taking it for a number. */
    kernel->facts->hash = g_strdup_printf("k%.*s", SHOWN_DIGITS, g_checksum_get_string(sum));
    kernel->facts->family = family_of(kernel);
}
