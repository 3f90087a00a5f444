#include "search/faults.h"

#include <inttypes.h>
#include <math.h>

/* A buffer that needs more than this per work-item is a wild index, not a large launch. */
#define PLAUSIBLE_BYTES_PER_ITEM 65536

typedef struct {
    const char *name;
    const Arg *arg; /* NULL for a variable */
    size_t index;   /* of the argument */
    unsigned axis;
    Space space;
    int64_t element_size;
    uint64_t elements;
} Target;

static Target target_of(const Program *program, const Launch *launch, size_t id)
{
    const json_t *object = json_array_get(program->objects, id);
    int64_t arg = json_get_int(object, "arg");
    Target target = {.space = (Space)json_get_int(object, "space"),
                     .axis = json_get_int(object, "axis")};
    if (arg < 0) {
        target.name = json_get_text(object, "name");
        target.element_size = MAX(json_get_int(object, "element_size"), 1);
        target.elements = json_get_int(object, "size") / target.element_size;
        return target;
    }
    target.index = arg;
    target.arg = &program->signature->args[arg];
    target.name = target.arg->name;
    target.element_size = target.arg->image ? 1 : (int64_t)launch_element_size(launch, arg);
    target.elements = target.arg->image ? launch->bindings[arg].extent[target.axis]
                                        : launch_capacity_bytes(launch, arg) / target.element_size;
    return target;
}

static Status describe_overrun(const Bench *bench, const Trial *trial, const Fault *fault,
                               GString *text)
{
    const char *verb = fault->kind == SITE_WRITE ? "writes" : "reads";
    if (fault->object == NO_OBJECT) {
        g_string_append_printf(
            text, "%s through a pointer that is null, or points at no argument or array", verb);
        return STATUS_OUT_OF_BOUNDS;
    }
    Target target = target_of(bench->program, trial->launch, fault->object);
    int64_t index = (int64_t)floor((double)fault->offset / (double)target.element_size);
    if (target.arg && target.arg->image)
        g_string_append_printf(text, "%s the image '%s' at %c = %" PRId64, verb, target.name,
                               "xyz"[target.axis], index);
    else
        g_string_append_printf(text, "%s %s[%" PRId64 "] in %s memory", verb, target.name, index,
                               space_name(target.space));

    bool growable =
        target.arg && target.arg->kind != ARG_VALUE && !bench->given->sizes[target.index];
    if (fault->offset < 0)
        g_string_append(text, ", before its start");
    else if (!growable)
        g_string_append_printf(text, ", but '%s' has %" PRIu64 " element%s", target.name,
                               target.elements, target.elements == 1 ? "" : "s");
    else if (trial->oversize)
        g_string_append_printf(text, ", and the buffers cannot grow that far: %s",
                               trial->oversize->message);
    else
        g_string_append_printf(text, ", and goes further each time that '%s' grows", target.name);

    const Geometry *geometry = &trial->launch->geometry;
    uint64_t items = volume(target.space == SPACE_LOCAL ? geometry->local : geometry->global);
    bool plausible = (uint64_t)fault->offset / items <= PLAUSIBLE_BYTES_PER_ITEM;
    return growable && trial->oversize && fault->offset >= 0 && plausible ? STATUS_DEVICE_LIMIT
                                                                          : STATUS_OUT_OF_BOUNDS;
}

static Status describe_misalignment(const Bench *bench, const Trial *trial, const Fault *fault,
                                    GString *text)
{
    const char *name = target_of(bench->program, trial->launch, fault->object).name;
    g_string_append_printf(text,
                           "accesses '%s' at byte %" PRId64
                           ", which is misaligned for the type that is "
                           "used there; vload and vstore take any element",
                           name ? name : "memory", fault->offset);
    return STATUS_MISALIGNED;
}

static Status describe_endless_loop(const Bench *bench, const Trial *trial, const json_t *site,
                                    GString *text)
{
    g_string_append(text, "this loop");
    if (json_get_text(site, "inside"))
        g_string_append_printf(text, ", or the one around it at %s,",
                               json_get_text(site, "inside"));
    g_string_append_printf(text, " had not ended after %" PRIu64 " iterations of one work-item",
                           trial->fuel);
    if (isfinite(trial_patience_s(bench->job)))
        g_string_append_printf(
            text, "; oclude waits %g s for a loop, and -x SECONDS gives a long one more",
            trial_patience_s(bench->job));
    return STATUS_TIMEOUT;
}

static Status describe(const Bench *bench, const Trial *trial, const Fault *fault,
                       const json_t *site, GString *text)
{
    switch (fault->kind) {
    case SITE_LOOP:
        return describe_endless_loop(bench, trial, site, text);
    case SITE_ALIGNMENT:
        return describe_misalignment(bench, trial, fault, text);
    case SITE_DIVISION:
        g_string_append(text, "divides an integer by zero");
        return STATUS_DIVISION_BY_ZERO;
    case SITE_BARRIER:
        g_string_append(text,
                        "only some work-items of a group reach this barrier; all must, or none");
        return STATUS_BARRIER_DIVERGENCE;
    case SITE_UNREACHABLE:
        g_string_append(text,
                        "reaches code that the compiler took for unreachable, mostly because it "
                        "does something undefined; -O0 may tell what");
        return STATUS_OUT_OF_BOUNDS;
    default:
        return describe_overrun(bench, trial, fault, text);
    }
}

static void append_causes(const Bench *bench, const Trial *trial, const json_t *inputs,
                          GString *text)
{
    for (size_t i = 0; i < json_array_size(inputs); i++) {
        size_t input = json_at_int(inputs, i);
        const Input *at = &bench->program->inputs[input];
        g_autofree char *name = program_input_name(bench->program, input);
        g_string_append_printf(text, "%s%s", i ? ", " : "\nThat depends on ", name);
        if (trial->launch->fills[input].kind != FILL_NONE &&
            !bench->program->signature->args[at->arg].image) {
            g_string_append_c(text, '=');
            fill_append(text, at->leaf->scalar, &trial->launch->fills[input]);
        }
    }
    if (json_array_size(inputs))
        g_string_append(text, "; set other values with --arg.");
}

bool fail_trial(const Bench *bench, const Trial *trial, GError **error)
{
    if (trial->error) {
        g_propagate_error(error, g_error_copy(trial->error));
        return false;
    }
    const Fault *fault = outcome_fault(trial->outcome, 0);
    const json_t *site = json_array_get(bench->program->sites, fault->site);
    const json_t *place = json_get_text(site, "file") ? site : bench->program->signature->json;
    g_autoptr(GString) text = g_string_new(NULL);
    Status status = describe(bench, trial, fault, site, text);

    const Geometry *geometry = &trial->launch->geometry;
    g_autofree char *global = size_text(geometry->global, geometry->dims);
    g_autofree char *local = size_text(geometry->local, geometry->dims);
    g_string_append_printf(text, " (with -g %s -l %s)", global, local);
    append_causes(bench, trial, json_object_get(site, "inputs"), text);
    const char *file = json_get_text(place, "file");
    int line = (int)json_get_int(place, "line");
    return fail_at(error, status, file, line, "%s:%d: %s", file, line, text->str);
}
