/* For bench/model: `reestimate PROFILE <ROWS` prints, for each stored result of `oclude explain`,
 * the milliseconds that oclude's model gives the same work with another device profile. */
#include "base/json.h"
#include "warp/estimate.h"

#include <stdio.h>

static double amount_of(const json_t *terms, const char *term, const char *name)
{
    const json_t *parts = json_object_get(json_object_get(terms, term), "parts");
    for (size_t i = 0; i < json_array_size(parts); i++)
        if (g_strcmp0(json_get_text(json_array_get(parts, i), "name"), name) == 0)
            return json_get_number(json_array_get(parts, i), "amount");
    return 0;
}

static Workload stored_workload(const json_t *terms)
{
    const json_t *mix = json_find(terms, "compute.mix");
    const json_t *path = json_find(terms, "latency.path");
    return (Workload){
        .floats = json_get_number(mix, "floats"),
        .others = json_get_number(mix, "others"),
        .doubles = amount_of(terms, "compute", "doubles"),
        .memory_bytes = amount_of(terms, "global", "memory"),
        .cache_bytes = amount_of(terms, "global", "L2 cache"),
        .cache_lines = amount_of(terms, "global", "L1 cache"),
        .pixels = amount_of(terms, "global", "images"),
        .atomic_turns = amount_of(terms, "global", "atomics"),
        .local_passes = amount_of(terms, "local", "banks"),
        .groups = amount_of(terms, "dispatch", "groups"),
        .path = {json_get_number(path, "instructions"), json_get_number(path, "hits"),
                 json_get_number(path, "misses")},
        .path_repeats = 1,
    };
}

int main(int argc, char **argv)
{
    g_autoptr(GError) error = NULL;
    g_autoptr(Gpu) gpu = argc == 2 ? gpu_load(argv[1], &error) : NULL;
    if (!gpu) {
        g_printerr("%s\n", error ? error->message : "usage: reestimate PROFILE <ROWS");
        return 2;
    }
    g_autofree char *line = NULL;
    size_t capacity = 0;
    for (size_t number = 1; getline(&line, &capacity, stdin) > 0; number++) {
        g_autoptr(json_t) row = json_loads(line, 0, NULL);
        const json_t *terms = json_find(row, "estimate.terms");
        if (!terms) {
            g_printerr("row %zu has no estimate\n", number);
            return 1;
        }
        Workload workload = stored_workload(terms);
        printf("%.17g\n", estimate_launch(gpu, &workload).device_ms);
    }
    return 0;
}
