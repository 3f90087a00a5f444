/* The features of AIWC, Johnston and Milthorpe's workload characteriser. */
#pragma once

#include <stdbool.h>
#include <stdint.h>

#define MOST_SKIPPED_BITS 10

/* Those that follow from the counts, exactly. */
typedef struct {
    int64_t opcodes_90; /* how many make 90% of the instructions */
    uint64_t work_items;
    int64_t barriers;
    int64_t reads;
    int64_t writes;
    int64_t max_simd_width;
    double mean_simd_width;
    double sd_simd_width;
    int64_t branch_instructions;
    int64_t branch_instructions_90;
} AiwcCounted;

/* Footprints are numbers of addresses. */
typedef struct {
    double footprint;
    double footprint_90;
    double unique_reads;
    double unique_writes;
    double entropy[1 + MOST_SKIPPED_BITS]; /* by how many low bits of an address are dropped */
} AiwcMemory;

typedef struct {
    double least;
    double most;
    double median;
} Spread;

/* Those that need each work-item's path. */
typedef struct {
    Spread instructions_to_barrier;
    Spread instructions_per_item;
    AiwcMemory memory;
    double yokota_branch_entropy;
    double linear_branch_entropy;
    uint64_t traced_items; /* with fewer than all, the figures are scaled from a sample */
} AiwcTraced;
