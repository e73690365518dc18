// SPDX-License-Identifier: GPL-2.0
/* QEMU's Arm PMU model, through raw events. The figures are exact under icount. */
#include "../kselftest_harness.h"
#include "perf_test.h"

#define INST_RETIRED	0x0008
#define CPU_CYCLES	0x0011
#define CNT_CYCLES	0x4004

/* As in the machine table */
#define CORE_HZ		1500000000ULL

static struct ring ring;

static __u64 system_counter_hz(void)
{
	__u64 hz;

	asm("mrs %0, cntfrq_el0" : "=r" (hz));
	return hz;
}

static void run_instructions(__u64 count)
{
	asm volatile("1: subs %0, %0, #2; b.hi 1b" : "+r" (count) : : "cc");
}

static void stay_busy(void)
{
	run_instructions(20000000);
}

static void stay_idle(void)
{
	usleep(200000);
}

/* Events per second of the whole CPU, while it does this. */
static double rate(__u64 event, void (*activity)(void))
{
	struct perf_event_attr attr = { .type = PERF_TYPE_RAW, .config = event };
	int fd = event_open(&attr, -1, 0, -1);
	__u64 count = event_count(fd), ns = clock_ns(CLOCK_MONOTONIC_RAW);

	activity();
	count = event_count(fd) - count;
	ns = clock_ns(CLOCK_MONOTONIC_RAW) - ns;
	close(fd);
	return count * 1e9 / ns;
}

/* Within 0.1%, which covers the system calls at both ends. */
static bool is_near(double value, double expected)
{
	return value > expected * 0.999 && value < expected * 1.001;
}

/* Overflows of the event in user mode, during 10 million instructions. */
static int samples(__u64 event, __u64 period, __u64 *count)
{
	struct perf_event_attr attr = {
		.type = PERF_TYPE_RAW,
		.config = event,
		.sample_period = period,
		.exclude_kernel = 1,
		.disabled = 1,
	};
	int fd = event_open(&attr, 0, -1, -1), n = 0;
	const struct perf_event_header *header;

	if (fd < 0 || ring_map(&ring, fd, 4))
		return -1;
	event_enable(fd);
	run_instructions(10000000);
	event_disable(fd);
	while ((header = ring_next(&ring)))
		n += header->type == PERF_RECORD_SAMPLE;
	*count = event_count(fd);
	ring_unmap(&ring);
	close(fd);
	return n;
}

FIXTURE(cycles) {};

FIXTURE_SETUP(cycles)
{
	ASSERT_EQ(0, pin_to_cpu(0));
}

FIXTURE_TEARDOWN(cycles)
{
	EXPECT_EQ(0, set_core_frequency(CORE_HZ));
}

TEST_F(cycles, only_the_core_clock_follows_its_frequency)
{
	static const __u64 frequencies[] = { CORE_HZ, 333333333, 4700000000 };

	for (int i = 0; i < ARRAY_SIZE(frequencies); i++) {
		if (i)
			ASSERT_EQ(0, set_core_frequency(frequencies[i]));
		EXPECT_TRUE(is_near(rate(CPU_CYCLES, stay_busy), frequencies[i]));
		EXPECT_TRUE(is_near(rate(CNT_CYCLES, stay_busy), system_counter_hz()));
	}
}

TEST_F(cycles, both_stop_in_wfi)
{
	double core = rate(CPU_CYCLES, stay_idle), constant = rate(CNT_CYCLES, stay_idle);

	EXPECT_TRUE(core > 0 && core < CORE_HZ / 20);
	EXPECT_TRUE(constant > 0 && constant < system_counter_hz() / 20);
}

TEST_F(cycles, frequency_is_checked)
{
	EXPECT_EQ(-EIO, set_core_frequency(0));
	EXPECT_EQ(-EIO, set_core_frequency(10000000001));
	EXPECT_TRUE(is_near(rate(CPU_CYCLES, stay_busy), CORE_HZ));
}

TEST_F(cycles, every_overflow_interrupts)
{
	static const __u64 events[][2] = {
		{ INST_RETIRED, 100003 }, { CPU_CYCLES, 100003 }, { CNT_CYCLES, 10007 },
	};

	for (int i = 0; i < ARRAY_SIZE(events); i++) {
		__u64 count = 0;
		int n = samples(events[i][0], events[i][1], &count);

		EXPECT_GT(n, 90);
		EXPECT_EQ(count / events[i][1], n);
	}
}

TEST_HARNESS_MAIN
