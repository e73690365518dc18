// SPDX-License-Identifier: GPL-2.0
/* ref-time of a task that moves between two kinds of core. */
#define _GNU_SOURCE

#include "../kselftest_harness.h"
#include "perf_test_ref.h"

#define TOLERANCE	0.05
#define TURNS		2

struct kind {
	struct core_pmu pmu;
	int fd;
	__u64 busy_ns;
};

/* Find a CPU whose PMU is not that of the first. */
static bool find_kinds(struct kind kinds[2])
{
	int first = allowed_cpu(0), found = 0;
	cpu_set_t allowed;

	sched_getaffinity(0, sizeof(allowed), &allowed);
	for (int cpu = first; cpu < CPU_SETSIZE && found < 2; cpu++) {
		if (!CPU_ISSET(cpu, &allowed) || pin_to_cpu(cpu) ||
		    !pin_to_core_pmu(&kinds[found].pmu))
			continue;
		found += !found || strcmp(kinds[0].pmu.name, kinds[1].pmu.name);
	}
	return found == 2;
}

/* The ratio of ref-time to CPU time that is furthest from 1, among the PMUs that have it. */
static double worst_ratio(struct kind kinds[2])
{
	double worst = 1, distance = 0;

	for (int i = 0; i < 2; i++) {
		ioctl(kinds[i].fd, PERF_EVENT_IOC_RESET, 0);
		kinds[i].busy_ns = 0;
	}
	/* Three times as long on the second, so that a mix-up shows. A move takes time too. */
	for (int turn = 0; turn < 2 * TURNS; turn++) {
		struct kind *kind = &kinds[turn % 2];
		__u64 start = clock_ns(CLOCK_THREAD_CPUTIME_ID);

		pin_to_cpu(kind->pmu.cpu);
		spin_ns((turn % 2 ? 450 : 150) * NS_PER_MS);
		kind->busy_ns += clock_ns(CLOCK_THREAD_CPUTIME_ID) - start;
	}

	for (int i = 0; i < 2; i++) {
		double ratio, off;

		if (kinds[i].fd < 0)
			continue;
		ratio = (double)event_count(kinds[i].fd) / ref_hz(&kinds[i].pmu) * NS_PER_S /
			kinds[i].busy_ns;
		off = ratio > 1 ? ratio - 1 : 1 - ratio;
		if (off > distance) {
			distance = off;
			worst = ratio;
		}
	}
	return worst;
}

TEST(each_pmu_counts_its_own_share)
{
	struct kind kinds[2] = {};
	double ratio;

	if (geteuid())
		SKIP(return, "counting in the kernel needs root");
	if (!find_kinds(kinds))
		SKIP(return, "all cores have one PMU");

	for (int i = 0; i < 2; i++) {
		bool present = ref_counter(&kinds[i].pmu) != REF_NONE;
		struct perf_event_attr attr;

		ASSERT_EQ(present, core_pmu_named_event(&kinds[i].pmu, "ref-time", &attr));
		ASSERT_EQ(present, ref_hz(&kinds[i].pmu) > 0);
		kinds[i].fd = present ? event_open(&attr, 0, -1, -1) : -1;
		ASSERT_EQ(present, kinds[i].fd >= 0);
	}

	ratio = worst_ratio(kinds);
	EXPECT_TRUE(ratio >= 1 - TOLERANCE && ratio <= 1 + TOLERANCE)
		TH_LOG("ref-time is %f of the CPU time", ratio);
}

TEST_HARNESS_MAIN
