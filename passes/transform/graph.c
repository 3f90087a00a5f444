/* Lists each block's instructions and edges in its row. An edge runs as often as the block at
 * either end, unless both have other edges. It then gets a row of its own. */
#include "passes.h"

static const char *opcode_of(LLVMValueRef instruction)
{
    LLVMOpcode opcode = ir_opcode(instruction);
    if (opcode != LLVMLoad && opcode != LLVMStore)
        return ir_opcode_name(opcode);
    g_autofree char *name =
        g_strconcat(ir_opcode_name(opcode), " ",
                    space_name(ir_space(LLVMGetOperand(instruction, opcode == LLVMStore))), NULL);
    return g_intern_string(name);
}

void graph_list_instruction(Row *row, LLVMValueRef instruction)
{
    *list_add(row, instructions) = (ListedInstruction){g_strdup(opcode_of(instruction)),
                                                       source_line_of(ir_place(instruction))};
}

static bool is_only_way_in(LLVMValueRef branch, LLVMBasicBlockRef to)
{
    for (LLVMUseRef use = LLVMGetFirstUse(LLVMBasicBlockAsValue(to)); use;
         use = LLVMGetNextUse(use))
        if (LLVMGetUser(use) != branch)
            return false;
    return true;
}

static LLVMValueRef build_is_taken(Kernel *kernel, LLVMValueRef branch, LLVMBasicBlockRef to)
{
    LLVMBuilderRef builder = kernel->builder;
    LLVMValueRef tested = LLVMGetOperand(branch, 0);
    bool is_first = LLVMGetSuccessor(branch, 0) == to;
    if (!LLVMIsASwitchInst(branch))
        return is_first ? tested : LLVMBuildNot(builder, tested, "");
    /* The default is taken unless a case leads elsewhere. */
    LLVMValueRef matches = kernel_int(kernel, 1, 0);
    for (unsigned i = 1; i < LLVMGetNumSuccessors(branch); i++)
        if ((LLVMGetSuccessor(branch, i) == to) != is_first)
            matches = LLVMBuildOr(
                builder, matches,
                LLVMBuildICmp(builder, LLVMIntEQ, tested, version_case_value(branch, i), ""), "");
    return is_first ? LLVMBuildNot(builder, matches, "") : matches;
}

static size_t count_edge(Kernel *kernel, LLVMValueRef branch, LLVMBasicBlockRef to)
{
    size_t row = kernel->facts->n_rows;
    list_resize(kernel->facts, rows, row + 1);
    LLVMPositionBuilderBefore(kernel->builder, branch);
    kernel_call(kernel, "oc_tally", NULL, kernel_int(kernel, 32, row),
                LLVMBuildZExt(kernel->builder, build_is_taken(kernel, branch, to),
                              kernel_int_type(kernel, 64), ""));
    return row;
}

static void add_edges(Kernel *kernel, LLVMBasicBlockRef block, GHashTable *rows)
{
    LLVMValueRef branch = LLVMGetBasicBlockTerminator(block);
    size_t own = GPOINTER_TO_SIZE(g_hash_table_lookup(rows, block));
    g_autoptr(GPtrArray) ends = g_ptr_array_new();
    for (unsigned i = 0; i < LLVMGetNumSuccessors(branch); i++)
        if (!g_ptr_array_find(ends, LLVMGetSuccessor(branch, i), NULL))
            g_ptr_array_add(ends, LLVMGetSuccessor(branch, i));
    for (size_t i = 0; i < ends->len; i++) {
        LLVMBasicBlockRef end = ends->pdata[i];
        size_t to = GPOINTER_TO_SIZE(g_hash_table_lookup(rows, end));
        size_t counted_by = ends->len == 1                ? own
                            : is_only_way_in(branch, end) ? to
                                                          : count_edge(kernel, branch, end);
        *list_add(&kernel->facts->rows[own], edges) = (RowEdge){to, counted_by};
    }
}

void graph_list_edges(Kernel *kernel, GHashTable *rows)
{
    for (size_t i = 0; i < kernel->functions->len; i++)
        FOR_BLOCKS (block, kernel->functions->pdata[i])
            add_edges(kernel, block, rows);
}
