/* Each command returns its result, and appends to `out` what a person should see on stdout. Machine
 * formats, messages and the exit status are main's business. */
#pragma once

#include "cli/options.h"

json_t *command_kernel(const Options *options, GString *out, Status *status);
json_t *command_check(const Options *options, GString *out, Status *status);
json_t *command_inspect(const Options *options, GString *out, Status *status);
json_t *command_explain(const Options *options, GString *out, Status *status);
json_t *command_compare(const Options *options, GString *out, Status *status);
json_t *command_trace(const Options *options, GString *out, Status *status);
json_t *command_batch(const Options *options, GString *out, Status *status);
json_t *command_merge(const Options *options, GString *out, Status *status);
json_t *command_export(const Options *options, GString *out, Status *status);
json_t *command_tune(const Options *options, GString *out, Status *status);
json_t *command_record(const Options *options, GString *out, Status *status);
json_t *command_report(const Options *options, GString *out, Status *status);
json_t *command_device(const Options *options, GString *out, Status *status);

/* One result for those of several kernels, as the command gives it for a file that has them all. */
json_t *command_check_gather(const Options *options, json_t *results, GString *out, Status *status);
json_t *command_inspect_gather(const Options *options, json_t *results, GString *out,
                               Status *status);

/* Shows stages and a kernel's printf output, as the options ask. */
Observer command_observer(const Options *options);
