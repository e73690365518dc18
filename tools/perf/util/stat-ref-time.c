// SPDX-License-Identifier: GPL-2.0
/* Busy and idle percentages beside ref-time, the time that a CPU was not halted. */
#include "stat-ref-time.h"

#include <string.h>
#include <linux/kernel.h>
#include <linux/time64.h>
#include <perf/cpumap.h>

#include "evsel.h"
#include "stat.h"

bool evsel__is_ref_time(const struct evsel *evsel)
{
	return evsel->name && strstr(evsel->name, "ref-time") &&
	       evsel->unit && !strcmp(evsel->unit, "msec");
}

/* Returns a negative number if the event did not count. */
static double busy_percent(struct perf_stat_config *config, struct evsel *evsel, int aggr_idx)
{
	const struct perf_counts_values *counts;
	double busy, span;

	if (!evsel->stats || aggr_idx >= evsel->stats->nr_aggr)
		return -1;

	counts = &evsel->stats->aggr[aggr_idx].counts;
	if (!counts->run || !counts->ena)
		return -1;

	/* Times are summed over CPUs and threads, like the count. */
	busy = counts->val * evsel->scale * NSEC_PER_MSEC;
	if (!config->scale)
		busy *= (double)counts->ena / counts->run;

	/* The event of a task or cgroup is not even enabled while that sleeps. */
	span = counts->ena;
	if (evsel->cgrp || perf_cpu_map__has_any_cpu(evsel->core.cpus))
		span = max(span, avg_stats(config->walltime_nsecs_stats));

	/* Counter and times come from two clocks, read one after the other. */
	return min(100.0 * busy / span, 100.0);
}

/* Returns the number of metrics printed. */
int perf_stat__print_ref_time(struct perf_stat_config *config, struct evsel *evsel, int aggr_idx,
			      struct perf_stat_output_ctx *out)
{
	const struct perf_event_attr *attr = &evsel->core.attr;
	const char *format = "%8.1f";
	double busy;

	if (!evsel__is_ref_time(evsel))
		return 0;

	busy = busy_percent(config, evsel, aggr_idx);
	if (busy < 0) {
		/* With --metric-only, the columns have to stay. */
		if (!config->metric_only)
			return 0;
		format = NULL;
	}

	/* What the event leaves out is not idle time. */
	if (attr->exclude_kernel || attr->exclude_user) {
		out->print_metric(config, out->ctx, METRIC_THRESHOLD_UNKNOWN, format,
				  attr->exclude_kernel ? "%  busy_user" : "%  busy_kernel",
				  format ? busy : 0);
		return 1;
	}

	out->print_metric(config, out->ctx, METRIC_THRESHOLD_UNKNOWN, format, "%  busy",
			  format ? busy : 0);
	if (out->new_line)
		out->new_line(config, out->ctx);
	out->print_metric(config, out->ctx, METRIC_THRESHOLD_UNKNOWN, format, "%  idle",
			  format ? 100.0 - busy : 0);
	return 2;
}
