#include "cli/progress.h"

#include <glib.h>
#include <stdbool.h>
#include <stdio.h>
#include <unistd.h>

#define QUIET_US G_USEC_PER_SEC
#define FRAME_US (G_USEC_PER_SEC / 10)
#define BAR_WIDTH 20

static struct {
    GMutex lock;
    GCond stopped;
    GThread *thread;
    const char *stage; /* NULL ends the thread */
    double limit_s;
    bool is_shown;
    const char *unit; /* of the three below; NULL while nothing is counted */
    double earlier;
    double done;
    double left;
} bar;

static void draw_count(double elapsed_s)
{
    double share = bar.done / (bar.done + bar.left);
    int left_s = (int)MIN(elapsed_s * bar.left / MAX(bar.done - bar.earlier, 1) + 1, INT_MAX);
    (void)fputs("\r[", stderr);
    for (int i = 0; i < BAR_WIDTH; i++)
        (void)fputc(i < share * BAR_WIDTH ? '#' : ' ', stderr);
    (void)fprintf(stderr, "] %.0f of %.0f %s, about %d:%02d:%02d left\033[K", bar.done,
                  bar.done + bar.left, bar.unit, left_s / 3600, left_s / 60 % 60, left_s % 60);
}

static void draw_time(double elapsed_s)
{
    int filled = bar.limit_s > 0 ? (int)(BAR_WIDTH * elapsed_s / bar.limit_s)
                                 : (int)(4 * elapsed_s) % BAR_WIDTH;
    (void)fputs("\r[", stderr);
    for (int i = 0; i < BAR_WIDTH; i++)
        (void)fputc(i == filled || (i < filled && bar.limit_s > 0) ? '#' : ' ', stderr);
    (void)fprintf(stderr, "] %.0f s", elapsed_s);
    if (bar.limit_s > 0)
        (void)fprintf(stderr, " of at most %g", bar.limit_s);
    (void)fprintf(stderr, ": %s\033[K", bar.stage);
}

static void draw(double elapsed_s)
{
    (bar.unit ? draw_count : draw_time)(elapsed_s);
    bar.is_shown = true;
}

static void *animate(void *unused G_GNUC_UNUSED)
{
    G_GNUC_UNUSED g_autoptr(GMutexLocker) locker = g_mutex_locker_new(&bar.lock);
    int64_t start = g_get_monotonic_time();
    for (int64_t next = start + QUIET_US; bar.stage; next += FRAME_US)
        if (!g_cond_wait_until(&bar.stopped, &bar.lock, next) && bar.stage)
            draw((double)(next - start) / G_USEC_PER_SEC);
    return NULL;
}

void progress_start(double limit_s)
{
    bar.limit_s = limit_s;
    bar.stage = "starting";
    if (isatty(STDERR_FILENO) && g_strcmp0(g_getenv("TERM"), "dumb") != 0)
        bar.thread = g_thread_new("progress", animate, NULL);
}

void progress_stage(const char *stage)
{
    G_GNUC_UNUSED g_autoptr(GMutexLocker) locker = g_mutex_locker_new(&bar.lock);
    bar.stage = stage;
}

void progress_count(const char *unit, double earlier, double done, double left)
{
    G_GNUC_UNUSED g_autoptr(GMutexLocker) locker = g_mutex_locker_new(&bar.lock);
    bar.unit = unit;
    bar.earlier = earlier;
    bar.done = done;
    bar.left = left;
}

void progress_wipe(void)
{
    G_GNUC_UNUSED g_autoptr(GMutexLocker) locker = g_mutex_locker_new(&bar.lock);
    if (bar.is_shown)
        (void)fputs("\r\033[K", stderr);
    bar.is_shown = false;
}

void progress_stop(void)
{
    progress_stage(NULL);
    g_cond_signal(&bar.stopped);
    g_clear_pointer(&bar.thread, g_thread_join);
    progress_wipe();
}
