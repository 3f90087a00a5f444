/* The contents of a launch's arguments before and after the user's own kernel, as .npy files. */
#pragma once

#include "session/trial.h"

typedef struct {
    GBytes *input;  /* NULL for local memory, samplers, and what the kernel cannot name */
    GBytes *output; /* NULL unless the kernel writes to the argument */
    bool varied;    /* between launches on the same inputs */
} Recording;

/* A Recording per argument. The driver must have built the original. */
GArray *reference_record(Session *session, const Launch *launch, GError **error);
