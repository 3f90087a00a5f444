#include "base/channel.h"

#include "base/turns.h"

#include <errno.h>
#include <fcntl.h>
#include <poll.h>
#include <sys/socket.h>
#include <unistd.h>

static bool send_all(int fd, const void *data, size_t size)
{
    for (const char *at = data; size > 0;) {
        ssize_t sent = send(fd, at, size, MSG_NOSIGNAL);
        if (sent < 0 && errno == EINTR)
            continue;
        if (sent <= 0)
            return false;
        at += sent;
        size -= (size_t)sent;
    }
    return true;
}

static bool wait_readable(int fd, int64_t deadline)
{
    for (;;) {
        int64_t left_us = deadline - turns_clock_us();
        if (left_us <= 0)
            return false;
        struct pollfd wanted = {.fd = fd, .events = POLLIN};
        if (poll(&wanted, 1, (int)MIN(left_us / 1000 + 1, INT_MAX)) > 0)
            return true;
    }
}

static bool receive_all(int fd, void *data, size_t size, int64_t deadline)
{
    for (char *at = data; size > 0;) {
        if (!wait_readable(fd, deadline))
            return false;
        ssize_t got = recv(fd, at, size, 0);
        if (got < 0 && errno == EINTR)
            continue;
        if (got <= 0)
            return false;
        at += got;
        size -= (size_t)got;
    }
    return true;
}

bool channel_send(int fd, const json_t *message)
{
    char *text = json_dumps(message, JSON_COMPACT);
    uint64_t size = strlen(text);
    bool sent = send_all(fd, &size, sizeof size) && send_all(fd, text, size);
    free(text);
    return sent;
}

json_t *channel_receive(int fd, int64_t deadline)
{
    uint64_t size = 0;
    if (!receive_all(fd, &size, sizeof size, deadline))
        return NULL;
    g_autofree char *text = g_try_malloc(size);
    return text && receive_all(fd, text, size, deadline) ? json_loadb(text, size, 0, NULL) : NULL;
}

static json_t *answer(const Handler *handlers, size_t count, void *state, const json_t *request)
{
    size_t i = 0;
    while (i < count && g_strcmp0(handlers[i].operation->name, json_get_text(request, "op")) != 0)
        i++;
    g_assert(i < count);

    const Operation *operation = handlers[i].operation;
    void *asked = codec_new(operation->request, request);
    void *answered = codec_new(operation->reply, NULL);
    g_autoptr(GError) error = NULL;
    bool done = handlers[i].handle(state, asked, answered, &error);
    json_t *reply = codec_encode(operation->reply, answered);
    codec_free(operation->request, asked);
    codec_free(operation->reply, answered);
    if (!done) {
        json_put_int(reply, "status", status_of(error));
        json_object_set_new(reply, "error", error_to_json(error));
    }
    return reply;
}

void channel_serve(const Handler *handlers, size_t count, void *state)
{
    /* A grandchild that kept the socket open would hide this process's death. */
    fcntl(CHANNEL_FD, F_SETFD, FD_CLOEXEC);
    for (;;) {
        g_autoptr(json_t) request = channel_receive(CHANNEL_FD, NO_DEADLINE);
        if (!request)
            return;
        g_autoptr(json_t) reply = answer(handlers, count, state, request);
        if (!channel_send(CHANNEL_FD, reply))
            return;
    }
}
