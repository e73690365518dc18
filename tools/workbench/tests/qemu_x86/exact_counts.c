// SPDX-License-Identifier: GPL-2.0
/*
 * Under QEMU, each vCPU's user-mode counts are exact while another vCPU runs,
 * and across interrupts and PMIs. Hardware makes no such promise.
 */
#include "../kselftest_harness.h"
#include "perf_test_pmu.h"

#define LOOPS	1000000UL

FIXTURE(exact) {};

FIXTURE_VARIANT(exact) {
	__u64 config;
	__u64 per_loop;
};

FIXTURE_VARIANT_ADD(exact, instructions) { PERF_COUNT_HW_INSTRUCTIONS, 4 };
FIXTURE_VARIANT_ADD(exact, branches) { PERF_COUNT_HW_BRANCH_INSTRUCTIONS, 1 };

FIXTURE_SETUP(exact) {}
FIXTURE_TEARDOWN(exact) {}

/* One copy, so that every call has the same overhead. */
static __u64 __attribute__((noipa)) measure(int fd, unsigned long loops)
{
	__u64 before = event_count(fd);

	asm volatile("1: nop; nop; sub $1, %0; jnz 1b" : "+r"(loops) : : "cc");
	return event_count(fd) - before;
}

TEST_F(exact, on_two_cpus_at_once)
{
	struct perf_event_attr attr = {
		.config = variant->config,
		.sample_period = 100003,
		.exclude_kernel = 1,
	};
	pid_t child = fork();
	unsigned long loops = child ? LOOPS : 2 * LOOPS;
	__u64 overhead;
	int fd;

	ASSERT_GE(child, 0);
	ASSERT_EQ(pin_to_cpu(allowed_cpu(!child)), 0);
	if (pmu_covers("cpu_atom", sched_getcpu()))
		attr.config |= (__u64)pmu_type("cpu_atom") << PERF_PMU_TYPE_SHIFT;
	fd = event_open(&attr, 0, -1, -1);
	ASSERT_GE(fd, 0);

	overhead = measure(fd, 1) - variant->per_loop;
	for (int i = 0; i < 10; i++)
		ASSERT_EQ(measure(fd, loops) - overhead, loops * variant->per_loop);

	if (!child)
		_exit(0);
	EXPECT_EQ(wait_exit(child), 0);
}

TEST_HARNESS_MAIN
