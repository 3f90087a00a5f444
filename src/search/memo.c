#include "search/memo.h"

#include "compile/cache.h"
#include "model/settings.h"

static const Codec cost_codec = {MEMBERS(ProbeCost, MEMBER(ProbeCost, fuel),
                                         MEMBER(ProbeCost, instructions),
                                         MEMBER(ProbeCost, was_whole))};
const Codec memo_codec = {MEMBERS(Memo, POINTER_TO(Memo, launch, launch_codec),
                                  MEMBER_AS(Memo, cost, cost_codec), MEMBER(Memo, warning),
                                  MEMBER_AS(Memo, doubts, doubts_codec))};

/* NULL when an argument comes from a file, which may have changed, and for an unrepaired launch. */
static char *key_of(const Search *search)
{
    if (search->session->job->skips_repairs || search->session->job->recorded)
        return NULL;
    for (size_t i = 0; i < search->program->signature->n_args; i++)
        if (binding_has_base(&search->fixed->launch->bindings[i]))
            return NULL;
    /* Which of the device's memory is free is no reason to choose another launch. */
    DeviceInfo device = *search->session->device;
    device.global_bytes = 0;
    g_autofree char *identity = cache_program_identity("/proc/self/exe");
    g_autoptr(GString) settings = g_string_new(NULL);
    settings_append(settings, search->session->job, AFFECTS_SEARCH);
    g_autoptr(json_t) ingredients =
        json_pack("[soooo]", identity, codec_encode(&facts_codec, search->program->facts),
                  codec_encode(&signature_codec, search->program->signature),
                  codec_encode(&device_info_codec, &device), json_raw(settings->str));
    return cache_key(ingredients);
}

Memo *memo_recall(const Search *search)
{
    g_autofree char *key = search->session->job->ignore_cache ? NULL : key_of(search);
    g_autoptr(json_t) entry = key ? cache_lookup(key) : NULL;
    if (!entry)
        return NULL;
    Memo *memo = codec_new(&memo_codec, entry);
    memo->launch->signature = search->program->signature;
    return memo;
}

void memo_store(const Search *search, Launch *launch, ProbeCost cost, const char *warning,
                const Doubts *doubts)
{
    Memo memo = {launch, cost, (char *)warning, *doubts};
    g_autofree char *key = key_of(search);
    g_autoptr(json_t) entry = codec_encode(&memo_codec, &memo);
    if (key)
        cache_store(key, entry);
}
