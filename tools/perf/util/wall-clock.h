/* SPDX-License-Identifier: GPL-2.0 */
#ifndef __PERF_WALL_CLOCK_H
#define __PERF_WALL_CLOCK_H

#include <stdbool.h>
#include <stddef.h>
#include <linux/types.h>

struct evsel;

/* Holds any date, with nanoseconds. */
#define WALL_CLOCK_LEN	32

bool evsel__has_wall_clock(const struct evsel *evsel);
int wall_clock__scnprintf(u64 time, bool nsecs, char *buf, size_t size);
int wall_clock__parse(const char *str, u64 *time);

#endif /* __PERF_WALL_CLOCK_H */
