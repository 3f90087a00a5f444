/* The passes against plain evaluation: random kernels are interpreted for every work-item of a
 * small launch, and all that the passes claim about that launch must have been so. */
#include "analysis/ranges.h"
#include "compile.h"
#include "generate.h"
#include "interpret.h"
#include "pipeline.h"
#include "plain.h"
#include "suites.h"

/* How many of the claims that were true the passes made. "Anything may happen" is sound too. */
typedef struct {
    unsigned made;
    unsigned possible;
} Share;

typedef struct {
    unsigned seed;
    char *text;
    Unit unit;
    Specialisation launch;
} Sample;

static void sample_clear(Sample *sample)
{
    g_free(sample->text);
    unit_clear(&sample->unit);
    specialisation_clear(&sample->launch);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Sample, sample_clear)

static Specialisation random_launch(GRand *random, const char *text)
{
    Specialisation launch = {{2, {1, 1, 1}, {1, 1, 1}}, .probed_groups = 1};
    static const uint64_t offsets[] = {0, 0, 0, 1, 2, 125, 32765, INT32_MAX - 2};
    for (int d = 0; d < 2; d++) {
        launch.geometry.local[d] = g_rand_int_range(random, 1, d ? 3 : 5);
        launch.geometry.global[d] = launch.geometry.local[d] * g_rand_int_range(random, 1, 4 - d);
        launch.geometry.offset[d] = offsets[g_rand_int_range(random, 0, G_N_ELEMENTS(offsets))];
    }
    list_resize(&launch, args, N_PARAMS);
    list_resize(&launch, extents, N_PARAMS + 1);
    list_resize(&launch, exits, strlen(text) / strlen("b0:\n  br label %b1\n"));
    for (size_t i = PARAM_IN; i <= PARAM_OUT; i++) {
        uint64_t bytes = g_rand_int_range(random, 4, 64);
        launch.extents[i + 1] = (KnownExtent){bytes, bytes};
    }
    int64_t low = g_rand_int_range(random, -1, 4);
    launch.args[PARAM_IN] = (KnownArg){NULL, 32, low, low + g_rand_int_range(random, 0, 8)};
    for (size_t i = PARAM_FIRST_SCALAR, size = 1; i < N_PARAMS; i++, size *= 2)
        launch.args[i].value = g_bytes_new(&(int64_t){plain_random(random, 8 * size)}, size);
    return launch;
}

static Sample sample_of(unsigned seed)
{
    g_autoptr(GRand) random = g_rand_new_with_seed(seed);
    Sample sample = {seed, generate_kernel(random)};
    sample.unit = compile_assembly(sample.text);
    sample.launch = random_launch(random, sample.text);
    return sample;
}

/* `place` may be NULL. */
static void require(const Sample *sample, bool holds, const char *otherwise, LLVMValueRef place)
{
    if (holds)
        return;
    Specialisation launch = sample->launch;
    launch.n_exits = 0;
    g_printerr("%s%s\n", sample->text, json_dumps(codec_encode(&specialisation_codec, &launch), 0));
    g_error("seed %u: %s: %s", sample->seed, otherwise, place ? LLVMPrintValueToString(place) : "");
}

static Kernel *run_passes(const Sample *sample, const Plan *plan, const char *last)
{
    g_autoptr(GError) error = NULL;
    Kernel *kernel = kernel_parse(sample->unit.bitcode, NULL);
    kernel_choose(kernel, sample->unit.kernels, plan);
    /* A kernel with an endless loop is not specialised. */
    if (pipeline_run(kernel, last, &error))
        return kernel;
    require(sample, strstr(error->message, "may never get to add"), error->message, NULL);
    kernel_free(kernel);
    return NULL;
}

static void note(Share *share, bool is_possible, bool is_made)
{
    share->possible += is_possible;
    share->made += is_possible && is_made;
}

static void assert_share(const char *what, Share share, unsigned least_percent)
{
    g_test_message("%s: %u of %u", what, share.made, share.possible);
    g_assert_cmpuint(share.possible, >, 100);
    g_assert_cmpuint(100UL * share.made / share.possible, >=, least_percent);
}

static void check_intervals(Sample *sample, Share *tight, Share *exact)
{
    Plan plan = {.specialisation = &sample->launch};
    g_autoptr(Kernel) kernel = run_passes(sample, &plan, "usage");
    g_auto(Execution) execution = interpret(kernel->function, &sample->launch);
    g_autoptr(Ranges) ranges = ranges_new(kernel);
    FOR_ALL_INSTRUCTIONS (instruction, kernel->function) {
        const Seen *seen = g_hash_table_lookup(execution.seen, instruction);
        for (int i = 0; seen && i < 3; i++)
            if (!interval_is_empty(seen->operands[i]))
                require(
                    sample,
                    interval_within(seen->operands[i],
                                    ranges_at(ranges, LLVMGetOperand(instruction, i), instruction)),
                    "an operand left its interval", instruction);
        if (!seen || LLVMGetTypeKind(LLVMTypeOf(instruction)) != LLVMIntegerTypeKind)
            continue;
        Interval claimed = ranges_at(ranges, instruction, instruction);
        require(sample, interval_within(seen->results, claimed), "a value left its interval",
                instruction);
        note(tight, seen->results.low < seen->results.high,
             interval_within(claimed, seen->results));
        LLVMOpcode opcode = ir_opcode(instruction);
        if (opcode == LLVMAdd || opcode == LLVMSub || opcode == LLVMMul) {
            bool never = ranges_never_wraps(ranges, instruction);
            require(sample, !never || !seen->has_wrapped, "an exact sum wrapped", instruction);
            note(exact, !seen->has_wrapped, never);
        }
    }
}

static void test_intervals(void)
{
    Share tight = {0};
    Share exact = {0};
    for (unsigned seed = 0; seed < seeds_to_run(1000); seed++) {
        g_auto(Sample) sample = sample_of(seed);
        check_intervals(&sample, &tight, &exact);
    }
    assert_share("tight intervals of values that vary", tight, 60);
    assert_share("sums that are known not to wrap", exact, 70);
}

/* The name of a load's or store's address, which is the same in every form of the kernel. */
static const char *name_of_access(LLVMValueRef instruction)
{
    bool stores = LLVMIsAStoreInst(instruction);
    return stores || LLVMIsALoadInst(instruction) ? ir_name(LLVMGetOperand(instruction, stores))
                                                  : NULL;
}

static LLVMValueRef find_access(const Kernel *kernel, const char *name)
{
    FOR_ALL_INSTRUCTIONS (instruction, kernel->function)
        if (g_strcmp0(name_of_access(instruction), name) == 0)
            return instruction;
    return NULL;
}

static void check_guards(Sample *sample, Share *dropped)
{
    Plan plain = {0};
    g_autoptr(Kernel) original = run_passes(sample, &plain, "usage");
    g_auto(Execution) execution = interpret(original->function, &sample->launch);
    /* A kernel is specialised only after its probe, here the first work-group, has passed. */
    if (execution.was_cut_short || execution.first_group_went_outside)
        return;
    Plan plan = {INSTRUMENT_GUARDS, .specialisation = &sample->launch};
    g_autoptr(Kernel) kernel = run_passes(sample, &plan, "guards");
    if (!kernel)
        return;
    FOR_ALL_INSTRUCTIONS (instruction, original->function) {
        const Seen *seen = g_hash_table_lookup(execution.seen, instruction);
        if (!seen || !name_of_access(instruction))
            continue;
        LLVMValueRef access = find_access(kernel, name_of_access(instruction));
        require(sample, access, "an access that runs was erased", instruction);
        bool is_guarded = kernel_has_tag(kernel, access, TAG_CONDITIONAL);
        require(sample, is_guarded || !seen->went_outside, "a bad access has no guard",
                instruction);
        note(dropped, !seen->went_outside, !is_guarded);
    }
}

static void test_guards(void)
{
    Share dropped = {0};
    for (unsigned seed = 0; seed < seeds_to_run(1000); seed++) {
        g_auto(Sample) sample = sample_of(seed);
        check_guards(&sample, &dropped);
    }
    assert_share("needless guards that were dropped", dropped, 85);
}

static int64_t total_of(const Sum *sum, const GArray *values)
{
    int64_t total = 0;
    FOR_EACH (term, sum, terms) {
        g_assert_cmpuint(term->value, <, values->len);
        total += term->factor * g_array_index(values, int64_t, term->value);
    }
    return total;
}

static void check_counters(Sample *sample, Share *spared)
{
    Plan plain = {0};
    g_autoptr(Kernel) original = run_passes(sample, &plain, "calls");
    g_auto(Execution) expected = interpret(original->function, &sample->launch);
    if (expected.was_cut_short)
        return;
    Plan plan = {INSTRUMENTS_COUNTING};
    g_autoptr(Kernel) kernel = run_passes(sample, &plan, "counters");
    g_auto(Execution) counted = interpret(kernel->function, &sample->launch);
    if (counted.was_cut_short)
        return;

    const Facts *facts = kernel->facts;
    int64_t items = (int64_t)volume(sample->launch.geometry.global);
    int64_t groups = items / (int64_t)volume(sample->launch.geometry.local);
    g_autoptr(GArray) values = g_array_new(false, false, sizeof(int64_t));
    g_array_append_vals(values, (int64_t[]){[VALUE_ITEMS] = items, [VALUE_GROUPS] = groups}, 2);
    g_array_append_vals(values, counted.counters, facts->n_counters);
    FOR_EACH (sum, facts, sums)
        g_array_append_vals(values, &(int64_t){total_of(sum, values)}, 1);

    uint64_t instructions = 0;
    FOR_EACH (row, facts, rows)
        instructions += row_amount(row, METRIC_INSTRUCTIONS) * total_of(&row->runs, values);
    require(sample, instructions == expected.instructions, "the total is wrong", NULL);
    size_t number = 0;
    FOR_BLOCKS (block, original->function) {
        LLVMValueRef end = LLVMGetBasicBlockTerminator(block);
        const Seen *seen = g_hash_table_lookup(expected.seen, end);
        require(sample,
                g_array_index(values, uint64_t, facts->block_runs[number++]) ==
                    (seen ? seen->runs : 0),
                "a block's count is wrong", end);
    }
    spared->possible += number;
    spared->made += number - facts->n_counters;
}

static void test_counters(void)
{
    Share spared = {0};
    for (unsigned seed = 0; seed < seeds_to_run(150); seed++) {
        g_auto(Sample) sample = sample_of(seed);
        check_counters(&sample, &spared);
    }
    assert_share("blocks that need no counter", spared, 40);
}

void add_random_kernel_tests(void)
{
    g_test_add_func("/random-kernels/intervals", test_intervals);
    g_test_add_func("/random-kernels/guards", test_guards);
    g_test_add_func("/random-kernels/counters", test_counters);
}
