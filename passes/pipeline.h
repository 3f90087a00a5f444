/* Runs the passes that a plan asks for. When the environment has OCLUDE_VERIFY set, LLVM verifies
 * the module after each. */
#pragma once

#include "ir/kernel.h"

/* Fills in the facts about one kernel of the bitcode. */
bool pipeline_instrument(GBytes *bitcode, const Signature *signature, const Plan *plan,
                         Facts *facts, GError **error);

/* For a chosen kernel that no pass has seen. Stops after the row named `last`, or with NULL runs
 * them all. */
bool pipeline_run(Kernel *kernel, const char *last, GError **error);
/* Runs one pass, whatever the plan says. Fails if the kernel lacks what the pass needs. */
bool pipeline_run_pass(Kernel *kernel, const char *name, GError **error);
