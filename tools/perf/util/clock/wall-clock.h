/* SPDX-License-Identifier: GPL-2.0 */
#ifndef __PERF_WALL_CLOCK_H
#define __PERF_WALL_CLOCK_H

#include <stdbool.h>
#include <stddef.h>
#include <linux/types.h>

struct evsel;
struct option;
struct perf_event_attr;

#define NO_DATES "This recording has no dates: see --clock-records in perf record.\n"

/* Holds any date, with nanoseconds. */
#define WALL_CLOCK_LEN	32

#define OPT_WALL_CLOCK(name, as)							\
	OPT_CALLBACK_NOOPT(0, name, NULL, NULL, "Show time stamps as " as,	\
			   wall_clock__parse_option)

int wall_clock__parse_option(const struct option *opt, const char *arg, int unset);
int wall_clock__config(const char *var, const char *value, void *command);
bool wall_clock__wants_dates(void);
void wall_clock__reads_pipe(bool pipe);

bool clock__can_step_back(const struct perf_event_attr *attr);
bool evsel__has_wall_clock(const struct evsel *evsel);
bool evsel__has_dates(const struct evsel *evsel);
bool evsel__shows_dates(const struct evsel *evsel);
int wall_clock__scnprintf(u64 time, bool nsecs, char *buf, size_t size);

#endif /* __PERF_WALL_CLOCK_H */
