#include "cli/options.h"

#include "base/files.h"
#include "batch/dataset.h"
#include "cli/command_table.h"
#include "cli/help.h"
#include "cli/hints.h"
#include "cli/option_table.h"

#include <getopt.h>
#include <sched.h>

#define DEFAULT_STEPS 200
#define DEFAULT_TASKS 8
/* Each has a context, which takes hundreds of megabytes of a GPU. */
#define MOST_DEFAULT_THREADS 8
#define LONG_ONLY 256

static int key_of(const Option *option)
{
    return option->letter ? option->letter : LONG_ONLY + (int)(option - option_table);
}

/* What a Slurm task is run with: all but the options that say where rows and messages go. */
static void pass_to_tasks(Options *options, const Option *option, const char *value)
{
    static const char *const kept_back[] = {"output", "slurm",       "shards", "sbatch",
                                            "format", "clear-cache", NULL};
    if (option->name && g_strv_contains(kept_back, option->name))
        return;
    g_ptr_array_add(options->batch.task_words,
                    option->name ? g_strdup_printf("--%s%s%s", option->name, value ? "=" : "",
                                                   value ? value : "")
                                 : g_strdup_printf("-%c%s", option->letter, value ? value : ""));
}

static bool take_option(Options *options, int key, const char *word, GError **error)
{
    FOR_OPTIONS (option, options->command) {
        if (key_of(option) != (key == ':' ? optopt : key))
            continue;
        g_autofree char *usage = option_spelling(option);
        if (key == ':')
            return fail(error, STATUS_USAGE, "'%s' needs a value: %s", word, usage);
        pass_to_tasks(options, option, option->value ? optarg : NULL);
        return option->take(options, option, optarg) ||
               fail(error, STATUS_USAGE, "'%s' is no value for %s (%s)", optarg, usage,
                    option->help);
    }
    if (options->command == COMMAND_ROW)
        return fail(error, STATUS_USAGE,
                    "a manifest takes options for building and launching, and '%s' is none", word);
    g_autofree char *hint = hint_for_option(options->command, word);
    return fail(error, STATUS_USAGE, "this command has no option '%s'; %s", word, hint);
}

static bool read_words(Options *options, int argc, char **argv, GError **error)
{
    /* '-' hands over file names in their place, and '+' leaves a program its own options. ':' tells
     * a missing value from a wrong option. */
    g_autoptr(GString) letters = g_string_new(options->command == COMMAND_RECORD ? "+:" : "-:");
    g_autoptr(GArray) names = g_array_new(true, true, sizeof(struct option));
    FOR_OPTIONS (option, options->command) {
        if (option->letter)
            g_string_append_printf(letters, "%c%s", option->letter, option->value ? ":" : "");
        if (option->name)
            g_array_append_val(names, ((struct option){option->name, option->value != NULL, NULL,
                                                       key_of(option)}));
    }

    optind = 0; /* starts getopt afresh */
    bool valid = true;
    for (int key = 0, at = 1;
         (key = getopt_long(argc, argv, letters->str, (struct option *)names->data, NULL)) != -1;
         at = optind) {
        /* The original also takes its command after the options. */
        if (key == 1 && options->classic && g_str_equal(optarg, "kernel"))
            continue;
        if (key == 1)
            g_ptr_array_add(options->job.files, optarg);
        else if (!take_option(options, key, argv[at], valid ? error : NULL))
            valid = false;
    }
    for (int i = optind; i < argc; i++)
        g_ptr_array_add(options->job.files, argv[i]);
    return valid;
}

static void apply_batch_defaults(Options *options)
{
    BatchOptions *batch = &options->batch;
    batch->has_default_size = batch->sizes->len == 0;
    if (batch->has_default_size)
        g_array_append_val(batch->sizes, ((Size){.items = DEFAULT_ITEMS, .is_default = true}));
    if (batch->devices->len == 0)
        g_ptr_array_add(batch->devices, NULL);
    batch->tasks = batch->tasks || !batch->slurm ? batch->tasks : DEFAULT_TASKS;
    g_ptr_array_add(batch->task_words, g_strdup("--"));
    for (size_t i = 0; i < options->job.files->len; i++)
        g_ptr_array_add(batch->task_words, g_strdup(options->job.files->pdata[i]));
    cpu_set_t cores;
    uint64_t n_cores = sched_getaffinity(0, sizeof cores, &cores) == 0 ? CPU_COUNT(&cores) : 1;
    options->threads = options->threads ? options->threads : MIN(n_cores, MOST_DEFAULT_THREADS);
}

static void apply_defaults(Options *options)
{
    Job *job = &options->job;
    apply_batch_defaults(options);
    if (!job->level_given &&
        g_ptr_array_find_with_equal_func(job->cl_options, "-cl-opt-disable", g_str_equal, NULL))
        job->level = 0;
    job->skips_checks =
        options->command & (COMMAND_CHECK | COMMAND_TRACE | COMMAND_EXPORT | COMMAND_TUNE);
    if (options->command == COMMAND_CHECK) {
        job->samples = 0;
    } else if (options->command == COMMAND_TRACE) {
        job->level = job->level_given ? job->level : 0;
        job->with_variables = true;
    } else if (!options->classic) {
        if (!job->counts && !job->times)
            job->counts = job->times = true;
    }
    if (!options->classic)
        return;
    job->level = job->level_given ? job->level : 0;
    options->format = options->format_given ? options->format : FORMAT_CLASSIC;
    job->device = job->device ? job->device : "0";
    job->samples = MAX(job->samples, 1);
}

static bool check_batch(const Options *options, GError **error)
{
    const BatchOptions *batch = &options->batch;
    DatasetFormat format = options->output ? dataset_format(options->output) : DATASET_NONE;
    if (options->job.files->len == 0)
        return fail(error, STATUS_USAGE,
                    options->command == COMMAND_MERGE
                        ? "name the shards, or their folder"
                        : "name kernel files, folders or a manifest, as in: oclude batch kernels "
                          "-n 1024,4096 -o rows.csv");
    if (options->output &&
        (format == DATASET_NONE || (format == DATASET_JSON && options->format == FORMAT_CSV)))
        return fail(error, STATUS_USAGE,
                    "-o takes a name that ends in .jsonl or .csv, which decides the format");
    if (batch->slurm && (!options->output || batch->shard_count))
        return fail(error, STATUS_USAGE,
                    "--slurm needs -o, and takes --shards N in place of --shard");
    if (!batch->slurm && (batch->tasks || batch->sbatch->len))
        return fail(error, STATUS_USAGE, "--shards and --sbatch go with --slurm");
    if (options->job.has_graph &&
        (!options->job.counts || options->job.samples || format == DATASET_CSV ||
         (!format && options->format == FORMAT_CSV)))
        return fail(error, STATUS_USAGE,
                    "--graphs needs JSON rows, and goes with neither -t nor -s");
    if (!batch->all_features && options->model)
        return fail(error, STATUS_USAGE, "--model goes with --features all");
    return options->job.counts || !batch->all_features ||
           fail(error, STATUS_USAGE, "--features all needs the counts; leave -t out");
}

static bool check_tune(const Options *options, GError **error)
{
    const TuneOptions *tune = &options->tune;
    const GPtrArray *files = options->job.files;
    if (tune->ranks_by_estimate && (options->output || options->job.unchecked || tune->replay))
        return fail(error, STATUS_USAGE,
                    "--objective estimate goes with neither --unchecked nor --replay, nor with -o, "
                    "since T4 results hold measured times; --log keeps estimates");
    if (tune->strategy == STRATEGY_ESTIMATE &&
        (tune->ranks_by_estimate || options->job.unchecked || tune->replay))
        return fail(error, STATUS_USAGE,
                    "--strategy estimate chooses what to time on a device, so it goes with none of "
                    "--objective estimate, --unchecked and --replay");
    if (tune->replay)
        return files->len + tune->parameters->len + tune->restrictions->len == 0 ||
               fail(error, STATUS_USAGE,
                    "--replay takes its space from the results; leave files, --param and --where "
                    "out");
    if (files->len == 0 ||
        (tune->parameters->len == 0 && !file_has_extension(files->pdata[0], ".json")))
        return fail(error, STATUS_USAGE,
                    "name a T1 file, or a kernel and parameters, as in: oclude tune kernel.cl -g "
                    "4096 --param block_size_x=32,64,128");
    const Job *job = &options->job;
    /* Here -l need not divide -g. */
    return !(job->grid_dims || (job->items && job->geometry.dims)) || job_check_sizes(job, error);
}

static bool check_recording(const Options *options, GError **error)
{
    const GPtrArray *files = options->job.files;
    bool has_recording = false;
    for (size_t i = 0; i < files->len; i++)
        has_recording |= recording_is_at(files->pdata[i]);
    if (has_recording && files->len > 1)
        return fail(error, STATUS_USAGE,
                    "a recording goes with no other file; --source FILE replays it with an edited "
                    "kernel");
    /* A recording that is missing gets the message for that. */
    return has_recording || !(options->replay.has_number || options->replay.source) ||
           (files->len > 0 && !g_file_test(files->pdata[0], G_FILE_TEST_EXISTS)) ||
           fail(error, STATUS_USAGE,
                "--launch and --source go with a recording, as in: oclude run -k name --launch 3");
}

static bool check_compare(const Options *options, GError **error)
{
    const Job *job = &options->job;
    bool has_two =
        job->files->len == 2 ||
        (job->files->len == 1 && (options->compare || (job->kernel && strchr(job->kernel, ','))));
    if (!has_two)
        return fail(error, STATUS_USAGE,
                    "name two versions: two files, or one with -k ONE,OTHER or --b 'OPTIONS'");
    if (g_ptr_array_find_with_equal_func(job->files, "-", g_str_equal, NULL))
        return fail(error, STATUS_USAGE, "oclude compare takes files, and not the standard input");
    if (file_has_extension(job->files->pdata[job->files->len - 1], ".json"))
        return fail(error, STATUS_USAGE, "only the first version can be a stored result");
    return job_check_sizes(job, error);
}

static bool check(const Options *options, GError **error)
{
    const Job *job = &options->job;
    if (options->help || options->version)
        return true;
    /* `--html kernel.cl` is an easy slip. */
    if (options->html &&
        (language_claims_file(options->html) || file_has_extension(options->html, ".h")))
        return fail(error, STATUS_USAGE,
                    "--html takes the name of the page to write, and %s looks like source",
                    options->html);
    if ((options->command & COMMANDS_ON_ONE_KERNEL) && !check_recording(options, error))
        return false;
    if (options->command & (COMMAND_BATCH | COMMAND_MERGE))
        return check_batch(options, error);
    if (options->command == COMMAND_EXPORT && !options->output)
        return fail(error, STATUS_USAGE, "name the folder to write with -o");
    if (options->command == COMMAND_TUNE)
        return check_tune(options, error);
    if (options->command == COMMAND_COMPARE)
        return check_compare(options, error);
    if (options->command == COMMAND_RECORD)
        return job->files->len > 0 ||
               fail(error, STATUS_USAGE,
                    "name a program, as in: oclude record -o run -- ./program its arguments");
    if (options->command == COMMAND_REPORT)
        return job->files->len == 1 ||
               fail(error, STATUS_USAGE, "name one recording, as in: oclude report run");
    if (options->command == COMMAND_DEVICE)
        return job->files->len == 0 || fail(error, STATUS_USAGE, "oclude device takes no file");
    g_autofree char *invocation = help_invocation(options->command);
    if (job->files->len == 0 && !options->clear_cache)
        return fail(error, STATUS_USAGE,
                    "name a kernel file, as in: %s kernel.cl -k name; see %s --help", invocation,
                    invocation);
    return job_check_sizes(job, error);
}

static GPtrArray *list_new(GDestroyNotify free_item)
{
    return g_ptr_array_new_null_terminated(4, free_item, true);
}

static void options_init(Options *options, int argc, char **argv)
{
    *options = (Options){
        .command = COMMAND_KERNEL,
        .argc = argc,
        .argv = argv,
        .record = {.folder = DEFAULT_RECORDING, .budget_bytes = DEFAULT_BUDGET_BYTES},
        .limits = list_new(NULL),
        .trace.filter.limit = DEFAULT_STEPS,
        .tune = {list_new(NULL), list_new(NULL), list_new(NULL), .atol = DEFAULT_ATOL,
                 .rtol = DEFAULT_RTOL},
        .batch = {.sizes = g_array_new(false, false, sizeof(Size)),
                  .devices = list_new(g_free),
                  .sbatch = list_new(NULL),
                  .task_words = list_new(g_free)},
        .job = {.files = list_new(NULL),
                .definitions = list_new(NULL),
                .include_folders = list_new(NULL),
                .preludes = list_new(NULL),
                .declarations = list_new(NULL),
                .omitted_headers = list_new(NULL),
                .cl_options = list_new(g_free),
                .values = list_new(NULL),
                .sizes = list_new(NULL),
                .language = "CL1.2",
                .level = 2,
                .platform = -1,
                .time_limit = DEFAULT_TIME_LIMIT},
    };
}

static bool read_options(Options *options, int argc, char **argv, GError **error)
{
    options_init(options, argc, argv);
    options->help = argc > 1 && g_str_equal(argv[1], "help");
    int skipped = options->help;
    const CommandRow *named = argc > skipped + 1 ? command_named(argv[skipped + 1]) : NULL;
    if (named) {
        options->command = named->command;
        skipped++;
    }
    bool valid = read_words(options, argc - skipped, argv + skipped, error);
    apply_defaults(options);
    return valid;
}

bool options_parse(Options *options, int argc, char **argv, GError **error)
{
    return read_options(options, argc, argv, error) && check(options, error);
}

/* Drops each of the first `count` definitions that a later one repeats, which clang would warn of.
 */
static void drop_redefined(GPtrArray *definitions, size_t count)
{
    for (size_t i = count; i-- > 0;) {
        const char *early = definitions->pdata[i];
        size_t length = strcspn(early, "=");
        bool is_redefined = false;
        for (size_t k = i + 1; k < definitions->len; k++)
            is_redefined |= strcspn(definitions->pdata[k], "=") == length &&
                            strncmp(early, definitions->pdata[k], length) == 0;
        if (is_redefined)
            g_ptr_array_remove_index(definitions, i);
    }
}

bool options_parse_compared(Options *compared, const Options *first, char **words, GError **error)
{
    g_autoptr(GPtrArray) all = g_ptr_array_new_null_terminated(first->argc, NULL, true);
    for (int i = 0; i < first->argc; i++)
        g_ptr_array_add(all, first->argv[i]);
    for (; *words; words++)
        g_ptr_array_add(all, *words);
    /* The first job may be that of a recording by now. */
    g_auto(Options) given;
    if (!options_parse(&given, first->argc, first->argv, error) ||
        !read_options(compared, (int)all->len, (char **)all->pdata, error))
        return false;
    Job *job = &compared->job;
    drop_redefined(job->definitions, given.job.definitions->len);
    if (job->files->len > given.job.files->len) {
        g_ptr_array_remove_range(job->files, 0, given.job.files->len);
        bool keeps_kernel =
            job->kernel != given.job.kernel || recording_is_at(job->files->pdata[0]);
        job->kernel = keeps_kernel ? job->kernel : NULL;
    }
    job->save_folder = job->save_folder == first->job.save_folder ? NULL : job->save_folder;
    job->keep_folder = job->keep_folder == first->job.keep_folder ? NULL : job->keep_folder;
    return check(compared, error);
}

bool options_parse_after(Options *both, const Options *first, char **words, GError **error)
{
    g_autoptr(GPtrArray) all = g_ptr_array_new_null_terminated(first->argc, NULL, true);
    for (int i = 0; i < first->argc; i++) {
        if (first->argv[i] != first->job.files->pdata[0])
            g_ptr_array_add(all, first->argv[i]);
        /* After the program's name and the command's. */
        for (; i == 1 && *words; words++)
            g_ptr_array_add(all, *words);
    }
    return options_parse(both, (int)all->len, (char **)all->pdata, error);
}

bool options_parse_row(Options *row, const Options *batch, char **words, GError **error)
{
    g_autoptr(GStrvBuilder) builder = g_strv_builder_new();
    g_strv_builder_add(builder, PACKAGE);
    g_strv_builder_addv(builder, (const char **)words);
    GStrv argv = g_strv_builder_end(builder);
    options_parse(row, batch->argc, batch->argv, NULL);
    row->argv = argv;
    row->command = COMMAND_ROW;
    g_array_set_size(row->batch.sizes, 0);
    if (!read_words(row, (int)g_strv_length(argv), argv, error))
        return false;
    drop_redefined(row->job.definitions, batch->job.definitions->len);
    row->batch.has_default_size &= row->batch.sizes->len == 0;
    if (row->batch.sizes->len == 0)
        g_array_append_vals(row->batch.sizes, batch->batch.sizes->data, batch->batch.sizes->len);
    size_t n_files = batch->job.files->len;
    bool has_no_file =
        row->job.files->len == n_files ||
        fail(error, STATUS_USAGE, "'%s' is no option", (char *)row->job.files->pdata[n_files]);
    /* A manifest may have thousands of different rows. */
    g_ptr_array_set_size(row->batch.task_words, 0);
    return has_no_file;
}

void options_clear(Options *options)
{
    const Job *job = &options->job;
    GPtrArray *lists[] = {job->files,
                          job->definitions,
                          job->include_folders,
                          job->preludes,
                          job->declarations,
                          job->omitted_headers,
                          job->cl_options,
                          job->values,
                          job->sizes,
                          options->limits,
                          options->batch.devices,
                          options->batch.sbatch,
                          options->batch.task_words,
                          options->tune.parameters,
                          options->tune.restrictions,
                          options->tune.expected};
    if (options->batch.sizes)
        g_array_unref(options->batch.sizes);
    for (size_t i = 0; job->files && i < G_N_ELEMENTS(lists); i++)
        g_ptr_array_unref(lists[i]);
}
