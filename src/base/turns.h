/* Keeps the rest of our work away from a timing, across threads and across the commands that one
 * user runs on one machine. Work shares the CPU, and a device while it launches; a timing has one
 * of them to itself. All of this is per thread, and does nothing unless the thread has joined. */
#pragma once

#include <stdbool.h>
#include <stdint.h>

void turns_join(void);
/* Before the thread waits for anything but its helpers. */
void turns_leave(void);
/* Lets a timing that is waiting for the CPU go first. No helper of this thread may be running. */
void turns_yield(void);
bool turns_can_yield(void);
bool turns_timing_waits(void);

/* `device` names it among the machine's; NULL is the CPU. */
void turns_begin_launch(const char *device);
void turns_end_launch(void);
void turns_begin_timing(const char *device);
void turns_end_timing(void);

/* Monotonic microseconds, without those that the thread spent waiting for its turn. */
int64_t turns_clock_us(void);
