/* What one execution of each block adds to the result, taken from the bitcode as clang wrote it.
 * model/metrics.h lists what can be added. */
#include "passes.h"

#include <llvm-c/DebugInfo.h>

static void add_named(Row *row, Metric metric, const char *name, uint64_t count)
{
    if (count == 0)
        return;
    FOR_EACH (amount, row, amounts) {
        if (amount->metric == metric && g_strcmp0(amount->name, name) == 0) {
            amount->count += count;
            return;
        }
    }
    *list_add(row, amounts) = (Amount){metric, g_strdup(name), .count = count};
}

static void add(Row *row, Metric metric, uint64_t count)
{
    add_named(row, metric, NULL, count);
}

static LLVMValueRef next_row_number(const Kernel *kernel)
{
    return kernel_int(kernel, 32, kernel->facts->n_rows);
}

LLVMValueRef tables_add_row(Kernel *kernel, Amount amount)
{
    LLVMValueRef number = next_row_number(kernel);
    Row *row = list_add(kernel->facts, rows);
    *list_add(row, amounts) = amount;
    return number;
}

/* As AIWC counts them: private memory is left out, and a memcpy is one read and one write. */
static void add_use(Row *row, const Access *access, Space space)
{
    add(row, METRIC_READS, space != SPACE_PRIVATE && access->reads);
    add(row, METRIC_WRITES, space != SPACE_PRIVATE && access->writes);
}

static void add_access(const Kernel *kernel, Row *row, LLVMValueRef instruction,
                       const Access *access, Space space)
{
    add(row, METRIC_PRIVATE_BYTES_READ + space, access->reads ? access->size : 0);
    add(row, METRIC_PRIVATE_BYTES_WRITTEN + space, access->writes ? access->size : 0);
    if (!access->count || builtin_kind(instruction) == BUILTIN_ASYNC_COPY)
        add_use(row, access, space);
    if (LLVMIsACallInst(instruction))
        return;

    g_autofree char *opcode =
        g_strjoin(" ", ir_opcode_name(ir_opcode(instruction)), space_name(space), NULL);
    add_named(row, METRIC_INSTRUCTIONS, opcode, 1);
    if (LLVMGetBasicBlockParent(LLVMGetInstructionParent(instruction)) != kernel->function)
        add_named(row, METRIC_ACCESSES_IN_HELPERS, opcode, 1);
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
        add_access(kernel, list_add(kernel->facts, rows), instruction, access,
                   ir_space(access->pointer));
        kernel_call(kernel, "oc_tally", NULL, first_row, count);
        return;
    }
    for (Space space = SPACE_PRIVATE; space < SPACE_GENERIC; space++)
        add_access(kernel, list_add(kernel->facts, rows), instruction, access, space);
    kernel_call(kernel, "oc_tally_at", NULL, first_row, count, access->pointer);
}

/* Logic on truth values belongs to control flow. */
static unsigned integer_ops(LLVMValueRef instruction)
{
    LLVMTypeRef type = LLVMTypeOf(instruction);
    return LLVMIsABinaryOperator(instruction) && !ir_is_float(type) &&
                   LLVMGetIntTypeWidth(ir_scalar(type)) > 1
               ? ir_lanes(type)
               : 0;
}

static void add_instruction(Kernel *kernel, Row *row, LLVMValueRef instruction)
{
    LLVMOpcode opcode = ir_opcode(instruction);
    if (opcode != LLVMLoad && opcode != LLVMStore)
        add_named(row, METRIC_INSTRUCTIONS, ir_opcode_name(opcode), 1);
    if (ir_defined_callee(instruction))
        add_named(row, METRIC_CALLS, demangle(ir_callee_name(instruction)).name, 1);
    else if (opcode == LLVMCall)
        add_named(row, METRIC_CALLS, builtin_of(instruction)->call.name, 1);
    add(row, METRIC_FLOPS, instruction_flops(instruction));
    add(row, METRIC_INTEGER_OPS, integer_ops(instruction));

    Accesses accesses = accesses_of(kernel->layout, instruction);
    for (const Access *access = accesses.at; access < accesses.at + accesses.count; access++) {
        if (access->count && builtin_kind(instruction) != BUILTIN_ASYNC_COPY)
            add_use(row, access, ir_space(access->pointer));
        /* For static counts, which know no better. */
        if (opcode != LLVMCall && ir_space(access->pointer) == SPACE_GENERIC)
            add_named(row, METRIC_GENERIC_ACCESSES,
                      opcode == LLVMLoad ? "load generic" : "store generic", 1);
        if (access->count || ir_space(access->pointer) == SPACE_GENERIC)
            tally_access(kernel, instruction, access);
        else
            add_access(kernel, row, instruction, access, ir_space(access->pointer));
    }
}

/* `copies` numbers them as they come. */
static int copy_of(GHashTable *copies, LLVMValueRef instruction)
{
    void *copy = LLVMDILocationGetInlinedAt(LLVMInstructionGetDebugLoc(instruction));
    if (!copy)
        copy = LLVMGetBasicBlockParent(LLVMGetInstructionParent(instruction));
    if (!g_hash_table_contains(copies, copy))
        g_hash_table_insert(copies, copy, GUINT_TO_POINTER(g_hash_table_size(copies)));
    return GPOINTER_TO_INT(g_hash_table_lookup(copies, copy));
}

static void add_line(Row *row, LLVMValueRef instruction, GHashTable *copies)
{
    Place place = ir_own_place(instruction);
    if (!place.file)
        return;
    FileLines *file = NULL;
    FOR_EACH (known, row, files)
        file = g_str_equal(known->file, place.file) ? known : file;
    if (!file) {
        file = list_add(row, files);
        file->file = g_strdup(place.file);
    }
    int copy = copy_of(copies, instruction);
    if (file->n_lines && *list_last(file, lines) == place.line && *list_last(file, copies) == copy)
        return;
    *list_add(file, lines) = place.line;
    *list_add(file, copies) = copy;
}

/* For AIWC's features. The lanes are those of the result. */
static void add_traits(Row *row, LLVMValueRef instruction)
{
    uint64_t lanes = ir_lanes(LLVMTypeOf(instruction));
    add(row, METRIC_LANES, lanes);
    add(row, METRIC_SQUARED_LANES, lanes * lanes);
    row->most_lanes = MAX(row->most_lanes, lanes);
    add(row, METRIC_READS, builtin_kind(instruction) == BUILTIN_IMAGE_READ);
    add(row, METRIC_WRITES, builtin_kind(instruction) == BUILTIN_IMAGE_WRITE);
    add(row, METRIC_BARRIERS, builtin_waits(instruction));
    add(row, METRIC_BRANCHES, ir_is_conditional(instruction));
}

/* The plugin has no plan. */
static bool wants_graph(const Kernel *kernel)
{
    return kernel->plan && plan_has(kernel->plan, INSTRUMENT_GRAPH);
}

static void take_block(Kernel *kernel, LLVMValueRef function, LLVMBasicBlockRef block,
                       GHashTable *copies)
{
    /* Its place comes first, but the rows of its accesses would move it. */
    size_t index = kernel->facts->n_rows;
    LLVMValueRef number = next_row_number(kernel);
    list_resize(kernel->facts, rows, index + 1);
    /* The plugin has no signature. */
    const Signature *signature = function == kernel->function ? kernel->signature : NULL;
    Row row = {.function =
                   g_strdup(signature && signature->symbol ? signature->name
                                                           : demangle(ir_name(function)).name)};
    FOR_INSTRUCTIONS (instruction, block) {
        if (ir_is_debug(instruction))
            continue;
        row.size++;
        add_line(&row, instruction, copies);
        add_instruction(kernel, &row, instruction);
        add_traits(&row, instruction);
        if (wants_graph(kernel))
            graph_list_instruction(&row, instruction);
    }
    kernel->facts->rows[index] = row;
    LLVMPositionBuilderBefore(kernel->builder, ir_first_after_phis(block));
    kernel_call(kernel, "oc_tally", NULL, number, kernel_int(kernel, 64, 1));
}

void tables_take(Kernel *kernel)
{
    const GPtrArray *functions = kernel->functions;
    g_autoptr(GHashTable) copies = g_hash_table_new(NULL, NULL);
    g_autoptr(GHashTable) rows = g_hash_table_new(NULL, NULL);
    for (size_t i = functions->len; i-- > 0;) {
        FOR_BLOCKS (block, functions->pdata[i]) {
            g_hash_table_insert(rows, block, GSIZE_TO_POINTER(kernel->facts->n_rows));
            take_block(kernel, functions->pdata[i], block, copies);
        }
    }
    if (wants_graph(kernel))
        graph_list_edges(kernel, rows);
}

void tables_erase_tallies(Kernel *kernel)
{
    g_autoptr(GPtrArray) instructions = ir_instructions(kernel->function);
    for (size_t i = 0; i < instructions->len; i++)
        if (kernel_is_call(instructions->pdata[i], "oc_tally"))
            LLVMInstructionEraseFromParent(instructions->pdata[i]);
}
