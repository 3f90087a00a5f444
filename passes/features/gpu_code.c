#include "features/gpu_code.h"

#include <string.h>

#define WIDEST_REQUEST 16
#define UNROLLED_UP_TO 48 /* instructions in a loop */
#define BOOKKEEPING_DEPTH 6

static OperationKind kind_of_call(LLVMValueRef call)
{
    switch (builtin_kind(call)) {
    case BUILTIN_NONE:
    case BUILTIN_HINT:
    case BUILTIN_SAMPLER:
    case BUILTIN_GROUP_SIZE:
    case BUILTIN_GLOBAL_SIZE:
        return OPERATION_NONE;
    case BUILTIN_GLOBAL_ID:
        return OPERATION_GLOBAL_ID;
    case BUILTIN_MATH:
        return OPERATION_MATH;
    default:
        return OPERATION_SIMPLE;
    }
}

static OperationKind kind_of(LLVMValueRef instruction)
{
    LLVMOpcode opcode = ir_opcode(instruction);
    int n_operands = LLVMGetNumOperands(instruction);
    bool by_constant =
        n_operands > 1 && LLVMIsAConstant(LLVMGetOperand(instruction, n_operands - 1));
    if (ir_is_division(opcode))
        return by_constant ? OPERATION_INTEGER_DIVISION_BY_CONSTANT : OPERATION_INTEGER_DIVISION;
    switch (opcode) {
    case LLVMCall:
        return kind_of_call(instruction);
    case LLVMFDiv:
    case LLVMFRem:
        return by_constant ? OPERATION_FLOAT_DIVISION_BY_CONSTANT : OPERATION_FLOAT_DIVISION;
    case LLVMFPToUI:
    case LLVMFPToSI:
    case LLVMUIToFP:
    case LLVMSIToFP:
    case LLVMFPTrunc:
    case LLVMFPExt:
        return OPERATION_CONVERSION;
    case LLVMSwitch:
        return OPERATION_SWITCH;
    case LLVMBr:
        return n_operands > 1 ? OPERATION_SIMPLE : OPERATION_NONE;
    case LLVMGetElementPtr:
        return by_constant && n_operands == 2 ? OPERATION_NONE : OPERATION_SIMPLE;
    case LLVMPHI:
    case LLVMAlloca:
    case LLVMFNeg:
    case LLVMFreeze:
    case LLVMExtractElement:
    case LLVMInsertElement:
    case LLVMShuffleVector:
    case LLVMExtractValue:
        return OPERATION_NONE;
    default:
        return LLVMIsACastInst(instruction) ? OPERATION_NONE : OPERATION_SIMPLE;
    }
}

uint64_t gpu_code_piece(const Access *access)
{
    int64_t length = 1;
    uint64_t size = access->count && access->size == 1 && ir_constant(access->count, &length)
                        ? (uint64_t)length
                        : access->size;
    /* A vector of three is read with its padding. */
    size = size % 3 == 0 && size < access->alignment ? size / 3 * 4 : size;
    uint64_t limits = size | access->alignment | WIDEST_REQUEST;
    return limits & -limits;
}

static bool is_short_loop(LLVMBasicBlockRef block)
{
    LLVMValueRef branch = LLVMGetBasicBlockTerminator(block);
    bool repeats = false;
    for (unsigned i = 0; i < LLVMGetNumSuccessors(branch); i++)
        repeats = repeats || LLVMGetSuccessor(branch, i) == block;
    size_t length = 0;
    for (LLVMValueRef at = branch; repeats && at && length <= UNROLLED_UP_TO;
         at = LLVMGetPreviousInstruction(at))
        length += !g_str_has_prefix(ir_callee_name(at), "oc_");
    return repeats && length <= UNROLLED_UP_TO;
}

/* Counting, comparing and stepping addresses: what unrolling mostly does away with. */
static bool is_bookkeeping(LLVMValueRef value, LLVMBasicBlockRef loop, int depth)
{
    if (!LLVMIsAInstruction(value) || LLVMGetInstructionParent(value) != loop ||
        LLVMIsAPHINode(value))
        return true;
    LLVMOpcode opcode = ir_opcode(value);
    bool is_linear = opcode == LLVMAdd || opcode == LLVMSub || opcode == LLVMMul ||
                     opcode == LLVMShl || opcode == LLVMICmp || opcode == LLVMGetElementPtr ||
                     opcode == LLVMSExt || opcode == LLVMZExt || opcode == LLVMBr;
    for (int i = 0; is_linear && i < LLVMGetNumOperands(value); i++)
        is_linear = depth > 0 && is_bookkeeping(LLVMGetOperand(value, i), loop, depth - 1);
    return is_linear;
}

GpuOperation gpu_code_operation(const Kernel *kernel, LLVMValueRef instruction)
{
    ImageAccess pixel;
    if (image_access_of(instruction, &pixel))
        return (GpuOperation){OPERATION_IMAGE_ACCESS, 1};
    Accesses accesses = accesses_of(kernel->layout, instruction);
    if (accesses.count && builtin_kind(instruction) != BUILTIN_MATH)
        return (GpuOperation){
            OPERATION_ACCESS,
            MAX(accesses.count, (double)accesses.at[0].size / (double)gpu_code_piece(accesses.at))};
    LLVMTypeRef type = LLVMTypeOf(instruction);
    if (builtin_kind(instruction) == BUILTIN_DOT || builtin_kind(instruction) == BUILTIN_MATH)
        type = builtin_working_type(instruction);
    OperationKind kind = kind_of(instruction);
    LLVMBasicBlockRef block = LLVMGetInstructionParent(instruction);
    return (GpuOperation){
        .kind = kind,
        .count = ir_lanes(type),
        .function = kind == OPERATION_MATH ? builtin_of(instruction)->call.name : NULL,
        .is_float = instruction_flops(instruction),
        .is_double = LLVMGetTypeKind(ir_scalar(type)) == LLVMDoubleTypeKind &&
                     !LLVMIsASelectInst(instruction),
        .changes_precision = LLVMIsAFPExtInst(instruction) || LLVMIsAFPTruncInst(instruction),
        .is_loop_overhead =
            is_bookkeeping(instruction, block, BOOKKEEPING_DEPTH) && is_short_loop(block),
    };
}

bool gpu_code_combines(LLVMValueRef instruction)
{
    static const char *const sums[] = {"*_add*", "*_sub*", "*_inc", "*_dec"};
    const Builtin *builtin = builtin_of(instruction);
    bool is_sum = false;
    for (size_t i = 0; i < G_N_ELEMENTS(sums); i++)
        is_sum = is_sum || g_pattern_match_simple(sums[i], builtin->call.name);
    bool is_reduction = !LLVMGetFirstUse(instruction) && !strstr(builtin->call.name, "xch");
    return builtin->kind == BUILTIN_ATOMIC &&
           (is_sum || (is_reduction && builtin->call.params[0].size == 4));
}

static void reshape(GHashTable *shapes, LLVMValueRef instruction, Reshaped shape)
{
    g_hash_table_insert(shapes, instruction, g_memdup2(&shape, sizeof shape));
}

static LLVMValueRef only_user(LLVMValueRef value)
{
    LLVMUseRef use = LLVMGetFirstUse(value);
    return use && !LLVMGetNextUse(use) ? LLVMGetUser(use) : NULL;
}

/* The one lane of `vector` that `user` reads, or with `replaced` that it alone replaces; else -1.
 */
static int64_t sole_lane(LLVMValueRef user, LLVMValueRef vector, bool replaced)
{
    int64_t lane = -1;
    if (replaced ? LLVMIsAInsertElementInst(user) : LLVMIsAExtractElementInst(user))
        ir_constant(LLVMGetOperand(user, 1 + replaced), &lane);
    int lanes = (int)ir_lanes(LLVMTypeOf(vector));
    if (!LLVMIsAShuffleVectorInst(user) || (int)LLVMGetNumMaskElements(user) != lanes)
        return lane;
    int first = LLVMGetOperand(user, 0) == vector ? 0 : lanes;
    int count = 0;
    for (int i = 0; i < lanes; i++) {
        int from = LLVMGetMaskValue(user, i) - first;
        if (replaced ? from != i : from >= 0 && from < lanes) {
            lane = replaced ? i : from;
            count++;
        }
    }
    return count == 1 ? lane : -1;
}

/* clang reads a whole vector for `v[i].x`, and for `v[i].x = ...` writes it back too. */
static void narrow(const Kernel *kernel, GHashTable *shapes, LLVMValueRef load)
{
    LLVMValueRef user = only_user(load);
    if (!user || !ir_is_vector(LLVMTypeOf(load)))
        return;
    uint64_t size = LLVMStoreSizeOfType(kernel->layout, ir_scalar(LLVMTypeOf(load)));
    LLVMValueRef store = LLVMIsAStoreInst(only_user(user));
    bool writes_back = store && LLVMGetOperand(store, 1) == LLVMGetOperand(load, 0) &&
                       sole_lane(user, load, true) >= 0;
    int64_t lane = sole_lane(user, load, writes_back);
    if (writes_back)
        reshape(shapes, load, (Reshaped){0});
    if (lane >= 0)
        reshape(shapes, writes_back ? store : load, (Reshaped){lane * size, size, size});
}

/* A pointer but for the returned constant: its varying terms, and last its root. */
static int64_t split_address(const Kernel *kernel, LLVMValueRef pointer, GArray *terms)
{
    int64_t offset = 0;
    for (; ir_opcode(pointer) == LLVMGetElementPtr; pointer = LLVMGetOperand(pointer, 0))
        offset += ir_gep_terms(kernel->layout, pointer, terms);
    g_array_append_val(terms, ((GepTerm){pointer, 0}));
    return offset;
}

static bool is_plain_access(GHashTable *shapes, LLVMValueRef instruction, LLVMOpcode opcode)
{
    return ir_opcode(instruction) == opcode && !LLVMGetVolatile(instruction) &&
           !g_hash_table_contains(shapes, instruction);
}

/* The access of the same kind and block that starts `distance` bytes after `first`. */
static LLVMValueRef find_neighbour(const Kernel *kernel, GHashTable *shapes, LLVMValueRef first,
                                   int64_t distance)
{
    Access own = accesses_of(kernel->layout, first).at[0];
    g_autoptr(GArray) terms = g_array_new(false, false, sizeof(GepTerm));
    int64_t wanted = split_address(kernel, own.pointer, terms) + distance;
    FOR_INSTRUCTIONS (other, LLVMGetInstructionParent(first)) {
        if (!is_plain_access(shapes, other, ir_opcode(first)))
            continue;
        Access access = accesses_of(kernel->layout, other).at[0];
        g_autoptr(GArray) others = g_array_new(false, false, sizeof(GepTerm));
        if (access.size == own.size && split_address(kernel, access.pointer, others) == wanted &&
            others->len == terms->len &&
            memcmp(others->data, terms->data, terms->len * sizeof(GepTerm)) == 0)
            return other;
    }
    return NULL;
}

/* Neighbouring fields of an aligned struct become one wide access. */
static void merge(const Kernel *kernel, GHashTable *shapes, LLVMValueRef first)
{
    Access access = accesses_of(kernel->layout, first).at[0];
    LLVMValueRef run[WIDEST_REQUEST] = {first};
    size_t count = 1;
    while ((count + 1) * access.size <= MIN(access.alignment, WIDEST_REQUEST) &&
           (run[count] = find_neighbour(kernel, shapes, first, (int64_t)(count * access.size))))
        count++;
    count = (size_t)1 << (g_bit_storage(count) - 1);
    for (size_t i = 0; count > 1 && i < count; i++)
        reshape(shapes, run[i], (Reshaped){0, i ? 0 : count * access.size, access.alignment});
}

GHashTable *gpu_code_reshape(const Kernel *kernel)
{
    GHashTable *shapes = g_hash_table_new_full(NULL, NULL, NULL, g_free);
    FOR_ALL_INSTRUCTIONS (instruction, kernel->function)
        if (is_plain_access(shapes, instruction, LLVMLoad))
            narrow(kernel, shapes, instruction);
    FOR_ALL_INSTRUCTIONS (instruction, kernel->function)
        if (is_plain_access(shapes, instruction, LLVMLoad) ||
            is_plain_access(shapes, instruction, LLVMStore))
            merge(kernel, shapes, instruction);
    return shapes;
}

LoadChain gpu_code_load_chain(const Kernel *kernel, LLVMBasicBlockRef block)
{
    g_autoptr(GHashTable) depths = g_hash_table_new(NULL, NULL);
    size_t deepest = 0;
    size_t after_store = 0;
    bool stores = false;
    FOR_INSTRUCTIONS (instruction, block) {
        size_t depth = 0;
        for (int i = 0; !LLVMIsAPHINode(instruction) && i < LLVMGetNumOperands(instruction); i++)
            depth =
                MAX(depth,
                    GPOINTER_TO_SIZE(g_hash_table_lookup(depths, LLVMGetOperand(instruction, i))));
        Access access = accesses_of(kernel->layout, instruction).at[0];
        bool is_global = access.pointer && ir_space(access.pointer) == SPACE_GLOBAL;
        /* A load cannot pass a store that may be to the same place. */
        if ((is_global && access.reads && LLVMGetFirstUse(instruction)) ||
            builtin_kind(instruction) == BUILTIN_IMAGE_READ)
            depth = MAX(depth, after_store) + 1;
        if ((is_global && access.writes) || builtin_synchronises(instruction)) {
            after_store = MAX(after_store, depth);
            stores = true;
        }
        g_hash_table_insert(depths, instruction, GSIZE_TO_POINTER(depth));
        deepest = MAX(deepest, depth);
    }
    return (LoadChain){deepest, !stores && is_short_loop(block)};
}
