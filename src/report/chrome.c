/* A trace can have millions of events, so they go straight to the file. Each track becomes a thread
 * of the format, in which no two slices overlap. */
#include "report/chrome.h"

#include "base/files.h"
#include "recording/hash.h"
#include "timeline/tracks.h"

#include <errno.h>
#include <inttypes.h>
#include <stdio.h>

#define FLUSH_BYTES (1 << 20)

typedef struct {
    const Recording *recording;
    FILE *file;
    GString *text; /* that is yet to be written */
} Trace;

static void flush(Trace *trace)
{
    (void)fwrite(trace->text->str, 1, trace->text->len, trace->file);
    g_string_truncate(trace->text, 0);
}

/* The reader has made it valid UTF-8. */
static void append_escaped(GString *out, const char *text)
{
    for (const unsigned char *at = (const unsigned char *)text; *at; at++) {
        if (*at < ' ' || *at == '"' || *at == '\\')
            g_string_append_printf(out, "\\u%04x", *at);
        else
            g_string_append_c(out, (char)*at);
    }
}

/* printf would take most of the command's time. */
static void append_number(GString *out, const char *before, uint64_t number, size_t least_digits)
{
    char digits[20];
    size_t first = sizeof digits;
    for (; number > 0 || sizeof digits - first < least_digits; number /= 10)
        digits[--first] = (char)('0' + number % 10);
    g_string_append_len(g_string_append(out, before), digits + first, sizeof digits - first);
}

static void append_microseconds(GString *out, const char *before, int64_t ns)
{
    append_number(out, before, MAX(ns, 0) / 1000, 1);
    append_number(out, ".", MAX(ns, 0) % 1000, 3);
}

static void append_sizes(GString *out, const char *before, const uint64_t *sizes, size_t dims)
{
    for (size_t i = 0; i < dims; i++)
        append_number(out, i ? "x" : before, sizes[i], 1);
    g_string_append_c(out, '"');
}

static void append_command(GString *out, const Recording *recording, const Slice *slice)
{
    const RecordedCommand *command = &recording->commands[slice->index];
    bool is_run = slice->kind == SLICE_RUN;
    /* An arrow from the call to the device. */
    if (command->is_timed) {
        append_number(out, ",\"bind_id\":", (uint64_t)slice->index + 1, 1);
        g_string_append(out, is_run ? ",\"flow_in\":true" : ",\"flow_out\":true");
    }
    bool is_launch = command->work == WORK_LAUNCH;
    append_number(out, is_launch ? ",\"args\":{\"launch\":" : ",\"args\":{\"bytes\":",
                  is_launch ? command->launch.number : command->transfer.bytes, 1);
    if (is_launch && is_run) {
        const SetupEntry *sizes = recording->setups[command->launch.setup].entry;
        append_sizes(out, ",\"global\":\"", sizes->global, sizes->dims);
        if (sizes->local[0])
            append_sizes(out, ",\"local\":\"", sizes->local, sizes->dims);
        if (command->capture_state == CAPTURE_KEPT)
            g_string_append(out, ",\"captured\":true");
    }
    if (!command->is_timed && command->queue != NO_INDEX)
        g_string_append(out, command->has_failed  ? ",\"failed\":true"
                             : command->has_ended ? ",\"untimed\":true"
                                                  : ",\"unfinished\":true");
    g_string_append_c(out, '}');
}

static void append_slice(Trace *trace, const Slice *slice, const char *place)
{
    GString *out = trace->text;
    const Recording *recording = trace->recording;
    SliceName name = slice_name(recording, slice);
    append_escaped(g_string_append(g_string_append(out, ",\n{\"name\":\""), name.verb), name.noun);
    g_string_append(g_string_append(out, "\",\"cat\":\""), topic_name(name.topic));
    g_string_append(g_string_append(out, "\","), place);
    append_microseconds(out, ",\"ts\":", slice->time.begin_ns);
    if (slice->kind == SLICE_CALL && !recording->commands[slice->index].has_ended)
        g_string_append(out, ",\"ph\":\"i\",\"s\":\"t\"");
    else
        append_microseconds(out,
                            ",\"ph\":\"X\",\"dur\":", slice->time.end_ns - slice->time.begin_ns);
    if (slice->kind == SLICE_RUN || slice->kind == SLICE_CALL)
        append_command(out, recording, slice);
    if (slice->kind == SLICE_BUILD)
        g_string_append_printf(out, ",\"args\":{\"program\":\"%s\"%s}",
                               short_hash_name(recording->builds[slice->index].program.hash).text,
                               recording->builds[slice->index].has_failed ? ",\"failed\":true"
                                                                          : "");
    g_string_append_c(out, '}');
}

static void append_title(GString *out, const char *of, const char *place, const char *title)
{
    g_string_append_printf(out, "\n{\"ph\":\"M\",\"name\":\"%s_name\",%s,\"args\":{\"name\":\"", of,
                           place);
    append_escaped(out, title);
    g_string_append(out, "\"}}");
}

/* The ids are the trace's own, since the system's can repeat. */
static void write_events(Trace *trace)
{
    const Recording *recording = trace->recording;
    for (size_t i = 0; i < recording->n_processes; i++) {
        g_autofree char *place = g_strdup_printf("\"pid\":%zu,\"tid\":0", i + 1);
        g_autofree char *title = g_strdup_printf("%s (process %u)", recording->processes[i].name,
                                                 recording->processes[i].pid);
        append_title(g_string_append(trace->text, i ? "," : ""), "process", place, title);
    }
    g_auto(Tracks) tracks = tracks_of(recording, false);
    FOR_EACH (track, &tracks, tracks) {
        g_autofree char *place =
            g_strdup_printf("\"pid\":%u,\"tid\":%zu", track->process + 1,
                            recording->n_processes + 1 + (track - tracks.tracks));
        append_title(g_string_append_c(trace->text, ','), "thread", place, track->title);
        FOR_EACH (slice, track, slices) {
            append_slice(trace, slice, place);
            if (trace->text->len > FLUSH_BYTES)
                flush(trace);
        }
    }
}

bool chrome_trace_write(const Recording *recording, const char *path, GError **error)
{
    g_autoptr(GString) text = g_string_new("{\"displayTimeUnit\":\"ns\",\"traceEvents\":[");
    Trace trace = {recording, fopen(path, "we"), text};
    if (!trace.file)
        return fail_file(error, "write", path);
    write_events(&trace);
    g_string_append(text, "\n]}\n");
    flush(&trace);
    bool has_failed = ferror(trace.file);
    return (fclose(trace.file) == 0 && !has_failed) || fail_file(error, "write", path);
}
