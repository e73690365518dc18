// SPDX-License-Identifier: GPL-2.0
/* A CPU-wide event still saves the LBR call stack of a task that has become setuid. */
#include "../kselftest.h"
#include "perf_test_pmu.h"
#include "perf_test_task.h"

#define DEPTH	10
#define TURNS	20

static __own_frame void descend(int depth)
{
	if (depth)
		descend(depth - 1);
	for (int turn = 0; !depth && turn < TURNS; turn++) {
		usleep(20000);
		spin_ns(10000000);
	}
	/* No tail call. */
	asm volatile("");
}

int main(int argc, char **argv)
{
	struct perf_event_attr attr = {
		.type = PERF_TYPE_HARDWARE,
		.config = PERF_COUNT_HW_CPU_CYCLES,
		.sample_period = 500009,
		.sample_type = PERF_SAMPLE_TID | PERF_SAMPLE_BRANCH_STACK,
		.branch_sample_type = PERF_SAMPLE_BRANCH_USER | PERF_SAMPLE_BRANCH_CALL_STACK,
		.exclude_kernel = 1,
	};
	int samples = 0, whole = 0, fd;
	static struct ring ring;
	struct sample s;
	pid_t child;

	if (argc > 1) {
		descend(DEPTH);
		return 0;
	}
	ksft_print_header();
	ksft_set_plan(1);
	fd = event_open(&attr, -1, 0, -1);
	if (fd < 0 || pin_to_cpu(0) || ring_map(&ring, fd, 128))
		ksft_exit_fail_msg("no LBR call stack on CPU 0\n");

	child = fork();
	if (!child)
		_exit(setreuid(NOBODY, 0) ?: execl(argv[0], argv[0], "child", NULL));
	if (wait_exit(child))
		ksft_exit_fail_msg("the child failed\n");

	while (ring_next_sample(&ring, &attr, &s)) {
		samples += s.pid == child;
		whole += s.pid == child && s.nr_branches > DEPTH;
	}
	ksft_print_msg("%d of %d stacks are whole\n", whole, samples);
	ksft_test_result(whole > samples / 2, "the stack outlasts each sleep\n");
	ksft_finished();
}
