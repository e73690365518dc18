// SPDX-License-Identifier: GPL-2.0
/* The spe_sample_N PMUs, which deliver Arm SPE records as ordinary samples. */
#include "spe-sample.h"

#include <errno.h>
#include <linux/bits.h>
#include <linux/kernel.h>
#include <linux/string.h>

#include "evsel.h"
#include "pmu.h"

/*
 * Operations per sample. A core that runs 16e9 in a second takes 30,000 samples,
 * which is under a third of the default perf_event_max_sample_rate.
 */
#define DEFAULT_PERIOD	524288

#define SPE_JITTER	BIT_ULL(16)

#define SUPPORTED_FIELDS							\
	(PERF_SAMPLE_IP | PERF_SAMPLE_TID | PERF_SAMPLE_TGID | PERF_SAMPLE_TIME |	\
	 PERF_SAMPLE_CPU | PERF_SAMPLE_ID | PERF_SAMPLE_IDENTIFIER |		\
	 PERF_SAMPLE_STREAM_ID | PERF_SAMPLE_PERIOD | PERF_SAMPLE_ADDR |	\
	 PERF_SAMPLE_WEIGHT_TYPE | PERF_SAMPLE_DATA_SRC | PERF_SAMPLE_SIMD_FLAGS)

static void default_config(const struct perf_pmu *pmu __maybe_unused, struct perf_event_attr *attr)
{
	/* Without a period, the event would get the default frequency, which SPE lacks. */
	attr->sample_period = DEFAULT_PERIOD;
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

/* Returns the length of the text in @msg, or 0 if there is nothing to say. */
int spe_sample__open_hint(struct evsel *evsel, int err, char *msg, size_t size)
{
	const struct perf_event_attr *attr = &evsel->core.attr;

	if ((err != EINVAL && err != EOPNOTSUPP) ||
	    !evsel->pmu || !strstarts(evsel->pmu->name, SPE_SAMPLE_PMU_NAME))
		return 0;

	if (attr->freq)
		return scnprintf(msg, size, "%s needs a fixed period: use -c in place of -F.\n",
				 evsel->pmu->name);

	if (attr->sample_type & ~(u64)SUPPORTED_FIELDS)
		return scnprintf(msg, size,
				 "%s samples are written after the fact. They have no call graph, registers,\n"
				 "branch stack, counter values, cgroup, page sizes or physical address.\n",
				 evsel->pmu->name);

	return 0;
}
