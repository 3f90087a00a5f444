#include "cli/option_values.h"

#include "compare/verdict.h"
#include "model/driver_options.h"
#include "profile/inspect.h"
#include "recording/hash.h"

#define MAX_SAMPLES 1000000
#define MAX_SECONDS 1e9
#define MAX_THREADS 1024

static void *field_of(Options *options, const Option *option)
{
    return (char *)options + option->field;
}

bool take_switch(Options *options, const Option *option, const char *text G_GNUC_UNUSED)
{
    *(bool *)field_of(options, option) = true;
    return true;
}

bool take_text(Options *options, const Option *option, const char *text)
{
    *(const char **)field_of(options, option) = text;
    return *text;
}

bool take_item(Options *options, const Option *option, const char *text)
{
    g_ptr_array_add(*(GPtrArray **)field_of(options, option), (char *)text);
    return *text;
}

bool take_setting(Options *options, const Option *option, const char *text)
{
    const char *equals = strchr(text, '=');
    return equals && equals != text && equals[1] && take_item(options, option, text);
}

/* An #include must be able to spell it. */
bool take_prelude(Options *options, const Option *option, const char *text)
{
    return !strpbrk(text, "\"\r\n") && take_item(options, option, text);
}

bool take_limit(Options *options, const Option *option, const char *text)
{
    return verdict_limit_is_valid(text) && take_item(options, option, text);
}

/* A line break would let the value add lines of its own to the source that the driver gets. */
bool take_definition(Options *options, const Option *option, const char *text)
{
    return !strpbrk(text, "\r\n") && !g_str_has_suffix(text, "\\") && *text != '=' &&
           take_item(options, option, text);
}

bool take_classic_file(Options *options, const Option *option, const char *text)
{
    options->classic = true;
    return take_item(options, option, text);
}

bool take_number(Options *options, const Option *option, const char *text)
{
    return g_ascii_string_to_unsigned(text, 10, 0, UINT64_MAX, field_of(options, option), NULL);
}

bool take_sub_group_size(Options *options, const Option *option G_GNUC_UNUSED, const char *text)
{
    uint64_t size = 0;
    bool is_number = g_ascii_string_to_unsigned(text, 10, 1, MAX_SUB_GROUP_SIZE, &size, NULL);
    options->job.sub_group_size = size;
    return is_number && !(size & (size - 1));
}

bool take_items(Options *options, const Option *option G_GNUC_UNUSED, const char *text)
{
    return g_ascii_string_to_unsigned(text, 10, 1, MAX_ITEMS, &options->job.items, NULL);
}

bool take_samples(Options *options, const Option *option G_GNUC_UNUSED, const char *text)
{
    return g_ascii_string_to_unsigned(text, 10, 0, MAX_SAMPLES, &options->job.samples, NULL);
}

bool take_platform(Options *options, const Option *option G_GNUC_UNUSED, const char *text)
{
    guint64 index = 0;
    bool valid = g_ascii_string_to_unsigned(text, 10, 0, INT_MAX, &index, NULL);
    options->job.platform = (int)index;
    return valid;
}

bool take_global(Options *options, const Option *option G_GNUC_UNUSED, const char *text)
{
    options->job.geometry.dims = size_parse(text, options->job.geometry.global);
    return options->job.geometry.dims;
}

bool take_local(Options *options, const Option *option G_GNUC_UNUSED, const char *text)
{
    options->job.local_dims = size_parse(text, options->job.geometry.local);
    return options->job.local_dims;
}

bool take_grid(Options *options, const Option *option G_GNUC_UNUSED, const char *text)
{
    options->job.grid_dims = size_parse(text, options->job.grid);
    return options->job.grid_dims;
}

bool take_shared(Options *options, const Option *option G_GNUC_UNUSED, const char *text)
{
    options->job.shared_given = true;
    return g_ascii_string_to_unsigned(text, 10, 0, MAX_ITEMS, &options->job.shared_bytes, NULL);
}

bool take_language(Options *options, const Option *option G_GNUC_UNUSED, const char *text)
{
    LanguageId id = LANGUAGE_OPENCL;
    bool is_known = language_named(text, &id);
    options->job.source_language = is_known ? &languages[id] : NULL;
    return is_known;
}

bool take_level(Options *options, const Option *option G_GNUC_UNUSED, const char *text)
{
    options->job.level = *text - '0';
    options->job.level_given = true;
    return *text >= '0' && *text <= '3' && !text[1];
}

bool take_seconds(Options *options, const Option *option G_GNUC_UNUSED, const char *text)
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

bool take_work_item(Options *options, const Option *option G_GNUC_UNUSED, const char *text)
{
    options->trace.dims = take_numbers(text, ",xX", options->trace.id, 3);
    return options->trace.dims;
}

bool take_offset(Options *options, const Option *option G_GNUC_UNUSED, const char *text)
{
    uint64_t *offset = options->job.geometry.offset;
    offset[0] = offset[1] = offset[2] = 0;
    options->job.offset_dims = take_numbers(text, ",xX", offset, 3);
    return options->job.offset_dims && MAX(offset[0], MAX(offset[1], offset[2])) <= MAX_OFFSET;
}

bool take_lines(Options *options, const Option *option G_GNUC_UNUSED, const char *text)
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

bool take_format(Options *options, const Option *option, const char *text)
{
    g_auto(GStrv) offered = g_strsplit(option->value, "|", -1);
    if (index_in((const char *const *)offered, text) < 0)
        return false;
    int format =
        index_in((const char *[]){"text", "classic", "json", "csv", "markdown", NULL}, text);
    options->format = (Format)format;
    options->format_given = true;
    return true;
}

bool take_form(Options *options, const Option *option G_GNUC_UNUSED, const char *text)
{
    int form = index_in(inspect_forms, text);
    options->emit = form >= 0 ? inspect_forms[form] : NULL;
    return options->emit;
}

bool take_warning_option(Options *options G_GNUC_UNUSED, const Option *option, const char *text)
{
    return g_str_equal(text, option->value);
}

/* getopt reads -cl-std=CL2.0 as -c with the value "l-std=CL2.0". */
bool take_cl_option(Options *options, const Option *option G_GNUC_UNUSED, const char *text)
{
    if (!g_str_has_prefix(text, "l-") || strchr(text, ' '))
        return false;
    if (!g_str_has_prefix(text, "l-std=")) {
        g_ptr_array_add(options->job.cl_options, g_strconcat("-c", text, NULL));
        return true;
    }
    const char *language = driver_language(text + strlen("l-std="));
    options->job.language = language ? language : options->job.language;
    options->job.language_given = true;
    return language;
}

static void add_size(Options *options, Size size)
{
    GArray *sizes = options->batch.sizes;
    for (size_t i = 0; i < sizes->len; i++) {
        const Size *other = &g_array_index(sizes, Size, i);
        if (other->items == size.items && other->dims == size.dims &&
            other->is_grid == size.is_grid &&
            memcmp(other->global, size.global, sizeof size.global) == 0)
            return;
    }
    g_array_append_val(sizes, size);
}

bool take_item_counts(Options *options, const Option *option G_GNUC_UNUSED, const char *text)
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
static bool add_shapes(Options *options, const char *text, bool are_grids)
{
    g_auto(GStrv) parts = g_strsplit(text, ",", strpbrk(text, "xX") ? -1 : 1);
    for (char **part = parts; *part; part++) {
        Size size = {.is_grid = are_grids};
        size.dims = size_parse(*part, size.global);
        if (!size.dims)
            return false;
        add_size(options, size);
    }
    return *parts;
}

bool take_globals(Options *options, const Option *option G_GNUC_UNUSED, const char *text)
{
    return add_shapes(options, text, false);
}

bool take_grids(Options *options, const Option *option G_GNUC_UNUSED, const char *text)
{
    return add_shapes(options, text, true);
}

bool take_devices(Options *options, const Option *option G_GNUC_UNUSED, const char *text)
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

bool take_threads(Options *options, const Option *option G_GNUC_UNUSED, const char *text)
{
    return g_ascii_string_to_unsigned(text, 10, 1, MAX_THREADS, &options->threads, NULL);
}

bool take_tasks(Options *options, const Option *option G_GNUC_UNUSED, const char *text)
{
    return g_ascii_string_to_unsigned(text, 10, 1, MAX_SHARDS, &options->batch.tasks, NULL);
}

bool take_shard(Options *options, const Option *option G_GNUC_UNUSED, const char *text)
{
    uint64_t numbers[2] = {0};
    bool valid = take_numbers(text, "/", numbers, 2) == 2;
    options->batch.shard = numbers[0];
    options->batch.shard_count = numbers[1];
    return valid && numbers[0] < numbers[1] && numbers[1] <= MAX_SHARDS;
}

bool take_features(Options *options, const Option *option G_GNUC_UNUSED, const char *text)
{
    int set = index_in((const char *[]){"basic", "all", NULL}, text);
    options->batch.all_features = set == 1;
    return set >= 0;
}

bool take_target(Options *options, const Option *option G_GNUC_UNUSED, const char *text)
{
    int target = index_in((const char *[]){"c", "oclgrind", NULL}, text);
    options->to_oclgrind = target == 1;
    return target >= 0;
}

bool take_amount(Options *options, const Option *option, const char *text)
{
    char *end = NULL;
    double amount = *(double *)field_of(options, option) = g_ascii_strtod(text, &end);
    return end != text && !*end && amount >= 0 && amount <= G_MAXDOUBLE;
}

bool take_objective(Options *options, const Option *option G_GNUC_UNUSED, const char *text)
{
    int objective = index_in((const char *[]){"time", "estimate", NULL}, text);
    options->tune.ranks_by_estimate = objective == 1;
    return objective >= 0;
}

bool take_strategy(Options *options, const Option *option G_GNUC_UNUSED, const char *text)
{
    options->tune.strategy = (Strategy)(STRATEGY_EXHAUSTIVE + index_in(strategy_names, text));
    return options->tune.strategy != STRATEGY_DEFAULT;
}

bool take_evaluations(Options *options, const Option *option G_GNUC_UNUSED, const char *text)
{
    char *end = NULL;
    bool is_share = g_str_has_suffix(text, "%");
    options->tune.fraction = is_share ? g_ascii_strtod(text, &end) / 100 : 0;
    options->tune.evaluations = 0;
    return is_share
               ? g_str_equal(end, "%") && options->tune.fraction > 0 && options->tune.fraction <= 1
               : g_ascii_string_to_unsigned(text, 10, 1, UINT64_MAX, &options->tune.evaluations,
                                            NULL);
}

bool take_launch(Options *options, const Option *option G_GNUC_UNUSED, const char *text)
{
    options->replay.has_number = true;
    return g_ascii_string_to_unsigned(text, 10, 0, INT64_MAX, &options->replay.number, NULL);
}

/* "4096", "200M", "1.5 GiB", "2gb" */
bool take_budget(Options *options, const Option *option G_GNUC_UNUSED, const char *text)
{
    static const char prefixes[] = "kmgt";
    char *end = NULL;
    double bytes = g_ascii_strtod(text, &end);
    const char *unit = end + strspn(end, " ");
    const char *prefix = *unit ? strchr(prefixes, g_ascii_tolower(*unit)) : NULL;
    if (prefix)
        bytes *= (double)(UINT64_C(1024) << 10 * (prefix - prefixes));
    if (end == text || !(bytes >= 0 && bytes < 0x1p60))
        return false;
    options->record.budget_bytes = (uint64_t)bytes;
    return index_in((const char *[]){"", "b", prefix ? "ib" : NULL, NULL}, unit + !!prefix) >= 0;
}

bool take_capture(Options *options, const Option *option G_GNUC_UNUSED, const char *text)
{
    RecordOptions *record = &options->record;
    size_t length = strcspn(text, ":");
    const char *launches = text[length] ? text + length + 1 : NULL;
    uint64_t range[2] = {0, UINT64_MAX};
    unsigned count = launches && g_ascii_strcasecmp(launches, "all") != 0
                         ? take_numbers(launches, "-", range, 2)
                         : 2;
    if (!length || strpbrk(text, ", ") || !count || range[0] > range[count - 1] ||
        record->n_choices == MAX_CAPTURE_CHOICES)
        return false;
    record->choices[record->n_choices++] = (CaptureChoice){kernel_name_hash(text, length), range[0],
                                                           range[count - 1], !launches, text};
    return true;
}
