/* Users' text enters launch.c only within string literals, and never enters the Makefile. */
#include "export/benchmark.h"

#include "base/quoting.h"
#include "compile/command.h"
#include "export/reference.h"
#include "model/number.h"

#include <inttypes.h>
#include <math.h>

static const struct {
    const char *path;
    const char *text;
} templates[] = {
    {
        "Makefile",
#include "bench_mk.inc"
    },
    {
        "bench.h",
#include "bench_h.inc"
    },
    {
        "main.c",
#include "bench_main.inc"
    },
    {
        "options.c",
#include "bench_options.inc"
    },
    {
        "data.c",
#include "bench_data.inc"
    },
};

typedef struct {
    Folder *folder;
    const Session *session;
    const Launch *launch;
    ExportSummary *summary;
    GString *text; /* of launch.c */
} Writer;

static void append_literal(GString *text, const char *value)
{
    g_autofree char *literal = quoted_for_c(value);
    g_string_append(text, literal);
}

static void append_member(GString *text, int indent, const char *member, const char *value)
{
    g_string_append_printf(text, "%*s.%s = ", indent, "", member);
    append_literal(text, value);
    g_string_append(text, ",\n");
}

static void append_sizes(GString *text, int indent, const char *member, const uint64_t size[3])
{
    g_string_append_printf(text, "%*s.%s = {%" PRIu64 ", %" PRIu64 ", %" PRIu64 "},\n", indent, "",
                           member, size[0], size[1], size[2]);
}

/* A row for each evenly spaced run of the leaf's scalars. */
static void append_leaf(GString *text, const Leaf *leaf)
{
    const Type *scalar = leaf->scalar;
    size_t length = leaf->offsets->len;
    for (size_t first = 0, count = 0; first < length; first += count) {
        size_t offset = leaf_offset(leaf, first);
        size_t stride = first + 1 < length ? leaf_offset(leaf, first + 1) - offset : scalar->size;
        count = 1;
        while (first + count < length &&
               leaf_offset(leaf, first + count) == offset + count * stride)
            count++;
        g_string_append(text, "    {");
        append_literal(text, leaf->path);
        g_string_append_printf(text, ", %s, %zu, %zu, %zu, %zu, %zu},\n",
                               scalar->kind == TYPE_FLOAT ? "REAL"
                               : scalar->kind == TYPE_INT ? "SIGNED"
                                                          : "UNSIGNED",
                               scalar->size, offset, count, stride, first);
    }
}

static void append_fields(const Writer *writer, size_t index)
{
    g_autoptr(Type) type = launch_element_type(writer->launch, index);
    g_autoptr(GArray) leaves = type_leaves(type, false);
    g_string_append_printf(writer->text, "static const Field fields_%zu[] = {\n", index);
    for (size_t i = 0; i < leaves->len; i++) {
        const Leaf *leaf = &g_array_index(leaves, Leaf, i);
        /* Any member of a union may be the one in use, so all are compared. */
        if (leaf->scalar->kind != TYPE_POINTER)
            append_leaf(writer->text, leaf);
    }
    g_string_append(writer->text, "    {.name = NULL},\n};\n\n");
}

/* False where C has no literal for the number. */
static bool append_number(GString *text, const Type *scalar, const uint8_t *bytes)
{
    if (scalar->kind > TYPE_FLOAT)
        return false;
    Number number = number_load(scalar, bytes);
    size_t start = text->len;
    number_append(text, scalar, number);
    if (scalar->kind != TYPE_FLOAT) {
        g_string_append(text, scalar->kind == TYPE_UINT ? "u" : "");
        return scalar->kind == TYPE_UINT || number.whole != INT64_MIN;
    }
    g_string_append(text, strpbrk(text->str + start, ".e") ? "" : ".0");
    g_string_append(text, scalar->size == sizeof(float) ? "f" : "");
    return scalar->size >= sizeof(float) && isfinite(number.real);
}

/* Scalars and vectors are spelt out, to be read and edited. False for what needs a file. */
static bool append_value(GString *text, const Type *type, GBytes *npy)
{
    const Type *scalar = type->kind == TYPE_VECTOR ? type->element : type;
    if (!type_is_scalar(scalar))
        return false;
    size_t size = 0;
    const uint8_t *end = g_bytes_get_data(npy, &size);
    end += size;
    g_autoptr(GString) numbers = g_string_new(NULL);
    for (const uint8_t *at = end - type->size; at < end; at += scalar->size)
        if (!append_number(g_string_append(numbers, numbers->len ? ", " : ""), scalar, at))
            return false;
    g_string_append_printf(text, "        .value = (const cl_%s[]){%s},\n", scalar_name(scalar),
                           numbers->str);
    return true;
}

static void append_image(GString *text, const Arg *arg, const Binding *binding)
{
    static const char *const types[IMAGE_SHAPES] = {
        [IMAGE_1D] = "1D", [IMAGE_1D_BUFFER] = "1D_BUFFER", [IMAGE_1D_ARRAY] = "1D_ARRAY",
        [IMAGE_2D] = "2D", [IMAGE_2D_ARRAY] = "2D_ARRAY",   [IMAGE_3D] = "3D",
    };
    static const char *const axes[] = {"width", "height", "depth"};
    const ImageShape *shape = arg->image;
    g_autofree char *access = g_ascii_strup(arg->access, -1);
    g_string_append_printf(text, "        .access = CL_MEM_%s,\n", access);
    g_autofree char *format = image_format_text(binding->format);
    g_string_append_printf(text,
                           "        .format = {%s},\n"
                           "        .image.image_type = CL_MEM_OBJECT_IMAGE%s,\n",
                           format, types[shape - image_shapes]);
    for (unsigned axis = 0; axis < MIN(shape->axes, G_N_ELEMENTS(axes)); axis++)
        g_string_append_printf(text, "        .image.image_%s = %" PRIu64 ",\n",
                               shape->layered && axis + 1 == shape->axes ? "array_size"
                                                                         : axes[axis],
                               binding->extent[axis]);
    append_sizes(text, 8, "region", binding->extent);
}

static void append_sampler(GString *text, unsigned sampler)
{
    g_autofree char *names = sampler_text(sampler);
    g_auto(GStrv) parts = g_strsplit(names, "|", -1);
    g_string_append_printf(
        text,
        "        .normalized = CL_%s,\n        .addressing = CL_%s,\n        .filter = CL_%s,\n",
        sampler & SAMPLER_NORMALIZED ? "TRUE" : "FALSE", parts[1] + strlen("CLK_"),
        parts[2] + strlen("CLK_"));
}

static void add_array(const Writer *writer, const char *member, const char *part, size_t index,
                      GBytes *npy)
{
    const char *name = writer->launch->signature->args[index].name;
    g_autofree char *plain = sources_plain_name(name);
    g_autofree char *path = g_str_equal(plain, name)
                                ? g_strdup_printf("%s/%s.npy", part, name)
                                : g_strdup_printf("%s/%s-%zu.npy", part, plain, index);
    folder_add(writer->folder, path, g_bytes_ref(npy));
    append_member(writer->text, 8, member, path);
}

static void add_output(const Writer *writer, size_t index, const Snapshot *snapshot)
{
    const char *name = writer->launch->signature->args[index].name;
    add_array(writer, "expected", "out", index, snapshot->output);
    /* Launches on one device can agree by the luck of its scheduling. */
    const char *reason =
        snapshot->varied ? "it differed between launches on the same inputs"
        : writer->session->program->facts->polls
            ? say_for(writer->launch->signature, "the kernel uses what a global atomic or volatile "
                                                 "read returns, which can depend on "
                                                 "the order of the work-items")
            : NULL;
    *list_add(writer->summary, outputs) = (CheckedOutput){name, reason};
    if (reason)
        append_member(writer->text, 8, "varies", reason);
}

static const char *kind_name(const Launch *launch, size_t index)
{
    static const char *const kinds[] = {
        [ARG_VALUE] = "VALUE", [ARG_BUFFER] = "BUFFER",   [ARG_LOCAL] = "LOCAL",
        [ARG_IMAGE] = "IMAGE", [ARG_SAMPLER] = "SAMPLER",
    };
    if (launch_owns(launch, index))
        return kinds[launch->signature->args[index].kind];
    return launch_is_null(launch, index) ? "NULL_BUFFER" : "ALIAS";
}

static void add_argument(const Writer *writer, size_t index, const Snapshot *snapshot)
{
    GString *text = writer->text;
    const Arg *arg = &writer->launch->signature->args[index];
    const Binding *binding = &writer->launch->bindings[index];
    append_member(g_string_append(text, "    {\n"), 8, "name", arg->name);
    g_string_append_printf(text, "        .kind = %s,\n", kind_name(writer->launch, index));
    if (binding->buffer != index && binding->buffer != NO_BUFFER)
        g_string_append_printf(text, "        .owner = %zu,\n        .start = %" PRIu64 ",\n",
                               binding->buffer, binding->offset);
    if (arg->kind == ARG_SAMPLER)
        append_sampler(text, binding->sampler);
    else
        g_string_append_printf(
            text, "        .elements = %" PRIu64 ",\n        .element_size = %zu,\n",
            launch_elements(writer->launch, index), launch_element_size(writer->launch, index));
    if (arg_is_transferred(arg))
        g_string_append_printf(text, "        .fields = fields_%zu,\n", index);
    if (arg->kind == ARG_IMAGE)
        append_image(text, arg, binding);
    if (snapshot->input &&
        !(arg->kind == ARG_VALUE && append_value(text, arg->type, snapshot->input)))
        add_array(writer, "input", "in", index, snapshot->input);
    if (snapshot->output)
        add_output(writer, index, snapshot);
    g_string_append(text, "    },\n");
}

static void append_launch(const Writer *writer, const Sources *sources)
{
    GString *text = writer->text;
    const Geometry *geometry = &writer->launch->geometry;
    const DeviceInfo *device = writer->session->device;
    Job job = compiler_job(writer->session->compiler);
    g_autofree char *own =
        sources->options ? g_strdup(sources->options) : command_for_original(&job, device);
    g_autofree char *options = g_strconcat(own, sources->headers->len ? " -I include" : "", NULL);
    g_string_append(text, "const Launch launch = {\n");
    append_member(text, 4, "kernel", signature_symbol(writer->launch->signature));
    append_member(text, 4, "source", "kernel.cl");
    append_member(text, 4, "build_options", options);
    g_string_append_printf(text, "    .dimensions = %u,\n", geometry->dims);
    append_sizes(text, 4, "global", geometry->global);
    append_sizes(text, 4, "local", geometry->local);
    if (geometry->offset[0] || geometry->offset[1] || geometry->offset[2])
        append_sizes(text, 4, "offset", geometry->offset);
    g_string_append(text, "    .arguments = arguments,\n");
    append_member(text, 4, "device_name", device->name);
    append_member(text, 4, "platform_name", device->platform);
    g_string_append_printf(text, "    .device_index = %u,\n};\n", device->index);
}

static void add_sources(Folder *folder, const Sources *sources)
{
    folder_add(folder, "kernel.cl", g_bytes_new(sources->text->str, sources->text->len));
    if (sources->note)
        folder_add(folder, "README", g_bytes_new(sources->note, strlen(sources->note)));
    for (size_t i = 0; i < sources->headers->len; i++) {
        const Header *header = sources->headers->pdata[i];
        g_autofree char *path = g_strconcat("include/", header->name, NULL);
        folder_add(folder, path, g_bytes_new(header->text->str, header->text->len));
    }
}

bool benchmark_add(Folder *folder, Session *session, const Launch *launch, const Sources *sources,
                   ExportSummary *summary, GError **error)
{
    g_autoptr(GArray) snapshots = reference_snapshots(session, launch, error);
    if (!snapshots)
        return false;
    for (size_t i = 0; i < G_N_ELEMENTS(templates); i++)
        folder_add_shared(folder, templates[i].path, templates[i].text);
    add_sources(folder, sources);

    Writer writer = {
        folder, session, launch, summary,
        g_string_new("/* The launch that oclude found. Paths start in this folder. */\n"
                     "#include \"bench.h\"\n\n"
                     "/* name, kind, size, offset, count, stride, first */\n")};
    for (size_t i = 0; i < snapshots->len; i++)
        if (arg_is_transferred(&launch->signature->args[i]))
            append_fields(&writer, i);
    g_string_append(writer.text, "static const Argument arguments[] = {\n");
    for (size_t i = 0; i < snapshots->len; i++)
        add_argument(&writer, i, &g_array_index(snapshots, Snapshot, i));
    g_string_append(writer.text, "    {.name = NULL},\n};\n\n");
    append_launch(&writer, sources);
    folder_add(folder, "launch.c", g_string_free_to_bytes(writer.text));
    return true;
}
