/* Buffers grow to whatever the kernel touches, and so can hide an access past the end that a host
 * program's buffer would have. This finds the two usual ones: `i <= n`, and work-items that only
 * pad the launch but are not told to stop. A halo is not one of them: there, n work-items reach
 * n + 1 elements, and here n + 1 work-items do. */
#pragma once

#include "search/context.h"
#include "search/doubts.h"
#include "session/trial.h"

/* `whole` is valid. Returns whether it took launches, which overwrite the outputs. */
bool overreach_doubt(const Search *search, const Trial *whole, Doubts *doubts);
