// SPDX-License-Identifier: GPL-2.0
/* The LBR call stack of tasks that inherit an event and take turns on a CPU. */
#define _GNU_SOURCE

#include <signal.h>

#include "../kselftest_harness.h"
#include "perf_test_pmu.h"
#include "perf_test_task.h"

#define DEPTH	10
/* Calls within libc and the helpers. */
#define SLACK	6
#define TURNS	20

/* Saves a deeper stack than the next one that is saved. */
static __own_frame void nap(int depth)
{
	if (depth)
		nap(depth - 1);
	else
		usleep(100);
	asm volatile("");
}

static __own_frame void descend(int depth)
{
	if (depth) {
		descend(depth - 1);
		/* No tail call. */
		asm volatile("");
		return;
	}
	for (int turn = 0; turn < TURNS; turn++) {
		/*
		 * A relative takes over the context. It has its own stack
		 * saved and restored, and exits without saving it again.
		 */
		pid_t relative = fork();

		if (relative < 0)
			_exit(1);
		if (!relative) {
			raise(SIGSTOP);
			_exit(0);
		}
		waitpid(relative, NULL, WUNTRACED);
		kill(relative, SIGCONT);
		wait_exit(relative);
		spin_ns(2000000);
		nap(SLACK);
	}
}

TEST(survives_switches_between_relatives)
{
	int samples = 0, whole = 0, fd;
	struct perf_event_attr attr;
	static struct ring ring;
	struct core_pmu pmu;
	struct sample s;
	pid_t child;

	if (!pin_to_core_pmu(&pmu))
		SKIP(return, "no core PMU");
	attr = core_pmu_event(&pmu, PERF_COUNT_HW_CPU_CYCLES);
	attr.sample_period = 500009;
	attr.sample_type = PERF_SAMPLE_TID | PERF_SAMPLE_BRANCH_STACK;
	attr.branch_sample_type = PERF_SAMPLE_BRANCH_USER | PERF_SAMPLE_BRANCH_CALL_STACK;
	attr.exclude_kernel = 1;
	attr.inherit = 1;
	fd = event_open(&attr, 0, pmu.cpu, -1);
	if (fd < 0)
		SKIP(return, "no LBR call stack");
	ASSERT_EQ(0, ring_map(&ring, fd, 128));

	/* The parent goes to sleep, and the child takes over its context. */
	child = fork();
	if (!child) {
		descend(DEPTH);
		_exit(0);
	}
	ASSERT_EQ(0, wait_exit(child));

	while (ring_next_sample(&ring, &attr, &s)) {
		if (s.pid != child)
			continue;
		samples++;
		whole += s.nr_branches > DEPTH && s.nr_branches <= DEPTH + SLACK;
	}
	ASSERT_GE(samples, TURNS);
	EXPECT_GE(whole, samples * 9 / 10);
}

TEST_HARNESS_MAIN
