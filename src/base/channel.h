/* Requests and replies between oclude and its helper processes: one JSON object per frame, after
 * its length, on a socket. A request names its "op"; a reply to a failed one has "error". */
#pragma once

#include "base/json.h"
#include "base/status.h"

/* Where a helper finds its end of the socket. */
#define CHANNEL_FD 3
#define NO_DEADLINE G_MAXINT64

bool channel_send(int fd, const json_t *message);
/* NULL when the other side is gone, or the deadline (on turns_clock_us) has passed. */
json_t *channel_receive(int fd, int64_t deadline);

typedef struct {
    const char *op;
    bool (*handle)(void *state, const json_t *request, json_t *reply, GError **error);
} Handler;

/* A helper's main loop: answers until oclude hangs up. */
void channel_serve(const Handler *handlers, size_t count, void *state);
