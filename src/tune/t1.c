#include "tune/t1.h"

#include "base/files.h"
#include "model/language.h"
#include "session/expect.h"
#include "tune/space.h"

/* KTT's default, and the difference that it always allows in a relative comparison. */
#define USUAL_THRESHOLD 1e-4

typedef struct {
    const char *folder;
    const json_t *kernel;
    json_t *names; /* for sizes: ProblemSize, and each parameter as the list of its values */
    GPtrArray *words;
    json_t *warnings;
    T1 *t1;
} Reader;

#define add(reader, ...) g_ptr_array_add((reader)->words, g_strdup_printf(__VA_ARGS__))

static char *path_of(const Reader *reader, const char *name)
{
    g_autofree char *beside = g_build_filename(reader->folder, name, NULL);
    bool is_beside = !g_path_is_absolute(name) && (g_file_test(beside, G_FILE_TEST_EXISTS) ||
                                                   !g_file_test(name, G_FILE_TEST_EXISTS));
    return g_strdup(is_beside ? beside : name);
}

static bool read_space(const Reader *reader, const json_t *space, GError **error)
{
    size_t i = 0;
    json_t *item = NULL;
    json_array_foreach (json_object_get(space, "TuningParameters"), i, item) {
        const char *name = json_get_text(item, "Name");
        const char *text = json_get_text(item, "Values");
        if (!name || !text)
            return fail(error, STATUS_INPUT_ERROR,
                        "each of the TuningParameters needs a Name and a string of Values");
        json_t *values = space_check_name(name, error) ? expression_value(text, NULL, error) : NULL;
        if (!values)
            return false;
        add(reader, json_is_array(values) ? "--param=%s=list(%s)" : "--param=%s=[%s]", name, text);
        json_object_set_new(reader->names, name, values);
    }
    json_array_foreach (json_object_get(space, "Conditions"), i, item) {
        if (!json_get_text(item, "Expression"))
            return fail(error, STATUS_INPUT_ERROR, "each of the Conditions needs an Expression");
        add(reader, "--where=%s", json_get_text(item, "Expression"));
    }
    return true;
}

static char *joined(const json_t *list, const char *before, const char *between, const char *after)
{
    GString *text = g_string_new(NULL);
    for (size_t i = 0; i < MAX(json_array_size(list), 1); i++) {
        g_autofree char *item =
            space_value_text(json_is_array(list) ? json_array_get(list, i) : list);
        g_string_append_printf(text, "%s%s%s%s", i ? between : "", before, item, after);
    }
    return g_string_free(text, false);
}

/* Kernel Tuner's files have a ProblemSize with divisors, and it goes by those. */
static void read_sizes(const Reader *reader, const Language *language)
{
    const json_t *problem = json_object_get(reader->kernel, "ProblemSize");
    const char *type = json_get_text(reader->kernel, "GlobalSizeType");
    bool has_grid = type ? !g_str_equal(type, "OpenCL") : language->launches_grids;
    int64_t shared_bytes = json_get_int(reader->kernel, "SharedMemory");
    if (language->launches_grids && shared_bytes > 0)
        add(reader, "--shared=%" G_GINT64_FORMAT, shared_bytes);
    g_autofree char *extents = problem ? joined(problem, "", "x", "") : NULL;
    if (problem)
        add(reader, "--gsize=%s", extents);
    for (const char *axis = "XYZ"; *axis; axis++) {
        char key[] = "GridDiv?";
        key[strlen("GridDiv")] = *axis;
        const json_t *divisors = json_object_get(reader->kernel, key);
        const char *local =
            json_get_text(json_object_get(reader->kernel, "LocalSize"), key + strlen("GridDiv"));
        const char *global =
            json_get_text(json_object_get(reader->kernel, "GlobalSize"), key + strlen("GridDiv"));
        bool counts_groups = has_grid && local;
        g_autofree char *product = joined(divisors, "(", " * ", ")");
        if (local)
            add(reader, "--local-%c=%s", g_ascii_tolower(*axis), local);
        if (problem && json_array_size(divisors))
            add(reader, "--grid-div-%c=%s", g_ascii_tolower(*axis), product);
        else if (!problem && global && !g_str_equal(global, "1"))
            add(reader, "--global-%c=(%s) * (%s)", g_ascii_tolower(*axis), global,
                counts_groups ? local : "1");
    }
}

/* What --arg or --expect takes; NULL, with no error, leaves it to the search. */
static char *contents_of(const Reader *reader, const json_t *argument, GError **error)
{
    const char *fill = json_get_text(argument, "FillType");
    const char *source = json_get_text(argument, "DataSource");
    const json_t *value = json_object_get(argument, "FillValue");
    if (source && file_has_extension(source, ".npy"))
        return path_of(reader, source);
    if (fill && !g_str_equal(fill, "Constant") && !g_str_equal(fill, "Random"))
        error_set(error, STATUS_UNSUPPORTED, NULL, 0,
                  "oclude has no FillType %s; name a .npy file as the DataSource", fill);
    if (!json_is_number(value) && g_strcmp0(fill, "Constant") == 0)
        json_array_append_new(
            reader->warnings,
            json_sprintf("an argument is Constant but has no FillValue, so oclude "
                         "chooses its contents"));
    if (!json_is_number(value) || (fill && !g_str_equal(fill, "Constant")))
        return NULL;
    double number = json_number_value(value);
    bool is_whole = json_is_real(value) && number > -0x1p53 && number < 0x1p53 &&
                    number == (double)(int64_t)number;
    return is_whole ? g_strdup_printf("%.0f", number) : space_value_text(value);
}

/* Where an argument has no name that an option can hold, declared.h puts the kernel's there. */
static const char *word_for(const char *name)
{
    return name && *name && !strchr(name, '=') ? name : "unnamed";
}

static bool read_argument(const Reader *reader, const json_t *argument, GError **error)
{
    const char *name = json_get_text(argument, "Name");
    const json_t *size = json_object_get(argument, "Size");
    const char *memory = json_get_text(argument, "MemoryType");
    if (!memory)
        return fail(error, STATUS_INPUT_ERROR, "each of the Arguments needs a MemoryType");
    T1Argument *declared = list_add(reader->t1, arguments);
    *declared = (T1Argument){g_strdup(name), g_strdup(json_get_text(argument, "Type")),
                             g_strdup(memory), MAX(json_get_int(argument, "TypeSize"), 0)};
    declared->is_also_symbol = g_strcmp0(json_get_text(argument, "MemType"), "Constant") == 0;
    name = word_for(name);
    bool is_local = g_str_equal(memory, "Local");
    if (size && !g_str_equal(memory, "Scalar")) {
        g_autoptr(json_t) count =
            json_is_string(size) && !is_local
                ? expression_value(json_string_value(size), reader->names, error)
                : json_deep_copy(size);
        if (!count)
            return false;
        g_autofree char *text = space_value_text(count);
        add(reader, "--size=%s=%s", name, text);
        declared->has_size = true;
    }
    g_autofree char *contents = is_local ? NULL : contents_of(reader, argument, error);
    if (contents)
        add(reader, "--arg=%s=%s", name, contents);
    declared->has_value = contents;
    return !*error;
}

/* The methods are KTT's. A file that names neither one nor a threshold gets our own defaults. */
static Tolerance read_tolerance(const Reader *reader, const json_t *reference)
{
    const char *method = json_get_text(reference, "ValidationMethod");
    const json_t *given = json_object_get(reference, "ValidationThreshold");
    double threshold = json_is_number(given) ? json_number_value(given) : USUAL_THRESHOLD;
    bool is_relative = g_strcmp0(method, "SideBySideRelativeComparison") == 0;
    if (json_is_number(given)) {
        reader->t1->atol = is_relative ? 0 : threshold;
        reader->t1->rtol = is_relative ? threshold : 0;
        add(reader, "--atol=%.17g", reader->t1->atol);
        add(reader, "--rtol=%.17g", reader->t1->rtol);
    } else if (!method) {
        return (Tolerance){TOLERATE_EACH, DEFAULT_ATOL, DEFAULT_RTOL};
    }
    if (is_relative)
        return (Tolerance){TOLERATE_EITHER, USUAL_THRESHOLD, threshold};
    if (g_strcmp0(method, "AbsoluteDifference") == 0)
        return (Tolerance){TOLERATE_SUM, threshold};
    if (method && !g_str_equal(method, "SideBySideComparison"))
        json_array_append_new(
            reader->warnings,
            json_sprintf("SideBySideComparison stands in for the ValidationMethod %s", method));
    return (Tolerance){TOLERATE_EITHER, threshold};
}

static bool read_expected(const Reader *reader, const json_t *reference, GError **error)
{
    const char *target = json_get_text(reference, "TargetName");
    g_autofree char *contents = contents_of(reader, reference, error);
    if (!contents || !target)
        return !*error &&
               fail(error, STATUS_UNSUPPORTED,
                    "ReferenceArguments need a TargetName, and a constant or a .npy file");
    add(reader, "--expect=%s=%s", word_for(target), contents);
    Tolerance tolerance = read_tolerance(reader, reference);
    *list_add(reader->t1, outputs) = (T1Output){g_strdup(target), tolerance};
    return true;
}

static bool read_options(const Reader *reader, GError **error)
{
    size_t i = 0;
    json_t *item = NULL;
    json_array_foreach (json_object_get(reader->kernel, "CompilerOptions"), i, item) {
        const char *option = json_string_value(item);
        g_auto(GStrv) words = NULL;
        if (!option || !g_shell_parse_argv(option, NULL, &words, NULL))
            continue;
        for (char **word = words; *word; word++) {
            bool is_split = (g_str_equal(*word, "-D") || g_str_equal(*word, "-I")) && word[1];
            g_autofree char *whole = g_strconcat(word[0], is_split ? word[1] : NULL, NULL);
            g_autofree char *folder =
                g_str_has_prefix(whole, "-I") ? path_of(reader, whole + 2) : NULL;
            word += is_split;
            if (!g_regex_match_simple("^-([DI].|O[0-3]$|cl-)", whole, 0, 0))
                json_array_append_new(reader->warnings,
                                      json_sprintf("the compiler option %s is ignored", whole));
            else
                add(reader, "%s%s", folder ? "-I" : whole, folder ? folder : "");
        }
    }
    json_array_foreach (json_object_get(reader->kernel, "Arguments"), i, item)
        if (!read_argument(reader, item, error))
            return false;
    json_array_foreach (json_object_get(reader->kernel, "ReferenceArguments"), i, item)
        if (!read_expected(reader, item, error))
            return false;
    return true;
}

static void read_search(const Reader *reader, const json_t *t1)
{
    const char *name = json_string_value(json_find(t1, "Search.Name"));
    bool is_random = name && g_regex_match_simple("^random", name, G_REGEX_CASELESS, 0);
    bool is_exhaustive = name && g_regex_match_simple("^(brute|exhaustive|deterministic)", name,
                                                      G_REGEX_CASELESS, 0);
    if (name)
        add(reader, "--strategy=%s", is_random ? "random" : is_exhaustive ? "exhaustive" : "ils");
    if (name && !is_random && !is_exhaustive && !strstr(name, "ils"))
        json_array_append_new(reader->warnings,
                              json_sprintf("ils stands in for the strategy %s", name));
    size_t i = 0;
    json_t *budget = NULL;
    json_array_foreach (json_object_get(t1, "Budget"), i, budget) {
        const char *type = json_get_text(budget, "Type");
        double value = json_get_number(budget, "BudgetValue");
        if (g_strcmp0(type, "ConfigurationFraction") == 0)
            add(reader, "--evaluations=%.17g%%", 100 * value);
        else
            add(reader, "--%s=%.17g",
                g_strcmp0(type, "TuningDuration") == 0 ? "seconds" : "evaluations", value);
    }
    /* A device's name in a file is mostly that of its author's. */
    const json_t *platform = json_find(reader->kernel, "Device.PlatformId");
    const json_t *device = json_find(reader->kernel, "Device.DeviceId");
    if (json_is_number(platform))
        add(reader, "--platform=%g", json_number_value(platform));
    if (json_is_number(device))
        add(reader, "--device=%g", json_number_value(device));
}

/* Takes the quotes off numbers, at any depth. Anything else in their place would pass for zero. */
static bool unquote_numbers(json_t *json, GError **error)
{
    static const char *const keys[] = {
        "FillValue", "ValidationThreshold", "BudgetValue", "PlatformId", "DeviceId", NULL};
    for (size_t i = 0; i < json_array_size(json); i++)
        if (!unquote_numbers(json_array_get(json, i), error))
            return false;
    const char *key = NULL;
    json_t *value = NULL;
    json_object_foreach (json, key, value) {
        if (!g_strv_contains(keys, key) || json_is_number(value) || json_is_null(value)) {
            if (!unquote_numbers(value, error))
                return false;
            continue;
        }
        g_autoptr(json_t) number = json_loads(json_string_value(value), JSON_DECODE_ANY, NULL);
        if (!json_is_number(number))
            return fail(error, STATUS_INPUT_ERROR, "a %s must be a number", key);
        json_object_set(json, key, number);
    }
    return true;
}

static bool read_all(const Reader *reader, const json_t *t1, GError **error)
{
    const char *file = json_get_text(reader->kernel, "KernelFile");
    const char *name = json_get_text(reader->kernel, "KernelName");
    const char *language = json_get_text(reader->kernel, "Language");
    if (!file || !name || !language || !json_find(t1, "ConfigurationSpace.TuningParameters") ||
        !json_is_string(json_find(reader->kernel, "GlobalSize.X")) ||
        !json_is_string(json_find(reader->kernel, "LocalSize.X")))
        return fail(error, STATUS_INPUT_ERROR,
                    "a T1 file needs TuningParameters, a KernelFile, a KernelName, a Language, and "
                    "a GlobalSize and a LocalSize with a string as X");
    LanguageId id = LANGUAGE_OPENCL;
    if (!language_named(language, &id))
        return fail(error, STATUS_UNSUPPORTED,
                    "the kernel is in %s, and oclude runs OpenCL and CUDA", language);
    g_autofree char *path = path_of(reader, file);
    add(reader, "%s%s", *path == '-' ? "./" : "", path);
    add(reader, "--kernel=%s", name);
    if (language_of_file(path) != id)
        add(reader, "--language=%s", languages[id].name);
    json_object_set(reader->names, "ProblemSize", json_object_get(reader->kernel, "ProblemSize"));
    read_sizes(reader, &languages[id]);
    read_search(reader, t1);
    return read_space(reader, json_object_get(t1, "ConfigurationSpace"), error) &&
           read_options(reader, error);
}

T1 *t1_read(const char *path, json_t *warnings, GError **error)
{
    g_autoptr(json_t) json = json_read_file(path, MAX_T1_BYTES, error);
    if (!json)
        return NULL;
    g_autofree char *folder = g_path_get_dirname(path);
    g_autoptr(json_t) names = json_object();
    g_autoptr(GPtrArray) words = g_ptr_array_new_null_terminated(1, g_free, true);
    g_autoptr(T1) t1 = g_memdup2(&(T1){.atol = DEFAULT_ATOL, .rtol = DEFAULT_RTOL}, sizeof(T1));
    Reader reader = {folder, json_object_get(json, "KernelSpecification"), names, words, warnings,
                     t1};
    if (!unquote_numbers(json, error) || !read_all(&reader, json, error)) {
        g_prefix_error(error, "%s: ", path);
        return NULL;
    }
    t1->words = (GStrv)g_ptr_array_steal(words, NULL);
    return g_steal_pointer(&t1);
}

void t1_free(T1 *t1)
{
    if (!t1)
        return;
    FOR_EACH (argument, t1, arguments) {
        g_free(argument->name);
        g_free(argument->type);
        g_free(argument->memory);
    }
    FOR_EACH (output, t1, outputs)
        g_free(output->target);
    g_free(t1->arguments);
    g_free(t1->outputs);
    g_strfreev(t1->words);
    g_free(t1);
}
