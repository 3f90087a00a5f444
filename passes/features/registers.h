/* A guess at how many 32-bit registers a GPU needs for a kernel's values. */
#pragma once
#include "ir/cfg.h"
#include "ir/kernel.h"

/* Per node, the most words that are live at once. `in_memory` has the pointers into private arrays
 * that lie in memory; the other arrays are taken to be live throughout. */
unsigned *registers_live_words(Kernel *kernel, const Cfg *cfg, GHashTable *in_memory);
