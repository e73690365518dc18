// SPDX-License-Identifier: GPL-2.0
/* Both PMUs go on where they were after their CPU has lost the registers. */
#include "../kselftest_harness.h"
#include "perf_test_spe.h"

#define TURNS	60
#define DEEP_IDLE	"/sys/devices/system/cpu/cpu0/cpuidle/state1/usage"

static struct ring ring;

TEST(samples_survive_deep_idle)
{
	struct perf_event_attr attr = spe_attr(0, 0);
	long long before = 0, after = 0;
	int samples = 0, fd;
	struct sample s;

	ASSERT_EQ(0, read_number(&before, DEEP_IDLE));
	ASSERT_EQ(0, pin_to_cpu(0));
	attr.sample_period = SPE_SLOW_PERIOD;
	fd = spe_open(&attr, -1, 0, &ring, 16);
	ASSERT_LE(0, fd);

	/* Two and a half periods each, so that half a period must be carried over. */
	ASSERT_EQ(0, event_enable(fd));
	for (int turn = 0; turn < TURNS; turn++) {
		load(SPE_SLOW_PERIOD * 5 / 2 / SPE_LOOP_INSNS, &fd);
		usleep(20000);
	}
	ASSERT_EQ(0, event_disable(fd));
	ASSERT_EQ(0, read_number(&after, DEEP_IDLE));
	ASSERT_LE(TURNS / 4, after - before);

	while (ring_next_sample(&ring, &attr, &s))
		samples += s.ip - (unsigned long)load_ip < 4 * SPE_LOOP_INSNS;
	/* Now and then the selected operation is one of usleep(). */
	EXPECT_LE(TURNS * 5 / 2 - 8, samples);
	EXPECT_GE(TURNS * 5 / 2 + 3, samples);
	EXPECT_EQ(0, ring.lost_samples);
}

/* How many of 1,000 sampled loads the trace has, with this many naps before them. */
static int traced_loads(int naps)
{
	struct perf_event_attr attr = spe_aux_attr();
	const char *pc = load_ip;
	const __u8 *trace;
	int fd, found = 0;

	attr.config = SPE_LOAD_FILTER;
	fd = spe_open(&attr, -1, 0, &ring, 16);
	trace = fd < 0 ? NULL : spe_map_aux(&ring, fd, 256);
	if (!trace || event_enable(fd))
		return -1;
	while (naps--)
		usleep(20000);
	load(spe_rounds(1000), &fd);
	event_disable(fd);
	/* A packet with the header 0xb0 has an instruction's address in its first 7 bytes. */
	for (size_t at = 0; at + 8 < ring.page->aux_size; at++)
		found += trace[at] == 0xb0 && !memcmp(trace + at + 1, &pc, 7);
	return found;
}

TEST(trace_survives_deep_idle)
{
	long long before = 0, after = 0;

	ASSERT_EQ(0, read_number(&before, DEEP_IDLE));
	ASSERT_EQ(0, pin_to_cpu(0));
	/* The first and the last period may be cut. */
	EXPECT_LE(998, traced_loads(TURNS));
	ASSERT_EQ(0, read_number(&after, DEEP_IDLE));
	ASSERT_LT(before, after);
}

TEST_HARNESS_MAIN
