#include "cli/options.h"

#include "profile/inspect.h"

#include <getopt.h>
#include <inttypes.h>
#include <math.h>

#define MAX_SAMPLES 1000000
#define MAX_SECONDS 1e9
#define DEFAULT_STEPS 200

typedef struct Option Option;

struct Option {
    char letter;
    const char *name;
    const char *value; /* its placeholder; NULL for a switch */
    unsigned commands;
    /* Yields false for a value that is no `value`. */
    bool (*take)(Options *options, const Option *option, const char *text);
    size_t field; /* offset in Options */
    const char *help;
};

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
    options->quarry.dims = take_numbers(text, ",xX", options->quarry.id, 3);
    return options->quarry.dims;
}

static bool take_lines(Options *options, const Option *option G_GNUC_UNUSED, const char *text)
{
    uint64_t lines[2] = {0};
    unsigned count = take_numbers(text, "-:", lines, 2);
    options->quarry.sieve.first_line = lines[0];
    options->quarry.sieve.last_line = lines[count == 2];
    return count && lines[0] > 0 && lines[0] <= lines[count == 2];
}

static int index_in(const char *const *names, const char *text)
{
    for (int i = 0; names[i]; i++)
        if (g_ascii_strcasecmp(names[i], text) == 0)
            return i;
    return -1;
}

static bool take_format(Options *options, const Option *option G_GNUC_UNUSED, const char *text)
{
    int format = index_in((const char *[]){"text", "classic", "json", "csv", NULL}, text);
    options->format = (Format)MAX(format, 0);
    options->format_given = true;
    return format >= 0;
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

#define AT(member) offsetof(Options, member)
#define MEASURE (COMMAND_KERNEL | COMMAND_EXPLAIN)
#define RUN (MEASURE | COMMAND_TRACE)
#define SOURCE (RUN | COMMAND_INSPECT)
#define ALL (SOURCE | COMMAND_DEVICE)

static const Option table[] = {
    {'k', "kernel", "NAME", SOURCE, take_text, AT(job.kernel),
     "the kernel, if the file has several"},
    {'g', "gsize", "X[,Y[,Z]]", RUN, take_global, 0, "global size; 64x64 works too"},
    {'l', "lsize", "X[,Y[,Z]]", RUN, take_local, 0, "local size; chosen for you if left out"},
    {'n', "items", "N", RUN, take_items, 0,
     "about N work-items, shaped to suit the kernel (default 4096)"},
    {0, "pad", NULL, RUN, take_switch, AT(job.pad), "round -g up to a multiple of the local size"},
    {'p', "platform", "INDEX", ALL, take_platform, 0, "the platform"},
    {'d', "device", "DEVICE", ALL, take_text, AT(job.device),
     "an index, gpu, cpu or part of a name (default: the first GPU)"},
    {'O', NULL, "0|1|2|3", SOURCE, take_level, 0,
     "the optimisation level that is counted (default 2)"},
    {'D', NULL, "NAME[=VALUE]", SOURCE, take_definition, AT(job.definitions), "define a macro"},
    {'I', NULL, "FOLDER", SOURCE, take_item, AT(job.include_folders), "look for headers here too"},
    {'c', NULL, "l-OPTION", SOURCE, take_cl_option, 0,
     "a build option; -cl-std= takes CL1.0 to CL3.0 (default CL1.2)"},
    {0, "arg", "NAME=VALUE", RUN, take_setting, AT(job.values),
     "a number, 1,2,3,4, FILE.npy, zeros, ones, iota or random:LO:HI"},
    {0, "size", "NAME=COUNT", RUN, take_setting, AT(job.sizes),
     "elements of a buffer, or WxH[xD] of an image"},
    {0, "seed", "N", RUN, take_number, AT(job.seed), "for the random contents (default 0)"},
    {'i', "inst-counts", NULL, MEASURE, take_switch, AT(job.counts), "only count instructions"},
    {'t', "time-it", NULL, COMMAND_KERNEL, take_switch, AT(job.times), "only measure times"},
    {'s', "samples", "N", MEASURE, take_samples, 0,
     "N samples, each with fresh buffer contents; up to a million"},
    {0, "flush-cache", NULL, MEASURE, take_switch, AT(job.flush_cache),
     "empty the device's caches before each timed launch"},
    {'x', "timeout", "SECONDS", ALL, take_seconds, 0,
     "limit on all the work (default 30; 0 for none)"},
    {0, "unchecked", NULL, MEASURE | COMMAND_INSPECT, take_switch, AT(job.unchecked),
     "no guards and no search"},
    {0, "format", "text|classic|json|csv", ALL, take_format, 0, "what goes to stdout"},
    {0, "save", "FOLDER", RUN, take_text, AT(job.save_folder),
     "write the arguments as .npy files, before and after"},
    {0, "keep", "FOLDER", RUN, take_text, AT(job.keep_folder),
     "write the bitcode, the instrumented source and build logs"},
    {0, "emit", "FORM", COMMAND_INSPECT, take_form, 0,
     "print preprocessed, ast, ir, instrumented or printed"},
    {0, "model", "GPU", COMMAND_EXPLAIN, take_text, AT(model),
     "h100 (the default), wave64, or a device profile"},
    {0, "html", "FILE", COMMAND_EXPLAIN, take_text, AT(html), "write a page too"},
    {0, "compare", "OTHER", COMMAND_EXPLAIN, take_text, AT(compare),
     "a second file or kernel, or options in quotes"},
    {0, "item", "X[,Y[,Z]]", COMMAND_TRACE, take_work_item, 0,
     "the global id to follow (default: the first that faults, or 0)"},
    {0, "lines", "FIRST[-LAST]", COMMAND_TRACE, take_lines, 0,
     "show only the steps on these lines"},
    {0, "limit", "N", COMMAND_TRACE, take_number, AT(quarry.sieve.limit),
     "show at most N steps (default 200; 0 for all)"},
    {0, "list", NULL, COMMAND_DEVICE, take_switch, AT(list), "list all devices, and measure none"},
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
};

#define LONG_ONLY 256

static int key_of(const Option *option)
{
    return option->letter ? option->letter : LONG_ONLY + (int)(option - table);
}

static char *spelling(const Option *option)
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

void options_append_help(GString *out, Command command)
{
    g_string_append(
        out,
        "Usage: oclude FILE... [-k NAME] [-g SIZE]   count a kernel's instructions and time it\n"
        "       oclude inspect FILE...               kernels, arguments and static counts\n"
        "       oclude explain FILE... [--html OUT]  why it costs what it does on a GPU\n"
        "       oclude trace FILE... [--item X,Y]    one work-item, step by step\n"
        "       oclude device [--list]               measure a device, or list them all\n\n"
        "What you leave out, oclude chooses, and checks that the kernel stays in bounds.\n"
        "FILE may be - for the standard input. See also: man oclude\n\n");
    for (const Option *option = table; option < table + G_N_ELEMENTS(table); option++) {
        g_autofree char *left = spelling(option);
        if (option->commands & command)
            g_string_append_printf(out, "  %-31s %s\n", left, option->help);
    }
}

static bool take_option(Options *options, int key, const char *word, GError **error)
{
    const Option *option = table;
    while (option < table + G_N_ELEMENTS(table) && key_of(option) != (key == ':' ? optopt : key))
        option++;
    if (option == table + G_N_ELEMENTS(table) || !(option->commands & options->command))
        return fail(error, STATUS_USAGE, "this command has no option '%s'; see oclude --help",
                    word);
    g_autofree char *usage = spelling(option);
    if (key == ':')
        return fail(error, STATUS_USAGE, "'%s' needs a value: %s", word, usage);
    return option->take(options, option, optarg) ||
           fail(error, STATUS_USAGE, "'%s' is no value for %s (%s)", optarg, usage, option->help);
}

static bool read_words(Options *options, int argc, char **argv, GError **error)
{
    /* '-' hands over file names in their place, and ':' tells a missing value from a wrong option.
     */
    g_autoptr(GString) letters = g_string_new("-:");
    struct option names[G_N_ELEMENTS(table) + 1] = {0};
    size_t n_names = 0;
    for (const Option *option = table; option < table + G_N_ELEMENTS(table); option++) {
        if (option->letter)
            g_string_append_printf(letters, "%c%s", option->letter, option->value ? ":" : "");
        if (option->name)
            names[n_names++] =
                (struct option){option->name, option->value != NULL, NULL, key_of(option)};
    }

    optind = 0; /* starts getopt afresh */
    bool valid = true;
    for (int key = 0, at = 1; (key = getopt_long(argc, argv, letters->str, names, NULL)) != -1;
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

static bool check_sizes(const Job *job, GError **error)
{
    const Geometry *geometry = &job->geometry;
    if (job->items && geometry->dims)
        return fail(error, STATUS_USAGE, "-n and -g both give the size of the launch; use one");
    if (!geometry->dims || !job->local_dims)
        return true;
    g_autofree char *global = size_text(geometry->global, geometry->dims);
    g_autofree char *local = size_text(geometry->local, job->local_dims);
    if (job->local_dims > geometry->dims)
        return fail(error, STATUS_USAGE, "-l %s has more dimensions than -g %s", local, global);
    for (unsigned d = 0; d < geometry->dims; d++)
        if (!job->pad && geometry->global[d] % geometry->local[d] != 0)
            return fail(error, STATUS_USAGE,
                        "-l %s does not divide -g %s; change one, or round -g up with --pad", local,
                        global);
    return true;
}

static void apply_defaults(Options *options)
{
    Job *job = &options->job;
    if (options->command == COMMAND_TRACE) {
        job->level = options->level_given ? job->level : 0;
        job->with_variables = true;
    } else if (!options->classic) {
        if (!job->counts && !job->times)
            job->counts = job->times = true;
    }
    if (!options->classic)
        return;
    job->level = options->level_given ? job->level : 0;
    options->format = options->format_given ? options->format : FORMAT_CLASSIC;
    job->device = job->device ? job->device : "0";
    job->samples = MAX(job->samples, 1);
}

static bool check(const Options *options, GError **error)
{
    const Job *job = &options->job;
    if (options->help || options->version)
        return true;
    if ((options->command != COMMAND_KERNEL && options->format == FORMAT_CSV) ||
        (!(options->command & (COMMAND_KERNEL | COMMAND_DEVICE)) &&
         options->format == FORMAT_CLASSIC))
        return fail(error, STATUS_USAGE, "this command has no such --format; use text or json");
    if (options->command == COMMAND_DEVICE)
        return job->files->len == 0 || fail(error, STATUS_USAGE, "oclude device takes no file");
    if (job->files->len == 0 && !options->clear_cache)
        return fail(
            error, STATUS_USAGE,
            "name a kernel file, as in: oclude kernel.cl -k name -g 1024; see oclude --help");
    return check_sizes(job, error);
}

static GPtrArray *list_new(GDestroyNotify free_item)
{
    return g_ptr_array_new_null_terminated(4, free_item, true);
}

bool options_parse(Options *options, int argc, char **argv, GError **error)
{
    *options = (Options){
        .command = COMMAND_KERNEL,
        .argc = argc,
        .argv = argv,
        .quarry.sieve.limit = DEFAULT_STEPS,
        .job = {.files = list_new(NULL),
                .definitions = list_new(NULL),
                .include_folders = list_new(NULL),
                .cl_options = list_new(g_free),
                .values = list_new(NULL),
                .sizes = list_new(NULL),
                .language = "CL1.2",
                .level = 2,
                .platform = -1,
                .time_limit = DEFAULT_TIME_LIMIT},
    };
    int named =
        argc > 1
            ? index_in((const char *[]){"kernel", "inspect", "device", "explain", "trace", NULL},
                       argv[1])
            : -1;
    if (named >= 0)
        options->command = (Command)(1 << named);
    bool valid = read_words(options, argc - (named >= 0), argv + (named >= 0), error);
    apply_defaults(options);
    return valid && check(options, error);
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
    if (!options_parse(compared, (int)all->len, (char **)all->pdata, error))
        return false;
    Job *job = &compared->job;
    drop_redefined(job->definitions, first->job.definitions->len);
    if (job->files->len > first->job.files->len) {
        g_ptr_array_remove_range(job->files, 0, first->job.files->len);
        job->kernel = job->kernel == first->job.kernel ? NULL : job->kernel;
    }
    job->save_folder = job->save_folder == first->job.save_folder ? NULL : job->save_folder;
    job->keep_folder = job->keep_folder == first->job.keep_folder ? NULL : job->keep_folder;
    return true;
}

void options_clear(Options *options)
{
    const Job *job = &options->job;
    GPtrArray *lists[] = {job->files,      job->definitions, job->include_folders,
                          job->cl_options, job->values,      job->sizes};
    for (size_t i = 0; job->files && i < G_N_ELEMENTS(lists); i++)
        g_ptr_array_unref(lists[i]);
}
