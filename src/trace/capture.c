#include "trace/capture.h"

#include "base/memory_file.h"

#include <sys/mman.h>
#include <unistd.h>

Capture *capture_new(Session *session, Instrument trace, const Launch *launch, uint64_t fuel,
                     GError **error)
{
    Build *build = session_build(session, trace | INSTRUMENTS_CHECKING, NULL, error);
    if (!build)
        return NULL;
    Capture *capture = g_new0(Capture, 1);
    *capture = (Capture){session,        build,
                         build->program, &build->program->facts->script,
                         launch,         fuel ? fuel : UNLIMITED_FUEL};
    return capture;
}

static void drop_trace(Capture *capture)
{
    if (capture->words)
        munmap(capture->words, capture->n_words * sizeof(uint64_t));
    capture->words = NULL;
    g_clear_pointer(&capture->trial, trial_free);
}

void capture_free(Capture *capture)
{
    if (!capture)
        return;
    drop_trace(capture);
    g_free(capture->groups);
    g_free(capture->capacities);
    g_free(capture);
}

uint64_t capture_group_size(const Capture *capture)
{
    return volume(capture->launch->geometry.local);
}

uint64_t capture_group_count(const Capture *capture)
{
    return volume(capture->launch->geometry.global) / capture_group_size(capture);
}

void capture_plan(Capture *capture, uint64_t period)
{
    g_free(capture->groups);
    g_free(capture->capacities);
    capture->period = period;
    capture->n_strata = period ? (capture_group_count(capture) + period - 1) / period : 1;
    capture->groups = g_new(uint64_t, capture->n_strata);
    capture->capacities = g_new0(uint64_t, capture->n_strata * capture_group_size(capture));
    for (size_t i = 0; i < capture->n_strata; i++)
        capture->groups[i] = NO_GROUP;
}

static void write_header(Capture *capture, size_t n_slots)
{
    uint64_t *words = capture->words;
    words[TRACE_PERIOD] = capture->period;
    words[TRACE_FIRST_FAULTY] = UINT32_MAX;
    words[TRACE_ITEMS_AT] = TRACE_GROUPS + capture->n_strata;
    memcpy(words + TRACE_GROUPS, capture->groups, capture->n_strata * sizeof *words);
    uint64_t next_tape = words[TRACE_ITEMS_AT] + n_slots * ITEM_WORDS;
    for (size_t slot = 0; slot < n_slots; slot++) {
        uint64_t *item = words + words[TRACE_ITEMS_AT] + slot * ITEM_WORDS;
        item[ITEM_START] = next_tape;
        item[ITEM_CAPACITY] = capture->capacities[slot];
        next_tape += capture->capacities[slot] + 1;
    }
}

bool capture_run(Capture *capture, GError **error)
{
    drop_trace(capture);
    size_t n_slots = capture->n_strata * capture_group_size(capture);
    capture->n_words = TRACE_GROUPS + capture->n_strata + n_slots * (ITEM_WORDS + 1);
    for (size_t slot = 0; slot < n_slots; slot++)
        capture->n_words += capture->capacities[slot];
    size_t size = capture->n_words * sizeof(uint64_t);
    int fd = memory_file_new("", 0);
    void *words = ftruncate(fd, (off_t)size) == 0
                      ? mmap(NULL, size, PROT_READ | PROT_WRITE, MAP_SHARED, fd, 0)
                      : MAP_FAILED;
    if (words != MAP_FAILED) {
        capture->words = words;
        write_header(capture, n_slots);
        capture->trial =
            trial_run_once(capture->session, capture->build, capture->launch,
                           (CountOptions){.fuel = capture->fuel, .settled = true, .trace_fd = fd});
    }
    close(fd);
    if (!capture->trial)
        return fail(error, STATUS_DEVICE_LIMIT, "the host has no %zu bytes for the trace", size);
    return !capture->trial->error || fail_with(error, &capture->trial->error);
}

const uint64_t *capture_item(const Capture *capture, size_t slot)
{
    return capture->words + capture->words[TRACE_ITEMS_AT] + slot * ITEM_WORDS;
}

Tape capture_tape(const Capture *capture, size_t slot)
{
    const uint64_t *item = capture_item(capture, slot);
    uint64_t length = item[ITEM_FAULT] ? item[ITEM_FAULT_AT] : item[ITEM_LENGTH];
    const uint64_t *start = capture->words + item[ITEM_START];
    return (Tape){start, start + MIN(length, capture->capacities[slot]),
                  length > capture->capacities[slot]};
}
