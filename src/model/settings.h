/* The parts of a Job that decide a result. Each row of the options' table names the setting that it
 * changes, and each setting says what it affects. The text by which datasets and tuning logs are
 * recognised, and the key of the search's cache, both follow from that. They are made from the Job
 * and not from the command line, since batch and tune derive many jobs from one. */
#pragma once

#include "model/job.h"

typedef enum {
    SETTING_UNSTATED,   /* a mistake: every option must choose one of those below */
    SETTING_NONE,       /* it decides what is shown, kept or run next, but no stored figure */
    SETTING_OF_COMMAND, /* not in the Job; batch/worklist.c or tune/log.c records it */
    SETTING_SUBJECT,    /* a file, kernel or device, which counts by its contents or its name */

    /* In the order of the stored text. */
    SETTING_LEVEL,
    SETTING_CL_OPTIONS,
    SETTING_DEFINITIONS,
    SETTING_INCLUDE_FOLDERS,
    SETTING_LOCAL_SIZE,
    SETTING_PAD,
    SETTING_OFFSET,
    SETTING_VALUES,
    SETTING_SIZES,
    SETTING_SEED,
    SETTING_COUNTS_OR_TIMES,
    SETTING_SAMPLES,
    SETTING_FLUSH_CACHE,
    SETTING_UNCHECKED,
    SETTING_TIME_LIMIT,
    SETTING_CLANG,
    SETTING_RECORDED,
    SETTING_LANGUAGE,
    SETTING_SHARED,
    SETTING_SUB_GROUP_SIZE,
    SETTING_PRELUDES,
    SETTING_GUESS,
    SETTING_GRAPHS,
    SETTING_GLOBAL_SIZE,
    N_SETTINGS,
} Setting;

typedef enum {
    AFFECTS_STORED = 1 << 0, /* rows or records that differ in it must not be mixed */
    AFFECTS_SEARCH = 1 << 1, /* the search may choose another launch for the same compiled kernel */
} Affects;

bool setting_affects(Setting setting, Affects what);
/* Appends the job's settings that affect `what`, as options with spaces between them. A .npy file
 * comes with a hash of its contents. */
void settings_append(GString *text, const Job *job, Affects what);
