#include "profile/describe.h"

#include <inttypes.h>

#define RECORDED_CONTENTS "recorded"
#define DECLARED_CONTENTS "declared"

json_t *describe_device(const DeviceInfo *device)
{
    return json_pack("{sssssssssssssisi}", "name", device->name, "type", device->type, "vendor",
                     device->vendor, "platform", device->platform, "version", device->version,
                     "driver", device->driver, "platform_index", device->platform_index, "index",
                     device->index);
}

static void append_word(json_t *words, const char *format, ...) G_GNUC_PRINTF(2, 3);

static void append_word(json_t *words, const char *format, ...)
{
    va_list args;
    va_start(args, format);
    g_autofree char *word = g_strdup_vprintf(format, args);
    va_end(args);
    json_array_append_new(words, json_text(word));
}

static void append_each(json_t *words, const char *prefix, const GPtrArray *values)
{
    for (size_t i = 0; i < values->len; i++)
        append_word(words, "%s%s", prefix, (char *)values->pdata[i]);
}

static json_t *build_words(const Job *job)
{
    json_t *options = json_array();
    append_word(options, "-O%d", job->level);
    if (job->files->len && job_language(job) != language_of_file(job->files->pdata[0]))
        append_word(options, "--language=%s", job->source_language->name);
    if (languages[job_language(job)].has_cl_options)
        append_word(options, "-cl-std=%s", job->language);
    append_each(options, "", job->cl_options);
    append_each(options, "-D", job->definitions);
    append_each(options, "-I", job->include_folders);
    append_each(options, "--prelude=", job->preludes);
    append_each(options, "--declare=", job->declarations);
    append_each(options, "--omit-header=", job->omitted_headers);
    return options;
}

void describe_options(json_t *result, const Job *job)
{
    json_put_text(result, "language", languages[job_language(job)].name);
    json_object_set_new(result, "options", build_words(job));
    json_object_set_new(result, "seed", json_count(job->seed));
    if (job->samples)
        json_object_set_new(result, "samples", json_count(job->samples));
    if (job->flush_cache)
        json_object_set_new(result, "flush_cache", json_true());
    json_object_set_new(result, "checked", json_boolean(!job->unchecked));
}

/* A value as a number, a list or an object, as its type has it. */
static json_t *value_to_json(const Type *type, const uint8_t *bytes)
{
    if (type_is_scalar(type))
        return number_to_json(type, number_load(type, bytes));
    json_t *json = type->element ? json_array() : json_object();
    for (size_t i = 0; type->element && i < type->count; i++)
        json_array_append_new(json, value_to_json(type->element, bytes + i * type->element->size));
    for (size_t i = 0; i < type->fields->len; i++) {
        const Field *field = type_field(type, i);
        json_object_set_new(json, field->name, value_to_json(field->type, bytes + field->offset));
    }
    return json;
}

/* Field path -> what --arg would take; a single entry "" when one rule serves all fields. */
static json_t *contents_of(const Launch *launch, size_t index)
{
    const Arg *arg = &launch->signature->args[index];
    g_autoptr(Type) type = launch_element_type(launch, index);
    g_autoptr(GArray) leaves = type_leaves(type, arg->kind == ARG_VALUE);
    json_t *contents = json_object();
    const Binding *binding = &launch->bindings[index];
    json_put_text(contents, "",
                  binding->is_recorded ? RECORDED_CONTENTS
                  : binding->value     ? DECLARED_CONTENTS
                                       : binding->file);
    g_autoptr(GString) common = NULL;
    bool all_alike = !binding_has_base(binding);
    for (size_t i = 0; i < arg->leaves->len; i++) {
        const Leaf *leaf = &g_array_index(leaves, Leaf, i);
        const Fill *fill = &launch->fills[arg->first_input + i];
        if (fill->kind == FILL_NONE)
            continue;
        g_autoptr(GString) text = g_string_new(NULL);
        fill_append(text, leaf->scalar, fill);
        if (arg->kind != ARG_VALUE && g_str_equal(text->str, "0"))
            g_string_assign(text, "zeros");
        json_put_text(contents, leaf->path, text->str);
        common = common ? common : g_string_new(text->str);
        all_alike =
            all_alike && g_string_equal(common, text) && !leaf->overlaid && !strchr(text->str, ',');
    }
    if (all_alike && common) {
        json_object_clear(contents);
        json_put_text(contents, "", common->str);
    }
    return contents;
}

static void append_setting(json_t *repeat, const char *option, const char *name, const char *path,
                           const char *value)
{
    append_word(repeat, "%s", option);
    append_word(repeat, "%s%s=%s", name, path, value);
}

static void describe_contents(json_t *json, json_t *repeat, const Launch *launch, size_t index,
                              bool is_read)
{
    const Arg *arg = &launch->signature->args[index];
    g_autoptr(json_t) contents = contents_of(launch, index);
    bool is_whole = json_object_size(contents) == 1 && json_object_get(contents, "");
    bool is_default = !is_read && is_whole && g_str_equal(json_get_text(contents, ""), "zeros");
    const char *path = NULL;
    json_t *text = NULL;
    json_object_foreach (contents, path, text) {
        if (!is_default && (*path || !(launch->bindings[index].is_recorded ||
                                       (launch->bindings[index].value &&
                                        g_str_equal(json_string_value(text), DECLARED_CONTENTS)))))
            append_setting(repeat, "--arg", arg->name, path, json_string_value(text));
        if (arg->kind != ARG_VALUE)
            json_object_set(is_whole ? json : json_put_object(json, "contents"),
                            is_whole ? "contents" : path + (*path == '.'), text);
    }
    g_autofree uint8_t *bytes =
        arg->kind == ARG_VALUE ? g_malloc0(launch_capacity_bytes(launch, index)) : NULL;
    if (bytes && launch_contents(launch, index, bytes, NULL))
        json_object_set_new(json, "value", value_to_json(arg->type, bytes));
}

static void describe_size(json_t *json, json_t *repeat, const Launch *launch, size_t index)
{
    const Arg *arg = &launch->signature->args[index];
    const Binding *binding = &launch->bindings[index];
    json_object_set_new(json, "elements", json_count(launch_elements(launch, index)));
    json_object_set_new(json, "bytes", json_count(launch_bytes(launch, index)));
    if (!launch_owns(launch, index))
        return;
    if (arg->origin == ARG_OF_DYNAMIC_SHARED) {
        append_word(repeat, "--shared");
        append_word(repeat, "%" PRIu64, launch_bytes(launch, index));
        return;
    }
    g_autofree char *size = size_text(binding->extent, arg->image ? arg->image->axes : 1);
    append_setting(repeat, "--size", arg->name, "", size);
    if (!arg->image)
        return;
    g_autofree char *format = image_format_text(binding->format);
    json_object_set_new(json, "size", json_ints(binding->extent, arg->image->axes));
    json_put_text(json, "format", format);
    append_setting(repeat, "--arg", arg->name, "", format);
}

/* An alias or a NULL. */
static void describe_buffer(json_t *json, json_t *repeat, const Launch *launch, size_t index)
{
    const Binding *binding = &launch->bindings[index];
    g_autoptr(GString) value = g_string_new("NULL");
    if (!launch_is_null(launch, index)) {
        const char *owner = launch->signature->args[binding->buffer].name;
        uint64_t first = binding->offset / launch_element_size(launch, binding->buffer);
        g_string_printf(value, "@%s", owner);
        if (first)
            g_string_append_printf(value, "+%" PRIu64, first);
        json_object_set_new(json, "alias",
                            json_pack("{ssso}", "of", owner, "first", json_count(first)));
    }
    json_put_text(json, "contents", value->str);
    append_setting(repeat, "--arg", launch->signature->args[index].name, "", value->str);
}

static json_t *describe_argument(json_t *repeat, const Program *program, const Launch *launch,
                                 size_t index)
{
    const Arg *arg = &launch->signature->args[index];
    const ArgUsage *usage = &program->args[index];
    json_t *json = json_pack("{ssssssss}", "name", arg->name, "type", arg->type_name, "space",
                             space_name(arg->space), "source",
                             launch->bindings[index].from_user     ? "user"
                             : launch->bindings[index].is_recorded ? "recording"
                                                                   : "search");
    if (arg->kind == ARG_SAMPLER) {
        g_autofree char *sampler = sampler_text(launch->bindings[index].sampler);
        json_put_text(json, "value", sampler);
        append_setting(repeat, "--arg", arg->name, "", sampler);
        return json;
    }
    if (arg->kind == ARG_VALUE) {
        json_put_int(json, "bytes", (int64_t)arg->type->size);
    } else {
        describe_size(json, repeat, launch, index);
        json_object_update_new(json,
                               json_pack("{sbsb}", "read", usage->read, "written", usage->written));
    }
    if (!launch_owns(launch, index))
        describe_buffer(json, repeat, launch, index);
    else if (arg->kind != ARG_LOCAL)
        describe_contents(json, repeat, launch, index, usage->is_input);
    return json;
}

json_t *describe_geometry(const Geometry *geometry)
{
    g_autofree char *offset = offset_text(geometry);
    return json_pack("{sososo*}", "global", json_ints(geometry->global, geometry->dims), "local",
                     json_ints(geometry->local, geometry->dims), "offset",
                     offset ? json_ints(geometry->offset, geometry->dims) : NULL);
}

static const char *geometry_source(const Job *job, const Geometry *geometry)
{
    const Geometry *real = job->recorded ? &job->recorded->geometry : NULL;
    if (real && memcmp(real->global, geometry->global, sizeof real->global) == 0 &&
        memcmp(real->offset, geometry->offset, sizeof real->offset) == 0 &&
        (job->recorded->has_local ? memcmp(real->local, geometry->local, sizeof real->local) == 0
                                  : !job->local_dims))
        return "recording";
    return real || (job_dims(job) && job->local_dims) ? "user" : "search";
}

static void append_replay(json_t *repeat, const Recorded *recorded)
{
    append_word(repeat, "--launch");
    append_word(repeat, "%" PRIu64, recorded->number);
    if (!recorded->edited)
        return;
    append_word(repeat, "--source");
    append_word(repeat, "%s", recorded->edited);
}

void describe_launch(json_t *result, const Job *job, const Program *program, const Launch *launch,
                     const Doubts *doubts)
{
    const Geometry *geometry = &launch->geometry;
    json_t *json = describe_geometry(geometry);
    json_put_text(json, "source", geometry_source(job, geometry));
    if (job->recorded && !job->recorded->has_local && !job->local_dims)
        json_put_text(json, "local_source", "search");
    if (doubts->avoided_race)
        json_object_set_new(json, "avoided_race", json_true());
    FOR_EACH (sentence, doubts, sentences)
        json_array_append_new(json_put_array(json, "doubts"), json_text(*sentence));
    json_object_set_new(result, "launch", json);
    json_t *repeat = json_array();
    g_autofree char *options = geometry_options(geometry, signature_language(launch->signature));
    g_auto(GStrv) sizes = g_strsplit(options, " ", -1);
    for (char **word = sizes; *word; word++)
        append_word(repeat, "%s", *word);
    g_autofree char *offset = offset_text(geometry);
    if (offset) {
        append_word(repeat, "--offset");
        append_word(repeat, "%s", offset);
    }
    if (job->recorded)
        append_replay(repeat, job->recorded);
    json_t *args = json_put_array(result, "args");
    g_autoptr(json_t) unsaid = json_array();
    FOR_EACH (binding, launch, bindings)
        json_array_append_new(
            args, describe_argument(binding->is_recorded && !binding->from_user ? unsaid : repeat,
                                    program, launch, binding - launch->bindings));
    size_t i = 0;
    json_t *guess = NULL;
    json_array_foreach (json_object_get(result, "guessed"), i, guess)
        if (!g_str_has_prefix(json_string_value(guess), "--offset"))
            json_array_append(repeat, guess);
    if (job->seed)
        append_word(repeat, "--seed=%" PRIu64, job->seed);
    if (job->sub_group_size)
        append_word(repeat, "--sub-group-size=%u", job->sub_group_size);
    if (program->facts->sub_group_size)
        json_put_int(json, "sub_group_size", program->facts->sub_group_size);
    json_object_set_new(result, "repeat", repeat);
}
