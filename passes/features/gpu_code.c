#include "features/gpu_code.h"

#include <string.h>

#define WIDEST_REQUEST 16
#define UNIFORM_DEPTH 6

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
        break;
    }
    const char *name = builtin_of(call)->call.name;
    if (builtin_matches(name, "floor ceil trunc round rint llvm.floor llvm.ceil llvm.trunc llvm.r* "
                              "convert_?int* convert_int* convert_?char* convert_char*") &&
        ir_is_float(LLVMTypeOf(LLVMGetOperand(call, 0))))
        return OPERATION_CONVERSION;
    if (builtin_matches(name, "fabs llvm.fabs"))
        return OPERATION_NONE;
    return builtin_matches(name, "fmin fmax min max llvm.minnum llvm.maxnum") &&
                   ir_is_float(LLVMTypeOf(call))
               ? OPERATION_EXTREME
               : OPERATION_SIMPLE;
}

static LLVMValueRef only_user(LLVMValueRef value)
{
    LLVMUseRef use = LLVMGetFirstUse(value);
    return use && !LLVMGetNextUse(use) ? LLVMGetUser(use) : NULL;
}

/* A division by it came before, in this block or in the trip before. */
static bool has_known_divisor(LLVMValueRef division)
{
    LLVMValueRef divisor = LLVMGetOperand(division, 1);
    PlainLoop loop = plain_loop_of(LLVMGetInstructionParent(division));
    if (loop.blocks[0] && !plain_loop_holds(&loop, divisor))
        return true;
    for (LLVMValueRef at = LLVMGetPreviousInstruction(division); at;
         at = LLVMGetPreviousInstruction(at))
        if ((ir_is_division(ir_opcode(at)) || ir_opcode(at) == LLVMFDiv) &&
            LLVMGetOperand(at, 1) == divisor)
            return true;
    return false;
}

/* A product joins its sum, and a comparison takes the logic that follows it along. */
static bool is_fused(LLVMValueRef instruction)
{
    LLVMValueRef user = only_user(instruction);
    LLVMOpcode next = user ? ir_opcode(user) : 0;
    switch (ir_opcode(instruction)) {
    case LLVMFMul:
        return next == LLVMFAdd || next == LLVMFSub;
    case LLVMMul:
    case LLVMShl:
        return next == LLVMAdd;
    case LLVMAnd:
    case LLVMOr:
    case LLVMXor:
    case LLVMSelect:
        return LLVMTypeOf(instruction) ==
               LLVMInt1TypeInContext(LLVMGetTypeContext(LLVMTypeOf(instruction)));
    default:
        return false;
    }
}

static OperationKind kind_of(LLVMValueRef instruction)
{
    LLVMOpcode opcode = ir_opcode(instruction);
    int n_operands = LLVMGetNumOperands(instruction);
    bool by_constant =
        n_operands > 1 && LLVMIsAConstant(LLVMGetOperand(instruction, n_operands - 1));
    if (ir_is_division(opcode))
        return by_constant                      ? OPERATION_INTEGER_DIVISION_BY_CONSTANT
               : has_known_divisor(instruction) ? OPERATION_INTEGER_DIVISION_AGAIN
                                                : OPERATION_INTEGER_DIVISION;
    if (is_fused(instruction))
        return OPERATION_NONE;
    switch (opcode) {
    case LLVMCall:
        return kind_of_call(instruction);
    case LLVMFDiv:
    case LLVMFRem:
        return by_constant || has_known_divisor(instruction) ? OPERATION_FLOAT_DIVISION_BY_CONSTANT
                                                             : OPERATION_FLOAT_DIVISION;
    case LLVMUIToFP:
    case LLVMSIToFP:
        return OPERATION_INTEGER_TO_FLOAT;
    case LLVMFPToUI:
    case LLVMFPToSI:
    case LLVMFPTrunc:
    case LLVMFPExt:
        return OPERATION_CONVERSION;
    case LLVMSwitch:
        return OPERATION_SWITCH;
    case LLVMBr:
        return n_operands > 1 ? OPERATION_BRANCH : OPERATION_NONE;
    case LLVMRet:
        return OPERATION_BRANCH;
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

static bool is_in_registers(GHashTable *in_memory, LLVMValueRef pointer)
{
    return in_memory && pointer && ir_is_pointer(pointer) && ir_space(pointer) == SPACE_PRIVATE &&
           !g_hash_table_contains(in_memory, pointer);
}

GpuOperation gpu_code_operation(const Kernel *kernel, GHashTable *in_memory, const PlainLoop *loop,
                                LLVMValueRef instruction)
{
    ImageAccess pixel;
    if (image_access_of(instruction, &pixel))
        return (GpuOperation){OPERATION_IMAGE_ACCESS, 1};
    Accesses accesses = accesses_of(kernel->layout, instruction);
    bool is_plain = LLVMIsALoadInst(instruction) || LLVMIsAStoreInst(instruction);
    if (is_in_registers(in_memory, is_plain ? accesses.at[0].pointer : instruction))
        return (GpuOperation){OPERATION_NONE};
    if (accesses.count && builtin_kind(instruction) != BUILTIN_MATH)
        return (GpuOperation){
            OPERATION_ACCESS,
            MAX(accesses.count, (double)accesses.at[0].size / (double)gpu_code_piece(accesses.at))};
    LLVMTypeRef type = LLVMTypeOf(instruction);
    if (builtin_kind(instruction) == BUILTIN_DOT || builtin_kind(instruction) == BUILTIN_MATH)
        type = builtin_working_type(instruction);
    OperationKind kind = kind_of(instruction);
    bool is_overhead = plain_loop_keeps_books(loop, instruction);
    kind = is_overhead && loop->is_unrolled_whole ? OPERATION_NONE : kind;
    return (GpuOperation){
        .kind = kind,
        .count = ir_lanes(type),
        .function = kind == OPERATION_MATH ? builtin_of(instruction)->call.name : NULL,
        .is_float = instruction_flops(instruction),
        .is_double = LLVMGetTypeKind(ir_scalar(type)) == LLVMDoubleTypeKind &&
                     !LLVMIsASelectInst(instruction),
        .is_long = LLVMGetTypeKind(ir_scalar(type)) == LLVMIntegerTypeKind &&
                   LLVMGetIntTypeWidth(ir_scalar(type)) == 64 && !LLVMIsACallInst(instruction),
        .changes_precision = LLVMIsAFPExtInst(instruction) || LLVMIsAFPTruncInst(instruction),
        .is_loop_overhead = is_overhead,
    };
}

/* Among the lanes that get there: a branch that only some take changes no arithmetic. */
static bool is_uniform(const Variation *varying, LLVMValueRef value, int depth)
{
    BuiltinKind kind = builtin_kind(value);
    if (!variation_has(varying, value) || kind == BUILTIN_GROUP_ID || kind == BUILTIN_GROUP_SIZE)
        return true;
    bool holds = depth > 0 && (LLVMIsAGetElementPtrInst(value) || LLVMIsACastInst(value) ||
                               LLVMIsABinaryOperator(value));
    for (int i = 0; holds && i < LLVMGetNumOperands(value); i++)
        holds = is_uniform(varying, LLVMGetOperand(value, i), depth - 1);
    return holds;
}

bool gpu_code_combines(LLVMValueRef instruction, const Variation *varying)
{
    static const char *const sums[] = {"*_add*", "*_sub*", "*_inc", "*_dec"};
    const Builtin *builtin = builtin_of(instruction);
    if (builtin->kind != BUILTIN_ATOMIC)
        return false;
    int64_t amount = 0;
    bool increments = builtin_matches(builtin->call.name, "*_inc") ||
                      (builtin_matches(builtin->call.name, "*_add*") &&
                       ir_constant(LLVMGetOperand(instruction, 1), &amount) && amount == 1);
    if (increments && !LLVMGetFirstUse(instruction) &&
        ir_space(LLVMGetOperand(instruction, 0)) == SPACE_LOCAL)
        return true;
    bool is_sum = false;
    for (size_t i = 0; i < G_N_ELEMENTS(sums); i++)
        is_sum = is_sum || g_pattern_match_simple(sums[i], builtin->call.name);
    bool is_reduction = !LLVMGetFirstUse(instruction) && !strstr(builtin->call.name, "xch");
    return is_uniform(varying, LLVMGetOperand(instruction, 0), UNIFORM_DEPTH) &&
           !ir_is_float(LLVMTypeOf(instruction)) &&
           (is_sum || (is_reduction && builtin->call.params[0].size == 4));
}

static void reshape(GHashTable *shapes, LLVMValueRef instruction, Reshaped shape)
{
    g_hash_table_insert(shapes, instruction, g_memdup2(&shape, sizeof shape));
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

static bool is_in(Space space, LLVMValueRef pointer)
{
    return pointer && (ir_space(pointer) == space ||
                       (space == SPACE_GLOBAL && ir_space(pointer) == SPACE_CONSTANT &&
                        !LLVMIsAConstant(pointer)));
}

/* `stores` is set if the block has a store there, or a barrier. */
static unsigned chain_depth(const Kernel *kernel, LLVMBasicBlockRef block, Space space,
                            bool *stores)
{
    g_autoptr(GHashTable) depths = g_hash_table_new(NULL, NULL);
    size_t deepest = 0;
    size_t after_store = 0;
    FOR_INSTRUCTIONS (instruction, block) {
        size_t depth = 0;
        for (int i = 0; !LLVMIsAPHINode(instruction) && i < LLVMGetNumOperands(instruction); i++)
            depth =
                MAX(depth,
                    GPOINTER_TO_SIZE(g_hash_table_lookup(depths, LLVMGetOperand(instruction, i))));
        Access access = accesses_of(kernel->layout, instruction).at[0];
        bool is_there = is_in(space, access.pointer);
        /* A load cannot pass a store that may be to the same place. */
        if ((is_there && access.reads && LLVMGetFirstUse(instruction)) ||
            (space == SPACE_GLOBAL && builtin_kind(instruction) == BUILTIN_IMAGE_READ))
            depth = MAX(depth, after_store) + 1;
        if ((is_there && access.writes) || builtin_synchronises(instruction)) {
            after_store = MAX(after_store, depth);
            *stores = true;
        }
        g_hash_table_insert(depths, instruction, GSIZE_TO_POINTER(depth));
        deepest = MAX(deepest, depth);
    }
    return deepest;
}

/* Whether the next trip needs a number that this one loads, as an address perhaps. */
static bool chases(const PlainLoop *loop)
{
    FOR_INSTRUCTIONS (phi, loop->blocks[0])
        for (unsigned i = 0; LLVMIsAPHINode(phi) && i < LLVMCountIncoming(phi); i++)
            if (!ir_is_float(LLVMTypeOf(phi)) &&
                plain_loop_holds(loop, LLVMGetIncomingValue(phi, i)) &&
                LLVMIsALoadInst(LLVMGetIncomingValue(phi, i)))
                return true;
    return false;
}

LoadChain gpu_code_load_chain(const Kernel *kernel, LLVMBasicBlockRef block)
{
    bool stores = false;
    LoadChain chain = {chain_depth(kernel, block, SPACE_GLOBAL, &stores)};
    chain.local_depth =
        chain_depth(kernel, block, SPACE_LOCAL, chain.depth ? &(bool){false} : &stores);
    PlainLoop loop = plain_loop_of(block);
    chain.batch = !stores && loop.unrolled_trips && !chases(&loop) ? loop.unrolled_trips : 1;
    chain.is_unrolled_whole = loop.is_unrolled_whole;
    return chain;
}
