#include "compare/lend.h"

#include <inttypes.h>

static bool can_stand_for(const Arg *arg, const BaselineArg *other)
{
    return arg->kind != ARG_LOCAL && !other->is_local &&
           arg_is_transferred(arg) == other->is_memory;
}

size_t *lend_pair_arguments(const Baseline *baseline, const Signature *signature)
{
    size_t *pairs = g_new(size_t, signature->n_args + 1);
    bool goes_by_position = baseline->n_args == signature->n_args;
    for (size_t i = 0; i < signature->n_args; i++) {
        const Arg *arg = &signature->args[i];
        pairs[i] = UNPAIRED;
        FOR_EACH (other, baseline, args)
            if (g_str_equal(arg->name, other->name) && can_stand_for(arg, other))
                pairs[i] = other - baseline->args;
        goes_by_position =
            goes_by_position &&
            (pairs[i] == UNPAIRED ? g_str_equal(arg->type_name, baseline->args[i].type_name)
                                  : pairs[i] == i);
    }
    for (size_t i = 0; goes_by_position && i < signature->n_args; i++)
        if (can_stand_for(&signature->args[i], &baseline->args[i]))
            pairs[i] = i;
    return pairs;
}

static bool any_names(const GPtrArray *settings, size_t first, const char *name)
{
    for (size_t i = first; i < settings->len; i++)
        if (setting_names(settings->pdata[i], name))
            return true;
    return false;
}

/* As in float* and float4*, whose buffers must have the same bytes. */
static bool differs_only_in_width(const char *first, const char *second)
{
    size_t length = strcspn(first, G_CSET_DIGITS "*");
    return !g_str_equal(first, second) && strcspn(second, G_CSET_DIGITS "*") == length &&
           strncmp(first, second, length) == 0;
}

/* Random contents depend on an argument's place in the list. */
static bool needs_file(const Loan *loan, size_t index)
{
    const Arg *arg = &loan->borrower->args[index];
    const BaselineArg *lent = &loan->baseline->args[loan->pairs[index]];
    return loan->lender && lent->size && lent->values->len > 0 &&
           loan->lender->args[loan->pairs[index]].first_input != arg->first_input;
}

static void lend_argument(const Loan *loan, size_t index, unsigned parts, LentJob *job)
{
    const Arg *arg = &loan->borrower->args[index];
    const BaselineArg *lent = &loan->baseline->args[loan->pairs[index]];
    if ((parts & LEND_SIZES) && needs_file(loan, index)) {
        g_ptr_array_add(job->values,
                        g_strdup_printf("%s=%s/in/%s.npy", arg->name, loan->saved, lent->name));
        return;
    }
    /* A result leaves out the zeros of a buffer that is only written. */
    if (lent->is_memory && lent->values->len == 0 && !arg->initial)
        g_ptr_array_add(job->values, g_strconcat(arg->name, "=zeros", NULL));
    for (size_t i = 0; i < lent->values->len; i++)
        g_ptr_array_add(job->values, g_strconcat(arg->name, lent->values->pdata[i], NULL));
    if (!(parts & LEND_SIZES) || !lent->size)
        return;
    g_ptr_array_add(job->sizes,
                    !arg->image && differs_only_in_width(arg->type_name, lent->type_name)
                        ? g_strdup_printf("%s=%" PRIu64, arg->name,
                                          (lent->bytes + arg->type->size - 1) / arg->type->size)
                        : g_strconcat(arg->name, "=", lent->size, NULL));
}

static void add_settings(GPtrArray *to, const GPtrArray *from, size_t first, size_t end,
                         const char *name)
{
    for (size_t i = first; i < end; i++)
        if (!name || setting_names(from->pdata[i], name))
            g_ptr_array_add(to, g_strdup(from->pdata[i]));
}

static void lend_geometry(const Loan *loan, unsigned parts, Job *job)
{
    const Geometry *lent = &loan->baseline->geometry;
    Geometry *geometry = &job->geometry;
    if (loan->own.has_global)
        return;
    /* --grid stands for other work-items with another block, and --pad for other groups. */
    if (!loan->own.has_local || !job_dims(job)) {
        geometry->dims = lent->dims;
        memcpy(geometry->global, lent->global, sizeof lent->global);
        job->items = job->grid_dims = 0;
    }
    if (!job->local_dims && (parts & LEND_LOCAL_SIZE) && !loan->borrower->required_local[0]) {
        job->local_dims = lent->dims;
        memcpy(geometry->local, lent->local, sizeof lent->local);
    }
    if (!loan->own.has_offset && (lent->offset[0] || lent->offset[1] || lent->offset[2])) {
        job->offset_dims = lent->dims;
        memcpy(geometry->offset, lent->offset, sizeof lent->offset);
    }
}

LentJob lend(const Loan *loan, const Job *job, unsigned parts)
{
    LentJob lent = *job;
    lent.values = g_ptr_array_new_null_terminated(0, g_free, true);
    lent.sizes = g_ptr_array_new_null_terminated(0, g_free, true);
    const OwnOptions *own = &loan->own;
    /* Other values may call for other sizes. */
    if (own->first_value < job->values->len)
        parts &= ~LEND_SIZES;
    for (size_t i = 0; i < loan->borrower->n_args; i++) {
        const char *name = loan->borrower->args[i].name;
        if (loan->pairs[i] == UNPAIRED || !(parts & LEND_VALUES)) {
            add_settings(lent.values, job->values, 0, own->first_value, name);
            add_settings(lent.sizes, job->sizes, 0, own->first_size, name);
            continue;
        }
        bool has_own_size = any_names(job->sizes, own->first_size, name);
        lend_argument(loan, i, has_own_size ? parts & ~LEND_SIZES : parts, &lent);
    }
    add_settings(lent.values, job->values, own->first_value, job->values->len, NULL);
    add_settings(lent.sizes, job->sizes, own->first_size, job->sizes->len, NULL);
    if (parts & LEND_VALUES) {
        lend_geometry(loan, parts, &lent);
        lent.seed = own->has_seed ? job->seed : loan->baseline->seed;
    }
    return lent;
}

void lent_job_clear(LentJob *job)
{
    g_ptr_array_unref(job->values);
    g_ptr_array_unref(job->sizes);
}
