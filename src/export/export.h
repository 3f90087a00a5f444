/* Profiling, and then a folder from which its launch runs without oclude. */
#pragma once

#include "profile/profile.h"

typedef struct {
    const char *folder;
    bool to_oclgrind;
    bool fix_local_size;
    bool force;
} Export;

/* The result of profiling, with "export" as docs/export.md describes it. */
json_t *export_run(const Job *job, const Export *export, const Observer *observer, Status *status);
