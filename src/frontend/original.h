/* The user's own source, as the driver gets it for timing. It must be the program that was counted,
 * and it must stand alone: drivers cache builds without looking at headers, and cannot take a
 * folder or a macro value with a space in it. */
#pragma once

#include "model/unit.h"

#include "base/status.h"

/* Appends the macros that the text tests and that only some vendor's compiler defines. */
void original_find_vendor_macros(GBytes *text, Unit *unit);

/* `expanded` is the source itself, or clang's -frewrite-includes output for it. */
GBytes *original_assemble(GBytes *expanded, GStrv definitions, const Unit *unit);
