#include "compile/toolchain.h"

#include "base/turns.h"
#include "compile/cache.h"

#define HELPER "oclude-compile"
#define RECENT_REPLIES 16
/* LLVM never gives all of its memory back. */
#define REQUESTS_PER_HELPER 512

struct Toolchain {
    Child *helper;
    size_t requests;
    json_t *recent; /* key -> reply, oldest first */
};

Toolchain *toolchain_new(void)
{
    Toolchain *toolchain = g_new0(Toolchain, 1);
    toolchain->recent = json_object();
    return toolchain;
}

void toolchain_free(Toolchain *toolchain)
{
    if (!toolchain)
        return;
    child_free(toolchain->helper);
    json_decref(toolchain->recent);
    g_free(toolchain);
}

json_t *toolchain_ask(Toolchain *toolchain, const char *op, json_t *request,
                      const Deadline *deadline, GError **error)
{
    turns_yield();
    if (++toolchain->requests % REQUESTS_PER_HELPER == 0)
        g_clear_pointer(&toolchain->helper, child_free);
    if (!toolchain->helper)
        toolchain->helper = child_start(HELPER, "the compiler", NULL, error);
    if (!toolchain->helper)
        return NULL;
    g_autoptr(json_t) reply = NULL;
    if (child_call(toolchain->helper, op, json_incref(request), deadline, "compiling", &reply,
                   error))
        return g_steal_pointer(&reply);
    if (!reply)
        g_clear_pointer(&toolchain->helper, child_free);
    return NULL;
}

char *toolchain_key(json_t *request)
{
    g_autofree char *helper = child_path(HELPER);
    g_autoptr(json_t) ingredients =
        json_pack("[soO]", VERSION, cache_program_identity(helper), request);
    return cache_key(ingredients);
}

static void remember(Toolchain *toolchain, const char *key, json_t *reply)
{
    json_t *recent = toolchain->recent;
    json_object_del(recent, key);
    json_object_set(recent, key, reply);
    if (json_object_size(recent) > RECENT_REPLIES)
        json_object_del(recent, json_object_iter_key(json_object_iter(recent)));
}

json_t *toolchain_recall(Toolchain *toolchain, const char *key, bool ignore_cache)
{
    json_t *reply = json_incref(json_object_get(toolchain->recent, key));
    if (!reply && !ignore_cache)
        reply = cache_lookup(key);
    if (reply)
        remember(toolchain, key, reply);
    return reply;
}

void toolchain_store(Toolchain *toolchain, const char *key, json_t *reply)
{
    remember(toolchain, key, reply);
    cache_store(key, reply);
}
