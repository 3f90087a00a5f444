#include "cli/interrupt.h"

#include <signal.h>

static struct {
    sigset_t signals;
    GMutex *lock;
    void (*last_words)(void *state);
    void *state;
} watch;

static void *wait_for_signal(void *unused G_GNUC_UNUSED)
{
    int number = 0;
    sigwait(&watch.signals, &number);
    g_mutex_lock(watch.lock);
    if (watch.last_words)
        watch.last_words(watch.state);
    (void)signal(number, SIG_DFL);
    pthread_sigmask(SIG_UNBLOCK, &watch.signals, NULL);
    (void)raise(number);
    return NULL;
}

void interrupt_watch(GMutex *lock, void (*last_words)(void *state), void *state)
{
    watch.lock = lock;
    watch.last_words = last_words;
    watch.state = state;
    sigemptyset(&watch.signals);
    sigaddset(&watch.signals, SIGINT);
    sigaddset(&watch.signals, SIGTERM);
    pthread_sigmask(SIG_BLOCK, &watch.signals, NULL);
    g_thread_unref(g_thread_new("interrupt", wait_for_signal, NULL));
}

void interrupt_forget(void)
{
    G_GNUC_UNUSED g_autoptr(GMutexLocker) locker = g_mutex_locker_new(watch.lock);
    watch.last_words = NULL;
}
