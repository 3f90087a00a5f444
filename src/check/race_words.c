#include "check/race_words.h"

#include <inttypes.h>

#define WARP_LANES 32

static bool is_image(const Trial *trial, const MemoryObject *object)
{
    return object->arg >= 0 && trial->launch->signature->args[object->arg].image;
}

/* "tile[3][5]", "count" or "image at (3, 5)". Sets the problem's index. */
static char *name_element(const Trial *trial, const Race *race, Problem *problem)
{
    const Program *program = trial->build->program;
    const MemoryObject *object = &program->facts->objects[race->owner];
    unsigned cell_bits = object->space == SPACE_LOCAL ? KEY_LOCAL_CELL_BITS : KEY_GLOBAL_CELL_BITS;
    uint64_t offset = (race->key & ((UINT64_C(1) << cell_bits) - 1)) *
                      shadow_cell_bytes(program, trial->launch, race->owner);
    uint64_t size = is_image(trial, object) ? 1
                    : object->arg < 0       ? MAX(object->element_size, 1)
                                            : launch_element_size(trial->launch, object->arg);
    uint64_t index = offset / size;
    problem->has_index = true;
    problem->index = (int64_t)index;

    GString *text = g_string_new(problem->object);
    if (is_image(trial, object)) {
        const uint64_t *extent = trial->launch->bindings[object->arg].extent;
        const uint64_t at[] = {index % extent[0], index / extent[0] % extent[1],
                               index / extent[0] / extent[1]};
        ids_append(g_string_append(text, " at "), at,
                   trial->launch->signature->args[object->arg].image->axes);
    } else if (object->arg >= 0) {
        g_string_append_printf(text, "[%" PRIu64 "]", index);
    }
    size_t name_end = text->len;
    for (size_t axis = object->n_axes; axis-- > 0; index /= MAX(object->axes[axis], 1)) {
        g_autofree char *subscript =
            g_strdup_printf("[%" PRIu64 "]", index % MAX(object->axes[axis], 1));
        g_string_insert(text, (gssize)name_end, subscript);
    }
    return g_string_free(text, false);
}

static SourceLine place_of(const Trial *trial, const SharedAccess *access)
{
    SourceLine place =
        access && access->place.file ? access->place : trial->launch->signature->place;
    return (SourceLine){g_strdup(place.file), place.line};
}

static Party party_of(const Trial *trial, const Witness *witness)
{
    Party party = {place_of(trial, witness->access),
                   .has_item = !(witness->access->touch & TOUCH_BY_COPY)};
    shadow_global_id(&trial->launch->geometry, witness->who, party.item);
    return party;
}

static void append_deed(GString *text, const Trial *trial, const Party *party,
                        const Witness *witness, const char *what)
{
    unsigned touch = witness->access->touch;
    if (party->has_item)
        item_append(text, trial->launch, party->item);
    else
        g_string_append(text, "an async copy");
    g_string_append_printf(text, " %s %s",
                           touch & TOUCH_WRITE    ? "writes"
                           : touch & TOUCH_ATOMIC ? "atomically changes"
                                                  : "reads",
                           what);
}

static void append_aliases(GString *text, const Trial *trial, const Race *race)
{
    for (size_t i = 0; i < 2; i++) {
        size_t used = race->pair[i].seen[WITNESS_OBJECT].most;
        if (used != race->owner) {
            g_string_append_printf(text, " ('%s' and '%s' are one buffer)",
                                   program_object_name(trial->build->program, used),
                                   program_object_name(trial->build->program, race->owner));
            return;
        }
    }
}

static bool has_barrier_between(const Race *race)
{
    Extremes a = race->pair[0].seen[WITNESS_BARRIERS];
    Extremes b = race->pair[1].seen[WITNESS_BARRIERS];
    return a.most < b.least || b.most < a.least;
}

static bool is_in_one_warp(const Race *race)
{
    Extremes a = race->pair[0].seen[WITNESS_WHO];
    Extremes b = race->pair[1].seen[WITNESS_WHO];
    return MIN(a.least, b.least) / WARP_LANES == MAX(a.most, b.most) / WARP_LANES;
}

static const char *cause_of(const Facts *facts, const Race *race, bool across, bool by_copy)
{
    if (race->verdict == VERDICT_BENIGN)
        return race->pair[0].access->touch & TOUCH_WRITE ? "both write the same value"
                                                         : "the read expects such a change";
    if (race->verdict == VERDICT_POSSIBLE)
        return across ? "a fence and an atomic flag may order them, which oclude cannot tell"
                      : "a flag or a sub-group's barrier may order them, which oclude cannot tell";
    if (across)
        return "they are in different work-groups, which nothing orders";
    if (race->race == RACE_WITH_COPY)
        return "nobody has waited for the copy";
    if (race_is_of_lanes(race))
        return "no barrier that both take part in orders this memory between them";
    if (has_barrier_between(race))
        return "the barrier between them does not order this memory";
    if (facts->orders_lanes && !by_copy)
        return "they are in different sub-groups, and no barrier of the work-group lies between "
               "them";
    return is_in_one_warp(race) && !by_copy &&
                   (race->pair[0].access->touch ^ race->pair[1].access->touch) & TOUCH_WRITE
               ? "no barrier lies between them. That can seem to work where 32 work-items run in "
                 "step, but no device promises it"
               : "no barrier lies between them";
}

/* It holds no name of the user's. */
static char *remedy_for(const Problem *problem, const Race *race, bool across)
{
    const char *fence = g_str_equal(problem->space, "local")   ? "CLK_LOCAL_MEM_FENCE"
                        : g_str_equal(problem->space, "image") ? "CLK_IMAGE_MEM_FENCE"
                                                               : "CLK_GLOBAL_MEM_FENCE";
    unsigned types = (race->pair[0].access->touch | race->pair[1].access->touch) & TOUCH_TYPES;
    bool is_one_line = problem->parties[0].place.line == problem->parties[1].place.line;
    if (race->verdict == VERDICT_BENIGN)
        return g_strdup(types == TOUCH_WRITE
                            ? "Nothing need change; to be strict, let one work-item write it, or "
                              "use atomic_xchg."
                            : "Nothing need change; to be strict, read it atomically too.");
    if (race->verdict == VERDICT_POSSIBLE)
        return g_strdup(
            "Make sure that the second access always waits for what follows the first.");
    if (race->race == RACE_WITH_COPY)
        return g_strdup(
            "Call wait_group_events on the copy's event first; a barrier does not wait for it.");
    if (race_is_of_lanes(race) && !(types & TOUCH_ATOMIC) && !(types == TOUCH_WRITE && is_one_line))
        return g_strdup_printf(
            is_one_line ? "Read into a variable, pass sub_group_barrier(%s), and then write."
                        : "Put sub_group_barrier(%s) between the two.",
            fence);
    if (!across && has_barrier_between(race))
        return g_strdup_printf("Add %s to that barrier's flags.", fence);
    if (types & TOUCH_ATOMIC)
        return across
                   ? g_strdup("Make both accesses atomic, or move the plain one to another launch.")
                   : g_strdup_printf("Make both accesses atomic, or put barrier(%s) between them.",
                                     fence);
    if (types == TOUCH_WRITE && (across || is_one_line))
        return g_strdup("Give each work-item an element of its own, or use an atomic function.");
    if (across)
        return g_strdup(is_one_line ? "Use an atomic function for a shared total, or write to "
                                      "another buffer than the one that is read."
                                    : "A barrier orders one work-group only: split the kernel into "
                                      "two launches, or write to another buffer.");
    return g_strdup_printf(
        is_one_line
            ? "Read into a variable, pass barrier(%s), and then write; or use an atomic function."
            : "Put barrier(%s) between the two, where all work-items of the group reach it.",
        fence);
}

Problem race_problem(const Trial *trial, const Race *race)
{
    const Program *program = trial->build->program;
    const MemoryObject *object = &program->facts->objects[race->owner];
    Problem problem = {STATUS_DATA_RACE, race->verdict,
                       g_strdup(is_image(trial, object) ? "image" : space_name(object->space)),
                       g_strdup(program_object_name(program, race->owner))};
    const Language *language = signature_language(program->signature);
    g_autofree char *element = name_element(trial, race, &problem);
    if (!race->pair[0].access) {
        SourceLine place = (*list_add(&problem, parties) = (Party){place_of(trial, NULL)}).place;
        problem.message =
            g_strdup_printf(say(language, "%s:%d: work-items race on %s; a second launch went "
                                          "another way, so their lines are not known"),
                            place.file, place.line, element);
        return problem;
    }
    for (size_t i = 0; i < 2; i++)
        *list_add(&problem, parties) = party_of(trial, &race->pair[i]);
    const Party *parties = problem.parties;
    bool across = race->race == RACE_OF_GROUPS || race->race == RACE_BENIGN_OF_GROUPS;
    GString *text = g_string_new(NULL);
    g_string_printf(text, "%s:%d: ", parties[0].place.file, parties[0].place.line);
    append_deed(text, trial, &parties[0], &race->pair[0], element);
    if (!is_image(trial, object))
        g_string_append_printf(text, " in %s memory", say(language, problem.space));
    append_deed(g_string_append(text, ", and "), trial, &parties[1], &race->pair[1], "it");
    if (!g_str_equal(parties[0].place.file, parties[1].place.file))
        g_string_append_printf(text, " at %s:%d", parties[1].place.file, parties[1].place.line);
    else if (parties[0].place.line != parties[1].place.line)
        g_string_append_printf(text, " at line %d", parties[1].place.line);
    append_aliases(text, trial, race);
    g_string_append_printf(text, "; %s",
                           say(language, cause_of(program->facts, race, across,
                                                  !parties[0].has_item || !parties[1].has_item)));
    problem.message = g_string_free(text, false);
    g_autofree char *remedy = remedy_for(&problem, race, across);
    problem.remedy = g_strdup(say(language, remedy));
    return problem;
}

Problem race_unawaited_copy(const Trial *trial, const SharedAccess *copy)
{
    Problem problem = {STATUS_DATA_RACE, VERDICT_FOUND,
                       g_strdup(copy->touch & TOUCH_LOCAL ? "local" : "global")};
    SourceLine place = (*list_add(&problem, parties) = (Party){place_of(trial, copy)}).place;
    problem.message =
        g_strdup_printf("%s:%d: the kernel ends while this async copy may still be running",
                        place.file, place.line);
    problem.remedy = g_strdup("Call wait_group_events on the copy's event before the kernel ends.");
    return problem;
}
