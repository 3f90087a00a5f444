/* What each input is for, judged by the instructions that it reaches and never by its name. */
#include "analysis/depend.h"
#include "passes.h"

#include <math.h>

#define MAX_CONSTANTS 16

typedef struct {
    Kernel *kernel;
    const Dependences *dependences;
    InputUse *uses;
    Bits *bounded_loops; /* loops whose trip count an input decides */
    Bits *sweeping_loops;
    Bits *in_addresses;     /* per object: what any of its addresses is made of */
    Bits *not_in_addresses; /* likewise, what any is made without */
} Roles;

static const Bits *set_of(const Roles *roles, LLVMValueRef value)
{
    return dependences_of(roles->dependences, value);
}

static const Bits *operand_set(const Roles *roles, LLVMValueRef instruction, unsigned index)
{
    return set_of(roles, LLVMGetOperand(instruction, index));
}

static bool has_input(const Roles *roles, const Bits *set, size_t input)
{
    return dependences_on_input(roles->dependences, set, input);
}

/* Made of inputs and constants alone. */
static bool is_plain(const Roles *roles, const Bits *set)
{
    return !dependences_ids(set) && !dependences_any_loop(roles->dependences, set);
}

static void give(Roles *roles, const Bits *set, unsigned role)
{
    for (size_t input = 0; input < roles->dependences->n_inputs; input++)
        if (has_input(roles, set, input))
            roles->uses[input].roles |= role;
}

static void note_value(Roles *roles, const Bits *set, double value)
{
    if (!is_plain(roles, set) || !isfinite(value))
        return;
    for (size_t input = 0; input < roles->dependences->n_inputs; input++) {
        InputUse *use = &roles->uses[input];
        bool is_new = has_input(roles, set, input) && use->n_constants < MAX_CONSTANTS;
        for (size_t i = 0; is_new && i < use->n_constants; i++)
            is_new = use->constants[i] != value;
        if (is_new)
            *list_add(use, constants) = value;
    }
}

static void note_constant(Roles *roles, const Bits *set, LLVMValueRef value)
{
    int64_t whole = 0;
    if (ir_constant(value, &whole))
        note_value(roles, set, (double)whole);
}

/* A value that makes the comparison true, then one that makes it false. */
static void note_outcomes(Roles *roles, LLVMValueRef comparison)
{
    /* When it holds, as fcmp's predicates encode that: 1 for equal, 2 for above, 4 for below. */
    static const unsigned integer_cases[] = {1, 6, 2, 3, 4, 5, 2, 3, 4, 5};
    LLVMValueRef constant = LLVMGetOperand(comparison, 1);
    int64_t whole = 0;
    LLVMBool inexact = false;
    bool is_real = LLVMIsAConstantFP(constant);
    if (!is_real && !ir_constant(constant, &whole))
        return;
    double value = is_real ? LLVMConstRealGetDouble(constant, &inexact) : (double)whole;
    double step = is_real && value != 0 ? fabs(value) / 2 : 1;
    unsigned holds = is_real ? LLVMGetFCmpPredicate(comparison)
                             : integer_cases[LLVMGetICmpPredicate(comparison) - LLVMIntEQ];
    for (int outcome = 0; outcome < 2; outcome++, holds = ~holds)
        note_value(roles, operand_set(roles, comparison, 0),
                   holds & 1   ? value
                   : holds & 2 ? value + step
                               : value - step);
}

static void note_comparison(Roles *roles, const Bits *bound, LLVMValueRef other)
{
    unsigned ids = dependences_ids(set_of(roles, other));
    roles->kernel->facts->tested_ids |= ids;
    /* A loop that starts at the local id walks through all of the data, not through the group. */
    bool walks = !(ids >> 3) && dependences_any_loop(roles->dependences, set_of(roles, other));
    if (!ids || walks || !is_plain(roles, bound) || ir_is_float(LLVMTypeOf(other)))
        return;
    bool linear = __builtin_popcount(IDS_DIMENSIONS(ids)) > 1;
    for (size_t input = 0; input < roles->dependences->n_inputs; input++) {
        InputUse *use = &roles->uses[input];
        if (!has_input(roles, bound, input))
            continue;
        /* A comparison within one dimension says more than one with a linear index. */
        bool was_linear = use->roles & ROLE_LINEAR_BOUND;
        if (linear && (use->roles & ROLE_ID_BOUND) && !was_linear)
            continue;
        use->bound_ids = (was_linear && !linear ? 0 : use->bound_ids) | ids;
        use->roles =
            (use->roles & ~ROLE_LINEAR_BOUND) | ROLE_ID_BOUND | (linear ? ROLE_LINEAR_BOUND : 0);
    }
}

static void note_product(Roles *roles, const Bits *factor, const Bits *other)
{
    if (!is_plain(roles, factor))
        return;
    if (is_plain(roles, other)) {
        if (dependences_any_input(roles->dependences, other))
            give(roles, factor, ROLE_FACTOR);
        return;
    }
    give(roles, factor, ROLE_STRIDE);
    for (size_t input = 0; input < roles->dependences->n_inputs; input++)
        if (has_input(roles, factor, input))
            roles->uses[input].stride_ids |= dependences_ids(other);
}

static void note_address(Roles *roles, const Bits *address, bool in_buffer)
{
    const Dependences *dependences = roles->dependences;
    give(roles, address,
         ROLE_ADDRESS | (dependences_any_loop(dependences, address) ? ROLE_ROW_PITCH : 0));
    roles->kernel->facts->address_ids |= dependences_ids(address);
    /* `in[id + k]` is a window around the work-item, not a sweep through the buffer. */
    bool window = dependences_ids(address) && !dependences_any_input(dependences, address);
    for (size_t loop = 0; in_buffer && loop < dependences->cfg->loops->len; loop++)
        if (dependences_on_loop(address, loop))
            bits_add(roles->sweeping_loops, 2 * loop + window);
}

static bool is_integer_product(LLVMValueRef instruction)
{
    const char *name = builtin_of(instruction)->call.name;
    return ir_opcode(instruction) == LLVMMul || g_str_equal(name, "mul24") ||
           g_str_equal(name, "mad24");
}

static void note_object(Roles *roles, size_t id, const Bits *address)
{
    size_t words = roles->dependences->words;
    for (size_t word = 0; word < words; word++) {
        roles->in_addresses[id * words + word] |= address[word];
        roles->not_in_addresses[id * words + word] |= ~address[word];
    }
}

static bool is_raising_counter(Kernel *kernel, LLVMValueRef instruction)
{
    if (!LLVMIsAStoreInst(instruction))
        return false;
    LLVMValueRef sum = LLVMGetOperand(instruction, 0);
    if (ir_opcode(sum) != LLVMAdd && ir_opcode(sum) != LLVMFAdd)
        return false;
    LLVMValueRef old = LLVMGetOperand(sum, 0);
    return LLVMIsALoadInst(old) && LLVMIsAConstant(LLVMGetOperand(sum, 1)) &&
           object_sole(kernel, LLVMGetOperand(old, 0)) ==
               object_sole(kernel, LLVMGetOperand(instruction, 1));
}

static void note_memory(Roles *roles, LLVMValueRef instruction)
{
    Accesses accesses = accesses_of(roles->kernel->layout, instruction);
    for (const Access *access = accesses.at; access < accesses.at + accesses.count; access++) {
        Space space = ir_space(access->pointer);
        note_address(roles, set_of(roles, access->pointer),
                     space == SPACE_GLOBAL || space == SPACE_CONSTANT);
        for (size_t id = 1; id < roles->kernel->objects->len; id++)
            if (space != SPACE_PRIVATE && object_may_share(roles->kernel, access->pointer, id))
                note_object(roles, id, set_of(roles, access->pointer));
        if (space != SPACE_PRIVATE && is_raising_counter(roles->kernel, instruction))
            give(roles, set_of(roles, access->pointer), ROLE_BIN);
        if (space == SPACE_LOCAL)
            roles->kernel->facts->local_address_ids |=
                dependences_ids(set_of(roles, access->pointer));
        if (access->count)
            give(roles, set_of(roles, access->count), ROLE_LOOP_BOUND);
        if (access->stride)
            give(roles, set_of(roles, access->stride), ROLE_LOOP_STEP);
    }
    ImageAccess pixel;
    if (image_access_of(instruction, &pixel)) {
        note_address(roles, set_of(roles, pixel.coordinates), false);
        note_object(roles, object_id(roles->kernel, pixel.image), set_of(roles, pixel.coordinates));
    }
}

/* An id whose dimension is not known may be any. */
static unsigned ids_asked_for(const Roles *roles, LLVMValueRef instruction)
{
    BuiltinKind kind = builtin_kind(instruction);
    bool is_id = kind == BUILTIN_GLOBAL_ID || kind == BUILTIN_LOCAL_ID || kind == BUILTIN_GROUP_ID;
    int64_t dimension = 0;
    if (is_id && ir_constant(LLVMGetOperand(instruction, 0), &dimension))
        return dependences_ids(set_of(roles, instruction));
    return is_id || kind == BUILTIN_SUB_GROUP_ID ? (1U << IDS_BITS) - 1 : 0;
}

static void note_instruction(Roles *roles, LLVMValueRef instruction)
{
    note_memory(roles, instruction);
    roles->kernel->facts->has_own_barriers |= builtin_synchronises(instruction);
    roles->kernel->facts->used_ids |= ids_asked_for(roles, instruction);
    LLVMOpcode opcode = ir_opcode(instruction);
    int n_operands = LLVMGetNumOperands(instruction);
    if (n_operands < 2)
        return;
    const Bits *first = operand_set(roles, instruction, 0);
    const Bits *second = operand_set(roles, instruction, 1);

    if (opcode == LLVMBr || opcode == LLVMSwitch || opcode == LLVMSelect) {
        give(roles, first, ROLE_BRANCH);
        for (unsigned i = 1; opcode == LLVMSwitch && i < LLVMGetNumSuccessors(instruction); i++)
            note_constant(roles, first, version_case_value(instruction, i));
    } else if (opcode == LLVMICmp || opcode == LLVMFCmp) {
        note_outcomes(roles, instruction);
        note_comparison(roles, first, LLVMGetOperand(instruction, 1));
        note_comparison(roles, second, LLVMGetOperand(instruction, 0));
    } else if (builtin_kind(instruction) == BUILTIN_COMPARING) {
        note_comparison(roles, first, LLVMGetOperand(instruction, 1));
        note_comparison(roles,
                        operand_set(roles, instruction, LLVMGetNumArgOperands(instruction) - 1),
                        LLVMGetOperand(instruction, 0));
    } else if (is_integer_product(instruction)) {
        note_product(roles, first, second);
        note_product(roles, second, first);
    } else if (opcode == LLVMAnd) {
        note_constant(roles, first, LLVMGetOperand(instruction, 1));
    } else if (ir_is_division(opcode)) {
        give(roles, second, ROLE_DIVISOR);
    } else if (opcode == LLVMShl || opcode == LLVMLShr || opcode == LLVMAShr) {
        give(roles, second, ROLE_SHIFT);
    } else if (opcode == LLVMSub && is_plain(roles, second)) {
        give(roles, second, ROLE_SUBTRACTED);
    }
}

/* The inputs that end a loop, from one of the conditions that leave it. */
static void collect_bounds(Roles *roles, size_t loop, LLVMValueRef condition, Bits *bounds,
                           int depth)
{
    LLVMOpcode opcode = ir_opcode(condition);
    if (depth < 4 &&
        (opcode == LLVMAnd || opcode == LLVMOr || opcode == LLVMSelect || opcode == LLVMPHI))
        for (int i = 0; i < LLVMGetNumOperands(condition); i++)
            collect_bounds(roles, loop, LLVMGetOperand(condition, i), bounds, depth + 1);
    if (opcode != LLVMICmp)
        return;

    const Bits *counter = operand_set(roles, condition, 0);
    const Bits *limit = operand_set(roles, condition, 1);
    if (!dependences_on_loop(counter, loop)) {
        counter = limit;
        limit = operand_set(roles, condition, 0);
    }
    if (!dependences_on_loop(counter, loop))
        return;
    bool counts_down =
        !dependences_any_input(roles->dependences, limit) && !dependences_ids(counter);
    bits_merge(bounds, counts_down ? counter : limit, roles->dependences->words);
    for (size_t input = 0; input < roles->dependences->n_inputs; input++)
        if (has_input(roles, counter, input) && has_input(roles, limit, input))
            roles->uses[input].roles |= ROLE_OFFSETS;
}

static void note_steps(Roles *roles, size_t loop)
{
    const Cfg *cfg = roles->dependences->cfg;
    FOR_INSTRUCTIONS (phi, cfg->nodes[cfg_loop(cfg, loop)->header].block) {
        for (unsigned i = 0; LLVMIsAPHINode(phi) && i < LLVMCountIncoming(phi); i++) {
            LLVMValueRef next = LLVMGetIncomingValue(phi, i);
            if (ir_opcode(next) != LLVMAdd && ir_opcode(next) != LLVMGetElementPtr)
                continue;
            for (unsigned side = 0; side < 2; side++)
                if (LLVMGetOperand(next, side) == phi &&
                    is_plain(roles, operand_set(roles, next, !side)))
                    give(roles, operand_set(roles, next, !side), ROLE_LOOP_STEP);
        }
    }
}

static bool nests_with_bounded_loop(const Roles *roles, size_t loop)
{
    const Cfg *cfg = roles->dependences->cfg;
    for (size_t other = 0; other < cfg->loops->len; other++)
        if (other != loop && bits_has(roles->bounded_loops, other) &&
            (bits_has(cfg_loop(cfg, other)->body, cfg_loop(cfg, loop)->header) ||
             bits_has(cfg_loop(cfg, loop)->body, cfg_loop(cfg, other)->header)))
            return true;
    return false;
}

static void note_loops(Roles *roles)
{
    const Cfg *cfg = roles->dependences->cfg;
    size_t words = roles->dependences->words;
    g_autofree Bits *bounds = g_new0(Bits, words * (cfg->loops->len + 1));
    for (size_t loop = 0; loop < cfg->loops->len; loop++) {
        for (size_t node = 0; node < cfg->exit; node++)
            if (cfg_leaves_loop(cfg, cfg_loop(cfg, loop), node))
                collect_bounds(roles, loop, cfg_condition(cfg, node), bounds + loop * words, 0);
        if (dependences_any_input(roles->dependences, bounds + loop * words))
            bits_add(roles->bounded_loops, loop);
        note_steps(roles, loop);
    }

    g_autofree Bits *not_sweeps = g_new0(Bits, words);
    for (size_t loop = 0; loop < cfg->loops->len; loop++) {
        bool sweeps = bits_has(roles->sweeping_loops, 2 * loop) &&
                      !bits_has(roles->sweeping_loops, 2 * loop + 1);
        give(roles, bounds + loop * words, ROLE_LOOP_BOUND | (sweeps ? ROLE_SWEEP : 0));
        if (nests_with_bounded_loop(roles, loop))
            bits_merge(not_sweeps, bounds + loop * words, words);
    }
    for (size_t input = 0; input < roles->dependences->n_inputs; input++)
        if (has_input(roles, not_sweeps, input))
            roles->uses[input].roles &= ~ROLE_SWEEP;
}

static void note_objects(Roles *roles)
{
    size_t words = roles->dependences->words;
    for (size_t id = 1; id < roles->kernel->objects->len; id++) {
        const Bits *in_some = roles->in_addresses + id * words;
        if (roles->kernel->facts->objects[id].written)
            give(roles, in_some, ROLE_SHARED_ADDRESS);
        for (size_t input = 0; input < roles->dependences->n_inputs; input++)
            if (has_input(roles, in_some, input) &&
                has_input(roles, roles->not_in_addresses + id * words, input))
                roles->uses[input].roles |= ROLE_DISTANCE;
    }
}

void roles_describe(Kernel *kernel)
{
    const Dependences *dependences = dependences_new(kernel);
    size_t n_loops = dependences->cfg->loops->len;
    list_resize(kernel->facts, inputs, dependences->n_inputs);
    g_autofree Bits *bounded_loops = g_new0(Bits, bits_words(n_loops));
    g_autofree Bits *sweeping_loops = g_new0(Bits, bits_words(2 * n_loops));
    g_autofree Bits *in_addresses = g_new0(Bits, dependences->words * kernel->objects->len);
    g_autofree Bits *not_in_addresses = g_new0(Bits, dependences->words * kernel->objects->len);
    Roles roles = {kernel,         dependences,  kernel->facts->inputs, bounded_loops,
                   sweeping_loops, in_addresses, not_in_addresses};

    FOR_ALL_INSTRUCTIONS (instruction, kernel->function)
        note_instruction(&roles, instruction);
    note_loops(&roles);
    note_objects(&roles);
    give(&roles, dependences->indexed, ROLE_INDEXED);
}
