/* The options that make clang and the driver compile one and the same program. */
#pragma once

#include "model/device.h"
#include "model/job.h"
#include "model/unit.h"

/* clang and its options. Without a device, the common Khronos extensions are there. */
GStrv command_for_clang(const Job *job, const DeviceInfo *device, Allowance allowance,
                        GError **error);
/* Where #include looks, in order. */
GStrv command_include_folders(const Job *job);
/* What clang takes from the environment, as text for a cache key. */
char *command_environment(void);
/* Whether the program can compile something else than its command says, as a wrapper can. */
bool command_is_opaque(const Job *job, const char *program);

char *command_for_original(const Job *job, const DeviceInfo *device);
/* Per work-item; 0 for no limit. */
unsigned command_register_limit(const DeviceInfo *device, uint64_t group_size);
char *command_for_printed(const Job *job, const DeviceInfo *device, bool needs_newer_language,
                          unsigned registers);

/* The language that has most of what a source may use without asking for it. */
const char *device_newest_language(const DeviceInfo *device);
bool language_has_optional_features(const char *language);

bool device_has(const DeviceInfo *device, const char *extension);
bool device_has_collectives(const DeviceInfo *device);
bool device_has_sub_groups(const DeviceInfo *device);
/* What ALLOW_ALL adds, as a list for a message. */
char *device_lacks(const DeviceInfo *device);
