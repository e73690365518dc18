// SPDX-License-Identifier: GPL-2.0
/*
 * The cycles in BRBE's records, with and without PERF_SAMPLE_BRANCH_CYCLES_SUM.
 * Expected values are a block's share of a loop, times what the cycle counter
 * measures for the whole loop.
 */
#define _GNU_SOURCE

#include "../kselftest_harness.h"
#include "perf_test_pmu.h"

#define SUM		PERF_SAMPLE_BRANCH_CYCLES_SUM
#define USER		PERF_SAMPLE_BRANCH_USER
#define ANY		PERF_SAMPLE_BRANCH_ANY
#define CALL		PERF_SAMPLE_BRANCH_CALL
#define ROUNDS		20000
#define TOLERANCE	0.1

/*
 * Blocks of 1, 2, 3 and 4 units end in a jump, a call, a return and the loop's
 * branch. With @syscall, the call's block has a getpid() in its middle.
 */
ASM_FUNCTION(blocks, long rounds, long syscall);
ASM_LABEL(at_call);
asm(".pushsection .text\n"
	".macro units n; .rept 100 * \\n; add x3, x3, x3; .endr; .endm\n"
	"blocks: mov x4, x30; mov x5, x0; mov x8, #172\n"
	"0: units 1; b 1f\n"
	"1: units 1; cbnz x1, 4f\n"
	"2: units 1\n"
	".globl at_call; at_call: bl 3f\n"
	"units 4; subs x5, x5, #1; b.ne 0b; ret x4\n"
	"3: units 3; ret\n"
	"4: svc #0; b 2b\n"
	".popsection");

FIXTURE(brbe) {
	struct core_pmu pmu;
	double unit;
};

FIXTURE_SETUP(brbe)
{
	struct perf_event_attr attr;
	int fd;

	if (!pin_to_core_pmu(&self->pmu) || !core_pmu_times_branches(&self->pmu))
		SKIP(return, "no BRBE");
	attr = core_pmu_event(&self->pmu, PERF_COUNT_HW_CPU_CYCLES);
	attr.exclude_kernel = 1;
	fd = event_open(&attr, 0, -1, -1);
	blocks(ROUNDS, 0);
	self->unit = (double)event_count(fd) / ROUNDS / 10;
	close(fd);
}

FIXTURE_TEARDOWN(brbe)
{
}

/*
 * Whether most calls have so many units under @filter. Beside it, a second
 * event has the hardware record what @others asks for.
 */
static void expect_units(struct __test_metadata *_metadata, FIXTURE_DATA(brbe) * self,
			 __u64 filter, __u64 others, bool syscall, int units)
{
	struct perf_event_attr attr = core_pmu_event(&self->pmu, PERF_COUNT_HW_CPU_CYCLES);
	int calls = 0, right = 0, last = -1, fd, other;
	double expected = self->unit * units;
	static struct ring ring;
	struct sample s;

	attr.sample_type = PERF_SAMPLE_BRANCH_STACK;
	attr.exclude_kernel = 1;
	attr.sample_period = 1 << 30;
	attr.branch_sample_type = others;
	other = event_open(&attr, 0, -1, -1);
	if (other == -EACCES)
		SKIP(return, "kernel branches need CAP_PERFMON");
	attr.sample_period = 1000003;
	attr.branch_sample_type = filter;
	fd = event_open(&attr, 0, -1, -1);
	ASSERT_LE(0, other);
	ASSERT_LE(0, fd);
	ASSERT_EQ(0, ring_map(&ring, fd, 64));

	blocks(ROUNDS, syscall);
	event_disable(fd);
	while (ring_next_sample(&ring, &attr, &s)) {
		for (__u64 i = 0; i + 1 < s.nr_branches; i++) {
			if (s.branches[i].from != (__u64)at_call)
				continue;
			last = s.branches[i].cycles;
			calls++;
			right += last >= expected * (1 - TOLERANCE) &&
				 last <= expected * (1 + TOLERANCE);
		}
	}
	EXPECT_TRUE(calls >= 10 && right >= calls * 9 / 10)
		TH_LOG("%d of %d have %.0f cycles; the last has %d", right, calls, expected, last);
}

TEST_F(brbe, stock_cycles_of_a_block)
{
	expect_units(_metadata, self, USER | ANY, USER | ANY, false, 2);
}

TEST_F(brbe, stock_hardware_filter_keeps_the_time)
{
	expect_units(_metadata, self, USER | CALL, USER | CALL, false, 10);
}

TEST_F(brbe, stock_software_filter_loses_it)
{
	expect_units(_metadata, self, USER | CALL, USER | ANY, false, 2);
}

TEST_F(brbe, sum_gives_it_back)
{
	expect_units(_metadata, self, USER | CALL | SUM, USER | ANY, false, 10);
}

TEST_F(brbe, disabled_level_makes_it_unknown)
{
	expect_units(_metadata, self, USER | CALL | SUM, USER | ANY, true, 0);
}

TEST_F(brbe, hidden_level_makes_it_unknown)
{
	expect_units(_metadata, self, USER | CALL | SUM,
		     USER | PERF_SAMPLE_BRANCH_KERNEL | PERF_SAMPLE_BRANCH_ANY_RETURN, true, 0);
}

TEST_HARNESS_MAIN
