/* The proofs that spare a launch its shadow, against enumeration. A random kernel's index is made
 * of digits that nest, or very nearly do, since that is where a proof can go wrong. */
#include "compile.h"
#include "interpret.h"
#include "pipeline.h"
#include "plain.h"
#include "suites.h"

enum { ARG_IN, ARG_OUT, ARG_TILE, ARG_LIMIT, N_ARGS };
#define MOST_INPUT 2

typedef struct {
    GRand *random;
    Geometry geometry;
    GString *text;
    int values; /* %v0 and so on, all i32 */
    int blocks;
} Writer;

/* A value, and how many different ones it takes. */
typedef struct {
    int value;
    int count;
} Digit;

static int below(const Writer *writer, int end)
{
    return g_rand_int_range(writer->random, 0, end);
}

#define line(...) g_string_append_printf(writer->text, __VA_ARGS__)
#define PICK(...)                                                                                  \
    ((const char *[]){__VA_ARGS__})[below(writer, G_N_ELEMENTS(((const char *[]){__VA_ARGS__})))]

static int operate(Writer *writer, const char *opcode, int value, int number)
{
    line("  %%v%d = %s i32 %%v%d, %d\n", writer->values, opcode, value, number);
    return writer->values++;
}

static Digit write_id(Writer *writer, const char *kind, int d)
{
    const Geometry *geometry = &writer->geometry;
    int id = writer->values++;
    line("  %%id%d = call i64 @_Z%zuget_%s_idj(i32 %d)\n  %%v%d = trunc i64 %%id%d to i32\n", id,
         strlen("get__id") + strlen(kind), kind, d, id, id);
    return (Digit){id,
                   (int)(g_str_equal(kind, "global")  ? geometry->global[d]
                         : g_str_equal(kind, "local") ? geometry->local[d]
                                                      : geometry->global[d] / geometry->local[d])};
}

static Digit write_any_id(Writer *writer)
{
    const char *kind = PICK("global", "local", "local", "group");
    return write_id(writer, kind, below(writer, 2));
}

static Digit write_unknown(Writer *writer)
{
    int id = write_any_id(writer).value;
    if (below(writer, 2))
        return (Digit){operate(writer, "and", id, 1), 2};
    int at = operate(writer, "and", id, 7);
    line("  %%in%d = getelementptr i32, ptr addrspace(1) %%in, i32 %%v%d\n", at, at);
    line("  %%v%d = load i32, ptr addrspace(1) %%in%d\n", writer->values, at);
    return (Digit){writer->values++, MOST_INPUT + 1};
}

static int write_term(Writer *writer, int sum, int value, int stride)
{
    int form = below(writer, 8);
    if (form == 0) {
        line("  %%v%d = call i32 @_Z5mad24iii(i32 %%v%d, i32 %d, i32 %%v%d)\n", writer->values,
             value, stride, sum);
        return writer->values++;
    }
    int term = form < 4 && stride > 0 && !(stride & (stride - 1))
                   ? operate(writer, "shl", value, g_bit_nth_lsf(stride, -1))
                   : operate(writer, "mul", value, stride);
    line("  %%v%d = %s i32 %%v%d, %%v%d\n", writer->values, form == 7 ? "sub" : "add", sum, term);
    return writer->values++;
}

/* Its count is how many elements it spans. */
static Digit write_index(Writer *writer, bool knows_groups)
{
    Digit digits[6];
    int count = 0;
    for (int d = 0; d < 2; d++) {
        bool is_split = !knows_groups || below(writer, 2);
        digits[count++] = write_id(writer, is_split ? "local" : "global", d);
        if (is_split && knows_groups)
            digits[count++] = write_id(writer, "group", d);
    }
    for (int extra = below(writer, 5) - 2; extra > 0; extra--)
        digits[count++] = write_unknown(writer);
    Digit index = {operate(writer, "mul", digits[0].value, 0), 1 + below(writer, 4)};
    while (count > 0) {
        int chosen = below(writer, count);
        Digit digit = digits[chosen];
        digits[chosen] = digits[--count];
        int stride = index.count + (below(writer, 6) ? 0 : below(writer, 4) - 2);
        index.value = write_term(writer, index.value, digit.value, stride);
        index.count = MAX(stride, 1) * digit.count;
    }
    if (below(writer, 8))
        return index;
    int narrow = writer->values++;
    line("  %%n%d = trunc i32 %%v%d to i8\n", narrow, index.value);
    line("  %%v%d = %s i8 %%n%d to i32\n", narrow, PICK("sext", "zext"), narrow);
    return (Digit){narrow, index.count};
}

static int open_guard(Writer *writer)
{
    int block = writer->blocks++;
    int id = write_any_id(writer).value;
    const char *predicate = PICK("eq", "eq", "ne", "slt", "ult", "sge", "ugt");
    line("  %%c%d = icmp %s i32 %%v%d, %s\n", block, predicate, id, PICK("0", "1", "2", "%limit"));
    line("  br i1 %%c%d, label %%then%d, label %%end%d\nthen%d:\n", block, block, block, block);
    return block;
}

static void close_guard(Writer *writer, int block)
{
    line("  br label %%end%d\nend%d:\n", block, block);
}

static void write_store(Writer *writer, int space, int index)
{
    int at = writer->values++;
    line("  %%w%d = %s i32 %%v%d to i64\n", at, PICK("sext", "sext", "sext", "zext"), index);
    line("  %%p%d = getelementptr i32, ptr addrspace(%d) %%%s, i64 %%w%d\n", at, space,
         space == 1 ? "out" : "tile", at);
    line("  store %s 0, ptr addrspace(%d) %%p%d, align 1\n", PICK("i8", "i32", "i32", "i64"), space,
         at);
}

static void write_loop(Writer *writer, int space, Digit index)
{
    int loop = writer->blocks++;
    int step = below(writer, 3) ? index.count + below(writer, 4) / 3 - below(writer, 4) / 3 : 1;
    int end = below(writer, 2)
                  ? operate(writer, "add", index.value, 2 * step)
                  : operate(writer, "or", operate(writer, "and", index.value, 0), 2 * index.count);
    int at = writer->values++;
    line("  br label %%before%d\nbefore%d:\n  br label %%head%d\nhead%d:\n", loop, loop, loop,
         loop);
    line("  %%v%d = phi i32 [%%v%d, %%before%d], [%%next%d, %%body%d]\n", at, index.value, loop,
         loop, loop);
    line("  %%c%d = icmp slt i32 %%v%d, %%v%d\n", loop, at, end);
    line("  br i1 %%c%d, label %%body%d, label %%end%d\nbody%d:\n", loop, loop, loop, loop);
    write_store(writer, space, at);
    line("  %%next%d = add i32 %%v%d, %d\n", loop, at, MAX(step, 1));
    line("  br label %%head%d\nend%d:\n", loop, loop);
}

static void write_accesses(Writer *writer, int space)
{
    Digit index = write_index(writer, space == 1 || !below(writer, 6));
    for (int left = 1 + below(writer, 3); left > 0; left--) {
        int guard = below(writer, 3) ? -1 : open_guard(writer);
        Digit own = below(writer, 10) ? index : write_index(writer, space == 1);
        int shift = below(writer, 2) ? 0 : below(writer, 2) * own.count + below(writer, 2);
        own.value = operate(writer, "add", own.value, shift);
        if (below(writer, 4))
            write_store(writer, space, own.value);
        else
            write_loop(writer, space, own);
        if (guard >= 0)
            close_guard(writer, guard);
        if (space == 1 || below(writer, 3))
            continue;
        int flags = write_id(writer, "group", 0).value;
        line("  call void @_Z7barrierj(i32 %%v%d)\n",
             operate(writer, "and", below(writer, 3) ? index.value : flags, 1));
    }
}

static void write_kernel(Writer *writer)
{
    const Geometry *geometry = &writer->geometry;
    for (int d = 0; d < 2; d++)
        line("; dimension %d: %lu work-items from %lu, in groups of %lu\n", d, geometry->global[d],
             geometry->offset[d], geometry->local[d]);
    line("target triple = \"spir64\"\n"
         "declare i64 @_Z13get_global_idj(i32)\ndeclare i64 @_Z12get_local_idj(i32)\n"
         "declare i64 @_Z12get_group_idj(i32)\ndeclare i32 @_Z5mad24iii(i32, i32, i32)\n"
         "declare void @_Z7barrierj(i32)\n"
         "define spir_kernel void @k(ptr addrspace(1) %%in, ptr addrspace(1) %%out,\n"
         "                           ptr addrspace(3) %%tile, i32 %%limit) {\nentry:\n");
    write_accesses(writer, 1);
    write_accesses(writer, 3);
    line("  ret void\n}\n");
}

static Specialisation random_launch(GRand *random)
{
    Specialisation launch = {{2, {1, 1, 1}, {1, 1, 1}}, .probed_groups = 1};
    for (int d = 0; d < 2; d++) {
        launch.geometry.local[d] = g_rand_int_range(random, 1, 5 - d);
        launch.geometry.global[d] = launch.geometry.local[d] * g_rand_int_range(random, 1, 4 - d);
        launch.geometry.offset[d] =
            g_rand_int_range(random, 0, 3) ? 0 : g_rand_int_range(random, 1, 4);
    }
    list_resize(&launch, args, N_ARGS);
    list_resize(&launch, extents, N_ARGS + 1);
    launch.extents[ARG_IN + 1] = (KnownExtent){32, 32};
    launch.args[ARG_IN] = (KnownArg){NULL, 32, 0, MOST_INPUT};
    launch.args[ARG_LIMIT].value =
        g_bytes_new(&(int32_t){g_rand_int_range(random, -1, 6)}, sizeof(int32_t));
    return launch;
}

static bool items_share_a_byte(const GArray *deeds)
{
    g_autoptr(GHashTable) owners = g_hash_table_new(NULL, NULL);
    for (const Deed *deed = (Deed *)deeds->data; deed < (Deed *)deeds->data + deeds->len; deed++) {
        void *item = GSIZE_TO_POINTER(1 + deed->position[0] + (deed->position[1] << 16));
        for (uint64_t i = 0; deed->arg == ARG_OUT && i < deed->bytes; i++) {
            void *byte = GSIZE_TO_POINTER(deed->offset + i);
            void *owner = g_hash_table_lookup(owners, byte);
            if (owner && owner != item)
                return true;
            g_hash_table_insert(owners, byte, item);
        }
    }
    return false;
}

/* In what they do to local memory, and in their barriers. */
static bool groups_differ(const GArray *deeds, const Geometry *geometry)
{
    const uint64_t *local = geometry->local;
    uint64_t across = geometry->global[0] / local[0];
    uint64_t groups = volume(geometry->global) / volume(local);
    g_autofree uint64_t *hashes = g_new0(uint64_t, groups);
    for (const Deed *deed = (Deed *)deeds->data; deed < (Deed *)deeds->data + deeds->len; deed++) {
        const uint64_t *at = deed->position;
        uint64_t *hash = &hashes[at[1] / local[1] * across + at[0] / local[0]];
        uint64_t facts[] = {at[0] % local[0], at[1] % local[1], deed->offset, deed->bytes};
        for (size_t i = 0; deed->arg >= ARG_TILE && i < G_N_ELEMENTS(facts); i++)
            *hash = (*hash + facts[i] + 1) * 0x100000001b3;
    }
    for (uint64_t group = 1; group < groups; group++)
        if (hashes[group] != hashes[0])
            return true;
    return false;
}

typedef struct {
    const char *claim;
    unsigned proved;
    unsigned held;
    unsigned failed;
} Tally;

static void note(Tally *tally, const Writer *writer, unsigned seed, bool is_proved, bool holds)
{
    if (is_proved && !holds)
        g_error("%s\nseed %u: it is not so that %s", writer->text->str, seed, tally->claim);
    tally->proved += is_proved;
    tally->held += holds;
    tally->failed += !holds;
}

static void assert_fair(Tally tally, unsigned least_percent)
{
    g_test_message("%s: proved in %u of %u kernels, and false in %u more", tally.claim,
                   tally.proved, tally.held, tally.failed);
    g_assert_cmpuint(MIN(tally.held, tally.failed), >, 100);
    g_assert_cmpuint(100UL * tally.proved / tally.held, >=, least_percent);
}

static void test_proofs(void)
{
    Tally owned = {"each byte has one work-item"};
    Tally alike = {"all work-groups are alike"};
    for (unsigned seed = 0; seed < seeds_to_run(1000); seed++) {
        g_autoptr(GRand) random = g_rand_new_with_seed(seed);
        g_auto(Specialisation) launch = random_launch(random);
        g_autoptr(GString) text = g_string_new(NULL);
        Writer writer = {random, launch.geometry, text};
        write_kernel(&writer);
        g_auto(Unit) unit = compile_assembly(text->str);
        Plan plan = {INSTRUMENT_RACES | INSTRUMENT_PROOFS, .specialisation = &launch};
        g_autoptr(Kernel) kernel = kernel_parse(unit.bitcode, NULL);
        kernel_choose(kernel, unit.kernels, &plan);
        g_assert_true(pipeline_run(kernel, "sharing", NULL));
        g_auto(Execution) execution = interpret(kernel->function, &launch);
        if (execution.was_cut_short)
            continue;
        const MemoryObject *objects = kernel->facts->objects + 1;
        note(&owned, &writer, seed, objects[ARG_OUT].is_race_free,
             !items_share_a_byte(execution.deeds));
        note(&alike, &writer, seed, objects[ARG_TILE].is_same_in_all_groups,
             !groups_differ(execution.deeds, &launch.geometry));
    }
    assert_fair(owned, 60);
    assert_fair(alike, 40);
}

void add_sharing_tests(void)
{
    g_test_add_func("/random-kernels/sharing", test_proofs);
}
