/* The compile helper, and its replies: the last few in memory, the others in the cache. */
#pragma once

#include "base/child.h"

typedef struct Toolchain Toolchain;

Toolchain *toolchain_new(void);
void toolchain_free(Toolchain *toolchain);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Toolchain, toolchain_free)

/* Starts the helper if it is not running. After a failure the reply is zeros. */
bool toolchain_ask(Toolchain *toolchain, const Operation *operation, const void *request,
                   void *reply, const Deadline *deadline, GError **error);

char *toolchain_key(const Operation *operation, const void *request);
/* False on a miss. What this process has made is found even when the cache is ignored. */
bool toolchain_recall(Toolchain *toolchain, const Operation *operation, const char *key,
                      bool ignore_cache, void *reply);
void toolchain_store(Toolchain *toolchain, const Operation *operation, const char *key,
                     const void *reply);
