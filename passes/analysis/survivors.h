/* The values that a work-item must keep while it waits at a stop of the state machine. */
#pragma once

#include "ir/cfg.h"

/* The set of instructions that have a use which some way reaches through a stop. */
GHashTable *survivors_find(const Cfg *cfg, bool (*is_stop)(LLVMValueRef));
