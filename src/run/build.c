#include "run/build.h"

#include <math.h>

/* Measured on PoCL and on NVIDIA's driver. The price per weight doubles at the second figure. */
#define CPU_SECONDS_PER_WEIGHT 1e-4
#define CPU_DOUBLING_WEIGHT 1e4
#define GPU_SECONDS_PER_WEIGHT 2e-4
#define GPU_DOUBLING_WEIGHT 2e4
#define LEAST_BUILD_S 0.1
#define GPU_ITEMS_PER_UNIT 1024
/* An interpreter takes some tenths of a second for one such work-item on a GPU. */
#define LONG_ITEM_INSTRUCTIONS 0x1p19

void build_free(Build *build)
{
    program_free(build->program);
    g_bytes_unref(build->request.source);
    g_free(build->request.options);
    build_reply_clear(&build->reply);
    g_free(build);
}

static void set_text(Build *build, bool is_interpreted)
{
    const Facts *facts = build->program->facts;
    const char *text = is_interpreted ? facts->interpreter : facts->source;
    g_bytes_unref(build->request.source);
    build->request.source = g_bytes_new_static(text, strlen(text));
    build->request.steps = is_interpreted ? facts->steps : NULL;
    build->generation = 0;
    build->was_launched = false;
}

void build_take_text(Build *build)
{
    set_text(build, build->program->facts->interpreter);
}

static void stop_interpreting(Build *build)
{
    g_debug("%s is no longer interpreted", build->program->signature->name);
    set_text(build, false);
}

double build_full_cost_s(const Build *build, const DeviceInfo *device)
{
    double weight = (double)build->program->facts->weight;
    return LEAST_BUILD_S +
           (device_is_cpu(device)
                ? CPU_SECONDS_PER_WEIGHT * weight * (1 + weight / CPU_DOUBLING_WEIGHT)
                : GPU_SECONDS_PER_WEIGHT * weight * (1 + weight / GPU_DOUBLING_WEIGHT));
}

void build_note_launch(Build *build, uint64_t items, double seconds)
{
    build->running_s += seconds;
    build->last_s = seconds;
    build->last_items = items;
}

void build_expect_items(Build *build, const DeviceInfo *device, uint64_t items)
{
    double at_once = device_is_cpu(device) ? 1 : (double)device->compute_units * GPU_ITEMS_PER_UNIT;
    double expected_s =
        build->last_s * fmax((double)items, at_once) / fmax((double)build->last_items, at_once);
    if (build_is_interpreted(build) &&
        build->running_s + expected_s > build_full_cost_s(build, device))
        stop_interpreting(build);
}

void build_expect_instructions(Build *build, double per_item)
{
    if (build_is_interpreted(build) && per_item > LONG_ITEM_INSTRUCTIONS)
        stop_interpreting(build);
}
