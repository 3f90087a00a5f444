#include "warp/summary.h"

#include "session/counts.h"

#include <math.h>

#define MAX_EXAMPLES 6 /* per line */

static const char *access_name(const Event *event)
{
    static const char *const names[][3] = {
        [SPACE_GLOBAL] = {"global_load", "global_store", "global_atomic"},
        [SPACE_CONSTANT] = {"constant_load", "constant_load", "constant_load"},
        [SPACE_LOCAL] = {"local_load", "local_store", "local_atomic"},
        [SPACE_GENERIC] = {"image_load", "image_store", "image_store"},
    };
    return names[event->kind == EVENT_IMAGE ? SPACE_GENERIC : event->space][!event->writes ? 0
                                                                            : event->reads ? 2
                                                                                           : 1];
}

/* A sample cannot tell whether other work-groups use the same memory, but no object has more to
 * give than its size. */
static double scaled_bytes(const Study *study, size_t id, double sectors)
{
    double sector = study->gpu->sector_bytes;
    double extent =
        (double)program_object_extent(study->capture->program, study->capture->launch, id);
    return sector *
           fmax(sectors, fmin(round(sectors * study->replay->scale), ceil(extent / sector)));
}

static Reach find_reach(const Study *study)
{
    const Program *program = study->capture->program;
    const Launch *launch = study->capture->launch;
    Reach reach = {0};
    for (size_t id = 0; id < program->facts->n_objects; id++) {
        const Footprint *footprint = &study->replay->footprints[id];
        int64_t arg = program->facts->objects[id].arg;
        if (arg < 0 || !program->signature->args[arg].image) {
            reach.read += scaled_bytes(study, id, footprint->read);
            reach.written += scaled_bytes(study, id, footprint->written);
            reach.touched += scaled_bytes(study, id, footprint->touched);
            continue;
        }
        /* Coordinates are not traced, so all pixels are taken to differ until none is left. */
        double pixel = study->replay->scale * (double)launch_element_size(launch, arg);
        double all = (double)launch_bytes(launch, arg);
        reach.read += fmin(footprint->read * pixel, all);
        reach.written += fmin(footprint->written * pixel, all);
        reach.touched += fmin((footprint->read + footprint->written) * pixel, all);
    }
    return reach;
}

Study summary_study(const Gpu *gpu, const Capture *capture, const Replay *replay)
{
    Study study = {gpu, capture, replay};
    study.reach = find_reach(&study);
    return study;
}

static void add(json_t *json, const char *key, double amount)
{
    json_object_set_new(json, key, json_real(json_get_number(json, key) + amount));
}

static void add_traffic(json_t *parent, const Event *event, const Traffic *traffic, double scale)
{
    json_t *json = json_put_object(parent, access_name(event));
    add(json, "requests", scale * traffic->requests);
    if (event->kind == EVENT_ACCESS && event->space == SPACE_GLOBAL) {
        add(json, "sectors", scale * traffic->sectors);
        add(json, "ideal_sectors", scale * traffic->ideal);
    } else if (event->kind == EVENT_ACCESS) {
        add(json, "conflicts", scale * traffic->conflicts);
    }
}

static json_t *lanes_to_json(const Gpu *gpu, Lanes lanes)
{
    char text[MAX_WARP + 1] = "";
    for (unsigned lane = 0; lane < gpu->warp_size; lane++)
        text[lane] = lanes >> lane & 1 ? '1' : '0';
    return json_string(text);
}

static json_t *example_to_json(const Study *study, const Event *event, const Traffic *traffic)
{
    const Request *request = &traffic->example;
    size_t object = address_object(request->addresses[__builtin_ctzll(request->lanes)]);
    json_t *offsets = json_array();
    for (unsigned lane = 0; lane < study->gpu->warp_size; lane++) {
        bool is_shown =
            (request->lanes >> lane & 1) && address_object(request->addresses[lane]) == object;
        json_array_append_new(offsets, is_shown
                                           ? json_integer(address_offset(request->addresses[lane]))
                                           : json_null());
    }
    json_t *json = json_pack("{sssssiso}", "access", access_name(event), "name",
                             program_object_name(study->capture->program, object), "size",
                             (int)request->size, "offsets", offsets);
    if (event->space == SPACE_LOCAL) {
        json_put_int(json, "conflicts",
                     request_bank(study->gpu, request, event->reads && event->writes).conflicts);
    } else if (event->space == SPACE_GLOBAL) {
        Coalescing found;
        request_coalesce(study->gpu, request, &found);
        json_put_int(json, "sectors", found.n_sectors);
        json_put_int(json, "ideal_sectors", found.ideal);
    }
    return json;
}

/* Takes the example. An unrolled loop has many that tell the same. */
static void add_example(json_t *examples, json_t *example)
{
    static const char *const telling[] = {"access", "name", "size", "sectors", "conflicts"};
    bool is_new = json_array_size(examples) < MAX_EXAMPLES;
    for (size_t i = 0; is_new && i < json_array_size(examples); i++) {
        is_new = false;
        for (size_t k = 0; k < G_N_ELEMENTS(telling); k++)
            is_new =
                is_new || (json_object_get(example, telling[k]) &&
                           !json_equal(json_object_get(example, telling[k]),
                                       json_object_get(json_array_get(examples, i), telling[k])));
    }
    if (is_new)
        json_array_append(examples, example);
    json_decref(example);
}

static json_t *line_at(json_t *lines, SourceLine spot)
{
    g_autofree char *key = spot_key(spot);
    json_t *line = json_put_object(lines, key);
    json_put_text(line, "file", spot.file);
    json_put_int(line, "line", spot.line);
    return line;
}

static void add_event(const Study *study, json_t *json, size_t index, const Flow *flow)
{
    const Event *event = &study->replay->script->events[index];
    const Traffic *traffic = &study->replay->traffic[index];
    double scale = study->replay->scale;
    if (event->kind == EVENT_LINE) {
        add(json, "instructions", scale * flow->runs * event->slots);
        add(json, "active_lanes", scale * flow->lanes * event->slots);
    } else if (event->kind == EVENT_BARRIER) {
        add(json, "barriers", scale * flow->runs);
    } else if (traffic->requests > 0) {
        add_traffic(json, event, traffic, scale);
    }
}

static void keep_emptiest(const Gpu *gpu, json_t *line, Lanes lanes)
{
    const char *kept = json_get_text(line, "lanes");
    unsigned active = 0;
    for (const char *lane = kept; lane && *lane; lane++)
        active += *lane == '1';
    if (!kept || lanes_count(lanes) < active)
        json_object_set_new(line, "lanes", lanes_to_json(gpu, lanes));
}

static void add_block(const Study *study, json_t *total, json_t *lines, size_t node)
{
    const Replay *replay = study->replay;
    const Block *block = &replay->script->blocks[node];
    const Flow *flow = &replay->flows[node];
    for (size_t i = block->first_event; i < block->end_event; i++) {
        const Event *event = &replay->script->events[i];
        json_t *line = line_at(lines, event->place);
        add_event(study, total, i, flow);
        add_event(study, line, i, flow);
        keep_emptiest(study->gpu, line, flow->example);
        if (event->kind == EVENT_ACCESS && replay->traffic[i].requests > 0)
            add_example(json_put_array(line, "examples"),
                        example_to_json(study, event, &replay->traffic[i]));
    }
    json_t *both[] = {total, block->n_successors > 1 ? line_at(lines, block->branch) : NULL};
    for (size_t i = 0; both[1] && i < G_N_ELEMENTS(both); i++) {
        add(both[i], "branches", replay->scale * flow->runs);
        add(both[i], "divergent_branches", replay->scale * flow->splits);
    }
}

/* As gcov has it: how often the busiest block with code from the line ran. */
static void add_runs(json_t *lines, const Program *program, const Trial *counted)
{
    for (size_t row = 0; row < program->facts->n_rows; row++) {
        FOR_EACH (file, &program->facts->rows[row], files) {
            FOR_EACH (number, file, lines) {
                json_t *line = line_at(lines, (SourceLine){file->file, *number});
                if (json_count_value(json_object_get(line, "runs")) <= counted->outcome->rows[row])
                    json_object_set_new(line, "runs", json_count(counted->outcome->rows[row]));
            }
        }
    }
}

/* Sums become whole numbers, and the active lanes a share. */
static void finish_sums(const Gpu *gpu, json_t *json)
{
    double lanes = json_get_number(json, "instructions") * gpu->warp_size;
    double efficiency = lanes > 0 ? json_get_number(json, "active_lanes") / lanes : 0;
    json_object_del(json, "active_lanes");
    const char *key = NULL;
    json_t *value = NULL;
    json_object_foreach (json, key, value) {
        if (json_is_real(value))
            json_object_set_new(json, key,
                                json_count((uint64_t)fmin(round(json_real_value(value)), 0x1p63)));
        else if (json_is_object(value))
            finish_sums(gpu, value);
    }
    if (lanes > 0)
        json_object_set_new(json, "efficiency", json_real(fmin(round(efficiency * 1e9) / 1e9, 1)));
}

static int by_place(const void *first, const void *second)
{
    const json_t *a = *(json_t *const *)first;
    const json_t *b = *(json_t *const *)second;
    int order = g_strcmp0(json_get_text(a, "file"), json_get_text(b, "file"));
    return order ? order : (int)(json_get_int(a, "line") - json_get_int(b, "line"));
}

static json_t *sorted_lines(const Gpu *gpu, json_t *lines)
{
    g_autoptr(GPtrArray) sorted = g_ptr_array_new();
    const char *key = NULL;
    json_t *line = NULL;
    json_object_foreach (lines, key, line)
        g_ptr_array_add(sorted, line);
    g_ptr_array_sort(sorted, by_place);
    json_t *list = json_array();
    for (size_t i = 0; i < sorted->len; i++) {
        finish_sums(gpu, sorted->pdata[i]);
        if (json_get_text(sorted->pdata[i], "file"))
            json_array_append(list, sorted->pdata[i]);
    }
    return list;
}

static json_t *describe_occupancy(const Study *study)
{
    const Gpu *gpu = study->gpu;
    double warps = ceil((double)capture_group_size(study->capture) / gpu->warp_size);
    const Launch *launch = study->capture->launch;
    double local = (double)study->capture->program->declared_bytes[SPACE_LOCAL];
    for (size_t i = 0; i < launch->signature->n_args; i++)
        local += launch->signature->args[i].kind == ARG_LOCAL ? (double)launch_bytes(launch, i) : 0;
    double by_size = fmin(floor(gpu->unit_warps / warps), gpu->unit_groups);
    double by_memory = floor(gpu->unit_local_bytes / fmax(local + gpu->reserved_local_bytes, 1));
    double groups = fmin(by_size, by_memory);
    json_t *json = json_pack("{sfsIsIsI}", "ratio", groups * warps / gpu->unit_warps,
                             "groups_per_unit", (json_int_t)groups, "warps_per_group",
                             (json_int_t)warps, "local_bytes", (json_int_t)local);
    if (groups * warps < gpu->unit_warps)
        json_put_text(json, "limit", by_memory < by_size ? "local memory" : "group size");
    return json;
}

static void describe_whole(const Study *study, json_t *warp)
{
    const Replay *replay = study->replay;
    const Gpu *gpu = study->gpu;
    double mean = replay->item_slots_mean;
    double bytes = study->reach.touched;
    double requested = counts_global_bytes(study->counts);
    json_object_update_new(
        warp, json_pack("{sssisisisi sbsbsfsIsIsI s{sfsfsf} s{sIsf} so}", "model", gpu->name,
                        "size", (int)gpu->warp_size, "sector_bytes", (int)gpu->sector_bytes,
                        "banks", (int)gpu->banks, "bank_bytes", (int)gpu->bank_bytes, "sampled",
                        replay->scale > 1 || replay->is_cut, "cut_short", replay->is_cut,
                        "untraced_share", replay->untraced_share, "groups",
                        (json_int_t)capture_group_count(study->capture), "traced_groups",
                        (json_int_t)replay->groups, "traced_work_items", (json_int_t)replay->items,
                        "imbalance", "mean", mean, "most", replay->item_slots_most, "ratio",
                        replay->item_slots_most / fmax(mean, 1e-9), "footprint", "bytes",
                        (json_int_t)bytes, "reuse", requested / fmax(bytes, 1), "occupancy",
                        describe_occupancy(study)));
}

void summary_describe(const Study *study, const Program *program, const Trial *counted,
                      json_t *result)
{
    json_t *warp = json_pack("{s{sisisi}s{sisisi}s{sisi}s{sisi}sisisi}", "global_load", "requests",
                             0, "sectors", 0, "ideal_sectors", 0, "global_store", "requests", 0,
                             "sectors", 0, "ideal_sectors", 0, "local_load", "requests", 0,
                             "conflicts", 0, "local_store", "requests", 0, "conflicts", 0,
                             "branches", 0, "divergent_branches", 0, "barriers", 0);
    g_autoptr(json_t) lines = json_object();
    for (size_t node = 0; node < study->replay->script->n_blocks; node++)
        if (study->replay->flows[node].runs > 0)
            add_block(study, warp, lines, node);
    add_runs(lines, program, counted);
    finish_sums(study->gpu, warp);
    describe_whole(study, warp);
    json_object_set_new(result, "warp", warp);
    json_object_set_new(result, "lines", sorted_lines(study->gpu, lines));
}
