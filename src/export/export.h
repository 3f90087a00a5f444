/* The main job, and then a folder from which its launch runs without oclude. */
#pragma once

#include "profile/profile.h"

typedef struct {
    const char *folder;
    bool to_oclgrind;
    bool fix_local_size;
    bool force;
} Export;

/* The main job's result, with "export" as docs/export.md describes it. */
json_t *export_run(const Job *job, const Export *export, const Observer *observer, Status *status);
