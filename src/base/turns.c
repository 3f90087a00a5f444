#include "base/turns.h"

#include "base/channel.h"
#include "base/files.h"
#include "base/memory_file.h"

#include <errno.h>
#include <fcntl.h>
#include <sys/file.h>
#include <unistd.h>

/* flock alone would let work overtake a timing for ever, so all pass a door that a timing holds. */
typedef struct {
    int door;
    int inside;
} Room;

static _Thread_local struct {
    bool has_joined;
    bool is_timing;
    bool is_on_device;
    Room cpu;
    Room device;
    int64_t waited_us;
} self;

/* Where no file can be shared with other commands, one in memory still serves our threads. */
static int open_private_lock(const char *name)
{
    static GMutex mutex;
    static GData *files;
    G_GNUC_UNUSED g_autoptr(GMutexLocker) locker = g_mutex_locker_new(&mutex);
    if (!g_datalist_get_data(&files, name))
        g_datalist_set_data(&files, name,
                            g_strdup_printf("/proc/self/fd/%d", memory_file_new("", 0)));
    return open(g_datalist_get_data(&files, name), O_RDWR | O_CLOEXEC);
}

static int open_lock(const char *room, const char *part)
{
    g_autofree char *folder = file_own_temporary_folder();
    g_autofree char *name = g_strdup_printf("%s.%s.%s", g_get_host_name(), room, part);
    g_autofree char *path = folder ? g_build_filename(folder, name, NULL) : NULL;
    int fd = path ? open(path, O_RDWR | O_CREAT | O_CLOEXEC, 0600) : -1;
    if (fd >= 0 && flock(fd, LOCK_UN) == 0)
        return fd;
    if (fd >= 0)
        close(fd);
    return open_private_lock(name);
}

static Room room_open(const char *name)
{
    return (Room){open_lock(name, "door"), open_lock(name, "inside")};
}

static void lock(int fd, int how)
{
    int64_t start_us = g_get_monotonic_time();
    while (flock(fd, how) != 0 && errno == EINTR)
        continue;
    self.waited_us += g_get_monotonic_time() - start_us;
}

static void room_leave(Room room)
{
    lock(room.inside, LOCK_UN);
    lock(room.door, LOCK_UN);
}

static void room_enter(Room room, bool alone)
{
    lock(room.inside, LOCK_UN);
    lock(room.door, LOCK_EX);
    lock(room.inside, alone ? LOCK_EX : LOCK_SH);
    if (!alone)
        lock(room.door, LOCK_UN);
}

static void room_close(Room room)
{
    room_leave(room);
    close(room.inside);
    close(room.door);
}

void turns_join(void)
{
    self.cpu = room_open("cpu");
    self.has_joined = true;
    turns_yield();
}

void turns_leave(void)
{
    if (self.has_joined)
        room_close(self.cpu);
    self.has_joined = false;
}

bool turns_can_yield(void)
{
    return self.has_joined && !self.is_timing && !self.is_on_device;
}

bool turns_timing_waits(void)
{
    return flock(self.cpu.door, LOCK_SH | LOCK_NB) != 0 || flock(self.cpu.door, LOCK_UN) != 0;
}

void turns_yield(void)
{
    if (turns_can_yield())
        room_enter(self.cpu, false);
}

static void enter_device(const char *device, bool alone)
{
    self.device = room_open(device);
    self.is_on_device = true;
    room_enter(self.device, alone);
}

void turns_begin_launch(const char *device)
{
    if (self.has_joined && !self.is_timing && device)
        enter_device(device, false);
}

void turns_end_launch(void)
{
    if (self.is_timing || !self.is_on_device)
        return;
    room_close(self.device);
    self.is_on_device = false;
}

void turns_begin_timing(const char *device)
{
    self.is_timing = self.has_joined;
    if (self.has_joined && device)
        enter_device(device, true);
    else if (self.has_joined)
        room_enter(self.cpu, true);
}

void turns_end_timing(void)
{
    self.is_timing = false;
    turns_end_launch();
    turns_yield();
}

int64_t turns_clock_us(void)
{
    return g_get_monotonic_time() - self.waited_us;
}
