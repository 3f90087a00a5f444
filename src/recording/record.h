/* Runs a program with the recorder in it, and closes the recording when it has ended. */
#pragma once

#include "recording/recording.h"
#include "recording/state.h"

#define DEFAULT_RECORDING "oclude-recording"
#define DEFAULT_BUDGET_BYTES (UINT64_C(1) << 30)

typedef struct {
    const char *folder;
    bool times_only;
    bool refuses_binaries;
    uint64_t budget_bytes;
    CaptureChoice choices[MAX_CAPTURE_CHOICES];
    size_t n_choices;
} RecordOptions;

typedef struct {
    int exit_status; /* as a shell gives it, also for a program that could not start */
    int signal;
    bool may_lack_something; /* that the user should hear of at once */
} RecordOutcome;

/* `binaries_cache` is as in binaries.h. The program has this process's streams. */
bool record_program(const RecordOptions *options, char **argv, const char *binaries_cache,
                    RecordOutcome *outcome, GError **error);
