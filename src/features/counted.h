/* The features that need no trace. */
#pragma once

#include "features/aiwc.h"
#include "session/counts.h"

/* Grewe, Wang and O'Boyle's: the code's, and two of the launch. */
typedef struct {
    GreweCounts code;
    uint64_t transfer_bytes;
    uint64_t group_size;
} Grewe;

Grewe counted_grewe(const Program *program, const Launch *launch);
AiwcCounted counted_aiwc(const Program *program, const Outcome *outcome, const Counts *counts);
/* Each instruction of the kernel and its helpers once. */
uint64_t counted_static_total(const Facts *facts);
