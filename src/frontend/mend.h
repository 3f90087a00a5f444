/* Turns what drivers take beyond the standard into OpenCL C that means the same.
 *
 * libclang's errors say where to edit. The source is preprocessed, so each error is at a token of
 * the text itself, and no edit moves a line. */
#pragma once

#include "model/compile_protocol.h"

/* Adds to the unit's departures. An error that remains reads "FILE:LINE: MESSAGE". */
GBytes *mend_source(const SourceRequest *request, GBytes *text, Unit *unit, GError **error);

/* clang runs with GNU's rules for `inline`, by which an `extern inline` function has no body unless
 * it is inlined. This makes an ordinary function of each. */
GBytes *mend_extern_inline(GBytes *text);
