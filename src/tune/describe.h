/* The parts of the result of `oclude tune`. */
#pragma once

#include "tune/record.h"
#include "tune/reference.h"
#include "tune/why.h"

/* Adds "kernel", "device", "compiler", "args", "reference", "checked_against" and any "timed_as".
 */
void describe_reference(json_t *result, const TuningProblem *problem, const Reference *reference);
/* Adds "parameters", "strategy" and "configurations". */
void describe_search(json_t *result, const SearchSpace *space, Strategy strategy);
/* Adds "results", and "best" unless `winner` is NULL. A replay has no `problem`. */
void describe_ranking(json_t *result, const TuningProblem *problem, const GPtrArray *sorted,
                      const Record *winner);
/* Warns unless the checks have cleared the whole launch of the winner. */
void describe_doubtful_checks(json_t *result, const Record *winner);
/* Adds "first", which the winner is held against. */
void describe_first(json_t *result, const Record *first);
/* Adds "why". */
void describe_comparison(json_t *result, const Comparison *comparison);

/* Whether the status in a result of profiling is "ok"; otherwise it gives the result's error. */
bool profile_succeeded(const json_t *result, GError **error);
