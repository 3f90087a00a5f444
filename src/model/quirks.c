#include "model/quirks.h"

typedef struct {
    const char *platform; /* part of its name */
    unsigned quirks;
    const char *local_size_variable;
} Driver;

/* The first row that matches counts. */
static const Driver drivers[] = {
    {"Portable Computing Language",
     QUIRK_MISCOMPILES_BARRIERS | QUIRK_COMPILES_PER_LOCAL_SIZE | QUIRK_TRUSTS_ITS_CACHE |
         QUIRK_TAKES_ANY_ARGUMENTS,
     "POCL_WORK_GROUP_SPECIALIZATION"},
    {"NVIDIA", QUIRK_REFUSES_TO_SPILL | QUIRK_TAKES_INLINE_PTX},
    {"", 0},
};

static const Driver *driver_of(const DeviceInfo *device)
{
    const Driver *driver = drivers;
    while (!strstr(device ? device->platform : "", driver->platform))
        driver++;
    return driver;
}

unsigned quirks_of(const DeviceInfo *device)
{
    return driver_of(device)->quirks;
}

const char *quirks_local_size_variable(const DeviceInfo *device)
{
    return driver_of(device)->local_size_variable;
}
