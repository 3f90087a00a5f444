/* Ctrl-C and SIGTERM, for commands that keep their work and have something to say about it. */
#pragma once

#include <glib.h>

/* Before any thread starts. On a signal, `last_words` runs on a thread of its own with `lock` held,
 * and then the signal ends the process. Helpers outlast the signal, so that their deaths are never
 * taken for a kernel's crash. */
void interrupt_watch(GMutex *lock, void (*last_words)(void *state), void *state);
/* Before `state` goes. */
void interrupt_forget(void);
