#include "cli/option_table.h"

#include "profile/inspect.h"

#define MAX_SAMPLES 1000000
#define MAX_SECONDS 1e9
#define MAX_THREADS 1024

static void *field_of(Options *options, const Option *option)
{
    return (char *)options + option->field;
}

static bool take_switch(Options *options, const Option *option, const char *text G_GNUC_UNUSED)
{
    *(bool *)field_of(options, option) = true;
    return true;
}

static bool take_text(Options *options, const Option *option, const char *text)
{
    *(const char **)field_of(options, option) = text;
    return *text;
}

static bool take_item(Options *options, const Option *option, const char *text)
{
    g_ptr_array_add(*(GPtrArray **)field_of(options, option), (char *)text);
    return *text;
}

static bool take_setting(Options *options, const Option *option, const char *text)
{
    const char *equals = strchr(text, '=');
    return equals && equals != text && equals[1] && take_item(options, option, text);
}

/* A line break would let the value add lines of its own to the source that the driver gets. */
static bool take_definition(Options *options, const Option *option, const char *text)
{
    return !strpbrk(text, "\r\n") && !g_str_has_suffix(text, "\\") && *text != '=' &&
           take_item(options, option, text);
}

static bool take_classic_file(Options *options, const Option *option, const char *text)
{
    options->classic = true;
    return take_item(options, option, text);
}

static bool take_number(Options *options, const Option *option, const char *text)
{
    return g_ascii_string_to_unsigned(text, 10, 0, UINT64_MAX, field_of(options, option), NULL);
}

static bool take_items(Options *options, const Option *option G_GNUC_UNUSED, const char *text)
{
    return g_ascii_string_to_unsigned(text, 10, 1, MAX_ITEMS, &options->job.items, NULL);
}

static bool take_samples(Options *options, const Option *option G_GNUC_UNUSED, const char *text)
{
    return g_ascii_string_to_unsigned(text, 10, 0, MAX_SAMPLES, &options->job.samples, NULL);
}

static bool take_platform(Options *options, const Option *option G_GNUC_UNUSED, const char *text)
{
    guint64 index = 0;
    bool valid = g_ascii_string_to_unsigned(text, 10, 0, INT_MAX, &index, NULL);
    options->job.platform = (int)index;
    return valid;
}

static bool take_global(Options *options, const Option *option G_GNUC_UNUSED, const char *text)
{
    options->job.geometry.dims = size_parse(text, options->job.geometry.global);
    return options->job.geometry.dims;
}

static bool take_local(Options *options, const Option *option G_GNUC_UNUSED, const char *text)
{
    options->job.local_dims = size_parse(text, options->job.geometry.local);
    return options->job.local_dims;
}

static bool take_level(Options *options, const Option *option G_GNUC_UNUSED, const char *text)
{
    options->job.level = *text - '0';
    options->level_given = true;
    return *text >= '0' && *text <= '3' && !text[1];
}

static bool take_seconds(Options *options, const Option *option G_GNUC_UNUSED, const char *text)
{
    char *end = NULL;
    options->job.time_limit = g_ascii_strtod(text, &end);
    options->job.time_limit_given = true;
    return end != text && !*end && options->job.time_limit >= 0 &&
           options->job.time_limit <= MAX_SECONDS;
}

static unsigned take_numbers(const char *text, const char *separators, uint64_t *numbers,
                             unsigned most)
{
    g_auto(GStrv) parts = g_strsplit_set(text, separators, -1);
    unsigned count = g_strv_length(parts);
    for (unsigned i = 0; i < count; i++)
        if (i >= most ||
            !g_ascii_string_to_unsigned(g_strstrip(parts[i]), 10, 0, MAX_ITEMS, &numbers[i], NULL))
            return 0;
    return count;
}

static bool take_work_item(Options *options, const Option *option G_GNUC_UNUSED, const char *text)
{
    options->trace.dims = take_numbers(text, ",xX", options->trace.id, 3);
    return options->trace.dims;
}

static bool take_offset(Options *options, const Option *option G_GNUC_UNUSED, const char *text)
{
    uint64_t *offset = options->job.geometry.offset;
    offset[0] = offset[1] = offset[2] = 0;
    options->job.offset_dims = take_numbers(text, ",xX", offset, 3);
    return options->job.offset_dims && MAX(offset[0], MAX(offset[1], offset[2])) <= MAX_OFFSET;
}

static bool take_lines(Options *options, const Option *option G_GNUC_UNUSED, const char *text)
{
    uint64_t lines[2] = {0};
    unsigned count = take_numbers(text, "-:", lines, 2);
    options->trace.filter.first_line = lines[0];
    options->trace.filter.last_line = lines[count == 2];
    return count && lines[0] > 0 && lines[0] <= lines[count == 2];
}

static int index_in(const char *const *names, const char *text)
{
    for (int i = 0; names[i]; i++)
        if (g_ascii_strcasecmp(names[i], text) == 0)
            return i;
    return -1;
}

static bool take_format(Options *options, const Option *option, const char *text)
{
    g_auto(GStrv) offered = g_strsplit(option->value, "|", -1);
    if (index_in((const char *const *)offered, text) < 0)
        return false;
    int format = index_in((const char *[]){"text", "classic", "json", "csv", NULL}, text);
    options->format = (Format)format;
    options->format_given = true;
    return true;
}

static bool take_form(Options *options, const Option *option G_GNUC_UNUSED, const char *text)
{
    int form = index_in(inspect_forms, text);
    options->emit = form >= 0 ? inspect_forms[form] : NULL;
    return options->emit;
}

/* getopt reads -cl-std=CL2.0 as -c with the value "l-std=CL2.0". */
static bool take_cl_option(Options *options, const Option *option G_GNUC_UNUSED, const char *text)
{
    static const char *const languages[] = {"CL1.0", "CL1.1", "CL1.2", "CL2.0", "CL3.0", NULL};
    if (!g_str_has_prefix(text, "l-") || strchr(text, ' '))
        return false;
    if (!g_str_has_prefix(text, "l-std=")) {
        g_ptr_array_add(options->job.cl_options, g_strconcat("-c", text, NULL));
        return true;
    }
    int language = index_in(languages, text + strlen("l-std="));
    options->job.language = languages[MAX(language, 0)];
    return language >= 0;
}

static void add_size(Options *options, Size size)
{
    GArray *sizes = options->batch.sizes;
    for (size_t i = 0; i < sizes->len; i++) {
        const Size *other = &g_array_index(sizes, Size, i);
        if (other->items == size.items && other->dims == size.dims &&
            memcmp(other->global, size.global, sizeof size.global) == 0)
            return;
    }
    g_array_append_val(sizes, size);
}

static bool take_item_counts(Options *options, const Option *option G_GNUC_UNUSED, const char *text)
{
    g_auto(GStrv) parts = g_strsplit(text, ",", -1);
    for (char **part = parts; *part; part++) {
        Size size = {0};
        /* "1,024" is no list. */
        if (*g_strstrip(*part) == '0' ||
            !g_ascii_string_to_unsigned(*part, 10, 1, MAX_ITEMS, &size.items, NULL))
            return false;
        add_size(options, size);
    }
    return *parts;
}

/* Commas part the edges of one size, unless an x does. */
static bool take_globals(Options *options, const Option *option G_GNUC_UNUSED, const char *text)
{
    g_auto(GStrv) parts = g_strsplit(text, ",", strpbrk(text, "xX") ? -1 : 1);
    for (char **part = parts; *part; part++) {
        Size size = {0};
        size.dims = size_parse(*part, size.global);
        if (!size.dims)
            return false;
        add_size(options, size);
    }
    return *parts;
}

static bool take_devices(Options *options, const Option *option G_GNUC_UNUSED, const char *text)
{
    g_auto(GStrv) parts = g_strsplit(text, ",", -1);
    for (char **part = parts; *part; part++) {
        if (!*g_strstrip(*part))
            return false;
        if (!g_ptr_array_find_with_equal_func(options->batch.devices, *part, g_str_equal, NULL))
            g_ptr_array_add(options->batch.devices, g_strdup(*part));
    }
    return *parts;
}

static bool take_threads(Options *options, const Option *option G_GNUC_UNUSED, const char *text)
{
    return g_ascii_string_to_unsigned(text, 10, 1, MAX_THREADS, &options->threads, NULL);
}

static bool take_tasks(Options *options, const Option *option G_GNUC_UNUSED, const char *text)
{
    return g_ascii_string_to_unsigned(text, 10, 1, MAX_SHARDS, &options->batch.tasks, NULL);
}

static bool take_shard(Options *options, const Option *option G_GNUC_UNUSED, const char *text)
{
    uint64_t numbers[2] = {0};
    bool valid = take_numbers(text, "/", numbers, 2) == 2;
    options->batch.shard = numbers[0];
    options->batch.shard_count = numbers[1];
    return valid && numbers[0] < numbers[1] && numbers[1] <= MAX_SHARDS;
}

static bool take_features(Options *options, const Option *option G_GNUC_UNUSED, const char *text)
{
    int set = index_in((const char *[]){"basic", "all", NULL}, text);
    options->batch.all_features = set == 1;
    return set >= 0;
}

static bool take_target(Options *options, const Option *option G_GNUC_UNUSED, const char *text)
{
    int target = index_in((const char *[]){"c", "oclgrind", NULL}, text);
    options->to_oclgrind = target == 1;
    return target >= 0;
}

static bool take_amount(Options *options, const Option *option, const char *text)
{
    char *end = NULL;
    double amount = *(double *)field_of(options, option) = g_ascii_strtod(text, &end);
    return end != text && !*end && amount >= 0 && amount <= G_MAXDOUBLE;
}

static bool take_strategy(Options *options, const Option *option G_GNUC_UNUSED, const char *text)
{
    options->wishes.strategy = (Strategy)(STRATEGY_EXHAUSTIVE + index_in(strategy_names, text));
    return options->wishes.strategy != STRATEGY_DEFAULT;
}

static bool take_evaluations(Options *options, const Option *option G_GNUC_UNUSED, const char *text)
{
    char *end = NULL;
    bool is_share = g_str_has_suffix(text, "%");
    options->wishes.fraction = is_share ? g_ascii_strtod(text, &end) / 100 : 0;
    options->wishes.evaluations = 0;
    return is_share ? g_str_equal(end, "%") && options->wishes.fraction > 0 &&
                          options->wishes.fraction <= 1
                    : g_ascii_string_to_unsigned(text, 10, 1, UINT64_MAX,
                                                 &options->wishes.evaluations, NULL);
}

#define AT(member) offsetof(Options, member)
// clang-format off
#define AXES(name, member, help) \
    {0, name "-x", "EXPRESSION", COMMAND_TUNE, take_text, AT(wishes.member[0]), help}, \
    {0, name "-y", "EXPRESSION", COMMAND_TUNE, take_text, AT(wishes.member[1]), "the same along y"}, \
    {0, name "-z", "EXPRESSION", COMMAND_TUNE, take_text, AT(wishes.member[2]), "the same along z"}
// clang-format on
#define ONE (COMMAND_KERNEL | COMMAND_EXPLAIN | COMMAND_TRACE | COMMAND_EXPORT)
#define MANY (COMMAND_BATCH | COMMAND_ROW)
#define SIZED (ONE | COMMAND_TUNE)
#define RUN (SIZED | MANY)
#define MEASURE (COMMAND_KERNEL | COMMAND_EXPLAIN | COMMAND_BATCH)
#define BUILD (RUN | COMMAND_INSPECT)
#define SOURCE (BUILD & ~COMMAND_ROW)
#define DEVICE (SOURCE | COMMAND_DEVICE)
#define ALL (DEVICE | COMMAND_MERGE)

const Option option_table[] = {
    {'k', "kernel", "NAME", SOURCE, take_text, AT(job.kernel),
     "the kernel, if the file has several"},
    {'g', "gsize", "X[,Y[,Z]]", ONE, take_global, 0, "global size; 64x64 works too"},
    {'g', "gsize", "X[,Y[,Z]]", COMMAND_TUNE, take_global, 0,
     "the problem size, which is rounded up to whole work-groups"},
    {'l', "lsize", "X[,Y[,Z]]", RUN, take_local, 0, "local size; chosen for you if left out"},
    {'n', "items", "N", SIZED, take_items, 0,
     "about N work-items, shaped to suit the kernel (default 4096)"},
    {'n', "items", "N[,N...]", MANY, take_item_counts, 0,
     "a row at about each N work-items (default 4096)"},
    {'g', "gsize", "XxY[,XxY...]", MANY, take_globals, 0,
     "a row at each global size; may be repeated"},
    {0, "offset", "X[,Y[,Z]]", RUN, take_offset, 0, "the first global id, below 2^31 (default 0)"},
    {0, "pad", NULL, RUN, take_switch, AT(job.pad), "round -g up to a multiple of the local size"},
    {'p', "platform", "INDEX", DEVICE, take_platform, 0,
     "the platform, as oclude device --list numbers it"},
    {'d', "device", "DEVICE", DEVICE & ~MANY, take_text, AT(job.device),
     "an index, gpu, cpu or part of a name (default: the first GPU)"},
    {'d', "device", "DEVICE[,DEVICE...]", COMMAND_BATCH, take_devices, 0,
     "a row on each: an index, gpu, cpu or part of a name"},
    {'O', NULL, "0|1|2|3", BUILD & ~COMMAND_TRACE, take_level, 0,
     "the optimisation level that is counted (default 2)"},
    {'O', NULL, "0|1|2|3", COMMAND_TRACE, take_level, 0,
     "the optimisation level (default 0; higher ones lose variables)"},
    {'D', NULL, "NAME[=VALUE]", BUILD, take_definition, AT(job.definitions), "define a macro"},
    {'I', NULL, "FOLDER", BUILD, take_item, AT(job.include_folders), "look for headers here too"},
    {'c', NULL, "l-OPTION", BUILD, take_cl_option, 0,
     "a build option; -cl-std= takes CL1.0 to CL3.0 (default CL1.2)"},
    {0, "arg", "NAME=VALUE", RUN, take_setting, AT(job.values),
     "a number, 1,2,3,4, FILE.npy, zeros, ones, iota, random:LO:HI, NULL or @OTHER[+N]"},
    {0, "size", "NAME=COUNT", RUN, take_setting, AT(job.sizes),
     "elements of a buffer, or WxH[xD] of an image"},
    {0, "seed", "N", RUN, take_number, AT(job.seed), "for the random contents (default 0)"},
    {'i', "inst-counts", NULL, MEASURE, take_switch, AT(job.counts), "only count instructions"},
    {'t', "time-it", NULL, COMMAND_KERNEL | COMMAND_BATCH, take_switch, AT(job.times),
     "only measure times"},
    {'s', "samples", "N", MEASURE, take_samples, 0,
     "N samples, each with fresh buffer contents; up to a million"},
    {0, "flush-cache", NULL, MEASURE | COMMAND_TUNE, take_switch, AT(job.flush_cache),
     "empty the device's caches before each timed launch"},
    {'x', "timeout", "SECONDS", DEVICE & ~(MANY | COMMAND_TUNE), take_seconds, 0,
     "limit on all the work (default 30; 0 for none)"},
    {'x', "timeout", "SECONDS", MANY, take_seconds, 0,
     "limit on each row (default 30; 0 for none)"},
    {'x', "timeout", "SECONDS", COMMAND_TUNE, take_seconds, 0,
     "limit on each configuration (default 30; 0 for none)"},
    {0, "unchecked", NULL, MEASURE | COMMAND_INSPECT | COMMAND_TUNE, take_switch, AT(job.unchecked),
     "no guards and no search; give every size and scalar"},
    {0, "format", "text|classic|json|csv", COMMAND_KERNEL, take_format, 0, "what goes to stdout"},
    {0, "save", "FOLDER", ONE, take_text, AT(job.save_folder),
     "write the arguments as .npy files, before and after"},
    {0, "keep", "FOLDER", ONE, take_text, AT(job.keep_folder),
     "write the bitcode, the instrumented source and build logs"},
    {0, "emit", "preprocessed|ast|ir|instrumented|printed", COMMAND_INSPECT, take_form, 0,
     "print the code in that form; printed is the IR as OpenCL C"},
    {0, "model", "GPU", COMMAND_EXPLAIN | COMMAND_TUNE | COMMAND_BATCH, take_text, AT(model),
     "the GPU to model: h100 (the default), wave64, or a device profile"},
    {0, "html", "PAGE", COMMAND_EXPLAIN | COMMAND_TUNE, take_text, AT(html),
     "also write one self-contained web page"},
    {0, "compare", "OTHER", COMMAND_EXPLAIN, take_text, AT(compare),
     "set a second launch beside it: a file, a kernel, or options in quotes"},
    {0, "item", "X[,Y[,Z]]", COMMAND_TRACE, take_work_item, 0,
     "the global id to follow (default: the first that faults, or 0)"},
    {0, "lines", "FIRST[-LAST]", COMMAND_TRACE, take_lines, 0,
     "show only the steps on these lines"},
    {0, "limit", "N", COMMAND_TRACE, take_number, AT(trace.filter.limit),
     "show at most N steps (default 200; 0 for all)"},
    {'o', "output", "FILE", COMMAND_BATCH | COMMAND_MERGE, take_text, AT(output),
     "write the rows to FILE.jsonl or FILE.csv, not to stdout"},
    {'j', "jobs", "N", COMMAND_BATCH | COMMAND_TUNE, take_threads, 0,
     "compile and check N at once (default: the cores, up to 8)"},
    {0, "features", "basic|all", COMMAND_BATCH, take_features, 0,
     "all adds AIWC's features and the warp model's figures"},
    {0, "shard", "I/N", COMMAND_BATCH, take_shard, 0, "run only share I of N, counted from 0"},
    {0, "slurm", NULL, COMMAND_BATCH, take_switch, AT(batch.slurm),
     "submit a Slurm job array; run it again to finish and merge"},
    {0, "shards", "N", COMMAND_BATCH, take_tasks, 0, "the tasks of that array (default 8)"},
    {0, "sbatch", "OPTIONS", COMMAND_BATCH, take_item, AT(batch.sbatch), "for sbatch, in quotes"},
    {0, "partial", NULL, COMMAND_MERGE, take_switch, AT(batch.partial),
     "merge even if rows are missing"},
    {'o', "output", "FOLDER", COMMAND_EXPORT, take_text, AT(output),
     "where to write; it may hold other exported kernels"},
    {0, "to", "c|oclgrind", COMMAND_EXPORT, take_target, 0,
     "a C program (the default), or a .sim file for oclgrind-kernel"},
    {0, "fix-local-size", NULL, COMMAND_EXPORT, take_switch, AT(fix_local_size),
     "write the local size in as reqd_work_group_size"},
    {0, "force", NULL, COMMAND_EXPORT, take_switch, AT(force), "replace files that are in the way"},
    {0, "param", "NAME=V1,V2", COMMAND_TUNE, take_setting, AT(wishes.parameters),
     "a macro and its values; block_size_x, _y and _z also set the local size"},
    {0, "where", "EXPRESSION", COMMAND_TUNE, take_item, AT(wishes.restrictions),
     "a restriction, as in Python"},
    AXES("grid-div", divisors, "what one work-group covers of -g; by default its block size"),
    AXES("local", local, "the local size, in place of a block size"),
    AXES("global", global, "the global size, in place of -g and a divisor"),
    {0, "expect", "NAME=FILE.npy", COMMAND_TUNE, take_setting, AT(wishes.expected),
     "what a buffer must hold afterwards; or one number"},
    {0, "reference", "EXPRESSION", COMMAND_TUNE, take_text, AT(wishes.reference),
     "which configuration is right (default: the first that runs)"},
    {0, "atol", "X", COMMAND_TUNE, take_amount, AT(wishes.atol),
     "absolute tolerance (default 1e-6)"},
    {0, "rtol", "X", COMMAND_TUNE, take_amount, AT(wishes.rtol),
     "relative tolerance (default 1e-5)"},
    {0, "strategy", "exhaustive|random|ils", COMMAND_TUNE, take_strategy, 0,
     "the default is exhaustive, or with a budget ils, a local search"},
    {0, "evaluations", "N[%]", COMMAND_TUNE, take_evaluations, 0, "a budget in configurations"},
    {0, "seconds", "N", COMMAND_TUNE, take_amount, AT(wishes.seconds),
     "a budget for the search; the leaders are measured after it"},
    {'o', "output", "FILE", COMMAND_TUNE, take_text, AT(output),
     "write the results in the T4 format too"},
    {0, "log", "FILE", COMMAND_TUNE, take_text, AT(wishes.log),
     "keep each measurement here, and never repeat one"},
    {0, "replay", "FILE", COMMAND_TUNE, take_text, AT(wishes.replay),
     "search a log or T4 results, with no device"},
    {0, "keep", "FOLDER", COMMAND_TUNE, take_text, AT(job.keep_folder),
     "write each configuration's source and build log"},
    {0, "list", NULL, COMMAND_DEVICE, take_switch, AT(list), "list all devices, and measure none"},
    {0, "format", "text|classic|json", COMMAND_DEVICE, take_format, 0, "json is a device profile"},
    {0, "format", "text|json|csv", COMMAND_BATCH, take_format, 0,
     "of the summary; without -o the rows go to stdout, as JSON lines unless this is csv"},
    {0, "format", "text|json", ALL & ~(COMMAND_KERNEL | COMMAND_DEVICE | COMMAND_BATCH),
     take_format, 0, "what goes to stdout"},
    {0, "clang", "PROGRAM", SOURCE, take_text, AT(job.clang), "the clang that writes the bitcode"},
    {0, "clear-cache", NULL, SOURCE, take_switch, AT(clear_cache), "empty the cache first"},
    {0, "ignore-cache", NULL, SOURCE, take_switch, AT(job.ignore_cache),
     "compile even if the cache has the kernel"},
    {'f', "file", "FILE", COMMAND_KERNEL, take_classic_file, AT(job.files),
     "behave as the original oclude does"},
    {'m', "fine_mem_handling", NULL, COMMAND_KERNEL, take_switch, AT(transfers),
     "in the classic format, show the bytes transferred"},
    {0, "no-cache-warnings", NULL, COMMAND_KERNEL, take_switch, AT(ignored),
     "accepted for the original's sake"},
    {'v', "verbose", NULL, ALL, take_switch, AT(verbose), "name each stage on stderr"},
    {'h', "help", NULL, ALL, take_switch, AT(help), "show this"},
    {0, "version", NULL, ALL, take_switch, AT(version), "show the version"},
    {0},
};

char *option_spelling(const Option *option)
{
    GString *text = g_string_new(NULL);
    if (option->letter)
        g_string_append_printf(text, "-%c%s", option->letter, option->name ? ", " : "");
    if (option->name)
        g_string_append_printf(text, "--%s", option->name);
    if (option->value)
        g_string_append_printf(text, "%s%s", option->name ? " " : "", option->value);
    return g_string_free(text, false);
}
