/* What --arg and --size fix. The search never changes any of it. */
#pragma once

#include "base/status.h"
#include "model/job.h"
#include "run/program.h"

typedef struct {
    Launch *launch; /* holds the fixed parts, and default formats and samplers */
    bool *inputs;   /* per input: its contents are fixed */
    bool *sizes;    /* per argument */
    bool *touched;  /* per argument: the user said anything about it */
} Given;

Given *given_new(const Job *job, const Program *program, GError **error);
void given_free(Given *given);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Given, given_free)

/* Appends the options that would fix what is still open: every size and every value. */
void given_append_missing(const Given *given, const Program *program, GString *options);
