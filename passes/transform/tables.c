/* What one execution of each block adds to the result, taken from the bitcode as clang wrote it.
 * A row's "amounts" are keyed by their path under "counts": "instructions.fadd", "flops". */
#include "passes.h"

static void add_amount(json_t *row, const char *section, const char *name, uint64_t amount)
{
    if (amount == 0)
        return;
    json_t *amounts = json_put_object(row, "amounts");
    g_autofree char *key = g_strjoin(".", section, name, NULL);
    json_put_int(amounts, key, json_get_int(amounts, key) + (int64_t)amount);
}

static json_t *new_row(Kernel *kernel)
{
    json_t *row = json_object();
    json_array_append_new(json_object_get(kernel->facts, "rows"), row);
    return row;
}

static LLVMValueRef next_row_number(const Kernel *kernel)
{
    return kernel_int(kernel, 32, json_array_size(json_object_get(kernel->facts, "rows")));
}

LLVMValueRef tables_add_row(Kernel *kernel, const char *key)
{
    LLVMValueRef number = next_row_number(kernel);
    add_amount(new_row(kernel), key, NULL, 1);
    return number;
}

static void add_to(json_t *row, const char *key, int64_t amount)
{
    if (amount)
        json_put_int(row, key, json_get_int(row, key) + amount);
}

/* As AIWC counts them: private memory is left out, and a memcpy is one read and one write. */
static void add_use(json_t *row, const Access *access, Space space)
{
    add_to(row, "reads", space != SPACE_PRIVATE && access->reads);
    add_to(row, "writes", space != SPACE_PRIVATE && access->writes);
}

static void add_access(const Kernel *kernel, json_t *row, LLVMValueRef instruction,
                       const Access *access, Space space)
{
    g_autofree char *read = g_strconcat(space_name(space), "_read", NULL);
    g_autofree char *written = g_strconcat(space_name(space), "_written", NULL);
    add_amount(row, "bytes", read, access->reads ? access->size : 0);
    add_amount(row, "bytes", written, access->writes ? access->size : 0);
    if (!access->count || builtin_kind(instruction) == BUILTIN_ASYNC_COPY)
        add_use(row, access, space);
    if (LLVMIsACallInst(instruction))
        return;

    g_autofree char *opcode =
        g_strjoin(" ", ir_opcode_name(ir_opcode(instruction)), space_name(space), NULL);
    add_amount(row, "instructions", opcode, 1);
    if (LLVMGetBasicBlockParent(LLVMGetInstructionParent(instruction)) != kernel->function)
        add_amount(row, "in_helpers", opcode, 1);
}

static LLVMValueRef build_piece_count(Kernel *kernel, LLVMValueRef instruction,
                                      const Access *access)
{
    LLVMTypeRef word = kernel_int_type(kernel, 64);
    if (!access->count)
        return kernel_int(kernel, 64, 1);
    LLVMValueRef count = LLVMBuildZExtOrBitCast(kernel->builder, access->count, word, "");
    /* Every work-item calls an async copy, and the group moves the data once. */
    if (builtin_kind(instruction) == BUILTIN_ASYNC_COPY)
        return kernel_call(kernel, "oc_once_per_group", word, count);
    return count;
}

/* An access whose size or space the block's row cannot state gets rows of its own. */
static void tally_access(Kernel *kernel, LLVMValueRef instruction, const Access *access)
{
    LLVMPositionBuilderBefore(kernel->builder, instruction);
    LLVMValueRef first_row = next_row_number(kernel);
    LLVMValueRef count = build_piece_count(kernel, instruction, access);
    if (ir_space(access->pointer) != SPACE_GENERIC) {
        add_access(kernel, new_row(kernel), instruction, access, ir_space(access->pointer));
        kernel_call(kernel, "oc_tally", NULL, first_row, count);
        return;
    }
    for (Space space = SPACE_PRIVATE; space < SPACE_GENERIC; space++)
        add_access(kernel, new_row(kernel), instruction, access, space);
    kernel_call(kernel, "oc_tally_at", NULL, first_row, count, access->pointer);
}

static void add_instruction(Kernel *kernel, json_t *row, LLVMValueRef instruction)
{
    LLVMOpcode opcode = ir_opcode(instruction);
    if (opcode != LLVMLoad && opcode != LLVMStore)
        add_amount(row, "instructions", ir_opcode_name(opcode), 1);
    if (ir_defined_callee(instruction))
        add_amount(row, "calls", demangle(ir_callee_name(instruction)).name, 1);
    else if (opcode == LLVMCall)
        add_amount(row, "calls", builtin_of(instruction)->call.name, 1);
    add_amount(row, "flops", NULL, instruction_flops(instruction));

    Accesses accesses = accesses_of(kernel->layout, instruction);
    for (const Access *access = accesses.at; access < accesses.at + accesses.count; access++) {
        if (access->count && builtin_kind(instruction) != BUILTIN_ASYNC_COPY)
            add_use(row, access, ir_space(access->pointer));
        /* For static counts, which know no better. */
        if (opcode != LLVMCall && ir_space(access->pointer) == SPACE_GENERIC)
            add_amount(row, "unresolved", opcode == LLVMLoad ? "load generic" : "store generic", 1);
        if (access->count || ir_space(access->pointer) == SPACE_GENERIC)
            tally_access(kernel, instruction, access);
        else
            add_access(kernel, row, instruction, access, ir_space(access->pointer));
    }
}

static void add_line(json_t *row, Place place)
{
    if (!place.file)
        return;
    g_autofree char *file = g_utf8_make_valid(place.file, -1);
    json_t *lines = json_put_array(json_put_object(row, "lines"), file);
    if (json_at_int(lines, json_array_size(lines) - 1) != place.line)
        json_array_append_new(lines, json_integer(place.line));
}

/* For AIWC's features. The lanes are those of the result. */
static void add_traits(json_t *row, LLVMValueRef instruction)
{
    int64_t lanes = ir_lanes(LLVMTypeOf(instruction));
    add_to(row, "lanes", lanes);
    add_to(row, "squared_lanes", lanes * lanes);
    json_put_int(row, "most_lanes", MAX(json_get_int(row, "most_lanes"), lanes));
    add_to(row, "reads", builtin_kind(instruction) == BUILTIN_IMAGE_READ);
    add_to(row, "writes", builtin_kind(instruction) == BUILTIN_IMAGE_WRITE);
    add_to(row, "barriers", builtin_waits(instruction));
    add_to(row, "branches", ir_is_conditional(instruction));
}

static void take_block(Kernel *kernel, LLVMValueRef function, LLVMBasicBlockRef block)
{
    LLVMValueRef number = next_row_number(kernel);
    json_t *row = new_row(kernel);
    json_put_text(row, "function", demangle(ir_name(function)).name);

    int64_t size = 0;
    FOR_INSTRUCTIONS (instruction, block) {
        if (ir_is_debug(instruction))
            continue;
        size++;
        add_line(row, ir_own_place(instruction));
        add_instruction(kernel, row, instruction);
        add_traits(row, instruction);
    }
    json_put_int(row, "size", size);
    LLVMPositionBuilderBefore(kernel->builder, ir_first_after_phis(block));
    kernel_call(kernel, "oc_tally", NULL, number, kernel_int(kernel, 64, 1));
}

void tables_take(Kernel *kernel, const GPtrArray *functions)
{
    for (size_t i = functions->len; i-- > 0;)
        FOR_BLOCKS (block, functions->pdata[i])
            take_block(kernel, functions->pdata[i], block);
}
