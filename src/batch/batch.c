/* A thread takes one kernel through all of its sizes, so that its helpers still hold the builds.
 * The thread that opens a file lists its kernels, and leaves them for whoever is free. */
#include "batch/batch.h"

#include "base/turns.h"
#include "batch/digest.h"
#include "features/features.h"
#include "profile/describe.h"
#include "run/choose.h"
#include "session/pool.h"

typedef struct {
    const Batch *batch;
    Pool *pool;
    /* The batch's lock guards the rest. */
    size_t unopened; /* inputs, of those that are to be run */
    size_t opened;
    size_t rows_found; /* in the opened ones */
    size_t rows_written;
    GError *error;
} BatchRun;

/* One kernel of an input. */
typedef struct {
    BatchRun *run;
    size_t input;
    size_t parts;
    char *kernel;
    char *source;
    GError *failure; /* why the file has no kernels to run */
    bool was_compiled_early;
} Task;

/* What compiling an input tells. */
typedef struct {
    GPtrArray *kernels; /* their names */
    char *source;       /* its digest, also if it does not compile */
    GError *failure;
    bool was_compiled_early; /* only for the digest, so its first row does not count as cached */
} Listing;

static void listing_clear(Listing *listing)
{
    g_ptr_array_unref(listing->kernels);
    g_free(listing->source);
    g_clear_error(&listing->failure);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Listing, listing_clear)

static void task_free(Task *task)
{
    g_free(task->kernel);
    g_free(task->source);
    g_clear_error(&task->failure);
    g_free(task);
}
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Task, task_free)

/* Borrows `files`, which it fills. */
static Job job_for(const Worklist *worklist, size_t input, GPtrArray *files)
{
    const Entry *entry = worklist_entry(worklist, input);
    Job job = *entry->option_set->job;
    g_ptr_array_add(files, entry->file);
    job.files = job.recorded ? job.files : files;
    job.kernel = entry->kernel;
    job.device = worklist_device(worklist, input);
    job.spares_builds = true;
    return job;
}

static Listing list_kernels(Helpers *helpers, const Entry *entry, const Job *job)
{
    Listing listing = {g_ptr_array_new_with_free_func(g_free)};
    /* A kernel that is named gets a row with its name, also when its file does not compile. */
    GError **error = job->kernel ? NULL : &listing.failure;
    g_auto(Session) session = {0};
    bool compiles =
        session_open(helpers, job, &session, error) && session_list_kernels(&session, error);
    listing.source = digest_new(entry, compiles ? session.compiler : NULL);
    if (job->kernel) {
        g_ptr_array_add(listing.kernels, g_utf8_make_valid(job->kernel, -1));
        listing.was_compiled_early = compiles && !session.compiler->was_cached;
    } else if (compiles) {
        FOR_EACH (kernel, &session.compiler->unit, kernels)
            g_ptr_array_add(listing.kernels, g_strdup(kernel->name));
        if (listing.kernels->len == 0)
            compiler_find_kernel(session.compiler, NULL, error);
    }
    return listing;
}

static bool is_ours(const Worklist *worklist, size_t input, size_t kernel)
{
    return shard_of(input, kernel, worklist_inputs(worklist), worklist->shards) == worklist->shard;
}

static size_t rows_lacking(const Batch *batch, size_t input, size_t kernel)
{
    size_t sizes = worklist_entry(batch->worklist, input)->option_set->sizes->len;
    size_t lacking = 0;
    for (size_t i = 0; is_ours(batch->worklist, input, kernel) && i < sizes; i++)
        lacking += !input_has(row_index_input(batch->index, input), kernel * sizes + i);
    return lacking;
}

static bool needs_opening(const Batch *batch, size_t input)
{
    const Worklist *worklist = batch->worklist;
    const InputRows *rows = row_index_input(batch->index, input);
    if (!rows->parts)
        return is_ours(worklist, input, 0) ||
               shards_split_files(worklist_inputs(worklist), worklist->shards);
    for (size_t kernel = 0; kernel < rows->parts / rows->sizes; kernel++)
        if (rows_lacking(batch, input, kernel))
            return true;
    return false;
}

static json_t *failed_result(Helpers *helpers, const Job *job, const GError *failure)
{
    json_t *result = result_new(job);
    describe_options(result, job);
    g_auto(Session) session = {0};
    if (session_open(helpers, job, &session, NULL))
        json_object_set_new(result, "device", describe_device(session.device));
    result_finish(result, STATUS_OK, failure);
    return result;
}

static json_t *run_job(const Batch *batch, Helpers *helpers, const Job *job, const GError *failure)
{
    g_autoptr(GError) wrong_size = NULL;
    if (failure || !job_check_sizes(job, &wrong_size))
        return failed_result(helpers, job, failure ? failure : wrong_size);
    ExtraStage extra = features_stage(batch->gpu);
    return profile_run_among_many(helpers, job, &extra);
}

static void write_row(BatchRun *run, const RowPlace *place, json_t *result)
{
    const Batch *batch = run->batch;
    helpers_outwait_signal(result_status(result));
    G_GNUC_UNUSED g_autoptr(GMutexLocker) locker = g_mutex_locker_new(batch->lock);
    if (run->error || !result_check_room(result, &run->error) ||
        !dataset_append(batch->dataset, place, result, &run->error))
        return;
    run->rows_written++;
    double unseen = (double)run->unopened * (double)run->rows_found / (double)run->opened;
    DatasetRow row = dataset_row(place, result);
    batch->on_row(&row, unseen + (double)(run->rows_found - run->rows_written), batch->state);
}

static bool wants_row(const BatchRun *run, size_t input, size_t part)
{
    G_GNUC_UNUSED g_autoptr(GMutexLocker) locker = g_mutex_locker_new(run->batch->lock);
    return !run->error && !input_has(row_index_input(run->batch->index, input), part);
}

/* Takes ownership of its Task. `kernel` counts the input's kernels. */
static void run_kernel(Helpers *helpers, size_t kernel, void *state)
{
    g_autoptr(Task) task = state;
    const Batch *batch = task->run->batch;
    const Worklist *worklist = batch->worklist;
    const GArray *sizes = worklist_entry(worklist, task->input)->option_set->sizes;
    g_autoptr(GPtrArray) files = g_ptr_array_new();
    Job job = job_for(worklist, task->input, files);
    job.kernel = task->kernel;
    for (size_t i = 0; i < sizes->len; i++) {
        size_t part = kernel * sizes->len + i;
        if (!wants_row(task->run, task->input, part))
            continue;
        const Size *size = &g_array_index(sizes, Size, i);
        job.items = size->items;
        job.items_are_default = size->is_default;
        job.geometry.dims = size->is_grid ? 0 : size->dims;
        job.grid_dims = size->is_grid ? size->dims : 0;
        memcpy(size->is_grid ? job.grid : job.geometry.global, size->global, sizeof size->global);
        turns_join();
        g_autoptr(json_t) result = run_job(batch, helpers, &job, task->failure);
        turns_leave();
        if (task->was_compiled_early)
            json_object_update_existing_new(result, json_pack("{sb}", "cached", false));
        task->was_compiled_early = false;
        json_object_set_new(result, "meta",
                            json_deep_copy(worklist_entry(worklist, task->input)->meta));
        g_autofree char *label = size_label(size);
        RowPlace place = {.id = worklist->id,
                          .options = worklist->options,
                          .input = task->input,
                          .inputs = worklist_inputs(worklist),
                          .part = part,
                          .parts = task->parts,
                          .sizes = sizes->len,
                          .shards = worklist->shards,
                          .size = label,
                          .device = job.device,
                          .source = task->source};
        write_row(task->run, &place, result);
    }
}

/* With the lock held. Rows from an earlier run have settled how many kernels the file has, and its
 * digest. */
static void add_tasks(BatchRun *run, size_t input, Listing *listing)
{
    const GPtrArray *kernels = listing->kernels;
    GError **failure = &listing->failure;
    const InputRows *rows = row_index_input(run->batch->index, input);
    size_t sizes = worklist_entry(run->batch->worklist, input)->option_set->sizes->len;
    size_t count = rows->parts ? rows->parts / sizes : MAX(kernels->len, 1);
    if (!*failure && count != kernels->len)
        error_set(failure, STATUS_INPUT_ERROR, NULL, 0,
                  "the file gives other kernels than when its first rows were written");
    for (size_t i = 0; i < count; i++) {
        size_t lacking = rows_lacking(run->batch, input, i);
        if (lacking == 0)
            continue;
        Task task = {run,
                     input,
                     count * sizes,
                     *failure ? NULL : g_strdup(kernels->pdata[i]),
                     g_strdup(rows->parts ? rows->source : listing->source),
                     *failure ? g_error_copy(*failure) : NULL,
                     listing->was_compiled_early};
        pool_spawn(run->pool, run_kernel, i, g_memdup2(&task, sizeof task));
        run->rows_found += lacking;
    }
}

static bool wants_input(const BatchRun *run, size_t input)
{
    G_GNUC_UNUSED g_autoptr(GMutexLocker) locker = g_mutex_locker_new(run->batch->lock);
    return !run->error && needs_opening(run->batch, input);
}

static void open_input(Helpers *helpers, size_t input, void *state)
{
    BatchRun *run = state;
    if (!wants_input(run, input))
        return;
    const Entry *entry = worklist_entry(run->batch->worklist, input);
    g_autoptr(GPtrArray) files = g_ptr_array_new();
    Job job = job_for(run->batch->worklist, input, files);
    turns_join();
    g_auto(Listing) listing = list_kernels(helpers, entry, &job);
    turns_leave();

    G_GNUC_UNUSED g_autoptr(GMutexLocker) locker = g_mutex_locker_new(run->batch->lock);
    /* Only compiling shows that a macro leads to another file than it did. */
    const char *earlier = row_index_input(run->batch->index, input)->source;
    if (!run->error && digest_lists_headers(earlier) && !digests_agree(earlier, listing.source))
        fail_source_changed(entry, &run->error);
    add_tasks(run, input, &listing);
    run->unopened--;
    run->opened++;
}

bool batch_check_devices(const Worklist *worklist, RowIndex *index, GError **error)
{
    Job job = *worklist_entry(worklist, 0)->option_set->job;
    Deadline deadline = deadline_in(job.time_limit);
    g_autoptr(Runner) runner = runner_new(&deadline);
    const DeviceList *devices = runner_list_devices(runner, error);
    for (size_t i = 0; devices && i < worklist->devices->len; i++) {
        job.device = worklist_device(worklist, i);
        const DeviceInfo *device = device_choose(devices, &job, error);
        if (!device || !row_index_add_device(index, job.device, device->name, error))
            return false;
    }
    return devices;
}

bool batch_run(const Batch *batch, GError **error)
{
    g_autoptr(Pool) pool = pool_new(batch->threads);
    BatchRun run = {batch, pool};
    size_t inputs = worklist_inputs(batch->worklist);
    for (size_t input = 0; input < inputs; input++)
        run.unopened += needs_opening(batch, input);
    pool_run(pool, inputs, open_input, &run);
    return !run.error || fail_with(error, &run.error);
}
