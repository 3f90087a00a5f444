/* What --arg and --size fix. The search never changes any of it. */
#pragma once

#include "base/status.h"
#include "model/job.h"
#include "run/program.h"

typedef struct {
    Launch *launch; /* holds the fixed parts, and default formats and samplers */
    bool *inputs;   /* per input: its contents are fixed */
} FixedArgs;

FixedArgs *fixed_args_new(const Job *job, const Program *program, GError **error);
void fixed_args_free(FixedArgs *fixed);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(FixedArgs, fixed_args_free)

/* Appends the options that would fix what is still open: every size and every value. */
void fixed_args_append_missing(const FixedArgs *fixed, const Program *program, GString *options);
