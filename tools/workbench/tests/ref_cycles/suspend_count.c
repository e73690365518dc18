// SPDX-License-Identifier: GPL-2.0
/* A suspend to RAM resets the boot CPU's counters. Its events must not notice. */
#include "../kselftest.h"
#include "perf_test_pmu.h"

#define SPIN_NS		50000000
/* Every model's clocks lie between these. */
#define MIN_GHZ		0.1
#define MAX_GHZ		10
#define MSR_MPERF	2

static const char * const names[] = { "cycles", "mperf" };

static bool is_plausible(__u64 count, __u64 at_least_ns, __u64 at_most_ns)
{
	ksft_print_msg("%llu in %llu to %llu ns\n", count, at_least_ns, at_most_ns);
	return count >= MIN_GHZ * at_least_ns && count <= MAX_GHZ * at_most_ns;
}

int main(void)
{
	struct perf_event_attr attrs[] = {
		{ .type = PERF_TYPE_HARDWARE, .config = PERF_COUNT_HW_CPU_CYCLES },
		{ .type = pmu_type("msr"), .config = MSR_MPERF },
	};
	__u64 start = clock_ns(CLOCK_MONOTONIC);
	int fds[ARRAY_SIZE(attrs)];

	ksft_print_header();
	ksft_set_plan(ARRAY_SIZE(attrs));
	for (size_t i = 0; i < ARRAY_SIZE(attrs); i++) {
		fds[i] = event_open(&attrs[i], -1, 0, -1);
		if (fds[i] < 0)
			ksft_exit_fail_msg("%s: %s\n", names[i], strerror(-fds[i]));
	}
	if (pin_to_cpu(0))
		ksft_exit_fail_perror("CPU 0");
	spin_ns(SPIN_NS);
	if (system("suspend-guest"))
		ksft_exit_fail_msg("no suspend\n");

	for (size_t i = 0; i < ARRAY_SIZE(attrs); i++) {
		__u64 resumed = clock_ns(CLOCK_MONOTONIC), across = event_count(fds[i]), after, now;

		spin_ns(SPIN_NS);
		after = event_count(fds[i]) - across;
		now = clock_ns(CLOCK_MONOTONIC);
		ksft_test_result(is_plausible(across, SPIN_NS, now - start) &&
				 is_plausible(after, SPIN_NS, now - resumed),
				 "%s neither jumps nor stops\n", names[i]);
	}
	ksft_finished();
}
