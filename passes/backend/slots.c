/* A variable holds its slot from the first step at which it is live to the last. One that can be
 * read before it is set is live from the start, and so finds the zero that all slots begin with. */
#include "backend/steps.h"

typedef struct {
    const char *name;
    const char *type;
    GArray *readers; /* size_t */
    size_t first;
    size_t last;
} Life;

typedef struct {
    const Steps *steps;
    GPtrArray *jumps_to; /* per step: a GArray of the jumps that lead there, or NULL */
    const Life **setter; /* per step: whose life it starts; or NULL */
    const Life **seen;   /* per step: the last life that was found to include its start */
} Walk;

static void life_free(Life *life)
{
    g_array_unref(life->readers);
    g_free(life);
}

static void free_jumps(void *jumps)
{
    if (jumps)
        g_array_unref(jumps);
}

static void note_mentions(Walk *walk, size_t index, GHashTable *by_name, GPtrArray *lives)
{
    const Step *step = steps_at(walk->steps, index);
    const char *at = step->statement ? step->statement : "";
    for (size_t length = 0; (length = steps_next_word(&at)); at += length) {
        g_autofree char *word = *at == 'v' ? g_strndup(at, length) : NULL;
        void *name = NULL;
        void *type = NULL;
        if (!word || !g_hash_table_lookup_extended(walk->steps->types, word, &name, &type))
            continue;
        Life *life = g_hash_table_lookup(by_name, name);
        if (!life) {
            life = g_new0(Life, 1);
            *life = (Life){name, type, g_array_new(false, false, sizeof(size_t)), index};
            g_hash_table_insert(by_name, name, life);
            g_ptr_array_add(lives, life);
        }
        life->last = index;
        if (g_strcmp0(step->result, name) == 0)
            walk->setter[index] = life;
        else
            g_array_append_val(life->readers, index);
    }
}

static void note_jump(Walk *walk, size_t index)
{
    const Step *step = steps_at(walk->steps, index);
    if (step->target == NO_LABEL)
        return;
    void **jumps = &walk->jumps_to->pdata[steps_target(walk->steps, step)];
    *jumps = *jumps ? *jumps : g_array_new(false, false, sizeof(size_t));
    g_array_append_val((GArray *)*jumps, index);
}

/* Back from each reader, until a step sets it. This uses the readers up. */
static void stretch(const Walk *walk, Life *life)
{
    GArray *pending = life->readers;
    while (pending->len) {
        size_t index = g_array_index(pending, size_t, pending->len - 1);
        g_array_set_size(pending, pending->len - 1);
        life->first = MIN(life->first, index);
        life->last = MAX(life->last, index);
        if (walk->seen[index] == life || walk->setter[index] == life)
            continue;
        walk->seen[index] = life;
        const GArray *jumps = walk->jumps_to->pdata[index];
        if (jumps)
            g_array_append_vals(pending, jumps->data, jumps->len);
        if (index > 0 && !steps_at(walk->steps, index - 1)->is_last)
            g_array_append_val(pending, (size_t){index - 1});
    }
}

static int earlier_first(const void *a, const void *b)
{
    size_t first = (*(const Life *const *)a)->first;
    size_t second = (*(const Life *const *)b)->first;
    return (first > second) - (first < second);
}

static GPtrArray *find_lives(const Steps *steps)
{
    size_t n_steps = steps->steps->len;
    g_autoptr(GPtrArray) jumps_to = g_ptr_array_new_with_free_func(free_jumps);
    g_ptr_array_set_size(jumps_to, (int)n_steps);
    g_autofree const Life **setter = g_new0(const Life *, n_steps);
    g_autofree const Life **seen = g_new0(const Life *, n_steps);
    g_autoptr(GHashTable) by_name = g_hash_table_new(NULL, NULL);
    GPtrArray *lives = g_ptr_array_new_with_free_func((GDestroyNotify)life_free);
    Walk walk = {steps, jumps_to, setter, seen};
    for (size_t index = 0; index < n_steps; index++) {
        note_mentions(&walk, index, by_name, lives);
        note_jump(&walk, index);
    }
    for (size_t i = 0; i < lives->len; i++)
        stretch(&walk, lives->pdata[i]);
    g_ptr_array_sort(lives, earlier_first);
    return lives;
}

Slots slots_assign(const Steps *steps)
{
    Slots slots = {g_hash_table_new(g_str_hash, g_str_equal),
                   g_hash_table_new(g_str_hash, g_str_equal)};
    g_autoptr(GPtrArray) lives = find_lives(steps);
    /* Type -> per slot, the life that had it last. */
    g_autoptr(GHashTable) holders =
        g_hash_table_new_full(g_str_hash, g_str_equal, NULL, (GDestroyNotify)g_ptr_array_unref);
    for (size_t i = 0; i < lives->len; i++) {
        Life *life = lives->pdata[i];
        if (!g_hash_table_contains(holders, life->type))
            g_hash_table_insert(holders, (char *)life->type, g_ptr_array_new());
        GPtrArray *held = g_hash_table_lookup(holders, life->type);
        size_t slot = 0;
        while (slot < held->len && ((const Life *)held->pdata[slot])->last >= life->first)
            slot++;
        if (slot == held->len)
            g_ptr_array_add(held, NULL);
        held->pdata[slot] = life;
        g_hash_table_insert(slots.numbers, (char *)life->name, GSIZE_TO_POINTER(slot));
        g_hash_table_insert(slots.counts, (char *)life->type, GSIZE_TO_POINTER(held->len));
    }
    return slots;
}

void slots_clear(Slots *slots)
{
    g_clear_pointer(&slots->numbers, g_hash_table_unref);
    g_clear_pointer(&slots->counts, g_hash_table_unref);
}
