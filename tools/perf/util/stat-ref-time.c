// SPDX-License-Identifier: GPL-2.0
/*
 * Busy and idle percentages beside ref-time, the time that a CPU was not halted.
 *
 * The count gives the share of its enabled time for which an event's CPUs were
 * busy. The event of a task or a cgroup is not even enabled while that sleeps,
 * which takes a second factor: see enabled_share(). While a task runs it is
 * busy, whatever the count says.
 */
#include "stat-ref-time.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>
#include <linux/kernel.h>
#include <linux/list.h>
#include <linux/time64.h>
#include <linux/zalloc.h>
#include <perf/cpumap.h>

#include "evlist.h"
#include "evsel.h"
#include "metricgroup.h"
#include "pmu.h"
#include "pmus.h"
#include "stat.h"
#include "stat-halted.h"
#include "stat-on-cpu.h"
#include "time-utils.h"

/* Events are enabled, read and disabled one after the other. */
#define SKEW	0.1

/* One line of the output, in nanoseconds. */
struct line {
	/* NAN if it is not known. */
	double busy, elapsed;
	/* What on_cpu__time() was at the end of the last interval. */
	s64 on_cpu;
	struct halted_tally tally;
	/* The last share of busy time that the count lacked, or NAN. */
	double correction;
};

struct event_lines {
	struct list_head node;
	struct evsel *evsel;
	struct line lines[];
};

static LIST_HEAD(events);
static struct on_cpu *on_cpu;
/* False in perf stat report. */
static bool live;
static u64 started, last_interval;

bool evsel__is_ref_time(const struct evsel *evsel)
{
	return evsel->name && strstr(evsel->name, "ref-time") &&
	       evsel->unit && !strcmp(evsel->unit, "msec");
}

/* For metrics, which see counts without their scale. 0 if it is not known. */
double ref_time__hz(void)
{
	struct perf_pmu *pmu = NULL;
	unsigned long long hz;

	while ((pmu = perf_pmus__scan_core(pmu)) != NULL) {
		if (perf_pmu__scan_file(pmu, "caps/ref_cycles_hz", "%llu", &hz) == 1)
			return hz;
	}
	return 0;
}

/* The metrics busy and idle count ref-cycles. */
static bool has_lines(const struct evsel *evsel)
{
	return evsel__is_ref_time(evsel) ||
	       (evsel->metric_leader && evsel->name && strstr(evsel->name, "ref-cycles"));
}

static bool counts_tasks(const struct evsel *evsel)
{
	return perf_cpu_map__has_any_cpu(evsel->core.cpus);
}

/* In a file, an event has all CPUs of its PMU, also those that -C left out. */
static const struct perf_cpu_map *asked_cpus(const struct evsel *evsel)
{
	return evlist__core(evsel->evlist)->user_requested_cpus;
}

static struct line *find_lines(const struct evsel *evsel)
{
	struct event_lines *event;

	list_for_each_entry(event, &events, node) {
		if (event->evsel == evsel)
			return event->lines;
	}
	return NULL;
}

static struct line *add_lines(struct evsel *evsel)
{
	struct event_lines *event;

	event = zalloc(sizeof(*event) + evsel->stats->nr_aggr * sizeof(*event->lines));
	if (!event)
		return NULL;

	event->evsel = evsel;
	list_add(&event->node, &events);
	return event->lines;
}

/* Call this when the events are open, and the workload has not started. */
void ref_time__prepare_run(struct perf_stat_config *config, struct evlist *evlist)
{
	struct evsel *evsel;

	live = true;
	on_cpu__delete(on_cpu);
	on_cpu = NULL;
	evlist__for_each_entry(evlist, evsel) {
		if (evsel__is_ref_time(evsel) && evsel->supported && counts_tasks(evsel) && !on_cpu)
			on_cpu = on_cpu__new(evsel->core.threads, config->aggr_mode == AGGR_THREAD,
					     !config->no_inherit);
		if (has_lines(evsel) && !counts_tasks(evsel))
			halted__start();
	}
}

/* Call this at the time from which ref_time__update() is told the time. */
void ref_time__start_run(void)
{
	struct event_lines *event;

	started = rdclock();
	last_interval = 0;
	list_for_each_entry(event, &events, node) {
		for (int i = 0; i < event->evsel->stats->nr_aggr; i++) {
			event->lines[i].on_cpu = 0;
			event->lines[i].tally = (struct halted_tally){};
		}
	}
	if (on_cpu)
		on_cpu__reset(on_cpu);
}

/* The time for which any task of a line was on a CPU, or NAN. */
static double task_time(struct perf_stat_config *config, struct evsel *evsel, int aggr_idx,
			struct line *line)
{
	s64 before = config->interval ? line->on_cpu : 0;

	if (on_cpu) {
		line->on_cpu = on_cpu__time(on_cpu, aggr_idx);
		return line->on_cpu < 0 ? NAN : line->on_cpu - before;
	}

	/* A single task overlaps with none. */
	if (!evsel->core.attr.inherit && evsel->stats->aggr[aggr_idx].nr == 1)
		return evsel->stats->aggr[aggr_idx].counts.ena;

	return NAN;
}

/* The share of @elapsed for which the event had something to count, or NAN. */
static double enabled_share(struct perf_stat_config *config, struct evsel *evsel, int aggr_idx,
			    struct line *line, double elapsed)
{
	const struct perf_stat_aggr *aggr = &evsel->stats->aggr[aggr_idx];
	int nr_cpus = min_t(int, aggr->nr, perf_cpu_map__nr(asked_cpus(evsel)));
	double of_cpus = aggr->counts.ena / (elapsed * nr_cpus);

	/* A file does not say whether an event was of a cgroup, or was paused. */
	if (!evsel->cgrp && !counts_tasks(evsel))
		return live || fabs(of_cpus - 1) < SKEW ? 1 : NAN;

	/* With --control, the elapsed time includes pauses. */
	if (live && config->ctl_fd >= 0)
		return NAN;

	if (evsel->cgrp)
		return evsel->percore ? NAN : of_cpus;

	return task_time(config, evsel, aggr_idx, line) / elapsed;
}

/* The share of its enabled time for which a line was busy, or NAN. */
static double busy_share(struct perf_stat_config *config, struct evsel *evsel, int aggr_idx,
			 struct line *line)
{
	const struct perf_counts_values *counts = &evsel->stats->aggr[aggr_idx].counts;
	double seconds = evsel__is_ref_time(evsel) ? evsel->scale / MSEC_PER_SEC :
			 1 / ref_time__hz();
	double share;

	if (!counts->ena || !counts->run)
		return NAN;

	share = counts->val * seconds * NSEC_PER_SEC / (config->scale ? counts->ena : counts->run);
	if (evsel->core.attr.exclude_kernel || evsel->core.attr.exclude_user)
		return share;
	if (counts_tasks(evsel))
		return 1;

	line->correction = halted__correction(config, evsel, aggr_idx, asked_cpus(evsel),
					      &line->tally, share);
	return share + line->correction;
}

static void update_line(struct perf_stat_config *config, struct evsel *evsel, int aggr_idx,
			struct line *line, double elapsed)
{
	double share = enabled_share(config, evsel, aggr_idx, line, elapsed) *
		       busy_share(config, evsel, aggr_idx, line);

	/* Like the count, the figure is a mean over the runs of -r only in this case. */
	if (config->run_count <= 1 || config->interval || config->aggr_mode != AGGR_GLOBAL) {
		line->busy = 0;
		line->elapsed = 0;
	}
	line->busy += share * elapsed;
	line->elapsed += elapsed;
}

/* Call this when the counts up to @time have been processed: an interval's, or a whole run's. */
void ref_time__update(struct perf_stat_config *config, struct evlist *evlist, u64 time)
{
	u64 elapsed = time - (config->interval ? last_interval : 0);
	struct evsel *evsel;

	last_interval = time;
	halted__update(rdclock() - started - time);
	evlist__for_each_entry(evlist, evsel) {
		struct line *lines;

		if (!has_lines(evsel) || !evsel->stats)
			continue;

		lines = find_lines(evsel) ?: add_lines(evsel);
		for (int i = 0; lines && i < evsel->stats->nr_aggr; i++)
			update_line(config, evsel, i, &lines[i], elapsed);
	}
}

void ref_time__exit(void)
{
	struct event_lines *event, *next;

	halted__exit();
	on_cpu__delete(on_cpu);
	on_cpu = NULL;
	list_for_each_entry_safe(event, next, &events, node) {
		list_del(&event->node);
		free(event);
	}
}

/* Give the metrics busy and idle the correction of their event. Returns false if they have none. */
bool ref_time__correct_metric(const struct metric_expr *metric, int aggr_idx, double *ratio)
{
	const char *name = metric->metric_name ?: "";
	int sign = !strcmp(name, "busy") - !strcmp(name, "idle");

	for (struct evsel **evsel = metric->metric_events; sign && *evsel; evsel++) {
		struct line *lines = find_lines(*evsel);

		if (!lines || aggr_idx >= (*evsel)->stats->nr_aggr)
			continue;
		if (isnan(lines[aggr_idx].correction))
			return false;
		if (lines[aggr_idx].correction)
			*ratio = fmax(0, fmin(1, *ratio + sign * lines[aggr_idx].correction));
	}
	return true;
}

/* Returns a negative number if it is not known. */
static double busy_percent(struct evsel *evsel, int aggr_idx)
{
	struct line *lines = find_lines(evsel);
	double busy;

	if (!lines || aggr_idx >= evsel->stats->nr_aggr)
		return -1;

	/* Counter and times come from two clocks, read one after the other. */
	busy = 100 * lines[aggr_idx].busy / lines[aggr_idx].elapsed;
	return isfinite(busy) ? min(busy, 100.0) : -1;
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

	busy = busy_percent(evsel, aggr_idx);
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
