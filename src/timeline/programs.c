/* Each program's builds, and where its source is. */
#include "recording/programs.h"
#include "recording/reasons.h"
#include "timeline/stages.h"

static guint hash_name(const void *name)
{
    return (guint)((const ProgramName *)name)->hash;
}

static gboolean is_same_name(const void *a, const void *b)
{
    return memcmp(a, b, sizeof(ProgramName)) == 0;
}

static void free_summary(void *data)
{
    ProgramSummary *program = data;
    g_ptr_array_unref(program->sources);
    g_ptr_array_unref(program->kernels);
    g_free(program->no_source);
    g_free(program);
}

/* A program's name is a hash over its units' names, so none can lead back to itself. */
static bool add_sources(const char *recording, uint64_t name, GPtrArray *paths, GError **error)
{
    g_auto(StoredProgram) stored = {0};
    if (!stored_program_read(recording, name, &stored, error))
        return false;
    if (stored.source)
        g_ptr_array_add(paths, g_steal_pointer(&stored.source));
    FOR_EACH (unit, &stored, units)
        if (!add_sources(recording, *unit, paths, error))
            return false;
    return true;
}

ProgramSummary *program_summary(const Timeline *timeline, ProgramName name)
{
    return g_hash_table_lookup(timeline->program_of, &name);
}

static ProgramSummary *add_program(Timeline *timeline, ProgramName name)
{
    ProgramSummary *program = program_summary(timeline, name);
    if (program)
        return program;
    program = g_new0(ProgramSummary, 1);
    *program = (ProgramSummary){name, g_ptr_array_new_with_free_func(g_free),
                                g_strdup(reason_for_no_source(&(RecordedKernel){.program = name})),
                                .kernels = g_ptr_array_new()};
    g_autoptr(GError) error = NULL;
    if (!program->no_source &&
        !add_sources(timeline->recording->folder, name.hash, program->sources, &error)) {
        g_ptr_array_set_size(program->sources, 0);
        program->no_source = g_strdelimit(g_strdup(error->message), "\n", ' ');
        program->is_damaged = true;
    }
    g_ptr_array_add(timeline->programs, program);
    g_hash_table_insert(timeline->program_of, &program->name, program);
    return program;
}

static int by_build_time(const void *a, const void *b)
{
    return order_of((*(ProgramSummary *const *)b)->build_ns,
                    (*(ProgramSummary *const *)a)->build_ns);
}

void summarise_programs(Timeline *timeline)
{
    timeline->programs = g_ptr_array_new_with_free_func(free_summary);
    timeline->program_of = g_hash_table_new(hash_name, is_same_name);
    FOR_EACH (build, timeline->recording, builds) {
        ProgramSummary *program = add_program(timeline, build->program);
        program->builds++;
        program->failed_builds += build->has_failed;
        program->binary_builds += build->from_binary;
        program->build_ns += build->end_ns - build->begin_ns;
    }
    FOR_EACH (kernel, timeline->recording, kernels)
        add_program(timeline, kernel->program);
    g_ptr_array_sort(timeline->programs, by_build_time);
}
