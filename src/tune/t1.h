/* A tuning problem in the T1 format, as the options that say the same. */
#pragma once

#include "base/status.h"

#define MAX_T1_BYTES (16 << 20)

/* The first word is the kernel's file. Appends to `warnings`. */
GStrv t1_read(const char *path, json_t *warnings, GError **error);
