// SPDX-License-Identifier: GPL-2.0
/*
 * Reference cycles stop when a CPU is idle, but not only then and not everywhere. Compare
 * them with /proc/stat, which is coarse but knows about idle and stolen time.
 */
#include "stat-halted.h"

#include <limits.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>
#include <api/fs/fs.h>
#include <linux/time64.h>
#include <linux/zalloc.h>
#include <perf/cpumap.h>

#include "cgroup.h"
#include "cpumap.h"
#include "debug.h"
#include "evsel.h"
#include "stat.h"
#include "time-utils.h"

/* The most that a figure may be off by, and the most that two sources may differ by. */
#define PRECISION	0.02
#define DISAGREEMENT	0.05

#if defined(__aarch64__) || defined(__arm__)
#define HALT_IS_IDLE	false
#else
#define HALT_IS_IDLE	true
#endif

struct cpu_times {
	double idle, stolen;
};

/* For each CPU: the totals, and what the last update has added. */
static struct cpu_times *totals, *added;
static u64 updated;
/* Of the last update: its length, and how late it was at its start and at its end. */
static double length, late_start, late_end;
static bool counter_disagrees;

static double tick(void)
{
	return (double)NSEC_PER_SEC / sysconf(_SC_CLK_TCK);
}

void halted__update(s64 ago)
{
	char line[256], path[PATH_MAX];
	double idle, iowait, stolen;
	u64 now = rdclock();
	FILE *file;
	int cpu;

	if (!totals)
		return;

	snprintf(path, sizeof(path), "%s/stat", procfs__mountpoint());
	file = fopen(path, "r");
	while (file && fgets(line, sizeof(line), file) && !strncmp(line, "cpu", 3)) {
		if (line[3] == ' ' || sscanf(line, "cpu%d %*f %*f %*f %lf %lf %*f %*f %lf",
					     &cpu, &idle, &iowait, &stolen) != 4 ||
		    cpu < 0 || cpu >= cpu__max_cpu().cpu)
			continue;

		added[cpu].idle = (idle + iowait) * tick() - totals[cpu].idle;
		added[cpu].stolen = stolen * tick() - totals[cpu].stolen;
		totals[cpu].idle += added[cpu].idle;
		totals[cpu].stolen += added[cpu].stolen;
	}
	if (file)
		fclose(file);

	length = now - updated;
	updated = now;
	late_start = late_end;
	late_end = ago + (s64)(rdclock() - now);
}

void halted__start(void)
{
	halted__exit();
	totals = calloc(2 * cpu__max_cpu().cpu, sizeof(*totals));
	added = totals ? totals + cpu__max_cpu().cpu : NULL;
	halted__update(0);
	late_end = 0;
}

void halted__exit(void)
{
	zfree(&totals);
}

/* Both tests give the counter the benefit of every doubt. */
static void compare(const struct halted_tally *t, int nr_cpus)
{
	double margin = DISAGREEMENT * t->enabled + 2 * nr_cpus * tick();

	if (t->halted > t->idle_or_stolen + t->missed + margin)
		pr_warning("No busy and idle figures: a core stops counting while it is not idle, as in WFE.\n");
	else if (t->halted < PRECISION * t->enabled && t->idle > t->outside + margin)
		pr_warning("No busy and idle figures: a core goes on counting while it is idle, as in WFI.\n");
	else
		return;
	counter_disagrees = true;
}

static double unknown(const char *why)
{
	static const char *said;

	if (said != why)
		pr_warning("Some busy and idle figures are left out: %s.\n", why);
	said = why;
	return NAN;
}

/* What to add to @busy, the counter's share of a line's time, or NAN if that is not known. */
double halted__correction(struct perf_stat_config *config, struct evsel *evsel, int aggr_idx,
			  struct halted_tally *tally, double busy)
{
	double enabled = evsel->stats->aggr[aggr_idx].counts.ena;
	struct cpu_times sum = {};
	int nr_cpus = 0;

	if (!totals || !config->aggr_get_id || isnan(busy))
		return 0;

	for (int idx = 0; idx < (int)perf_cpu_map__nr(evsel->core.cpus); idx++) {
		struct perf_cpu cpu = perf_cpu_map__cpu(evsel->core.cpus, idx);
		struct aggr_cpu_id id = config->aggr_get_id(config, cpu);

		if (aggr_cpu_id__equal(&id, &config->aggr_map->map[aggr_idx])) {
			sum.idle += added[cpu.cpu].idle;
			sum.stolen += added[cpu.cpu].stolen;
			nr_cpus++;
		}
	}

	/* Only the root has the idle task. Another's enabled time may be too long to go by. */
	if (evsel->cgrp && evsel->cgrp->name[strspn(evsel->cgrp->name, "./")]) {
		if (busy < 1 - DISAGREEMENT && (sum.stolen || !HALT_IS_IDLE))
			return unknown("the counter may have stopped while a cgroup was running");
		return 0;
	}

	if (tally->enabled >= (double)nr_cpus * NSEC_PER_SEC)
		*tally = (struct halted_tally){};
	if (!tally->enabled)
		tally->missed = nr_cpus * late_start;
	tally->enabled += enabled;
	tally->halted += enabled * (1 - busy);
	tally->idle_or_stolen += sum.idle + sum.stolen;
	tally->idle += sum.idle;
	tally->outside += nr_cpus * length - enabled;

	/* A percore line has the counts of other CPUs too. */
	if (!HALT_IS_IDLE && !counter_disagrees && !evsel->percore)
		compare(tally, nr_cpus);
	if (counter_disagrees)
		return NAN;

	if (!sum.stolen)
		return 0;
	if (evsel->percore)
		return unknown("the host stole time, which percore cannot add up");
	if (tick() > PRECISION * length)
		return unknown("the host stole time, which is known only over half a second");
	/* The counter also stops while the host works for its guest, which is not stolen time. */
	return fmax(fmin(sum.stolen / (nr_cpus * length), 1 - busy),
		    1 - busy - (sum.idle + nr_cpus * late_start) / enabled);
}
