/* Features as a row of a dataset has them. */
#pragma once

#include "features/counted.h"
#include "warp/explain.h"

typedef struct {
    const Facts *facts;
    const Counts *counts; /* NULL when none were asked for */
    uint64_t static_total;
    Grewe grewe;

    /* When all features are wanted. Each of the two traces gives figures or an error. */
    bool has_all;
    Explanation *explanation;
    GError *explanation_error;
    AiwcCounted counted;
    AiwcTraced traced;
    GError *traced_error;
} Features;

void describe_features(const Features *features, json_t *result);
