/* One form of one kernel, and the driver's build of it.
 *
 * A large kernel has two texts that give the same results. Its interpreter is quick to build and
 * slow to run, so it serves until its launches would take longer than building the other. */
#pragma once

#include "model/device.h"
#include "run/program.h"

typedef struct {
    Program *program;     /* NULL for the user's own source */
    BuildRequest request; /* of which it owns the source and the options */
    BuildReply reply;
    uint64_t generation; /* of the runner's kernels, when it was built; 0 before */
    double building_s;   /* with what the driver put off until its first launch */
    bool was_launched;

    double running_s; /* of all launches */
    double last_s;    /* of the last one, which ran so many work-items: */
    uint64_t last_items;
} Build;

void build_free(Build *build);

static inline bool build_is_interpreted(const Build *build)
{
    return build->request.steps;
}

/* Gives an instrumented kernel the text that it starts with. */
void build_take_text(Build *build);
/* About how long a driver takes over the kernel, if that is not interpreted. */
double build_full_cost_s(const Build *build, const DeviceInfo *device);
void build_note_launch(Build *build, uint64_t items, double seconds);
/* Both may change the text, which is then built at the next launch. */
void build_expect_items(Build *build, const DeviceInfo *device, uint64_t items);
void build_expect_instructions(Build *build, double per_item);
