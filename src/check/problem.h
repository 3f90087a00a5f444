/* What the checks found in one launch. */
#pragma once

#include "base/status.h"
#include "model/launch.h"

/* From the best to the worst. */
typedef enum {
    VERDICT_NOT_MADE,
    VERDICT_NONE,
    VERDICT_BENIGN,   /* only races that cannot change the result */
    VERDICT_POSSIBLE, /* accesses that a flag or a sub-group's barrier may order, or may not */
    VERDICT_FOUND,
} Verdict;

/* One access of a problem. */
typedef struct {
    SourceLine place;
    bool has_item;
    uint64_t item[3]; /* its global id */
    char *text;       /* of the line, once a result has asked for it; may be NULL */
} Party;

typedef struct {
    Status kind;
    Verdict verdict;
    char *space; /* of the object; "image" for one. NULL, like the next, when there is none */
    char *object;
    bool has_index;
    int64_t index; /* of its element */
    Party *parties;
    size_t n_parties;
    char *message; /* starts with the place */
    char *remedy;  /* may be NULL */
} Problem;

typedef struct {
    Verdict races;
    Verdict uninitialised;
    bool is_whole;   /* the verdicts hold for every work-group */
    char *shortfall; /* why a check was not made; else NULL */
    Status shortfall_status;
    Problem *problems; /* the worst first */
    size_t n_problems;
    double device_ms; /* of the launches that looked for problems */
    uint64_t shadow_bytes;
} CheckReport;
DECLARE_CODEC(CheckReport, check_report)

Problem problem_copy(const Problem *problem);
/* Takes the problem. It replaces a lesser one about the same object or place, and is dropped if
 * there is one as bad. */
void check_report_add(CheckReport *report, Problem problem);
/* "5" or "(5, 2)" */
void ids_append(GString *text, const uint64_t *ids, unsigned count);
/* "work-item 70", or where hosts launch grids "thread 6 of block 1". */
void item_append(GString *text, const Launch *launch, const uint64_t global_id[3]);
/* As results have it; NULL for VERDICT_NOT_MADE. */
const char *verdict_name(Verdict verdict);
/* The problem that fails a check, or NULL. With `strict`, any does. */
const Problem *check_report_failure(const CheckReport *report, bool strict);
/* Adds "checks", and "problems" if there are any. Work-items get `dims` ids. */
void check_report_describe(const CheckReport *report, unsigned dims, json_t *result);
