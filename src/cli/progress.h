/* A bar on stderr, when that is a terminal and the work has taken a second. How long a kernel will
 * take is not known, so the bar shows how much of the time limit is gone. */
#pragma once

/* `limit_s` is 0 when there is none. */
void progress_start(double limit_s);
/* `stage` must outlive the bar. */
void progress_stage(const char *stage);
/* From now on it shows how many are done, `earlier` of them before it started, and an estimate. */
void progress_count(const char *unit, double earlier, double done, double left);
/* Wipes the bar, so that something else can be printed; it comes back unless stopped. */
void progress_wipe(void);
void progress_stop(void);
