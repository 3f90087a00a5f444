#include "cli/option_table.h"

#include "cli/option_values.h"

#define AT(member) offsetof(Options, member)
// clang-format off
#define AXES(name, member, help) \
    {0, name "-x", "EXPRESSION", COMMAND_TUNE, take_text, AT(tune.member[0]), SETTING_OF_COMMAND, \
     help}, \
    {0, name "-y", "EXPRESSION", COMMAND_TUNE, take_text, AT(tune.member[1]), SETTING_OF_COMMAND, \
     "the same along y"}, \
    {0, name "-z", "EXPRESSION", COMMAND_TUNE, take_text, AT(tune.member[2]), SETTING_OF_COMMAND, \
     "the same along z"}
// clang-format on
#define ONE (COMMAND_KERNEL | COMMAND_CHECK | COMMAND_EXPLAIN | COMMAND_TRACE | COMMAND_EXPORT)
#define MANY (COMMAND_BATCH | COMMAND_ROW)
#define SIZED (ONE | COMMAND_TUNE)
#define RUN (SIZED | MANY)
#define MEASURE (COMMAND_KERNEL | COMMAND_EXPLAIN | COMMAND_BATCH)
#define COMPARE (COMMAND_CHECK | COMMAND_TUNE)
#define BUILD (RUN | COMMAND_INSPECT)
#define SOURCE (BUILD & ~COMMAND_ROW)
#define DEVICE (SOURCE | COMMAND_DEVICE)
#define NO_EFFECT "accepted, and has no effect"
#define ALL (DEVICE | COMMAND_MERGE)

const Option option_table[] = {
    {'k', "kernel", "NAME", SOURCE, take_text, AT(job.kernel), SETTING_SUBJECT,
     "the kernel, if the file has several"},
    {'g', "gsize", "X[,Y[,Z]]", ONE, take_global, 0, SETTING_GLOBAL_SIZE,
     "global size; 64x64 works too"},
    {'g', "gsize", "X[,Y[,Z]]", COMMAND_TUNE, take_global, 0, SETTING_GLOBAL_SIZE,
     "the problem size, which is rounded up to whole work-groups"},
    {'l', "lsize", "X[,Y[,Z]]", RUN, take_local, 0, SETTING_LOCAL_SIZE,
     "local size; chosen for you if left out"},
    {'n', "items", "N", SIZED, take_items, 0, SETTING_GLOBAL_SIZE,
     "about N work-items, shaped to suit the kernel (default 4096)"},
    {'n', "items", "N[,N...]", MANY, take_item_counts, 0, SETTING_OF_COMMAND,
     "a row at about each N work-items (default 4096)"},
    {'g', "gsize", "XxY[,XxY...]", MANY, take_globals, 0, SETTING_OF_COMMAND,
     "a row at each global size; may be repeated"},
    {0, "offset", "X[,Y[,Z]]", RUN, take_offset, 0, SETTING_OFFSET,
     "the first global id, below 2^31 (default 0)"},
    {0, "pad", NULL, RUN, take_switch, AT(job.pad), SETTING_PAD,
     "round -g up to a multiple of the local size"},
    {'p', "platform", "INDEX", DEVICE, take_platform, 0, SETTING_SUBJECT,
     "the platform, as oclude device --list numbers it"},
    {'d', "device", "DEVICE", DEVICE & ~MANY, take_text, AT(job.device), SETTING_SUBJECT,
     "an index, gpu, cpu or part of a name (default: the first GPU)"},
    {'d', "device", "DEVICE[,DEVICE...]", COMMAND_BATCH, take_devices, 0, SETTING_OF_COMMAND,
     "a row on each: an index, gpu, cpu or part of a name"},
    {'O', NULL, "0|1|2|3", BUILD & ~COMMAND_TRACE, take_level, 0, SETTING_LEVEL,
     "the optimisation level that is counted (default 2)"},
    {'O', NULL, "0|1|2|3", COMMAND_TRACE, take_level, 0, SETTING_LEVEL,
     "the optimisation level (default 0; higher ones lose variables)"},
    {'D', NULL, "NAME[=VALUE]", BUILD, take_definition, AT(job.definitions), SETTING_DEFINITIONS,
     "define a macro"},
    {'I', NULL, "FOLDER", BUILD, take_item, AT(job.include_folders), SETTING_INCLUDE_FOLDERS,
     "look for headers here too"},
    {'c', NULL, "l-OPTION", BUILD, take_cl_option, 0, SETTING_CL_OPTIONS,
     "a build option; -cl-std= takes CL1.0 to CL3.0 (default CL1.2)"},
    {0, "arg", "NAME=VALUE", RUN, take_setting, AT(job.values), SETTING_VALUES,
     "a number, 1,2,3,4, FILE.npy, zeros, ones, iota, permutation, random:LO:HI, NULL or "
     "@OTHER[+N]"},
    {0, "size", "NAME=COUNT", RUN, take_setting, AT(job.sizes), SETTING_SIZES,
     "elements of a buffer, or WxH[xD] of an image"},
    {0, "seed", "N", RUN, take_number, AT(job.seed), SETTING_SEED,
     "for the random contents (default 0)"},
    {'i', "inst-counts", NULL, MEASURE, take_switch, AT(job.counts), SETTING_COUNTS_OR_TIMES,
     "only count instructions"},
    {'t', "time-it", NULL, COMMAND_KERNEL | COMMAND_BATCH, take_switch, AT(job.times),
     SETTING_COUNTS_OR_TIMES, "only measure times"},
    {'s', "samples", "N", MEASURE, take_samples, 0, SETTING_SAMPLES,
     "N samples, each with fresh buffer contents; up to a million"},
    {0, "flush-cache", NULL, MEASURE | COMMAND_TUNE, take_switch, AT(job.flush_cache),
     SETTING_FLUSH_CACHE, "empty the device's caches before each timed launch"},
    {'i', "inst-counts", NULL, COMMAND_CHECK, take_switch, AT(ignored), SETTING_NONE, NO_EFFECT},
    {'t', "time-it", NULL, COMMAND_CHECK, take_switch, AT(ignored), SETTING_NONE, NO_EFFECT},
    {'s', "samples", "N", COMMAND_CHECK, take_samples, 0, SETTING_SAMPLES, NO_EFFECT},
    {0, "flush-cache", NULL, COMMAND_CHECK, take_switch, AT(ignored), SETTING_NONE, NO_EFFECT},
    {'x', "timeout", "SECONDS", COMMAND_CHECK, take_seconds, 0, SETTING_TIME_LIMIT,
     "limit on each kernel (default 30; 0 for none)"},
    {'x', "timeout", "SECONDS", DEVICE & ~(MANY | COMMAND_TUNE | COMMAND_CHECK), take_seconds, 0,
     SETTING_TIME_LIMIT, "limit on all the work (default 30; 0 for none)"},
    {'x', "timeout", "SECONDS", MANY, take_seconds, 0, SETTING_TIME_LIMIT,
     "limit on each row (default 30; 0 for none)"},
    {'x', "timeout", "SECONDS", COMMAND_TUNE, take_seconds, 0, SETTING_TIME_LIMIT,
     "limit on each configuration (default 30; 0 for none)"},
    {0, "unchecked", NULL, MEASURE | COMMAND_INSPECT | COMMAND_TUNE, take_switch, AT(job.unchecked),
     SETTING_UNCHECKED, "no guards and no search; give every size and scalar"},
    {0, "format", "text|classic|json|csv", COMMAND_KERNEL, take_format, 0, SETTING_NONE,
     "what goes to stdout"},
    {0, "save", "FOLDER", ONE, take_text, AT(job.save_folder), SETTING_NONE,
     "write the arguments as .npy files, before and after"},
    {0, "keep", "FOLDER", ONE, take_text, AT(job.keep_folder), SETTING_NONE,
     "write the bitcode, the instrumented source and build logs"},
    {0, "emit", "preprocessed|ast|ir|instrumented|printed", COMMAND_INSPECT, take_form, 0,
     SETTING_NONE, "print the code in that form; printed is the IR as OpenCL C"},
    {0, "model", "GPU", COMMAND_EXPLAIN | COMMAND_TUNE | COMMAND_BATCH, take_text, AT(model),
     SETTING_OF_COMMAND, "the GPU to model: h100 (the default), wave64, or a device profile"},
    {0, "html", "PAGE", COMMAND_EXPLAIN | COMMAND_TUNE, take_text, AT(html), SETTING_NONE,
     "also write one self-contained web page"},
    {0, "compare", "OTHER", COMMAND_EXPLAIN, take_text, AT(compare), SETTING_NONE,
     "set a second launch beside it: a file, a kernel, or options in quotes"},
    {0, "item", "X[,Y[,Z]]", COMMAND_TRACE, take_work_item, 0, SETTING_NONE,
     "the global id to follow (default: the first that faults, or 0)"},
    {0, "lines", "FIRST[-LAST]", COMMAND_TRACE, take_lines, 0, SETTING_NONE,
     "show only the steps on these lines"},
    {0, "limit", "N", COMMAND_TRACE, take_number, AT(trace.filter.limit), SETTING_NONE,
     "show at most N steps (default 200; 0 for all)"},
    {'o', "output", "FILE", COMMAND_BATCH | COMMAND_MERGE, take_text, AT(output), SETTING_NONE,
     "write the rows to FILE.jsonl or FILE.csv, not to stdout"},
    {'j', "jobs", "N", COMMAND_BATCH | COMMAND_TUNE, take_threads, 0, SETTING_NONE,
     "compile and check N at once (default: the cores, up to 8)"},
    {0, "features", "basic|all", COMMAND_BATCH, take_features, 0, SETTING_OF_COMMAND,
     "all adds AIWC's features and the warp model's figures"},
    {0, "shard", "I/N", COMMAND_BATCH, take_shard, 0, SETTING_NONE,
     "run only share I of N, counted from 0"},
    {0, "slurm", NULL, COMMAND_BATCH, take_switch, AT(batch.slurm), SETTING_NONE,
     "submit a Slurm job array; run it again to finish and merge"},
    {0, "shards", "N", COMMAND_BATCH, take_tasks, 0, SETTING_NONE,
     "the tasks of that array (default 8)"},
    {0, "sbatch", "OPTIONS", COMMAND_BATCH, take_item, AT(batch.sbatch), SETTING_NONE,
     "for sbatch, in quotes"},
    {0, "partial", NULL, COMMAND_MERGE, take_switch, AT(batch.partial), SETTING_NONE,
     "merge even if rows are missing"},
    {'o', "output", "FOLDER", COMMAND_EXPORT, take_text, AT(output), SETTING_NONE,
     "where to write; it may hold other exported kernels"},
    {0, "to", "c|oclgrind", COMMAND_EXPORT, take_target, 0, SETTING_NONE,
     "a C program (the default), or a .sim file for oclgrind-kernel"},
    {0, "fix-local-size", NULL, COMMAND_EXPORT, take_switch, AT(fix_local_size), SETTING_NONE,
     "write the local size in as reqd_work_group_size"},
    {0, "force", NULL, COMMAND_EXPORT, take_switch, AT(force), SETTING_NONE,
     "replace files that are in the way"},
    {0, "param", "NAME=V1,V2", COMMAND_TUNE, take_setting, AT(tune.parameters), SETTING_OF_COMMAND,
     "a macro and its values; block_size_x, _y and _z also set the local size"},
    {0, "where", "EXPRESSION", COMMAND_TUNE, take_item, AT(tune.restrictions), SETTING_OF_COMMAND,
     "a restriction, as in Python"},
    AXES("grid-div", divisors, "what one work-group covers of -g; by default its block size"),
    AXES("local", local, "the local size, in place of a block size"),
    AXES("global", global, "the global size, in place of -g and a divisor"),
    {0, "strict", NULL, COMMAND_CHECK, take_switch, AT(strict), SETTING_NONE,
     "benign and possible races fail too"},
    {0, "expect", "NAME=FILE.npy", COMPARE, take_setting, AT(tune.expected), SETTING_OF_COMMAND,
     "what a buffer must hold afterwards; or one number"},
    {0, "reference", "EXPRESSION", COMMAND_TUNE, take_text, AT(tune.reference), SETTING_OF_COMMAND,
     "which configuration is right (default: the first that runs)"},
    {0, "atol", "X", COMPARE, take_amount, AT(tune.atol), SETTING_OF_COMMAND,
     "absolute tolerance (default 1e-6)"},
    {0, "rtol", "X", COMPARE, take_amount, AT(tune.rtol), SETTING_OF_COMMAND,
     "relative tolerance (default 1e-5)"},
    {0, "strategy", "exhaustive|random|ils", COMMAND_TUNE, take_strategy, 0, SETTING_NONE,
     "the default is exhaustive, or with a budget ils, a local search"},
    {0, "evaluations", "N[%]", COMMAND_TUNE, take_evaluations, 0, SETTING_NONE,
     "a budget in configurations"},
    {0, "seconds", "N", COMMAND_TUNE, take_amount, AT(tune.seconds), SETTING_NONE,
     "a budget for the search; the fastest are measured after it"},
    {'o', "output", "FILE", COMMAND_TUNE, take_text, AT(output), SETTING_NONE,
     "write the results in the T4 format too"},
    {0, "log", "FILE", COMMAND_TUNE, take_text, AT(tune.log), SETTING_NONE,
     "keep each measurement here, and never repeat one"},
    {0, "replay", "FILE", COMMAND_TUNE, take_text, AT(tune.replay), SETTING_NONE,
     "search a log or T4 results, with no device"},
    {0, "keep", "FOLDER", COMMAND_TUNE, take_text, AT(job.keep_folder), SETTING_NONE,
     "write each configuration's source and build log"},
    {0, "list", NULL, COMMAND_DEVICE, take_switch, AT(list), SETTING_NONE,
     "list all devices, and measure none"},
    {0, "format", "text|classic|json", COMMAND_DEVICE, take_format, 0, SETTING_NONE,
     "json is a device profile"},
    {0, "format", "text|json|csv", COMMAND_BATCH, take_format, 0, SETTING_NONE,
     "of the summary; without -o the rows go to stdout, as JSON lines unless this is csv"},
    {0, "format", "text|json|csv", COMMAND_CHECK, take_format, 0, SETTING_NONE,
     "what goes to stdout"},
    {0, "format", "text|json",
     ALL & ~(COMMAND_KERNEL | COMMAND_CHECK | COMMAND_DEVICE | COMMAND_BATCH), take_format, 0,
     SETTING_NONE, "what goes to stdout"},
    {0, "clang", "PROGRAM", SOURCE, take_text, AT(job.clang), SETTING_CLANG,
     "the clang that writes the bitcode"},
    {0, "clear-cache", NULL, SOURCE, take_switch, AT(clear_cache), SETTING_NONE,
     "empty the cache first"},
    {0, "ignore-cache", NULL, SOURCE, take_switch, AT(job.ignore_cache), SETTING_NONE,
     "compile even if the cache has the kernel"},
    {'f', "file", "FILE", COMMAND_KERNEL, take_classic_file, AT(job.files), SETTING_SUBJECT,
     "behave as the original oclude does"},
    {'m', "fine_mem_handling", NULL, COMMAND_KERNEL, take_switch, AT(transfers), SETTING_NONE,
     "in the classic format, show the bytes transferred"},
    {0, "no-cache-warnings", NULL, COMMAND_KERNEL, take_switch, AT(ignored), SETTING_NONE,
     "accepted for the original's sake"},
    {'v', "verbose", NULL, ALL, take_switch, AT(verbose), SETTING_NONE,
     "name each stage on stderr"},
    {'h', "help", NULL, ALL, take_switch, AT(help), SETTING_NONE, "show this"},
    {0, "version", NULL, ALL, take_switch, AT(version), SETTING_NONE, "show the version"},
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
