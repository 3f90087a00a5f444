/* Counters. What flows into a block flows out of it, so it is enough to count the edges off a
 * spanning tree (Knuth; Ball and Larus). The tree takes the edges that look busiest, which leaves
 * many counters at zero, and a zero is never flushed.
 *
 * The host gets a list of values: the number of work-items, each counter, and then "sums", each a
 * list of [factor, earlier value]. Table rows and loops refer to those values. */
#include "cfg.h"
#include "passes.h"

#define LOOP_TRIPS 8.0
#define UNKNOWN (-1)

typedef struct {
    size_t from;
    size_t to;
    double frequency; /* a guess */
    int64_t value;
} Edge;

typedef struct {
    Kernel *kernel;
    Cfg *cfg;
    GArray *edges;        /* Edge; the first leads from the exit back to the entry */
    GPtrArray **touching; /* per node: its edges, without those to itself */
    json_t *sums;
} Flow;

/* Instructions on the longest way from each block to the exit, not going round loops. */
static double *remaining_work(const Cfg *cfg)
{
    double *work = g_new0(double, cfg->exit + 1);
    for (size_t node = cfg->exit; node-- > 0;) {
        const GArray *successors = cfg->nodes[node].successors;
        for (size_t i = 0; i < successors->len; i++)
            work[node] = MAX(work[node], work[cfg_at(successors, i)]);
        FOR_INSTRUCTIONS (instruction, cfg->nodes[node].block)
            work[node]++;
    }
    return work;
}

/* Work-items mostly stay in loops, and mostly take the way that has work on it. */
static double branch_weight(const Cfg *cfg, const double *work, size_t from, size_t to)
{
    if (cfg->nodes[to].depth < cfg->nodes[from].depth)
        return 1;
    const GArray *successors = cfg->nodes[from].successors;
    for (size_t i = 0; to > from && i < successors->len; i++)
        if (cfg_at(successors, i) > from && work[cfg_at(successors, i)] > work[to] &&
            cfg->nodes[cfg_at(successors, i)].depth >= cfg->nodes[from].depth)
            return 2;
    return LOOP_TRIPS - 1;
}

static void list_edges(Flow *flow)
{
    const Cfg *cfg = flow->cfg;
    g_autofree double *work = remaining_work(cfg);
    g_autofree double *frequency = g_new0(double, cfg->exit + 1);
    frequency[0] = 1;
    g_array_append_val(flow->edges, ((Edge){cfg->exit, 0, 0, 0}));

    for (size_t node = 0; node < cfg->exit; node++) {
        const GArray *successors = cfg->nodes[node].successors;
        const GArray *predecessors = cfg->nodes[node].predecessors;
        if (predecessors->len && cfg_at(predecessors, predecessors->len - 1) >= node)
            frequency[node] *= LOOP_TRIPS;
        double total = 0;
        for (size_t i = 0; i < successors->len; i++)
            total += branch_weight(cfg, work, node, cfg_at(successors, i));
        for (size_t i = 0; i < successors->len; i++) {
            size_t to = cfg_at(successors, i);
            Edge edge = {node, to, frequency[node] * branch_weight(cfg, work, node, to) / total,
                         UNKNOWN};
            frequency[to] += to > node ? edge.frequency : 0;
            g_array_append_val(flow->edges, edge);
        }
    }
}

/* Of equals, an edge back is left for a counter: compilers derive that from the trip count. */
static int busier_first(const void *first, const void *second)
{
    const Edge *a = first;
    const Edge *b = second;
    if (a->frequency != b->frequency)
        return a->frequency < b->frequency ? 1 : -1;
    return (a->to <= a->from) - (b->to <= b->from);
}

static size_t find_root(size_t *parents, size_t node)
{
    while (parents[node] != node)
        node = parents[node] = parents[parents[node]];
    return node;
}

/* Adds a counter, increased where the builder stands, and returns the number of its value. */
static int64_t build_counter(Kernel *kernel, LLVMValueRef amount)
{
    kernel_call(kernel, "oc_count", NULL, kernel_int(kernel, 32, kernel->n_counters), amount);
    return (int64_t)++kernel->n_counters;
}

static void count_edge(Flow *flow, Edge *edge)
{
    Kernel *kernel = flow->kernel;
    const Node *from = &flow->cfg->nodes[edge->from];
    const Node *to = &flow->cfg->nodes[edge->to];
    LLVMBasicBlockRef block = from->successors->len == 1 ? from->block
                              : to->predecessors->len == 1
                                  ? to->block
                                  : ir_split_edge(kernel->builder, from->block, to->block);
    LLVMPositionBuilderBefore(kernel->builder, LLVMGetBasicBlockTerminator(block));
    edge->value = build_counter(kernel, kernel_int(kernel, 64, 1));
}

static void count_edges_off_tree(Flow *flow)
{
    size_t n_nodes = flow->cfg->exit + 1;
    g_autofree size_t *parents = g_new(size_t, n_nodes);
    for (size_t node = 0; node < n_nodes; node++)
        parents[node] = node;
    g_array_sort(flow->edges, busier_first);

    for (size_t i = 0; i < flow->edges->len; i++) {
        Edge *edge = &g_array_index(flow->edges, Edge, i);
        g_ptr_array_add(flow->touching[edge->to], edge);
        if (edge->from != edge->to)
            g_ptr_array_add(flow->touching[edge->from], edge);
        if (edge->value != UNKNOWN)
            continue;
        size_t from = find_root(parents, edge->from);
        size_t to = find_root(parents, edge->to);
        parents[from] = to;
        if (from == to)
            count_edge(flow, edge);
    }
}

static void add_term(json_t *terms, int64_t factor, int64_t value)
{
    json_array_append_new(terms, json_pack("[II]", (json_int_t)factor, (json_int_t)value));
}

static int64_t add_sum(Flow *flow, json_t *terms)
{
    if (json_array_size(terms) == 1 && json_at_int(json_array_get(terms, 0), 0) == 1) {
        int64_t value = json_at_int(json_array_get(terms, 0), 1);
        json_decref(terms);
        return value;
    }
    json_array_append_new(flow->sums, terms);
    return (int64_t)(flow->kernel->n_counters + json_array_size(flow->sums));
}

/* Works out the tree's edges below `node`, then the one that leads to it. */
static void solve(Flow *flow, size_t node, Edge *towards_root)
{
    GPtrArray *edges = flow->touching[node];
    for (size_t i = 0; i < edges->len; i++) {
        Edge *edge = edges->pdata[i];
        if (edge != towards_root && edge->value == UNKNOWN)
            solve(flow, edge->from == node ? edge->to : edge->from, edge);
    }
    if (!towards_root)
        return;
    json_t *terms = json_array();
    for (size_t i = 0; i < edges->len; i++) {
        const Edge *edge = edges->pdata[i];
        if (edge != towards_root && edge->from != edge->to)
            add_term(terms, (edge->to == node) == (towards_root->to == node) ? -1 : 1, edge->value);
    }
    towards_root->value = add_sum(flow, terms);
}

/* How often a node is entered: from anywhere, or from outside the loop that it heads. */
static int64_t entries(Flow *flow, size_t node, bool from_outside)
{
    json_t *terms = json_array();
    for (size_t i = 0; i < flow->touching[node]->len; i++) {
        const Edge *edge = flow->touching[node]->pdata[i];
        if (edge->to == node && (!from_outside || edge->from < node))
            add_term(terms, 1, edge->value);
    }
    return add_sum(flow, terms);
}

static json_t *row_terms(const Kernel *kernel, LLVMValueRef tally)
{
    size_t row = LLVMConstIntGetZExtValue(LLVMGetOperand(tally, 0));
    return json_put_array(json_array_get(json_object_get(kernel->facts, "rows"), row), "terms");
}

/* Such as the length of a memcpy. */
static void count_varying_tallies(Kernel *kernel)
{
    g_autoptr(GPtrArray) instructions = ir_instructions(kernel->function);
    for (size_t i = 0; i < instructions->len; i++) {
        LLVMValueRef tally = instructions->pdata[i];
        if (!kernel_is_call(tally, "oc_tally") || LLVMIsAConstantInt(LLVMGetOperand(tally, 1)))
            continue;
        LLVMPositionBuilderBefore(kernel->builder, tally);
        add_term(row_terms(kernel, tally), 1, build_counter(kernel, LLVMGetOperand(tally, 1)));
        LLVMInstructionEraseFromParent(tally);
    }
}

static void fold_constant_tallies(Flow *flow, size_t node)
{
    int64_t executions = entries(flow, node, false);
    LLVMValueRef next = LLVMGetFirstInstruction(flow->cfg->nodes[node].block);
    while (next) {
        LLVMValueRef tally = next;
        next = LLVMGetNextInstruction(next);
        if (kernel_is_call(tally, "oc_tally")) {
            add_term(row_terms(flow->kernel, tally),
                     LLVMConstIntGetSExtValue(LLVMGetOperand(tally, 1)), executions);
            LLVMInstructionEraseFromParent(tally);
        }
    }
}

static bool writes_output(const Kernel *kernel, LLVMValueRef instruction)
{
    Accesses accesses = accesses_of(kernel->layout, instruction);
    for (unsigned i = 0; i < accesses.count; i++)
        if (accesses.at[i].writes && ir_space(accesses.at[i].pointer) == SPACE_GLOBAL)
            return true;
    return builtin_kind(instruction) == BUILTIN_IMAGE_WRITE;
}

/* Counter 0 starts at one in every work-item, and its first write clears it. */
static void count_idle_work_items(Kernel *kernel)
{
    kernel->n_counters = 1;
    FOR_ALL_INSTRUCTIONS (instruction, kernel->function) {
        if (!writes_output(kernel, instruction))
            continue;
        LLVMPositionBuilderBefore(kernel->builder, instruction);
        LLVMValueRef note = kernel_call_with(kernel, "oc_wrote", NULL, NULL, 0);
        Access access = accesses_of(kernel->layout, instruction).at[0];
        /* A failed guard does not make it idle; a generic pointer into another space does. */
        if (access.pointer && object_sole(kernel, access.pointer) == NO_OBJECT)
            kernel_share_condition(kernel, instruction, note);
    }
}

void counters_insert(Kernel *kernel)
{
    count_idle_work_items(kernel);
    count_varying_tallies(kernel);

    g_autoptr(Cfg) cfg = cfg_new(kernel->function);
    g_autoptr(GArray) edges = g_array_new(false, false, sizeof(Edge));
    g_autoptr(GPtrArray) touching =
        g_ptr_array_new_with_free_func((GDestroyNotify)g_ptr_array_unref);
    for (size_t node = 0; node <= cfg->exit; node++)
        g_ptr_array_add(touching, g_ptr_array_new());
    Flow flow = {kernel, cfg, edges, (GPtrArray **)touching->pdata,
                 json_put_array(kernel->facts, "sums")};
    list_edges(&flow);
    count_edges_off_tree(&flow);
    solve(&flow, 0, NULL);

    for (size_t node = 0; node < cfg->exit; node++)
        fold_constant_tallies(&flow, node);
    json_t *loops = json_put_array(kernel->facts, "loops");
    for (size_t i = 0; i < cfg->loops->len; i++) {
        int64_t starts = entries(&flow, cfg_loop(cfg, i)->header, true);
        int64_t trips = entries(&flow, cfg_loop(cfg, i)->header, false);
        json_array_append_new(
            loops, json_pack("{sIsI}", "starts", (json_int_t)starts, "trips", (json_int_t)trips));
    }
    json_put_int(kernel->facts, "counters", (int64_t)kernel->n_counters);
}
