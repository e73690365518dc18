// SPDX-License-Identifier: GPL-2.0
/* A sample's time lies between two clock_gettime() calls, on every kind of PMU. */
#include <fcntl.h>
#include <linux/hw_breakpoint.h>

#include "../kselftest_harness.h"
#include "perf_test_clock.h"
#include "perf_test_pmu.h"

/* The NMI-safe readers may be this far off across a timekeeping update. */
#define SLACK_NS	1000
#define NR_SAMPLES	20

static struct ring ring;
static long watched;

static void check_brackets(struct __test_metadata *_metadata, struct perf_event_attr *attr,
			   int fd, __u64 offset)
{
	struct sample s;
	int nr = 0;

	ASSERT_LE(0, fd);
	if (!ring.page)
		ASSERT_EQ(0, ring_map(&ring, fd, 16));
	for (int tries = 0; nr < NR_SAMPLES && tries < 2000; tries++) {
		__u64 before, after;

		ASSERT_EQ(0, event_disable(fd));
		while (ring_next(&ring))
			;
		before = clock_ns(attr->clockid) - offset;
		ASSERT_EQ(0, event_enable(fd));
		__atomic_store_n(&watched, tries, __ATOMIC_RELAXED);
		spin_ns(2000000);
		ASSERT_EQ(0, event_disable(fd));
		after = clock_ns(attr->clockid) - offset;

		for (; ring_next_sample(&ring, attr, &s); nr++) {
			ASSERT_LE(before - SLACK_NS, s.time);
			ASSERT_GE(after + SLACK_NS, s.time);
		}
	}
	EXPECT_LE(NR_SAMPLES, nr);
}

static struct perf_event_attr cpu_clock_attr(clockid_t clock)
{
	return clock_attr(PERF_TYPE_SOFTWARE, PERF_COUNT_SW_CPU_CLOCK, clock);
}

FIXTURE(clocks) {
	bool tai_set;
};

FIXTURE_VARIANT(clocks) {
	clockid_t id;
};

FIXTURE_VARIANT_ADD(clocks, stock_monotonic) { CLOCK_MONOTONIC };
FIXTURE_VARIANT_ADD(clocks, stock_monotonic_raw) { CLOCK_MONOTONIC_RAW };
FIXTURE_VARIANT_ADD(clocks, realtime) { CLOCK_REALTIME };
FIXTURE_VARIANT_ADD(clocks, boottime) { CLOCK_BOOTTIME };
FIXTURE_VARIANT_ADD(clocks, tai) { CLOCK_TAI };

FIXTURE_SETUP(clocks)
{
	self->tai_set = set_tai_apart();
}

FIXTURE_TEARDOWN_PARENT(clocks)
{
	restore_tai(self->tai_set);
}

TEST_F(clocks, stock_software)
{
	struct perf_event_attr attr = cpu_clock_attr(variant->id);

	check_brackets(_metadata, &attr, event_open(&attr, 0, -1, -1), 0);
}

TEST_F(clocks, unprivileged_cycles)
{
	struct perf_event_attr attr = cycles_attr(variant->id);

	ASSERT_EQ(0, become_nobody());
	if (!can_sample_cycles())
		SKIP(return, "no cycles event");
	stay_with_event(&attr);
	check_brackets(_metadata, &attr, event_open(&attr, 0, -1, -1), 0);
}

TEST_F(clocks, breakpoint)
{
	struct perf_event_attr attr = clock_attr(PERF_TYPE_BREAKPOINT, 0, CLOCK_MONOTONIC);

	attr.sample_period = 1;
	attr.bp_type = HW_BREAKPOINT_W;
	attr.bp_addr = (unsigned long)&watched;
	attr.bp_len = sizeof(watched);
	if (event_errno(&attr))
		SKIP(return, "no watchpoints");
	attr.clockid = variant->id;
	check_brackets(_metadata, &attr, event_open(&attr, 0, -1, -1), 0);
}

TEST_F(clocks, software_and_hardware_share_group_and_buffer)
{
	struct perf_event_attr soft = cpu_clock_attr(variant->id), hard = cycles_attr(variant->id);
	int leader, sibling;

	if (!can_sample_cycles())
		SKIP(return, "no cycles event");
	stay_with_event(&hard);
	/* The leader never gets to a sample, so all are the sibling's. */
	soft.sample_period = 1ULL << 50;
	leader = event_open(&soft, 0, -1, -1);
	ASSERT_LE(0, leader);
	sibling = event_open(&hard, 0, -1, leader);
	ASSERT_LE(0, sibling);
	ASSERT_EQ(0, ring_map(&ring, leader, 16));
	ASSERT_EQ(0, ioctl(sibling, PERF_EVENT_IOC_SET_OUTPUT, leader));
	check_brackets(_metadata, &hard, leader, 0);
}

TEST_F(clocks, different_clocks_do_not_mix)
{
	struct perf_event_attr hard = cycles_attr(variant->id);
	struct perf_event_attr soft = cpu_clock_attr(variant->id == CLOCK_TAI ? CLOCK_REALTIME :
										CLOCK_TAI);
	int leader, other;

	if (!can_sample_cycles())
		SKIP(return, "no cycles event");
	leader = event_open(&soft, 0, -1, -1);
	other = event_open(&hard, 0, -1, -1);
	ASSERT_LE(0, leader);
	ASSERT_LE(0, other);
	ASSERT_EQ(0, ring_map(&ring, leader, 1));
	EXPECT_EQ(-EINVAL, event_open(&hard, 0, -1, leader));
	EXPECT_EQ(-1, ioctl(other, PERF_EVENT_IOC_SET_OUTPUT, leader));
	EXPECT_EQ(EINVAL, errno);
}

TEST(time_namespace_offset_is_not_applied)
{
	struct perf_event_attr attr = cycles_attr(CLOCK_BOOTTIME);
	int fd;

	if (!can_sample_cycles() || unshare(CLONE_NEWTIME))
		SKIP(return, "needs cycles, time namespaces and root");
	fd = open("/proc/self/timens_offsets", O_WRONLY);
	ASSERT_LT(0, dprintf(fd, "%d 1000 0\n", CLOCK_BOOTTIME));
	ASSERT_EQ(0, setns(open("/proc/self/ns/time_for_children", O_RDONLY), CLONE_NEWTIME));
	stay_with_event(&attr);
	check_brackets(_metadata, &attr, event_open(&attr, 0, -1, -1), 1000000000000ULL);
}

TEST(stock_other_clocks_are_refused)
{
	const clockid_t others[] = {
		CLOCK_PROCESS_CPUTIME_ID, CLOCK_THREAD_CPUTIME_ID, CLOCK_REALTIME_COARSE,
		CLOCK_MONOTONIC_COARSE, CLOCK_REALTIME_ALARM, CLOCK_BOOTTIME_ALARM,
		CLOCK_TAI + 1, -1,
	};

	for (int i = 0; i < ARRAY_SIZE(others); i++) {
		struct perf_event_attr attr = cpu_clock_attr(others[i]);

		EXPECT_EQ(EINVAL, event_errno(&attr));
	}
}

TEST_HARNESS_MAIN
