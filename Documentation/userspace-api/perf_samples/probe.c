// SPDX-License-Identifier: GPL-2.0
/* Ask the running kernel which of these features it has. This takes no privilege. */
#include <errno.h>
#include <stdio.h>
#include <string.h>
#include <sys/syscall.h>
#include <time.h>
#include <unistd.h>

#include <linux/perf_event.h>

static int try_open(struct perf_event_attr attr)
{
	int fd;

	attr.size = sizeof(attr);
	attr.disabled = 1;
	attr.exclude_kernel = 1;
	fd = syscall(__NR_perf_event_open, &attr, 0, -1, -1, 0);
	return fd < 0 ? errno : close(fd);
}

/* Only if the event opens without the feature does a refusal mean anything. */
static void probe(const char *name, struct perf_event_attr without, struct perf_event_attr with)
{
	int err = try_open(without);

	if (err)
		printf("%s: unknown (%s)\n", name, strerror(err));
	else
		printf("%s: %s\n", name, try_open(with) ? "no" : "yes");
}

#define PROBE(name, base, ...) \
	probe(name, (struct perf_event_attr){ base }, (struct perf_event_attr){ base, __VA_ARGS__ })

#define DUMMY		.type = PERF_TYPE_SOFTWARE, .config = PERF_COUNT_SW_DUMMY
#define CYCLES		.type = PERF_TYPE_HARDWARE, .sample_period = 1000000
#define BRANCHES(more)	((struct perf_event_attr){ CYCLES, .sample_type = PERF_SAMPLE_BRANCH_STACK, \
			 .branch_sample_type = PERF_SAMPLE_BRANCH_ANY | (more) })

int main(void)
{
	PROBE("TGID", DUMMY, .sample_type = PERF_SAMPLE_TGID);
	PROBE("TASK_ID", DUMMY, .sample_type = PERF_SAMPLE_TASK_ID);
	PROBE("SIMD_FLAGS", DUMMY, .sample_type = PERF_SAMPLE_SIMD_FLAGS);
	PROBE("SIMD_OP", DUMMY, .sample_type = PERF_SAMPLE_SIMD_OP);
	PROBE("clock_records", DUMMY, .use_clockid = 1, .clockid = CLOCK_MONOTONIC,
	      .clock_records = 1);
	/* Every kernel takes this clock for a software event. */
	PROBE("wall clocks", CYCLES, .use_clockid = 1, .clockid = CLOCK_REALTIME);
	/* Without PERF_SAMPLE_BRANCH_STACK, no kernel looks at the bit. */
	probe("CYCLES_SUM", BRANCHES(0), BRANCHES(PERF_SAMPLE_BRANCH_CYCLES_SUM));
	return 0;
}
