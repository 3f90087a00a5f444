/* Gives the second version the first one's launch, as options that the user could have typed. */
#pragma once

#include "compare/baseline.h"

#define UNPAIRED SIZE_MAX

/* For each argument of the kernel, the baseline's that it stands for. They go by name, and by
 * position where both kernels take the same types in the same order. */
size_t *lend_pair_arguments(const Baseline *baseline, const Signature *signature);

/* What the second version has asked for itself. It wins over what is lent. */
typedef struct {
    size_t first_value; /* its settings start here in the job's lists */
    size_t first_size;
    bool has_global;
    bool has_local;
    bool has_seed;
    bool has_offset;
} OwnOptions;

typedef struct {
    const Baseline *baseline;
    const Signature *lender; /* NULL for a stored result, like the next */
    const char *saved;       /* the folder with its arguments */
    const Signature *borrower;
    const size_t *pairs;
    OwnOptions own;
} Loan;

enum { LEND_VALUES = 1, LEND_SIZES = 2, LEND_LOCAL_SIZE = 4 };

/* It borrows from the job that it was made of, but for its two lists of settings. */
typedef Job LentJob;

LentJob lend(const Loan *loan, const Job *job, unsigned parts);
void lent_job_clear(LentJob *job);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(LentJob, lent_job_clear)
