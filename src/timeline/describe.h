/* The result of `oclude report`, which docs/report.md describes. */
#pragma once

#include "base/json.h"
#include "timeline/overview.h"
#include "timeline/timeline.h"

/* Adds to the result, and to its warnings. */
void describe_timeline(const Timeline *timeline, json_t *result);
/* For the page, whose timeline.js says how to read it. */
json_t *describe_overview(const Timeline *timeline, const Overview *overview);
