/* Runs every .cl and .ll file in cases/. Its comments carry plans, and what each must give:
 *
 *     // RUN k guards fuel               a kernel's name, and the words of a plan
 *     // CHECK site: write +2            all lines of that topic, in order; describe.c has the
 * topics
 *     // CHECK barriers: none            the topic has no line
 *     // CHECK error: compile-error: *recursion*   a pattern; without one, the passes must succeed
 *     // CHECK same-hash: other          the first kernel of the file with this fingerprint
 *
 * A plan has instruments by the names below, and:
 *
 *     until=PASS       stop after that row of passes/pipeline.c
 *     lanes=8          emulate sub-groups of this size
 *     b=@a             the arguments are one buffer
 *     global=64        specialise for this launch, with local=16 and offset=1, and with...
 *     n=5  a[256]  a=0..9    ...this integer, these bytes in a buffer, and these ints in it
 *
 * OpenCL C is compiled as version 2.0 at -O0, which differs least between versions of LLVM. */
#include "compile.h"
#include "describe.h"
#include "pipeline.h"
#include "suites.h"

#define MAX_OBJECTS 64
#define MAX_BLOCKS 256

static const GDebugKey instruments[] = {
    {"tables", INSTRUMENT_TABLES},
    {"counters", INSTRUMENTS_COUNTING},
    {"guards", INSTRUMENT_GUARDS},
    {"fuel", INSTRUMENT_FUEL},
    {"warp-trace", INSTRUMENT_WARP_TRACE},
    {"step-trace", INSTRUMENT_STEP_TRACE},
    {"feature-trace", INSTRUMENT_FEATURE_TRACE},
    {"races", INSTRUMENT_RACES},
    {"unset", INSTRUMENT_UNSET},
    {"strict", INSTRUMENT_STRICT},
    {"proofs", INSTRUMENT_PROOFS},
};

typedef struct {
    const Signature *signature;
    Plan plan;
    Specialisation launch;
    char *last_pass;
} Run;

static size_t find_arg(const Run *run, const char *name)
{
    for (size_t i = 0; i < run->signature->n_args; i++)
        if (g_str_equal(run->signature->args[i].name, name))
            return i;
    g_error("%s has no argument '%s'", run->signature->name, name);
}

static void read_size(Run *run, const char *name, uint64_t bytes)
{
    /* Objects are numbered from 1, in the order of the arguments. */
    size_t object = 1;
    for (size_t i = 0; i < find_arg(run, name); i++)
        object += run->signature->args[i].kind != ARG_VALUE;
    run->launch.extents[object] = (KnownExtent){bytes, bytes};
}

static void read_setting(Run *run, const char *name, const char *value)
{
    char *rest = NULL;
    int64_t number = g_ascii_strtoll(value, &rest, 0);
    if (g_str_equal(name, "until")) {
        run->last_pass = g_strdup(value);
    } else if (g_str_equal(name, "quirks")) {
        run->plan.quirks = quirks_of(&(DeviceInfo){.platform = "Portable Computing Language"});
    } else if (g_str_equal(name, "lanes")) {
        run->plan.sub_group_size = number;
    } else if (g_str_equal(name, "global")) {
        run->plan.specialisation = &run->launch;
        run->launch.geometry.global[0] = number;
    } else if (g_str_equal(name, "local")) {
        run->launch.geometry.local[0] = number;
    } else if (g_str_equal(name, "offset")) {
        run->launch.geometry.offset[0] = number;
    } else if (*value == '@') {
        run->plan.buffers[find_arg(run, name)] = find_arg(run, value + 1);
    } else if (g_str_has_prefix(rest, "..")) {
        run->launch.args[find_arg(run, name)] =
            (KnownArg){NULL, 32, number, g_ascii_strtoll(rest + 2, NULL, 0)};
    } else {
        size_t arg = find_arg(run, name);
        run->launch.args[arg].value = g_bytes_new(&number, run->signature->args[arg].type->size);
    }
}

static void read_word(Run *run, const char *word)
{
    g_auto(GStrv) parts = g_strsplit_set(word, "=[", 2);
    if (strchr(word, '[')) {
        read_size(run, parts[0], g_ascii_strtoull(parts[1], NULL, 0));
    } else if (parts[1]) {
        read_setting(run, parts[0], parts[1]);
    } else {
        unsigned instrument = g_parse_debug_string(word, instruments, G_N_ELEMENTS(instruments));
        if (!instrument)
            g_error("there is no instrument '%s'", word);
        run->plan.instruments |= instrument;
    }
}

static void run_read(Run *run, const Unit *unit, const char *text)
{
    g_auto(GStrv) words = g_strsplit(text, " ", -1);
    FOR_EACH (kernel, unit, kernels)
        if (g_str_equal(kernel->name, words[0]))
            run->signature = kernel;
    if (!run->signature)
        g_error("there is no kernel '%s'", words[0]);
    run->launch = (Specialisation){{1, {1, 1, 1}, {1, 1, 1}}, .probed_groups = 1};
    list_resize(&run->launch, args, run->signature->n_args);
    list_resize(&run->launch, extents, MAX_OBJECTS);
    list_resize(&run->launch, exits, MAX_BLOCKS);
    for (size_t i = 0; i < run->signature->n_args; i++)
        *list_add(&run->plan, buffers) = i;
    for (char **word = words + 1; *word; word++)
        read_word(run, *word);
}

static void run_clear(Run *run)
{
    specialisation_clear(&run->launch);
    g_free(run->plan.buffers);
    g_free(run->last_pass);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Run, run_clear)

static void describe_same_hash(const Unit *unit, const Kernel *kernel, GString *lines)
{
    g_assert_nonnull(kernel->facts->hash);
    for (const Signature *other = unit->kernels; other != kernel->signature; other++) {
        g_auto(Facts) facts = {0};
        g_assert_true(
            pipeline_instrument(unit->bitcode, other, &(Plan){INSTRUMENT_TABLES}, &facts, NULL));
        if (g_str_equal(facts.hash, kernel->facts->hash)) {
            g_string_append_printf(lines, "same-hash: %s\n", other->name);
            return;
        }
    }
}

/* A line of `checks` starts a topic unless the line before it has the same one. */
static char *describe_checked(const Unit *unit, const Kernel *kernel, const char *checks)
{
    GString *lines = g_string_new(NULL);
    g_autofree char *topic = NULL;
    for (const char *check = checks; *check; check = strchr(check, '\n') + 1) {
        g_autofree char *previous = g_steal_pointer(&topic);
        topic = g_strndup(check, strcspn(check, ":"));
        if (g_strcmp0(previous, topic) == 0)
            continue;
        size_t before = lines->len;
        if (g_str_equal(topic, "same-hash"))
            describe_same_hash(unit, kernel, lines);
        else if (!g_str_equal(topic, "error"))
            describe_topic(kernel, topic, lines);
        if (lines->len == before)
            g_string_append_printf(lines, "%s: none\n", topic);
    }
    return g_string_free(lines, false);
}

static void check_run(const Unit *unit, const char *plan, const char *checks)
{
    g_auto(Run) run = {0};
    run_read(&run, unit, plan);
    g_autoptr(GError) error = NULL;
    g_autoptr(Kernel) kernel = kernel_parse(unit->bitcode, NULL);
    kernel_choose(kernel, run.signature, &run.plan);
    g_autofree char *found =
        pipeline_run(kernel, run.last_pass, &error)
            ? describe_checked(unit, kernel, checks)
            : g_strdup_printf("error: %s: %s\n", status_name(status_of(error)), error->message);
    if (*checks && (error ? g_pattern_match_simple(checks, found) : g_str_equal(checks, found)))
        return;
    g_test_message("RUN %s\n-- expected:\n%s-- found:\n%s", plan, checks, found);
    g_test_fail();
}

static void test_file(const void *path)
{
    g_autofree char *text = NULL;
    g_assert_true(g_file_get_contents(path, &text, NULL, NULL));
    g_auto(Unit) unit =
        g_str_has_suffix(path, ".ll") ? compile_assembly(text) : compile_opencl(text, "CL2.0", 0);
    g_auto(GStrv) lines = g_strsplit(text, "\n", -1);
    g_autoptr(GString) checks = g_string_new(NULL);
    const char *plan = NULL;
    for (char **line = lines; *line; line++) {
        const char *comment = *line + strspn(*line, "/; ");
        if (g_str_has_prefix(comment, "CHECK ")) {
            g_string_append_printf(checks, "%s\n", comment + strlen("CHECK "));
        } else if (g_str_has_prefix(comment, "RUN ")) {
            if (plan) {
                check_run(&unit, plan, checks->str);
                g_string_truncate(checks, 0);
            }
            plan = comment + strlen("RUN ");
        }
    }
    g_assert_nonnull(plan);
    check_run(&unit, plan, checks->str);
}

void add_case_tests(void)
{
    const char *source = g_getenv("OCLUDE_SOURCE");
    g_autofree char *folder = g_build_filename(source ? source : ".", "tests/passes/cases", NULL);
    g_autoptr(GDir) listing = g_dir_open(folder, 0, NULL);
    if (!listing)
        g_error("there is no %s; run this at the top of the source", folder);
    for (const char *file; (file = g_dir_read_name(listing));) {
        g_autofree char *name = g_strconcat("/cases/", file, NULL);
        if (g_str_has_suffix(file, ".cl") || g_str_has_suffix(file, ".ll"))
            g_test_add_data_func_full(name, g_build_filename(folder, file, NULL), test_file,
                                      g_free);
    }
}
