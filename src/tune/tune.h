/* `oclude tune`: from a problem to the result that docs/tuning.md describes. It prints nothing. */
#pragma once

#include "tune/problem.h"

typedef struct {
    unsigned threads;
    const char *model;
    GMutex *lock; /* held while a measurement is stored */
    void (*on_record)(const json_t *record, double earlier, double done, double left);
    /* Stores the finished result; until it has, the measurements are kept. */
    bool (*deliver)(const json_t *result, const void *state, GError **error);
    const void *state;
} TuneSetting;

bool tune_run(const Job *job, const Wishes *wishes, const TuneSetting *setting, json_t *result,
              GError **error);
/* The same search on stored measurements, with no device. */
bool tune_replay(const Job *job, const Wishes *wishes, json_t *result, GError **error);
