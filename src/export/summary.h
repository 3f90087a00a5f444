/* What an export wrote, and how the result tells of it. */
#pragma once

#include "base/json.h"
#include "base/list.h"

typedef struct {
    const char *name;
    const char *may_vary; /* the reason, or NULL */
} CheckedOutput;

typedef struct {
    char *path;   /* within the folder */
    bool is_kept; /* a shared file that stays as the user edited it */
} ExportedFile;

/* It owns the command and the lists, and borrows the rest. */
typedef struct {
    bool to_oclgrind;
    const char *folder;
    const char *wanted_name;
    const char *name;
    char *command;
    CheckedOutput *outputs;
    size_t n_outputs;
    ExportedFile *files;
    size_t n_files;
} ExportSummary;

void export_summary_clear(ExportSummary *summary);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(ExportSummary, export_summary_clear)

/* Adds the key "export" and the warnings. */
void export_summary_describe(const ExportSummary *summary, json_t *result);
