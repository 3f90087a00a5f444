/* A work-item's trace and the source beside it, as results have them. */
#pragma once
#include "trace/follow.h"

/* Adds "trace" and "source". */
void describe_item_trace(const ItemTrace *trace, json_t *result);
/* Adds "source": file -> its lines. */
void describe_listing(const Listing *listing, json_t *result);
