/* How a work-item's counters reach the host. An atomic add for each works anywhere, but keeps a CPU
 * from running work-items as vector lanes, and can cost a GPU more than the kernel does. So a
 * specialised kernel first sums them per work-group in local memory, or per warp in registers. */
#include "analysis/known.h"
#include "backend/printer.h"

#include <inttypes.h>

/* More would spill anyway, and as one array they build many times faster. */
#define MAX_REGISTER_COUNTERS 32

static bool sums_per_warp(const Kernel *kernel)
{
    return kernel->specialisation && kernel->specialisation->sums_in_warps;
}

static bool sums_per_group(const Kernel *kernel)
{
    if (!kernel->specialisation)
        return false;
    uint64_t bytes = kernel->n_counters * known_group_size(kernel) * sizeof(uint64_t);
    return bytes > 0 && bytes <= kernel->specialisation->spare_local_bytes &&
           kernel->barriers != BARRIERS_MEET;
}

static bool counts_in_slots(const Kernel *kernel)
{
    return sums_per_group(kernel) && kernel->barriers != BARRIERS_NONE &&
           kernel_has_quirk(kernel, QUIRK_SPILLS_AT_BARRIERS);
}

/* No vectoriser takes such a kernel, so it may as well leave at the first check that fails. */
static bool runs_item_by_item(const Kernel *kernel, bool has_loops)
{
    return sums_per_group(kernel) && kernel->barriers == BARRIERS_NONE && has_loops;
}

void append_counter_macros(GString *source, const Kernel *kernel, bool has_loops)
{
    const struct {
        const char *name;
        bool wanted;
    } switches[] = {
        {"SPECIALISED", kernel->specialisation},
        {"WARP_SUMS", sums_per_warp(kernel)},
        {"STATIC_SUMS",
         kernel->specialisation && !kernel_has_quirk(kernel, QUIRK_LOSES_FOLDED_LOCAL_ADDRESSES)},
        {"IN_SLOTS", counts_in_slots(kernel)},
        {"LEAVES", runs_item_by_item(kernel, has_loops)},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(switches); i++)
        if (switches[i].wanted)
            g_string_append_printf(source, "#define OC_%s\n", switches[i].name);
    if (kernel->counts_misses)
        g_string_append_printf(source, "#define OC_MISSES %zu\n", kernel->n_counters - 1);
}

void declare_counters(Printer *printer)
{
    const Kernel *kernel = printer->kernel;
    const char *type = kernel->specialisation && !kernel->has_long_counts ? "uint" : "ulong";
    const char *count = text(printer, "[%zu]", kernel->n_counters);
    if (kernel->n_counters && !counts_in_slots(kernel))
        declare_variable(printer, (Declared){STORAGE_VALUE, type, "oc_counter", count});
    if (sums_per_group(kernel))
        declare_variable(
            printer, (Declared){STORAGE_SHARED, text(printer, "__local %s", type), "oc_slots",
                                text(printer, "%s[%" PRIu64 "]", count, known_group_size(kernel))});
}

void append_counter_starts(GString *source, const Kernel *kernel, bool has_loops)
{
    /* Each work-item signs the sums, so that the host sees if the driver loses or repeats one. */
    kernel->facts->misses_signed = sums_per_group(kernel);
    for (size_t k = 0; k < kernel->n_counters; k++) {
        bool is_one = (k == 0 && kernel->counts_idle) ||
                      (k + 1 == kernel->n_counters && sums_per_group(kernel));
        if (is_one || counts_in_slots(kernel))
            g_string_append_printf(source, "    oc_own(%zu) = %d;\n", k, is_one);
    }
    if (runs_item_by_item(kernel, has_loops) &&
        kernel_has_quirk(kernel, QUIRK_ADDS_BARRIERS_TO_LOOPS))
        g_string_append(source, "    if (oc_never())\n        goto oc_exit;\n");
}

static void append_group_sums(GString *source, const Kernel *kernel)
{
    for (size_t k = 0; !counts_in_slots(kernel) && k < kernel->n_counters; k++)
        g_string_append_printf(source, "    oc_slots[%zu][oc_item()] = oc_counter[%zu];\n", k, k);
    g_string_append_printf(source,
                           "    oc_seal();\n"
                           "%s"
                           "    oc_if_first()\n"
                           "        oc_sum_%ss(oc_shard(), oc_slots[0], %zu, oc_items());\n",
                           kernel->barriers == BARRIERS_NONE ? "" : anchor_text(kernel),
                           kernel->has_long_counts ? "ulong" : "uint", kernel->n_counters);
}

static void append_warp_sums(GString *source, const Kernel *kernel)
{
    g_string_append(source, "    oc_join_warp();\n    if (oc_any_in_warp(0");
    for (size_t k = 0; k < kernel->n_counters; k++)
        g_string_append_printf(source, " | oc_counter[%zu]", k);
    g_string_append(source, ")) {\n");
    for (size_t k = 0; k < kernel->n_counters; k++)
        g_string_append_printf(source, "        oc_sum_in_warp(%zu);\n", k);
    g_string_append_printf(
        source, "        oc_flush_taken();\n        if (oc_present < %zu && oc_rank == 0) {\n",
        kernel->n_counters);
    for (size_t k = 1; k < kernel->n_counters; k++)
        g_string_append_printf(source, "            oc_flush_untaken(%zu);\n", k);
    g_string_append(source, "        }\n    }\n");
}

void append_flush(GString *source, const Kernel *kernel)
{
    size_t n_counters = kernel->n_counters;
    if (sums_per_group(kernel))
        append_group_sums(source, kernel);
    else if (n_counters && sums_per_warp(kernel))
        append_warp_sums(source, kernel);
    else if (n_counters > MAX_REGISTER_COUNTERS &&
             (!kernel->specialisation || kernel->has_long_counts))
        g_string_append_printf(source, "    oc_flush_all(oc_shard(), oc_counter, %zu);\n",
                               n_counters);
    else
        for (size_t k = 0; k < n_counters; k++)
            g_string_append_printf(source, "    oc_flush(%zu);\n", k);
}
