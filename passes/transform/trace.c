/* Has each work-item write the trace of model/trace.h, and tells the host how to read it. */
#include "model/trace.h"
#include "analysis/uniform.h"
#include "features/gpu_code.h"
#include "features/private_arrays.h"
#include "features/registers.h"
#include "ir/cfg.h"
#include "ir/conditions.h"
#include "passes.h"
#include "transform/provenance.h"

#define MAX_LANES 16

typedef struct {
    Kernel *kernel;
    Provenances *provenances;
    GHashTable *shapes;     /* only for a warp trace */
    GHashTable *operations; /* instruction -> GpuOperation, from before any block grew */
    Script *blocks;         /* per block, its events alone */
    GHashTable *in_memory;  /* pointers into private arrays, for a warp trace; or NULL */
    Variation varying;      /* among work-items, for a warp trace */
    Script *current;
    size_t line; /* one more than the current block's last EVENT_LINE; 0 for none */
} Tracer;

static bool traces_steps(const Tracer *tracer)
{
    return plan_has(tracer->kernel->plan, INSTRUMENT_STEP_TRACE);
}

static bool traces_features(const Tracer *tracer)
{
    return plan_has(tracer->kernel->plan, INSTRUMENT_FEATURE_TRACE);
}

/* Valid until the next one is added. */
static Event *add_event(Tracer *tracer, EventKind kind, LLVMValueRef instruction)
{
    Event *event = list_add(tracer->current, events);
    *event = (Event){kind, source_line_of(ir_place(instruction))};
    return event;
}

static void record(Tracer *tracer, Event *event, LLVMValueRef number, bool is_signed)
{
    Kernel *kernel = tracer->kernel;
    kernel_call(
        kernel, "oc_record", NULL,
        LLVMBuildIntCast2(kernel->builder, number, kernel_int_type(kernel, 64), is_signed, ""));
    event->words++;
}

static void record_address(Tracer *tracer, Event *event, LLVMValueRef before, LLVMValueRef pointer,
                           uint64_t shift)
{
    Kernel *kernel = tracer->kernel;
    Provenance provenance = provenance_of(tracer->provenances, pointer);
    LLVMPositionBuilderBefore(kernel->builder, before);
    LLVMValueRef offset =
        LLVMBuildAdd(kernel->builder, provenance.offset, kernel_int(kernel, 64, shift), "");
    LLVMValueRef address =
        kernel_call(kernel, "oc_address", kernel_int_type(kernel, 64), provenance.object, offset);
    LLVMValueRef happens = condition_of(kernel, before);
    if (happens)
        address = LLVMBuildSelect(kernel->builder, happens, address,
                                  kernel_int(kernel, 64, NO_ADDRESS), "");
    record(tracer, event, address, false);
}

static void record_lanes(Tracer *tracer, Event *event, ValueShape *shape, LLVMValueRef value)
{
    Kernel *kernel = tracer->kernel;
    LLVMTypeRef type = LLVMTypeOf(value);
    unsigned bits = ir_is_number(type) ? LLVMSizeOfTypeInBits(kernel->layout, ir_scalar(type)) : 0;
    if (bits < 8 || bits > 64 || (bits & (bits - 1)) || ir_lanes(type) > MAX_LANES)
        return;
    *shape = (ValueShape){ir_is_float(type), bits / 8, ir_lanes(type)};
    for (unsigned i = 0; i < ir_lanes(type); i++) {
        LLVMValueRef lane =
            ir_is_vector(type)
                ? LLVMBuildExtractElement(kernel->builder, value, kernel_int(kernel, 32, i), "")
                : value;
        record(tracer, event,
               LLVMBuildBitCast(kernel->builder, lane, kernel_int_type(kernel, bits), ""), false);
    }
}

/* After the access, so that a fault falls between the address and the value. */
static void record_value(Tracer *tracer, Event *event, LLVMValueRef instruction)
{
    BuiltinKind kind = builtin_kind(instruction);
    LLVMValueRef value = instruction;
    if (LLVMIsAStoreInst(instruction) || kind == BUILTIN_VSTORE)
        value = LLVMGetOperand(instruction, 0);
    else if (kind == BUILTIN_IMAGE_WRITE || kind == BUILTIN_ATOMIC_STORE)
        value = LLVMGetOperand(instruction, kind == BUILTIN_IMAGE_WRITE ? 2 : 1);
    else if (kind == BUILTIN_MATH || kind == BUILTIN_PURE)
        return;
    LLVMPositionBuilderBefore(tracer->kernel->builder, LLVMGetNextInstruction(instruction));
    record_lanes(tracer, event, &event->value, value);
}

static bool is_worth_showing(Tracer *tracer, const Access *access)
{
    /* clang keeps an array's initial values in a constant of its own making. */
    if (ir_space(access->pointer) != SPACE_PRIVATE)
        return !traces_steps(tracer) || !g_str_has_prefix(ir_name(access->pointer), "__const.");
    if (tracer->in_memory)
        return g_hash_table_contains(tracer->in_memory, access->pointer);
    /* Reading a plain variable tells nothing new. */
    return traces_steps(tracer) && (access->writes || (ir_opcode(access->pointer) != LLVMAlloca &&
                                                       !LLVMIsAArgument(access->pointer)));
}

static void trace_access(Tracer *tracer, LLVMValueRef instruction, Access access)
{
    Kernel *kernel = tracer->kernel;
    const Reshaped *shape =
        tracer->shapes ? g_hash_table_lookup(tracer->shapes, instruction) : NULL;
    if (shape) {
        access.size = shape->size;
        access.alignment = shape->alignment;
    }
    if (access.size == 0 || !is_worth_showing(tracer, &access))
        return;
    Event *event = add_event(tracer, EVENT_ACCESS, instruction);
    event->space = ir_space(access.pointer);
    event->reads = access.reads;
    event->writes = access.writes;
    event->size = access.size;
    event->piece = gpu_code_piece(&access);
    event->is_counted = access.count;
    event->by_group = builtin_kind(instruction) == BUILTIN_ASYNC_COPY;
    event->is_combined = tracer->shapes && gpu_code_combines(instruction, &tracer->varying);
    if (LLVMIsACallInst(instruction) && !access.count)
        event->name = g_strdup(builtin_of(instruction)->call.name);
    record_address(tracer, event, instruction, access.pointer, shape ? shape->shift : 0);
    if (access.count) {
        record(tracer, event, access.count, false);
        record(tracer, event, access.stride ? access.stride : kernel_int(kernel, 64, 1), false);
    } else if (traces_steps(tracer)) {
        record_value(tracer, event, instruction);
    }
}

static void record_texels(Tracer *tracer, Event *event, LLVMValueRef call, const ImageAccess *pixel)
{
    Kernel *kernel = tracer->kernel;
    size_t first = object_id(kernel, pixel->image);
    const ImageShape *shape = kernel->signature->args[kernel_object(kernel, first)->arg].image;
    for (unsigned axis = 0; axis < shape->axes; axis++) {
        bool is_layer = shape->layered && axis + 1 == shape->axes;
        LLVMValueRef sampler =
            provenance_sampler(tracer->provenances, is_layer ? NULL : pixel->sampler);
        LLVMValueRef extent = provenance_extent(tracer->provenances, first + axis);
        LLVMPositionBuilderBefore(kernel->builder, call);
        record(tracer, event, provenance_texel(kernel, pixel->coordinates, axis, sampler, extent),
               true);
    }
}

static void trace_mark(Tracer *tracer, EventKind kind, LLVMValueRef mark)
{
    Event *event = add_event(tracer, kind, mark);
    event->size = LLVMConstIntGetSExtValue(LLVMGetOperand(mark, 0));
    LLVMPositionBuilderBefore(tracer->kernel->builder, mark);
    if (kind == EVENT_BRANCH)
        record(tracer, event, LLVMGetOperand(mark, 1), false);
}

static void trace_image(Tracer *tracer, LLVMValueRef call, const ImageAccess *pixel)
{
    Kernel *kernel = tracer->kernel;
    Event *event = add_event(tracer, EVENT_IMAGE, call);
    event->reads = !pixel->writes;
    event->writes = pixel->writes;
    LLVMPositionBuilderBefore(kernel->builder, call);
    record(tracer, event,
           kernel_int(kernel, 64, (uint64_t)object_id(kernel, pixel->image) << WITNESS_OFFSET_BITS),
           false);
    if (traces_features(tracer))
        record_texels(tracer, event, call, pixel);
    if (!traces_steps(tracer))
        return;
    record_lanes(tracer, event, &event->coordinates, pixel->coordinates);
    record_value(tracer, event, call);
}

static void trace_instruction(Tracer *tracer, LLVMValueRef instruction)
{
    Kernel *kernel = tracer->kernel;
    Accesses accesses = accesses_of(kernel->layout, instruction);
    ImageAccess pixel;
    /* A copy's source comes second, and is read first. */
    for (unsigned i = accesses.count; i-- > 0;)
        trace_access(tracer, instruction, accesses.at[i]);
    if (builtin_synchronises(instruction)) {
        add_event(tracer, EVENT_BARRIER, instruction);
    } else if (image_access_of(instruction, &pixel)) {
        trace_image(tracer, instruction, &pixel);
    } else if (kernel_is_call(instruction, "oc_work")) {
        trace_mark(tracer, EVENT_WORK, instruction);
    } else if (kernel_is_call(instruction, "oc_branch")) {
        trace_mark(tracer, EVENT_BRANCH, instruction);
    } else if (kernel_is_call(instruction, "oc_pointer")) {
        Event *event = add_event(tracer, EVENT_POINTER, instruction);
        const Variable *pointer =
            &kernel->declared[LLVMConstIntGetZExtValue(LLVMGetOperand(instruction, 0))];
        event->name = g_strdup(pointer->name);
        event->size = pointer->layout->size;
        record_address(tracer, event, instruction, LLVMGetOperand(instruction, 1), 0);
    }
}

/* Instructions in a row from one line share an event, which lists their operations. */
static void note_line(Tracer *tracer, LLVMValueRef instruction)
{
    GpuOperation operation = *(GpuOperation *)g_hash_table_lookup(tracer->operations, instruction);
    Place place = ir_place(instruction);
    bool is_jump = LLVMIsABranchInst(instruction) && !LLVMIsConditional(instruction);
    if (tracer->shapes ? operation.kind == OPERATION_NONE
                       : is_jump || !ir_own_place(instruction).file ||
                             g_str_has_prefix(ir_callee_name(instruction), "oc_"))
        return;
    Event *line = tracer->line ? &tracer->current->events[tracer->line - 1] : NULL;
    if (!line || line->place.line != place.line || g_strcmp0(line->place.file, place.file) != 0) {
        line = add_event(tracer, EVENT_LINE, instruction);
        tracer->line = tracer->current->n_events;
    }
    if (!tracer->shapes)
        return;
    operation.function = g_strdup(operation.function);
    *list_add(line, operations) = operation;
}

static Block describe_block(const Kernel *kernel, const Cfg *cfg, size_t node)
{
    LLVMBasicBlockRef code = cfg->nodes[node].block;
    LLVMValueRef branch = LLVMGetBasicBlockTerminator(code);
    Block block = {
        .number = GPOINTER_TO_SIZE(g_hash_table_lookup(kernel->block_numbers, code)),
        .branch = source_line_of(ir_place(branch)),
        .join = cfg->nodes[node].post_dominator,
        .loads = gpu_code_load_chain(kernel, code),
        .in_loop = cfg->nodes[node].depth > 0,
        .is_switch = ir_opcode(branch) == LLVMSwitch,
    };
    for (unsigned i = 0; i < LLVMGetNumSuccessors(branch); i++)
        *list_add(&block, successors) = cfg_index(cfg, LLVMGetSuccessor(branch, i));
    for (size_t i = 0; i < cfg->loops->len; i++)
        block.ends_loop |= cfg_leaves_loop(cfg, cfg_loop(cfg, i), node);
    return block;
}

/* Moves a block's events to the end of the script. */
static void take_events(Script *script, Block *block, Script *own)
{
    block->first_event = script->n_events;
    FOR_EACH (event, own, events) {
        block->words += event->words;
        *list_add(script, events) = *event;
    }
    block->end_event = script->n_events;
    g_free(own->events);
}

void trace_insert(Kernel *kernel)
{
    kernel->is_traced = true;
    g_autoptr(Cfg) cfg = cfg_new(kernel->function);
    g_autoptr(GPtrArray) instructions = ir_instructions(kernel->function);
    g_autoptr(GHashTable) shapes =
        plan_has(kernel->plan, INSTRUMENT_WARP_TRACE) ? gpu_code_reshape(kernel) : NULL;
    g_autoptr(GHashTable) in_memory = shapes ? private_arrays_in_memory(kernel) : NULL;
    g_autofree unsigned *live_words = shapes ? registers_live_words(kernel, cfg, in_memory) : NULL;
    g_auto(Variation) varying = shapes ? variation_find(kernel, cfg, AMONG_ITEMS) : (Variation){0};
    g_autoptr(Provenances) provenances = provenances_new(kernel);
    g_autoptr(GHashTable) operations = g_hash_table_new_full(NULL, NULL, NULL, g_free);
    FOR_BLOCKS (block, kernel->function) {
        PlainLoop loop = plain_loop_of(block);
        FOR_INSTRUCTIONS (instruction, block) {
            GpuOperation operation = gpu_code_operation(kernel, in_memory, &loop, instruction);
            g_hash_table_insert(operations, instruction, g_memdup2(&operation, sizeof operation));
        }
    }
    g_autofree Script *blocks = g_new0(Script, cfg->exit);
    Tracer tracer = {kernel, provenances, shapes, operations, blocks, in_memory, varying};
    Script *script = &kernel->facts->script;
    for (size_t node = 0; node < cfg->exit; node++) {
        *list_add(script, blocks) = describe_block(kernel, cfg, node);
        script->blocks[node].live_words = live_words ? live_words[node] : 0;
    }

    for (size_t i = 0; i < instructions->len; i++) {
        LLVMValueRef instruction = instructions->pdata[i];
        Script *own = &blocks[cfg_index_of(cfg, instruction)];
        tracer.line = own == tracer.current ? tracer.line : 0;
        tracer.current = own;
        if (!traces_features(&tracer))
            note_line(&tracer, instruction);
        trace_instruction(&tracer, instruction);
    }
    for (size_t node = 0; node < cfg->exit; node++) {
        take_events(script, &script->blocks[node], &blocks[node]);
        LLVMPositionBuilderBefore(kernel->builder, ir_first_after_phis(cfg->nodes[node].block));
        kernel_call(kernel, "oc_record", NULL, kernel_int(kernel, 64, node));
    }
}
