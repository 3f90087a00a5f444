/* The features of AIWC that need each work-item's path, from the tapes of a surveyed kernel. */
#pragma once

#include "session/trial.h"

/* Adds them to `aiwc`, with "sampled": the names of those that are scaled from some work-groups. */
bool survey_describe(Session *session, const Trial *counted, json_t *aiwc, GError **error);
