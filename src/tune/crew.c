#include "tune/crew.h"

#include "base/turns.h"

struct Crew {
    GMutex lock;
    GCond changed;
    GPtrArray *threads;
    Chore chore;
    void *state;
    size_t count;
    size_t started;
    size_t finished;
    bool is_dismissed;
};

static void *work(void *shared)
{
    Crew *crew = shared;
    g_autoptr(Helpers) helpers = helpers_new();
    g_mutex_lock(&crew->lock);
    while (!crew->is_dismissed) {
        if (crew->started == crew->count) {
            g_cond_wait(&crew->changed, &crew->lock);
            continue;
        }
        size_t item = crew->started++;
        g_mutex_unlock(&crew->lock);
        turns_join();
        crew->chore(helpers, item, crew->state);
        turns_leave();
        g_mutex_lock(&crew->lock);
        if (++crew->finished == crew->count)
            g_cond_broadcast(&crew->changed);
    }
    g_mutex_unlock(&crew->lock);
    return NULL;
}

Crew *crew_new(unsigned threads)
{
    Crew *crew = g_new0(Crew, 1);
    crew->threads = g_ptr_array_new();
    while (crew->threads->len < threads)
        g_ptr_array_add(crew->threads, g_thread_new("tune", work, crew));
    return crew;
}

void crew_free(Crew *crew)
{
    if (!crew)
        return;
    g_mutex_lock(&crew->lock);
    crew->is_dismissed = true;
    g_cond_broadcast(&crew->changed);
    g_mutex_unlock(&crew->lock);
    for (size_t i = 0; i < crew->threads->len; i++)
        g_thread_join(crew->threads->pdata[i]);
    g_ptr_array_unref(crew->threads);
    g_cond_clear(&crew->changed);
    g_mutex_clear(&crew->lock);
    g_free(crew);
}

void crew_run(Crew *crew, size_t count, Chore chore, void *state)
{
    G_GNUC_UNUSED g_autoptr(GMutexLocker) locker = g_mutex_locker_new(&crew->lock);
    crew->chore = chore;
    crew->state = state;
    crew->count = count;
    crew->started = crew->finished = 0;
    g_cond_broadcast(&crew->changed);
    while (crew->finished < count)
        g_cond_wait(&crew->changed, &crew->lock);
}
