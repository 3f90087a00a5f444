/* A recording laid out for drawing: what each thread and each queue did, in tracks whose slices
 * never overlap. A thread or a queue whose work does overlap gets several tracks. */
#pragma once

#include "recording/recording.h"
#include "timeline/spans.h"

typedef enum {
    SLICE_RUN,  /* of a command, on its device */
    SLICE_CALL, /* of the host, which enqueued a command */
    SLICE_BUILD,
    SLICE_WAIT,
} SliceKind;

typedef struct {
    Span time;
    SliceKind kind;
    uint32_t index; /* in the recording's commands, builds or waits */
} Slice;

typedef enum { TRACK_QUEUE, TRACK_THREAD, TRACK_RECORDER } TrackKind;

typedef struct {
    TrackKind kind;
    uint32_t process; /* NO_INDEX for a track that processes share */
    char *title;
    Slice *slices; /* in the order of time */
    size_t n_slices;
} Track;

typedef struct {
    Track *tracks; /* by process, and then by kind */
    size_t n_tracks;
} Tracks;

/* With `is_folded`, all threads share their tracks, and so do the queues of each device. */
Tracks tracks_of(const Recording *recording, bool is_folded);
void tracks_clear(Tracks *tracks);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Tracks, tracks_clear)

/* What a slice is about. */
typedef enum {
    TOPIC_KERNEL,
    TOPIC_TRANSFER,
    TOPIC_ENQUEUE,
    TOPIC_BUILD,
    TOPIC_WAIT, /* also a blocking call */
    TOPIC_RECORDER,
} Topic;

typedef struct {
    Topic topic;
    const char *verb; /* such as "enqueue ", or empty */
    const char *noun; /* such as a kernel's name, which the recording owns */
} SliceName;

SliceName slice_name(const Recording *recording, const Slice *slice);
const char *topic_name(Topic topic);
