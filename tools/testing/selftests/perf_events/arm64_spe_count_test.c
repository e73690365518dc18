// SPDX-License-Identifier: GPL-2.0
/*
 * Every SPE record becomes a sample with the right fields, or is reported lost.
 * The core PMU's SAMPLE_FILTRATE event says how many records there were.
 */
#include <poll.h>

#include "../kselftest_harness.h"
#include "perf_test_spe.h"

#define SAMPLE_FILTRATE	0x4002

SPE_LOOP(store, "", "str x2, [x1]", "");

static struct ring ring;
static long datum;

FIXTURE(spe) {
	struct perf_event_attr attr;
	int fd, records;
	/* Filled in by tally(). */
	__u64 samples, throttles;
};

FIXTURE_SETUP(spe)
{
	struct perf_event_attr records = { .type = PERF_TYPE_RAW, .config = SAMPLE_FILTRATE };

	if (!have_spe())
		SKIP(return, "no Statistical Profiling Extension");
	records.exclude_kernel = !!geteuid();
	self->records = event_open(&records, 0, -1, -1);
	ASSERT_LE(0, self->records);
	self->attr = spe_attr(0, PERF_SAMPLE_PERIOD);
	self->attr.sample_period = SPE_SLOW_PERIOD;
}

FIXTURE_TEARDOWN(spe)
{
	ring_unmap(&ring);
}

static void start(struct __test_metadata *_metadata, FIXTURE_DATA(spe) * self, size_t pages)
{
	self->fd = spe_open(&self->attr, 0, -1, &ring, pages);
	ASSERT_LE(0, self->fd);
	ASSERT_EQ(0, event_enable(self->fd));
}

static void tally(FIXTURE_DATA(spe) * self)
{
	const struct perf_event_header *header;

	while ((header = ring_next(&ring))) {
		self->samples += header->type == PERF_RECORD_SAMPLE;
		self->throttles += header->type == PERF_RECORD_THROTTLE;
	}
}

/* The number of rounds in which n operations of a loop are sampled. */
static long rounds_for(long n, long period)
{
	return n * (period + 1) / SPE_LOOP_INSNS;
}

TEST_F(spe, one_sample_per_period)
{
	start(_metadata, self, 16);
	load(rounds_for(200, SPE_SLOW_PERIOD), &datum);
	ASSERT_EQ(0, event_disable(self->fd));
	tally(self);

	EXPECT_LE(198, self->samples);
	EXPECT_GE(202, self->samples);
	EXPECT_EQ(event_count(self->records), self->samples);
	EXPECT_EQ(self->samples * SPE_SLOW_PERIOD, event_count(self->fd));
	EXPECT_EQ(0, ring.lost + ring.lost_samples + self->throttles);
}

/* Turns shorter than the period must add up. */
TEST_F(spe, interval_survives_context_switches)
{
	start(_metadata, self, 16);
	for (int i = 0; i < 100; i++) {
		load(rounds_for(1, SPE_SLOW_PERIOD) / 5, &datum);
		usleep(1);
	}
	ASSERT_EQ(0, event_disable(self->fd));
	tally(self);
	EXPECT_LE(19, self->samples);
	EXPECT_GE(21, self->samples);
}

TEST_F(spe, disabling_flushes)
{
	start(_metadata, self, 16);
	load(rounds_for(5, SPE_SLOW_PERIOD), &datum);
	ASSERT_EQ(0, event_disable(self->fd));
	tally(self);
	EXPECT_LE(4, self->samples);
	EXPECT_GE(6, self->samples);
	EXPECT_EQ(event_count(self->records), self->samples);
}

TEST_F(spe, wakeup_events_are_not_held_back)
{
	struct pollfd ready = { .events = POLLIN };

	self->attr.wakeup_events = 2;
	start(_metadata, self, 16);
	load(rounds_for(3, SPE_SLOW_PERIOD), &datum);
	ready.fd = self->fd;
	EXPECT_EQ(1, poll(&ready, 1, 0));
}

TEST_F(spe, refresh_delivers_its_count)
{
	self->fd = spe_open(&self->attr, 0, -1, &ring, 16);
	ASSERT_EQ(0, ioctl(self->fd, PERF_EVENT_IOC_REFRESH, 70));
	load(rounds_for(100, SPE_SLOW_PERIOD), &datum);
	ASSERT_EQ(0, event_disable(self->fd));
	tally(self);
	EXPECT_EQ(70, self->samples);
	EXPECT_EQ(event_count(self->records), self->samples + ring.lost_samples);
}

TEST_F(spe, throttling_counts_what_it_drops)
{
	self->attr.sample_period = 256;
	start(_metadata, self, 64);
	for (int i = 0; self->throttles < 3 && i < 10000; i++) {
		load(100000, &datum);
		tally(self);
	}
	ASSERT_EQ(0, event_disable(self->fd));
	tally(self);

	/* To be throttled again, it must have been restarted. */
	EXPECT_LE(3, self->throttles);
	EXPECT_LT(0, ring.lost_samples);
	EXPECT_EQ(0, ring.lost);
	EXPECT_EQ(event_count(self->records), self->samples + ring.lost_samples);
}

/* A software sibling stops the whole group, from its own interrupt or call. */
TEST_F(spe, throttled_by_a_sibling)
{
	struct perf_event_attr timer = {
		.type		= PERF_TYPE_SOFTWARE,
		.config		= PERF_COUNT_SW_CPU_CLOCK,
		.sample_period	= 1,
		.exclude_kernel	= 1,
	};

	/* The timer only just reaches the limit, and a long delivery makes it miss a turn. */
	self->attr.sample_period = 16 * SPE_SLOW_PERIOD;
	start(_metadata, self, 64);
	ASSERT_LE(0, event_open(&timer, 0, -1, self->fd));
	for (int i = 0; self->throttles < 3 && i < 2000; i++) {
		load(100000, &datum);
		tally(self);
	}
	ASSERT_EQ(0, event_disable(self->fd));
	tally(self);
	EXPECT_LE(3, self->throttles);
	EXPECT_EQ(event_count(self->records), self->samples + ring.lost_samples);
}

/* Here the reports of lost samples find no room either. */
TEST_F(spe, full_ring_counts_what_it_drops)
{
	__u64 values[2], records;

	self->attr.sample_period = 256;
	self->attr.read_format = PERF_FORMAT_LOST;
	start(_metadata, self, 1);
	spin_ns(40000000);
	ASSERT_EQ(0, event_disable(self->fd));
	tally(self);

	records = event_count(self->records);
	ASSERT_EQ(sizeof(values), read(self->fd, values, sizeof(values)));
	EXPECT_EQ(records * 256, values[0]);
	EXPECT_LT(0, values[1]);
	/* The losses include a THROTTLE and an UNTHROTTLE for each of up to 41 ticks. */
	EXPECT_LE(records, self->samples + ring.lost_samples + values[1]);
	EXPECT_GE(records + 2 * 41, self->samples + ring.lost_samples + values[1]);
}

TEST_F(spe, period_is_the_one_in_force)
{
	__u64 period = 2 * SPE_SLOW_PERIOD + 255, seen[2] = {};
	struct sample s;

	start(_metadata, self, 16);
	load(rounds_for(10, SPE_SLOW_PERIOD), &datum);
	ASSERT_EQ(0, ioctl(self->fd, PERF_EVENT_IOC_PERIOD, &period));
	load(rounds_for(10, 2 * SPE_SLOW_PERIOD), &datum);
	ASSERT_EQ(0, event_disable(self->fd));

	/* The hardware counts in steps of 256. */
	while (ring_next_sample(&ring, &self->attr, &s)) {
		ASSERT_TRUE(s.period == SPE_SLOW_PERIOD || s.period == 2 * SPE_SLOW_PERIOD);
		seen[s.period / SPE_SLOW_PERIOD - 1]++;
	}
	for (int i = 0; i < 2; i++) {
		EXPECT_LE(9, seen[i]);
		EXPECT_GE(11, seen[i]);
	}
}

TEST_F(spe, fields)
{
	int cpu = allowed_cpu(0), loads = 0, stores = 0, others = 0;
	struct sample s;
	__u64 id;

	ASSERT_EQ(0, pin_to_cpu(cpu));
	self->attr.sample_type |= PERF_SAMPLE_TID | PERF_SAMPLE_CPU | PERF_SAMPLE_ID |
				  PERF_SAMPLE_IDENTIFIER | PERF_SAMPLE_STREAM_ID |
				  PERF_SAMPLE_ADDR | PERF_SAMPLE_WEIGHT_STRUCT |
				  PERF_SAMPLE_DATA_SRC;
	start(_metadata, self, 16);
	/* The top byte is a tag, and no part of the address. */
	load(rounds_for(15, SPE_SLOW_PERIOD), (void *)((unsigned long)&datum | 0x5aUL << 56));
	store(rounds_for(15, SPE_SLOW_PERIOD), &datum);
	ASSERT_EQ(0, event_disable(self->fd));
	ASSERT_EQ(0, ioctl(self->fd, PERF_EVENT_IOC_ID, &id));

	while (ring_next_sample(&ring, &self->attr, &s)) {
		ASSERT_TRUE(s.id == id && s.identifier == id && s.stream_id == id);
		ASSERT_TRUE(s.pid == getpid() && s.tid == getpid() && s.cpu == cpu);
		ASSERT_LT(0, s.weight.var1_dw);
		if (sample_at(&s, load_ip) || sample_at(&s, store_ip)) {
			bool is_load = sample_at(&s, load_ip);

			ASSERT_EQ((unsigned long)&datum, s.addr);
			ASSERT_EQ(is_load ? PERF_MEM_OP_LOAD : PERF_MEM_OP_STORE,
				  (int)s.data_src.mem_op);
			++*(is_load ? &loads : &stores);
			if (is_load)
				ASSERT_TRUE(!!(s.data_src.mem_lvl & PERF_MEM_LVL_L1));
		} else if (sample_at(&s, load_ip + 4) || sample_at(&s, load_ip + 8)) {
			ASSERT_EQ(0, s.addr);
			ASSERT_EQ(PERF_MEM_OP_NA, (int)s.data_src.mem_op);
			others++;
		}
	}
	EXPECT_TRUE(loads && stores && others);
}

enum { LOADS = 1, STORES = 2, ARITHMETIC = 4, BRANCHES = 8 };

/* The kinds of instruction that the two loops get samples of. */
static int kinds_sampled(struct __test_metadata *_metadata, __u64 config, __u64 events,
			 __u64 min_latency)
{
	struct perf_event_attr attr = spe_attr(config, 0);
	struct sample s;
	int fd, kinds = 0;

	attr.config1 = events;
	attr.config2 = min_latency;
	fd = spe_open(&attr, 0, -1, &ring, 16);
	ASSERT_LE(0, fd);
	ASSERT_EQ(0, event_enable(fd));
	load(spe_rounds(15), &datum);
	store(spe_rounds(15), &datum);
	ASSERT_EQ(0, event_disable(fd));

	while (ring_next_sample(&ring, &attr, &s)) {
		kinds |= sample_at(&s, load_ip) ? LOADS : 0;
		kinds |= sample_at(&s, store_ip) ? STORES : 0;
		kinds |= sample_at(&s, load_ip + 4) ? ARITHMETIC : 0;
		kinds |= sample_at(&s, load_ip + 8) ? BRANCHES : 0;
	}
	ring_unmap(&ring);
	close(fd);
	return kinds;
}

TEST_F(spe, filters)
{
	const int all = LOADS | STORES | ARITHMETIC | BRANCHES;

	EXPECT_EQ(all, kinds_sampled(_metadata, SPE_JITTER, 0, 0));
	EXPECT_EQ(LOADS, kinds_sampled(_metadata, SPE_LOAD_FILTER, 0, 0));
	EXPECT_EQ(STORES, kinds_sampled(_metadata, SPE_STORE_FILTER, 0, 0));
	EXPECT_EQ(BRANCHES | LOADS,
		  kinds_sampled(_metadata, SPE_BRANCH_FILTER | SPE_LOAD_FILTER, 0, 0));
	/* Event 1 is "retired"; event 5, a TLB walk, does not happen to arithmetic. */
	EXPECT_EQ(all, kinds_sampled(_metadata, 0, 1 << 1, 0));
	EXPECT_EQ(0, kinds_sampled(_metadata, 0, 1 << 5, 0) & (ARITHMETIC | BRANCHES));
	EXPECT_EQ(0, kinds_sampled(_metadata, 0, 0, 4095));
}

TEST_HARNESS_MAIN
