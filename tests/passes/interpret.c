#include "interpret.h"

#include "plain.h"

#include <string.h>

#define MAX_BLOCKS_PER_ITEM 150

typedef struct {
    LLVMValueRef function;
    const Specialisation *launch;
    Execution *execution;
    uint64_t position[2]; /* the global id, less the offset */
} Item;

static unsigned width_of(LLVMValueRef value)
{
    LLVMTypeRef type = LLVMTypeOf(value);
    return LLVMGetTypeKind(type) == LLVMIntegerTypeKind ? LLVMGetIntTypeWidth(type) : 0;
}

static size_t number_of(const Item *item, LLVMValueRef argument)
{
    size_t i = 0;
    while (LLVMGetParam(item->function, i) != argument)
        i++;
    return i;
}

/* Of a pointer, its offset. */
static Wide value_of(const Item *item, LLVMValueRef value)
{
    const Seen *seen = g_hash_table_lookup(item->execution->seen, value);
    if (seen || !width_of(value))
        return seen ? seen->latest : 0;
    if (LLVMIsAConstantInt(value))
        return plain_wrapped(LLVMConstIntGetSExtValue(value), width_of(value));
    uint64_t word = 0;
    GBytes *bytes = item->launch->args[number_of(item, value)].value;
    memcpy(&word, g_bytes_get_data(bytes, NULL), g_bytes_get_size(bytes));
    return plain_wrapped(word, width_of(value));
}

static Wide ask_geometry(const Item *item, const char *name, size_t d)
{
    const Geometry *geometry = &item->launch->geometry;
    const struct {
        const char *name;
        uint64_t value;
    } answers[] = {
        {"global_id", geometry->offset[d] + item->position[d]},
        {"local_id", item->position[d] % geometry->local[d]},
        {"group_id", item->position[d] / geometry->local[d]},
        {"global_size", geometry->global[d]},
        {"local_size", geometry->local[d]},
        {"num_groups", geometry->global[d] / geometry->local[d]},
        {"global_offset", geometry->offset[d]},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(answers); i++)
        if (strstr(name, answers[i].name))
            return answers[i].value;
    g_error("cannot interpret %s", name);
}

static void note_deed(const Item *item, size_t arg, Wide offset, uint64_t bytes)
{
    Deed deed = {{item->position[0], item->position[1]}, arg, (uint64_t)offset, bytes};
    g_array_append_val(item->execution->deeds, deed);
}

static Wide call(const Item *item, const char *name, const Wide *in)
{
    if (g_str_has_prefix(name, "oc_count.")) {
        g_assert_cmpint(in[0], <, MAX_COUNTERS);
        item->execution->counters[in[0]] += (int64_t)in[1];
    }
    if (strstr(name, "barrier"))
        note_deed(item, SIZE_MAX, in[0], 0);
    if (g_str_has_prefix(name, "oc_") || strstr(name, "barrier"))
        return 0;
    if (strstr(name, "get_"))
        return ask_geometry(item, name, in[0]);
    if (strstr(name, "24"))
        return in[0] * in[1] + (strstr(name, "mad") ? in[2] : 0);
    bool is_unsigned = g_str_has_prefix(name, "llvm.u") || g_str_has_suffix(name, "j");
    LLVMIntPredicate less = is_unsigned ? LLVMIntULT : LLVMIntSLT;
    bool first_is_less = plain_compare(less, in[0], in[1], 32);
    if (strstr(name, "min"))
        return in[!first_is_less];
    Wide larger = in[first_is_less];
    return strstr(name, "clamp") && plain_compare(less, in[2], larger, 32) ? in[2] : larger;
}

static Wide access_memory(const Item *item, LLVMValueRef address, LLVMValueRef moved, Seen *seen)
{
    const Geometry *geometry = &item->launch->geometry;
    size_t arg = number_of(item, LLVMGetOperand(address, 0));
    Wide offset = value_of(item, address);
    note_deed(item, arg, offset, width_of(moved) / 8);
    if (offset < 0 || offset + 4 > item->launch->extents[arg + 1].now) {
        seen->went_outside = true;
        item->execution->first_group_went_outside |=
            item->position[0] < geometry->local[0] && item->position[1] < geometry->local[1];
        return 0;
    }
    const KnownArg *contents = &item->launch->args[arg];
    return contents->low + offset / 4 % (contents->high - contents->low + 1);
}

/* Before it wraps. */
static Wide compute(const Item *item, LLVMValueRef instruction, const Wide *in, Seen *seen)
{
    LLVMOpcode opcode = LLVMGetInstructionOpcode(instruction);
    switch (opcode) {
    case LLVMRet:
    case LLVMBr:
        return 0;
    case LLVMCall:
        return call(item, ir_name(LLVMGetCalledValue(instruction)), in);
    case LLVMLoad:
        return access_memory(item, LLVMGetOperand(instruction, 0), instruction, seen);
    case LLVMStore:
        return access_memory(item, LLVMGetOperand(instruction, 1), LLVMGetOperand(instruction, 0),
                             seen);
    case LLVMGetElementPtr:
        return 4 * in[1];
    case LLVMICmp:
        return plain_compare(LLVMGetICmpPredicate(instruction), in[0], in[1],
                             width_of(LLVMGetOperand(instruction, 0)));
    case LLVMSelect:
        return in[0] ? in[1] : in[2];
    case LLVMZExt:
        return plain_unsigned(in[0], width_of(LLVMGetOperand(instruction, 0)));
    case LLVMSExt:
        return width_of(LLVMGetOperand(instruction, 0)) == 1 ? -in[0] : in[0];
    case LLVMTrunc:
    case LLVMFreeze:
        return in[0];
    default:
        return plain_operate(opcode, in[0], in[1], width_of(instruction));
    }
}

static Seen *visit(const Item *item, LLVMValueRef instruction)
{
    Seen *seen = g_hash_table_lookup(item->execution->seen, instruction);
    if (!seen) {
        seen = g_new(Seen, 1);
        *seen = (Seen){.results = NO_VALUES, .operands = {NO_VALUES, NO_VALUES, NO_VALUES}};
        g_hash_table_insert(item->execution->seen, instruction, seen);
    }
    seen->runs++;
    item->execution->instructions++;
    return seen;
}

static void include(Interval *hull, Wide value)
{
    *hull = hull->low > hull->high ? (Interval){value, value}
                                   : (Interval){MIN(hull->low, value), MAX(hull->high, value)};
}

static void execute(const Item *item, LLVMValueRef instruction)
{
    Seen *seen = visit(item, instruction);
    Wide in[3] = {0};
    for (int i = 0; i < MIN(LLVMGetNumOperands(instruction), 3); i++) {
        if (width_of(LLVMGetOperand(instruction, i))) {
            in[i] = value_of(item, LLVMGetOperand(instruction, i));
            include(&seen->operands[i], in[i]);
        }
    }
    Wide exact = compute(item, instruction, in, seen);
    seen->latest = plain_wrapped(exact, width_of(instruction) ? width_of(instruction) : 64);
    seen->has_wrapped |= seen->latest != exact;
    include(&seen->results, seen->latest);
}

/* All phis read before any is set. Returns the instruction after them. */
static LLVMValueRef execute_phis(const Item *item, LLVMValueRef phi, LLVMBasicBlockRef from)
{
    if (!LLVMIsAPHINode(phi))
        return phi;
    unsigned way = 0;
    while (LLVMGetIncomingBlock(phi, way) != from)
        way++;
    Wide value = value_of(item, LLVMGetIncomingValue(phi, way));
    LLVMValueRef rest = execute_phis(item, LLVMGetNextInstruction(phi), from);
    Seen *seen = visit(item, phi);
    seen->latest = value;
    include(&seen->results, value);
    return rest;
}

static void run_item(const Item *item)
{
    LLVMBasicBlockRef from = NULL;
    LLVMBasicBlockRef block = LLVMGetEntryBasicBlock(item->function);
    for (int blocks = 0; blocks < MAX_BLOCKS_PER_ITEM; blocks++) {
        for (LLVMValueRef next = execute_phis(item, LLVMGetFirstInstruction(block), from); next;
             next = LLVMGetNextInstruction(next))
            execute(item, next);
        LLVMValueRef end = LLVMGetBasicBlockTerminator(block);
        if (LLVMIsAReturnInst(end))
            return;
        from = block;
        block =
            LLVMGetSuccessor(end, LLVMIsConditional(end) && !value_of(item, LLVMGetCondition(end)));
    }
    item->execution->was_cut_short = true;
}

Execution interpret(LLVMValueRef function, const Specialisation *launch)
{
    Execution execution = {g_hash_table_new_full(NULL, NULL, NULL, g_free),
                           g_array_new(false, false, sizeof(Deed))};
    for (uint64_t y = 0; y < launch->geometry.global[1]; y++)
        for (uint64_t x = 0; x < launch->geometry.global[0]; x++)
            run_item(&(Item){function, launch, &execution, {x, y}});
    return execution;
}

void execution_clear(Execution *execution)
{
    g_hash_table_unref(execution->seen);
    g_array_unref(execution->deeds);
}
