/* The contents of a launch's arguments before and after the user's own kernel, as .npy files. */
#pragma once

#include "session/trial.h"

typedef struct {
    GBytes *input;  /* NULL for local memory, samplers, aliases, and what the kernel cannot name */
    GBytes *output; /* NULL unless the kernel writes through the argument */
    bool varied;    /* between launches on the same inputs */
} Snapshot;

/* A Snapshot per argument. The driver must have built the original. */
GArray *reference_snapshots(Session *session, const Launch *launch, GError **error);
