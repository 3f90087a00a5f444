/* Turns a recorded launch into a job. */
#pragma once

#include "model/job.h"
#include "recording/recording.h"

/* Which launch, beside the job's kernel. */
typedef struct {
    bool has_number;
    uint64_t number;
    const char *source; /* an edited kernel; NULL for the program's own */
} ReplayChoice;

typedef struct {
    Job job; /* borrows the rest, and what it keeps of the user's options */
    Recorded recorded;
    LinkedFile *linked;
    size_t n_linked;
    GPtrArray *strings;
} Replayed;

/* The job is `options` with the launch's source, build options, sizes and arguments, wherever the
 * options give none. It does not borrow from the recording. */
Replayed *replayed_new(const Recording *recording, const RecordedCommand *launch,
                       const Job *options, const char *edited_source, GError **error);
/* The same without the arguments, which a launch that was not captured lacks. */
Replayed *replayed_source(const Recording *recording, const RecordedCommand *launch,
                          const Job *options, const char *edited_source, GError **error);
void replayed_free(Replayed *replayed);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Replayed, replayed_free)
