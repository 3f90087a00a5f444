/* The finding `rebuilds`. A process needs one build of a program for each of its devices, and only
 * one process needs to build it from source. */
#include "base/units.h"
#include "recording/hash.h"
#include "timeline/hosts.h"
#include "timeline/stages.h"

/* One repeat is often a trial of the device, followed by the real work. */
#define LEAST_REPEATS 2

typedef struct {
    SpanSet time; /* builds on several threads overlap */
    uint64_t count;
    GHashTable *per_program; /* ProgramSummary -> its repeats */
    const ProgramSummary *worst;
    size_t worst_count;
} Repeats;

static size_t count_up(GHashTable *counts, void *key)
{
    size_t count = GPOINTER_TO_SIZE(g_hash_table_lookup(counts, key)) + 1;
    g_hash_table_insert(counts, key, GSIZE_TO_POINTER(count));
    return count;
}

static void add_repeat(const Timeline *timeline, Repeats *repeats, const RecordedBuild *build)
{
    ProgramSummary *program = program_summary(timeline, build->program);
    size_t count = count_up(repeats->per_program, program);
    spans_add(&repeats->time, build->begin_ns, build->end_ns);
    repeats->count++;
    if (count > repeats->worst_count) {
        repeats->worst = program;
        repeats->worst_count = count;
    }
}

static char *program_title(const ProgramSummary *program)
{
    if (program->kernels->len > 0)
        return g_strdup_printf("the program of '%s'", (const char *)program->kernels->pdata[0]);
    return g_strdup_printf("the program %s", short_hash_name(program->name.hash).text);
}

/* Frees the repeats. */
static void tell(Timeline *timeline, Repeats *repeats, const char *builder, const char *remedy)
{
    int64_t ns = spans_merge(&repeats->time);
    if (repeats->count >= LEAST_REPEATS && is_worth_telling(timeline, ns)) {
        g_autofree char *title = program_title(repeats->worst);
        GString *message = g_string_new(NULL);
        g_string_printf(message,
                        "%s went into %s builds of what %s had built before: %s was built %s times",
                        in_time(in_ms(ns)).text, grouped(repeats->count).text, builder, title,
                        grouped(repeats->worst->builds).text);
        unsigned others = g_hash_table_size(repeats->per_program) - 1;
        if (others > 0)
            g_string_append_printf(message, ", and %u other program%s more than once", others,
                                   others == 1 ? "" : "s");
        *list_add(timeline, findings) =
            (HostFinding){"rebuilds", g_string_free(message, false), g_strdup(remedy), true, ns};
    }
    spans_clear(&repeats->time);
    g_hash_table_unref(repeats->per_program);
}

void find_rebuilds(Timeline *timeline)
{
    const Recording *recording = timeline->recording;
    g_autofree ProcessDevices *devices = devices_of_processes(recording);
    g_autoptr(GHashTable) counts = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    Repeats within = {.per_program = g_hash_table_new(NULL, NULL)};
    Repeats across = {.per_program = g_hash_table_new(NULL, NULL)};
    FOR_EACH (build, recording, builds) {
        if (build->has_failed || build->program.origin == ORIGIN_UNKNOWN || !build->program.hash)
            continue;
        g_autofree char *subject =
            g_strdup_printf("%s %d", short_hash_name(build->program.hash).text, build->step);
        ProcessDevices used = devices[build->process];
        size_t in_process = count_up(counts, g_strdup_printf("%s in %u", subject, build->process));
        if (in_process > MAX(used.count, 1))
            add_repeat(timeline, &within, build);
        else if (in_process == 1 && !build->from_binary &&
                 count_up(counts, g_strdup_printf("%s on %u", subject, used.last)) > 1)
            add_repeat(timeline, &across, build);
    }
    tell(timeline, &within, "the same process",
         "Build each program once, and keep it and its context for as long as they are needed.");
    g_autofree char *remedy = g_strconcat(
        "Do the work in one process, or store the program's binary (CL_PROGRAM_BINARIES) and load "
        "it with clCreateProgramWithBinary. Loading takes back a part of the saving.",
        recording->manifest.times_only ? NULL
                                       : " pyopencl and OpenCV do so by themselves, but not while "
                                         "they are recorded without --times-only.",
        NULL);
    tell(timeline, &across, "another process", remedy);
}
