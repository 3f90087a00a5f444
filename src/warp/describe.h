/* An explanation as results have it; see "JSON" in docs/explain.md. Both add its warnings too. */
#pragma once
#include "compile/listing.h"
#include "warp/explain.h"

void describe_explanation(const Explanation *explanation, const Listing *listing, json_t *result);
/* Only "warp" and "estimate". */
void describe_explanation_totals(const Explanation *explanation, json_t *result);
