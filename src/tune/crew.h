/* Threads that each keep a helpers, and share out one list of work after another. */
#pragma once

#include "session/helpers.h"

typedef struct Crew Crew;
typedef void (*Chore)(Helpers *helpers, size_t item, void *state);

Crew *crew_new(unsigned threads);
void crew_free(Crew *crew);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Crew, crew_free)

/* Does the chore for the items from 0 to `count`, started in order, and waits for all. */
void crew_run(Crew *crew, size_t count, Chore chore, void *state);
