/* `oclude batch` and `oclude merge`. */
#include "batch/batch.h"
#include "batch/manifest.h"
#include "batch/merge.h"
#include "batch/slurm.h"
#include "cli/commands.h"
#include "cli/interrupt.h"
#include "cli/output.h"
#include "cli/progress.h"
#include "recording/selection.h"

typedef struct {
    Options options;
    const OptionSet *set;
} RowOptions;

/* The worklist's option sets borrow from the three containers. */
typedef struct {
    const Options *options;
    Worklist *worklist;
    json_t *warnings;
    GHashTable *row_options; /* a manifest row's words -> RowOptions */
    GPtrArray *replays;      /* Replayed */
    GPtrArray *sizes;        /* an array of one Size for each of those */
} Planner;

static void row_options_free(void *row)
{
    Options *options = &((RowOptions *)row)->options;
    g_strfreev(options->argv);
    options_clear(options);
    g_free(row);
}

static void planner_clear(Planner *planner)
{
    worklist_free(planner->worklist);
    g_ptr_array_unref(planner->replays);
    g_ptr_array_unref(planner->sizes);
    g_hash_table_unref(planner->row_options);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Planner, planner_clear)

/* At the size that it had, unless the options give sizes. */
static bool add_launch(Planner *planner, Replayed *replayed, const Options *options, GError **error)
{
    g_ptr_array_add(planner->replays, replayed);
    const Geometry *real = &replayed->recorded.geometry;
    GArray *sizes = options->batch.sizes;
    if (options->batch.has_default_size) {
        Size size = {0, real->dims, {real->global[0], real->global[1], real->global[2]}};
        sizes = g_array_new(false, false, sizeof(Size));
        g_array_append_val(sizes, size);
        g_ptr_array_add(planner->sizes, sizes);
    }
    return worklist_add(planner->worklist, replayed->job.files->pdata[0], replayed->job.kernel,
                        worklist_add_option_set(planner->worklist, &replayed->job, sizes), error);
}

/* A launch that cannot be replayed costs a warning, but damage ends the batch. */
static bool add_recording(Planner *planner, const char *path, const char *kernel,
                          const Options *options, GError **error)
{
    g_autoptr(Recording) recording = recording_open(path, error);
    g_autoptr(GPtrArray) launches =
        recording ? select_captured(recording, kernel, &options->replay, error) : NULL;
    size_t n_earlier = planner->replays->len;
    for (size_t i = 0; launches && i < launches->len; i++) {
        const RecordedCommand *launch = launches->pdata[i];
        g_autoptr(GError) failure = NULL;
        Replayed *replayed = replayed_new(recording, launch, &options->job, NULL, &failure);
        if (replayed && !add_launch(planner, replayed, options, error))
            return false;
        if (replayed)
            continue;
        if (status_of(failure) != STATUS_UNSUPPORTED ||
            (i + 1 == launches->len && planner->replays->len == n_earlier))
            return fail_with(error, &failure);
        g_prefix_error(&failure,
                       "launch %" G_GUINT64_FORMAT " of '%s' gets no row: ", launch->launch.number,
                       recording_kernel(recording, launch)->name);
        json_array_append_new(planner->warnings, json_text(failure->message));
    }
    return launches;
}

static bool add_row(const ManifestRow *row, void *state, GError **error)
{
    Planner *planner = state;
    g_autofree char *key = g_strjoinv("\n", row->words);
    RowOptions *own = g_hash_table_lookup(planner->row_options, key);
    if (!own) {
        own = g_new0(RowOptions, 1);
        g_hash_table_insert(planner->row_options, g_steal_pointer(&key), own);
        if (!options_parse_row(&own->options, planner->options, row->words, error))
            return false;
        own->set =
            worklist_add_option_set(planner->worklist, &own->options.job, own->options.batch.sizes);
    }
    const char *kernel = row->kernel ? row->kernel : planner->options->job.kernel;
    size_t first = planner->worklist->entries->len;
    bool is_added = recording_is_at(row->file)
                        ? add_recording(planner, row->file, kernel, &own->options, error)
                        : worklist_add(planner->worklist, row->file, kernel, own->set, error);
    worklist_label(planner->worklist, first, row->meta);
    return is_added;
}

static bool make_plan(Planner *planner, GError **error)
{
    const Job *job = &planner->options->job;
    Worklist *worklist = planner->worklist;
    worklist->shard = planner->options->batch.shard;
    worklist->shards = MAX(planner->options->batch.shard_count, 1);
    for (size_t i = 0; i < job->files->len; i++) {
        const char *path = job->files->pdata[i];
        if (!g_file_test(path, G_FILE_TEST_EXISTS))
            return fail_at(error, STATUS_INPUT_ERROR, path, 0,
                           "%s: there is no such file or folder", path);
        if (!(recording_is_at(path)
                  ? add_recording(planner, path, job->kernel, planner->options, error)
              : manifest_is_named(path) ? manifest_read(path, add_row, planner, error)
                                        : worklist_add(worklist, path, job->kernel,
                                                       worklist->option_sets->pdata[0], error)))
            return false;
    }
    return worklist_finish(worklist, error);
}

typedef struct {
    const Options *options;
    RowIndex *index;
    size_t earlier; /* rows that the file had */
} Progress;

static void describe_rows(const RowIndex *index, json_t *result)
{
    json_put_int(result, "rows", (int64_t)index->rows);
    json_t *statuses = json_put_object(result, "statuses");
    FOR_EACH (count, index, statuses)
        json_put_int(statuses, count->name, (int64_t)count->rows);
    json_put_int(result, "racing_rows", (int64_t)index->racing_rows);
    json_put_int(result, "uninitialised_rows", (int64_t)index->uninitialised_rows);
    json_put_int(result, "unchecked_rows", (int64_t)index->unchecked_rows);
}

static void show_row(const DatasetRow *row, double left, void *state)
{
    const Progress *progress = state;
    progress_count("rows", (double)progress->earlier, (double)progress->index->rows, left);
    if (!progress->options->verbose)
        return;
    g_autofree char *line =
        g_strdup_printf("%s %s at %s: %s", row->file, row->kernel ? row->kernel : "-",
                        row->place.size, row->status);
    progress_wipe();
    output_note(line);
}

static void report_interruption(void *state)
{
    const Progress *progress = state;
    g_autoptr(json_t) result = json_object();
    g_autoptr(GString) text = g_string_new("interrupted; the same command goes on from here\n");
    describe_rows(progress->index, result);
    json_put_text(result, "output", progress->options->output);
    report_rows(text, result);
    progress_stop();
    output_note(g_strchomp(text->str));
}

static bool run_here(const Options *options, const Gpu *gpu, RowIndex *index, json_t *result,
                     GError **error)
{
    static GMutex lock;
    DatasetFormat format = options->output                 ? dataset_format(options->output)
                           : options->format == FORMAT_CSV ? DATASET_CSV
                                                           : DATASET_JSON;
    if (!batch_check_devices(index->worklist, index, error))
        return false;
    g_autoptr(Dataset) dataset = dataset_open(options->output, format, index, error);
    if (!dataset || !row_index_check_sources(index, error)) {
        error_append(error, "\nNothing was written; -o can name another file.");
        return false;
    }
    Progress progress = {options, index, index->rows};
    progress_stop();
    interrupt_watch(&lock, report_interruption, &progress);
    progress_start(0);
    bool done = batch_run(&(Batch){index->worklist, index, dataset, gpu, options->threads, &lock,
                                   show_row, &progress},
                          error);
    interrupt_forget();
    describe_rows(index, result);
    json_put_int(result, "earlier_rows", (int64_t)progress.earlier);
    if (dataset_lacks_checks(dataset) && index->rows > progress.earlier)
        result_warn(result,
                    "%s is of version 1 and keeps its columns, so its new rows tell of races "
                    "only in 'warnings'; a new file gets the columns of the checks",
                    options->output);
    if (dataset_lacks_meta(dataset) && index->rows > progress.earlier)
        result_warn(result,
                    "%s keeps the columns that it has, so it lacks some of the manifest's own",
                    options->output);
    if (!done && options->output)
        error_append(error, "\nNo row is lost; the same command goes on from here.");
    return done;
}

static bool run_on_slurm(const Options *options, RowIndex *index, json_t *result, GError **error)
{
    Submission submission = {options->output, options->batch.tasks, options->batch.sbatch,
                             options->batch.task_words};
    bool done = slurm_advance(&submission, index, result, error);
    if (done)
        describe_rows(index, result);
    return done;
}

/* Without -o the rows have had stdout. */
static json_t *conclude(const Options *options, json_t *result, GString *out, Status *status,
                        const GError *error)
{
    json_object_del(result, "file");
    json_object_del(result, "files");
    json_put_text(result, "output", options->output);
    *status = result_finish(result, STATUS_OK, error);
    g_autoptr(GString) text = g_string_new(NULL);
    if (json_object_get(result, "rows"))
        report_rows(options->output ? out : text, result);
    progress_stop();
    if (text->len)
        output_note(g_strchomp(text->str));
    return result;
}

json_t *command_batch(const Options *options, GString *out, Status *status)
{
    json_t *result = result_new(&options->job);
    g_autoptr(GError) error = NULL;
    const char *model = !options->batch.all_features ? NULL
                        : options->model             ? options->model
                                                     : "h100";
    g_autoptr(Gpu) gpu = model ? gpu_load(model, &error) : NULL;
    g_auto(Planner)
        planner = {options,
                   worklist_new(&options->job, options->batch.sizes, options->batch.devices, model),
                   json_put_array(result, "warnings"),
                   g_hash_table_new_full(g_str_hash, g_str_equal, g_free, row_options_free),
                   g_ptr_array_new_with_free_func((GDestroyNotify)replayed_free),
                   g_ptr_array_new_with_free_func((GDestroyNotify)g_array_unref)};
    if (!error && make_plan(&planner, &error)) {
        g_autoptr(RowIndex) index = row_index_new(planner.worklist);
        if (options->batch.slurm)
            run_on_slurm(options, index, result, &error);
        else
            run_here(options, gpu, index, result, &error);
    }
    return conclude(options, result, out, status, error);
}

json_t *command_merge(const Options *options, GString *out, Status *status)
{
    json_t *result = result_new(&options->job);
    g_autoptr(GError) error = NULL;
    g_autoptr(RowIndex) index = row_index_new(NULL);
    if (merge_shards(options->job.files, options->output, options->batch.partial, index, &error))
        describe_rows(index, result);
    return conclude(options, result, out, status, error);
}
