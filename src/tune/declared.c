#include "tune/declared.h"

#include <inttypes.h>

#define warn(warnings, ...) g_ptr_array_add(warnings, g_strdup_printf(__VA_ARGS__))

static const struct {
    const char *name; /* a vector has its number of lanes after it */
    TypeKind kind;
    size_t size;
} scalars[] = {
    {"bool", TYPE_BOOL, 1},   {"int8", TYPE_INT, 1},    {"uint8", TYPE_UINT, 1},
    {"int16", TYPE_INT, 2},   {"uint16", TYPE_UINT, 2}, {"int32", TYPE_INT, 4},
    {"uint32", TYPE_UINT, 4}, {"int64", TYPE_INT, 8},   {"uint64", TYPE_UINT, 8},
    {"half", TYPE_FLOAT, 2},  {"float", TYPE_FLOAT, 4}, {"double", TYPE_FLOAT, 8},
};

/* Returns its number of lanes; 0 for a name that is none of T1's scalars and vectors. */
static unsigned parse_type(const char *name, Type *scalar)
{
    for (size_t i = 0; i < G_N_ELEMENTS(scalars); i++)
        for (unsigned lanes = 1; lanes <= (scalars[i].kind == TYPE_FLOAT ? 16 : 1); lanes *= 2) {
            g_autofree char *vector = g_strdup_printf("%s%u", scalars[i].name, lanes);
            if (g_str_equal(name, lanes == 1 ? scalars[i].name : vector)) {
                *scalar = (Type){scalars[i].kind, scalars[i].size};
                return lanes;
            }
        }
    return 0;
}

/* A name may go on with a field. SIZE_MAX if the kernel has no such argument. */
static size_t find_named(const Signature *signature, const char *name)
{
    for (size_t i = 0; name && i < signature->n_args; i++)
        if (strcspn(name, ".") == strlen(signature->args[i].name) &&
            g_str_has_prefix(name, signature->args[i].name))
            return i;
    return SIZE_MAX;
}

static bool is_parameter(const T1Argument *argument, const Signature *signature)
{
    return !signature_language(signature)->launches_grids ||
           !(g_str_equal(argument->memory, "Symbol") || g_str_equal(argument->memory, "Local"));
}

/* Among the file's first `end` arguments. */
static size_t count_declared(const T1 *t1, const Signature *signature, size_t end)
{
    size_t count = 0;
    for (size_t i = 0; i < end; i++)
        count += is_parameter(&t1->arguments[i], signature);
    return count;
}

/* They come before a kernel's other arguments. */
static size_t count_parameters(const Signature *signature)
{
    size_t count = 0;
    FOR_EACH (arg, signature, args)
        count += arg->origin == ARG_OF_PARAMETER;
    return count;
}

/* SIZE_MAX if the kernel uses no variable of that name. */
static size_t find_variable(const Signature *signature, const char *name)
{
    size_t index = find_named(signature, name);
    return index != SIZE_MAX && signature->args[index].origin == ARG_OF_VARIABLE ? index : SIZE_MAX;
}

static bool goes_by_name(const T1 *t1, const Signature *signature)
{
    FOR_EACH (argument, t1, arguments)
        if (is_parameter(argument, signature) &&
            find_named(signature, argument->name) >= count_parameters(signature))
            return false;
    return true;
}

/* The kernel's argument for the file's; SIZE_MAX for a variable or shared memory that it lacks. */
static size_t find_argument(const T1 *t1, const Signature *signature, size_t index)
{
    const T1Argument *argument = &t1->arguments[index];
    if (is_parameter(argument, signature))
        return goes_by_name(t1, signature) ? find_named(signature, argument->name)
                                           : count_declared(t1, signature, index);
    if (g_str_equal(argument->memory, "Symbol"))
        return find_variable(signature, argument->name);
    const Arg *shared = signature_dynamic_shared(signature);
    return shared ? (size_t)(shared - signature->args) : SIZE_MAX;
}

static void rename_setting(GPtrArray *settings, size_t at, const char *name)
{
    g_autofree char *old = settings->pdata[at];
    settings->pdata[at] = g_strconcat(name, strchr(old, '='), NULL);
}

static bool suits_memory(const T1Argument *argument, const Arg *arg)
{
    if (g_str_equal(argument->memory, "Scalar"))
        return arg->kind == ARG_VALUE || arg->kind == ARG_SAMPLER;
    return g_str_equal(argument->memory, "Local") ? arg->kind == ARG_LOCAL
                                                  : arg_is_transferred(arg);
}

static bool holds_only(const Arg *arg, const Type *scalar)
{
    g_autoptr(GArray) leaves = type_leaves(arg->type, false);
    for (size_t i = 0; i < leaves->len; i++) {
        const Leaf *leaf = &g_array_index(leaves, Leaf, i);
        /* No kernel takes a bool, so a host passes one for a char. */
        if (!leaf->overlaid && (leaf->scalar->size != scalar->size ||
                                (leaf->scalar->kind != scalar->kind && scalar->kind != TYPE_BOOL)))
            return false;
    }
    return true;
}

/* Returns the bytes of one element of its Size; 0 where the kernel's own type decides. */
static uint64_t check_type(const T1Argument *argument, const Arg *arg, GPtrArray *warnings)
{
    if (!argument->type || arg->kind >= ARG_IMAGE ||
        (argument->name && strchr(argument->name, '.') && !argument->has_size))
        return 0;
    if (g_str_equal(argument->type, "custom"))
        return argument->type_size;
    Type scalar = {0};
    unsigned lanes = parse_type(argument->type, &scalar);
    if (lanes == 0)
        warn(warnings, "T1 has no Type %s, so '%s' goes by the kernel's %s", argument->type,
             arg->name, arg->type_name);
    else if ((!holds_only(arg, &scalar) && !strstr(arg->type_name, "void")) ||
             (arg->kind == ARG_VALUE && lanes * scalar.size != arg->type->size))
        warn(warnings,
             "the T1 file gives '%s' the Type %s, and the kernel takes %s; oclude fills it in the "
             "kernel's type, where another tuner would pass other bytes",
             arg->name, argument->type, arg->type_name);
    return lanes * scalar.size;
}

static bool count_in_elements(GPtrArray *sizes, size_t at, uint64_t unit, const Arg *arg,
                              GError **error)
{
    uint64_t size[3];
    if (!unit || arg->kind == ARG_VALUE || unit == arg->type->size ||
        !size_parse(strchr(sizes->pdata[at], '=') + 1, size))
        return true;
    uint64_t bytes = 0;
    if (!g_uint64_checked_mul(&bytes, volume(size), unit) || bytes < arg->type->size)
        return fail(error, STATUS_INPUT_ERROR,
                    "the Size of '%s' is too large, or less than one element of %s", arg->name,
                    arg->type_name);
    g_free(sizes->pdata[at]);
    sizes->pdata[at] = g_strdup_printf("%s=%" PRIu64, arg->name, bytes / arg->type->size);
    return true;
}

/* Where an argument's own --arg and --size are in the job's lists. */
typedef struct {
    size_t value;
    size_t size;
} Cursor;

/* A variable has the size that the source declares, and what the kernel lacks needs nothing. */
static bool fit_other(const T1Argument *argument, const Arg *arg, ConfiguredJob *job, Cursor *at,
                      GError **error)
{
    if (argument->has_value && arg)
        at->value++;
    else if (argument->has_value)
        g_ptr_array_remove_index(job->values, at->value);
    if (!argument->has_size)
        return true;
    if (!arg || arg->origin == ARG_OF_VARIABLE) {
        g_ptr_array_remove_index(job->sizes, at->size);
        return true;
    }
    rename_setting(job->sizes, at->size, arg->name);
    g_autoptr(GPtrArray) unsaid = g_ptr_array_new_with_free_func(g_free);
    return count_in_elements(job->sizes, at->size++, check_type(argument, arg, unsaid), arg, error);
}

static void copy_to_symbol(const T1Argument *argument, const Signature *signature,
                           GPtrArray *values, Cursor *at)
{
    if (!argument->is_also_symbol || find_variable(signature, argument->name) == SIZE_MAX)
        return;
    const char *setting = values->pdata[at->value - 1];
    g_ptr_array_insert(values, (int)at->value++,
                       g_strconcat(argument->name, strchr(setting, '='), NULL));
}

bool declared_fit(const T1 *t1, const Signature *signature, ConfiguredJob *job, GPtrArray *warnings,
                  GError **error)
{
    bool by_name = goes_by_name(t1, signature);
    size_t n_declared = count_declared(t1, signature, t1->n_arguments);
    bool is_complete = n_declared == count_parameters(signature);
    if (!by_name && !is_complete)
        return fail(error, STATUS_INPUT_ERROR,
                    "the T1 file has %zu Arguments, and '%s' takes %zu; list them all in order, or "
                    "give each the Name that it has in the kernel",
                    n_declared, signature->name, count_parameters(signature));
    /* The file's words come before those of the command line. */
    Cursor at = {0};
    for (size_t i = 0; i < t1->n_arguments; i++) {
        const T1Argument *argument = &t1->arguments[i];
        size_t index = find_argument(t1, signature, i);
        if (!is_parameter(argument, signature)) {
            if (!fit_other(argument, index == SIZE_MAX ? NULL : &signature->args[index], job, &at,
                           error))
                return false;
            continue;
        }
        const Arg *arg = &signature->args[index];
        size_t named = find_named(signature, argument->name);
        size_t position = count_declared(t1, signature, i);
        if (is_complete && named < n_declared && named != position)
            warn(warnings,
                 "'%s' is argument %zu in the T1 file and %zu in the kernel; oclude goes by its %s",
                 argument->name, position + 1, named + 1, by_name ? "name" : "position");
        if (!by_name && !suits_memory(argument, arg))
            return fail(error, STATUS_INPUT_ERROR,
                        "argument %zu of the T1 file is a %s, and that of the kernel is %s %s",
                        i + 1, argument->memory, arg->type_name, arg->name);
        if (!by_name && argument->has_value)
            rename_setting(job->values, at.value, arg->name);
        if (!by_name && argument->has_size)
            rename_setting(job->sizes, at.size, arg->name);
        at.value += argument->has_value;
        if (argument->has_value)
            copy_to_symbol(argument, signature, job->values, &at);
        uint64_t unit = check_type(argument, arg, warnings);
        if (argument->has_size && !count_in_elements(job->sizes, at.size++, unit, arg, error))
            return false;
    }
    return true;
}

/* In the kernel. A target that is none of the file's arguments has the kernel's name already. */
static const char *name_of_target(const T1 *t1, const Signature *signature, const char *target)
{
    for (size_t i = 0; !goes_by_name(t1, signature) && i < t1->n_arguments; i++) {
        size_t index = find_argument(t1, signature, i);
        if (g_strcmp0(t1->arguments[i].name, target) == 0 && index < signature->n_args)
            return signature->args[index].name;
    }
    return target;
}

bool declared_expect(const TuneOptions *options, Launch *launch, OutputCheck *check, GError **error)
{
    const T1 *t1 = options->t1;
    const Signature *signature = launch->signature;
    g_autoptr(GPtrArray) settings = g_ptr_array_new_with_free_func(g_free);
    for (size_t i = 0; i < options->expected->len; i++) {
        g_ptr_array_add(settings, g_strdup(options->expected->pdata[i]));
        if (t1 && i < t1->n_outputs)
            rename_setting(settings, i, name_of_target(t1, signature, t1->outputs[i].target));
    }
    if (!expect_read(&(Expected){settings, options->atol, options->rtol}, launch, check, error))
        return false;
    /* A tolerance on the command line takes the place of the file's methods. */
    if (!t1 || options->atol != t1->atol || options->rtol != t1->rtol)
        return true;
    FOR_EACH (output, t1, outputs) {
        size_t arg = find_named(signature, name_of_target(t1, signature, output->target));
        if (arg != SIZE_MAX)
            check->outputs[arg].tolerance = output->tolerance;
    }
    return true;
}
