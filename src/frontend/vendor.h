/* The macros on which compilers differ, where a source depends on them. */
#pragma once

#include "frontend/mentions.h"
#include "model/unit.h"

/* Fills in the unit's vendor_macros and preamble. `predefined` is from original_assemble. */
void vendor_describe(const Mentions *mentions, GHashTable *predefined, Unit *unit);
