#include "session/pool.h"

typedef struct {
    PoolTask task;
    size_t item;
    void *state;
} Call;

struct Pool {
    GMutex lock;
    GCond changed;
    GPtrArray *threads;
    Call next; /* of pool_run's items */
    size_t count;
    GQueue spawned; /* Call */
    size_t running;
    bool is_closing;
};

static bool has_waiting(const Pool *pool)
{
    return pool->spawned.length > 0 || pool->next.item < pool->count;
}

static Call take_call(Pool *pool)
{
    g_autofree Call *spawned = g_queue_pop_head(&pool->spawned);
    Call call = spawned ? *spawned : pool->next;
    pool->next.item += !spawned;
    return call;
}

static void *work(void *shared)
{
    Pool *pool = shared;
    g_autoptr(Helpers) helpers = helpers_new();
    g_mutex_lock(&pool->lock);
    while (!pool->is_closing) {
        if (!has_waiting(pool)) {
            g_cond_wait(&pool->changed, &pool->lock);
            continue;
        }
        Call call = take_call(pool);
        pool->running++;
        g_mutex_unlock(&pool->lock);
        call.task(helpers, call.item, call.state);
        g_mutex_lock(&pool->lock);
        pool->running--;
        if (pool->spawned.length > 0 || !has_waiting(pool))
            g_cond_broadcast(&pool->changed);
    }
    g_mutex_unlock(&pool->lock);
    return NULL;
}

Pool *pool_new(unsigned threads)
{
    Pool *pool = g_new0(Pool, 1);
    pool->threads = g_ptr_array_new();
    while (pool->threads->len < threads)
        g_ptr_array_add(pool->threads, g_thread_new("pool", work, pool));
    return pool;
}

void pool_free(Pool *pool)
{
    if (!pool)
        return;
    g_mutex_lock(&pool->lock);
    pool->is_closing = true;
    g_cond_broadcast(&pool->changed);
    g_mutex_unlock(&pool->lock);
    for (size_t i = 0; i < pool->threads->len; i++)
        g_thread_join(pool->threads->pdata[i]);
    g_ptr_array_unref(pool->threads);
    g_cond_clear(&pool->changed);
    g_mutex_clear(&pool->lock);
    g_free(pool);
}

void pool_run(Pool *pool, size_t count, PoolTask task, void *state)
{
    G_GNUC_UNUSED g_autoptr(GMutexLocker) locker = g_mutex_locker_new(&pool->lock);
    pool->next = (Call){task, 0, state};
    pool->count = count;
    g_cond_broadcast(&pool->changed);
    while (has_waiting(pool) || pool->running > 0)
        g_cond_wait(&pool->changed, &pool->lock);
}

void pool_spawn(Pool *pool, PoolTask task, size_t item, void *state)
{
    G_GNUC_UNUSED g_autoptr(GMutexLocker) locker = g_mutex_locker_new(&pool->lock);
    g_queue_push_tail(&pool->spawned, g_memdup2(&(Call){task, item, state}, sizeof(Call)));
}
