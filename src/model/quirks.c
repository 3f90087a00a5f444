#include "model/quirks.h"

typedef struct {
    const char *platform; /* part of its name */
    unsigned quirks;
    const char *local_size_variable;
    const char *option_prefix; /* of the build options that no other driver takes */
    const char *resource_option;
} Driver;

/* The ways around these are valid OpenCL C, and PoCL also runs under other names. So every
 * driver is taken to have them, until a measurement shows that it does better without. */
#define PRESUMED                                                                                   \
    (QUIRK_COPIES_CODE_AFTER_JOINS | QUIRK_SUB_GROUPS_ARE_BARRIERS |                               \
     QUIRK_ADDS_BARRIERS_TO_BRANCHES | QUIRK_ADDS_BARRIERS_TO_LOOPS |                              \
     QUIRK_ABORTS_ON_IRREDUCIBLE_LOOPS | QUIRK_SPILLS_AT_BARRIERS |                                \
     QUIRK_LOSES_FOLDED_LOCAL_ADDRESSES | QUIRK_ALIGNS_LOCAL_BY_TYPE)

/* The first row that matches counts. */
static const Driver drivers[] = {
    {"Portable Computing Language",
     PRESUMED | QUIRK_MISCOMPILES_BARRIERS | QUIRK_COMPILES_PER_LOCAL_SIZE |
         QUIRK_TRUSTS_ITS_CACHE | QUIRK_TAKES_ANY_ARGUMENTS | QUIRK_PARSES_WHOLE_HEADER |
         QUIRK_COPIES_KERNELS | QUIRK_OPTIMISES_SLOWLY | QUIRK_SHARES_STRUCT_ARGUMENTS,
     "POCL_WORK_GROUP_SPECIALIZATION"},
    {"NVIDIA", PRESUMED | QUIRK_REFUSES_TO_SPILL | QUIRK_TAKES_INLINE_PTX | QUIRK_DIVIDES_ROUGHLY,
     NULL, "-cl-nv-", "-cl-nv-verbose"},
    {"Intel", PRESUMED, NULL, "-cl-intel-"},
    {"", PRESUMED},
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

const char *quirks_resource_option(const DeviceInfo *device)
{
    return driver_of(device)->resource_option;
}

bool quirks_option_is_foreign(const DeviceInfo *device, const char *option)
{
    /* It only allows an optimisation, and neither clang nor every driver knows it. */
    if (g_str_equal(option, "-cl-no-subgroup-ifp"))
        return true;
    for (size_t i = 0; i < G_N_ELEMENTS(drivers); i++)
        if (drivers[i].option_prefix && g_str_has_prefix(option, drivers[i].option_prefix))
            return &drivers[i] != driver_of(device);
    return false;
}

const char *quirks_default_language(const char *version, const char *driver)
{
    return g_str_has_prefix(version, "OpenCL 3.0 PoCL") && g_str_has_prefix(driver, "3.") ? "CL3.0"
                                                                                          : NULL;
}
