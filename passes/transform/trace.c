/* Has each work-item write the tape of model/trace.h, and tells the host how to read it. */
#include "model/trace.h"
#include "ir/cfg.h"
#include "features/machine.h"
#include "passes.h"
#include "transform/shadow.h"

#define MAX_LANES 16

typedef struct {
    Kernel *kernel;
    Shadows *shadows;
    Form form;
    GHashTable *shapes; /* only for FORM_TRACED */
    GHashTable *issues; /* instruction -> Issue, from before any block grew */
    json_t *events;     /* of the current block */
} Tracer;

static json_t *place_to_json(Place place)
{
    json_t *json = json_pack("{si}", "line", place.line);
    json_put_text(json, "file", place.file);
    return json;
}

static json_t *add_event(Tracer *tracer, EventKind kind, LLVMValueRef instruction)
{
    json_t *event = place_to_json(ir_place(instruction));
    json_put_int(event, "kind", kind);
    json_array_append_new(tracer->events, event);
    return event;
}

static void record(Tracer *tracer, json_t *event, LLVMValueRef number, bool is_signed)
{
    Kernel *kernel = tracer->kernel;
    kernel_call(
        kernel, "oc_record", NULL,
        LLVMBuildIntCast2(kernel->builder, number, kernel_int_type(kernel, 64), is_signed, ""));
    json_put_int(event, "words", json_get_int(event, "words") + 1);
}

static void record_address(Tracer *tracer, json_t *event, LLVMValueRef before, LLVMValueRef pointer,
                           uint64_t shift)
{
    Kernel *kernel = tracer->kernel;
    Shadow shadow = shadow_of(tracer->shadows, pointer);
    LLVMPositionBuilderBefore(kernel->builder, before);
    LLVMValueRef offset =
        LLVMBuildAdd(kernel->builder, shadow.offset, kernel_int(kernel, 64, shift), "");
    LLVMValueRef address =
        kernel_call(kernel, "oc_address", kernel_int_type(kernel, 64), shadow.object, offset);
    LLVMValueRef happens = g_hash_table_lookup(kernel->conditions, before);
    if (happens)
        address = LLVMBuildSelect(kernel->builder, happens, address,
                                  kernel_int(kernel, 64, NO_ADDRESS), "");
    record(tracer, event, address, false);
}

static void record_lanes(Tracer *tracer, json_t *event, const char *key, LLVMValueRef value)
{
    Kernel *kernel = tracer->kernel;
    LLVMTypeRef type = LLVMTypeOf(value);
    bool is_number = ir_is_float(type) || LLVMGetTypeKind(ir_scalar(type)) == LLVMIntegerTypeKind;
    unsigned bits = is_number ? LLVMSizeOfTypeInBits(kernel->layout, ir_scalar(type)) : 0;
    if (bits < 8 || bits > 64 || (bits & (bits - 1)) || ir_lanes(type) > MAX_LANES)
        return;
    json_object_set_new(event, key,
                        json_pack("{sbsisi}", "real", ir_is_float(type), "size", bits / 8, "lanes",
                                  ir_lanes(type)));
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
static void record_value(Tracer *tracer, json_t *event, LLVMValueRef instruction)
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
    record_lanes(tracer, event, "value", value);
}

static bool is_worth_showing(Tracer *tracer, const Access *access)
{
    /* clang keeps an array's initial values in a constant of its own making. */
    if (ir_space(access->pointer) != SPACE_PRIVATE)
        return tracer->form != FORM_STEPPED ||
               !g_str_has_prefix(ir_name(access->pointer), "__const.");
    /* Reading a plain variable tells nothing new. */
    return tracer->form == FORM_STEPPED &&
           (access->writes ||
            (ir_opcode(access->pointer) != LLVMAlloca && !LLVMIsAArgument(access->pointer)));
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
    json_t *event = add_event(tracer, EVENT_ACCESS, instruction);
    json_object_update_new(event, json_pack("{sisbsbsisisbsb}", "space", ir_space(access.pointer),
                                            "reads", access.reads, "writes", access.writes, "size",
                                            (int)access.size, "piece", (int)machine_piece(&access),
                                            "counted", access.count != NULL, "by_group",
                                            builtin_kind(instruction) == BUILTIN_ASYNC_COPY));
    json_object_set_new(event, "combined", json_boolean(machine_combines(instruction)));
    if (LLVMIsACallInst(instruction) && !access.count)
        json_put_text(event, "call", builtin_of(instruction)->call.name);
    record_address(tracer, event, instruction, access.pointer, shape ? shape->shift : 0);
    if (access.count) {
        record(tracer, event, access.count, false);
        record(tracer, event, access.stride ? access.stride : kernel_int(kernel, 64, 1), false);
    } else if (tracer->form == FORM_STEPPED) {
        record_value(tracer, event, instruction);
    }
}

static void record_texels(Tracer *tracer, json_t *event, LLVMValueRef call,
                          const ImageAccess *pixel)
{
    Kernel *kernel = tracer->kernel;
    size_t first = object_id(kernel, pixel->image);
    const ImageShape *shape = kernel->signature->args[kernel_object(kernel, first)->arg].image;
    for (unsigned axis = 0; axis < shape->axes; axis++) {
        bool is_layer = shape->layered && axis + 1 == shape->axes;
        LLVMValueRef sampler = shadow_sampler(tracer->shadows, is_layer ? NULL : pixel->sampler);
        LLVMValueRef extent = shadow_extent(tracer->shadows, first + axis);
        LLVMPositionBuilderBefore(kernel->builder, call);
        record(tracer, event, shadow_texel(kernel, pixel->coordinates, axis, sampler, extent),
               true);
    }
}

static void trace_mark(Tracer *tracer, EventKind kind, LLVMValueRef mark)
{
    json_t *event = add_event(tracer, kind, mark);
    json_put_int(event, "size", LLVMConstIntGetSExtValue(LLVMGetOperand(mark, 0)));
    LLVMPositionBuilderBefore(tracer->kernel->builder, mark);
    if (kind == EVENT_BRANCH)
        record(tracer, event, LLVMGetOperand(mark, 1), false);
}

static void trace_image(Tracer *tracer, LLVMValueRef call, const ImageAccess *pixel)
{
    Kernel *kernel = tracer->kernel;
    json_t *event = add_event(tracer, EVENT_IMAGE, call);
    json_object_update_new(event,
                           json_pack("{sbsb}", "reads", !pixel->writes, "writes", pixel->writes));
    LLVMPositionBuilderBefore(kernel->builder, call);
    record(tracer, event,
           kernel_int(kernel, 64, (uint64_t)object_id(kernel, pixel->image) << WITNESS_OFFSET_BITS),
           false);
    if (tracer->form == FORM_SURVEYED)
        record_texels(tracer, event, call, pixel);
    if (tracer->form != FORM_STEPPED)
        return;
    record_lanes(tracer, event, "coordinates", pixel->coordinates);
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
        json_t *event = add_event(tracer, EVENT_POINTER, instruction);
        json_object_update(
            event, json_array_get(json_object_get(kernel->facts, "declared"),
                                  LLVMConstIntGetZExtValue(LLVMGetOperand(instruction, 0))));
        record_address(tracer, event, instruction, LLVMGetOperand(instruction, 1), 0);
    }
}

/* A stretch of instructions from one line shares an event, which holds their cost. */
static void note_line(Tracer *tracer, json_t **line, LLVMValueRef instruction)
{
    Issue issue = *(Issue *)g_hash_table_lookup(tracer->issues, instruction);
    Place place = ir_place(instruction);
    bool is_jump = LLVMIsABranchInst(instruction) && !LLVMIsConditional(instruction);
    if (tracer->shapes ? issue.slots == 0
                       : is_jump || !ir_own_place(instruction).file ||
                             g_str_has_prefix(ir_callee_name(instruction), "oc_"))
        return;
    if (!*line || json_get_int(*line, "line") != place.line ||
        g_strcmp0(json_get_text(*line, "file"), place.file) != 0)
        *line = add_event(tracer, EVENT_LINE, instruction);
    json_object_update_new(
        *line, json_pack("{sfsfsf}", "slots", json_get_number(*line, "slots") + issue.slots,
                         "floats", json_get_number(*line, "floats") + issue.floats, "doubles",
                         json_get_number(*line, "doubles") + issue.doubles));
}

static json_t *describe_block(const Kernel *kernel, const Cfg *cfg, size_t node)
{
    LLVMValueRef branch = LLVMGetBasicBlockTerminator(cfg->nodes[node].block);
    json_t *block = place_to_json(ir_place(branch));
    json_t *next = json_put_array(block, "next");
    for (unsigned i = 0; i < LLVMGetNumSuccessors(branch); i++)
        json_array_append_new(next, json_count(cfg_index(cfg, LLVMGetSuccessor(branch, i))));
    json_object_set_new(block, "number",
                        json_sprintf("%zu", GPOINTER_TO_SIZE(g_hash_table_lookup(
                                                kernel->block_numbers, cfg->nodes[node].block))));
    bool ends_loop = false;
    for (size_t i = 0; i < cfg->loops->len; i++)
        ends_loop |= cfg_leaves_loop(cfg, cfg_loop(cfg, i), node);
    json_object_update_new(block,
                           json_pack("{sisisbsbsf}", "join", (int)cfg->nodes[node].post_dominator,
                                     "depth", cfg->nodes[node].depth, "ends_loop", ends_loop,
                                     "switch", ir_opcode(branch) == LLVMSwitch, "waits",
                                     machine_waits(kernel, cfg->nodes[node].block)));
    return block;
}

void trace_insert(Kernel *kernel, Form form)
{
    kernel->is_traced = true;
    g_autoptr(Cfg) cfg = cfg_new(kernel->function);
    g_autoptr(GPtrArray) instructions = ir_instructions(kernel->function);
    g_autoptr(GHashTable) shapes = form == FORM_TRACED ? machine_reshape(kernel) : NULL;
    g_autoptr(Shadows) shadows = shadows_new(kernel);
    g_autoptr(GHashTable) issues = g_hash_table_new_full(NULL, NULL, NULL, g_free);
    FOR_ALL_INSTRUCTIONS (instruction, kernel->function) {
        Issue issue = machine_issue(kernel, instruction);
        g_hash_table_insert(issues, instruction, g_memdup2(&issue, sizeof issue));
    }
    Tracer tracer = {kernel, shadows, form, shapes, issues};
    json_t *blocks = json_put_array(kernel->facts, "blocks");
    for (size_t node = 0; node < cfg->exit; node++)
        json_array_append_new(blocks, describe_block(kernel, cfg, node));

    json_t *line = NULL;
    for (size_t i = 0; i < instructions->len; i++) {
        LLVMValueRef instruction = instructions->pdata[i];
        json_t *events =
            json_put_array(json_array_get(blocks, cfg_index_of(cfg, instruction)), "events");
        line = events == tracer.events ? line : NULL;
        tracer.events = events;
        if (form != FORM_SURVEYED)
            note_line(&tracer, &line, instruction);
        trace_instruction(&tracer, instruction);
    }
    for (size_t node = 0; node < cfg->exit; node++) {
        LLVMPositionBuilderBefore(kernel->builder, ir_first_after_phis(cfg->nodes[node].block));
        kernel_call(kernel, "oc_record", NULL, kernel_int(kernel, 64, node));
    }
}
