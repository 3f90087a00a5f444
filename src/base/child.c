#include "base/child.h"

#include "base/files.h"
#include "base/memory_file.h"
#include "base/turns.h"

#include <errno.h>
#include <poll.h>
#include <signal.h>
#include <sys/prctl.h>
#include <sys/resource.h>
#include <sys/socket.h>
#include <sys/wait.h>
#include <unistd.h>

#define SHOWN_OUTPUT_BYTES 1500
/* How soon a timing that waits is noticed. */
#define GLANCE_MS 2

struct Child {
    GPid pid; /* 0 once it has ended */
    int socket;
    int output; /* its stdout and stderr: drivers chatter, so this is shown only after a crash */
    const char *culprit;
};

Deadline deadline_in(double seconds)
{
    return (Deadline){seconds > 0 ? turns_clock_us() + (int64_t)(seconds * G_USEC_PER_SEC)
                                  : NO_DEADLINE,
                      seconds};
}

double deadline_left_s(const Deadline *deadline)
{
    return (double)(deadline->at - turns_clock_us()) / G_USEC_PER_SEC;
}

static char *executable_in(const char *folder, const char *path)
{
    g_autofree char *joined = g_build_filename(folder, path, NULL);
    return g_file_test(joined, G_FILE_TEST_IS_EXECUTABLE) ? g_steal_pointer(&joined) : NULL;
}

char *child_path(const char *name)
{
    static const struct {
        const char *name, *from_bindir, *installed;
    } helpers[] = {
#include "helpers.inc"
    };
    g_autofree char *self = g_file_read_link("/proc/self/exe", NULL);
    g_autofree char *folder = g_path_get_dirname(self ? self : ".");
    char *path = executable_in(folder, name);
    for (size_t i = 0; !path && i < G_N_ELEMENTS(helpers); i++) {
        if (!g_str_equal(helpers[i].name, name))
            continue;
        path = executable_in(folder, helpers[i].from_bindir);
        return path ? path : g_strdup(helpers[i].installed);
    }
    return path;
}

void die_with_parent(void *unused G_GNUC_UNUSED)
{
    prctl(PR_SET_PDEATHSIG, SIGKILL);
}

static void prepare_child(void *unused)
{
    die_with_parent(unused);
    /* A group of its own, so that whatever it starts can be ended with it. */
    setpgid(0, 0);
    struct rlimit stack;
    getrlimit(RLIMIT_STACK, &stack);
    stack.rlim_cur = MIN(CHILD_STACK_BYTES, stack.rlim_max);
    setrlimit(RLIMIT_STACK, &stack);
    setrlimit(RLIMIT_CORE, &(struct rlimit){0, 0});
}

Child *child_start(const char *name, const char *culprit, GStrv environment, GError **error)
{
    int ends[2];
    if (socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, ends) != 0) {
        error_set(error, STATUS_CRASH, NULL, 0, "cannot start %s: %s", name, g_strerror(errno));
        return NULL;
    }
    g_autoptr(Child) child = g_new0(Child, 1);
    *child = (Child){.socket = ends[0], .output = memory_file_new("", 0), .culprit = culprit};
    g_autofree char *path = child_path(name);
    bool started = g_spawn_async_with_pipes_and_fds(
        NULL, (const char *[]){path, NULL}, (const char *const *)environment,
        G_SPAWN_DO_NOT_REAP_CHILD, prepare_child, NULL, -1, child->output, child->output, &ends[1],
        (int[]){CHANNEL_FD}, 1, &child->pid, NULL, NULL, NULL, error);
    close(ends[1]);
    return started ? g_steal_pointer(&child) : NULL;
}

/* Returns its wait status. One that was already dying keeps its own. */
static int stop(Child *child)
{
    int status = 0;
    if (child->pid) {
        kill(-child->pid, SIGKILL);
        waitpid(child->pid, &status, 0);
    }
    child->pid = 0;
    return status;
}

void child_free(Child *child)
{
    if (!child)
        return;
#ifdef __SANITIZE_ADDRESS__
    /* Leaks are only reported by a helper that ends by itself. */
    if (child->pid && shutdown(child->socket, SHUT_RDWR) == 0)
        waitid(P_PID, child->pid, &(siginfo_t){0}, WEXITED | WNOWAIT);
#endif
    stop(child);
    close(child->socket);
    close(child->output);
    g_free(child);
}

static bool fail_silent_child(Child *child, const Deadline *deadline, const char *activity,
                              GError **error)
{
    bool late = turns_clock_us() >= deadline->at;
    int status = stop(child);
    if (late)
        return fail(error, STATUS_TIMEOUT,
                    "the time limit of %g s ran out while %s; raise it with -x, or launch less",
                    deadline->seconds, activity);

    g_autofree char *cause = WIFSIGNALED(status)
                                 ? g_strdup(g_strsignal(WTERMSIG(status)))
                                 : g_strdup_printf("exit status %d", WEXITSTATUS(status));
    g_autoptr(GString) output = memory_file_take(child->output);
    const char *tail = g_strstrip(output->str + output->len - MIN(output->len, SHOWN_OUTPUT_BYTES));
    return fail(error, STATUS_CRASH, "%s crashed while %s (%s)%s%s", child->culprit, activity,
                cause, *tail ? ":\n" : "", tail);
}

/* A build can take seconds, so the helper is stopped for a timing rather than waited for. */
static json_t *await_reply(const Child *child, const Deadline *deadline)
{
    struct pollfd reply = {.fd = child->socket, .events = POLLIN};
    while (turns_can_yield() && turns_clock_us() < deadline->at &&
           poll(&reply, 1, GLANCE_MS) <= 0) {
        if (!turns_timing_waits())
            continue;
        kill(-child->pid, SIGSTOP);
        turns_yield();
        kill(-child->pid, SIGCONT);
    }
    return channel_receive(child->socket, deadline->at);
}

bool child_is_running(const Child *child)
{
    return child->pid;
}

bool child_call(Child *child, const Operation *operation, const void *request, void *reply,
                const Deadline *deadline, const char *activity, GError **error)
{
    g_autoptr(json_t) message = codec_encode(operation->request, request);
    json_put_text(message, "op", operation->name);
    g_autoptr(json_t) answer =
        channel_send(child->socket, message) ? await_reply(child, deadline) : NULL;
    if (!answer)
        return fail_silent_child(child, deadline, activity, error);
    codec_decode(operation->reply, answer, reply);
    const json_t *failure = json_object_get(answer, "error");
    if (failure)
        error_from_json(error, (Status)json_get_int(answer, "status"), failure);
    return !failure;
}
