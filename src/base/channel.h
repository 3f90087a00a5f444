/* Requests and replies between oclude and its helper processes: one JSON object per frame, after
 * its length, on a socket. A request names its "op"; a reply to a failed one has "error". */
#pragma once

#include "base/codec.h"
#include "base/status.h"

/* Where a helper finds its end of the socket. */
#define CHANNEL_FD 3
#define NO_DEADLINE G_MAXINT64

bool channel_send(int fd, const json_t *message);
/* NULL when the other side is gone, or the deadline (on turns_clock_us) has passed. */
json_t *channel_receive(int fd, int64_t deadline);

/* One kind of request, with the structs that go each way. */
typedef struct {
    const char *name;
    const Codec *request;
    const Codec *reply;
} Operation;

typedef struct {
    const Operation *operation;
    /* The reply starts as zeros. Both are released afterwards, so it may take from the request. */
    bool (*handle)(void *state, void *request, void *reply, GError **error);
} Handler;

/* A helper's main loop: answers until oclude hangs up. */
void channel_serve(const Handler *handlers, size_t count, void *state);
