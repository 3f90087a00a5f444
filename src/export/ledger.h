/* The hidden file in which export records what it wrote into a folder, and for which kernels. */
#pragma once

#include "base/files.h"

#define LEDGER_FILE ".oclude-export.json"

typedef struct ExportLedger ExportLedger;

/* Empty if the folder has none, or a damaged one and `force` is set. */
ExportLedger *export_ledger_read(const char *folder, bool force, GError **error);
void export_ledger_free(ExportLedger *ledger);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(ExportLedger, export_ledger_free)
char *export_ledger_text(ExportLedger *ledger);

/* Gives the paths that start with `prefix` to a kernel, unless one of another origin has them. */
bool export_ledger_claim(ExportLedger *ledger, const char *prefix, const char *origin);

/* Of the file as export wrote it; borrowed, and NULL for any other file. */
const char *export_ledger_digest(const ExportLedger *ledger, const char *path);
void export_ledger_record(ExportLedger *ledger, const char *path, const char *digest);
void export_ledger_forget(ExportLedger *ledger, const char *path);
GStrv export_ledger_paths(const ExportLedger *ledger);
