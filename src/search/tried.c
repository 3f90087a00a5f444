#include "search/tried.h"

#include "compile/cache.h"

Tried *tried_new(void)
{
    return g_hash_table_new_full(g_str_hash, g_str_equal, g_free, (GDestroyNotify)trial_free);
}

static char *key_of(const Launch *launch, Allowances allowances)
{
    g_autoptr(json_t) ingredients = json_pack(
        "[oIIIb]", codec_encode(&launch_codec, launch), (json_int_t)allowances.fuel,
        (json_int_t)allowances.most_fuel, (json_int_t)allowances.memory, allowances.whole);
    return cache_key(ingredients);
}

static Trial *trial_copy(const Trial *trial)
{
    Trial *copy = g_memdup2(trial, sizeof *trial);
    copy->launch = launch_copy(trial->launch);
    copy->outcome = g_rc_box_acquire(trial->outcome);
    copy->oversize = trial->oversize ? g_error_copy(trial->oversize) : NULL;
    return copy;
}

Trial *tried_run(Tried *tried, Session *session, Launch *launch, Allowances allowances)
{
    g_autofree char *key = key_of(launch, allowances);
    const Trial *earlier = g_hash_table_lookup(tried, key);
    if (earlier) {
        launch_free(launch);
        return trial_copy(earlier);
    }
    Trial *trial = trial_run(session, launch, allowances);
    if (!trial->error)
        g_hash_table_insert(tried, g_steal_pointer(&key), trial_copy(trial));
    return trial;
}
