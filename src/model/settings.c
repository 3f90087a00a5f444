/* Stored files are recognised by this text, so a new setting must write nothing at its default. */
#include "model/settings.h"

#include "base/files.h"

#include <inttypes.h>

static void append_if(GString *text, bool condition, const char *format, ...) G_GNUC_PRINTF(3, 4);

static void append_if(GString *text, bool condition, const char *format, ...)
{
    va_list args;
    va_start(args, format);
    if (condition)
        g_string_append_vprintf(text, format, args);
    va_end(args);
}

static void append_build_options(GString *text, const char *prefix, const GPtrArray *values)
{
    for (size_t i = 0; i < values->len; i++) {
        g_autofree char *valid = g_utf8_make_valid(values->pdata[i], -1);
        g_string_append_printf(text, " %s%s", prefix, valid);
    }
}

static void append_size(GString *text, const char *option, const uint64_t *size, unsigned dims)
{
    g_autofree char *edges = size_text(size, dims);
    append_if(text, dims, " %s %s", option, edges);
}

static void write_level(GString *text, const Job *job)
{
    g_string_append_printf(text, " -O%d", job->level);
}

static void write_cl_options(GString *text, const Job *job)
{
    g_string_append_printf(text, " -cl-std=%s", job->language);
    append_build_options(text, "", job->cl_options);
}

static void write_definitions(GString *text, const Job *job)
{
    append_build_options(text, "-D", job->definitions);
}

static void write_include_folders(GString *text, const Job *job)
{
    append_build_options(text, "-I", job->include_folders);
}

static void write_local_size(GString *text, const Job *job)
{
    append_size(text, "-l", job->geometry.local, job->local_dims);
}

static void write_pad(GString *text, const Job *job)
{
    append_if(text, job->pad, " --pad");
}

static void write_offset(GString *text, const Job *job)
{
    append_size(text, "--offset", job->geometry.offset, job->offset_dims);
}

static void write_values(GString *text, const Job *job)
{
    for (size_t i = 0; i < job->values->len; i++) {
        const char *value = job->values->pdata[i];
        g_autofree char *digest =
            file_has_extension(value, ".npy") ? file_digest(strchr(value, '=') + 1) : NULL;
        g_string_append_printf(text, " --arg %s", value);
        append_if(text, digest, " (%s)", digest);
    }
}

static void write_sizes(GString *text, const Job *job)
{
    for (size_t i = 0; i < job->sizes->len; i++)
        g_string_append_printf(text, " --size %s", (char *)job->sizes->pdata[i]);
}

static void write_seed(GString *text, const Job *job)
{
    append_if(text, job->seed, " --seed %" PRIu64, job->seed);
}

static void write_counts_or_times(GString *text, const Job *job)
{
    append_if(text, job->counts != job->times, job->counts ? " -i" : " -t");
}

static void write_samples(GString *text, const Job *job)
{
    append_if(text, job->samples, " -s %" PRIu64, job->samples);
}

static void write_flush_cache(GString *text, const Job *job)
{
    append_if(text, job->flush_cache, " --flush-cache");
}

static void write_unchecked(GString *text, const Job *job)
{
    append_if(text, job->unchecked, " --unchecked");
}

static void write_time_limit(GString *text, const Job *job)
{
    append_if(text, job->time_limit_given, " -x %g", job->time_limit);
}

static void write_clang(GString *text, const Job *job)
{
    append_if(text, job->clang, " --clang %s", job->clang);
}

static void write_recorded(GString *text, const Job *job)
{
    if (job->recorded)
        g_string_append_printf(text, " --launch %" PRIu64 " (%s)", job->recorded->number,
                               job->recorded->digest);
}

static void write_language(GString *text, const Job *job)
{
    if (job->source_language)
        g_string_append_printf(text, " --language %s", job->source_language->name);
}

static void write_shared(GString *text, const Job *job)
{
    append_if(text, job->shared_given, " --shared %" PRIu64, job->shared_bytes);
}

static void write_sub_group_size(GString *text, const Job *job)
{
    append_if(text, job->sub_group_size, " --sub-group-size %u", job->sub_group_size);
}

static void write_preludes(GString *text, const Job *job)
{
    append_build_options(text, "--prelude=", job->preludes);
    append_build_options(text, "--declare=", job->declarations);
    append_build_options(text, "--omit-header=", job->omitted_headers);
}

static void write_guess(GString *text, const Job *job)
{
    append_if(text, job->guesses, " --guess");
}

static void write_graphs(GString *text, const Job *job)
{
    append_if(text, job->has_graph, " --graphs");
}

static void write_global_size(GString *text, const Job *job)
{
    append_if(text, job->items, " -n %" PRIu64, job->items);
    append_size(text, "-g", job->geometry.global, job->geometry.dims);
    append_size(text, "--grid", job->grid, job->grid_dims);
}

/* What only changes the compiled kernel reaches the search's key through the kernel's facts. */
static const struct {
    void (*write)(GString *text, const Job *job);
    unsigned affects;
} settings[N_SETTINGS] = {
    [SETTING_LEVEL] = {write_level, AFFECTS_STORED},
    [SETTING_CL_OPTIONS] = {write_cl_options, AFFECTS_STORED | AFFECTS_SEARCH},
    [SETTING_DEFINITIONS] = {write_definitions, AFFECTS_STORED},
    [SETTING_INCLUDE_FOLDERS] = {write_include_folders, AFFECTS_STORED},
    [SETTING_LOCAL_SIZE] = {write_local_size, AFFECTS_STORED | AFFECTS_SEARCH},
    [SETTING_PAD] = {write_pad, AFFECTS_STORED | AFFECTS_SEARCH},
    [SETTING_OFFSET] = {write_offset, AFFECTS_STORED | AFFECTS_SEARCH},
    [SETTING_VALUES] = {write_values, AFFECTS_STORED | AFFECTS_SEARCH},
    [SETTING_SIZES] = {write_sizes, AFFECTS_STORED | AFFECTS_SEARCH},
    [SETTING_SEED] = {write_seed, AFFECTS_STORED | AFFECTS_SEARCH},
    [SETTING_COUNTS_OR_TIMES] = {write_counts_or_times, AFFECTS_STORED},
    [SETTING_SAMPLES] = {write_samples, AFFECTS_STORED},
    [SETTING_FLUSH_CACHE] = {write_flush_cache, AFFECTS_STORED},
    [SETTING_UNCHECKED] = {write_unchecked, AFFECTS_STORED},
    [SETTING_TIME_LIMIT] = {write_time_limit, AFFECTS_STORED | AFFECTS_SEARCH},
    [SETTING_CLANG] = {write_clang, AFFECTS_STORED},
    [SETTING_RECORDED] = {write_recorded, AFFECTS_STORED},
    [SETTING_LANGUAGE] = {write_language, AFFECTS_STORED},
    [SETTING_SHARED] = {write_shared, AFFECTS_STORED | AFFECTS_SEARCH},
    [SETTING_SUB_GROUP_SIZE] = {write_sub_group_size, AFFECTS_STORED | AFFECTS_SEARCH},
    [SETTING_PRELUDES] = {write_preludes, AFFECTS_STORED},
    [SETTING_GUESS] = {write_guess, AFFECTS_STORED},
    [SETTING_GRAPHS] = {write_graphs, AFFECTS_STORED},
    /* Datasets and logs span many sizes, and record those themselves. */
    [SETTING_GLOBAL_SIZE] = {write_global_size, AFFECTS_SEARCH},
};

bool setting_affects(Setting setting, Affects what)
{
    return settings[setting].affects & what;
}

void settings_append(GString *text, const Job *job, Affects what)
{
    g_autoptr(GString) words = g_string_new(NULL);
    for (Setting setting = 0; setting < N_SETTINGS; setting++)
        if (setting_affects(setting, what))
            settings[setting].write(words, job);
    g_string_append(text, words->str + (words->len > 0));
}
