/* What the passes found, as lines of the form "topic: words", which the cases are written in. */
#pragma once
#include "ir/kernel.h"

/* Appends all lines of one topic. Lines of source are counted from the kernel's own, as in "+2". */
void describe_topic(const Kernel *kernel, const char *topic, GString *lines);
