/* What a missing macro might stand for. */
#pragma once

#include "model/job.h"

typedef struct {
    const Job *job;
    const char *code;   /* of the source and its headers, without comments */
    const char *stated; /* where a value may be written down: those with comments, and the host */
} Evidence;

typedef enum { USE_UNKNOWN, USE_TYPE, USE_OPERATOR } NameUse;

/* Definitions as -D takes them, the likeliest first. None for what is no macro's name, such as a
 * function that is called. */
GPtrArray *values_for(const Evidence *evidence, const char *name, NameUse use);
