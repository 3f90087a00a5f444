#include "profile/workshop.h"

#include <sys/resource.h>
#include <sys/statvfs.h>
#include <unistd.h>

#include "profile/result.h"

#define SIGNAL_GRACE_US (G_USEC_PER_SEC / 2)
/* The compilers' and drivers' own files stay below this. */
#define LEAST_FILE_LIMIT (4 << 20)
#define LEAST_FREE_BYTES (4 << 20)

Workshop *workshop_new(void)
{
    Workshop *workshop = g_new0(Workshop, 1);
    *workshop = (Workshop){toolchain_new(), g_hash_table_new_full(g_str_hash, g_str_equal, g_free,
                                                                  (GDestroyNotify)runner_free)};
    return workshop;
}

void workshop_free(Workshop *workshop)
{
    if (!workshop)
        return;
    g_hash_table_unref(workshop->runners);
    toolchain_free(workshop->toolchain);
    g_free(workshop);
}

bool workshop_open(Workshop *workshop, const Job *job, Bench *bench, GError **error)
{
    *bench = (Bench){job, deadline_in(job->time_limit)};
    g_autofree char *key = g_strdup_printf("%d %s", job->platform, job->device ? job->device : "");
    if (!g_hash_table_contains(workshop->runners, key))
        g_hash_table_insert(workshop->runners, g_strdup(key), runner_new(&bench->deadline));
    bench->runner = g_hash_table_lookup(workshop->runners, key);
    runner_begin_job(bench->runner, &bench->deadline);
    bench->device = runner_choose_device(bench->runner, job, error);
    return bench->device;
}

bool workshop_compile(Workshop *workshop, Bench *bench, GError **error)
{
    bench->compiler =
        compiler_new(workshop->toolchain, bench->job, bench->device, &bench->deadline, error);
    return bench->compiler;
}

json_t *workshop_attempt(Workshop *workshop, Attempt attempt, const void *state)
{
    json_t *result = attempt(workshop, state);
    if (result_status(result) != STATUS_CRASH)
        return result;
    json_decref(result);
    g_hash_table_remove_all(workshop->runners);
    toolchain_free(workshop->toolchain);
    workshop->toolchain = toolchain_new();
    return attempt(workshop, state);
}

/* A result is never made again, so it must not blame the kernel for what a limit did to the driver.
 */
static bool check_file_limit(const json_t *result, GError **error)
{
    struct rlimit limit;
    bool has_failed = json_object_get(result, "error") || json_object_get(result, "no_times");
    return !has_failed || getrlimit(RLIMIT_FSIZE, &limit) != 0 ||
           limit.rlim_cur >= LEAST_FILE_LIMIT ||
           fail(error, STATUS_INPUT_ERROR,
                "a kernel failed, maybe because the compilers cannot write their files; raise "
                "ulimit -f");
}

static bool is_full(const char *folder)
{
    struct statvfs disk;
    return statvfs(folder, &disk) == 0 && disk.f_blocks > 0 &&
           disk.f_bavail * disk.f_frsize < LEAST_FREE_BYTES;
}

/* TMPDIR stands in for a cache that cannot be used, so that alone is no excuse. */
static bool check_folders(GError **error)
{
    const char *temporary = g_get_tmp_dir();
    const char *given = g_getenv("POCL_CACHE_DIR");
    g_autofree char *cache =
        given ? g_strdup(given) : g_build_filename(g_get_user_cache_dir(), "pocl", "kcache", NULL);
    if (is_full(temporary))
        return fail(error, STATUS_INPUT_ERROR, "the driver needs room in %s, whose disk is full",
                    temporary);
    return access(temporary, W_OK) == 0 ||
           (g_mkdir_with_parents(cache, 0700) == 0 && access(cache, W_OK) == 0 &&
            !is_full(cache)) ||
           fail(error, STATUS_INPUT_ERROR,
                "the driver can write neither to %s nor to %s; set TMPDIR to a folder with room",
                cache, temporary);
}

static bool is_suspect(Status status)
{
    return status == STATUS_CRASH || status == STATUS_UNSUPPORTED || status == STATUS_DEVICE_LIMIT;
}

bool workshop_check_room(const json_t *result, GError **error)
{
    return (!is_suspect(result_status(result)) || check_folders(error)) &&
           check_file_limit(result, error);
}

Status workshop_excuse(json_t *result, Status status, bool lacks_device)
{
    g_autoptr(GError) cause = NULL;
    /* Without a folder, PoCL offers no device. */
    if (lacks_device)
        check_folders(&cause);
    else if (is_suspect(status))
        workshop_check_room(result, &cause);
    error_append(&cause, "\nIt ended so: %s",
                 json_string_value(json_find(result, "error.message")));
    return result_finish(result, status, cause);
}

void workshop_outwait_signal(const json_t *result)
{
    if (result_status(result) == STATUS_CRASH)
        g_usleep(SIGNAL_GRACE_US);
}
