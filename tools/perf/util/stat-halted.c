// SPDX-License-Identifier: GPL-2.0
/*
 * Reference cycles stop when a CPU is idle, but not only then and not everywhere. Compare
 * them with /proc/stat, which is coarse but knows about idle and stolen time.
 *
 * perf stat record keeps each reading at the end of its PERF_RECORD_STAT_ROUND, where
 * other readers do not look.
 */
#include "stat-halted.h"

#include <limits.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>
#include <api/fs/fs.h>
#include <linux/string.h>
#include <linux/time64.h>
#include <linux/zalloc.h>
#include <perf/cpumap.h>

#include "cgroup.h"
#include "cpumap.h"
#include "debug.h"
#include "event.h"
#include "evsel.h"
#include "memswap.h"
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
	s64 idle, stolen;
};

/* What an update has found, as it is in files. Times are in nanoseconds. */
struct reading {
	s64 halt_is_idle;
	/* The unit of /proc/stat */
	s64 tick;
	/* Since the update before, and how late that one and this one were. */
	s64 length, late_start, late_end;
	/* What each CPU has added. */
	struct cpu_times added[];
};

static struct reading *last;
static size_t last_size;
static struct cpu_times *totals;
static u64 updated;
static bool counter_disagrees;

static bool has_cpu(int cpu)
{
	return cpu >= 0 && (size_t)cpu < (last_size - sizeof(*last)) / sizeof(*last->added);
}

void halted__update(s64 ago)
{
	char line[256], path[PATH_MAX];
	long long idle, iowait, stolen;
	u64 now = rdclock();
	FILE *file;
	int cpu;

	if (!totals)
		return;

	snprintf(path, sizeof(path), "%s/stat", procfs__mountpoint());
	file = fopen(path, "r");
	while (file && fgets(line, sizeof(line), file) && !strncmp(line, "cpu", 3)) {
		if (line[3] == ' ' || sscanf(line, "cpu%d %*s %*s %*s %lld %lld %*s %*s %lld",
					     &cpu, &idle, &iowait, &stolen) != 4 || !has_cpu(cpu))
			continue;

		last->added[cpu].idle = (idle + iowait) * last->tick - totals[cpu].idle;
		last->added[cpu].stolen = stolen * last->tick - totals[cpu].stolen;
		totals[cpu].idle += last->added[cpu].idle;
		totals[cpu].stolen += last->added[cpu].stolen;
	}
	if (file)
		fclose(file);

	last->length = now - updated;
	updated = now;
	last->late_start = last->late_end;
	last->late_end = ago + (s64)(rdclock() - now);
}

void halted__start(void)
{
	halted__exit();
	last_size = sizeof(*last) + cpu__max_cpu().cpu * sizeof(*last->added);
	last = zalloc(last_size);
	totals = calloc(cpu__max_cpu().cpu, sizeof(*totals));
	if (!last || !totals) {
		halted__exit();
		return;
	}

	last->halt_is_idle = HALT_IS_IDLE;
	last->tick = NSEC_PER_SEC / sysconf(_SC_CLK_TCK);
	halted__update(0);
	last->late_end = 0;
}

void halted__exit(void)
{
	zfree(&last);
	zfree(&totals);
}

union perf_event *halted__save(const union perf_event *round)
{
	size_t size = sizeof(round->stat_round) + last_size;
	union perf_event *event = last && size <= USHRT_MAX ? malloc(size) : NULL;

	if (event) {
		memcpy(event, round, sizeof(round->stat_round));
		memcpy(&event->stat_round + 1, last, last_size);
		event->header.size = size;
	}
	return event;
}

void halted__load(const union perf_event *round, bool swap)
{
	halted__exit();
	if (round->header.size < sizeof(round->stat_round) + sizeof(*last))
		return;

	last_size = (round->header.size - sizeof(round->stat_round)) / sizeof(u64) * sizeof(u64);
	last = memdup(&round->stat_round + 1, last_size);
	if (last && swap)
		mem_bswap_64(last, last_size);
}

/* Both tests give the counter the benefit of every doubt. */
static void compare(const struct halted_tally *t, int nr_cpus)
{
	double margin = DISAGREEMENT * t->enabled + 2.0 * nr_cpus * last->tick;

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
			  const struct perf_cpu_map *asked, struct halted_tally *tally, double busy)
{
	double enabled = evsel->stats->aggr[aggr_idx].counts.ena, idle;
	struct cpu_times sum = {};
	int nr_cpus = 0;

	if (!config->aggr_get_id || isnan(busy))
		return 0;
	if (!last)
		return unknown("no idle and stolen times were recorded beside the counts");

	for (int idx = 0; idx < (int)perf_cpu_map__nr(evsel->core.cpus); idx++) {
		struct perf_cpu cpu = perf_cpu_map__cpu(evsel->core.cpus, idx);
		struct aggr_cpu_id id;

		if (!has_cpu(cpu.cpu) || !perf_cpu_map__has(asked, cpu))
			continue;

		id = config->aggr_get_id(config, cpu);
		if (aggr_cpu_id__equal(&id, &config->aggr_map->map[aggr_idx])) {
			sum.idle += last->added[cpu.cpu].idle;
			sum.stolen += last->added[cpu.cpu].stolen;
			nr_cpus++;
		}
	}

	/* Only the root has the idle task. Another's enabled time may be too long to go by. */
	if (evsel->cgrp && evsel->cgrp->name[strspn(evsel->cgrp->name, "./")]) {
		if (busy < 1 - DISAGREEMENT && (sum.stolen || !last->halt_is_idle))
			return unknown("the counter may have stopped while a cgroup was running");
		return 0;
	}

	if (tally->enabled >= (double)nr_cpus * NSEC_PER_SEC)
		*tally = (struct halted_tally){};
	if (!tally->enabled)
		tally->missed = (double)nr_cpus * last->late_start;
	tally->enabled += enabled;
	tally->halted += enabled * (1 - busy);
	tally->idle_or_stolen += sum.idle + sum.stolen;
	tally->idle += sum.idle;
	tally->outside += (double)nr_cpus * last->length - enabled;

	/* A percore line has the counts of other CPUs too. */
	if (!last->halt_is_idle && !counter_disagrees && !evsel->percore)
		compare(tally, nr_cpus);
	if (counter_disagrees)
		return NAN;

	if (!sum.stolen)
		return 0;
	if (evsel->percore)
		return unknown("the host stole time, which percore cannot add up");
	if (last->tick > PRECISION * last->length)
		return unknown("the host stole time, which is known only over half a second");

	/* The counter also stops while the host works for its guest, which is not stolen time. */
	idle = fmin(fmax(0, 1 - busy - sum.stolen / ((double)nr_cpus * last->length)),
		    (sum.idle + (double)nr_cpus * last->late_start) / enabled);
	if (idle > fmax(0, sum.idle - (double)nr_cpus * last->late_end) / enabled + DISAGREEMENT)
		return unknown("the host stole time, and the readings were too far apart");
	return 1 - busy - idle;
}
