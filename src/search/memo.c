#include "search/memo.h"

#include "compile/cache.h"

/* NULL when an argument comes from a file, which may have changed. */
static char *key_of(const Bench *bench)
{
    const Job *job = bench->job;
    for (size_t i = 0; i < bench->program->signature->n_args; i++)
        if (bench->given->launch->bindings[i].file)
            return NULL;
    /* Which of the device's memory is free is no reason to choose another launch. */
    g_autoptr(json_t) device = json_deep_copy(bench->device);
    json_object_del(device, "global_bytes");
    json_object_del(device, "clock_mhz");
    const uint64_t numbers[] = {job->geometry.dims, job->local_dims, job->items,
                                job->pad,           job->seed,       job->time_limit_given};
    g_autoptr(json_t) ingredients = json_pack(
        "[oOOOoooooof]", cache_program_identity("/proc/self/exe"), bench->program->facts,
        bench->program->signature->json, device, json_ints(numbers, G_N_ELEMENTS(numbers)),
        json_ints(job->geometry.global, 3), json_ints(job->geometry.local, 3),
        json_raw_list((const char *const *)job->values->pdata),
        json_raw_list((const char *const *)job->sizes->pdata),
        json_raw_list((const char *const *)job->cl_options->pdata), job->time_limit);
    return cache_key(ingredients);
}

Memo *memo_recall(const Bench *bench)
{
    g_autofree char *key = bench->job->ignore_cache ? NULL : key_of(bench);
    g_autoptr(json_t) entry = key ? cache_lookup(key) : NULL;
    if (!entry)
        return NULL;
    Memo *memo = g_new0(Memo, 1);
    *memo = (Memo){launch_from_json(bench->program->signature, json_object_get(entry, "launch")),
                   json_get_int(entry, "fuel"), json_get_bool(entry, "needs_machine"),
                   json_get_bool(entry, "crosschecked"),
                   json_incref(json_object_get(entry, "warnings"))};
    return memo;
}

void memo_free(Memo *memo)
{
    if (!memo)
        return;
    launch_free(memo->launch);
    json_decref(memo->warnings);
    g_free(memo);
}

void memo_store(const Bench *bench, const Trial *found, json_t *warnings)
{
    g_autofree char *key = key_of(bench);
    g_autoptr(json_t) entry =
        json_pack("{sosIsbsbsO}", "launch", launch_to_json(found->launch), "fuel",
                  (json_int_t)found->fuel, "needs_machine", bench->needs_machine, "crosschecked",
                  bench->is_crosschecked, "warnings", warnings);
    if (key)
        cache_store(key, entry);
}
