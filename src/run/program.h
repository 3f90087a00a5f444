/* An instrumented kernel as the host sees it: the facts from the passes, ready for look-up. */
#pragma once

#include "model/facts.h"
#include "model/launch.h"

typedef struct {
    size_t object; /* its first, or NO_OBJECT */
    bool read;
    bool written;
    TypeKind pixels; /* of an image: what the kernel takes them for */
} ArgUsage;

typedef struct {
    unsigned roles; /* Role */
    unsigned bound_ids;
    unsigned stride_ids;
    const json_t *constants;
    size_t arg;
    const Leaf *leaf;
} Input;

typedef struct {
    json_t *facts;
    Signature *signature;
    ArgUsage *args;
    Input *inputs;
    const json_t *objects;
    const json_t *sites;
    const json_t *rows;
    size_t n_counters;
    uint64_t declared_bytes[SPACE_GENERIC]; /* by the kernel's own variables */
} Program;

Program *program_new(json_t *signature, json_t *facts);
void program_free(Program *program);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Program, program_free)

/* Rows that stand for a block have a "function"; the others only add to the counts. */
static inline bool row_is_block(const json_t *row)
{
    return json_object_get(row, "function");
}

/* Bytes; pixels along its axis for an image, and bits for a sampler. */
uint64_t program_object_extent(const Program *program, const Launch *launch, size_t id);

/* Of the argument or the variable; borrowed. */
const char *program_object_name(const Program *program, size_t id);
/* "name" or "name.field" */
char *program_input_name(const Program *program, size_t input);
