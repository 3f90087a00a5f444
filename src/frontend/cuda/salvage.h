/* Edits that keep host code and its errors from stopping a kernel. */
#pragma once

#include "frontend/cuda/declarations.h"

/* What had to be left out. */
typedef struct {
    char *name; /* with its scope, for a kernel */
    SourceLine place;
    bool is_kernel;
    bool is_for_host;
    GError *cause;
} Loss;

typedef struct {
    Loss *losses;
    size_t n_losses;
} Losses;

void losses_clear(Losses *losses);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Losses, losses_clear)

/* Empties the host's functions. With `keeps_launchers`, those stay that may instantiate a kernel.
 */
void salvage_drop_host_code(Preprocessed *source, bool keeps_launchers);
/* Removes each declaration that has an error, and what could silently mean something else without
 * it. False if it finds none. `command` is clang's. */
bool salvage_drop_errors(Preprocessed *source, GStrv command, Losses *losses);
