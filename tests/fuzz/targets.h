/* The fuzz targets, for libFuzzer (bench/fuzz) and for mutate.c. They keep their files in the
 * current folder, and abort when a property does not hold. */
#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

/* Runs the target that FUZZ_TARGET names, and tells whether the parser has accepted the input. */
bool fuzz_run(const uint8_t *data, size_t size);
int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);
