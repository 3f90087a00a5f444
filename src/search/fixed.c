#include "search/fixed.h"

#include "base/files.h"
#include "model/dtype.h"
#include "model/npy.h"
#include "search/recorded.h"

#include <inttypes.h>

void fixed_args_free(FixedArgs *fixed)
{
    if (!fixed)
        return;
    launch_free(fixed->launch);
    g_free(fixed->inputs);
    g_free(fixed);
}

/* One NAME[.FIELD]=VALUE. */
typedef struct {
    FixedArgs *fixed;
    const Program *program;
    size_t index;
    const Arg *arg;
    Binding *binding;
    const char *path;
    const char *value;
} Setting;

static bool find_index(const Signature *signature, const char *name, size_t length, size_t *index,
                       GError **error)
{
    g_autoptr(GString) names = g_string_new(NULL);
    for (*index = 0; *index < signature->n_args; ++*index) {
        const char *declared = signature->args[*index].name;
        if (strlen(declared) == length && strncmp(declared, name, length) == 0)
            return true;
        g_string_append_printf(names, "%s%s", *index ? ", " : "", declared);
    }
    return fail(error, STATUS_INPUT_ERROR, "'%s' has no argument '%.*s'; it takes: %s",
                signature->name, (int)length, name, names->len ? names->str : "none");
}

static bool find_argument(Setting *setting, const char *name, GError **error)
{
    const Signature *signature = setting->program->signature;
    size_t length = strcspn(name, ".");
    /* What a member points at is an argument with a dot in its name. */
    FOR_EACH (arg, signature, args)
        if (g_str_has_prefix(name, arg->name) && strchr(".", name[strlen(arg->name)]))
            length = MAX(length, strlen(arg->name));
    if (!find_index(signature, name, length, &setting->index, error))
        return false;
    setting->arg = &signature->args[setting->index];
    setting->binding = &setting->fixed->launch->bindings[setting->index];
    setting->path = name + length;
    setting->binding->from_user = true;
    return true;
}

static bool set_size(Setting *setting, const uint64_t size[3], GError **error)
{
    Binding *binding = setting->binding;
    if (setting->arg->length && size[0] != setting->arg->length)
        return fail(error, STATUS_INPUT_ERROR,
                    "the source declares '%s' with %" PRIu64 " elements, not %" PRIu64,
                    setting->arg->name, setting->arg->length, size[0]);
    if (binding->is_sized && binding->file && !binding->is_recorded &&
        memcmp(binding->extent, size, sizeof binding->extent) != 0) {
        g_autofree char *held =
            size_text(binding->extent, setting->arg->image ? setting->arg->image->axes : 1);
        return fail(error, STATUS_INPUT_ERROR, "%s has the size %s; leave --size out",
                    binding->file, held);
    }
    memcpy(binding->extent, size, sizeof binding->extent);
    binding->capacity = size[0];
    setting->binding->is_sized = true;
    return true;
}

static bool apply_size(Setting *setting, GError **error)
{
    const Arg *arg = setting->arg;
    uint64_t size[3];
    if (arg->kind == ARG_VALUE || arg->kind == ARG_SAMPLER || *setting->path)
        return fail(error, STATUS_INPUT_ERROR,
                    say_for(setting->program->signature,
                            "only buffers and images have a size; give a value with --arg"));
    const Launch *launch = setting->fixed->launch;
    if (launch_is_null(launch, setting->index))
        return fail(error, STATUS_INPUT_ERROR, "'%s' is NULL, and has no size", arg->name);
    if (!launch_owns(launch, setting->index))
        return fail(error, STATUS_INPUT_ERROR, "'%s' ends where '%s' does; give that one a size",
                    arg->name, launch->signature->args[setting->binding->buffer].name);
    unsigned axes = size_parse(setting->value, size);
    if (arg->image && axes != arg->image->axes)
        return fail(error, STATUS_INPUT_ERROR, "an %s_t takes %u numbers, as in 640x480",
                    arg->image->name, arg->image->axes);
    if (axes == 0)
        return fail(error, STATUS_INPUT_ERROR, "the size is a number of elements, from 1 to 2^40");
    return set_size(setting, arg->image ? size : (uint64_t[]){volume(size), 1, 1}, error);
}

/* An array of shape (height, width) or (height, width, channels). */
static bool take_image_shape(Setting *setting, const Npy *npy, uint64_t size[3], GError **error)
{
    unsigned axes = setting->arg->image->axes;
    const size_t *shape = (const size_t *)npy->shape->data;
    size_t channels = npy->shape->len == axes + 1 ? shape[axes] : npy->shape->len == axes;
    TypeKind pixels = program_pixels(setting->program, setting->index);
    ImageFormat format;
    if (!image_format_holding(npy->item, channels, pixels, &format)) {
        g_autofree char *held = dtype_text(npy->item);
        return fail(
            error, STATUS_INPUT_ERROR,
            "%s holds %s in %u axes, but the kernel takes an %s_t of %s pixels: %u axes, and "
            "maybe one more for 1, 2 or 4 channels",
            npy->path, held, npy->shape->len, setting->arg->image->name,
            scalar_name(&(Type){.kind = pixels, .size = 4}), axes);
    }
    /* An order that the user named, such as BGRA, stands if it has as many channels. */
    ImageFormat named = {setting->binding->format.order, format.channel};
    setting->binding->format =
        image_format_size(named) == image_format_size(format) ? named : format;
    for (unsigned axis = 0; axis < axes; axis++)
        size[axis] = shape[axes - 1 - axis];
    return true;
}

static bool take_sampler(Setting *setting, const char *text, GError **error)
{
    unsigned *bits = &setting->binding->sampler;
    if (!sampler_parse(text, bits, error))
        return false;
    if ((*bits & SAMPLER_ADDRESS_MASK) >= SAMPLER_REPEAT && !(*bits & SAMPLER_NORMALIZED))
        return fail(error, STATUS_INPUT_ERROR,
                    "a repeating sampler needs CLK_NORMALIZED_COORDS_TRUE");
    return true;
}

static bool take_sampler_file(Setting *setting, const Npy *npy, GError **error)
{
    g_autoptr(Type) word = type_new(TYPE_UINT, sizeof(unsigned));
    unsigned bits = 0;
    if (!npy_read(npy, word, (uint8_t *)&bits, 1, error))
        return false;
    g_autofree char *text = sampler_text(bits);
    return take_sampler(setting, text, error);
}

static void drop_base(Binding *binding)
{
    g_clear_pointer(&binding->file, g_free);
    g_clear_pointer(&binding->value, g_bytes_unref);
    binding->is_recorded = false;
}

static bool apply_file(Setting *setting, GError **error)
{
    const Arg *arg = setting->arg;
    if (*setting->path)
        return fail(error, STATUS_INPUT_ERROR, "a file gives a whole argument, not one field");
    g_autoptr(Npy) npy = npy_open(setting->value, error);
    uint64_t size[3] = {1, 1, 1};
    if (!npy || (arg->image && !take_image_shape(setting, npy, size, error)))
        return false;
    if (arg->kind == ARG_SAMPLER)
        return take_sampler_file(setting, npy, error);

    g_autoptr(Type) type = launch_element_type(setting->fixed->launch, setting->index);
    size_t count = 0;
    if (!npy_count(npy, type, &count, error))
        return false;
    if (arg->kind == ARG_VALUE && count != 1)
        return fail(error, STATUS_INPUT_ERROR, "%s holds %zu values, and the kernel takes one",
                    npy->path, count);
    drop_base(setting->binding);
    if (!set_size(setting, arg->image ? size : (uint64_t[]){count, 1, 1}, error))
        return false;
    setting->binding->file = g_strdup(setting->value);
    for (size_t input = arg->first_input; input < arg->first_input + arg->leaves->len; input++) {
        setting->fixed->launch->fills[input] = (Fill){FILL_NONE};
        setting->fixed->inputs[input] = true;
    }
    return true;
}

static bool leaf_is_meant(const Leaf *leaf, const char *path)
{
    size_t length = strlen(path);
    if (strncmp(leaf->path, path, length) != 0)
        return false;
    return leaf->path[length] == '\0' || (leaf->path[length] == '.' && !leaf->overlaid);
}

static bool fail_field(const Setting *setting, const GArray *leaves, GError **error)
{
    g_autoptr(GString) names = g_string_new(NULL);
    for (size_t i = 0; i < leaves->len; i++)
        g_string_append_printf(names, "%s%s%s", i ? ", " : "", setting->arg->name,
                               g_array_index(leaves, Leaf, i).path);
    return fail(error, STATUS_INPUT_ERROR, "there is no such field; there are: %s", names->str);
}

static bool take_numbers(const Leaf *leaf, char ***words, Fill *fill, GError **error)
{
    if (leaf->offsets->len > FILL_MAX_VALUES)
        return fail(error, STATUS_INPUT_ERROR,
                    "a list fills at most %d numbers of one field; use a .npy file",
                    FILL_MAX_VALUES);
    *fill = (Fill){.kind = FILL_VALUES, .n_values = leaf->offsets->len};
    for (int64_t i = 0; i < fill->n_values; i++, (*words)++)
        if (!number_parse(leaf->scalar, g_strstrip(**words), false, &fill->values[i]))
            return fail(error, STATUS_INPUT_ERROR, "'%s' is not a value of type %s", **words,
                        scalar_name(leaf->scalar));
    return true;
}

/* One rule goes to every leaf that is meant; a list is dealt out over their scalars. */
static bool apply_fill(Setting *setting, GError **error)
{
    g_autoptr(Type) type = launch_element_type(setting->fixed->launch, setting->index);
    g_autoptr(GArray) leaves = type_leaves(type, setting->arg->kind == ARG_VALUE);
    g_auto(GStrv) words = g_strsplit(setting->value, ",", -1);
    bool is_list = g_strv_length(words) > 1;
    size_t n_scalars = 0;
    for (size_t i = 0; i < leaves->len; i++)
        if (leaf_is_meant(&g_array_index(leaves, Leaf, i), setting->path))
            n_scalars += g_array_index(leaves, Leaf, i).offsets->len;
    if (n_scalars == 0)
        return fail_field(setting, leaves, error);
    if (is_list && g_strv_length(words) != n_scalars)
        return fail(error, STATUS_INPUT_ERROR, "the list has %u numbers, and one %s takes %zu",
                    g_strv_length(words), setting->arg->kind == ARG_VALUE ? "value" : "element",
                    n_scalars);

    if ((setting->binding->is_recorded || setting->binding->value) && !*setting->path)
        drop_base(setting->binding);
    char **next = words;
    for (size_t i = 0; i < leaves->len; i++) {
        const Leaf *leaf = &g_array_index(leaves, Leaf, i);
        size_t input = setting->arg->first_input + i;
        Fill *fill = &setting->fixed->launch->fills[input];
        if (!leaf_is_meant(leaf, setting->path))
            continue;
        if (!(is_list ? take_numbers(leaf, &next, fill, error)
                      : fill_parse(leaf->scalar, setting->value, fill, error)))
            return false;
        setting->fixed->inputs[input] = true;
    }
    return true;
}

static bool names_format(const Setting *setting)
{
    return setting->arg->image && g_ascii_strncasecmp(setting->value, "CL", 2) == 0 &&
           !strchr(setting->value, '.');
}

static bool apply_format(Setting *setting, GError **error)
{
    if (!names_format(setting))
        return true;
    ImageFormat *format = &setting->binding->format;
    TypeKind pixels = program_pixels(setting->program, setting->index);
    return image_format_parse(setting->value, format, error) &&
           (image_format_pixels(*format) == pixels ||
            fail(error, STATUS_INPUT_ERROR,
                 "the kernel takes the pixels as %s, which this format does not give",
                 scalar_name(&(Type){.kind = pixels, .size = 4})));
}

static bool names_buffer(const Setting *setting)
{
    return !*setting->path && !file_has_extension(setting->value, ".npy") &&
           (*setting->value == '@' || g_ascii_strcasecmp(setting->value, "NULL") == 0);
}

/* Forgets what earlier options said of the argument. An alias or a NULL has nothing left open. */
static void rebind(Setting *setting, size_t buffer, uint64_t offset)
{
    bool is_own = buffer == setting->index;
    drop_base(setting->binding);
    *setting->binding = (Binding){
        buffer, offset, .is_sized = !is_own, .from_user = true, .extent = {1, 1, 1}, .capacity = 1};
    for (size_t leaf = 0; leaf < setting->arg->leaves->len; leaf++) {
        setting->fixed->launch->fills[setting->arg->first_input + leaf] = (Fill){FILL_NONE};
        setting->fixed->inputs[setting->arg->first_input + leaf] = !is_own;
    }
}

/* NULL, @NAME or @NAME+N. */
static bool apply_buffer(Setting *setting, GError **error)
{
    if (setting->arg->kind != ARG_BUFFER || setting->arg->length)
        return fail(error, STATUS_INPUT_ERROR,
                    "only a global or constant pointer can be NULL or share a buffer");
    if (*setting->value != '@') {
        rebind(setting, NO_BUFFER, 0);
        return true;
    }
    g_auto(GStrv) parts = g_strsplit(setting->value + 1, "+", 2);
    const Signature *signature = setting->program->signature;
    const char *name = parts[0] ? g_strstrip(parts[0]) : "";
    size_t owner = 0;
    guint64 first = 0;
    if (!find_index(signature, name, strlen(name), &owner, error))
        return false;
    if (signature->args[owner].kind != ARG_BUFFER || owner == setting->index)
        return fail(error, STATUS_INPUT_ERROR,
                    "after the @, name another global or constant pointer");
    uint64_t size = launch_element_size(setting->fixed->launch, owner);
    if (parts[1] &&
        !g_ascii_string_to_unsigned(g_strstrip(parts[1]), 10, 0, MAX_ITEMS / size, &first, NULL))
        return fail(error, STATUS_INPUT_ERROR,
                    "after the +, give a number of elements, of at most 2^40 bytes");
    rebind(setting, owner, first * size);
    return true;
}

static bool apply_value(Setting *setting, GError **error)
{
    if (setting->arg->kind == ARG_LOCAL)
        return fail(error, STATUS_INPUT_ERROR,
                    say_for(setting->program->signature,
                            "local memory has no contents; give its size with --size"));
    if (names_buffer(setting))
        return apply_buffer(setting, error);
    if (!launch_owns(setting->fixed->launch, setting->index))
        rebind(setting, setting->index, 0);
    if (file_has_extension(setting->value, ".npy"))
        return apply_file(setting, error);
    if (setting->arg->kind == ARG_SAMPLER)
        return take_sampler(setting, setting->value, error);
    return names_format(setting) || apply_fill(setting, error);
}

/* An alias of an alias goes to the argument that has the buffer. */
static bool resolve_aliases(Launch *launch, GError **error)
{
    for (size_t i = 0; i < launch->n_bindings; i++) {
        Binding *alias = &launch->bindings[i];
        const char *name = launch->signature->args[i].name;
        for (size_t steps = 0; !launch_is_null(launch, i) && !launch_owns(launch, alias->buffer);
             steps++) {
            const Binding *next = &launch->bindings[alias->buffer];
            if (next->buffer == NO_BUFFER)
                return fail(error, STATUS_INPUT_ERROR,
                            "--arg %s: '%s' is NULL, and has no buffer to share", name,
                            launch->signature->args[alias->buffer].name);
            if (next->buffer == i || steps == launch->n_bindings)
                return fail(error, STATUS_INPUT_ERROR,
                            "--arg %s: the @ names go round in a circle; one of them must have a "
                            "buffer of its own",
                            name);
            alias->offset += next->offset;
            alias->buffer = next->buffer;
        }
        /* Results give its start in those elements. */
        if (alias->offset && alias->from_user &&
            alias->offset % launch_element_size(launch, alias->buffer))
            return fail(error, STATUS_INPUT_ERROR,
                        "--arg %s: it would start in the middle of an element of '%s', which has "
                        "the buffer",
                        name, launch->signature->args[alias->buffer].name);
    }
    return true;
}

static bool apply_all(FixedArgs *fixed, const Program *program, const char *option,
                      const GPtrArray *texts, bool (*apply)(Setting *, GError **), GError **error)
{
    for (size_t i = 0; i < texts->len; i++) {
        g_auto(GStrv) halves = g_strsplit(texts->pdata[i], "=", 2);
        Setting setting = {fixed, program, .value = halves[1]};
        if (!find_argument(&setting, halves[0], error) || !apply(&setting, error)) {
            g_prefix_error(error, "%s %s: ", option, (char *)texts->pdata[i]);
            return false;
        }
    }
    return true;
}

/* A variable starts as the source says. But where that is zeros and the kernel only reads them, its
 * host must have set it, so the search does. */
static void take_declared(FixedArgs *fixed, const Program *program, size_t index)
{
    const Arg *arg = &program->signature->args[index];
    Binding *binding = &fixed->launch->bindings[index];
    if (arg->length) {
        binding->extent[0] = binding->capacity = arg->length;
        binding->is_sized = true;
    }
    if (arg->origin != ARG_OF_VARIABLE || !(arg->initial || program->args[index].written))
        return;
    binding->value = arg->initial ? g_bytes_ref(arg->initial) : NULL;
    for (size_t input = arg->first_input; input < arg->first_input + arg->leaves->len; input++) {
        fixed->launch->fills[input] = arg->initial ? (Fill){FILL_NONE} : fill_constant((Number){0});
        fixed->inputs[input] = true;
    }
}

/* A kernel without such an array may get the memory all the same, as from its host. */
static bool apply_shared(FixedArgs *fixed, const Job *job, const Program *program, GError **error)
{
    const Arg *arg = signature_dynamic_shared(program->signature);
    if (!job->shared_given || !arg)
        return true;
    Binding *binding = &fixed->launch->bindings[arg - program->signature->args];
    uint64_t elements = job->shared_bytes / arg->type->size;
    if (!elements || job->shared_bytes % arg->type->size)
        return fail(error, STATUS_INPUT_ERROR,
                    "--shared %" PRIu64 ": the kernel uses the extern __shared__ array '%s', "
                    "which takes one or more whole elements of %zu bytes",
                    job->shared_bytes, arg->name, arg->type->size);
    if (binding->is_sized && binding->extent[0] != elements)
        return fail(error, STATUS_INPUT_ERROR,
                    "--shared and --size give '%s' different sizes; use one", arg->name);
    binding->extent[0] = binding->capacity = elements;
    binding->is_sized = binding->from_user = true;
    return true;
}

FixedArgs *fixed_args_new(const Job *job, const Program *program, GError **error)
{
    const Signature *signature = program->signature;
    g_autoptr(FixedArgs) fixed = g_new0(FixedArgs, 1);
    fixed->launch = launch_new(signature);
    fixed->launch->seed = job->seed;
    fixed->inputs = g_new0(bool, signature->n_inputs + 1);
    for (size_t i = 0; i < signature->n_args; i++) {
        fixed->launch->bindings[i].format = image_format_for(program_pixels(program, i));
        fixed->launch->bindings[i].sampler = SAMPLER_DEFAULT;
        take_declared(fixed, program, i);
    }
    /* Formats come first, since they say what type an image's numbers have. */
    bool applied = (!job->recorded || fixed_args_take_recorded(fixed, job, error)) &&
                   apply_all(fixed, program, "--arg", job->values, apply_format, error) &&
                   apply_all(fixed, program, "--arg", job->values, apply_value, error) &&
                   resolve_aliases(fixed->launch, error) &&
                   apply_all(fixed, program, "--size", job->sizes, apply_size, error) &&
                   apply_shared(fixed, job, program, error);
    return applied ? g_steal_pointer(&fixed) : NULL;
}

void fixed_args_append_missing(const FixedArgs *fixed, const Program *program, GString *options)
{
    for (size_t i = 0; i < program->signature->n_args; i++) {
        const Arg *arg = &program->signature->args[i];
        bool is_open = arg->kind != ARG_VALUE && arg->kind != ARG_SAMPLER &&
                       !fixed->launch->bindings[i].is_sized;
        for (size_t leaf = 0; arg->kind == ARG_VALUE && leaf < arg->leaves->len; leaf++)
            is_open = is_open ||
                      !(fixed->inputs[arg->first_input + leaf] || arg_leaf(arg, leaf)->overlaid);
        if (is_open && arg->origin == ARG_OF_DYNAMIC_SHARED)
            g_string_append(options, " --shared BYTES");
        else if (is_open)
            g_string_append_printf(options, " %s %s=", arg->kind == ARG_VALUE ? "--arg" : "--size",
                                   arg->name);
    }
}
