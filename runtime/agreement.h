/* Sorts the differences between a buffer and a file into those of rounding and the rest. */
#pragma once

#include "arguments.h"
#include "model/run_protocol.h"

/* Adds to `agreement`. */
bool agreement_add(Arguments *arguments, size_t arg, const CompareRequest *request,
                   Agreement *agreement, GError **error);
