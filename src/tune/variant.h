/* The kernel of one configuration, from its job to a session that can launch it. */
#pragma once

#include "session/session.h"
#include "tune/problem.h"

typedef struct {
    ConfiguredJob job;
    Session session;
    GPtrArray *macros;   /* NAME=VALUE, that the job has got from macros.h */
    GPtrArray *warnings; /* about a T1 file */
    bool is_rescaled;    /* a T1 file's Size counts other elements than the kernel's */
    bool keeps_level;    /* its figures are ranked, and must be of one level with the others' */
} Variant;

/* The three stages. The variant starts as zeros, and must not move. */
bool variant_configure(const TuningProblem *problem, size_t index, Variant *variant,
                       GError **error);
bool variant_compile(const TuningProblem *problem, Helpers *helpers, Variant *variant,
                     GError **error);
/* Unrolling can leave so many places to guard that a driver takes minutes over them. This lowers
 * the job's level to 0 for such a kernel. */
bool variant_instrument(Variant *variant, GError **error);

void variant_clear(Variant *variant);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Variant, variant_clear)
