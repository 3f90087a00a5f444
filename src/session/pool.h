/* The threads of batch and tune. Each keeps its own helper processes from task to task. */
#pragma once

#include "session/helpers.h"

typedef struct Pool Pool;
typedef void (*PoolTask)(Helpers *helpers, size_t item, void *state);

Pool *pool_new(unsigned threads);
void pool_free(Pool *pool);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Pool, pool_free)

/* Runs the task for each item below `count`, started in order, and waits for them and for all that
 * they spawn. */
void pool_run(Pool *pool, size_t count, PoolTask task, void *state);
/* From within a task: one more, which goes before the items that have not started. Idle threads
 * only wake when a task ends, so the thread whose helpers hold the work so far has first pick. */
void pool_spawn(Pool *pool, PoolTask task, size_t item, void *state);
