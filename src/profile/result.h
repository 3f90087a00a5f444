/* What the results of all commands have in common. */
#pragma once

#include "base/json.h"
#include "base/status.h"
#include "model/job.h"

#define RESULT_SCHEMA 1

/* What every result starts with. */
json_t *result_new(const Job *job);
void result_warn(json_t *result, const char *format, ...) G_GNUC_PRINTF(2, 3);
/* Sets "status", and "error" if there is one. */
Status result_finish(json_t *result, Status status, const GError *error);

Status result_status(const json_t *result);
