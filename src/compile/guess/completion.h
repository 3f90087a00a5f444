/* A job and its source, with guessed options such as "-DTILE=64" added. */
#pragma once

#include "model/job.h"

#define GUESSED_PRELUDE "--prelude="
#define GUESSED_DECLARATION "--declare="
#define GUESSED_OMISSION "--omit-header="

/* It owns the lists that can grow, and borrows their strings. */
typedef Job CompletedJob;

CompletedJob completed_job(const Job *job, const GPtrArray *options);
void completed_job_clear(CompletedJob *job);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(CompletedJob, completed_job_clear)

GBytes *completed_source(GBytes *source, const GPtrArray *options);
