#include "timeline/describe.h"

#include "base/quoting.h"
#include "profile/result.h"
#include "recording/hash.h"
#include "recording/reasons.h"

/* A pool of workers can end hundreds of logs in the same way. */
#define MOST_WARNINGS 5

static void put_ms(json_t *object, const char *key, int64_t ns)
{
    json_put_real(object, key, in_ms(ns));
}

static void put_tally(json_t *object, const char *count_key, const char *time_key,
                      const Tally *tally)
{
    json_put_int(object, count_key, (int64_t)tally->count);
    if (tally->timed && time_key)
        put_ms(object, time_key, tally->ns);
    json_put_int(object, "untimed", (int64_t)tally->untimed);
    json_put_int(object, "failed", (int64_t)tally->failed);
    json_put_int(object, "unfinished", (int64_t)tally->unfinished);
}

static json_t *texts_of(const GPtrArray *texts)
{
    json_t *list = json_array();
    for (size_t i = 0; i < texts->len; i++)
        json_array_append_new(list, json_text(texts->pdata[i]));
    return list;
}

static void put_sources(json_t *object, const GPtrArray *paths, const char *no_source)
{
    json_put_text(object, paths->len ? "source" : "no_source",
                  paths->len ? paths->pdata[0] : no_source);
    if (paths->len > 1)
        json_object_set_new(object, "sources", texts_of(paths));
}

static json_t *describe_shape(const ShapeSummary *shape)
{
    const SetupEntry *sizes = shape->sizes;
    json_t *json = json_pack("{so}", "global", json_ints(sizes->global, sizes->dims));
    if (sizes->local[0])
        json_object_set_new(json, "local", json_ints(sizes->local, sizes->dims));
    json_put_int(json, "launches", (int64_t)shape->launches.count);
    if (shape->samples) {
        put_ms(json, "device_ms", shape->launches.ns);
        json_put_real(json, "median_ms", shape->ms.median);
    }
    return json;
}

static void put_times(json_t *json, const KernelSummary *kernel)
{
    if (!kernel->samples)
        return;
    json_put_real(json, "median_ms", kernel->ms.median);
    if (kernel->samples > 1)
        json_put_real(json, "spread_ms", kernel->ms.spread);
    json_put_real(json, "min_ms", kernel->ms.min);
    json_put_real(json, "max_ms", kernel->ms.max);
    json_put_int(json, "samples", (int64_t)kernel->samples);
    json_object_set_new(json, "disturbed", json_boolean(kernel->has_only_disturbed));
}

/* For a shell, which must not take the folder for an option. */
static char *folder_word(const Recording *recording)
{
    g_autofree char *path =
        g_strconcat(*recording->folder == '-' ? "./" : "", recording->folder, NULL);
    return quoted_for_shell(path);
}

static char *explain_command(const Recording *recording, const KernelSummary *kernel)
{
    g_autofree char *folder = folder_word(recording);
    g_autofree char *name = quoted_for_shell(kernel->name);
    return g_strdup_printf("oclude explain %s -k %s", folder, name);
}

static void put_captures(json_t *json, const Recording *recording, const KernelSummary *kernel)
{
    json_t *captured = json_put_array(json, "captured");
    FOR_EACH (launch, kernel, launches)
        if (launch->command->capture_state == CAPTURE_KEPT)
            json_array_append_new(captured, json_count(launch->command->launch.number));
    json_t *others = json_put_array(json, "not_captured");
    for (CaptureState state = CAPTURE_KEPT + 1; state < N_CAPTURE_STATES; state++) {
        g_autofree char *reason = reason_not_captured(recording, state);
        if (kernel->states[state])
            json_array_append_new(others,
                                  json_pack("{soss}", "launches", json_count(kernel->states[state]),
                                            "reason", reason));
    }
    g_autofree char *command = kernel->replayable ? explain_command(recording, kernel) : NULL;
    json_put_text(json, "explain", command);
    json_put_text(json, "no_replay", kernel->no_replay);
}

static json_t *describe_kernel(const Timeline *timeline, const KernelSummary *kernel)
{
    json_t *json = json_pack("{so}", "name", json_text(kernel->name));
    put_tally(json, "launches", "device_ms", &kernel->tally);
    if (kernel->tally.timed)
        json_put_ratio(json, "share", (double)kernel->tally.ns, (double)timeline->launches.ns);
    put_times(json, kernel);
    json_put_int(json, "distinct_shapes", (int64_t)kernel->distinct_shapes);
    FOR_EACH (shape, kernel, shapes)
        json_array_append_new(json_put_array(json, "shapes"), describe_shape(shape));
    g_autoptr(GPtrArray) paths = g_ptr_array_new();
    for (size_t i = 0; i < kernel->programs->len; i++)
        g_ptr_array_extend(paths, ((ProgramSummary *)kernel->programs->pdata[i])->sources, NULL,
                           NULL);
    json_put_int(json, "programs", kernel->programs->len);
    put_sources(json, paths, ((ProgramSummary *)kernel->programs->pdata[0])->no_source);
    put_captures(json, timeline->recording, kernel);
    return json;
}

static json_t *describe_transfers(WorkKind work, const TransferSummary *summary)
{
    /* The others may move nothing, or move it later. */
    bool has_rate =
        work == WORK_WRITE || work == WORK_READ || work == WORK_COPY || work == WORK_FILL;
    json_t *json =
        json_pack("{ssso}", "kind", work_name(work), "bytes", json_count(summary->bytes));
    put_tally(json, "count", work == WORK_CREATE ? "host_ms" : "device_ms", &summary->tally);
    if (has_rate)
        json_put_ratio(json, "gb_s", (double)summary->timed_bytes, (double)summary->tally.ns);
    return json;
}

static json_t *describe_builds(const ProgramSummary *program)
{
    json_t *json = json_object();
    if (program->name.hash)
        json_put_text(json, "program", short_hash_name(program->name.hash).text);
    json_put_int(json, "count", (int64_t)program->builds);
    put_ms(json, "host_ms", program->build_ns);
    json_put_int(json, "failed", (int64_t)program->failed_builds);
    json_put_int(json, "from_binary", (int64_t)program->binary_builds);
    json_object_set_new(json, "kernels", texts_of(program->kernels));
    put_sources(json, program->sources, program->no_source);
    return json;
}

static json_t *describe_device(const RecordedDevice *device, const DeviceActivity *activity)
{
    static const char *const causes[] = {[IDLE_BUILDING] = "building_ms",
                                         [IDLE_CREATING] = "creating_ms",
                                         [IDLE_QUEUED] = "queued_ms",
                                         [IDLE_OTHER] = "other_ms"};
    json_t *json = json_pack("{ssssssss}", "name", device->name, "type", device->type, "version",
                             device->version, "driver", device->driver);
    put_tally(json, "commands", NULL, &activity->commands);
    if (!activity->commands.timed)
        return json;
    put_ms(json, "span_ms", activity->span_ns);
    put_ms(json, "busy_ms", activity->busy_ns);
    put_ms(json, "idle_ms", activity->idle_ns);
    put_ms(json, "left_out_ms", activity->left_out_ns);
    put_ms(json, "unknown_ms", activity->unknown_ns);
    for (IdleCause cause = 0; cause < N_IDLE_CAUSES; cause++)
        put_ms(json_put_object(json, "idle"), causes[cause], activity->causes_ns[cause]);
    return json;
}

static json_t *describe_finding(const HostFinding *finding)
{
    json_t *json = json_pack("{sssoss}", "kind", finding->kind, "message",
                             json_text(finding->message), "remedy", finding->remedy);
    if (finding->has_saving)
        put_ms(json, "saving_ms", finding->stake_ns);
    return json;
}

static void put_run(json_t *result, const Timeline *timeline)
{
    const Recording *recording = timeline->recording;
    const RecordingManifest *manifest = &recording->manifest;
    json_put_text(result, "program", manifest->program);
    if (manifest->has_ended)
        json_put_int(result, manifest->signal ? "signal" : "exit_status",
                     manifest->signal ? manifest->signal : manifest->exit_status);
    json_put_int(result, "processes", (int64_t)recording->n_processes);
    if (recording->n_processes)
        put_ms(result, "duration_ms", timeline->duration_ns);
    json_object_set_new(result, "times_only", json_boolean(manifest->times_only));
    json_t *recorder = json_put_object(result, "recorder");
    json_put_int(recorder, "disturbed_launches", (int64_t)timeline->disturbed_launches);
    put_ms(recorder, "host_ms", timeline->recorder_ns);
}

static void put_shortcomings(json_t *result, const Timeline *timeline)
{
    g_autofree char *no_launch = reason_for_no_launch(timeline->recording);
    json_put_text(result, "no_kernels", no_launch);
    if (no_launch)
        result_warn(result, "no kernel was recorded: %s", no_launch);
    g_auto(GStrv) ends = reasons_for_early_end(timeline->recording);
    size_t n_ends = g_strv_length(ends);
    json_object_set_new(result, "complete", json_boolean(n_ends == 0));
    for (size_t i = 0; i < MIN(n_ends, MOST_WARNINGS); i++)
        result_warn(result, "%s", ends[i]);
    if (n_ends > MOST_WARNINGS)
        result_warn(result, "the recording ends early in %zu more places", n_ends - MOST_WARNINGS);
    for (size_t i = 0, told = 0; i < timeline->programs->len; i++) {
        const ProgramSummary *program = timeline->programs->pdata[i];
        if (program->is_damaged && told++ < MOST_WARNINGS)
            result_warn(result, "%s", program->no_source);
    }
}

/* To explain the longest kernel that can be replayed, or else to record so that one can. */
static void put_next(json_t *result, const Timeline *timeline)
{
    const Recording *recording = timeline->recording;
    const KernelSummary *best = NULL;
    FOR_EACH (kernel, timeline, kernels)
        best = !best && kernel->replayable ? kernel : best;
    bool has_binary = false;
    FOR_EACH (kernel, recording, kernels)
        has_binary |= kernel->program.origin == ORIGIN_BINARY;
    g_autofree char *folder = folder_word(recording);
    g_autofree char *program = quoted_for_shell(recording->manifest.program);
    g_autofree char *next = best ? explain_command(recording, best)
                                 : g_strdup_printf("oclude record -o %s%s -- %s ...", folder,
                                                   has_binary ? " --refuse-binaries" : "", program);
    json_put_text(result, "next", next);
}

void describe_timeline(const Timeline *timeline, json_t *result)
{
    const Recording *recording = timeline->recording;
    put_run(result, timeline);
    json_t *kernels = json_put_array(result, "kernels");
    FOR_EACH (kernel, timeline, kernels)
        json_array_append_new(kernels, describe_kernel(timeline, kernel));
    json_t *transfers = json_put_array(result, "transfers");
    for (WorkKind work = 0; work < N_WORKS; work++)
        if (timeline->transfers[work].tally.count)
            json_array_append_new(transfers, describe_transfers(work, &timeline->transfers[work]));
    json_t *builds = json_put_array(result, "builds");
    for (size_t i = 0; i < timeline->programs->len; i++)
        if (((ProgramSummary *)timeline->programs->pdata[i])->builds)
            json_array_append_new(builds, describe_builds(timeline->programs->pdata[i]));
    json_t *devices = json_put_array(result, "devices");
    for (size_t i = 0; i < recording->n_devices; i++)
        json_array_append_new(devices,
                              describe_device(&recording->devices[i], &timeline->devices[i]));
    json_t *findings = json_put_array(result, "findings");
    FOR_EACH (finding, timeline, findings)
        json_array_append_new(findings, describe_finding(finding));
    put_shortcomings(result, timeline);
    put_next(result, timeline);
}

/* Slices of one name share an entry of `names`. */
static json_int_t name_index(json_t *names, GHashTable *places, SliceName name)
{
    g_autofree char *text = g_strconcat(name.verb, name.noun, NULL);
    char *key = g_strconcat(topic_name(name.topic), " ", text, NULL);
    size_t place = GPOINTER_TO_SIZE(g_hash_table_lookup(places, key));
    if (!place) {
        json_array_append_new(names,
                              json_pack("{ssss}", "topic", topic_name(name.topic), "text", text));
        place = json_array_size(names);
    }
    g_hash_table_insert(places, key, GSIZE_TO_POINTER(place));
    return (json_int_t)place - 1;
}

/* A launch's number in a list, or a transfer's bytes. */
static json_t *detail_of(const Recording *recording, const Slice *slice)
{
    if (slice->kind != SLICE_RUN && slice->kind != SLICE_CALL)
        return NULL;
    const RecordedCommand *command = &recording->commands[slice->index];
    return command->work == WORK_LAUNCH ? json_pack("[o]", json_count(command->launch.number))
                                        : json_count(command->transfer.bytes);
}

json_t *describe_overview(const Timeline *timeline, const Overview *overview)
{
    const Recording *recording = timeline->recording;
    g_autoptr(GHashTable) places = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    json_t *json = json_pack("{sIsI}", "grain_ns", (json_int_t)overview->grain_ns, "hidden_tracks",
                             (json_int_t)(overview->tracks.n_tracks - overview->n_strips));
    json_t *names = json_put_array(json, "names");
    json_t *tracks = json_put_array(json, "tracks");
    FOR_EACH (strip, overview, strips) {
        json_t *track = json_pack("{sssb}", "title", strip->track->title, "is_device",
                                  strip->track->kind == TRACK_QUEUE);
        if (recording->n_processes > 1 && strip->track->process != NO_INDEX)
            json_put_int(track, "pid", recording->processes[strip->track->process].pid);
        json_t *blocks = json_put_array(track, "blocks");
        FOR_EACH (block, strip, blocks)
            json_array_append_new(
                blocks, json_pack("[IIIIo*]", (json_int_t)block->time.begin_ns,
                                  (json_int_t)(block->time.end_ns - block->time.begin_ns),
                                  name_index(names, places, slice_name(recording, block->typical)),
                                  (json_int_t)block->count,
                                  block->count > 1 ? json_integer(block->covered_ns)
                                                   : detail_of(recording, block->typical)));
        json_array_append_new(tracks, track);
    }
    return json;
}
