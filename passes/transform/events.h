/* The events of async copies, for the check of races. */
#pragma once

#include "ir/kernel.h"

/* Run after inlining, and before the waits become barriers. */
void events_number(Kernel *kernel);
/* Whether the barrier stands for a wait_group_events. */
bool events_is_wait(LLVMValueRef barrier);
