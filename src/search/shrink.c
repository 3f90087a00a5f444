#include "search/shrink.h"

#include "session/faults.h"

#include <math.h>

#define MOST_SEARCHES 3

static bool size_is_open(const Job *job)
{
    return !job->geometry.dims && !job->grid_dims && !job->recorded && !job->unchecked &&
           (!job->items || job->items_are_default);
}

/* Bytes; 0 where that is not what stops the launch. */
static uint64_t room_for(const Session *session, const Trial *trial, const Fault *fault)
{
    if (fault->object == NO_OBJECT)
        return 0;
    const MemoryObject *object = &session->program->facts->objects[fault->object];
    if (!object->sized_by_host)
        return object->size;
    return trial->oversize && object->space == SPACE_CONSTANT ? session->device->constant_bytes : 0;
}

/* A power of two with which the furthest access would stay inside; 0 if the size is not to blame.
 */
static uint64_t fitting_items(const Session *session, const Trial *trial)
{
    if (trial->error || trial_is_valid(trial) || trial->outcome->out_of_fuel)
        return 0;
    const Fault *fault = outcome_fault(trial->outcome, 0);
    unsigned group_ids = ~(IDS_GROUP(0) - 1);
    if ((fault->kind != SITE_READ && fault->kind != SITE_WRITE) || fault->offset < 0 ||
        !(session->program->facts->sites[fault->site].ids & group_ids))
        return 0;
    double items = (double)volume(trial->launch->geometry.global);
    double fitting = items * (double)room_for(session, trial, fault) / ((double)fault->offset + 1);
    /* The last work-items may not have been the ones whose fault was noted. */
    return fitting < 1 ? 0 : (uint64_t)exp2(floor(log2(fmin(fitting, items / 2))));
}

static Found search_with(Session *session, const FixedArgs *fixed, uint64_t items)
{
    const Job *given = session->job;
    Job job = *given;
    job.items = items;
    Geometries geometries;
    if (!geometries_init(&geometries, &job, session->program, session->device,
                         MIN(items, session->general->reply.max_group_size), NULL))
        return (Found){0};
    session->job = &job;
    Found found = search_launch(session, fixed, &geometries);
    session->job = given;
    return found;
}

void shrink_to_fit(Session *session, const FixedArgs *fixed, Found *found)
{
    const Trial *first = found->trial;
    uint64_t items = size_is_open(session->job) ? fitting_items(session, first) : 0;
    for (int i = 0; items && i < MOST_SEARCHES; i++) {
        Found smaller = search_with(session, fixed, items);
        if (smaller.trial && trial_is_valid(smaller.trial) && smaller.trial->outcome->busy_items) {
            const Fault *fault = outcome_fault(first->outcome, 0);
            g_autofree char *words = fault_words(session, first, fault);
            doubts_add(&smaller.doubts, fault_place(first, fault),
                       say_for(session->signature, "with %" G_GUINT64_FORMAT
                                                   " work-items it %s, so the search took fewer"),
                       volume(first->launch->geometry.global), words);
            found_clear(found);
            *found = smaller;
            return;
        }
        items = smaller.trial ? MIN(fitting_items(session, smaller.trial), items / 2) : 0;
        found_clear(&smaller);
    }
}
