/* Where drivers depart from the standard or from each other. Code asks for a quirk, and never for a
 * driver, so another driver with the same fault needs only its row in quirks.c. */
#pragma once

#include "model/device.h"

typedef enum {
    /* Branches around barriers can go wrong without a sign, so counts get a cross-check. */
    QUIRK_MISCOMPILES_BARRIERS = 1 << 0,
    /* It compiles a kernel again for each local size. */
    QUIRK_COMPILES_PER_LOCAL_SIZE = 1 << 1,
    /* It checks nothing that it reads from its cache, and fails a build that it cannot store. */
    QUIRK_TRUSTS_ITS_CACHE = 1 << 2,
    /* It states the least size of arguments that the standard allows, and takes any. */
    QUIRK_TAKES_ANY_ARGUMENTS = 1 << 3,
    /* It would rather refuse a large work-group than spill registers. */
    QUIRK_REFUSES_TO_SPILL = 1 << 4,
    /* It takes PTX in `asm` statements. */
    QUIRK_TAKES_INLINE_PTX = 1 << 5,
} Quirk;

/* A set of Quirk. `device` may be NULL. */
unsigned quirks_of(const DeviceInfo *device);

static inline bool device_has_quirk(const DeviceInfo *device, Quirk quirk)
{
    return quirks_of(device) & quirk;
}

/* With QUIRK_COMPILES_PER_LOCAL_SIZE: the environment variable that stops this when it is 0. */
const char *quirks_local_size_variable(const DeviceInfo *device);
