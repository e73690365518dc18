/* SPDX-License-Identifier: GPL-2.0 */
#ifndef __PERF_STAT_HALTED_H
#define __PERF_STAT_HALTED_H

#include <stdbool.h>
#include <linux/types.h>

struct evsel;
struct perf_cpu_map;
struct perf_stat_config;
union perf_event;

/* What a line of CPUs has done of late, in nanoseconds summed over them. */
struct halted_tally {
	/* By the counter */
	double enabled, halted;
	/* By /proc/stat, which covers @outside more, and may have missed @missed. */
	double idle_or_stolen, idle, outside, missed;
};

/* Call these before the events are enabled, and after each reading, which began @ago. */
void halted__start(void);
void halted__update(s64 ago);
void halted__exit(void);

/* A copy of a PERF_RECORD_STAT_ROUND with the last update, for the caller to free, or NULL. */
union perf_event *halted__save(const union perf_event *round);
void halted__load(const union perf_event *round, bool swap);

double halted__correction(struct perf_stat_config *config, struct evsel *evsel, int aggr_idx,
			  const struct perf_cpu_map *asked, struct halted_tally *tally,
			  double busy);

#endif /* __PERF_STAT_HALTED_H */
