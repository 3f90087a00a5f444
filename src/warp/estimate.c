#include "warp/estimate.h"

#include "base/units.h"
#include "session/counts.h"

#include <math.h>

/* Over the whole launch. */
typedef struct {
    double instructions;
    double floats;
    double doubles;
    double lines;
    double pixels;
    double cache_sectors;
    double local_passes;
} Load;

static double instructions_per_ns(const Gpu *gpu, double gflops)
{
    return gflops / 2 / gpu->warp_size * gpu->issue_share;
}

static double unit_cycles_per_ns(const Gpu *gpu)
{
    return gpu->units * gpu->clock_mhz / 1000;
}

static double passes_per_ns(const Gpu *gpu)
{
    return gpu->local_gb_s / (gpu->banks * gpu->bank_bytes);
}

double estimate_issue_ms(const Gpu *gpu, double instructions)
{
    return instructions / instructions_per_ns(gpu, gpu->float_gflops) / 1e6;
}

/* Stores go through to the shared cache, and so do loads of what the group has not seen. */
static void add_traffic(const Study *study, size_t index, Load *load)
{
    const Event *event = &study->replay->script->events[index];
    const Traffic *traffic = &study->replay->traffic[index];
    double scale = study->replay->scale;
    if (event->kind == EVENT_IMAGE)
        load->pixels += scale * traffic->requests;
    else if (event->space == SPACE_LOCAL)
        load->local_passes += scale * traffic->passes;
    else if (event->space == SPACE_CONSTANT)
        load->lines += scale * traffic->conflicts;
    load->lines += scale * traffic->lines;
    load->cache_sectors += scale * (event->writes ? traffic->sectors : traffic->fetched);
}

static double unit_cache_cycles(const Gpu *gpu, const Load *load)
{
    return load->lines * gpu->line_cycles + load->pixels * gpu->pixel_cycles;
}

double estimate_event_ms(const Study *study, size_t event)
{
    const Gpu *gpu = study->gpu;
    Load load = {0};
    add_traffic(study, event, &load);
    double fetched =
        study->replay->scale * study->replay->traffic[event].fetched * gpu->sector_bytes;
    double ns = fmax(unit_cache_cycles(gpu, &load) / unit_cycles_per_ns(gpu),
                     load.cache_sectors * gpu->sector_bytes / gpu->cache_gb_s);
    return (fmax(ns, fmin(fetched, study->reach.touched) / gpu->global_gb_s) +
            load.local_passes / passes_per_ns(gpu)) /
           1e6;
}

static Load total_load(const Study *study)
{
    const Replay *replay = study->replay;
    Load load = {0};
    for (size_t node = 0; node < replay->script->n_blocks; node++) {
        const Block *block = &replay->script->blocks[node];
        for (size_t i = block->first_event; i < block->end_event; i++) {
            load.instructions +=
                replay->scale * replay->flows[node].runs * replay->script->events[i].slots;
            load.floats +=
                replay->scale * replay->flows[node].runs * replay->script->events[i].floats;
            load.doubles +=
                replay->scale * replay->flows[node].runs * replay->script->events[i].doubles;
            add_traffic(study, i, &load);
        }
    }
    return load;
}

/* Atomics on one sector take turns, whichever warp they come from. */
static double turns_on_busiest_sector(const Study *study)
{
    const Replay *replay = study->replay;
    double most = 0;
    for (size_t i = 0; i < replay->script->n_events; i++) {
        const Traffic *traffic = &replay->traffic[i];
        /* Where the traced groups share their sectors, the others will too. */
        bool is_shared = traffic->fetched >= 2 * traffic->first_uses;
        double sectors = traffic->first_uses * (is_shared ? 1 : replay->scale);
        if (replay->script->events[i].reads && replay->script->events[i].writes &&
            traffic->sectors > 0)
            most = fmax(most, replay->scale *
                                  (traffic->sectors - traffic->requests + traffic->passes) /
                                  fmax(sectors, 1));
    }
    return most;
}

static void add_part(json_t *terms, const char *term, const char *name, double amount,
                     const char *unit, double per_ns, const char *rate_unit)
{
    if (amount <= 0 || !isfinite(per_ns))
        return;
    json_t *json = json_put_object(terms, term);
    double ms = amount / per_ns / 1e6;
    json_object_set_new(json, "ms", json_real(fmax(json_get_number(json, "ms"), ms)));
    json_array_append_new(json_put_array(json, "parts"),
                          json_pack("{sssfsfsfso}", "name", name, "amount", amount, "per_ns",
                                    per_ns, "ms", ms, "arithmetic",
                                    json_sprintf("%s %s / %s %s", grouped(round(amount)).text, unit,
                                                 rounded(per_ns).text, rate_unit)));
}

/* A GPU has fewer units for integers, addresses and branches than for floats. */
static void add_compute(const Gpu *gpu, const Load *load, json_t *terms)
{
    double others = load->instructions - load->floats;
    g_autofree char *unit =
        g_strdup_printf("slots (%s for floats + %s x %s others)", grouped(round(load->floats)).text,
                        rounded(gpu->other_cost).text, grouped(round(others)).text);
    add_part(terms, "compute", "issue", load->floats + gpu->other_cost * others, unit,
             instructions_per_ns(gpu, gpu->float_gflops), "per ns");
    add_part(terms, "compute", "doubles", load->doubles, "instructions",
             instructions_per_ns(gpu, gpu->double_gflops), "per ns");
    json_object_set_new(json_put_object(terms, "compute"), "mix",
                        json_pack("{sfsf}", "floats", load->floats, "others", others));
}

static void add_memory(const Study *study, const Load *load, json_t *terms)
{
    const Gpu *gpu = study->gpu;
    Reach reach = study->reach;
    /* What fits is in the shared cache already, from the transfer or the launch before. */
    if (reach.touched > gpu->cache_bytes / 2)
        add_part(terms, "global", "memory", reach.read + reach.written, "bytes",
                 gpu->global_gb_s * gpu->memory_share, "GB/s");
    add_part(terms, "global", "L2 cache", load->cache_sectors * gpu->sector_bytes, "bytes",
             gpu->cache_gb_s, "GB/s");
    add_part(terms, "global", "L1 cache", load->lines, "cache lines",
             unit_cycles_per_ns(gpu) / gpu->line_cycles, "per ns");
    add_part(terms, "global", "images", load->pixels, "requests",
             unit_cycles_per_ns(gpu) / gpu->pixel_cycles, "per ns");
    add_part(terms, "global", "atomics", turns_on_busiest_sector(study), "turns on one sector",
             1 / gpu->atomic_ns, "per ns");
    add_part(terms, "local", "banks", load->local_passes, "passes", passes_per_ns(gpu), "per ns");
}

/* A warp runs one instruction after another, however idle the GPU is, and only so many fit. */
static void add_latency(const Study *study, const json_t *warp, json_t *terms)
{
    const Gpu *gpu = study->gpu;
    const Replay *replay = study->replay;
    double resident =
        gpu->units * fmax(json_number_value(json_find(warp, "occupancy.groups_per_unit")), 1);
    double rounds = (double)capture_group_count(study->capture) / resident;
    double mean_cycles = replay_path_cycles(gpu, replay->path_sum) / (double)replay->groups;
    bool is_one = rounds * mean_cycles < replay_path_cycles(gpu, replay->path_longest);
    double times = is_one ? 1 : rounds / (double)replay->groups;
    struct Path path = is_one ? replay->path_longest : replay->path_sum;
    add_part(terms, "latency", is_one ? "slowest warp" : "rounds of groups",
             times * replay_path_cycles(gpu, path), "cycles in a row", gpu->clock_mhz / 1000,
             "GHz");
    json_object_set_new(json_put_object(terms, "latency"), "path",
                        json_pack("{sfsfsf}", "instructions", times * path.slots, "hits",
                                  times * path.hits, "misses", times * path.misses));
}

static json_t *describe_transfer(const Study *study)
{
    const Program *program = study->capture->program;
    double bytes[2] = {0};
    double ms = 0;
    for (size_t i = 0; i < program->signature->n_args; i++) {
        double size = arg_is_transferred(&program->signature->args[i])
                          ? (double)launch_bytes(study->capture->launch, i)
                          : 0;
        for (int back = 0; size > 0 && back < 2; back++) {
            bool moves = back ? program->args[i].is_output : program->args[i].is_input;
            bytes[back] += moves * size;
            ms += moves *
                  gpu_transfer_ms(study->gpu, back ? "device_to_host" : "host_to_device", size);
        }
    }
    return json_pack("{sfso}", "ms", ms, "arithmetic",
                     json_sprintf("%s in and %s out / %s GB/s at these sizes",
                                  in_bytes(bytes[0]).text, in_bytes(bytes[1]).text,
                                  rounded((bytes[0] + bytes[1]) / fmax(ms, 1e-9) / 1e6).text));
}

static json_t *describe_roofline(const Study *study, const json_t *result, const Load *load,
                                 double device_ms)
{
    const Gpu *gpu = study->gpu;
    Reach reach = study->reach;
    double flops = (double)json_count_value(json_find(result, "counts.flops"));
    double requested = counts_global_bytes(study->counts);
    if (flops == 0 || requested == 0 || reach.touched == 0)
        return NULL;
    double peak =
        load->doubles * gpu->warp_size * 4 > flops ? gpu->double_gflops : gpu->float_gflops;
    return json_pack("{sfsfsfsfsfsf}", "intensity", flops / (reach.read + reach.written),
                     "requested_intensity", flops / requested, "gflop_s", flops / device_ms / 1e6,
                     "peak_gflop_s", peak, "peak_gb_s", gpu->global_gb_s, "ridge",
                     peak / gpu->global_gb_s);
}

/* Of the time that all resources are busy, added up. */
static void share_out(const Study *study, json_t *lines)
{
    const Script *script = study->replay->script;
    g_autoptr(json_t) busy = json_object();
    for (size_t i = 0; i < script->n_events; i++) {
        g_autofree char *key = spot_key(script->events[i].place);
        if (study->replay->traffic[i].requests > 0)
            json_object_set_new(
                busy, key, json_real(json_get_number(busy, key) + estimate_event_ms(study, i)));
    }
    double total = 0;
    size_t i = 0;
    json_t *line = NULL;
    json_array_foreach (lines, i, line) {
        g_autofree char *key = spot_key(
            (SourceLine){(char *)json_get_text(line, "file"), (int)json_get_int(line, "line")});
        double ms =
            json_get_number(busy, key) +
            estimate_issue_ms(study->gpu,
                              (double)json_count_value(json_object_get(line, "instructions")));
        json_object_set_new(line, "share", json_real(ms));
        total += ms;
    }
    json_array_foreach (lines, i, line)
        json_real_set(json_object_get(line, "share"),
                      json_get_number(line, "share") / fmax(total, 1e-300));
}

void estimate_describe(const Study *study, json_t *result)
{
    const Gpu *gpu = study->gpu;
    Load load = total_load(study);
    json_t *terms = json_pack("{s{sfso}s{sf}s{sf}s{sf}}", "launch", "ms", gpu->launch_us / 1000,
                              "arithmetic", json_string("to start and end any kernel"), "compute",
                              "ms", 0.0, "global", "ms", 0.0, "local", "ms", 0.0);
    add_compute(gpu, &load, terms);
    add_memory(study, &load, terms);
    add_latency(study, json_object_get(result, "warp"), terms);
    add_part(terms, "dispatch", "groups", (double)capture_group_count(study->capture),
             "work-groups", 1 / gpu->group_ns, "per ns");

    const char *longest = "compute";
    const char *name = NULL;
    json_t *term = NULL;
    json_object_foreach (terms, name, term)
        if (!g_str_equal(name, "launch") &&
            json_get_number(term, "ms") > json_get_number(json_object_get(terms, longest), "ms"))
            longest = name;
    double busy_ms = json_get_number(json_object_get(terms, longest), "ms");
    double device_ms = gpu->launch_us / 1000 + busy_ms;
    json_object_set_new(terms, "transfer", describe_transfer(study));
    json_object_set_new(result, "estimate",
                        json_pack("{sfsssssoso*}", "device_ms", device_ms, "bound",
                                  busy_ms < gpu->launch_us / 1000 ? "launch" : longest, "longest",
                                  longest, "terms", terms, "roofline",
                                  describe_roofline(study, result, &load, device_ms)));
    share_out(study, json_object_get(result, "lines"));
}
