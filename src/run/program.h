/* An instrumented kernel as the host sees it: the facts from the passes, by argument and input. */
#pragma once

#include "model/plan.h"
#include "model/run_protocol.h"

typedef struct {
    unsigned roles; /* Role; with those of the aliases of its buffer */
    unsigned bound_ids;
    unsigned stride_ids;
    const double *constants;
    size_t n_constants;
    size_t arg;
    const Leaf *leaf;
} Input;

typedef struct {
    const Signature *signature; /* borrowed */
    Facts *facts;
    ArgUsage *args;
    size_t *first_objects; /* per argument, or NO_OBJECT */
    Input *inputs;
    uint64_t declared_bytes[SPACE_GENERIC]; /* by the kernel's own variables */
} Program;

/* Takes the facts that the plan gave. */
Program *program_new(const Signature *signature, const Plan *plan, Facts *facts);
void program_free(Program *program);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Program, program_free)

/* What the kernel takes an image's pixels for. */
TypeKind program_pixels(const Program *program, size_t arg);
/* Bytes; pixels along its axis for an image, and bits for a sampler. */
uint64_t program_object_extent(const Program *program, const Launch *launch, size_t id);

/* Of the argument or the variable; borrowed. */
const char *program_object_name(const Program *program, size_t id);
/* "name" or "name.field" */
char *program_input_name(const Program *program, size_t input);
