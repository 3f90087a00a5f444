/* The static features of Grewe, Wang and O'Boyle (CGO 2013), from the flattened kernel. An access
 * is coalesced when its address moves on by its own size from one work-item to the next. */
#include "ir/cfg.h"
#include "passes.h"

/* Steps that are no number. */
#define UNKNOWN INT64_MIN
#define UNSEEN (INT64_MIN + 1)
#define MAX_ROUNDS 16

typedef struct {
    const Kernel *kernel;
    GHashTable *steps; /* instruction -> how much it grows when id 0 grows by one */
} Steps;

static int64_t step_of(const Steps *steps, LLVMValueRef value)
{
    void *step = NULL;
    if (!LLVMIsAInstruction(value))
        return 0;
    return g_hash_table_lookup_extended(steps->steps, value, NULL, &step) ? (int64_t)step : UNSEEN;
}

static int64_t add_scaled(int64_t sum, int64_t step, int64_t factor)
{
    int64_t product = 0;
    bool is_lost = sum <= UNSEEN || step <= UNSEEN ||
                   __builtin_mul_overflow(step, factor, &product) ||
                   __builtin_add_overflow(sum, product, &sum) || sum <= UNSEEN;
    return is_lost ? UNKNOWN : sum;
}

static int64_t step_of_address(const Steps *steps, LLVMValueRef gep)
{
    g_autoptr(GArray) terms = g_array_new(false, false, sizeof(GepTerm));
    ir_gep_terms(steps->kernel->layout, gep, terms);
    int64_t sum = step_of(steps, LLVMGetOperand(gep, 0));
    for (size_t i = 0; i < terms->len; i++) {
        GepTerm term = g_array_index(terms, GepTerm, i);
        sum = add_scaled(sum, step_of(steps, term.index), term.stride);
    }
    return sum;
}

/* What a loop has not reached yet agrees with anything. */
static int64_t step_of_phi(const Steps *steps, LLVMValueRef phi)
{
    int64_t common = UNSEEN;
    for (unsigned i = 0; i < LLVMCountIncoming(phi); i++) {
        int64_t step = step_of(steps, LLVMGetIncomingValue(phi, i));
        common = step == UNSEEN ? common : common == UNSEEN || common == step ? step : UNKNOWN;
    }
    return common;
}

static int64_t step_of_scaled(LLVMOpcode opcode, int64_t step, int64_t constant)
{
    bool is_shift = constant >= 0 && constant < 63;
    int64_t power = INT64_C(1) << (is_shift ? constant : 0);
    if (opcode == LLVMMul || (opcode == LLVMShl && is_shift))
        return add_scaled(0, step, opcode == LLVMMul ? constant : power);
    if ((opcode == LLVMAShr || opcode == LLVMLShr) && is_shift && step % power == 0)
        return step / power;
    /* The optimiser's ways to write a truncation, and a sum that carries nothing. */
    bool keeps_step =
        (opcode == LLVMAnd && constant >= UINT16_MAX && !(constant & (constant + UINT64_C(1)))) ||
        (opcode == LLVMOr && constant >= 0 && constant < (step & -step));
    return keeps_step ? step : UNKNOWN;
}

static int64_t step_of_arithmetic(const Steps *steps, LLVMValueRef instruction)
{
    LLVMOpcode opcode = ir_opcode(instruction);
    int64_t left = step_of(steps, LLVMGetOperand(instruction, 0));
    int64_t right = step_of(steps, LLVMGetOperand(instruction, 1));
    int64_t constant = 0;
    if (opcode == LLVMAdd || opcode == LLVMSub)
        return add_scaled(left, right, opcode == LLVMAdd ? 1 : -1);
    if (opcode == LLVMMul && ir_constant(LLVMGetOperand(instruction, 0), &constant))
        return add_scaled(0, right, constant);
    return left > UNSEEN && ir_constant(LLVMGetOperand(instruction, 1), &constant)
               ? step_of_scaled(opcode, left, constant)
               : UNKNOWN;
}

static int64_t step_of_call(const Steps *steps, LLVMValueRef call)
{
    const char *name = builtin_of(call)->call.name;
    int64_t factor = 0;
    if (!g_str_equal(name, "mad24") && !g_str_equal(name, "mul24"))
        return UNKNOWN;
    int64_t sum = name[1] == 'a' ? step_of(steps, LLVMGetOperand(call, 2)) : 0;
    for (unsigned i = 0; i < 2; i++) {
        int64_t step = step_of(steps, LLVMGetOperand(call, i));
        if (step != 0)
            sum = ir_constant(LLVMGetOperand(call, 1 - i), &factor) ? add_scaled(sum, step, factor)
                                                                    : UNKNOWN;
    }
    return sum;
}

static int64_t find_step(const Steps *steps, LLVMValueRef instruction)
{
    BuiltinKind kind = builtin_kind(instruction);
    int64_t dimension = 0;
    if (kind == BUILTIN_GLOBAL_ID || kind == BUILTIN_LOCAL_ID)
        return LLVMGetNumArgOperands(instruction) == 0 ||
                       ir_constant(LLVMGetOperand(instruction, 0), &dimension)
                   ? dimension == 0
                   : UNKNOWN;
    if (LLVMIsAPHINode(instruction))
        return step_of_phi(steps, instruction);
    bool is_uniform =
        kind != BUILTIN_ATOMIC && !(LLVMIsALoadInst(instruction) &&
                                    ir_space(LLVMGetOperand(instruction, 0)) == SPACE_PRIVATE);
    for (int i = 0; i < LLVMGetNumOperands(instruction); i++)
        is_uniform = is_uniform && step_of(steps, LLVMGetOperand(instruction, i)) == 0;
    if (is_uniform)
        return 0;
    LLVMOpcode opcode = ir_opcode(instruction);
    if (opcode == LLVMGetElementPtr)
        return step_of_address(steps, instruction);
    if (LLVMIsACastInst(instruction) || opcode == LLVMFreeze)
        return step_of(steps, LLVMGetOperand(instruction, 0));
    return LLVMIsABinaryOperator(instruction) ? step_of_arithmetic(steps, instruction)
           : opcode == LLVMCall               ? step_of_call(steps, instruction)
                                              : UNKNOWN;
}

static void find_steps(Steps *steps)
{
    g_autoptr(Cfg) cfg = cfg_new(steps->kernel->function);
    bool changed = true;
    for (int round = 0; changed && round < MAX_ROUNDS; round++) {
        changed = false;
        for (size_t node = 0; node < cfg->exit; node++) {
            FOR_INSTRUCTIONS (instruction, cfg->nodes[node].block) {
                int64_t before = step_of(steps, instruction);
                int64_t step = find_step(steps, instruction);
                step = before == UNSEEN || before == step ? step : UNKNOWN;
                changed |= step != before;
                g_hash_table_insert(steps->steps, instruction, (void *)step);
            }
        }
    }
}

/* The second operand of a 64-bit operation of this kind, if it is a constant; else 0. */
static int64_t wide_constant(LLVMValueRef value, LLVMOpcode opcode)
{
    int64_t constant = 0;
    bool is_such =
        LLVMIsABinaryOperator(value) && ir_opcode(value) == opcode &&
        LLVMTypeOf(value) == LLVMInt64TypeInContext(LLVMGetTypeContext(LLVMTypeOf(value)));
    return is_such && ir_constant(LLVMGetOperand(value, 1), &constant) ? constant : 0;
}

/* The shift or product that has moved a value into the upper half, to which constants are added. */
static LLVMValueRef raiser_of(LLVMValueRef value)
{
    int64_t term = wide_constant(value, LLVMAdd) | wide_constant(value, LLVMOr);
    if (term && !(uint32_t)term)
        return raiser_of(LLVMGetOperand(value, 0));
    int64_t factor = wide_constant(value, LLVMMul);
    return wide_constant(value, LLVMShl) >= 32 || (factor && !(uint32_t)factor) ? value : NULL;
}

/* The optimiser writes (long)(int)x as two shifts, and (ulong)(uint)x as a mask. */
static void add_conversions(GHashTable *conversions, LLVMValueRef instruction)
{
    int64_t shift = wide_constant(instruction, LLVMAShr);
    LLVMValueRef raiser =
        shift > 0 && shift <= 32 ? raiser_of(LLVMGetOperand(instruction, 0)) : NULL;
    if (raiser && wide_constant(raiser, LLVMShl) == 32)
        g_hash_table_add(conversions, raiser);
    if ((raiser && shift == 32) || wide_constant(instruction, LLVMAnd) == UINT32_MAX)
        g_hash_table_add(conversions, instruction);
}

static unsigned operations_of(LLVMValueRef instruction)
{
    BuiltinKind kind = builtin_kind(instruction);
    if (kind == BUILTIN_FUSED)
        return 2;
    return LLVMIsABinaryOperator(instruction) || ir_opcode(instruction) == LLVMFNeg ||
           kind == BUILTIN_MATH || kind == BUILTIN_DOT;
}

/* Pixels have no address; neighbours in x are neighbours in memory all the same. */
static bool moves_one_pixel(const Steps *steps, LLVMValueRef coordinates)
{
    int64_t lane = 0;
    for (; LLVMIsAInsertElementInst(coordinates); coordinates = LLVMGetOperand(coordinates, 0))
        if (ir_constant(LLVMGetOperand(coordinates, 2), &lane) && lane == 0)
            return llabs(MAX(step_of(steps, LLVMGetOperand(coordinates, 1)), UNSEEN)) == 1;
    return !ir_is_vector(LLVMTypeOf(coordinates)) && step_of(steps, coordinates) == 1;
}

void grewe_describe(Kernel *kernel)
{
    g_autoptr(GHashTable) table = g_hash_table_new(NULL, NULL);
    Steps steps = {kernel, table};
    find_steps(&steps);
    g_autoptr(GHashTable) conversions = g_hash_table_new(NULL, NULL);
    int comp = 0;
    int mem = 0;
    int localmem = 0;
    int coalesced = 0;
    FOR_ALL_INSTRUCTIONS (instruction, kernel->function) {
        comp += (int)operations_of(instruction);
        add_conversions(conversions, instruction);
        Accesses accesses = accesses_of(kernel->layout, instruction);
        for (const Access *access = accesses.at; access < accesses.at + accesses.count; access++) {
            int64_t step = MAX(step_of(&steps, access->pointer), UNSEEN);
            bool is_global = ir_space(access->pointer) == SPACE_GLOBAL;
            mem += is_global;
            localmem += ir_space(access->pointer) == SPACE_LOCAL;
            coalesced +=
                is_global && (builtin_kind(instruction) == BUILTIN_ASYNC_COPY
                                  ? !access->stride
                                  : !access->count && (uint64_t)llabs(step) == access->size);
        }
        ImageAccess pixel;
        if (image_access_of(instruction, &pixel)) {
            mem++;
            coalesced += moves_one_pixel(&steps, pixel.coordinates);
        }
    }
    comp -= (int)g_hash_table_size(conversions);
    kernel->facts->grewe = (GreweCounts){comp, mem, localmem, coalesced};
}
