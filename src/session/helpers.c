#include "session/helpers.h"

#include "run/driver_cache.h"

#include <sys/resource.h>

#define SIGNAL_GRACE_US (G_USEC_PER_SEC / 2)
/* The compilers' and drivers' own files stay below this. */
#define LEAST_FILE_LIMIT (4 << 20)

Helpers *helpers_new(void)
{
    Helpers *helpers = g_new0(Helpers, 1);
    *helpers = (Helpers){toolchain_new(), g_hash_table_new_full(g_str_hash, g_str_equal, g_free,
                                                                (GDestroyNotify)runner_free)};
    return helpers;
}

void helpers_free(Helpers *helpers)
{
    if (!helpers)
        return;
    g_hash_table_unref(helpers->runners);
    toolchain_free(helpers->toolchain);
    g_free(helpers);
}

Runner *helpers_runner(Helpers *helpers, const Job *job, const Deadline *deadline)
{
    g_autofree char *key = g_strdup_printf("%d %s", job->platform, job->device ? job->device : "");
    if (!g_hash_table_contains(helpers->runners, key))
        g_hash_table_insert(helpers->runners, g_strdup(key), runner_new(deadline));
    Runner *runner = g_hash_table_lookup(helpers->runners, key);
    runner_begin_job(runner, deadline);
    return runner;
}

Status helpers_attempt(Helpers *helpers, Attempt attempt, void *state)
{
    Status status = attempt(helpers, state);
    if (status != STATUS_CRASH)
        return status;
    g_hash_table_remove_all(helpers->runners);
    toolchain_free(helpers->toolchain);
    helpers->toolchain = toolchain_new();
    return attempt(helpers, state);
}

static bool check_file_limit(GError **error)
{
    struct rlimit limit;
    return getrlimit(RLIMIT_FSIZE, &limit) != 0 || limit.rlim_cur >= LEAST_FILE_LIMIT ||
           fail(error, STATUS_INPUT_ERROR,
                "a kernel failed, maybe because the compilers cannot write their files; raise "
                "ulimit -f");
}

bool helpers_may_lack_room(Status status)
{
    return status == STATUS_CRASH || status == STATUS_UNSUPPORTED || status == STATUS_DEVICE_LIMIT;
}

bool helpers_check_room(Status status, bool has_failed, GError **error)
{
    return (!helpers_may_lack_room(status) || driver_cache_check_room(error)) &&
           (!has_failed || check_file_limit(error));
}

void helpers_outwait_signal(Status status)
{
    if (status == STATUS_CRASH)
        g_usleep(SIGNAL_GRACE_US);
}
