#include "timeline/tracks.h"

#include "timeline/tally.h"

/* A thread, a queue or a device, with all of its slices. */
typedef struct {
    TrackKind kind;
    uint32_t process;
    uint32_t id;
    Slice *slices;
    size_t n_slices;
} Owner;

typedef struct {
    const Recording *recording;
    bool is_folded;
    GTree *owners;
} Layout;

static int by_place(const void *a, const void *b, void *unused G_GNUC_UNUSED)
{
    const Owner *one = a;
    const Owner *other = b;
    return one->process != other->process ? order_of(one->process, other->process)
           : one->kind != other->kind     ? order_of(one->kind, other->kind)
                                          : order_of(one->id, other->id);
}

static void free_owner(void *owner)
{
    g_free(((Owner *)owner)->slices);
    g_free(owner);
}

static void add_slice(Layout *layout, Owner key, Slice slice)
{
    if (layout->is_folded)
        key = (Owner){key.kind, NO_INDEX,
                      key.kind == TRACK_QUEUE ? layout->recording->queues[key.id].device : 0};
    Owner *owner = g_tree_lookup(layout->owners, &key);
    if (!owner) {
        owner = g_memdup2(&key, sizeof key);
        g_tree_insert(layout->owners, owner, owner);
    }
    *list_add(owner, slices) = slice;
}

static void gather_slices(Layout *layout)
{
    const Recording *recording = layout->recording;
    FOR_EACH (command, recording, commands) {
        uint32_t index = command - recording->commands;
        add_slice(layout, (Owner){TRACK_THREAD, command->process, command->thread},
                  (Slice){{command->begin_ns, command->return_ns}, SLICE_CALL, index});
        if (command->is_timed)
            add_slice(layout, (Owner){TRACK_QUEUE, command->process, command->queue},
                      (Slice){{command->start_ns, command->end_ns}, SLICE_RUN, index});
    }
    FOR_EACH (build, recording, builds)
        add_slice(
            layout, (Owner){TRACK_THREAD, build->process, build->thread},
            (Slice){{build->begin_ns, build->end_ns}, SLICE_BUILD, build - recording->builds});
    FOR_EACH (wait, recording, waits)
        add_slice(layout,
                  wait->kind == WAIT_RECORDER ? (Owner){TRACK_RECORDER, wait->process}
                                              : (Owner){TRACK_THREAD, wait->process, wait->thread},
                  (Slice){{wait->begin_ns, wait->end_ns}, SLICE_WAIT, wait - recording->waits});
}

static char *title_of(const Recording *recording, const Owner *owner)
{
    bool is_shared = owner->process == NO_INDEX;
    if (owner->kind == TRACK_RECORDER)
        return g_strdup("oclude's recorder");
    if (owner->kind == TRACK_THREAD)
        return is_shared ? g_strdup("host threads") : g_strdup_printf("thread %u", owner->id);
    if (is_shared)
        return g_strdup_printf("queues on %s", recording->devices[owner->id].name);
    return g_strdup_printf("queue %u on %s", owner->id,
                           recording->devices[recording->queues[owner->id].device].name);
}

static int by_begin(const void *a, const void *b, void *unused G_GNUC_UNUSED)
{
    return order_of(((const Slice *)a)->time.begin_ns, ((const Slice *)b)->time.begin_ns);
}

/* Each slice goes into the owner's first track that is free by then. */
static void pack(const Recording *recording, Owner *owner, Tracks *tracks)
{
    sort_stably(owner, slices, by_begin);
    size_t first = tracks->n_tracks;
    FOR_EACH (slice, owner, slices) {
        size_t i = first;
        while (i < tracks->n_tracks &&
               list_last(&tracks->tracks[i], slices)->time.end_ns > slice->time.begin_ns)
            i++;
        if (i == tracks->n_tracks)
            *list_add(tracks, tracks) =
                (Track){owner->kind, owner->process, title_of(recording, owner)};
        *list_add(&tracks->tracks[i], slices) = *slice;
    }
}

Tracks tracks_of(const Recording *recording, bool is_folded)
{
    g_autoptr(GTree) owners = g_tree_new_full(by_place, NULL, free_owner, NULL);
    gather_slices(&(Layout){recording, is_folded, owners});
    Tracks tracks = {0};
    for (GTreeNode *node = g_tree_node_first(owners); node; node = g_tree_node_next(node))
        pack(recording, g_tree_node_value(node), &tracks);
    return tracks;
}

void tracks_clear(Tracks *tracks)
{
    FOR_EACH (track, tracks, tracks) {
        g_free(track->title);
        g_free(track->slices);
    }
    g_free(tracks->tracks);
    *tracks = (Tracks){0};
}

SliceName slice_name(const Recording *recording, const Slice *slice)
{
    static const char *const steps[] = {
        [STEP_BUILD] = "build", [STEP_COMPILE] = "compile", [STEP_LINK] = "link"};
    static const SliceName waits[] = {[WAIT_FINISH] = {TOPIC_WAIT, "", "clFinish"},
                                      [WAIT_EVENTS] = {TOPIC_WAIT, "", "clWaitForEvents"},
                                      [WAIT_RECORDER] = {TOPIC_RECORDER, "", "recording"}};
    if (slice->kind == SLICE_BUILD)
        return (SliceName){TOPIC_BUILD, "", steps[recording->builds[slice->index].step]};
    if (slice->kind == SLICE_WAIT)
        return waits[recording->waits[slice->index].kind];
    const RecordedCommand *command = &recording->commands[slice->index];
    bool is_launch = command->work == WORK_LAUNCH;
    const char *noun =
        is_launch ? recording_kernel(recording, command)->name : work_name(command->work);
    if (slice->kind == SLICE_RUN || command->work == WORK_CREATE)
        return (SliceName){is_launch ? TOPIC_KERNEL : TOPIC_TRANSFER, "", noun};
    return command->is_blocking ? (SliceName){TOPIC_WAIT, "blocking ", noun}
                                : (SliceName){TOPIC_ENQUEUE, "enqueue ", noun};
}

const char *topic_name(Topic topic)
{
    static const char *const names[] = {
        [TOPIC_KERNEL] = "kernel", [TOPIC_TRANSFER] = "transfer", [TOPIC_ENQUEUE] = "enqueue",
        [TOPIC_BUILD] = "build",   [TOPIC_WAIT] = "wait",         [TOPIC_RECORDER] = "recorder"};
    return names[topic];
}
