/* A recording in the Trace Event format, which Perfetto and Chromium open. */
#pragma once

#include "recording/recording.h"

bool chrome_trace_write(const Recording *recording, const char *path, GError **error);
