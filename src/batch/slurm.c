#include "batch/slurm.h"

#include "base/files.h"
#include "batch/merge.h"
#include "profile/result.h"

#include <inttypes.h>

/* The default in slurm.conf(5), which a site may raise. Indices must stay below it. */
#define USUAL_MAX_ARRAY_SIZE 1001

static char *run_tool(char **argv, GError **error)
{
    g_autofree char *out = NULL;
    g_autofree char *complaint = NULL;
    int status = 0;
    if (!g_spawn_sync(NULL, argv, NULL, G_SPAWN_SEARCH_PATH, NULL, NULL, &out, &complaint, &status,
                      NULL))
        error_set(error, STATUS_INPUT_ERROR, NULL, 0,
                  "cannot run %s; --slurm needs Slurm's commands on the PATH", argv[0]);
    else if (status != 0)
        error_set(error, STATUS_INPUT_ERROR, NULL, 0, "%s failed: %s", argv[0],
                  g_strstrip(complaint));
    else
        return g_strstrip(g_steal_pointer(&out));
    return NULL;
}

static char *shard_ending(const Submission *submission)
{
    return g_strdup_printf("-of-%" PRIu64 "%s", submission->shards,
                           strrchr(submission->output, '.'));
}

static bool read_shards(const Submission *submission, const char *folder, RowIndex *index,
                        GError **error)
{
    g_autoptr(GPtrArray) shards = g_ptr_array_new_with_free_func(g_free);
    g_autofree char *ending = shard_ending(submission);
    if (!file_find_all(folder, strrchr(ending, '.'), shards, error))
        return false;
    for (size_t i = 0; i < shards->len; i++) {
        if (!g_str_has_suffix(shards->pdata[i], ending))
            return fail(error, STATUS_INPUT_ERROR, "%s was made with other --shards",
                        (char *)shards->pdata[i]);
        if (!dataset_read(shards->pdata[i], index, NULL, error))
            return false;
    }
    return row_index_check_sources(index, error);
}

/* A line per task that waits or runs. Without squeue, a task that is submitted twice finds its file
 * locked, or finished. */
static GStrv list_queued(const char *name)
{
    g_autofree char *listed = run_tool(
        (char *[]){"squeue", "--noheader", "--array", "--format=%K", "--name", (char *)name, NULL},
        NULL);
    return g_strsplit(listed ? listed : "", "\n", -1);
}

static void append_quoted(GString *script, const char *before, const char *word)
{
    g_autofree char *quoted = g_shell_quote(word);
    g_string_append_printf(script, "%s%s", before, quoted);
}

static bool write_script(const Submission *submission, const char *folder, const char *path,
                         GError **error)
{
    g_autofree char *here = g_get_current_dir();
    g_autofree char *program = g_file_read_link("/proc/self/exe", NULL);
    g_autofree char *ending = shard_ending(submission);
    g_autoptr(GString) script = g_string_new("#!/bin/sh\n");
    append_quoted(script, "cd ", here);
    append_quoted(script, " || exit\nexec ", program);
    g_string_append_printf(
        script,
        " batch -j \"${SLURM_CPUS_ON_NODE:-1}\" --shard \"$SLURM_ARRAY_TASK_ID/%" PRIu64 "\"",
        submission->shards);
    append_quoted(script, " -o ", folder);
    append_quoted(script, "/\"$SLURM_ARRAY_TASK_ID\"", ending);
    for (size_t i = 0; i < submission->words->len; i++)
        append_quoted(script, " ", submission->words->pdata[i]);
    g_string_append_c(script, '\n');
    return file_write(path, script->str, script->len, error);
}

/* The user's options come after our defaults, and before what the shards depend on. */
static char *submit(const Submission *submission, const char *folder, const char *name,
                    const char *tasks, GError **error)
{
    g_autofree char *script = g_build_filename(folder, "task.sh", NULL);
    g_autoptr(GString) log = g_string_new(folder);
    g_string_replace(log, "%", "%%", 0);
    g_autoptr(GStrvBuilder) builder = g_strv_builder_new();
    g_strv_builder_add_many(builder, "sbatch", "--parsable", "--open-mode=append", "--output",
                            g_string_append(log, "/%a.log")->str, NULL);
    for (size_t i = 0; i < submission->sbatch_options->len; i++) {
        g_auto(GStrv) words = NULL;
        if (!g_shell_parse_argv(submission->sbatch_options->pdata[i], NULL, &words, error))
            return NULL;
        g_strv_builder_addv(builder, (const char **)words);
    }
    g_strv_builder_add_many(builder, "--job-name", name, "--array", tasks, script, NULL);
    g_auto(GStrv) argv = g_strv_builder_end(builder);
    return write_script(submission, folder, script, error) ? run_tool(argv, error) : NULL;
}

static bool merge(const Submission *submission, char *folder, json_t *result, GError **error)
{
    g_autoptr(RowIndex) merged = row_index_new(NULL);
    g_autoptr(GPtrArray) paths = g_ptr_array_new();
    g_ptr_array_add(paths, folder);
    json_object_set_new(result, "merged", json_true());
    return merge_shards(paths, submission->output, false, merged, error);
}

bool slurm_advance(const Submission *submission, RowIndex *index, json_t *result, GError **error)
{
    g_autofree char *relative = g_strconcat(submission->output, ".shards", NULL);
    g_autofree char *folder = g_canonicalize_filename(relative, NULL);
    g_autofree char *digest = text_digest(folder, strlen(folder));
    g_autofree char *name = g_strconcat(PACKAGE "-", digest, NULL);
    /* First, so that a task that ends in between is not taken for one that has failed. */
    g_auto(GStrv) queued = list_queued(name);
    json_put_text(result, "shards", relative);
    if (g_file_test(folder, G_FILE_TEST_IS_DIR) && !read_shards(submission, folder, index, error))
        return false;
    g_autoptr(GArray) tasks = row_index_unfinished(index, submission->shards);
    if (tasks->len == 0)
        return merge(submission, folder, result, error);
    if (g_file_test(submission->output, G_FILE_TEST_EXISTS))
        return fail(error, STATUS_INPUT_ERROR, "%s exists; remove it, or name another with -o",
                    submission->output);

    json_put_int(result, "queued", g_strv_length(queued));
    for (size_t i = tasks->len; i-- > 0;) {
        g_autofree char *number = g_strdup_printf("%" PRIu64, g_array_index(tasks, uint64_t, i));
        if (g_strv_contains((const char *const *)queued, number))
            g_array_remove_index(tasks, i);
    }
    if (tasks->len == 0)
        return true;
    if (submission->shards > USUAL_MAX_ARRAY_SIZE)
        result_warn(result,
                    "%" PRIu64 " shards need a MaxArraySize of as many, and Slurm's default is %d; "
                    "`scontrol show config` gives your site's",
                    submission->shards, USUAL_MAX_ARRAY_SIZE);
    g_autofree char *list = merge_list_shards(tasks);
    g_autofree char *job =
        file_make_folder(folder, error) ? submit(submission, folder, name, list, error) : NULL;
    json_put_text(result, "submitted", job ? list : NULL);
    json_put_text(result, "job", job);
    return job;
}
