/* Moves arguments to the device and back. A large buffer goes in pieces through one stretch of the
 * host's memory, and its contents are made anew on the way, so that it is held only once. */
#pragma once
#include "arguments.h"

/* With a Meter, commands do not wait, and leave their events there. */
typedef struct {
    GPtrArray *events;
    double filling_ms; /* wall time that a host with room for all the data would not spend */
} Meter;

/* Gives an argument on the device its initial contents again, if it has lost them. */
bool transfer_restore(Arguments *arguments, size_t arg, GError **error);
/* Both move an argument's extent. */
bool transfer_write(Arguments *arguments, size_t arg, Meter *meter, GError **error);
bool transfer_read(Arguments *arguments, size_t arg, Meter *meter, GError **error);

/* Sees whole elements; false ends the reading early. */
typedef bool (*Reader)(const uint8_t *data, uint64_t bytes, void *state);
bool transfer_scan(Arguments *arguments, size_t arg, Reader reader, void *state, GError **error);
