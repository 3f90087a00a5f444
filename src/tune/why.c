#include "tune/why.h"

#include "base/units.h"

#define NOTABLE_RATIO 1.1
#define MOST_REASONS 4

static const struct {
    const char *label;
    const char *origin;
    bool more_is_better;
    const char *paths[3]; /* summed */
} figures[] = {
    {"instructions", "counted", false, {"counts.total"}},
    {"bytes of global memory moved",
     "counted",
     false,
     {"counts.bytes.global_read", "counts.bytes.global_written"}},
    {"bytes of local memory moved",
     "counted",
     false,
     {"counts.bytes.local_read", "counts.bytes.local_written"}},
    {"sectors of global memory requested",
     "modelled",
     false,
     {"warp.global_load.sectors", "warp.global_store.sectors", "warp.global_atomic.sectors"}},
    {"bank conflicts",
     "modelled",
     false,
     {"warp.local_load.conflicts", "warp.local_store.conflicts", "warp.local_atomic.conflicts"}},
    {"waits of warps at barriers", "modelled", false, {"warp.barriers"}},
    {"divergent branches", "modelled", false, {"warp.divergent_branches"}},
    {"work-groups", "counted", false, {"warp.groups"}},
    {"share of active lanes", "modelled", true, {"warp.efficiency"}},
    {"occupancy", "modelled", true, {"warp.occupancy.ratio"}},
};

static double figure_of(const json_t *study, size_t figure)
{
    double sum = 0;
    for (size_t i = 0; i < G_N_ELEMENTS(figures[figure].paths) && figures[figure].paths[i]; i++)
        sum += (double)json_count_value(json_find(study, figures[figure].paths[i]));
    return sum;
}

/* In the table's order, which runs from what matters on any device to what matters on some. */
json_t *why_compare(const json_t *best, const json_t *first)
{
    json_t *why = json_pack("{sOsOs[]s[]}", "model", json_find(best, "warp.model"), "level",
                            json_object_get(best, "level"), "figures", "reasons");
    json_t *reasons = json_object_get(why, "reasons");
    for (size_t i = 0; i < G_N_ELEMENTS(figures); i++) {
        double now = figure_of(best, i);
        double before = figure_of(first, i);
        bool is_share = figures[i].more_is_better;
        if (now == 0 && before == 0)
            continue;
        json_array_append_new(json_object_get(why, "figures"),
                              json_pack("{sssssfsf}", "label", figures[i].label, "origin",
                                        figures[i].origin, "best", now, "first", before));
        if ((is_share ? now < NOTABLE_RATIO * before : before < NOTABLE_RATIO * now) ||
            json_array_size(reasons) == MOST_REASONS)
            continue;
        json_array_append_new(
            reasons, is_share   ? json_sprintf("%s of %.0f%%, up from %.0f%%", figures[i].label,
                                               100 * now, 100 * before)
                     : now == 0 ? json_sprintf("no %s", figures[i].label)
                                : json_sprintf("%s times fewer %s", rounded(before / now).text,
                                               figures[i].label));
    }
    return why;
}
