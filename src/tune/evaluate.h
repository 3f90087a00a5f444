/* One configuration: guarded first, and then the user's own kernel for its outputs and its time. */
#pragma once

#include "tune/record.h"
#include "tune/reference.h"
#include "tune/why.h"

typedef struct {
    bool is_thorough; /* all work-groups are guarded, and checked as verdicts.h says */
    double best_ms;   /* one that is far slower is dropped early; INFINITY for never */
    unsigned launches;
} EvaluationOptions;

/* Never NULL: a failure is a record too. */
Record *evaluate(const TuningProblem *problem, const Reference *reference, Helpers *helpers,
                 size_t index, EvaluationOptions options);
/* At the level in `measured`, which it may lower as variant.h says. */
bool evaluate_why(const TuningProblem *problem, const Reference *reference, Helpers *helpers,
                  size_t index, const Gpu *gpu, WhyFigures *measured, GError **error);
