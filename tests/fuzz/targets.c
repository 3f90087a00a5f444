#include "targets.h"

#include "base/files.h"
#include "batch/dataset.h"
#include "batch/manifest.h"
#include "cli/options.h"
#include "ir/mangle.h"
#include "model/dtype.h"
#include "model/literal.h"
#include "model/npy.h"
#include "profile/describe.h"
#include "report/report.h"
#include "search/fixed.h"
#include "tune/log.h"
#include "tune/record_json.h"
#include "tune/t1.h"
#include "tune/t4.h"
#include "tune/tune.h"
#include "warp/estimate.h"

#include <math.h>
#include <unistd.h>

/* More than one of a fill's vectorised runs. */
#define ELEMENTS 300
#define MOST_COMBINATIONS 2000
#define LOG_RECORDS 8

/* A refusal must have a message, and a success must have none. */
static bool settled(bool is_accepted, GError **error)
{
    g_assert_true(is_accepted ? !*error : *error && *(*error)->message);
    g_assert_true(is_accepted || status_exit_code(status_of(*error)) != 0);
    g_clear_error(error);
    return is_accepted;
}

/* As a new file, since some file systems flush one that is overwritten. */
static const char *saved(const char *path, const GString *text)
{
    unlink(path);
    g_assert_true(file_write(path, text->str, text->len, NULL));
    return path;
}

static void assert_holds(const char *path, const char *text, size_t size)
{
    g_autofree char *found = NULL;
    size_t found_size = 0;
    g_assert_true(g_file_get_contents(path, &found, &found_size, NULL));
    g_assert_cmpmem(found, found_size, text, size);
}

static Type *vector_of(TypeKind kind, size_t size, size_t lanes)
{
    return type_new_sequence(TYPE_VECTOR, type_new(kind, size), lanes);
}

/* struct { char tag; double weight; int2 pair; }, or the union of these. */
static Type *record_of(TypeKind kind)
{
    size_t step = kind == TYPE_STRUCT ? 8 : 0;
    Type *record = type_new(kind, 2 * step + 8);
    type_add_field(record, "tag", 0, type_new(TYPE_INT, 1));
    type_add_field(record, "weight", step, type_new(TYPE_FLOAT, 8));
    type_add_field(record, "pair", 2 * step, vector_of(TYPE_INT, 4, 2));
    return record;
}

/* The arguments b, c, uc and so on, each with a type of its own. */
static const Program *kernel(void)
{
    static Program *program;
    if (program)
        return program;
    const struct {
        const char *name;
        ArgKind kind;
        Type *type;
    } args[] = {
        {"b", ARG_BUFFER, type_new(TYPE_BOOL, 1)},
        {"c", ARG_BUFFER, type_new(TYPE_INT, 1)},
        {"uc", ARG_BUFFER, type_new(TYPE_UINT, 1)},
        {"u", ARG_BUFFER, type_new(TYPE_UINT, 4)},
        {"l", ARG_BUFFER, type_new(TYPE_INT, 8)},
        {"ul", ARG_BUFFER, type_new(TYPE_UINT, 8)},
        {"h", ARG_BUFFER, type_new(TYPE_FLOAT, 2)},
        {"f", ARG_BUFFER, type_new(TYPE_FLOAT, 4)},
        {"d", ARG_BUFFER, type_new(TYPE_FLOAT, 8)},
        {"f3", ARG_BUFFER, vector_of(TYPE_FLOAT, 4, 3)},
        {"s2", ARG_VALUE, vector_of(TYPE_INT, 2, 2)},
        {"record", ARG_BUFFER, record_of(TYPE_STRUCT)},
        {"either", ARG_VALUE, record_of(TYPE_UNION)},
        {"scratch", ARG_LOCAL, type_new(TYPE_INT, 4)},
        {"image", ARG_IMAGE, type_new(TYPE_FLOAT, 4)},
        {"sampler", ARG_SAMPLER, type_new(TYPE_UINT, 4)},
    };
    static Signature signature = {"k"};
    for (size_t i = 0; i < G_N_ELEMENTS(args); i++)
        *list_add(&signature, args) =
            (Arg){(char *)args[i].name, "t", .kind = args[i].kind, .type = args[i].type,
                  .image = args[i].kind == ARG_IMAGE ? &image_shapes[IMAGE_2D] : NULL};
    return program = program_new(signature_number_inputs(&signature), &(Plan){0}, g_new0(Facts, 1));
}

static void assert_npy_survives(const Npy *npy, const Type *type)
{
    g_autoptr(GError) error = NULL;
    size_t count = 0;
    if (!settled(npy_count(npy, type, &count, &error), &error))
        return;
    g_autofree uint8_t *first = g_malloc0(count * type->size);
    g_autofree uint8_t *second = g_malloc0(count * type->size);
    unlink("out.npy");
    g_assert_true(count > 0 && npy_read(npy, type, first, count, NULL) &&
                  npy_write("out.npy", type, (uint64_t[]){count}, 1, first, NULL));
    g_autoptr(Npy) again = npy_open("out.npy", NULL);
    size_t recount = 0;
    g_assert_true(again && npy_count(again, type, &recount, NULL) &&
                  npy_read(again, type, second, count, NULL));
    g_assert_cmpmem(first, count * type->size, second, recount * type->size);
}

/* An input that starts with a brace is a header, and gets a preamble and data. */
static bool fuzz_npy(const GString *input, GError **error)
{
    g_autoptr(GString) file = g_string_new_len(input->str, (gssize)input->len);
    if (*input->str == '{') {
        g_string_prepend_len(file, (const char *)&(uint32_t){input->len}, 4);
        g_string_prepend_len(file, "\x93NUMPY\2\0", 8);
        for (int i = 0; i < ELEMENTS; i++)
            g_string_append_c(file, (char)fill_mix(i));
    }
    g_autoptr(Npy) npy = npy_open(saved("in.npy", file), error);
    if (!npy)
        return false;
    /* The sanitizer does not watch a mapped file. */
    size_t start = (const char *)npy->data - g_mapped_file_get_contents(npy->file);
    g_assert_cmpuint(npy->n_items, <=, (file->len - start) / npy->item->size);
    for (size_t i = 0; i < kernel()->signature->n_args; i++)
        assert_npy_survives(npy, kernel()->signature->args[i].type);
    return true;
}

/* Tells whether all of its fields have names that C allows. */
static bool check_layout(const Type *type)
{
    if (type_is_scalar(type))
        g_assert_nonnull(scalar_name(type));
    if (type->element)
        g_assert_cmpuint(type->size, ==, type->count * type->element->size);
    bool is_plain = !type->element || check_layout(type->element);
    size_t end = 0;
    for (size_t i = 0; i < type->fields->len; i++) {
        const Field *field = type_field(type, i);
        g_assert_cmpuint(field->offset, >=, end);
        end = field->offset + field->type->size;
        is_plain &= check_layout(field->type) && !strchr(field->name, '\'');
    }
    g_assert_true(type->size > 0 && end <= type->size);
    return is_plain;
}

static Type *parse_dtype(const GString *text)
{
    g_autoptr(json_t) descr = literal_parse(text->str, text->len);
    return dtype_from_descr(descr);
}

static bool fuzz_dtype(const GString *input, GError **error)
{
    g_autoptr(Type) type = parse_dtype(input);
    if (!type)
        return fail(error, STATUS_INPUT_ERROR, "no dtype");
    if (!check_layout(type) || type->element)
        return true;
    g_autoptr(GString) descr = g_string_new(NULL);
    g_autoptr(GArray) shape = g_array_new(false, false, sizeof(size_t));
    dtype_append_descr(descr, type, shape);
    g_autoptr(Type) again = parse_dtype(descr);
    g_assert_nonnull(again);
    g_assert_true(type_equal(type, again));
    return true;
}

static FixedArgs *apply_words(const json_t *words, json_t *result, GError **error)
{
    g_autoptr(GPtrArray) values = g_ptr_array_new();
    g_autoptr(GPtrArray) sizes = g_ptr_array_new();
    for (size_t i = 0; i + 1 < json_array_size(words); i += 2) {
        const char *option = json_string_value(json_array_get(words, i));
        if (g_str_has_prefix(option, "--"))
            g_ptr_array_add(g_str_equal(option, "--size") ? sizes : values,
                            (char *)json_string_value(json_array_get(words, i + 1)));
    }
    Job job = {.values = values, .sizes = sizes};
    FixedArgs *fixed = fixed_args_new(&job, kernel(), error);
    if (!fixed)
        return NULL;
    /* In place of the search. */
    for (size_t i = 0; i < kernel()->signature->n_inputs; i++)
        if (!fixed->inputs[i] && !kernel()->inputs[i].leaf->overlaid)
            fixed->launch->fills[i] = fill_constant((Number){0});
    describe_launch(result, &job, kernel(), fixed->launch, &(Doubts){0});
    return fixed;
}

static GBytes *first_elements(const Launch *launch, size_t arg)
{
    size_t size = ELEMENTS * launch_element_size(launch, arg);
    uint8_t *data = g_malloc0(size);
    if (launch->signature->args[arg].leaves->len > 0)
        launch_fill(launch, arg, 0, ELEMENTS, data);
    return g_bytes_new_take(data, size);
}

/* A line is NAME=VALUE, or #NAME=SIZE. What "repeat" then says must give the same arguments. */
static bool fuzz_arguments(const GString *input, GError **error)
{
    g_auto(GStrv) lines = g_strsplit(input->str, "\n", 8);
    g_autoptr(json_t) words = json_array();
    for (char **line = lines; *line; line++) {
        if (!strchr(*line, '='))
            continue;
        json_array_append_new(words, json_string(**line == '#' ? "--size" : "--arg"));
        json_array_append_new(words, json_text(*line + (**line == '#')));
    }
    g_autoptr(json_t) result = json_object();
    g_autoptr(FixedArgs) fixed = apply_words(words, result, error);
    if (!fixed)
        return false;
    g_autoptr(json_t) repeated = json_object();
    g_autoptr(FixedArgs) again = apply_words(json_object_get(result, "repeat"), repeated, error);
    g_assert_no_error(*error);
    for (size_t i = 0; i < kernel()->signature->n_args; i++) {
        g_autoptr(GBytes) first = first_elements(fixed->launch, i);
        g_autoptr(GBytes) second = first_elements(again->launch, i);
        g_assert_true(g_bytes_equal(first, second));
        g_assert_cmpuint(launch_bytes(fixed->launch, i), ==, launch_bytes(again->launch, i));
        g_assert_cmpuint(fixed->launch->bindings[i].sampler, ==,
                         again->launch->bindings[i].sampler);
    }
    return true;
}

static bool fuzz_size(const GString *input, GError **error)
{
    uint64_t size[3];
    uint64_t again[3];
    unsigned dims = size_parse(input->str, size);
    if (!dims)
        return fail(error, STATUS_USAGE, "no size");
    double items = (double)size[0] * (double)size[1] * (double)size[2];
    g_assert_true(dims <= 3 && items >= 1 && items <= MAX_ITEMS);
    g_autofree char *text = size_text(size, dims);
    g_assert_cmpuint(size_parse(text, again), ==, dims);
    g_assert_cmpmem(size, sizeof size, again, sizeof again);
    return true;
}

static bool fuzz_mangled(const GString *input, GError **error)
{
    Demangled call = demangle(input->str);
    g_assert_nonnull(strstr(input->str, call.name));
    if (!call.has_params)
        return fail(error, STATUS_UNSUPPORTED, "no parameters");
    g_assert_cmpuint(call.n_params, <=, MANGLE_MAX_PARAMS);
    for (size_t i = 0; i < call.n_params; i++) {
        unsigned size = call.params[i].size;
        g_assert_true(*call.params[i].type && size <= sizeof(double[16]) && !(size & (size - 1)));
    }
    return true;
}

static bool fuzz_expression(const GString *input, GError **error)
{
    g_autoptr(json_t) names = json_pack("{sisIsfsss[ii]}", "a", 3, "least", (json_int_t)INT64_MIN,
                                        "x", -0.5, "word", "abc", "sizes", 8, 16);
    g_autoptr(json_t) value = expression_value(input->str, names, error);
    if (!value)
        return false;
    /* This may be past a limit, but may not have another value. */
    g_autofree char *wrapped = g_strdup_printf("[(%s) for _ in [0]][-1]", input->str);
    g_autoptr(json_t) again = expression_value(wrapped, names, NULL);
    g_assert_true(!again || json_equal(value, again));
    return true;
}

/* Tries every combination in turn. False when a restriction has no value for one. */
static bool list_allowed(json_t *parameters, size_t combinations, const GPtrArray *restrictions,
                         json_t *allowed)
{
    for (size_t number = 0; number < combinations; number++) {
        g_autoptr(json_t) configuration = json_object();
        size_t stride = combinations;
        const char *name = NULL;
        json_t *values = NULL;
        json_object_foreach (parameters, name, values) {
            stride /= json_array_size(values);
            json_object_set(configuration, name,
                            json_array_get(values, number / stride % json_array_size(values)));
        }
        bool holds = true;
        for (size_t i = 0; i < restrictions->len; i++) {
            g_autoptr(json_t) value = expression_value(restrictions->pdata[i], configuration, NULL);
            if (!value)
                return false;
            holds = holds && value_is_true(value);
        }
        if (holds)
            json_array_append(allowed, configuration);
    }
    return true;
}

/* A line is what --param takes, or ? and what --where takes. */
static bool fuzz_space(const GString *input, GError **error)
{
    g_auto(GStrv) lines = g_strsplit(input->str, "\n", -1);
    g_autoptr(json_t) parameters = json_object();
    g_autoptr(GPtrArray) restrictions = g_ptr_array_new();
    for (char **line = lines; *line; line++) {
        if (**line == '?')
            g_ptr_array_add(restrictions, *line + 1);
        else if (!space_add_parameter(parameters, *line, error))
            return false;
    }
    size_t combinations = 1;
    const char *name = NULL;
    json_t *values = NULL;
    json_object_foreach (parameters, name, values)
        combinations = MIN(combinations * json_array_size(values), MOST_COMBINATIONS);
    if (combinations == MOST_COMBINATIONS || json_object_size(parameters) == 0)
        return true;
    g_autoptr(SearchSpace) space = space_new(parameters, restrictions, error);
    g_autoptr(json_t) allowed = json_array();
    if (!space || !list_allowed(parameters, combinations, restrictions, allowed))
        return space;
    g_assert_cmpuint(space->size, ==, json_array_size(allowed));
    for (size_t i = 0; i < space->size; i++) {
        g_autoptr(json_t) configuration = space_configuration(space, i);
        g_assert_true(json_equal(configuration, json_array_get(allowed, i)));
    }
    return true;
}

static bool note_row(const ManifestRow *row, void *rows, GError **error)
{
    char *command[] = {PACKAGE, "batch", "in.csv", NULL};
    g_auto(Options) batch;
    g_auto(Options) own;
    g_assert_true(options_parse(&batch, 3, command, NULL));
    bool is_valid = options_parse_row(&own, &batch, row->words, error);
    g_strfreev(own.argv);
    g_autofree char *words = g_strjoinv("|", row->words);
    g_assert_true(row->number > 1 && *row->file);
    g_string_append_printf(rows, "%s|%s|%s\n", row->file, row->kernel ? row->kernel : "*", words);
    return is_valid;
}

/* A title, empty rows and a byte order mark change nothing. */
static bool fuzz_manifest(const GString *input, GError **error)
{
    g_autoptr(GString) rows = g_string_new(NULL);
    if (!manifest_read(saved("in.csv", input), note_row, rows, error))
        return false;
    g_autoptr(GString) dressed = file_read_text("in.csv", MAX_MANIFEST_BYTES, NULL);
    g_string_append(g_string_prepend(dressed, "\xef\xbb\xbfKernels\r\n\r\n"), "\n\n");
    g_autoptr(GString) again = g_string_new(NULL);
    manifest_read(saved("in.csv", dressed), note_row, again, error);
    g_assert_no_error(*error);
    g_assert_cmpstr(rows->str, ==, again->str);
    return true;
}

/* The lines that have an end and are not empty. `end` is where the last line with an end stops. */
static size_t count_whole_lines(const GString *text, size_t *end)
{
    size_t count = 0;
    size_t start = g_str_has_prefix(text->str, "\xef\xbb\xbf") ? 3 : 0;
    *end = 0;
    for (size_t at = start; at < text->len; at++) {
        if (text->str[at] != '\n')
            continue;
        count += at - start > strspn(text->str + start, "\r");
        *end = start = at + 1;
    }
    return count;
}

/* Resuming finds each whole row and no other, keeps their bytes, and goes on behind them. */
static bool resume_dataset(const char *path, const GString *input, GError **error)
{
    g_autoptr(RowIndex) index = row_index_new(NULL);
    g_autoptr(Dataset) dataset =
        dataset_open(saved(path, input), dataset_format(path), index, error);
    size_t end = 0;
    size_t lines = count_whole_lines(input, &end);
    if (!dataset || lines > 0)
        assert_holds(path, input->str, input->len);
    if (!dataset)
        return false;
    g_assert_false(g_regex_match_simple("\r[^\r\n]", input->str, G_REGEX_RAW, 0));
    g_assert_cmpuint(index->rows, ==, lines - (lines && dataset_format(path) == DATASET_CSV));
    g_array_unref(row_index_unfinished(index, index->shards));

    size_t inputs = index->id ? index->inputs->len : 1;
    if (index->id && row_index_input(index, inputs - 1)->parts)
        return true;
    RowPlace place = {index->id ? index->id : "h1",
                      "-n 1",
                      inputs - 1,
                      inputs,
                      .parts = 1,
                      .sizes = 1,
                      .shards = 1,
                      .size = "1"};
    g_autoptr(json_t) result = json_pack("{ssss}", "status", "ok", "file", "a \"b\",\n=c.cl");
    g_assert_true(dataset_append(dataset, &place, result, NULL));
    g_autoptr(RowIndex) reread = row_index_new(NULL);
    dataset_read(path, reread, NULL, error);
    g_assert_no_error(*error);
    g_assert_cmpuint(reread->rows, ==, index->rows);
    if (lines > 0 && truncate(path, (off_t)end) == 0)
        assert_holds(path, input->str, end);
    return true;
}

/* What can be resumed can also be resumed when it was cut off anywhere after its first line. */
static bool resume_cut_off(const char *path, const GString *input,
                           bool (*resume)(const char *, const GString *, GError **), GError **error)
{
    if (!resume(path, input, error))
        return false;
    g_autoptr(GString) cut =
        g_string_new_len(input->str, (gssize)(g_string_hash(input) % (input->len + 1)));
    if (count_whole_lines(cut, &(size_t){0}) > 0)
        resume(path, cut, error);
    g_assert_no_error(*error);
    return true;
}

static bool fuzz_csv(const GString *input, GError **error)
{
    return resume_cut_off("rows.csv", input, resume_dataset, error);
}

static bool fuzz_jsonl(const GString *input, GError **error)
{
    return resume_cut_off("rows.jsonl", input, resume_dataset, error);
}

static Journal *open_log(const char *path, GPtrArray **records, GError **error)
{
    *records = records_new(LOG_RECORDS);
    return log_open(path, &(LogHeader){"h1", "k"}, *records, error);
}

static bool resume_log(const char *path, const GString *input, GError **error)
{
    g_autoptr(GPtrArray) records = NULL;
    Journal *log = open_log(saved(path, input), &records, error);
    if (!log) {
        assert_holds(path, input->str, input->len);
        return false;
    }
    g_autoptr(Record) last = record_new(0, json_object());
    last->status = STATUS_CRASH;
    g_assert_true(log_append(log, last, NULL));
    journal_close(log);
    g_autoptr(GPtrArray) again = NULL;
    journal_close(open_log(path, &again, error));
    g_assert_no_error(*error);
    size_t found = 0;
    for (size_t i = 0; i < LOG_RECORDS; i++) {
        const Record *record = records->pdata[i];
        const Record *reread = again->pdata[i];
        g_autoptr(json_t) wanted = i == 0   ? record_to_json(last)
                                   : record ? record_to_json(record)
                                            : NULL;
        g_assert_true(wanted ? reread && json_equal(wanted, reread->stored) : !reread);
        g_assert_true(!record || record->index == i);
        g_assert_cmpfloat(record_time_ms(record), >=, 0);
        found += record != NULL;
    }
    g_assert_cmpuint(found, <, MAX(count_whole_lines(input, &(size_t){0}), 1));
    return true;
}

static bool fuzz_log(const GString *input, GError **error)
{
    return resume_cut_off("log.jsonl", input, resume_log, error);
}

/* A log or T4 results. The best is the optimum, and stays so when it is written as T4. */
static bool fuzz_replay(const GString *input, GError **error)
{
    g_autoptr(json_t) result = json_object();
    if (!tune_replay(&(Job){0}, &(TuneOptions){.replay = saved("stored", input)}, result, error))
        return false;
    g_autoptr(Record) best = record_from_json(json_object_get(result, "best"));
    double best_ms = record_time_ms(best);
    g_assert_true(best_ms >= 0 && best_ms == json_get_number(result, "optimum_ms"));
    g_autoptr(GString) text = g_string_new(NULL);
    report_tuning(text, result, (Style){0});
    report_tuning_page(text, result);
    unlink("t4.json");
    g_autoptr(json_t) again = json_object();
    g_assert_true(t4_write("t4.json", result, NULL));
    tune_replay(&(Job){0}, &(TuneOptions){.replay = "t4.json"}, again, error);
    g_assert_no_error(*error);
    g_assert_cmpuint(json_array_size(json_object_get(again, "results")), ==,
                     json_array_size(json_object_get(result, "results")));
    return true;
}

/* Whatever the file says, it names one source, and no program to run or file to write. */
static bool fuzz_t1(const GString *input, GError **error)
{
    g_autoptr(json_t) warnings = json_array();
    g_autoptr(T1) t1 = t1_read(saved("in.json", input), warnings, error);
    if (!t1)
        return false;
    char *argv[] = {PACKAGE, "tune", "in.json", NULL};
    g_auto(Options) first;
    g_auto(Options) both;
    g_assert_true(options_parse(&first, 3, argv, NULL));
    if (!options_parse_after(&both, &first, t1->words, error))
        return false;
    g_assert_cmpuint(both.job.files->len, ==, 1);
    g_assert_false(both.job.clang || both.output || both.html || both.tune.log);
    return true;
}

static bool fuzz_profile(const GString *input, GError **error)
{
    g_autoptr(Gpu) gpu = gpu_load(saved("in.json", input), error);
    if (!gpu)
        return false;
    g_assert_true(gpu->name && gpu->warp_size >= 1 && gpu->warp_size <= MAX_WARP);
    for (int power = 0; power <= 40; power += 4) {
        double ms = estimate_transfer_ms(gpu, HOST_TO_DEVICE, ldexp(1, power)) +
                    estimate_transfer_ms(gpu, DEVICE_TO_HOST, ldexp(1, power));
        g_assert_true(isfinite(ms) && ms >= 0);
    }
    return true;
}

static const struct {
    const char *name;
    bool (*run)(const GString *input, GError **error);
} targets[] = {
    {"npy", fuzz_npy},     {"dtype", fuzz_dtype},       {"arguments", fuzz_arguments},
    {"size", fuzz_size},   {"mangled", fuzz_mangled},   {"expression", fuzz_expression},
    {"space", fuzz_space}, {"manifest", fuzz_manifest}, {"csv", fuzz_csv},
    {"jsonl", fuzz_jsonl}, {"log", fuzz_log},           {"replay", fuzz_replay},
    {"t1", fuzz_t1},       {"profile", fuzz_profile},
};

/* GLib's own way out is a signal that libFuzzer does not catch. */
static void abort_on_warning(const char *domain G_GNUC_UNUSED, GLogLevelFlags level,
                             const char *message, void *unused G_GNUC_UNUSED)
{
    if (level & (G_LOG_LEVEL_ERROR | G_LOG_LEVEL_CRITICAL | G_LOG_LEVEL_WARNING))
        g_assert_cmpstr(message, ==, NULL);
}

bool fuzz_run(const uint8_t *data, size_t size)
{
    g_log_set_default_handler(abort_on_warning, NULL);
    g_autoptr(GString) input = g_string_new_len((const char *)data, (gssize)size);
    g_autoptr(GError) error = NULL;
    for (size_t i = 0; i < G_N_ELEMENTS(targets); i++)
        if (g_strcmp0(targets[i].name, g_getenv("FUZZ_TARGET")) == 0)
            return settled(targets[i].run(input, &error), &error);
    g_error("FUZZ_TARGET names no target");
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    fuzz_run(data, size);
    return 0;
}
