// SPDX-License-Identifier: GPL-2.0
/* Frequency mode of spe_sample_0. */
#include "../kselftest_harness.h"
#include "perf_test_spe.h"

#define SECOND		1000000000ULL
#define ROUNDS		1000000

static struct ring ring;
static long datum;

FIXTURE(freq) {
	struct perf_event_attr attr;
	int fd;
};

FIXTURE_VARIANT(freq) {
	__u64 hz;
	__u64 filter;
};

FIXTURE_VARIANT_ADD(freq, usual) { 4000 };
FIXTURE_VARIANT_ADD(freq, low) { 400 };
FIXTURE_VARIANT_ADD(freq, high) { 30000 };
FIXTURE_VARIANT_ADD(freq, filtered) { 4000, SPE_LOAD_FILTER };

FIXTURE_SETUP(freq)
{
	if (!have_spe())
		SKIP(return, "no Statistical Profiling Extension");
	self->attr = spe_attr(SPE_JITTER | variant->filter, PERF_SAMPLE_PERIOD);
	self->attr.freq = 1;
	self->attr.sample_freq = variant->hz;
	self->fd = spe_open(&self->attr, 0, -1, &ring, 256);
	ASSERT_LE(0, self->fd);
	ASSERT_EQ(0, event_enable(self->fd));
}

FIXTURE_TEARDOWN(freq)
{
	ring_unmap(&ring);
}

struct totals {
	__u64 samples, periods, ran;
};

static struct totals run_for(FIXTURE_DATA(freq) * self, __u64 ns)
{
	__u64 end = clock_ns(CLOCK_THREAD_CPUTIME_ID) + ns;
	struct totals sum = {};
	struct sample s;

	while (clock_ns(CLOCK_THREAD_CPUTIME_ID) < end) {
		load(ROUNDS, &datum);
		/* Only the loads pass the filter. */
		sum.ran += ROUNDS * (self->attr.config & SPE_LOAD_FILTER ? 1 : SPE_LOOP_INSNS);
		/* This has them delivered. */
		event_count(self->fd);
		for (; ring_next_sample(&ring, &self->attr, &s); sum.samples++)
			sum.periods += s.period;
	}
	return sum;
}

static int percent_off(__u64 expected, __u64 got)
{
	return 100 * llabs((long long)(got - expected)) / expected;
}

TEST_F(freq, rate_and_periods)
{
	struct totals first = run_for(self, SECOND / 10), then = run_for(self, SECOND / 2);
	__u64 slower = variant->hz / 2;

	EXPECT_GT(20, percent_off(variant->hz / 2, then.samples));
	/* While the period is settling, that of any other sample would be far off. */
	EXPECT_GT(variant->filter ? 20 : 4, percent_off(first.ran, first.periods));
	EXPECT_GT(variant->filter ? 10 : 2, percent_off(then.ran, then.periods));

	ASSERT_EQ(0, ioctl(self->fd, PERF_EVENT_IOC_PERIOD, &slower));
	run_for(self, SECOND / 10);
	then = run_for(self, SECOND / 2);
	EXPECT_GT(20, percent_off(slower / 2, then.samples));

	EXPECT_EQ(0, ring.throttles);
	EXPECT_EQ(0, ring.lost_samples);
}

TEST_HARNESS_MAIN
