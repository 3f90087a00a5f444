/* The GPU that is modelled: a device profile, whose missing figures are the H100's. */
#pragma once
#include "base/list.h"
#include "base/status.h"

#include <stdint.h>

#define DEVICE_PROFILE_VERSION 1
#define MAX_WARP 64

/* Each is X(field, path in the profile, least, most). */
#define GPU_FIGURES(X)                                                                             \
    X(units, "device.compute_units", 1, 1e6)                                                       \
    X(clock_mhz, "device.clock_mhz", 1, 1e6)                                                       \
    X(global_gb_s, "peak.global_gb_s", 1e-3, 1e9)                                                  \
    X(local_gb_s, "peak.local_gb_s", 1e-3, 1e9)                                                    \
    X(float_gflops, "peak.float_gflops", 1e-3, 1e9)                                                \
    X(double_gflops, "peak.double_gflops", 1e-3, 1e9)                                              \
    X(warp_size, "architecture.warp_size", 1, MAX_WARP)                                            \
    X(sector_bytes, "architecture.sector_bytes", 4, 1024)                                          \
    X(line_bytes, "architecture.line_bytes", 4, 4096)                                              \
    X(banks, "architecture.banks", 1, 64)                                                          \
    X(bank_bytes, "architecture.bank_bytes", 1, 16)                                                \
    X(unit_warps, "architecture.warps_per_unit", 1, 1e6)                                           \
    X(unit_groups, "architecture.groups_per_unit", 1, 1e6)                                         \
    X(unit_local_bytes, "architecture.local_bytes_per_unit", 1, 1e12)                              \
    X(reserved_local_bytes, "architecture.reserved_local_bytes", 0, 1e12)                          \
    X(unit_registers, "architecture.registers_per_unit", 1, 1e9)                                   \
    X(item_registers, "architecture.registers_per_item", 1, 1e6)                                   \
    X(unit_cache_bytes, "architecture.unit_cache_bytes", 0, 1e12)                                  \
    X(cache_bytes, "architecture.shared_cache_bytes", 0, 1e15)                                     \
    X(launch_us, "fitted.launch_us", 0, 1e6)                                                       \
    X(group_ns, "fitted.group_ns", 0, 1e6)                                                         \
    X(issue_share, "fitted.issue_share", 1e-3, 10)                                                 \
    X(other_cost, "fitted.other_cost", 1e-3, 100)                                                  \
    X(special_cycles, "fitted.special_cycles", 0, 1e6)                                             \
    X(line_cycles, "fitted.line_cycles", 0, 1e6)                                                   \
    X(pixel_cycles, "fitted.pixel_cycles", 0, 1e6)                                                 \
    X(cache_gb_s, "fitted.shared_cache_gb_s", 1e-3, 1e9)                                           \
    X(cache_store_gb_s, "fitted.shared_cache_store_gb_s", 1e-3, 1e9)                               \
    X(request_ns, "fitted.request_ns", 0, 1e6)                                                     \
    X(store_request_ns, "fitted.store_request_ns", 0, 1e6)                                         \
    X(memory_share, "fitted.memory_share", 1e-3, 10)                                               \
    X(scattered_ns, "fitted.scattered_ns", 0, 1e6)                                                 \
    X(scattered_store_ns, "fitted.scattered_store_ns", 0, 1e6)                                     \
    X(atomic_ns, "fitted.atomic_ns", 0, 1e6)                                                       \
    X(instruction_cycles, "fitted.instruction_cycles", 0, 1e6)                                     \
    X(local_cycles, "fitted.local_cycles", 0, 1e6)                                                 \
    X(barrier_cycles, "fitted.barrier_cycles", 0, 1e6)                                             \
    X(hit_cycles, "fitted.hit_cycles", 0, 1e6)                                                     \
    X(shared_hit_cycles, "fitted.shared_hit_cycles", 0, 1e6)                                       \
    X(miss_cycles, "fitted.miss_cycles", 0, 1e6)                                                   \
    X(group_cycles, "fitted.group_cycles", 0, 1e6)

#define GPU_FIELD(field, path, least, most) double field;

typedef enum { HOST_TO_DEVICE, DEVICE_TO_HOST, N_DIRECTIONS } Direction;

typedef struct {
    double bytes;
    double gb_s;
} TransferRate;

typedef struct {
    double latency_ms;
    TransferRate *rates; /* by growing size */
    size_t n_rates;
} TransferTable;

typedef struct {
    char *name;
    bool is_borrowed; /* it says nothing about warps, so they are taken for the H100's */
    GPU_FIGURES(GPU_FIELD)
    TransferTable transfers[N_DIRECTIONS];
} Gpu;

/* "h100", "h200", "wave64" or a file; NULL for the first. */
Gpu *gpu_load(const char *name, GError **error);
/* Of all that the estimate of a kernel rests on. */
char *gpu_digest(const Gpu *gpu);
void gpu_free(Gpu *gpu);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Gpu, gpu_free)
