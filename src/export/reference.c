#include "export/reference.h"

#include "base/files.h"
#include "base/statistics.h"

#include <errno.h>
#include <unistd.h>

#define MOST_LAUNCHES 8
/* For launches after the second. */
#define BUDGET_MS 500.0

static void snapshot_clear(void *data)
{
    Snapshot *snapshot = data;
    g_clear_pointer(&snapshot->input, g_bytes_unref);
    g_clear_pointer(&snapshot->output, g_bytes_unref);
}

/* The mapping outlives the file. NULL if there is none. */
static GBytes *take_file(const char *folder, const char *part, const Arg *arg)
{
    g_autofree char *path = g_strdup_printf("%s/%s/%s.npy", folder, part, arg->name);
    g_autoptr(GMappedFile) file = g_mapped_file_new(path, false, NULL);
    unlink(path);
    return file ? g_mapped_file_get_bytes(file) : NULL;
}

static void remove_scratch(const char *folder)
{
    g_autofree char *in = g_build_filename(folder, "in", NULL);
    g_autofree char *out = g_build_filename(folder, "out", NULL);
    rmdir(in);
    rmdir(out);
    rmdir(folder);
}

static GArray *snapshot_launch(Session *session, const Launch *launch, GError **error)
{
    Build *original = session_original(session, error);
    if (!original ||
        !runner_time(session->runner, original, launch, (TimeOptions){0}, &(Times){0}, error))
        return NULL;
    g_autofree char *scratch = g_build_filename(g_get_tmp_dir(), "oclude-XXXXXX", NULL);
    if (!g_mkdtemp(scratch)) {
        (void)fail_file(error, "create", scratch);
        return NULL;
    }
    bool saved = runner_save(session->runner, launch, scratch, error);
    g_autoptr(GArray) snapshots = g_array_new(false, false, sizeof(Snapshot));
    g_array_set_clear_func(snapshots, snapshot_clear);
    for (size_t i = 0; i < launch->signature->n_args; i++) {
        const Arg *arg = &launch->signature->args[i];
        Snapshot snapshot = {take_file(scratch, "in", arg), take_file(scratch, "out", arg)};
        /* A shared buffer is compared in the type in which it was written. */
        bool is_output = arg_is_transferred(arg) && session->program->args[i].written;
        if (!*arg->name || arg->leaves->len == 0 || launch_is_null(launch, i))
            snapshot_clear(&snapshot);
        else if (saved && (!snapshot.input || (is_output && !snapshot.output)))
            saved = fail(error, STATUS_INPUT_ERROR, "cannot read '%s' back from %s", arg->name,
                         scratch);
        if (!launch_owns(launch, i))
            g_clear_pointer(&snapshot.input, g_bytes_unref);
        if (!is_output)
            g_clear_pointer(&snapshot.output, g_bytes_unref);
        g_array_append_val(snapshots, snapshot);
    }
    remove_scratch(scratch);
    return saved ? g_steal_pointer(&snapshots) : NULL;
}

/* Padding and addresses do not count. */
static bool outputs_differ(const Launch *launch, size_t arg, GBytes *first, GBytes *second)
{
    if (g_bytes_equal(first, second))
        return false;
    g_autoptr(Type) type = launch_element_type(launch, arg);
    g_autoptr(GArray) leaves = type_leaves(type, false);
    size_t size = 0;
    const uint8_t *a = g_bytes_get_data(first, &size);
    const uint8_t *b = g_bytes_get_data(second, NULL);
    for (size_t i = 0; i < leaves->len; i++) {
        const Leaf *leaf = &g_array_index(leaves, Leaf, i);
        if (leaf->scalar->kind == TYPE_POINTER)
            continue;
        for (size_t at = size - launch_bytes(launch, arg); at < size; at += type->size)
            for (size_t k = 0; k < leaf->offsets->len; k++)
                if (memcmp(a + at + leaf_offset(leaf, k), b + at + leaf_offset(leaf, k),
                           leaf->scalar->size) != 0)
                    return true;
    }
    return false;
}

GArray *reference_snapshots(Session *session, const Launch *launch, GError **error)
{
    double start_ms = now_ms();
    g_autoptr(GArray) snapshots = snapshot_launch(session, launch, error);
    for (int done = 1; snapshots && done < MOST_LAUNCHES; done++) {
        if (done > 1 && now_ms() - start_ms > BUDGET_MS)
            break;
        g_autoptr(GArray) again = snapshot_launch(session, launch, error);
        if (!again)
            return NULL;
        for (size_t i = 0; i < snapshots->len; i++) {
            Snapshot *snapshot = &g_array_index(snapshots, Snapshot, i);
            if (snapshot->output && !snapshot->varied)
                snapshot->varied = outputs_differ(launch, i, snapshot->output,
                                                  g_array_index(again, Snapshot, i).output);
        }
    }
    return g_steal_pointer(&snapshots);
}
