/* The folder that export writes to. Files are gathered first and then written together or not at
 * all. A hidden ledger of digests tells what export wrote from what the user made or edited. */
#pragma once

#include "base/files.h"
#include "export/summary.h"

typedef struct Folder Folder;

/* Creates the folder if need be, and keeps other exports out of it until it is freed. */
Folder *folder_open(const char *path, bool force, GError **error);
/* Takes back whatever was not committed, down to the folder itself. */
void folder_free(Folder *folder);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Folder, folder_free)

/* A name for the kernel's files that no kernel of another `origin` has: `wanted`, `wanted`-2 and so
 * on; borrowed. Its files are those whose paths start with `before`, the name and `after`. */
const char *folder_claim(Folder *folder, const char *before, const char *wanted, const char *after,
                         const char *origin);

/* One of the kernel's files; `rest` ends its path. Takes ownership of the contents. */
void folder_add(Folder *folder, const char *rest, GBytes *contents);
/* A file that all kernels share. The user's edits to it stay for as long as `text` does. */
void folder_add_shared(Folder *folder, const char *path, const char *text);

/* Writes the files, and lists them in the summary. */
bool folder_commit(Folder *folder, ExportSummary *summary, GError **error);
