/* The compile helper, and its replies: the last few in memory, the others in the cache. */
#pragma once

#include "base/child.h"

typedef struct Toolchain Toolchain;

Toolchain *toolchain_new(void);
void toolchain_free(Toolchain *toolchain);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Toolchain, toolchain_free)

/* Starts the helper if it is not running. */
json_t *toolchain_ask(Toolchain *toolchain, const char *op, json_t *request,
                      const Deadline *deadline, GError **error);

char *toolchain_key(json_t *request);
/* NULL on a miss. What this process has made is found even when the cache is ignored. */
json_t *toolchain_recall(Toolchain *toolchain, const char *key, bool ignore_cache);
void toolchain_store(Toolchain *toolchain, const char *key, json_t *reply);
