/* SPDX-License-Identifier: GPL-2.0 */
#ifndef __PERF_STAT_HALTED_H
#define __PERF_STAT_HALTED_H

#include <linux/types.h>

struct evsel;
struct perf_stat_config;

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

double halted__correction(struct perf_stat_config *config, struct evsel *evsel, int aggr_idx,
			  struct halted_tally *tally, double busy);

#endif /* __PERF_STAT_HALTED_H */
