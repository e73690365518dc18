// SPDX-License-Identifier: GPL-2.0
/*
 * perf record --blocks: the event and the period with which the cycles in branch stacks add up
 * to a program's. Each taken branch has to be as likely to be sampled as any other.
 */
#include "blocks.h"

#include <errno.h>
#include <limits.h>
#include <strings.h>
#include <api/fs/fs.h>
#include <linux/kernel.h>

#include "debug.h"
#include "evlist.h"
#include "parse-events.h"
#include "pmu.h"
#include "pmus.h"
#include "record.h"

/* No core takes more branches in a second. Throttling would cost tight loops their samples. */
#define MOST_BRANCHES	10000000000ULL

static const char * const names[] = { "br_inst_retired.near_taken", "pc_write_retired" };

bool blocks__is_event(const char *name)
{
	for (size_t i = 0; name && i < ARRAY_SIZE(names); i++) {
		if (!strcasecmp(name, names[i]))
			return true;
	}
	return false;
}

static const char *taken_branches(struct perf_pmu *pmu)
{
	for (size_t i = 0; i < ARRAY_SIZE(names); i++) {
		if (perf_pmu__have_event(pmu, names[i]))
			return names[i];
	}
	return NULL;
}

/* A prime cannot fall into step with a loop. */
static u64 safe_period(void)
{
	int max_rate = 0;
	u64 period;

	sysctl__read_int("kernel/perf_event_max_sample_rate", &max_rate);
	period = MOST_BRANCHES / clamp(max_rate ?: INT_MAX, 1, 100000);
	for (u64 factor = 2; factor * factor <= period; factor++) {
		if (!(period % factor)) {
			period++;
			factor = 1;
		}
	}
	return period;
}

int blocks__configure(struct evlist *evlist, struct record_opts *opts)
{
	struct perf_pmu *pmu = NULL;
	const char *event = NULL;

	if (!evlist__empty(evlist) || opts->user_freq != UINT_MAX ||
	    (opts->branch_stack & ~(u64)(PERF_SAMPLE_BRANCH_ANY | PERF_SAMPLE_BRANCH_PLM_ALL))) {
		pr_err("--blocks chooses the event and the branches itself: leave out -e, -F and -j.\n");
		return -EINVAL;
	}

	/* Not caps/branch_cycles, which an unpatched kernel lacks. */
	while (!event && (pmu = perf_pmus__scan_core(pmu)))
		event = perf_pmu__file_exists(pmu, "caps/branches") ? taken_branches(pmu) : NULL;
	if (!event) {
		pr_err("--blocks needs branch records with cycles: Intel's LBR from Skylake on, or Arm's BRBE.\n");
		return -EOPNOTSUPP;
	}

	opts->branch_stack |= PERF_SAMPLE_BRANCH_ANY;
	if (opts->user_interval == ULLONG_MAX)
		opts->user_interval = safe_period();
	return parse_event(evlist, event) ? -EINVAL : 0;
}
