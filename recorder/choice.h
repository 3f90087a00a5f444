/* Which launches are captured. Both functions need the lock. */
#pragma once

#include "kernels.h"

typedef struct {
    CaptureState state; /* CAPTURE_KEPT for a launch to capture */
    bool is_spare;      /* another shape of a kernel that has been captured */
} Choice;

Choice choose_launch(const Kernel *kernel, const SetupEntry *sizes, uint64_t number);
/* The driver has refused the launch, so the next of its shape is the first. */
void choice_undo(const Kernel *kernel, const SetupEntry *sizes);
