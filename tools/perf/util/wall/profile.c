// SPDX-License-Identifier: GPL-2.0
/* perf report's one table for the four events of --wall, and a second for idle threads. */
#include "wall.h"

#include <stdlib.h>
#include <string.h>
#include <linux/zalloc.h>

#include "util/comm.h"
#include "util/event.h"
#include "util/evlist.h"
#include "util/evsel.h"
#include "util/intlist.h"
#include "util/labels.h"
#include "util/perf_regs.h"
#include "util/sample-filter.h"
#include "util/sample.h"
#include "util/symbol_conf.h"
#include "util/thread.h"

/* A thread that has slept this many times as long as it has run has nothing to do. */
#define IDLE_RATIO	100

/* Per tid, IDLE_RATIO times its running less its sleep. NULL unless idle sleep is set apart. */
static struct intlist *balances;

/* For a user who has asked for no order. Returns one, or NULL for the usual. */
const char *wall__first_screen(struct evlist *evlist)
{
	if (!evlist__wall_running(evlist))
		return NULL;

	if (!sample_filter__is_given())
		balances = intlist__new(NULL);
	/*
	 * Without the name of the thread, all of a pool share their rows. In the order of
	 * Children, the scheduler's functions would come first.
	 */
	return symbol_conf.cumulate_callchain ? "overhead,overhead_children,state,dso,sym" :
						"state,dso,sym";
}

/* All waits are at one place in the kernel, so give each the row of the code that entered it. */
void wall__charge_to_caller(struct evsel *evsel, struct perf_sample *sample)
{
	const struct ip_callchain *chain = sample->callchain;
	u64 ip = 0;

	if (sample->cpumode != PERF_RECORD_MISC_KERNEL || !evsel__wait_kinds(evsel))
		return;

	for (u64 i = 1; chain && i < chain->nr && !ip; i++)
		ip = chain->ips[i - 1] == PERF_CONTEXT_USER ? chain->ips[i] : 0;
	if (!ip && sample->user_regs && sample->user_regs->regs)
		perf_reg_value(&ip, sample->user_regs,
			       perf_arch_reg_ip(evsel__e_machine(evsel, /*e_flags=*/NULL)));
	if (ip) {
		sample->ip = ip;
		sample->cpumode = PERF_RECORD_MISC_USER;
	}
}

static bool has_label(const struct perf_sample *sample, const char *name)
{
	const struct label *label = label__find(name, strlen(name));
	char buf[LABEL_LEN];

	return label && label->get(sample, "", buf);
}

static bool is_idle(const struct perf_sample *sample, struct thread *thread, u64 kinds)
{
	struct int_node *node = intlist__findnew(balances, sample->tid);
	s64 *balance;

	if (!node)
		return false;

	balance = node->priv ?: zalloc(sizeof(*balance));
	node->priv = balance;
	if (balance && !kinds)
		*balance += IDLE_RATIO * sample->period;
	if (!balance || kinds != PERF_WAIT_SLEEP)
		return false;

	*balance -= sample->period;
	if (has_label(sample, "trace_id") ||
	    (!has_label(sample, "service") && has_label(sample, "tag")))
		return false;

	/* A service sleeps between its requests. A command that was started is waited for. */
	return has_label(sample, "service") || (*balance < 0 && !thread__comm(thread)->exec);
}

static struct evsel *titled(struct evsel *evsel, const char *title)
{
	if (!evsel->name || strcmp(evsel->name, title)) {
		free(evsel->name);
		evsel->name = strdup(title);
	}
	return evsel;
}

/* The event whose table gets @sample. */
struct evsel *wall__table_of(struct perf_sample *sample, struct thread *thread)
{
	struct evsel *evsel = sample->evsel;

	if (!evsel__is_part_of_wall(evsel))
		return evsel;

	/* The state is told by the sample's own event. */
	label_sort__attach(sample);
	if (balances && is_idle(sample, thread, evsel__wait_kinds(evsel)))
		return titled(evsel, "idle sleep (ns)");

	return titled(evlist__wall_running(evsel->evlist), "running and waiting (ns)");
}
