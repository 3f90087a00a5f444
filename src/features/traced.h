/* The features of AIWC that need each work-item's path, from a feature trace. */
#pragma once

#include "features/aiwc.h"
#include "session/trial.h"

/* `whole` is the valid whole launch. */
bool traced_aiwc(Session *session, const Trial *whole, const AiwcCounted *counted,
                 AiwcTraced *traced, GError **error);
