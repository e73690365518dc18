// SPDX-License-Identifier: GPL-2.0
#include <errno.h>
#include <stdio.h>
#include <sys/syscall.h>
#include <unistd.h>

#include <linux/perf_event.h>
#include <perf/explain.h>

int main(void)
{
	struct perf_event_attr attr = {
		.size = sizeof(attr),
		.type = PERF_TYPE_SOFTWARE,
		.config = PERF_COUNT_SW_CPU_CLOCK,
		.freq = 1,
		.sample_freq = 1000000000,
		.exclude_kernel = 1,
	};
	char why[1024];

	if (syscall(SYS_perf_event_open, &attr, 0, -1, -1, 0) < 0) {
		perf_event_open__explain(&attr, 0, -1, -1, 0, errno, why, sizeof(why));
		fputs(why, stdout);
	}
	return 0;
}
