// SPDX-License-Identifier: GPL-2.0
/* Instructions, branches and loads through Linux's driver, on each CPU and without icount. */
#include "../kselftest_harness.h"
#include "perf_test_pmu.h"

#define ROUNDS		1000000
/* Of the ioctl() calls around the loop */
#define SLACK		100

/* Five instructions a round: a load, and two branches, of which one is taken. */
static void loop(long rounds)
{
	long word;

	asm volatile("0: ldr %1, [sp]; cbz %0, 0b; nop; subs %0, %0, #1; b.ne 0b"
		     : "+r"(rounds), "=&r"(word) : : "cc");
}

static __u64 count(struct perf_event_attr attr)
{
	__u64 value;
	int fd;

	attr.exclude_kernel = 1;
	attr.disabled = 1;
	fd = event_open(&attr, 0, -1, -1);
	event_enable(fd);
	loop(ROUNDS);
	event_disable(fd);
	value = event_count(fd);
	close(fd);
	return value;
}

TEST(counts)
{
	for (int cpu = 0; !pin_to_cpu(cpu); cpu++) {
		struct core_pmu pmu;

		ASSERT_TRUE(pin_to_core_pmu(&pmu));
		EXPECT_GT(SLACK, count(core_pmu_event(&pmu, PERF_COUNT_HW_INSTRUCTIONS)) -
				 5 * ROUNDS);
		EXPECT_GT(SLACK, count(core_pmu_event(&pmu, PERF_COUNT_HW_BRANCH_INSTRUCTIONS)) -
				 2 * ROUNDS);
		EXPECT_GT(SLACK, count(core_pmu_event(&pmu, PERF_COUNT_HW_CACHE_REFERENCES)) -
				 ROUNDS);
		EXPECT_GT(SLACK, count(core_pmu_event(&pmu, PERF_COUNT_HW_BRANCH_MISSES)) - 1);
	}
}

TEST(one_sample_for_each_period)
{
	static const __u64 events[] = {
		PERF_COUNT_HW_INSTRUCTIONS, PERF_COUNT_HW_BRANCH_INSTRUCTIONS,
		PERF_COUNT_HW_CACHE_REFERENCES,
	};
	static const int per_round[] = { 5, 2, 1 };
	static struct ring ring;
	struct core_pmu pmu;

	ASSERT_TRUE(pin_to_core_pmu(&pmu));
	for (size_t i = 0; i < ARRAY_SIZE(events); i++) {
		struct perf_event_attr attr = core_pmu_event(&pmu, events[i]);
		int samples = 0, fd;
		struct sample s;

		attr.sample_period = ROUNDS * per_round[i] / 50;
		attr.exclude_kernel = 1;
		fd = event_open(&attr, 0, -1, -1);
		ASSERT_EQ(0, ring_map(&ring, fd, 1));
		loop(ROUNDS);
		event_disable(fd);
		while (ring_next_sample(&ring, &attr, &s))
			samples++;
		EXPECT_EQ(50, samples);
	}
}

TEST_HARNESS_MAIN
