/* The kernel's own code: labels, `goto`, and phis as copies on the edges.
 *
 * The branches that lower.c adds are folded into single lines, and their phis share the variable of
 * the value that they merge. So a block of the kernel stays one label and one run of statements,
 * which is less for a driver to build. */
#include "analysis/survivors.h"
#include "backend/printer.h"
#include "ir/cfg.h"
#include "passes.h"

#define FOLDED SIZE_MAX

typedef struct {
    Printer *printer;
    Cfg *cfg;
    GHashTable *live;
    size_t *labels;   /* per node; FOLDED for one that is printed as part of another */
    Bits *dispatched; /* loop headers that the state machine enters through its switch */
    bool is_state_machine;
    Steps *steps; /* of an interpreted kernel, in place of the body's text; else NULL */
} Flow;

#define emit(printer, ...) g_string_append_printf((printer)->body, __VA_ARGS__)

static bool has_effect(LLVMValueRef instruction)
{
    LLVMOpcode opcode = ir_opcode(instruction);
    if (opcode == LLVMCall)
        return builtin_kind(instruction) != BUILTIN_SAMPLER;
    return LLVMIsATerminatorInst(instruction) || opcode == LLVMStore || opcode == LLVMLoad ||
           opcode == LLVMAtomicRMW || opcode == LLVMAtomicCmpXchg || opcode == LLVMFence;
}

static LLVMValueRef find_merged(const Kernel *kernel, LLVMValueRef value, GHashTable *seen)
{
    if (!kernel_has_tag(kernel, value, TAG_MERGE))
        return LLVMIsAInstruction(value);
    LLVMValueRef found = NULL;
    if (g_hash_table_add(seen, value))
        for (unsigned i = 0; !found && i < LLVMCountIncoming(value); i++)
            found = find_merged(kernel, LLVMGetIncomingValue(value, i), seen);
    return found;
}

LLVMValueRef unmerged(const Kernel *kernel, LLVMValueRef value)
{
    if (!kernel_has_tag(kernel, value, TAG_MERGE))
        return value;
    g_autoptr(GHashTable) seen = g_hash_table_new(NULL, NULL);
    return find_merged(kernel, value, seen);
}

/* What decides whether an instruction in a block of its own runs; NULL for any other. */
static LLVMValueRef skip_condition(const Kernel *kernel, LLVMValueRef instruction)
{
    LLVMBasicBlockRef block = LLVMGetInstructionParent(instruction);
    LLVMUseRef edge = LLVMGetFirstUse(LLVMBasicBlockAsValue(block));
    LLVMValueRef branch = edge ? LLVMGetUser(edge) : NULL;
    return kernel_has_tag(kernel, branch, TAG_SKIP) && LLVMGetSuccessor(branch, 0) == block &&
                   !LLVMIsATerminatorInst(instruction)
               ? LLVMGetCondition(branch)
               : NULL;
}

/* The guards leave many addresses unused, and less text builds faster. */
static GHashTable *find_live(const Kernel *kernel)
{
    GHashTable *live = g_hash_table_new(NULL, NULL);
    g_autoptr(GPtrArray) pending = g_ptr_array_new();
    FOR_ALL_INSTRUCTIONS (instruction, kernel->function)
        if (has_effect(instruction) && !kernel_has_tag(kernel, instruction, TAG_SKIP))
            g_ptr_array_add(pending, instruction);
    while (pending->len) {
        LLVMValueRef value =
            unmerged(kernel, g_ptr_array_steal_index_fast(pending, pending->len - 1));
        if (!LLVMIsAInstruction(value) || LLVMIsAAllocaInst(value) ||
            builtin_kind(value) == BUILTIN_SAMPLER || !g_hash_table_add(live, value))
            continue;
        g_ptr_array_add(pending, skip_condition(kernel, value));
        for (int i = 0; i < LLVMGetNumOperands(value); i++)
            g_ptr_array_add(pending, LLVMGetOperand(value, i));
    }
    return live;
}

static bool is_meeting(LLVMValueRef instruction)
{
    return kernel_is_call(instruction, "oc_meeting");
}

static bool is_stop(LLVMValueRef instruction)
{
    return is_meeting(instruction) || builtin_synchronises(instruction);
}

/* A resumable body keeps them in its frame. With QUIRK_SPILLS_AT_BARRIERS they are volatile, or the
 * driver would copy each of them in every round, and join each at every stop. */
static GHashTable *find_in_memory(const Flow *flow)
{
    const Kernel *kernel = flow->printer->kernel;
    GHashTable *variables = g_hash_table_new(NULL, NULL);
    if (flow->steps ||
        (!is_resumable(kernel) &&
         !(meetings_go_in_rounds(kernel) && kernel_has_quirk(kernel, QUIRK_SPILLS_AT_BARRIERS))))
        return variables;
    g_autoptr(GHashTable) survivors = survivors_find(flow->cfg, is_stop);
    GHashTableIter each;
    g_hash_table_iter_init(&each, survivors);
    for (void *value = NULL; g_hash_table_iter_next(&each, &value, NULL);)
        g_hash_table_add(variables, unmerged(kernel, value));
    return variables;
}

static void declare_values(Flow *flow)
{
    Printer *printer = flow->printer;
    g_autoptr(GHashTable) in_memory = find_in_memory(flow);
    size_t count = 0;
    FOR_ALL_INSTRUCTIONS (instruction, printer->kernel->function) {
        LLVMTypeRef type = LLVMTypeOf(instruction);
        if (!g_hash_table_contains(flow->live, instruction) ||
            LLVMGetTypeKind(type) == LLVMVoidTypeKind)
            continue;
        printer->current = instruction;
        const char *name = text(printer, "v%zu", count++);
        const char *held = type_text(printer, type);
        const char *zero = held_lanes(type) > MAX_NATIVE_LANES ? "{{0}}" : "0";
        g_hash_table_insert(printer->names, instruction, (char *)name);
        if (flow->steps) {
            g_hash_table_insert(flow->steps->types, (char *)name, (char *)held);
            if (LLVMIsAPHINode(instruction))
                g_hash_table_insert(flow->steps->types, (char *)text(printer, "%s_in", name),
                                    (char *)held);
            continue;
        }
        if (!g_hash_table_contains(in_memory, instruction))
            g_string_append_printf(printer->locals, "    %s %s = %s;\n", held, name, zero);
        else if (is_resumable(printer->kernel))
            declare_values_of(printer, held, name);
        else
            g_string_append_printf(printer->locals, "    %s volatile %s;\n", held, name);
        if (LLVMIsAPHINode(instruction))
            g_string_append_printf(printer->locals, "    %s %s_in = %s;\n", held, name, zero);
    }
}

static size_t header_case(const Flow *flow, size_t node)
{
    return flow->printer->kernel->facts->n_sites + flow->labels[node];
}

static const char *jump_text(const Flow *flow, size_t from, size_t to)
{
    /* Only a `ret` has counts worth flushing, and any other way to oc_exit would make it a join. */
    LLVMValueRef branch = LLVMGetBasicBlockTerminator(flow->cfg->nodes[from].block);
    if (to == flow->cfg->exit)
        return flow->is_state_machine      ? "oc_at = OC_FINISHED; goto oc_meeting;"
               : LLVMIsAReturnInst(branch) ? "goto oc_exit;"
                                           : "return;";
    if (to <= from && bits_has(flow->dispatched, to))
        return text(flow->printer, "oc_at = %zu; goto oc_dispatch;", header_case(flow, to));
    return text(flow->printer, "goto b%zu;", flow->labels[to]);
}

static const char *incoming_text(const Flow *flow, size_t from, LLVMValueRef phi)
{
    unsigned i = 0;
    while (LLVMGetIncomingBlock(phi, i) != flow->cfg->nodes[from].block)
        i++;
    return operand_text(flow->printer, phi, i);
}

static const char *edge_text(const Flow *flow, size_t from, LLVMBasicBlockRef target)
{
    Printer *printer = flow->printer;
    g_autoptr(GString) copies = g_string_new(NULL);
    for (LLVMValueRef phi = LLVMGetFirstInstruction(target); LLVMIsAPHINode(phi);
         phi = LLVMGetNextInstruction(phi)) {
        if (g_hash_table_contains(flow->live, phi))
            g_string_append_printf(copies, "%s_in = %s; ", value_text(printer, phi),
                                   incoming_text(flow, from, phi));
    }
    return text(printer, "{ %s%s }", copies->str,
                jump_text(flow, from, cfg_index(flow->cfg, target)));
}

static void add_edge_steps(const Flow *flow, size_t from, LLVMBasicBlockRef target)
{
    Printer *printer = flow->printer;
    for (LLVMValueRef phi = LLVMGetFirstInstruction(target); LLVMIsAPHINode(phi);
         phi = LLVMGetNextInstruction(phi)) {
        if (!g_hash_table_contains(flow->live, phi))
            continue;
        const char *copy = text(printer, "%s_in", value_text(printer, phi));
        steps_add(flow->steps, text(printer, "%s = %s;", copy, incoming_text(flow, from, phi)),
                  copy);
    }
    steps_add_jump(flow->steps, NULL, flow->labels[cfg_index(flow->cfg, target)]);
}

/* A switch becomes a chain of tests. */
static void add_terminator_steps(const Flow *flow, size_t node, LLVMValueRef branch)
{
    Printer *printer = flow->printer;
    unsigned count = LLVMGetNumSuccessors(branch);
    for (unsigned i = 1; i < count; i++) {
        const char *chooser = operand_text(printer, branch, 0);
        size_t otherwise = steps_new_label(flow->steps);
        steps_add_jump(flow->steps,
                       ir_opcode(branch) == LLVMBr
                           ? chooser
                           : text(printer, "%s != %s", chooser,
                                  value_text(printer, version_case_value(branch, i))),
                       otherwise);
        add_edge_steps(flow, node, LLVMGetSuccessor(branch, i));
        steps_place_label(flow->steps, otherwise);
    }
    if (count)
        add_edge_steps(flow, node, LLVMGetSuccessor(branch, 0));
    else
        steps_add_last(flow->steps, jump_text(flow, node, flow->cfg->exit));
}

static void print_terminator(const Flow *flow, size_t node, LLVMValueRef branch)
{
    Printer *printer = flow->printer;
    unsigned count = LLVMGetNumSuccessors(branch);
    if (count == 0) {
        emit(printer, "    %s\n", jump_text(flow, node, flow->cfg->exit));
        return;
    }
    const char *first = edge_text(flow, node, LLVMGetSuccessor(branch, 0));
    if (count == 1) {
        emit(printer, "    %s\n", first);
    } else if (ir_opcode(branch) == LLVMBr) {
        emit(printer, "    if (%s) %s else %s\n", operand_text(printer, branch, 0), first,
             edge_text(flow, node, LLVMGetSuccessor(branch, 1)));
    } else {
        emit(printer, "    switch (%s) {\n", operand_text(printer, branch, 0));
        for (unsigned i = 1; i < count; i++)
            emit(printer, "    case %s: %s\n", value_text(printer, version_case_value(branch, i)),
                 edge_text(flow, node, LLVMGetSuccessor(branch, i)));
        emit(printer, "    default: %s\n    }\n", first);
    }
}

static const char *statement_text(Printer *printer, LLVMValueRef instruction, const char *result)
{
    const char *emulated = half_statement(printer, instruction, result);
    if (emulated)
        return emulated;
    switch (ir_opcode(instruction)) {
    case LLVMPHI:
        return text(printer, "%s = %s_in;", result, result);
    case LLVMLoad:
        return load_statement(printer, instruction, result);
    case LLVMStore:
        return store_statement(printer, instruction);
    case LLVMCall:
        return call_statement(printer, instruction, result);
    default:
        return operation_statement(printer, instruction, result);
    }
}

static void print_statement(const Flow *flow, const char *statement, const char *result)
{
    if (flow->steps)
        steps_add(flow->steps, statement, result);
    else
        emit(flow->printer, "    %s\n", statement);
}

/* An interpreter needs no case, since it goes on with its next step anyway. */
static void print_meeting(const Flow *flow, unsigned site)
{
    Printer *printer = flow->printer;
    print_statement(flow, text(printer, "oc_at = %uU; goto oc_meeting;", site), NULL);
    if (flow->steps)
        return;
    emit(printer, "r%u:;\n", site);
    g_string_append_printf(printer->cases, "    case %u: goto r%u;\n", site, site);
}

static void print_instruction(const Flow *flow, LLVMValueRef instruction)
{
    const char *result = g_hash_table_lookup(flow->printer->names, instruction);
    if (is_meeting(instruction))
        print_meeting(flow, LLVMConstIntGetZExtValue(LLVMGetOperand(instruction, 0)));
    else
        print_statement(flow, statement_text(flow->printer, instruction, result), result);
}

static void print_skip(const Flow *flow, LLVMValueRef branch)
{
    Printer *printer = flow->printer;
    LLVMValueRef instruction = LLVMGetFirstInstruction(LLVMGetSuccessor(branch, 0));
    if (!g_hash_table_contains(flow->live, instruction))
        return;
    printer->current = instruction;
    const char *result = g_hash_table_lookup(printer->names, instruction);
    const char *statement = statement_text(printer, instruction, result);
    const char *otherwise = result ? text(printer, " else %s = %s;", result,
                                          zero_text(printer, LLVMTypeOf(instruction)))
                                   : "";
    print_statement(
        flow,
        text(printer, "if (%s) { %s }%s", operand_text(printer, branch, 0), statement, otherwise),
        result);
}

/* The target's phis are undefined on this edge, and so need no copies. */
static void print_leave(const Flow *flow, size_t node, LLVMValueRef branch)
{
    size_t target = cfg_index(flow->cfg, LLVMGetSuccessor(branch, 0));
    const char *is_dry = operand_text(flow->printer, branch, 0);
    bool ends = flow->labels[target] == FOLDED;
    if (flow->steps && !ends)
        steps_add_jump(flow->steps, is_dry, flow->labels[target]);
    else
        print_statement(flow,
                        text(flow->printer, "if (%s) { %s }", is_dry,
                             jump_text(flow, node, ends ? flow->cfg->exit : target)),
                        NULL);
}

/* Returns the block that goes on under the same label, or NULL. */
static LLVMBasicBlockRef print_block(const Flow *flow, LLVMBasicBlockRef block)
{
    Printer *printer = flow->printer;
    LLVMValueRef branch = LLVMGetBasicBlockTerminator(block);
    FOR_INSTRUCTIONS (instruction, block) {
        printer->current = instruction;
        if (instruction != branch && g_hash_table_contains(flow->live, instruction))
            print_instruction(flow, instruction);
    }
    if (kernel_has_tag(printer->kernel, branch, TAG_SKIP)) {
        print_skip(flow, branch);
    } else if (kernel_has_tag(printer->kernel, branch, TAG_LEAVE)) {
        print_leave(flow, cfg_index(flow->cfg, block), branch);
    } else {
        (flow->steps ? add_terminator_steps : print_terminator)(flow, cfg_index(flow->cfg, block),
                                                                branch);
        return NULL;
    }
    return LLVMGetSuccessor(branch, 1);
}

static size_t *number_labels(const Kernel *kernel, const Cfg *cfg)
{
    size_t *labels = g_new0(size_t, cfg->exit + 1);
    size_t count = 0;
    for (size_t node = 0; node < cfg->exit; node++) {
        LLVMValueRef branch = LLVMGetBasicBlockTerminator(cfg->nodes[node].block);
        bool skips = kernel_has_tag(kernel, branch, TAG_SKIP);
        bool leaves = kernel_has_tag(kernel, branch, TAG_LEAVE);
        if (skips)
            labels[cfg_index(cfg, LLVMGetSuccessor(branch, 0))] = FOLDED;
        if (leaves && LLVMIsAReturnInst(branch))
            labels[node] = FOLDED;
        else if (skips || leaves)
            labels[cfg_index(cfg, LLVMGetSuccessor(branch, 1))] = FOLDED;
        if (labels[node] != FOLDED)
            labels[node] = count++;
    }
    return labels;
}

static void print_blocks(Flow *flow)
{
    Printer *printer = flow->printer;
    const Cfg *cfg = flow->cfg;
    bool stays_reducible = flow->is_state_machine && !printer->kernel->is_outlined &&
                           kernel_has_quirk(printer->kernel, QUIRK_ABORTS_ON_IRREDUCIBLE_LOOPS);
    for (size_t i = 0; stays_reducible && i < cfg->loops->len; i++) {
        size_t header = cfg_loop(cfg, i)->header;
        if (cfg_loop_has(cfg, cfg_loop(cfg, i), is_meeting)) {
            bits_add(flow->dispatched, header);
            g_string_append_printf(printer->cases, "    case %zu: goto b%zu;\n",
                                   header_case(flow, header), flow->labels[header]);
        }
    }
    for (size_t node = 0; node < cfg->exit; node++) {
        if (flow->labels[node] == FOLDED)
            continue;
        if (flow->steps)
            steps_place_label(flow->steps, flow->labels[node]);
        else
            emit(printer, "b%zu:;\n", flow->labels[node]);
        for (LLVMBasicBlockRef block = cfg->nodes[node].block; block;)
            block = print_block(flow, block);
    }
}

void print_flow(Printer *printer)
{
    g_autoptr(GHashTable) live = find_live(printer->kernel);
    g_autoptr(Cfg) cfg = cfg_new(printer->kernel->function);
    g_autofree Bits *dispatched = g_new0(Bits, bits_words(cfg->exit + 1));
    g_autofree size_t *labels = number_labels(printer->kernel, cfg);
    g_autoptr(Steps) steps = printer->interprets ? steps_new(cfg->exit) : NULL;
    Flow flow = {printer, cfg, live, labels, dispatched, printer->kernel->barriers == BARRIERS_MEET,
                 steps};
    printer->has_loops = cfg->loops->len > 0;
    declare_values(&flow);
    print_blocks(&flow);
    if (steps && !printer->error)
        print_interpreter(printer, steps);
}
