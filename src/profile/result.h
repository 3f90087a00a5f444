/* What the results of all commands have in common. */
#pragma once

#include "base/json.h"
#include "base/status.h"
#include "model/job.h"

#define RESULT_SCHEMA 1

/* What every result starts with. */
json_t *result_new(const Job *job);
void result_warn(json_t *result, const char *format, ...) G_GNUC_PRINTF(2, 3);
void result_add_guess(json_t *result, const char *option);
/* Warns of all that were added. */
void result_tell_guesses(json_t *result);
/* Sets "status", and "error" if there is one. */
Status result_finish(json_t *result, Status status, const GError *error);

Status result_status(const json_t *result);
const char *result_kernel(const json_t *result);
const Language *result_language(const json_t *result);
/* Sets the error of a finished result, if it has one. */
void result_error(const json_t *result, GError **error);
bool result_lacks_device(const json_t *result);

/* Fails if the result must not be recorded; see helpers_check_room. */
bool result_check_room(const json_t *result, GError **error);
/* Makes that failure the error of a command's finished result. Returns its status. */
Status result_excuse(json_t *result, Status status, bool lacks_device);
