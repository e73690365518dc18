// SPDX-License-Identifier: GPL-2.0
/* The spe_sample_N PMUs, which deliver Arm SPE records as ordinary samples. */
#include "spe-sample.h"

#include <errno.h>
#include <stdio.h>
#include <string.h>
#include <linux/bits.h>
#include <linux/kernel.h>
#include <linux/string.h>

#include "debug.h"
#include "evlist.h"
#include "evsel.h"
#include "map_symbol.h"
#include "mem-events.h"
#include "pmu.h"
#include "pmus.h"

#define SPE_JITTER	BIT_ULL(16)

#define SUPPORTED_FIELDS							\
	(PERF_SAMPLE_IP | PERF_SAMPLE_TID | PERF_SAMPLE_TIME |			\
	 PERF_SAMPLE_CPU | PERF_SAMPLE_ID | PERF_SAMPLE_IDENTIFIER |		\
	 PERF_SAMPLE_STREAM_ID | PERF_SAMPLE_PERIOD | PERF_SAMPLE_ADDR |	\
	 PERF_SAMPLE_WEIGHT_TYPE | PERF_SAMPLE_DATA_SRC | PERF_SAMPLE_PHYS_ADDR |	\
	 PERF_SAMPLE_CGROUP | PERF_SAMPLE_BRANCH_STACK | ~(u64)(PERF_SAMPLE_MAX - 1))

#define MEM_EVENT(what, terms, has_latency) \
	{ .tag = SPE_SAMPLE_MEM_TAG what, .name = "%s/" terms "/", .ldlat = has_latency, \
	  .supported = true }

static struct perf_mem_event mem_events[PERF_MEM_EVENTS__MAX] = {
	MEM_EVENT("-load", "load_filter=1,min_latency=%u", true),
	MEM_EVENT("-store", "store_filter=1", false),
	MEM_EVENT("-ldst", "load_filter=1,store_filter=1,min_latency=%u", true),
};

/* The same without names, which yield no event. */
static struct perf_mem_event no_mem_events[PERF_MEM_EVENTS__MAX];

static bool is_spe_sample(const struct perf_pmu *pmu)
{
	return pmu && strstarts(pmu->name, SPE_SAMPLE_PMU_NAME);
}

static bool have_spe_sample(void)
{
	struct perf_pmu *pmu = NULL;

	do
		pmu = perf_pmus__scan(pmu);
	while (pmu && !is_spe_sample(pmu));

	return pmu;
}

static void default_config(const struct perf_pmu *pmu __maybe_unused, struct perf_event_attr *attr)
{
	/* A loop whose length divides a fixed interval has all samples on one instruction. */
	attr->config |= SPE_JITTER;
}

void spe_sample__pmu_init(struct perf_pmu *pmu)
{
	pmu->selectable = true;
	/* It has a cpumask, but it follows tasks. */
	pmu->is_uncore = false;
	pmu->perf_event_attr_init_default = default_config;
}

void spe_sample__list_mem_events(void)
{
	for (int i = 0; i < PERF_MEM_EVENTS__MAX && have_spe_sample(); i++)
		fprintf(stderr, "%-17s: available\n", mem_events[i].tag);
}

/* Have `perf mem` and `perf c2c` record the event @tag, in place of the SPE trace. */
int spe_sample__select_mem_event(const char *tag)
{
	struct perf_pmu *pmu = NULL;
	bool found = false;

	for (int i = 0; i < PERF_MEM_EVENTS__MAX; i++) {
		no_mem_events[i] = mem_events[i];
		no_mem_events[i].name = NULL;
		if (!strcmp(tag, mem_events[i].tag)) {
			perf_mem_record[i] = true;
			found = true;
		}
	}

	if (!found || !have_spe_sample()) {
		pr_err("failed: event '%s' not found, use '-e list' to get list of available events\n",
		       tag);
		return -1;
	}

	while ((pmu = perf_pmus__scan(pmu))) {
		if (is_spe_sample(pmu))
			pmu->mem_events = mem_events;
		else if (pmu->mem_events)
			pmu->mem_events = no_mem_events;
	}

	return 0;
}

/* The trace has latencies unasked, so those commands do not always ask for a weight. */
bool spe_sample__is_mem_event(const struct evsel *evsel)
{
	return evsel->pmu && evsel->pmu->mem_events == mem_events;
}

/* With another event to take it, -g is not meant for @evsel. Without one, the kernel refuses. */
bool spe_sample__leaves_call_graph(struct evsel *evsel)
{
	struct evsel *other;

	if (!is_spe_sample(evsel->pmu) || !evsel->evlist)
		return false;

	evlist__for_each_entry(evsel->evlist, other) {
		if (!is_spe_sample(other->pmu) && !evsel__is_dummy_event(other))
			return true;
	}

	return false;
}

/* Returns the length of the text in @msg, or 0 if there is nothing to say. */
int spe_sample__open_hint(struct evsel *evsel, int err, char *msg, size_t size)
{
	const struct perf_event_attr *attr = &evsel->core.attr;

	if ((err != EINVAL && err != EOPNOTSUPP) || !is_spe_sample(evsel->pmu))
		return 0;

	if (attr->sample_type & ~(u64)SUPPORTED_FIELDS)
		return scnprintf(msg, size,
				 "%s samples are written after the fact. They have no call graph, registers,\n"
				 "counter values or page sizes.\n",
				 evsel->pmu->name);

	if (err == EINVAL && attr->freq)
		return scnprintf(msg, size, "On this kernel %s may need a fixed period: try -c.\n",
				 evsel->pmu->name);

	return 0;
}
