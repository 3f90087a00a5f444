/* The kernel's frame and its control flow: labels, `goto`, and phis as copies on the edges. */
#include "cfg.h"
#include "model/image.h"
#include "model/trace.h"
#include "passes.h"
#include "printer.h"

#include <inttypes.h>

static const char prelude[] =
#include "prelude.inc"
    ;

typedef struct {
    Printer *printer;
    Cfg *cfg;
    GHashTable *live;
    Bits *dispatched; /* loop headers that the state machine enters through its switch */
    GString *cases;   /* of that switch */
    bool is_machine;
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

/* The guards leave many addresses unused, and less text builds faster. */
static GHashTable *find_live(const Kernel *kernel)
{
    GHashTable *live = g_hash_table_new(NULL, NULL);
    g_autoptr(GPtrArray) pending = g_ptr_array_new();
    FOR_ALL_INSTRUCTIONS (instruction, kernel->function)
        if (has_effect(instruction))
            g_ptr_array_add(pending, instruction);
    while (pending->len) {
        LLVMValueRef value = g_ptr_array_steal_index_fast(pending, pending->len - 1);
        if (!LLVMIsAInstruction(value) || LLVMIsAAllocaInst(value) ||
            builtin_kind(value) == BUILTIN_SAMPLER || !g_hash_table_add(live, value))
            continue;
        g_ptr_array_add(pending, g_hash_table_lookup(kernel->conditions, value));
        for (int i = 0; i < LLVMGetNumOperands(value); i++)
            g_ptr_array_add(pending, LLVMGetOperand(value, i));
    }
    return live;
}

static void declare_values(Flow *flow)
{
    Printer *printer = flow->printer;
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
        g_string_append_printf(printer->locals, "    %s %s = %s;\n", held, name, zero);
        if (LLVMIsAPHINode(instruction))
            g_string_append_printf(printer->locals, "    %s %s_in = %s;\n", held, name, zero);
    }
}

static size_t header_case(const Flow *flow, size_t node)
{
    return json_array_size(json_object_get(flow->printer->kernel->facts, "sites")) + node;
}

static const char *jump_text(const Flow *flow, size_t from, size_t to)
{
    /* Only a `ret` has counts worth flushing, and any other way to oc_exit would make it a join. */
    LLVMValueRef branch = LLVMGetBasicBlockTerminator(flow->cfg->nodes[from].block);
    if (to == flow->cfg->exit)
        return flow->is_machine            ? "oc_at = OC_FINISHED; goto oc_meeting;"
               : LLVMIsAReturnInst(branch) ? "goto oc_exit;"
                                           : "return;";
    if (to <= from && bits_has(flow->dispatched, to))
        return text(flow->printer, "oc_at = %zu; goto oc_dispatch;", header_case(flow, to));
    return text(flow->printer, "goto b%zu;", to);
}

static const char *edge_text(const Flow *flow, size_t from, LLVMBasicBlockRef target)
{
    Printer *printer = flow->printer;
    g_autoptr(GString) copies = g_string_new(NULL);
    for (LLVMValueRef phi = LLVMGetFirstInstruction(target); LLVMIsAPHINode(phi);
         phi = LLVMGetNextInstruction(phi)) {
        unsigned i = 0;
        while (LLVMGetIncomingBlock(phi, i) != flow->cfg->nodes[from].block)
            i++;
        if (g_hash_table_contains(flow->live, phi))
            g_string_append_printf(copies, "%s_in = %s; ", value_text(printer, phi),
                                   operand_text(printer, phi, i));
    }
    return text(printer, "{ %s%s }", copies->str,
                jump_text(flow, from, cfg_index(flow->cfg, target)));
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

static void print_instruction(const Flow *flow, size_t node, LLVMValueRef instruction)
{
    Printer *printer = flow->printer;
    const Kernel *kernel = printer->kernel;
    LLVMValueRef meeting = g_hash_table_lookup(kernel->meetings, instruction);
    if (meeting) {
        unsigned site = LLVMConstIntGetZExtValue(meeting);
        emit(printer, "    oc_at = %u; goto oc_meeting;\nr%u:;\n", site, site);
        g_string_append_printf(flow->cases, "    case %u: goto r%u;\n", site, site);
        if (builtin_kind(instruction) == BUILTIN_BARRIER)
            return;
    }

    const char *result = g_hash_table_lookup(printer->names, instruction);
    const char *statement = statement_text(printer, instruction, result);
    LLVMValueRef condition = g_hash_table_lookup(kernel->conditions, instruction);
    if (!condition)
        emit(printer, "    %s\n", statement);
    else if (!result)
        emit(printer, "    if (%s) { %s }\n", value_text(printer, condition), statement);
    else
        emit(printer, "    if (%s) { %s } else %s = %s;\n", value_text(printer, condition),
             statement, result, zero_text(printer, LLVMTypeOf(instruction)));

    void *escape = NULL;
    if (g_hash_table_lookup_extended(kernel->escapes, instruction, NULL, &escape))
        emit(printer, "    if (%s) { %s }\n", result,
             jump_text(flow, node, cfg_index(flow->cfg, escape)));
}

static void print_blocks(Flow *flow)
{
    Printer *printer = flow->printer;
    const Cfg *cfg = flow->cfg;
    /* A jump back past a barrier would make the state machine irreducible, which aborts PoCL. */
    for (size_t i = 0; flow->is_machine && i < cfg->loops->len; i++) {
        size_t header = cfg_loop(cfg, i)->header;
        if (cfg_loop_has(cfg, cfg_loop(cfg, i), builtin_synchronises)) {
            bits_add(flow->dispatched, header);
            g_string_append_printf(flow->cases, "    case %zu: goto b%zu;\n",
                                   header_case(flow, header), header);
        }
    }
    for (size_t node = 0; node < cfg->exit; node++) {
        emit(printer, "b%zu:;\n", node);
        FOR_INSTRUCTIONS (instruction, cfg->nodes[node].block) {
            printer->current = instruction;
            if (LLVMIsATerminatorInst(instruction))
                print_terminator(flow, node, instruction);
            else if (g_hash_table_contains(flow->live, instruction))
                print_instruction(flow, node, instruction);
        }
    }
}

static const char *parameter_text(Printer *printer, unsigned index)
{
    Kernel *kernel = printer->kernel;
    const Arg *arg = &kernel->signature->args[index];
    LLVMValueRef value = LLVMGetParam(kernel->function, index);
    const Object *object = kernel_object(kernel, object_id(kernel, value));
    const char *name = text(printer, "a%u_%s", index, g_str_is_ascii(arg->name) ? arg->name : "");
    const char *use = name;
    const char *type = "sampler_t";

    if (arg->kind == ARG_IMAGE) {
        printer->needs_newer_language |= g_str_equal(arg->access, "read_write");
        type = text(printer, "__%s %s_t", arg->access, arg->image->name);
    } else if (arg->kind == ARG_LOCAL) {
        /* NVIDIA aligns local memory for the type that the argument points at. */
        unsigned lanes = MIN(object->alignment / 8, MAX_NATIVE_LANES);
        type = lanes > 1 ? text(printer, "__local ulong%u *", lanes) : "__local ulong *";
        use = text(printer, "((__local uchar *)%s)", name);
    } else if (arg->kind == ARG_VALUE && object->value) {
        unsigned alignment = 1;
        ir_byval_type(kernel->function, index, &alignment);
        type = text(printer, "oc_%s_arg%u", kernel->signature->name, index);
        use = text(printer, "((__private uchar *)&%s)", name);
        g_string_append_printf(printer->globals,
                               "typedef struct __attribute__((aligned(%u))) { uchar bytes[%" PRIu64
                               "]; } %s;\n",
                               alignment, MAX(object->size, 1), type);
    } else if (arg->kind != ARG_SAMPLER) {
        type = type_text(printer, LLVMTypeOf(value));
    }
    g_hash_table_insert(printer->names, value, (char *)use);
    return text(printer, "%s %s", type, name);
}

static const char *heading_text(Printer *printer, Form form)
{
    const Signature *signature = printer->kernel->signature;
    g_autoptr(GString) heading = g_string_new("__kernel ");
    const json_t *required = json_object_get(signature->json, "required_local");
    if (required)
        g_string_append_printf(
            heading,
            "__attribute__((reqd_work_group_size(%" PRId64 ", %" PRId64 ", %" PRId64 ")))\n",
            json_at_int(required, 0), json_at_int(required, 1), json_at_int(required, 2));
    g_string_append_printf(heading, "void %s(", signature->name);
    for (unsigned i = 0; i < signature->n_args; i++)
        g_string_append_printf(heading, "%s%s", i ? ", " : "", parameter_text(printer, i));
    if (form != FORM_PLAIN)
        g_string_append_printf(
            heading, "%s__global const ulong *restrict oc_control, __global ulong *oc_state",
            signature->n_args ? ",\n    " : "");
    return text(printer, "%s%s)\n", heading->str,
                printer->kernel->is_traced ? ", __global ulong *oc_trace" : "");
}

static void append_layout(GString *source, const Kernel *kernel, Form form)
{
    StateLayout layout =
        state_layout(kernel->objects->len, json_array_size(json_object_get(kernel->facts, "sites")),
                     kernel->n_counters);
    const struct {
        const char *name;
        size_t value;
    } macros[] = {
        {"FUEL", CONTROL_FUEL},
        {"PROBE_SHIFT", CONTROL_PROBE_SHIFT},
        {"OBJECTS", CONTROL_OBJECTS},
        {"EXTENT", OBJECT_EXTENT},
        {"CAPACITY", OBJECT_CAPACITY},
        {"OBJECT_WORDS", OBJECT_WORDS},
        {"OUT_OF_FUEL", STATE_OUT_OF_FUEL},
        {"UNWRITTEN_LOCAL", STATE_UNWRITTEN_LOCAL},
        {"REACH", STATE_REACH},
        {"SITES", layout.sites},
        {"DISTANCE", SITE_DISTANCE},
        {"WITNESS", SITE_WITNESS},
        {"SITE_WORDS", SITE_WORDS},
        {"OFFSET_BITS", WITNESS_OFFSET_BITS},
        {"DISTANCE_SHIFT", DISTANCE_SHIFT},
        {"COUNTERS", layout.counters},
        {"SHARDS", COUNTER_SHARDS},
        {"SHARD_WORDS", layout.shard_words},
        {"VARIABLES", layout.variables},
        {"NORMALIZED", SAMPLER_NORMALIZED},
        {"PERIOD", TRACE_PERIOD},
        {"FIRST_FAULTY", TRACE_FIRST_FAULTY},
        {"ITEMS_AT", TRACE_ITEMS_AT},
        {"GROUPS", TRACE_GROUPS},
        {"START", ITEM_START},
        {"ROOM", ITEM_ROOM},
        {"LENGTH", ITEM_LENGTH},
        {"FAULT", ITEM_FAULT},
        {"FAULT_AT", ITEM_FAULT_AT},
        {"FAULT_ADDRESS", ITEM_FAULT_ADDRESS},
        {"ITEM_WORDS", ITEM_WORDS},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(macros); i++)
        g_string_append_printf(source, "#define OC_%s %zu\n", macros[i].name, macros[i].value);
    if (form >= FORM_GUARDED)
        g_string_append(source, "#define OC_GUARDED\n");
    if (kernel->is_traced)
        g_string_append(source, "#define OC_TRACED\n");
}

static void append_extensions(GString *source, const Printer *printer)
{
    const struct {
        const char *name;
        bool wanted;
    } extensions[] = {
        {"cl_khr_fp64", printer->uses_double},
        {"cl_khr_fp16", printer->uses_half},
        {"cl_khr_int64_base_atomics", printer->uses_int64_atomics},
        {"cl_khr_int64_extended_atomics", printer->uses_int64_atomics},
        {"cl_khr_3d_image_writes", true},
        {"cl_khr_subgroups", printer->needs_newer_language},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(extensions); i++)
        if (extensions[i].wanted)
            g_string_append_printf(source,
                                   "#ifdef %s\n#pragma OPENCL EXTENSION %s : enable\n#endif\n",
                                   extensions[i].name, extensions[i].name);
}

/* A lean kernel is probed only to see whether PoCL has compiled its counters well. */
static bool sits_out(const Kernel *kernel, Form form)
{
    if (!kernel->launch)
        return form != FORM_PLAIN;
    return kernel->n_counters && json_get_bool(kernel->launch, "may_be_probed") &&
           json_get_bool(kernel->facts, "branchy_barriers");
}

static void append_opening(GString *source, const Flow *flow, Form form)
{
    const Kernel *kernel = flow->printer->kernel;
    bool has_loops = flow->cfg->loops->len > 0;
    g_string_append_printf(source, "{\n%s", flow->printer->locals->str);
    append_counters(source, kernel);
    if (flow->is_machine)
        g_string_append(source,
                        "    __local uint oc_leader, oc_apart;\n    uint oc_at = OC_FINISHED;\n");
    if (form >= FORM_GUARDED && !kernel->launch && has_loops)
        g_string_append(source,
                        "    long oc_fuel = oc_tank(), oc_group_fuel = oc_control[OC_FUEL];\n");
    if (sits_out(kernel, form))
        g_string_append(source, "    if (oc_sits_out())\n        return;\n");
    if (kernel->is_traced)
        g_string_append(source, "    oc_open_tape();\n");
    append_counter_starts(source, kernel, has_loops);
}

static void append_body(GString *source, const Flow *flow, Form form)
{
    const Printer *printer = flow->printer;
    append_opening(source, flow, form);
    if (flow->is_machine)
        g_string_append_printf(
            source,
            "    if (oc_item() == 0)\n        oc_apart = 0;\n"
            "oc_resume:\n    oc_barrier();\n    oc_anchor(0);\n"
            "oc_dispatch:\n    switch (oc_at) {\n%s    }\n"
            "%s"
            "oc_meeting:\n    oc_meet();\n"
            "    if (!oc_apart && oc_leader != OC_FINISHED)\n        goto oc_resume;\n",
            flow->cases->str, printer->body->str);
    else
        g_string_append_printf(source, "%soc_exit:;\n", printer->body->str);
    append_flush(source, printer->kernel);
    if (printer->kernel->is_traced)
        g_string_append(source, "    oc_close_tape();\n");
    if ((printer->kernel->n_counters || printer->kernel->is_traced) &&
        printer->kernel->barriers != BARRIERS_NONE &&
        (sits_out(printer->kernel, form) ||
         json_get_bool(printer->kernel->launch, "may_be_probed")))
        g_string_append(source, "    oc_seal();\n");
    g_string_append(source, "}\n");
}

bool print_kernel(Kernel *kernel, Form form, bool int64_atomics, GError **error)
{
    g_autoptr(GString) globals = g_string_new(NULL);
    g_autoptr(GString) locals = g_string_new(NULL);
    g_autoptr(GString) body = g_string_new(NULL);
    g_autoptr(GString) cases = g_string_new(NULL);
    g_autoptr(GPtrArray) texts = g_ptr_array_new_with_free_func(g_free);
    g_autoptr(GHashTable) names = g_hash_table_new(NULL, NULL);
    g_autoptr(GHashTable) declared = g_hash_table_new(g_str_hash, g_str_equal);
    g_autoptr(GHashTable) live = find_live(kernel);
    g_autoptr(Cfg) cfg = cfg_new(kernel->function);
    g_autofree Bits *dispatched = g_new0(Bits, bits_words(cfg->exit + 1));
    Printer printer = {kernel, globals, locals,   body,
                       texts,  names,   declared, .uses_int64_atomics = int64_atomics};
    Flow flow = {&printer, cfg, live, dispatched, cases, kernel->barriers == BARRIERS_MEET};

    const char *heading = heading_text(&printer, form);
    if (form == FORM_PLAIN && json_object_get(kernel->facts, "variables"))
        refuse(&printer, "global variables without the hidden arguments");
    declare_objects(&printer);
    declare_values(&flow);
    print_blocks(&flow);
    if (printer.error)
        return fail_with(error, &printer.error);

    g_autoptr(GString) source = g_string_new(int64_atomics ? "#define OC_INT64_ATOMICS\n" : "");
    append_extensions(source, &printer);
    if (form != FORM_PLAIN)
        append_layout(source, kernel, form);
    append_counter_macros(source, kernel, cfg->loops->len > 0);
    g_string_append_printf(source, "%s\n%s%s", prelude, globals->str, heading);
    append_body(source, &flow, form);
    json_put_text(kernel->facts, "source", source->str);
    json_object_set_new(kernel->facts, "sits_out", json_boolean(sits_out(kernel, form)));
    json_object_set_new(kernel->facts, "needs_newer_language",
                        json_boolean(printer.needs_newer_language));
    return true;
}
