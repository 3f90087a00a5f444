/* Which rows of a batch there are, from the "batch" part that each row has; a few bytes per input.
 */
#pragma once

#include "batch/worklist.h"

#define DATASET_VERSION 1

typedef struct {
    uint32_t parts; /* 0 while it has no row */
    uint32_t sizes;
    uint8_t *has; /* per part */
    char *source; /* see entry_digest */
} Account;

typedef struct {
    char *id; /* NULL while there is no row */
    char *options;
    GArray *accounts; /* per input */
    json_t *devices;  /* what -d said -> the device's name */
    json_t *statuses; /* name -> rows */
    uint64_t shards;
    size_t rows;
    const Worklist *worklist; /* that the rows must be of; may be NULL */
} Ledger;

Ledger *ledger_new(const Worklist *worklist);
void ledger_free(Ledger *ledger);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Ledger, ledger_free)

/* Fails for a row that is there already, or does not belong with the others. */
bool ledger_add(Ledger *ledger, const json_t *row, GError **error);
bool ledger_add_device(Ledger *ledger, const char *wanted, const char *name, GError **error);
/* Whether the files that have rows are as they were then. */
bool ledger_check_sources(const Ledger *ledger, GError **error);
/* What the input's next row is to have as its "source". */
char *ledger_source(const Ledger *ledger, size_t input);

static inline Account *ledger_account(const Ledger *ledger, size_t input)
{
    return &g_array_index(ledger->accounts, Account, input);
}

static inline bool account_has(const Account *account, size_t part)
{
    return part < account->parts && account->has[part];
}

/* The numbers of the shards that may lack rows, as uint64_t. */
GArray *ledger_unfinished(const Ledger *ledger, uint64_t shards);
