/* Pages that need no network. A result goes in as data, and a script builds the rest from it, only
 * ever as text nodes. Each page has page.css, page.js and explanation.js. */
#pragma once

#include "report/report.h"

typedef struct {
    const char *title;
    const char *style;
    const char *script;
} Page;

void page_append(GString *out, const Page *page, const json_t *data);
/* What explanation.js draws, from a result of `oclude explain`. */
json_t *page_explanation(const json_t *result);
