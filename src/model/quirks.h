/* Where drivers depart from the standard or from each other. Code asks for a quirk, and never for a
 * driver, so another driver with the same fault needs only its row in quirks.c. */
#pragma once

#include "model/device.h"

typedef enum {
    /* Branches around barriers can go wrong without a sign, so a specialised kernel must
     * repeat the probe's counts, and any other is outlined or a state machine. */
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
    /* It parses the declarations of all built-ins for each build, which is most of a small one. */
    QUIRK_PARSES_WHOLE_HEADER = 1 << 14,
    /* Its quotients and roots of floats are not the nearest, as CUDA's are, unless it is asked. */
    QUIRK_DIVIDES_ROUGHLY = 1 << 15,
    /* It compiles three copies of a kernel, and more of the code around barriers; but only one of a
     * function that uses no ids. So a kernel that is built for a few launches is outlined. */
    QUIRK_COPIES_KERNELS = 1 << 16,
    /* With -cl-opt-disable, it builds in half the time. */
    QUIRK_OPTIMISES_SLOWLY = 1 << 17,

    /* What the passes work around. Each was found on PoCL, unless it says otherwise. */

    /* Where code after a barrier joins code that did not pass it, it copies the rest of the kernel
     * once per edge, and sends all work-items down the edge that the first one took. So such edges
     * are gathered and sealed with one more barrier, or else the kernel becomes a state machine. */
    QUIRK_COPIES_CODE_AFTER_JOINS = 1 << 6,
    /* It builds sub-group functions from barriers, so the joins after them need seals too. */
    QUIRK_SUB_GROUPS_ARE_BARRIERS = 1 << 7,
    /* It adds barriers of its own, and puts one inside a divergent branch if that branch is all
     * that stands in its block. So each block that it may choose starts with an anchor: a volatile
     * load that no optimiser moves. */
    QUIRK_ADDS_BARRIERS_TO_BRANCHES = 1 << 8,
    /* In a kernel with a barrier, it adds more to each loop that it takes for uniform. So when the
     * only barrier is that of the counters' sums, the body stands under a test that it cannot
     * decide. */
    QUIRK_ADDS_BARRIERS_TO_LOOPS = 1 << 9,
    /* It aborts on an irreducible loop with a barrier. So a state machine jumps back past a meeting
     * through its one switch. */
    QUIRK_ABORTS_ON_IRREDUCIBLE_LOOPS = 1 << 10,
    /* It saves and reloads every private variable at each barrier. So a specialised kernel with
     * barriers counts in local memory. */
    QUIRK_SPILLS_AT_BARRIERS = 1 << 11,
    /* It moves local arrays, but not an address of one that was folded into a static function. So
     * the function that sums the counters is not static. */
    QUIRK_LOSES_FOLDED_LOCAL_ADDRESSES = 1 << 12,
    /* Work-items see each other's writes to a struct that was passed by value. So a kernel that
     * writes to one takes a copy first. */
    QUIRK_SHARES_STRUCT_ARGUMENTS = 1 << 18,
    /* NVIDIA aligns a local argument for the type that it points at. So that type is printed as
     * wide as the widest access. */
    QUIRK_ALIGNS_LOCAL_BY_TYPE = 1 << 13,
} Quirk;

/* A set of Quirk. `device` may be NULL. */
unsigned quirks_of(const DeviceInfo *device);

static inline bool device_has_quirk(const DeviceInfo *device, Quirk quirk)
{
    return quirks_of(device) & quirk;
}

/* With QUIRK_COMPILES_PER_LOCAL_SIZE: the environment variable that stops this when it is 0. */
const char *quirks_local_size_variable(const DeviceInfo *device);
/* The build option with which the log tells a kernel's registers and spills; or NULL. */
const char *quirks_resource_option(const DeviceInfo *device);
/* Whether the build option is that of another vendor. Without a device, each vendor's is. */
bool quirks_option_is_foreign(const DeviceInfo *device, const char *option);
/* What a driver compiles without -cl-std, if that is not the standard's 1.2; else NULL. It takes
 * the device's CL_DEVICE_VERSION and CL_DRIVER_VERSION. */
const char *quirks_default_language(const char *version, const char *driver);
