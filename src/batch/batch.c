/* A thread takes one kernel through all of its sizes, so that its helpers still hold the builds.
 * The thread that opens a file lists its kernels, and leaves them for whoever is free. */
#include "batch/batch.h"

#include "base/turns.h"
#include "features/features.h"
#include "profile/describe.h"
#include "run/choose.h"

typedef struct {
    size_t input;
    size_t index; /* among the input's kernels */
    size_t parts;
    char *kernel;
    char *source;
    GError *failure; /* why the file has no kernels to run */
} Task;

typedef struct {
    const Batch *batch;
    GCond has_news;
    GQueue tasks;
    size_t next_input;
    size_t opening;  /* inputs whose kernels are being listed */
    size_t unopened; /* of those that are to be run */
    size_t opened;
    size_t rows_found; /* in the opened ones */
    size_t rows_written;
    GError *error;
} Queue;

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
    Job job = *entry->recipe->job;
    g_ptr_array_add(files, entry->file);
    job.files = files;
    job.kernel = entry->kernel;
    job.device = worklist_device(worklist, input);
    job.spares_builds = true;
    return job;
}

static json_t *list_kernels(Helpers *helpers, const Job *job, GError **error)
{
    if (job->kernel)
        return json_pack("[{so}]", "name", json_text(job->kernel));
    g_auto(Session) session = {0};
    if (!session_open(helpers, job, &session, error) || !session_compile(&session, error))
        return NULL;
    if (session.compiler->unit.n_kernels == 0 &&
        !compiler_find_kernel(session.compiler, NULL, error))
        return NULL;
    json_t *kernels = json_array();
    FOR_EACH (kernel, &session.compiler->unit, kernels)
        json_array_append_new(kernels, json_pack("{ss}", "name", kernel->name));
    return kernels;
}

static bool is_ours(const Worklist *worklist, size_t input, size_t kernel)
{
    return shard_of(input, kernel, worklist_inputs(worklist), worklist->shards) == worklist->shard;
}

static size_t rows_lacking(const Batch *batch, size_t input, size_t kernel)
{
    size_t sizes = worklist_entry(batch->worklist, input)->recipe->sizes->len;
    size_t lacking = 0;
    for (size_t i = 0; is_ours(batch->worklist, input, kernel) && i < sizes; i++)
        lacking += !account_has(ledger_account(batch->ledger, input), kernel * sizes + i);
    return lacking;
}

static bool needs_opening(const Batch *batch, size_t input)
{
    const Worklist *worklist = batch->worklist;
    const Account *account = ledger_account(batch->ledger, input);
    if (!account->parts)
        return is_ours(worklist, input, 0) ||
               shards_split_files(worklist_inputs(worklist), worklist->shards);
    for (size_t kernel = 0; kernel < account->parts / account->sizes; kernel++)
        if (rows_lacking(batch, input, kernel))
            return true;
    return false;
}

/* With the lock held. Rows from an earlier run have settled how many kernels the file has. */
static void add_tasks(Queue *queue, size_t input, const json_t *kernels, const char *source,
                      GError **failure)
{
    const Account *account = ledger_account(queue->batch->ledger, input);
    size_t sizes = worklist_entry(queue->batch->worklist, input)->recipe->sizes->len;
    size_t count = account->parts ? account->parts / sizes : MAX(json_array_size(kernels), 1);
    if (!*failure && count != json_array_size(kernels))
        error_set(failure, STATUS_INPUT_ERROR, NULL, 0,
                  "the file gives other kernels than when its first rows were written");
    for (size_t i = 0; i < count; i++) {
        size_t lacking = rows_lacking(queue->batch, input, i);
        if (lacking == 0)
            continue;
        Task task = {input,
                     i,
                     count * sizes,
                     *failure ? NULL : g_strdup(json_get_text(json_array_get(kernels, i), "name")),
                     g_strdup(source),
                     *failure ? g_error_copy(*failure) : NULL};
        g_queue_push_tail(&queue->tasks, g_memdup2(&task, sizeof task));
        queue->rows_found += lacking;
    }
}

/* Gives the lock up while it compiles. */
static void open_input(Queue *queue, Helpers *helpers, size_t input)
{
    queue->opening++;
    g_mutex_unlock(queue->batch->lock);
    g_autoptr(GPtrArray) files = g_ptr_array_new();
    Job job = job_for(queue->batch->worklist, input, files);
    g_autoptr(GError) failure = NULL;
    turns_join();
    g_autofree char *source = ledger_source(queue->batch->ledger, input);
    g_autoptr(json_t) kernels = list_kernels(helpers, &job, &failure);
    turns_leave();
    g_mutex_lock(queue->batch->lock);
    add_tasks(queue, input, kernels, source, &failure);
    queue->opening--;
    queue->unopened--;
    queue->opened++;
    g_cond_broadcast(&queue->has_news);
}

/* NULL when all is done. */
static Task *next_task(Queue *queue, Helpers *helpers)
{
    G_GNUC_UNUSED g_autoptr(GMutexLocker) locker = g_mutex_locker_new(queue->batch->lock);
    while (!queue->error && g_queue_is_empty(&queue->tasks)) {
        size_t input = queue->next_input;
        if (input < worklist_inputs(queue->batch->worklist)) {
            queue->next_input++;
            if (needs_opening(queue->batch, input))
                open_input(queue, helpers, input);
        } else if (queue->opening > 0) {
            g_cond_wait(&queue->has_news, queue->batch->lock);
        } else {
            break;
        }
    }
    return queue->error ? NULL : g_queue_pop_head(&queue->tasks);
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

static json_t *describe_place(const Worklist *worklist, const Task *task, size_t size_index)
{
    const GArray *sizes = worklist_entry(worklist, task->input)->recipe->sizes;
    g_autofree char *size = size_label(&g_array_index(sizes, Size, size_index));
    size_t part = task->index * sizes->len + size_index;
    return json_pack("{sisssssIsIsIsIsisIssso*ss*}", "version", DATASET_VERSION, "id", worklist->id,
                     "options", worklist->options, "input", (json_int_t)task->input, "inputs",
                     (json_int_t)worklist_inputs(worklist), "part", (json_int_t)part, "parts",
                     (json_int_t)task->parts, "sizes", (int)sizes->len, "shards",
                     (json_int_t)worklist->shards, "size", size, "device",
                     json_text(worklist_device(worklist, task->input)), "source", task->source);
}

static void write_row(Queue *queue, const json_t *row)
{
    const Batch *batch = queue->batch;
    helpers_outwait_signal(result_status(row));
    G_GNUC_UNUSED g_autoptr(GMutexLocker) locker = g_mutex_locker_new(batch->lock);
    if (queue->error || !result_check_room(row, &queue->error) ||
        !dataset_append(batch->dataset, row, &queue->error))
        return;
    queue->rows_written++;
    double unseen = (double)queue->unopened * (double)queue->rows_found / (double)queue->opened;
    batch->on_row(row, unseen + (double)(queue->rows_found - queue->rows_written), batch->state);
}

static bool wants_row(const Queue *queue, size_t input, size_t part)
{
    G_GNUC_UNUSED g_autoptr(GMutexLocker) locker = g_mutex_locker_new(queue->batch->lock);
    return !queue->error && !account_has(ledger_account(queue->batch->ledger, input), part);
}

static void run_task(Queue *queue, Helpers *helpers, const Task *task)
{
    const Worklist *worklist = queue->batch->worklist;
    const GArray *sizes = worklist_entry(worklist, task->input)->recipe->sizes;
    g_autoptr(GPtrArray) files = g_ptr_array_new();
    Job job = job_for(worklist, task->input, files);
    job.kernel = task->kernel;
    for (size_t i = 0; i < sizes->len; i++) {
        if (!wants_row(queue, task->input, task->index * sizes->len + i))
            continue;
        const Size *size = &g_array_index(sizes, Size, i);
        job.items = size->items;
        job.geometry.dims = size->dims;
        memcpy(job.geometry.global, size->global, sizeof size->global);
        g_autoptr(json_t) row = json_pack("{so}", "batch", describe_place(worklist, task, i));
        turns_join();
        json_object_update_new(row, run_job(queue->batch, helpers, &job, task->failure));
        turns_leave();
        write_row(queue, row);
    }
}

static void *work(void *queue)
{
    g_autoptr(Helpers) helpers = helpers_new();
    for (;;) {
        g_autoptr(Task) task = next_task(queue, helpers);
        if (!task)
            return NULL;
        run_task(queue, helpers, task);
    }
}

bool batch_check_devices(const Worklist *worklist, Ledger *ledger, GError **error)
{
    Job job = *worklist_entry(worklist, 0)->recipe->job;
    Deadline deadline = deadline_in(job.time_limit);
    g_autoptr(Runner) runner = runner_new(&deadline);
    const DeviceList *devices = runner_list_devices(runner, error);
    for (size_t i = 0; devices && i < worklist->devices->len; i++) {
        job.device = worklist_device(worklist, i);
        const DeviceInfo *device = device_choose(devices, &job, error);
        if (!device || !ledger_add_device(ledger, job.device, device->name, error))
            return false;
    }
    return devices;
}

bool batch_run(const Batch *batch, GError **error)
{
    Queue queue = {batch};
    for (size_t input = 0; input < worklist_inputs(batch->worklist); input++)
        queue.unopened += needs_opening(batch, input);
    g_autofree GThread **threads = g_new(GThread *, batch->threads);
    for (size_t i = 0; i < batch->threads; i++)
        threads[i] = g_thread_new("batch", work, &queue);
    for (size_t i = 0; i < batch->threads; i++)
        g_thread_join(threads[i]);
    g_queue_clear_full(&queue.tasks, (GDestroyNotify)task_free);
    g_cond_clear(&queue.has_news);
    return !queue.error || fail_with(error, &queue.error);
}
