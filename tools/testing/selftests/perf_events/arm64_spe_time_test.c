// SPDX-License-Identifier: GPL-2.0
/*
 * An spe_sample has the time of its record, not of its delivery. The workload
 * goes through many short phases per delivery, and loads from the bracket of
 * clock_gettime() calls that each phase ran in.
 */
#include "../kselftest_harness.h"
#include "perf_test_clock.h"
#include "perf_test_spe.h"

/* For reading the counter and the clock one after the other. */
#define SLACK_NS	2000
#define PHASES		100

static struct ring ring;
static struct {
	__u64 before, after;
} brackets[PHASES];

FIXTURE(clocks) {
	struct perf_event_attr attr;
	long tick;
	bool tai;
};

FIXTURE_VARIANT(clocks) {
	clockid_t id;
	bool slew;
};

FIXTURE_VARIANT_ADD(clocks, monotonic) { CLOCK_MONOTONIC };
FIXTURE_VARIANT_ADD(clocks, monotonic_raw) { CLOCK_MONOTONIC_RAW };
FIXTURE_VARIANT_ADD(clocks, realtime) { CLOCK_REALTIME };
FIXTURE_VARIANT_ADD(clocks, boottime) { CLOCK_BOOTTIME };
FIXTURE_VARIANT_ADD(clocks, tai) { CLOCK_TAI };
FIXTURE_VARIANT_ADD(clocks, slewed) { CLOCK_MONOTONIC, true };

static int set_tick(long tick)
{
	struct timex set = { .modes = ADJ_TICK, .tick = tick };

	return adjtimex(&set) < 0 ? -errno : 0;
}

FIXTURE_SETUP(clocks)
{
	struct timex now = {};

	if (!have_spe())
		SKIP(return, "no Statistical Profiling Extension");
	if (variant->slew && !destructive_allowed())
		SKIP(return, NEEDS_DESTRUCTIVE);
	ASSERT_LE(0, adjtimex(&now));
	self->tick = now.tick;
	if (variant->slew && set_tick(now.tick * 92 / 100))
		SKIP(return, "may not slew the clock");
	self->tai = set_tai_apart();

	self->attr = spe_attr(SPE_LOAD_FILTER, PERF_SAMPLE_TIME | PERF_SAMPLE_ADDR);
	self->attr.use_clockid = 1;
	self->attr.clockid = variant->id;
	self->attr.sample_id_all = 1;
}

FIXTURE_TEARDOWN_PARENT(clocks)
{
	if (variant->slew)
		set_tick(self->tick);
	restore_tai(self->tai);
}

static void run_phases(struct __test_metadata *_metadata, int fd, clockid_t clock, int phases)
{
	ASSERT_EQ(0, event_enable(fd));
	for (int i = 0; i < phases; i++) {
		brackets[i].before = clock_ns(clock);
		load(spe_rounds(2), &brackets[i]);
		brackets[i].after = clock_ns(clock);
	}
	ASSERT_EQ(0, event_disable(fd));
}

/* Returns the number of samples that were checked. */
static int check_phases(struct __test_metadata *_metadata, struct perf_event_attr *attr)
{
	struct sample s;
	int seen = 0;

	while (ring_next_sample(&ring, attr, &s)) {
		__u64 i = (s.addr - (unsigned long)brackets) / sizeof(*brackets);

		if (!sample_at(&s, load_ip))
			continue;
		ASSERT_GT(PHASES, i);
		ASSERT_LE(brackets[i].before - SLACK_NS, s.time);
		ASSERT_GE(brackets[i].after + SLACK_NS, s.time);
		seen++;
	}
	return seen;
}

TEST_F(clocks, inside_brackets)
{
	int fd = spe_open(&self->attr, 0, -1, &ring, 16), seen = 0;

	ASSERT_LE(0, fd);
	for (int tries = 0; seen < 300 && tries < 100; tries++) {
		run_phases(_metadata, fd, variant->id, PHASES);
		seen += check_phases(_metadata, &self->attr);
	}
	EXPECT_LE(300, seen);
}

/* The loads from before a step are still held when it comes. */
TEST_F(clocks, across_a_step)
{
	int fd, seen = 0;

	if (!destructive_allowed())
		SKIP(return, NEEDS_DESTRUCTIVE);
	fd = spe_open(&self->attr, 0, -1, &ring, 16);
	ASSERT_LE(0, fd);

	for (int round = 0; round < 10; round++) {
		ASSERT_EQ(0, event_enable(fd));
		for (int i = 0; i < 4; i++) {
			brackets[i].before = clock_ns(variant->id);
			load(spe_rounds(5), &brackets[i]);
			brackets[i].after = clock_ns(variant->id);
			ASSERT_TRUE(step_clock(i % 2 ? -100 : 100));
		}
		ASSERT_EQ(0, event_disable(fd));
		seen += check_phases(_metadata, &self->attr);
	}
	EXPECT_LE(100, seen);
}

/* The sample that brings a PERF_RECORD_LOST with it keeps its time. */
TEST_F(clocks, after_lost_record)
{
	int fd = spe_open(&self->attr, 0, -1, &ring, 1), seen = 0;

	ASSERT_LE(0, fd);
	for (int tries = 0; (!ring.lost || seen < 30) && tries < 100; tries++) {
		for (int i = 0; i < getpagesize() / 4096; i++)
			run_phases(_metadata, fd, variant->id, PHASES);
		while (ring_next(&ring))
			;
		run_phases(_metadata, fd, variant->id, 20);
		seen = check_phases(_metadata, &self->attr);
	}
	EXPECT_LT(0, ring.lost);
	/* Of the 40 in 20 phases. */
	EXPECT_LE(30, seen);
}

/* A reader could not line an AUX trace up with a clock that jumps. */
TEST_F(clocks, aux_trace_has_no_wall_clock)
{
	bool wall = variant->id != CLOCK_MONOTONIC && variant->id != CLOCK_MONOTONIC_RAW;

	ASSERT_EQ(0, event_errno(&self->attr));
	self->attr.type = pmu_type("arm_spe_0");
	EXPECT_EQ(wall ? EINVAL : 0, event_errno(&self->attr));
}

TEST_HARNESS_MAIN
