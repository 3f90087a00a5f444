#include "recording/replay.h"

#include "model/quirks.h"
#include "recording/replay_parts.h"
#include "recording/selection.h"

void replayed_free(Replayed *replayed)
{
    if (!replayed)
        return;
    Recorded *recorded = &replayed->recorded;
    FOR_EACH (arg, recorded, args) {
        g_clear_pointer(&arg->value, g_bytes_unref);
        g_free(arg->before);
        g_free(arg->after);
    }
    FOR_EACH (file, replayed, linked) {
        g_ptr_array_unref(file->definitions);
        g_ptr_array_unref(file->include_folders);
    }
    Job *job = &replayed->job;
    GPtrArray *lists[] = {job->files, job->definitions, job->include_folders, job->cl_options,
                          replayed->strings};
    for (size_t i = 0; i < G_N_ELEMENTS(lists); i++)
        g_ptr_array_unref(lists[i]);
    g_free(recorded->args);
    g_free(recorded->recording);
    g_free(recorded->device);
    g_free(recorded->no_outputs);
    g_free(recorded->digest);
    g_free(recorded->warning);
    g_free(replayed->linked);
    g_free(replayed);
}

static GPtrArray *borrowed_copy(const GPtrArray *list)
{
    GPtrArray *copy = g_ptr_array_new_null_terminated(list->len + 1, NULL, true);
    g_ptr_array_extend(copy, (GPtrArray *)list, NULL, NULL);
    return copy;
}

static const RecordedDevice *device_of(const Recording *recording, const RecordedCommand *launch)
{
    return &recording->devices[recording->queues[launch->queue].device];
}

Replayed *replayed_source(const Recording *recording, const RecordedCommand *launch,
                          const Job *options, const char *edited_source, GError **error)
{
    const RecordedKernel *kernel = recording_kernel(recording, launch);
    g_autoptr(Replayed) replayed = g_new0(Replayed, 1);
    *replayed = (Replayed){*options, .recorded.edited = edited_source,
                           .strings = g_ptr_array_new_with_free_func(g_free)};
    Job *job = &replayed->job;
    job->files = g_ptr_array_new_null_terminated(1, g_free, true);
    job->definitions = borrowed_copy(options->definitions);
    job->include_folders = borrowed_copy(options->include_folders);
    job->cl_options = g_ptr_array_new_null_terminated(1, g_free, true);
    for (size_t i = 0; i < options->cl_options->len; i++)
        g_ptr_array_add(job->cl_options, g_strdup(options->cl_options->pdata[i]));
    g_ptr_array_add(replayed->strings, g_strdup(kernel->name));
    job->kernel = replayed->strings->pdata[0];
    job->is_lenient = true;
    const RecordedDevice *device = device_of(recording, launch);
    const char *language = quirks_default_language(device->version, device->driver);
    job->language = language && !job->language_given ? language : job->language;
    return replay_take_program(replayed, recording, kernel, error) ? g_steal_pointer(&replayed)
                                                                   : NULL;
}

static bool divides(const Geometry *geometry, const uint64_t local[3])
{
    for (unsigned d = 0; d < 3; d++)
        if (geometry->global[d] % local[d])
            return false;
    return true;
}

static bool read_geometry(const SetupEntry *setup, Recorded *recorded, GError **error)
{
    Geometry *geometry = &recorded->geometry;
    recorded->has_local = setup->local[0] && setup->local[1] && setup->local[2];
    geometry->dims = setup->dims;
    double items = 1;
    for (unsigned d = 0; d < 3; d++) {
        geometry->global[d] = setup->global[d];
        geometry->local[d] = recorded->has_local ? setup->local[d] : 1;
        geometry->offset[d] = setup->offset[d];
        items *= (double)setup->global[d];
        if (setup->offset[d] > MAX_OFFSET)
            return fail(error, STATUS_UNSUPPORTED, "the launch has a global offset past 2^31");
    }
    return (items >= 1 && items <= (double)MAX_ITEMS) ||
           fail(error, STATUS_UNSUPPORTED, "the launch has no work-items, or more than 2^40");
}

/* A recorded local size or offset stays with another -g, if it suits that. */
static bool take_geometry(Job *job, const Recorded *recorded, GError **error)
{
    const Geometry *real = &recorded->geometry;
    Geometry *geometry = &job->geometry;
    bool is_resized = geometry->dims || job->items || job->grid_dims;
    if (!is_resized) {
        geometry->dims = real->dims;
        memcpy(geometry->global, real->global, sizeof real->global);
    }
    bool has_same_axes = job->items || MAX(geometry->dims, job->grid_dims) == real->dims;
    if (!job->local_dims && recorded->has_local && has_same_axes) {
        bool suits = job->items || job->grid_dims || job->pad || divides(geometry, real->local);
        if (!suits && !is_resized)
            return fail(error, STATUS_UNSUPPORTED,
                        "the launch's work-groups are not all of one size; --pad rounds it up to "
                        "whole ones, and -l gives others");
        if (suits) {
            job->local_dims = real->dims;
            memcpy(geometry->local, real->local, sizeof real->local);
        }
    }
    if (!job->offset_dims && has_same_axes &&
        (real->offset[0] || real->offset[1] || real->offset[2])) {
        job->offset_dims = real->dims;
        memcpy(geometry->offset, real->offset, sizeof real->offset);
    }
    return true;
}

Replayed *replayed_new(const Recording *recording, const RecordedCommand *launch,
                       const Job *options, const char *edited_source, GError **error)
{
    g_autoptr(Replayed) replayed =
        replayed_source(recording, launch, options, edited_source, error);
    if (!replayed ||
        (launch->launch.capture == NO_INDEX && !fail_not_captured(recording, launch, error)))
        return NULL;
    Recorded *recorded = &replayed->recorded;
    recorded->recording = g_strdup(recording->folder);
    recorded->number = launch->launch.number;
    recorded->device = g_strdup(device_of(recording, launch)->name);
    recorded->device_ms = launch->is_timed ? (double)(launch->end_ns - launch->start_ns) / 1e6 : 0;
    replayed->job.recorded = recorded;
    return read_geometry(recording->setups[launch->launch.setup].entry, recorded, error) &&
                   take_geometry(&replayed->job, recorded, error) &&
                   replay_take_arguments(recorded, recording, launch, error)
               ? g_steal_pointer(&replayed)
               : NULL;
}
