#include "session/faults.h"

#include <inttypes.h>
#include <math.h>

/* A buffer that needs more than this per work-item is a wild index, not a large launch. */
#define PLAUSIBLE_BYTES_PER_ITEM 65536

#define CHECK_ROW(name, status, words) {status, words},
static const struct {
    Status status;
    const char *words;
} checks[] = {CHECKS(CHECK_ROW)};

typedef struct {
    const char *name;
    const Arg *arg; /* NULL for a variable */
    size_t index;   /* of the argument */
    unsigned axis;
    Space space;
    int64_t element_size;
    uint64_t elements;
} Target;

static Target target_of(const Trial *trial, size_t id)
{
    const Program *program = trial->build->program;
    const Launch *launch = trial->launch;
    const MemoryObject *object = &program->facts->objects[id];
    int64_t arg = object->arg;
    Target target = {.space = object->space, .axis = object->axis};
    if (arg < 0) {
        target.name = object->name;
        target.element_size = (int64_t)MAX(object->element_size, 1);
        target.elements = object->size / target.element_size;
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

/* oclude leaves them null, which is not the kernel's fault. */
static const Arg *find_buffer_of_pointers(const Program *program)
{
    const Signature *signature = program->signature;
    FOR_EACH (arg, signature, args)
        if (signature_language(signature)->has_pointers_in_buffers && arg->kind != ARG_LOCAL &&
            type_has_pointer(arg->type) && program->args[arg - signature->args].read)
            return arg;
    return NULL;
}

static Status describe_overrun(const Trial *trial, const Fault *fault, GString *text)
{
    const char *verb = fault->kind == SITE_WRITE ? "writes" : "reads";
    const Arg *holder = find_buffer_of_pointers(trial->build->program);
    if (fault->object == NO_OBJECT && holder) {
        g_string_append_printf(text,
                               "%s through a null pointer; '%s' holds pointers, and oclude makes "
                               "up only those that are passed by value",
                               verb, holder->name);
        return STATUS_UNSUPPORTED;
    }
    if (fault->object == NO_OBJECT) {
        g_string_append_printf(
            text, "%s through a pointer that is null, or points at no argument or array", verb);
        return STATUS_OUT_OF_BOUNDS;
    }
    Target target = target_of(trial, fault->object);
    int64_t index = (int64_t)floor((double)fault->offset / (double)target.element_size);
    if (target.arg && target.arg->image)
        g_string_append_printf(text, "%s the image '%s' at %c = %" PRId64, verb, target.name,
                               "xyz"[target.axis], index);
    else
        g_string_append_printf(text, "%s %s[%" PRId64 "] in %s memory", verb, target.name, index,
                               say_for(trial->launch->signature, space_name(target.space)));

    const Launch *launch = trial->launch;
    if (target.arg && launch_is_null(launch, target.index)) {
        g_string_append_printf(text, ", but '%s' is NULL", target.name);
        return STATUS_OUT_OF_BOUNDS;
    }
    size_t buffer = target.arg ? launch->bindings[target.index].buffer : 0;
    bool growable =
        target.arg && target.arg->kind != ARG_VALUE && !launch->bindings[buffer].is_sized;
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
    if (target.arg && buffer != target.index)
        g_string_append_printf(
            text, "; it is '%s' from element %" PRIu64 " on", launch->signature->args[buffer].name,
            launch->bindings[target.index].offset / launch_element_size(launch, buffer));

    const Geometry *geometry = &launch->geometry;
    uint64_t items = volume(target.space == SPACE_LOCAL ? geometry->local : geometry->global);
    bool plausible = (uint64_t)fault->offset / items <= PLAUSIBLE_BYTES_PER_ITEM;
    return growable && trial->oversize && fault->offset >= 0 && plausible ? STATUS_DEVICE_LIMIT
                                                                          : STATUS_OUT_OF_BOUNDS;
}

static Status describe_misalignment(const Trial *trial, const Fault *fault, GString *text)
{
    const char *name = target_of(trial, fault->object).name;
    g_string_append_printf(text,
                           say_for(trial->launch->signature,
                                   "accesses '%s' at byte %" PRId64
                                   ", which is misaligned for the type that is "
                                   "used there; vload and vstore take any element"),
                           name ? name : "memory", fault->offset);
    return checks[fault->kind].status;
}

static Status describe_subscript(const Trial *trial, const Fault *fault, const Site *site,
                                 GString *text)
{
    g_string_append_printf(text, "uses the index %" PRId64 " in %s of %" PRIu64, fault->offset,
                           fault->kind == SITE_LANE ? "a vector" : "an array", site->length);
    if (fault->object != NO_OBJECT)
        g_string_append_printf(text, " inside '%s'", target_of(trial, fault->object).name);
    return checks[fault->kind].status;
}

static Status describe_endless_loop(const Session *session, const Trial *trial, const Site *site,
                                    GString *text)
{
    g_string_append(text, "this loop");
    if (site->outer_loop.file)
        g_string_append_printf(text, ", or the one around it at %s:%d,", site->outer_loop.file,
                               site->outer_loop.line);
    /* So much fuel runs out only where the driver has seen that, and skipped the loop. */
    if (trial->fuel >= UNLIMITED_FUEL) {
        g_string_append(text, " never ends");
        return checks[site->kind].status;
    }
    g_string_append_printf(text,
                           say_for(trial->launch->signature,
                                   " had not ended after %" PRIu64 " iterations of one work-item"),
                           trial->fuel / trial->build->program->facts->most_fuel_per_trip);
    if (isfinite(trial_patience_s(session->job)))
        g_string_append_printf(
            text, "; oclude waits %g s for a loop, and -x SECONDS gives a long one more",
            trial_patience_s(session->job));
    return checks[site->kind].status;
}

static Status describe(const Session *session, const Trial *trial, const Fault *fault,
                       const Site *site, GString *text)
{
    if (checks[fault->kind].words) {
        g_string_append(text, say_for(trial->launch->signature, checks[fault->kind].words));
        return checks[fault->kind].status;
    }
    return fault->kind == SITE_LOOP        ? describe_endless_loop(session, trial, site, text)
           : site->length                  ? describe_subscript(trial, fault, site, text)
           : fault->kind == SITE_ALIGNMENT ? describe_misalignment(trial, fault, text)
                                           : describe_overrun(trial, fault, text);
}

static void append_geometry(GString *text, const Launch *launch)
{
    g_autofree char *sizes =
        geometry_options(&launch->geometry, signature_language(launch->signature));
    g_autofree char *offset = offset_text(&launch->geometry);
    g_string_append_printf(text, " (with %s%s%s)", sizes, offset ? " --offset " : "",
                           offset ? offset : "");
}

static void append_causes(GString *text, const Trial *trial, const Site *site)
{
    const Program *program = trial->build->program;
    FOR_EACH (input, site, inputs) {
        const Input *at = &program->inputs[*input];
        const Fill *fill = &trial->launch->fills[*input];
        g_autofree char *name = program_input_name(program, *input);
        g_string_append_printf(text, "%s%s", input == site->inputs ? "\nThat depends on " : ", ",
                               name);
        if (fill->kind != FILL_NONE && !program->signature->args[at->arg].image)
            fill_append(g_string_append_c(text, '='), at->leaf->scalar, fill);
    }
    if (site->n_inputs)
        g_string_append(text, "; set other values with --arg.");
}

SourceLine fault_place(const Trial *trial, const Fault *fault)
{
    const Program *program = trial->build->program;
    SourceLine place = program->facts->sites[fault->site].place;
    return place.file ? place : program->signature->place;
}

char *fault_words(const Session *session, const Trial *trial, const Fault *fault)
{
    GString *text = g_string_new(NULL);
    describe(session, trial, fault, &trial->build->program->facts->sites[fault->site], text);
    return g_string_free(text, false);
}

bool fail_fault(const Session *session, const Trial *trial, const Fault *fault, GError **error)
{
    const Site *site = &trial->build->program->facts->sites[fault->site];
    SourceLine place = fault_place(trial, fault);
    g_autoptr(GString) text = g_string_new(NULL);
    Status status = describe(session, trial, fault, site, text);
    append_geometry(text, trial->launch);
    append_causes(text, trial, site);
    return fail_at(error, status, place.file, place.line, "%s:%d: %s", place.file, place.line,
                   text->str);
}

bool fail_trial(const Session *session, const Trial *trial, GError **error)
{
    if (!trial->error)
        return fail_fault(session, trial, outcome_fault(trial->outcome, 0), error);
    g_propagate_error(error, g_error_copy(trial->error));
    return false;
}
