// SPDX-License-Identifier: GPL-2.0
/*
 * spe_sample_0 holds records back, but counts, ioctls and wakeups behave as if
 * it did not. The number of instructions that have run says what is due.
 */
#include <poll.h>

#include "../kselftest_harness.h"
#include "perf_test_spe.h"

/* The header, the ip and the address. */
#define SAMPLE_SIZE	24
/* The documented delay, and the time to notice its end. */
#define DELAY_NS	(2000000 + 500000)

SPE_LOOP(no_load, "", "nop", "");

static struct ring ring, other_ring;
static long phases[3];

FIXTURE(spe) {
	struct perf_event_attr attr;
	int fd;
};

FIXTURE_SETUP(spe)
{
	if (!have_spe())
		SKIP(return, "no Statistical Profiling Extension");
	self->attr = spe_attr(0, PERF_SAMPLE_ADDR);
	self->attr.sample_period = SPE_SLOW_PERIOD;
}

FIXTURE_TEARDOWN(spe)
{
	ring_unmap(&ring);
	ring_unmap(&other_ring);
}

static void start(struct __test_metadata *_metadata, FIXTURE_DATA(spe) * self)
{
	self->fd = spe_open(&self->attr, 0, -1, &ring, 16);
	ASSERT_LE(0, self->fd);
	ASSERT_EQ(0, event_enable(self->fd));
}

/* A third of the samples are loads from the phase. */
static void run(int periods, int phase)
{
	load(periods * (SPE_SLOW_PERIOD + 1L) / SPE_LOOP_INSNS, &phases[phase]);
}

static void count_loads(struct ring *from, struct perf_event_attr *attr, int *loads)
{
	struct sample s;

	while (ring_next_sample(from, attr, &s))
		if (sample_at(&s, load_ip))
			loads[(long *)s.addr - phases]++;
}

#define EXPECT_ABOUT(want, seen) do {		\
	long __due = (want), __got = (seen);	\
						\
	EXPECT_LE(__due - 1, __got);		\
	EXPECT_GE(__due + 1, __got);		\
} while (0)

TEST_F(spe, read_while_enabled)
{
	start(_metadata, self);
	run(40, 0);
	EXPECT_ABOUT(40, event_count(self->fd) / SPE_SLOW_PERIOD);
}

TEST_F(spe, reset)
{
	start(_metadata, self);
	run(40, 0);
	ASSERT_EQ(0, ioctl(self->fd, PERF_EVENT_IOC_RESET, 0));
	run(7, 0);
	ASSERT_EQ(0, event_disable(self->fd));
	EXPECT_ABOUT(7, event_count(self->fd) / SPE_SLOW_PERIOD);
}

TEST_F(spe, pause_output)
{
	int loads[3] = {};

	start(_metadata, self);
	run(30, 0);
	ASSERT_EQ(0, ioctl(self->fd, PERF_EVENT_IOC_PAUSE_OUTPUT, 1));
	run(60, 1);
	ASSERT_EQ(0, ioctl(self->fd, PERF_EVENT_IOC_PAUSE_OUTPUT, 0));
	run(15, 2);
	ASSERT_EQ(0, event_disable(self->fd));

	count_loads(&ring, &self->attr, loads);
	EXPECT_ABOUT(10, loads[0]);
	EXPECT_EQ(0, loads[1]);
	EXPECT_ABOUT(5, loads[2]);
	EXPECT_ABOUT(60, ring.lost);
}

TEST_F(spe, refresh_while_enabled)
{
	int loads[3] = {};

	start(_metadata, self);
	run(30, 0);
	ASSERT_EQ(0, ioctl(self->fd, PERF_EVENT_IOC_REFRESH, 12));
	run(30, 1);

	count_loads(&ring, &self->attr, loads);
	EXPECT_ABOUT(10, loads[0]);
	EXPECT_ABOUT(4, loads[1]);
	EXPECT_EQ(0, ring.lost_samples);
}

TEST_F(spe, set_output)
{
	struct perf_event_attr dummy = spe_dummy_attr();
	int first = spe_open(&dummy, 0, -1, &ring, 16);
	int second = spe_open(&dummy, 0, -1, &other_ring, 16);
	int fd = event_open(&self->attr, 0, -1, -1), loads[2][3] = {};

	ASSERT_TRUE(first >= 0 && second >= 0 && fd >= 0);
	ASSERT_EQ(0, event_enable(fd));
	run(15, 0);
	ASSERT_EQ(0, ioctl(fd, PERF_EVENT_IOC_SET_OUTPUT, first));
	run(15, 1);
	ASSERT_EQ(0, ioctl(fd, PERF_EVENT_IOC_SET_OUTPUT, second));
	run(15, 2);
	ASSERT_EQ(0, event_disable(fd));

	count_loads(&ring, &self->attr, loads[0]);
	count_loads(&other_ring, &self->attr, loads[1]);
	EXPECT_ABOUT(5, loads[0][1]);
	EXPECT_ABOUT(5, loads[1][2]);
	EXPECT_EQ(0, loads[0][0] + loads[0][2] + loads[1][0] + loads[1][1]);
}

/* A wakeup comes with every @samples'th sample, not with a later one. */
static void check_wakeups(struct __test_metadata *_metadata, int fd, int samples)
{
	struct pollfd ready = { .fd = fd, .events = POLLIN };

	run(1, 0);
	for (int i = 0; i < 10; i++) {
		run(samples - 3, 0);
		EXPECT_EQ(0, poll(&ready, 1, 0));
		run(3, 0);
		EXPECT_EQ(1, poll(&ready, 1, 0));
	}
}

TEST_F(spe, wakeup_watermark)
{
	self->attr.watermark = 1;
	self->attr.wakeup_watermark = 7 * SAMPLE_SIZE;
	start(_metadata, self);
	check_wakeups(_metadata, self->fd, 7);
}

TEST_F(spe, wakeup_watermark_backward)
{
	self->attr.write_backward = 1;
	self->attr.watermark = 1;
	self->attr.wakeup_watermark = 7 * SAMPLE_SIZE;
	start(_metadata, self);
	check_wakeups(_metadata, self->fd, 7);
}

TEST_F(spe, wakeup_events)
{
	self->attr.wakeup_events = 70;
	start(_metadata, self);
	check_wakeups(_metadata, self->fd, 70);
}

/* The records of a burst do not wait for more. */
TEST_F(spe, delay_is_bounded)
{
	self->attr.config = SPE_LOAD_FILTER;
	start(_metadata, self);
	for (int burst = 0; burst < 5; burst++) {
		int loads[3] = {};
		__u64 end;

		run(12, 0);
		end = clock_ns(CLOCK_MONOTONIC) + DELAY_NS;
		while (clock_ns(CLOCK_MONOTONIC) < end)
			no_load(10000, NULL);
		count_loads(&ring, &self->attr, loads);
		EXPECT_ABOUT(4, loads[0]);
	}
}

TEST_HARNESS_MAIN
