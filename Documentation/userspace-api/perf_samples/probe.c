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

#define ATTR(...)	((struct perf_event_attr){ __VA_ARGS__ })
#define DUMMY(...)	ATTR(.type = PERF_TYPE_SOFTWARE, .config = PERF_COUNT_SW_DUMMY, __VA_ARGS__)
#define CYCLES(...)	ATTR(.type = PERF_TYPE_HARDWARE, .sample_period = 1000000, __VA_ARGS__)
#define BRANCHES(more)	CYCLES(.sample_type = PERF_SAMPLE_BRANCH_STACK, .branch_sample_type = \
			       PERF_SAMPLE_BRANCH_USER | PERF_SAMPLE_BRANCH_ANY | (more))

int main(void)
{
	probe("TGID", DUMMY(), DUMMY(.sample_type = PERF_SAMPLE_TGID));
	probe("TASK_ID", DUMMY(), DUMMY(.sample_type = PERF_SAMPLE_TASK_ID));
	probe("SIMD_FLAGS", DUMMY(), DUMMY(.sample_type = PERF_SAMPLE_SIMD_FLAGS));
	probe("SIMD_OP", DUMMY(), DUMMY(.sample_type = PERF_SAMPLE_SIMD_OP));
	probe("TAG", DUMMY(), DUMMY(.sample_type = PERF_SAMPLE_TAG));
	probe("clock_records", DUMMY(),
	      DUMMY(.use_clockid = 1, .clockid = CLOCK_MONOTONIC, .clock_records = 1));
	/* Every kernel takes this clock for a software event. */
	probe("wall clocks", CYCLES(), CYCLES(.use_clockid = 1, .clockid = CLOCK_REALTIME));
	/* Without PERF_SAMPLE_BRANCH_STACK, no kernel looks at the bit. */
	probe("CYCLES_SUM", BRANCHES(0), BRANCHES(PERF_SAMPLE_BRANCH_CYCLES_SUM));
	return 0;
}
