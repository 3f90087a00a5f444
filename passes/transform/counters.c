/* Counters. What flows into a block flows out of it, so it is enough to count the edges off a
 * spanning tree (Knuth; Ball and Larus). The tree takes the edges that look busiest, which leaves
 * many counters at zero, and a zero is never flushed.
 *
 * A specialised kernel knows from the probe which edges are the busiest, and needs no counter for
 * one that every work-group takes equally often.
 *
 * The host gets a list of values (model/facts.h), to which rows, loops and exits refer. */
#include "analysis/known.h"
#include "analysis/uniform.h"
#include "ir/cfg.h"
#include "passes.h"
#include "transform/idle.h"

#define LOOP_TRIPS 8.0
#define UNKNOWN NO_VALUE
#define FROM_PROBE (-2)

typedef struct {
    size_t from;
    size_t to;
    double frequency; /* a guess, or the probe's count */
    int64_t probed;
    int64_t value;
    unsigned way;
} Edge;

typedef struct {
    Kernel *kernel;
    Cfg *cfg;
    GArray *edges;        /* Edge; the first leads from the exit back to the entry */
    GPtrArray **touching; /* per node: its edges, without those to itself */
    Variation variation;  /* among groups; only for a specialised kernel */
    bool has_remainder;
} Flow;

static bool is_flow_marker(LLVMValueRef instruction)
{
    return kernel_is_call(instruction, "oc_only_if") || kernel_is_call(instruction, "oc_rejoin");
}

/* Instructions on the longest way from each block to the exit, not going round loops. */
static double *remaining_work(const Cfg *cfg)
{
    double *work = g_new0(double, cfg->exit + 1);
    for (size_t node = cfg->exit; node-- > 0;) {
        const GArray *successors = cfg->nodes[node].successors;
        for (size_t i = 0; i < successors->len; i++)
            work[node] = MAX(work[node], work[cfg_at(successors, i)]);
        FOR_INSTRUCTIONS (instruction, cfg->nodes[node].block)
            work[node] += !is_flow_marker(instruction);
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
    g_array_append_val(flow->edges, ((Edge){cfg->exit, 0, .value = VALUE_ITEMS}));

    for (size_t node = 0; node < cfg->exit; node++) {
        const GArray *successors = cfg->nodes[node].successors;
        if (cfg_heads_loop(cfg, node))
            frequency[node] *= LOOP_TRIPS;
        double total = 0;
        for (size_t i = 0; i < successors->len; i++)
            total += branch_weight(cfg, work, node, cfg_at(successors, i));
        for (size_t i = 0; i < successors->len; i++) {
            size_t to = cfg_at(successors, i);
            Edge edge = {node, to, frequency[node] * branch_weight(cfg, work, node, to) / total,
                         .value = UNKNOWN};
            frequency[to] += to > node ? edge.frequency : 0;
            g_array_append_val(flow->edges, edge);
        }
    }
}

/* The first of a block's ways out that leads along the edge. */
static unsigned way_of(const Cfg *cfg, const Edge *edge)
{
    LLVMValueRef branch = LLVMGetBasicBlockTerminator(cfg->nodes[edge->from].block);
    unsigned way = 0;
    while (edge->to != cfg->exit && LLVMGetSuccessor(branch, way) != cfg->nodes[edge->to].block)
        way++;
    return way;
}

static void apply_probe(Flow *flow)
{
    for (size_t i = 1; i < flow->edges->len; i++) {
        Edge *edge = &g_array_index(flow->edges, Edge, i);
        const BlockExits *taken = known_exits(flow->kernel, flow->cfg->nodes[edge->from].block);
        edge->probed = known_exit_count(taken, edge->way);
        edge->frequency = taken ? (double)edge->probed : G_MAXDOUBLE;
        if (taken && !bits_has(flow->variation.blocks, edge->from) &&
            !variation_has(&flow->variation, cfg_condition(flow->cfg, edge->from)))
            edge->value = FROM_PROBE;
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
    return VALUE_COUNTERS + (int64_t)kernel->n_counters++;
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
    kernel->has_long_counts |= !g_hash_table_contains(kernel->seldom, from->block);
}

static void count_edges_off_tree(Flow *flow)
{
    size_t n_nodes = flow->cfg->exit + 1;
    g_autofree size_t *parents = g_new(size_t, n_nodes);
    for (size_t node = 0; node < n_nodes; node++)
        parents[node] = node;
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

static void add_term(Sum *sum, int64_t factor, int64_t value)
{
    *list_add(sum, terms) = (Term){factor, value};
}

/* Takes the sum, and returns the number of its value. */
static int64_t add_sum(Flow *flow, Sum sum)
{
    if (sum.n_terms == 1 && sum.terms[0].factor == 1) {
        g_autofree Term *only = sum.terms;
        return (int64_t)only->value;
    }
    Facts *facts = flow->kernel->facts;
    *list_add(facts, sums) = sum;
    return (int64_t)(VALUE_COUNTERS + flow->kernel->n_counters + facts->n_sums - 1);
}

/* What every work-group has an equal share of. A remainder shows that the probe went wrong. */
static int64_t scale_from_probe(Flow *flow, int64_t probed)
{
    int64_t groups = (int64_t)flow->kernel->specialisation->probed_groups;
    Sum sum = {0};
    add_term(&sum, probed / groups, VALUE_GROUPS);
    flow->has_remainder |= probed % groups != 0;
    return add_sum(flow, sum);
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
    Sum sum = {0};
    for (size_t i = 0; i < edges->len; i++) {
        const Edge *edge = edges->pdata[i];
        if (edge != towards_root && edge->from != edge->to)
            add_term(&sum, (edge->to == node) == (towards_root->to == node) ? -1 : 1, edge->value);
    }
    towards_root->value = add_sum(flow, sum);
}

/* How often a node is entered: from anywhere, or from outside the loop that it heads. */
static int64_t entries(Flow *flow, size_t node, bool from_outside)
{
    Sum sum = {0};
    for (size_t i = 0; i < flow->touching[node]->len; i++) {
        const Edge *edge = flow->touching[node]->pdata[i];
        if (edge->to == node && (!from_outside || edge->from < node))
            add_term(&sum, 1, edge->value);
    }
    return add_sum(flow, sum);
}

static Sum *row_runs(const Kernel *kernel, LLVMValueRef tally)
{
    size_t row = LLVMConstIntGetZExtValue(LLVMGetOperand(tally, 0));
    return &kernel->facts->rows[row].runs;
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
        kernel->has_long_counts = true;
        add_term(row_runs(kernel, tally), 1, build_counter(kernel, LLVMGetOperand(tally, 1)));
        LLVMInstructionEraseFromParent(tally);
    }
}

static void fold_constant_tallies(Flow *flow, size_t node)
{
    int64_t executions = entries(flow, node, false);
    void *number = NULL;
    if (g_hash_table_lookup_extended(flow->kernel->block_numbers, flow->cfg->nodes[node].block,
                                     NULL, &number)) {
        Facts *facts = flow->kernel->facts;
        while (facts->n_block_runs <= GPOINTER_TO_SIZE(number))
            *list_add(facts, block_runs) = NO_VALUE;
        facts->block_runs[GPOINTER_TO_SIZE(number)] = executions;
    }
    LLVMValueRef next = LLVMGetFirstInstruction(flow->cfg->nodes[node].block);
    while (next) {
        LLVMValueRef tally = next;
        next = LLVMGetNextInstruction(next);
        if (kernel_is_call(tally, "oc_tally")) {
            add_term(row_runs(flow->kernel, tally),
                     LLVMConstIntGetSExtValue(LLVMGetOperand(tally, 1)), executions);
            LLVMInstructionEraseFromParent(tally);
        }
    }
}

/* Before edges are split for their counters. */
static void number_ways(Flow *flow)
{
    for (size_t i = 0; i < flow->edges->len; i++) {
        Edge *edge = &g_array_index(flow->edges, Edge, i);
        edge->way = edge->from == flow->cfg->exit ? 0 : way_of(flow->cfg, edge);
    }
}

static void describe_exits(Flow *flow)
{
    Kernel *kernel = flow->kernel;
    list_resize(kernel->facts, exits, g_hash_table_size(kernel->block_numbers));
    for (size_t i = 0; i < flow->edges->len; i++) {
        const Edge *edge = &g_array_index(flow->edges, Edge, i);
        void *number = NULL;
        if (!g_hash_table_lookup_extended(kernel->block_numbers, flow->cfg->nodes[edge->from].block,
                                          NULL, &number))
            continue;
        BlockExits *exits = &kernel->facts->exits[GPOINTER_TO_SIZE(number)];
        while (exits->n_ways <= edge->way)
            *list_add(exits, ways) = NO_VALUE;
        exits->ways[edge->way] = edge->value;
    }
}

static void work_out_edges(Flow *flow)
{
    for (size_t i = 0; i < flow->edges->len; i++) {
        Edge *edge = &g_array_index(flow->edges, Edge, i);
        if (edge->value == FROM_PROBE)
            edge->value = scale_from_probe(flow, edge->probed);
    }
    /* The probe's edges can cut the tree into several. */
    for (size_t node = 0; node <= flow->cfg->exit; node++)
        solve(flow, node, NULL);
}

static void describe_loops(Flow *flow)
{
    for (size_t i = 0; i < flow->cfg->loops->len; i++) {
        int64_t starts = entries(flow, cfg_loop(flow->cfg, i)->header, true);
        int64_t trips = entries(flow, cfg_loop(flow->cfg, i)->header, false);
        *list_add(flow->kernel->facts, loops) = (LoopCounts){starts, trips};
    }
}

static void place_counters(Flow *flow)
{
    Kernel *kernel = flow->kernel;
    list_edges(flow);
    number_ways(flow);
    if (kernel->specialisation)
        apply_probe(flow);
    if (!kernel->specialisation || !idle_repeats(kernel, flow->cfg, flow->variation.blocks))
        idle_count(kernel);
    count_varying_tallies(kernel);
    g_array_sort(flow->edges, busier_first);
    count_edges_off_tree(flow);
    kernel->counts_misses |=
        kernel->n_counters && kernel->specialisation && kernel->specialisation->spare_local_bytes;
    if (kernel->counts_misses)
        kernel->facts->misses = VALUE_COUNTERS + kernel->n_counters++;
    work_out_edges(flow);
    if (!kernel->specialisation)
        describe_exits(flow);
}

bool counters_insert(Kernel *kernel, GError **error)
{
    g_autoptr(Cfg) cfg = cfg_new(kernel->function);
    g_autoptr(GArray) edges = g_array_new(false, false, sizeof(Edge));
    g_autoptr(GPtrArray) touching =
        g_ptr_array_new_with_free_func((GDestroyNotify)g_ptr_array_unref);
    for (size_t node = 0; node <= cfg->exit; node++)
        g_ptr_array_add(touching, g_ptr_array_new());
    g_auto(Variation) variation =
        kernel->specialisation ? variation_find(kernel, cfg, AMONG_GROUPS) : (Variation){0};
    Flow flow = {kernel, cfg, edges, (GPtrArray **)touching->pdata, variation};

    place_counters(&flow);
    for (size_t node = 0; node < cfg->exit; node++)
        fold_constant_tallies(&flow, node);
    describe_loops(&flow);
    kernel->facts->idle =
        kernel->counts_idle ? VALUE_COUNTERS
                            : scale_from_probe(&flow, (int64_t)kernel->specialisation->probed_idle);
    kernel->facts->n_counters = kernel->n_counters;
    return !flow.has_remainder || fail(error, STATUS_UNSUPPORTED,
                                       "work-groups that must count alike did not in the probe");
}
