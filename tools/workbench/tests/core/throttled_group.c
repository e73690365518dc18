// SPDX-License-Identifier: GPL-2.0
/* Two events of a group overflow together and are throttled. The kernel must not warn. */
#include <sys/klog.h>

#include "../kselftest.h"
#include "perf_test_pmu.h"

#define MAX_RATE	"/proc/sys/kernel/perf_event_max_sample_rate"
#define MAX_PERCENT	"/proc/sys/kernel/perf_cpu_time_max_percent"

/* The rate can be set only while the kernel may adjust it. */
static void set_rate(long long rate)
{
	if (write_number(25, MAX_PERCENT) || write_number(rate, MAX_RATE) ||
	    write_number(0, MAX_PERCENT))
		ksft_exit_fail_msg("cannot set the sampling limit\n");
}

int main(void)
{
	struct perf_event_attr attr = {
		.type = PERF_TYPE_HARDWARE, .config = PERF_COUNT_HW_INSTRUCTIONS,
		.sample_period = 3001, .exclude_kernel = 1, .disabled = 1,
	};
	int leader = event_open(&attr, 0, -1, -1);
	static char log[1 << 18];
	long long rate;

	ksft_print_header();
	ksft_set_plan(1);
	attr.disabled = 0;
	if (event_open(&attr, 0, -1, leader) < 0 || read_number(&rate, MAX_RATE))
		ksft_exit_fail_msg("no group\n");

	set_rate(500);
	event_enable(leader);
	for (int i = 0; i < 5000000; i++)
		asm volatile("");
	event_disable(leader);
	set_rate(rate);

	ksft_test_result(klogctl(3, log, sizeof(log) - 1) > 0 && !strstr(log, "inactive PMCs"),
			 "no warning\n");
	ksft_finished();
}
