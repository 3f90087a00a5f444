/* How a work-item's counters reach the host. An atomic add for each works anywhere, but keeps a CPU
 * from running work-items as vector lanes, and can cost a GPU more than the kernel does. So a lean
 * kernel first sums them per work-group in local memory, or per warp in registers. */
#include "given.h"
#include "printer.h"

#include <inttypes.h>

/* More would spill anyway, and as one array they build many times faster. */
#define MAX_REGISTER_COUNTERS 32

bool sums_per_group(const Kernel *kernel)
{
    uint64_t bytes = kernel->n_counters * given_group_size(kernel) * sizeof(uint64_t);
    return bytes > 0 && bytes <= (uint64_t)json_get_int(kernel->launch, "spare_local_bytes") &&
           kernel->barriers != BARRIERS_MEET;
}

void append_counters(GString *source, const Kernel *kernel)
{
    const char *type = kernel->launch && !kernel->has_long_counts ? "uint" : "ulong";
    if (kernel->n_counters)
        g_string_append_printf(source, "    %s oc_counter[%zu] = {%d};\n", type, kernel->n_counters,
                               kernel->counts_idle);
    if (kernel->counts_misses)
        g_string_append(source, "    uint oc_missed = 0;\n");
    if (sums_per_group(kernel))
        g_string_append_printf(source, "    __local %s oc_slots[%zu][%" PRIu64 "];\n", type,
                               kernel->n_counters, given_group_size(kernel));
}

static void append_group_sums(GString *source, const Kernel *kernel)
{
    for (size_t k = 0; k < kernel->n_counters; k++)
        g_string_append_printf(source, "    oc_slots[%zu][oc_item()] = oc_counter[%zu];\n", k, k);
    g_string_append_printf(source,
                           "    oc_seal();\n"
                           "%s"
                           "    if (oc_item() == 0)\n"
                           "        oc_sum_%ss(oc_shard(), oc_slots[0], %zu, oc_items());\n",
                           kernel->barriers == BARRIERS_NONE ? "" : "    oc_anchor(0);\n",
                           kernel->has_long_counts ? "ulong" : "uint", kernel->n_counters);
}

static void append_warp_sums(GString *source, const Kernel *kernel)
{
    g_string_append(source, "    oc_join_warp();\n    if (oc_any_in_warp(0");
    for (size_t k = 0; k < kernel->n_counters; k++)
        g_string_append_printf(source, " | oc_counter[%zu]", k);
    g_string_append(source, ")) {\n");
    for (size_t k = 0; k < kernel->n_counters; k++)
        g_string_append_printf(source, "        oc_flush_warp(%zu);\n", k);
    g_string_append(source, "    }\n");
}

void append_flush(GString *source, const Kernel *kernel)
{
    size_t n_counters = kernel->n_counters;
    if (kernel->counts_misses)
        g_string_append_printf(source, "    oc_counter[%zu] = oc_missed;\n", n_counters - 1);
    if (sums_per_group(kernel))
        append_group_sums(source, kernel);
    else if (n_counters && json_get_bool(kernel->launch, "warp_sums"))
        append_warp_sums(source, kernel);
    else if (n_counters > MAX_REGISTER_COUNTERS && (!kernel->launch || kernel->has_long_counts))
        g_string_append_printf(source, "    oc_flush_all(oc_shard(), oc_counter, %zu);\n",
                               n_counters);
    else
        for (size_t k = 0; k < n_counters; k++)
            g_string_append_printf(source, "    oc_flush(%zu);\n", k);
}
