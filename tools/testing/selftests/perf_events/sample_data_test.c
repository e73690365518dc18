// SPDX-License-Identifier: GPL-2.0
/* A sample is not changed by another record that is written from the same data. */
#include "../kselftest_harness.h"
#include "perf_test_clock.h"
#include "perf_test_task.h"

/* The NMI-safe readers may be this far off across a timekeeping update. */
#define SLACK_NS	1000
#define NR_FAULTS	1000

static struct ring ring;

TEST(software_events_on_one_fault_keep_their_own_clocks)
{
	const clockid_t ids[] = { CLOCK_MONOTONIC, CLOCK_REALTIME };
	static struct ring rings[2];
	struct perf_event_attr attr;
	__u64 before[2];
	struct sample s;

	for (int i = 0; i < 2; i++) {
		before[i] = clock_ns(ids[i]);
		attr = clock_attr(PERF_TYPE_SOFTWARE, PERF_COUNT_SW_PAGE_FAULTS, ids[i]);
		attr.sample_period = 1;
		ASSERT_EQ(0, ring_map(&rings[i], event_open(&attr, 0, -1, -1), 16));
	}
	*(char *)mmap(NULL, 1, PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0) = 1;

	for (int i = 0; i < 2; i++) {
		ASSERT_TRUE(ring_next_sample(&rings[i], &attr, &s));
		do {
			EXPECT_LE(before[i] - SLACK_NS, s.time);
			EXPECT_GE(clock_ns(ids[i]) + SLACK_NS, s.time);
		} while (ring_next_sample(&rings[i], &attr, &s));
	}
}

/* Returns the number of the first check that fails. */
static int overrun_in_child(const struct perf_event_attr *attr, int fd)
{
	struct sample before, after;

	if (ring_map(&ring, fd, 1))
		return 1;
	for (int n = 0; n < NR_FAULTS; n++)
		fault_on_mark(0);
	if (!ring_next_sample(&ring, attr, &before) || before.stream_id == before.id)
		return 2;
	while (!ring.lost) {
		if (!ring_next_sample(&ring, attr, &after))
			fault_on_mark(0);
	}
	return after.stream_id == before.stream_id && after.id == before.id ? 0 : 3;
}

TEST(sample_after_a_loss_keeps_its_stream_id)
{
	/* With PERF_SAMPLE_READ, parent and child never swap their events. */
	struct perf_event_attr attr = fault_attr(PERF_SAMPLE_TID | PERF_SAMPLE_ID |
						 PERF_SAMPLE_STREAM_ID | PERF_SAMPLE_READ);
	int fd, cpu = allowed_cpu(0);
	pid_t pid;

	ASSERT_TRUE(marks_init());
	ASSERT_EQ(0, pin_to_cpu(cpu));
	attr.inherit = 1;
	attr.sample_id_all = 1;
	attr.disabled = 1;
	fd = event_open(&attr, 0, cpu, -1);
	ASSERT_LE(0, fd);
	pid = fork();
	if (!pid) {
		/* Once the parent sleeps, all faults are the child's. */
		usleep(50000);
		_exit(event_enable(fd) ?: overrun_in_child(&attr, fd));
	}
	EXPECT_EQ(0, wait_exit(pid));
}

TEST_HARNESS_MAIN
