#include "check/shadow_run.h"

#include <math.h>

/* More work-groups than a compute unit runs at once. Fewer slots only make groups wait. */
#define CPU_SLOTS_PER_UNIT 4
#define GPU_SLOTS_PER_UNIT 40
#define GPU_ITEMS_PER_UNIT 3072
#define MOST_SLOT_WORDS (32 << 20)

size_t shadow_owner(const Program *program, const Launch *launch, size_t object)
{
    int arg = program->facts->objects[object].arg;
    if (arg < 0)
        return object;
    return launch_is_null(launch, arg) ? NO_OBJECT
                                       : program->first_objects[launch->bindings[arg].buffer];
}

uint64_t shadow_cell_bytes(const Program *program, const Launch *launch, size_t owner)
{
    uint64_t sizes = program->facts->objects[owner].cell_bytes;
    for (size_t i = 0; sizes && i < launch->n_bindings; i++)
        if (shadow_owner(program, launch, program->first_objects[i]) == owner)
            sizes |= launch->bindings[i].offset;
    return sizes & -sizes;
}

unsigned shadow_item_bits(const Geometry *geometry)
{
    return volume(geometry->local) > 1 ? g_bit_storage(volume(geometry->local) - 1) : 0;
}

void shadow_global_id(const Geometry *geometry, uint64_t who, uint64_t id[3])
{
    uint64_t group = who >> shadow_item_bits(geometry);
    uint64_t item = who - (group << shadow_item_bits(geometry));
    for (unsigned d = 0; d < 3; d++) {
        uint64_t groups = geometry->global[d] / geometry->local[d];
        id[d] =
            geometry->offset[d] + group % groups * geometry->local[d] + item % geometry->local[d];
        group /= groups;
        item /= geometry->local[d];
    }
}

/* Pixels, of an image. */
static uint64_t bytes_of(const Program *program, const Launch *launch, size_t id)
{
    const MemoryObject *object = &program->facts->objects[id];
    if (!object->sized_by_host)
        return object->size;
    return launch->signature->args[object->arg].image ? launch_elements(launch, object->arg)
                                                      : launch_capacity_bytes(launch, object->arg);
}

static uint64_t cells_of(const Program *program, const Launch *launch, const ShadowOptions *options,
                         size_t id)
{
    uint64_t cell = shadow_cell_bytes(program, launch, id);
    bool is_watched = cell && options->races_in[id] && shadow_owner(program, launch, id) == id;
    return is_watched ? (bytes_of(program, launch, id) + cell - 1) / cell : 0;
}

static uint64_t words_per_cell(const Facts *facts)
{
    return facts->orders_lanes ? CELL_WORDS : 1;
}

uint64_t shadow_windows(const Program *program, const Launch *launch, const ShadowOptions *options)
{
    uint64_t cells = 0;
    for (size_t id = 1; id < program->facts->n_objects; id++)
        if (program->facts->objects[id].space != SPACE_LOCAL)
            cells += cells_of(program, launch, options, id) * words_per_cell(program->facts);
    return MAX((cells + options->most_cells - 1) / options->most_cells, 1);
}

static size_t findings_of(size_t owner)
{
    return FINDING_RACES + owner * N_RACE_CLASSES;
}

static size_t witness_at(const Facts *facts, size_t access)
{
    return findings_of(facts->n_objects) + access * 2 * N_WITNESSED;
}

static uint64_t *entry_of(uint64_t *control, size_t id)
{
    return control + SHADOW_ENTRIES + id * ENTRY_WORDS;
}

/* Gives each object of one kind its words from `next` on, and returns the end. */
static uint64_t place_objects(uint64_t *control, const Program *program, const Launch *launch,
                              const ShadowOptions *options, bool local, uint64_t next)
{
    uint64_t windows = local ? 1 : shadow_windows(program, launch, options);
    for (size_t id = 1; id < program->facts->n_objects; id++) {
        const MemoryObject *object = &program->facts->objects[id];
        if ((object->space == SPACE_LOCAL) != local)
            continue;
        uint64_t *entry = entry_of(control, id);
        entry[ENTRY_CELLS] = (cells_of(program, launch, options, id) + windows - 1) / windows;
        entry[ENTRY_FIRST_CELL] = local ? 0 : options->window * entry[ENTRY_CELLS];
        if (options->watched_race && !local) {
            entry[ENTRY_CELLS] = MIN(entry[ENTRY_CELLS], 1);
            entry[ENTRY_FIRST_CELL] =
                options->watched_key & ((UINT64_C(1) << KEY_GLOBAL_CELL_BITS) - 1);
        }
        entry[ENTRY_CELL_SHIFT] = g_bit_storage(shadow_cell_bytes(program, launch, id)) - 1;
        entry[ENTRY_START] = next;
        entry[ENTRY_FINDINGS] = findings_of(id);
        next += entry[ENTRY_CELLS] * words_per_cell(program->facts);
        if (local && options->unset_local && object->read) {
            entry[ENTRY_UNSET] = next + 1;
            next += (bytes_of(program, launch, id) + sizeof(uint64_t) - 1) / sizeof(uint64_t);
        }
    }
    return next;
}

static void place_aliases(uint64_t *control, const Program *program, const Launch *launch)
{
    for (size_t i = 0; i < launch->n_bindings; i++) {
        size_t id = program->first_objects[i];
        if (launch_owns(launch, i) || launch_is_null(launch, i))
            continue;
        memcpy(entry_of(control, id), entry_of(control, shadow_owner(program, launch, id)),
               ENTRY_WORDS * sizeof *control);
        entry_of(control, id)[ENTRY_ORIGIN] = launch->bindings[i].offset;
    }
}

static uint64_t slot_count(const DeviceInfo *device, const Geometry *geometry, uint64_t slot_words)
{
    uint64_t on_gpu = CLAMP(GPU_ITEMS_PER_UNIT / volume(geometry->local), 1, GPU_SLOTS_PER_UNIT);
    uint64_t running =
        device->compute_units * (device_is_cpu(device) ? CPU_SLOTS_PER_UNIT : on_gpu);
    uint64_t groups = volume(geometry->global) / volume(geometry->local);
    return MAX(MIN(MIN(running, groups), MOST_SLOT_WORDS / MAX(slot_words, 1)), 1);
}

Trial *shadow_run(Session *session, Build *build, const Launch *launch,
                  const ShadowOptions *options, uint64_t *bytes)
{
    const Program *program = build->program;
    const Facts *facts = program->facts;
    size_t n_words = SHADOW_ENTRIES + facts->n_objects * ENTRY_WORDS;
    g_autofree uint64_t *control = g_new0(uint64_t, n_words);
    control[SHADOW_LEADING_GROUPS] = options->leading_groups;
    control[SHADOW_ITEM_BITS] = shadow_item_bits(&launch->geometry);
    control[SHADOW_WATCHED_RACE] = options->watched_race;
    control[SHADOW_WATCHED_KEY] = options->watched_key;
    control[SHADOW_WITNESSES_AT] = witness_at(facts, 0);
    control[SHADOW_LOCKS_AT] = witness_at(facts, facts->n_shared_accesses);
    uint64_t lane_clocks =
        facts->orders_some_lanes ? volume(launch->geometry.local) * facts->sub_group_size : 0;
    uint64_t slot_words = facts->takes_slot
                              ? whole_lines(place_objects(control, program, launch, options, true,
                                                          (lane_clocks + 1) / 2))
                              : 0;
    uint64_t slots = slot_count(session->device, &launch->geometry, slot_words);
    control[SHADOW_SLOT_WORDS] = slot_words;
    control[SHADOW_SLOTS] = slots;
    control[SHADOW_SLOTS_AT] = whole_lines(control[SHADOW_LOCKS_AT] + slots);
    *bytes = sizeof(uint64_t) * place_objects(control, program, launch, options, false,
                                              control[SHADOW_SLOTS_AT] + slots * slot_words);
    place_aliases(control, program, launch);

    double left_s = deadline_left_s(&session->deadline);
    return trial_run_once(
        session, build, launch,
        (CountOptions){.fuel = options->fuel,
                       .patience_s = options->probe_shift ? fmax(left_s / 4, 1e-3) : 0,
                       .probe_shift = options->probe_shift,
                       .settled = true,
                       .shadow = {control, *bytes, control[SHADOW_LOCKS_AT] * sizeof(uint64_t)}});
}

uint64_t shadow_finding(const Trial *trial, size_t finding)
{
    return ((const uint64_t *)g_bytes_get_data(trial->outcome->reply.findings, NULL))[finding];
}

bool shadow_race_key(const Trial *trial, size_t owner, RaceClass race, uint64_t *key)
{
    *key = ~shadow_finding(trial, findings_of(owner) + race);
    return *key != UINT64_MAX;
}

bool shadow_witness(const Trial *trial, size_t access, Extremes seen[N_WITNESSED])
{
    size_t record = witness_at(trial->build->program->facts, access);
    for (size_t i = 0; i < N_WITNESSED; i++)
        seen[i] = (Extremes){~shadow_finding(trial, record + 2 * i),
                             shadow_finding(trial, record + 2 * i + 1)};
    return seen[WITNESS_WHO].least != UINT64_MAX;
}
