/* SPDX-License-Identifier: GPL-2.0 */
#ifndef __PERF_STEP_WATCH_H
#define __PERF_STEP_WATCH_H

#include <stdbool.h>
#include <time.h>

int step_watch__start(clockid_t clock);
bool step_watch__has_stepped(void);

#endif /* __PERF_STEP_WATCH_H */
