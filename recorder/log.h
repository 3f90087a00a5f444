/* This process's log, and the recorder's one lock.
 *
 * The log is a mapped file, so an entry costs no system call and outlives a kill. The lock is never
 * held while the driver runs: a driver calls back into the program, and has locks of its own. */
#pragma once

#include "recording/state.h"

extern RecordingState *shared;
extern const char *recording_folder;

/* False when there is no recording to join. */
bool log_start(void);

void recorder_lock(void);
void recorder_unlock(void);
/* False if the lock stays taken, as when a signal handler calls exit. */
bool recorder_is_reachable(void);

/* These three need the lock. `rest` follows the body. */
bool log_is_open(void);
void log_append(EntryKind kind, const void *body, size_t size, const void *rest, size_t rest_size);
/* Returns the command's number in this log. */
uint32_t log_command(const CommandEntry *command);

/* These two take the lock. */
void log_entry(EntryKind kind, const void *body, size_t size, const void *rest, size_t rest_size);
void log_wait(WaitKind kind, uint64_t begin_ns);

uint64_t new_id(void);
uint64_t now_ns(void);
uint32_t thread_id(void);
