/* QUIRK_PARSES_WHOLE_HEADER: a source that declares just the built-ins that it names. */
#pragma once

#include <glib.h>
#include <stdbool.h>

/* The build option that keeps the driver from reading its own header. */
#define SLIM_HEADER_OPTION "-D_OPENCL_H_"

/* The declarations are the driver's own, with all overloads. NULL if its header is not found. */
GString *slim_header_before(GBytes *source);
