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

bool toolchain_ask(Toolchain *toolchain, const Operation *operation, const void *request,
                   void *reply, const Deadline *deadline, GError **error)
{
    turns_yield();
    if (++toolchain->requests % REQUESTS_PER_HELPER == 0)
        g_clear_pointer(&toolchain->helper, child_free);
    if (!toolchain->helper)
        toolchain->helper = child_start(HELPER, "the compiler", NULL, error);
    if (!toolchain->helper)
        return false;
    if (child_call(toolchain->helper, operation, request, reply, deadline, "compiling", error))
        return true;
    codec_clear(operation->reply, reply);
    if (!child_is_running(toolchain->helper))
        g_clear_pointer(&toolchain->helper, child_free);
    return false;
}

char *toolchain_key(const Operation *operation, const void *request)
{
    g_autofree char *helper = child_path(HELPER);
    g_autofree char *identity = cache_program_identity(helper);
    g_autoptr(json_t) ingredients =
        json_pack("[sso]", VERSION, identity, codec_encode(operation->request, request));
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

bool toolchain_recall(Toolchain *toolchain, const Operation *operation, const char *key,
                      bool ignore_cache, void *reply)
{
    g_autoptr(json_t) entry = json_incref(json_object_get(toolchain->recent, key));
    if (!entry && !ignore_cache)
        entry = cache_lookup(key);
    if (entry)
        remember(toolchain, key, entry);
    codec_decode(operation->reply, entry, reply);
    return entry;
}

void toolchain_store(Toolchain *toolchain, const Operation *operation, const char *key,
                     const void *reply)
{
    g_autoptr(json_t) entry = codec_encode(operation->reply, reply);
    remember(toolchain, key, entry);
    cache_store(key, entry);
}
