/* A kernel's code as a list of steps: the form from which an interpreted kernel is made. */
#pragma once

#include <glib.h>
#include <stdbool.h>

#define NO_LABEL G_MAXSIZE

typedef struct {
    const char *statement; /* OpenCL C; for a jump, its condition or NULL */
    const char *result;    /* the variable that it sets whole and does not read; or NULL */
    size_t target;         /* the label that it jumps to; or NO_LABEL */
    bool is_last;          /* the next step never follows it */
} Step;

/* All texts are borrowed. */
typedef struct {
    GArray *steps;     /* Step */
    GArray *labels;    /* size_t: the step that each stands before */
    GHashTable *types; /* name of a variable -> its type */
} Steps;

Steps *steps_new(size_t n_labels);
void steps_free(Steps *steps);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Steps, steps_free)

static inline const Step *steps_at(const Steps *steps, size_t index)
{
    return &g_array_index(steps->steps, Step, index);
}

static inline size_t steps_target(const Steps *steps, const Step *jump)
{
    return g_array_index(steps->labels, size_t, jump->target);
}

size_t steps_new_label(Steps *steps);
void steps_place_label(Steps *steps, size_t label);
void steps_add(Steps *steps, const char *statement, const char *result);
/* A statement that leaves the kernel's own code. */
void steps_add_last(Steps *steps, const char *statement);
/* `condition` may be NULL. */
void steps_add_jump(Steps *steps, const char *condition, size_t label);

/* The next name, number or string in OpenCL C, from `*at` on. Leaves `*at` at its start, and
 * returns its length: 0 at the end. */
size_t steps_next_word(const char **at);

/* Variables of one type share a slot if they are never needed at the same time. */
typedef struct {
    GHashTable *numbers; /* name of a variable -> its slot among those of its type */
    GHashTable *counts;  /* type -> its number of slots */
} Slots;

Slots slots_assign(const Steps *steps);
void slots_clear(Slots *slots);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Slots, slots_clear)
