/* A record as logs and results have it. This is a stored format: keys may only be added. */
#pragma once

#include "base/json.h"
#include "tune/record.h"

json_t *record_to_json(const Record *record);
/* Takes what is there; a record without a valid time has INFINITY. */
Record *record_from_json(json_t *json);

/* A number that can be a time, in any unit. */
bool json_is_time(const json_t *value);
/* False for NULL, and true for a name that is no status. */
bool names_a_failure(const char *status);
