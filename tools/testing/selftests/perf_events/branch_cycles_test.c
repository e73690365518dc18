// SPDX-License-Identifier: GPL-2.0
/*
 * Opening events with PERF_SAMPLE_BRANCH_CYCLES_SUM, and caps/branch_cycles,
 * on PMUs with and without branch cycles.
 */
#define _GNU_SOURCE

#include "../kselftest_harness.h"
#include "perf_test_pmu.h"

#define SUM	PERF_SAMPLE_BRANCH_CYCLES_SUM
#define USER	PERF_SAMPLE_BRANCH_USER
#define ANY	PERF_SAMPLE_BRANCH_ANY

static const struct perf_event_attr cpu_clock = {
	.type = PERF_TYPE_SOFTWARE,
	.config = PERF_COUNT_SW_CPU_CLOCK,
};

static int branch_errno(struct perf_event_attr attr, __u64 branch_sample_type)
{
	attr.sample_period = 1000003;
	attr.sample_type = PERF_SAMPLE_BRANCH_STACK;
	attr.branch_sample_type = branch_sample_type;
	attr.exclude_kernel = 1;
	attr.disabled = 1;
	return event_errno(&attr);
}

TEST(invalid_comes_before_unsupported)
{
	EXPECT_EQ(EOPNOTSUPP, branch_errno(cpu_clock, USER | ANY | SUM));

	EXPECT_EQ(EINVAL, branch_errno(cpu_clock, USER | SUM));
	EXPECT_EQ(EINVAL, branch_errno(cpu_clock, USER | ANY | SUM | PERF_SAMPLE_BRANCH_NO_CYCLES));
	EXPECT_EQ(EINVAL, branch_errno(cpu_clock, USER | SUM | PERF_SAMPLE_BRANCH_CALL_STACK));
}

TEST(stock_other_bits_stay_invalid)
{
	for (int bit = PERF_SAMPLE_BRANCH_MAX_SHIFT; bit < 64; bit++) {
		if (1ULL << bit == SUM)
			continue;
		EXPECT_EQ(EINVAL, branch_errno(cpu_clock, USER | ANY | 1ULL << bit))
			TH_LOG("bit %d", bit);
	}
}

TEST(stock_ignored_without_branch_stack)
{
	struct perf_event_attr attr = cpu_clock;

	attr.exclude_kernel = 1;
	attr.branch_sample_type = SUM;
	EXPECT_EQ(0, event_errno(&attr));
}

TEST(capability_matches_samples)
{
	struct perf_event_attr cycles;
	struct core_pmu pmu;
	char line[PMU_LINE];

	if (!pin_to_core_pmu(&pmu))
		SKIP(return, "no core PMU");
	cycles = core_pmu_event(&pmu, PERF_COUNT_HW_CPU_CYCLES);

	if (core_pmu_times_branches(&pmu)) {
		ASSERT_TRUE(pmu_read(pmu.name, "caps", "branch_cycles", line));
		EXPECT_STREQ("1", line);
		EXPECT_EQ(0, branch_errno(cycles, USER | ANY | SUM));
		EXPECT_EQ(0, branch_errno(cycles, USER | ANY | SUM | PERF_SAMPLE_BRANCH_NO_FLAGS));
	} else {
		EXPECT_FALSE(pmu_has(pmu.name, "caps", "branch_cycles"));
		EXPECT_EQ(EOPNOTSUPP, branch_errno(cycles, USER | ANY | SUM));
	}
}

TEST_HARNESS_MAIN
