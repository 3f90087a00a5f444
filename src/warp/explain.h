/* `oclude explain`: the main job, and then why the kernel costs what it does on a GPU. */
#pragma once
#include "profile/profile.h"

/* `model` is as for gpu_load. Never NULL: a failure is a result too. */
json_t *explain_run(const Job *job, const char *model, const Observer *observer, Status *status);
/* Its second part, as a ExtraStage whose state is a Gpu. */
bool explain_launch(const void *gpu, const Profiled *profiled, json_t *result, GError **error);
