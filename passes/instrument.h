/* What the rest of the compile helper asks of LLVM. */
#pragma once

#include "base/status.h"
#include "model/facts.h"

/* Sets "compiler", and "kernels": each with "name", "required_local" if it has one, and "args" with
 * "name", "type", "space", "access" and "qualifiers". */
bool bitcode_describe(GBytes *bitcode, json_t *description, GError **error);
/* The bitcode as LLVM assembly. */
char *bitcode_text(GBytes *bitcode, GError **error);

typedef struct {
    json_t *signature;
    Form form;
    bool as_machine;    /* a kernel with barriers becomes a state machine */
    bool int64_atomics; /* the device has them */
    json_t *launch;     /* makes a kernel with counters lean, and is changed; may be NULL */
} Order;

/* The facts about one kernel. */
json_t *instrument(GBytes *bitcode, const Order *order, GError **error);
