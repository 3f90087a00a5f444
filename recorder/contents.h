/* Hashes of what transfers move, by which a report finds data that goes back and forth unchanged.
 * They get a hundredth of the run's time. 0 stands for a hash that was not taken. */
#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

/* A read that the program does not wait for. */
typedef struct {
    bool is_pending;
    const void *data;
    size_t bytes;
    uint64_t synchronisations; /* when it was enqueued */
} LateRead;

/* Unless `is_settled`, a command that is still to run may yet write the data. */
uint64_t contents_now(const void *data, size_t bytes, bool is_settled);

LateRead contents_expect_read(const void *data, size_t bytes);
uint64_t contents_of_late_read(const LateRead *read, bool has_arrived);
/* From here on the program may know that a read has arrived, and change or free its memory. */
void contents_note_synchronisation(void);
/* From here on it may know that at any time. */
void contents_note_callback(void);
