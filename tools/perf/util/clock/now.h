/* SPDX-License-Identifier: GPL-2.0 */
#ifndef __PERF_CLOCK_NOW_H
#define __PERF_CLOCK_NOW_H

#include <time.h>
#include <linux/time64.h>
#include <linux/types.h>

s64 clock__namespace_offset(clockid_t clock);
u64 clock__now(clockid_t clock);
s64 clock__offset(clockid_t clock, clockid_t from);

#endif /* __PERF_CLOCK_NOW_H */
