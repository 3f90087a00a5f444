/* One launch of the checked kernel: lays its shadow memory out, and reads the findings back. */
#pragma once

#include "session/trial.h"

typedef struct {
    unsigned probe_shift; /* 0 for all work-groups */
    uint64_t leading_groups;
    uint64_t fuel;
    const bool *races_in;  /* per object: whether it is watched; all of a buffer's aliases alike */
    bool unset_local;      /* whether local memory is watched for values that were never set */
    uint64_t most_cells;   /* of all buffers together */
    uint64_t window;       /* which share of each buffer, when they have more */
    unsigned watched_race; /* as in model/shadow.h */
    uint64_t watched_key;
} ShadowOptions;

/* The object under which the findings of a buffer and its aliases stand. */
size_t shadow_owner(const Program *program, const Launch *launch, size_t object);
/* How many windows it takes to watch all cells. */
uint64_t shadow_windows(const Program *program, const Launch *launch, const ShadowOptions *options);
uint64_t shadow_cell_bytes(const Program *program, const Launch *launch, size_t owner);
unsigned shadow_item_bits(const Geometry *geometry);
void shadow_global_id(const Geometry *geometry, uint64_t who, uint64_t id[3]);

/* `bytes` gets the size of the shadow. */
Trial *shadow_run(Session *session, Build *build, const Launch *launch,
                  const ShadowOptions *options, uint64_t *bytes);

/* Of a trial that ran. */
uint64_t shadow_finding(const Trial *trial, size_t finding);
/* False if the object had no race of this class. */
bool shadow_race_key(const Trial *trial, size_t owner, RaceClass race, uint64_t *key);

typedef struct {
    uint64_t least;
    uint64_t most;
} Extremes;

/* Per WITNESS_*. False if the access never ran at the watched key. */
bool shadow_witness(const Trial *trial, size_t access, Extremes seen[N_WITNESSED]);
