/* `oclude tune`: from a problem to the result that docs/tuning.md describes. It prints nothing. */
#pragma once

#include "tune/problem.h"
#include "tune/record.h"

typedef struct {
    unsigned threads;
    const char *model;
    GMutex *lock; /* held while a measurement is stored */
    void (*on_record)(const Record *record, double earlier, double done, double left);
    /* Stores the finished result; until it has, the measurements are kept. */
    bool (*deliver)(const json_t *result, const void *state, GError **error);
    const void *state;
} TuneContext;

bool tune_run(const Job *job, const TuneOptions *options, const TuneContext *context,
              json_t *result, GError **error);
/* The same search on stored measurements, with no device. */
bool tune_replay(const Job *job, const TuneOptions *options, json_t *result, GError **error);
