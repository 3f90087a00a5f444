/* Holds what a T1 file declares against the kernel of one configuration. The file's arguments go by
 * name if the kernel has all of those names, and otherwise by position. */
#pragma once

#include "tune/problem.h"

/* Gives the job's --arg and --size the kernel's names, and counts each size in the kernel's own
 * elements. Appends strings to `warnings`. */
bool declared_fit(const T1 *t1, const Signature *signature, ConfiguredJob *job, GPtrArray *warnings,
                  GError **error);

/* As expect_read, with the names and the tolerances of the options' T1 file, if they have one. */
bool declared_expect(const TuneOptions *options, Launch *launch, OutputCheck *check,
                     GError **error);
