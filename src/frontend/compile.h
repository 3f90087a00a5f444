/* From a request's source to its unit.
 *
 * Most sources go to clang as they are. Linked files, and a source that needs mending, are first
 * preprocessed as for the driver, then edited, and the result is compiled in their place. So the
 * edited text is both counted and timed. */
#pragma once

#include "model/compile_protocol.h"

bool compile_unit(const SourceRequest *request, Unit *unit, GError **error);
/* The text that clang compiles with the request's command. */
GBytes *compile_text(const SourceRequest *request, GError **error);
