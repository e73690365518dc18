// SPDX-License-Identifier: GPL-2.0
/* QEMU's SPE model: which instructions it samples, and how it fills the buffer. */
#include <fcntl.h>
#include <signal.h>

#include "../kselftest_harness.h"
#include "spe_session.h"
#include "spe_workloads.h"

#define SAMPLE_POP	0x4000
#define SAMPLE_FEED	0x4001
#define SAMPLE_FILTRATE	0x4002

static struct session s;
static alignas(16) __u64 data[2];

static void skip_fault(int signal, siginfo_t *info, void *context)
{
	((ucontext_t *)context)->uc_mcontext.pc += 4;
}

static __u64 index_in(const struct record *r, void *function)
{
	return (ADDRESS(r->address[PC]) - (__u64)function) / 4;
}

/* The distances, in instructions, between the samples of the sled. */
static int sled_gaps(__u64 config, __u64 period, int *gaps)
{
	struct perf_event_attr attr = spe_attr(config);
	int n = 0;

	attr.sample_period = period;
	sled(NULL, 1);
	if (session_record(&s, &attr, sled, NULL, 1000))
		return -1;
	for (int i = 1; i < s.count; i++) {
		__u64 from = index_in(&s.records[i - 1], sled), to = index_in(&s.records[i], sled);

		if (from < SLED_LENGTH && to < SLED_LENGTH)
			gaps[n++] = (to - from) % SLED_LENGTH;
	}
	return n;
}

/* Which instructions of mix() are recorded, as a mask. */
static __u64 mix_recorded(struct perf_event_attr attr)
{
	__u64 mask = 0;

	if (session_record(&s, &attr, mix, data, 20000))
		return -1;
	for (const struct record *r = s.records; r < s.records + s.count; r++)
		if (index_in(r, mix) < MIX_LENGTH)
			mask |= BIT(index_in(r, mix));
	return mask;
}

static int open_counter(__u64 event)
{
	struct perf_event_attr attr = { .type = PERF_TYPE_RAW, .config = event };

	return event_open(&attr, 0, -1, -1);
}

static __u64 virtual_count(void)
{
	__u64 count;

	asm volatile("isb; mrs %0, cntvct_el0" : "=r" (count));
	return count;
}

TEST(driver_probes)
{
	long long value;

	ASSERT_GE(pmu_type("arm_spe_0"), 0);
	ASSERT_EQ(0, read_number(&value, PMU_SYSFS "/arm_spe_0/caps/min_interval"));
	EXPECT_EQ(256, value);
	ASSERT_EQ(0, read_number(&value, PMU_SYSFS "/arm_spe_0/caps/arch_inst"));
	EXPECT_EQ(1, value);
	EXPECT_EQ(0, access(PMU_SYSFS "/arm_spe_0/format/discard", F_OK));
	EXPECT_EQ(0, access(PMU_SYSFS "/arm_spe_0/format/inv_event_filter", F_OK));
}

/* In the architecture's pseudocode, reloading the counter takes one instruction. */
TEST(interval_is_exact)
{
	static int gaps[MAX_RECORDS];

	for (int period = 256; period < SLED_LENGTH; period += 256) {
		int n = sled_gaps(0, period, gaps), expected = 1000 * SLED_LENGTH / (period + 1);

		ASSERT_LE(abs(n - expected), 2);
		for (int i = 0; i < n; i++)
			ASSERT_EQ(period + 1, gaps[i]);
	}
}

TEST(jitter_adds_a_random_byte)
{
	static int gaps[MAX_RECORDS];
	int n = sled_gaps(JITTER, 256, gaps), seen[256] = {}, distinct = 0, sum = 0;

	ASSERT_GT(n, 2000);
	for (int i = 0; i < n; i++) {
		int extra = gaps[i] - 257;

		ASSERT_GE(extra, 0);
		ASSERT_LE(extra, 255);
		distinct += !seen[extra]++;
		sum += extra;
	}
	EXPECT_GT(distinct, 245);
	/* Six standard deviations of the mean of 2000 bytes */
	EXPECT_LE(abs(sum / n - 127), 10);
}

TEST(operation_filters)
{
	__u64 loads = BIT(LOAD) | BIT(UNALIGNED_LOAD) | BIT(ATOMIC);
	__u64 stores = BIT(STORE) | BIT(ATOMIC), branches = BIT(NEVER_TAKEN) | BIT(LOOP);

	EXPECT_EQ(BIT(MIX_LENGTH) - 1, mix_recorded(spe_attr(0)));
	EXPECT_EQ(loads, mix_recorded(spe_attr(LOAD_FILTER)));
	EXPECT_EQ(stores, mix_recorded(spe_attr(STORE_FILTER)));
	EXPECT_EQ(branches, mix_recorded(spe_attr(BRANCH_FILTER)));
	EXPECT_EQ(stores | branches, mix_recorded(spe_attr(STORE_FILTER | BRANCH_FILTER)));
}

TEST(event_filters)
{
	struct perf_event_attr attr = spe_attr(0);

	attr.config1 = RETIRED | MISALIGNED;
	EXPECT_EQ(BIT(UNALIGNED_LOAD), mix_recorded(attr));
	attr.config1 = NOT_TAKEN | MISALIGNED;
	EXPECT_EQ(0, mix_recorded(attr));

	attr.config1 = ACCESS;
	attr.config3 = MISALIGNED;
	EXPECT_EQ(BIT(LOAD) | BIT(STORE) | BIT(ATOMIC), mix_recorded(attr));

	/* The driver finds out from the register that there is no such event. */
	attr.config1 = BIT(40);
	EXPECT_EQ(EOPNOTSUPP, event_errno(&attr));
}

TEST(latency_filter)
{
	struct perf_event_attr attr = spe_attr(0);
	unsigned int latency[MIX_LENGTH] = {};

	ASSERT_EQ(BIT(MIX_LENGTH) - 1, mix_recorded(attr));
	for (const struct record *r = s.records; r < s.records + s.count; r++) {
		ASSERT_GT(r->issue_latency, 0);
		ASSERT_GT(r->total_latency, r->issue_latency);
		if (index_in(r, mix) < MIX_LENGTH)
			latency[index_in(r, mix)] = r->total_latency;
	}
	ASSERT_GT(latency[LOAD], latency[SUBTRACT]);

	for (attr.config2 = latency[LOAD]; attr.config2 <= latency[LOAD] + 1; attr.config2++) {
		__u64 expected = 0;

		for (int i = 0; i < MIX_LENGTH; i++)
			expected |= latency[i] >= attr.config2 ? BIT(i) : 0;
		EXPECT_EQ(expected, mix_recorded(attr));
	}
}

TEST(exception_level_filters)
{
	for (int levels = 1; levels <= 3; levels++) {
		struct perf_event_attr attr = spe_attr(JITTER);
		int seen = 0;

		attr.exclude_user = !(levels & 1);
		attr.exclude_kernel = !(levels & 2);
		ASSERT_EQ(0, session_record(&s, &attr, syscalls, NULL, 2000));
		for (const struct record *r = s.records; r < s.records + s.count; r++) {
			seen |= BIT(LEVEL(r->address[PC]));
			/* Bit 55 is set in the kernel's half. Nothing is Secure. */
			ASSERT_EQ(LEVEL(r->address[PC]), r->address[PC] >> 55 & 1);
			ASSERT_TRUE(r->address[PC] >> 63);
			if (r->address[TARGET])
				ASSERT_TRUE(levels & BIT(LEVEL(r->address[TARGET])));
		}
		EXPECT_EQ(levels, seen);
	}
}

TEST(system_call_retires_with_an_exception)
{
	struct perf_event_attr attr = spe_attr(0);
	int calls = 0;

	ASSERT_EQ(0, session_record(&s, &attr, syscalls, NULL, 2000));
	for (const struct record *r = s.records; r < s.records + s.count; r++) {
		bool call = !index_in(r, the_svc);

		calls += call;
		if (index_in(r, syscalls) < 3)
			ASSERT_EQ(call ? RETIRED | EXCEPTION : RETIRED, r->events);
	}
	EXPECT_GT(calls, 0);
}

TEST(faulting_load_does_not_retire)
{
	struct sigaction action = { .sa_sigaction = skip_fault, .sa_flags = SA_SIGINFO };
	struct perf_event_attr attr = spe_attr(JITTER);
	int seen = 0;

	ASSERT_EQ(0, sigaction(SIGSEGV, &action, NULL));
	for (int tries = 0; tries < 100 && seen < 3; tries++) {
		ASSERT_EQ(0, session_record(&s, &attr, faults, (void *)64, 500));
		for (const struct record *r = s.records; r < s.records + s.count; r++) {
			if (index_in(r, faults))
				continue;
			seen++;
			ASSERT_EQ(EXCEPTION, r->events & (EXCEPTION | RETIRED));
			ASSERT_EQ(64, r->address[VIRTUAL]);
		}
	}
	EXPECT_GE(seen, 3);
}

TEST(timestamps)
{
	struct perf_event_attr attr = spe_attr(TS_ENABLE);
	__u64 last = virtual_count();

	ASSERT_EQ(0, session_record(&s, &attr, sled, NULL, 1000));
	ASSERT_GT(s.count, 1000);
	for (const struct record *r = s.records; r < s.records + s.count; r++) {
		ASSERT_GE(r->time, last);
		last = r->time;
	}
	EXPECT_GT(last, s.records[0].time);
	EXPECT_LE(last, virtual_count());

	attr.config = 0;
	ASSERT_EQ(0, session_record(&s, &attr, sled, NULL, 10));
	ASSERT_GT(s.count, 0);
	for (const struct record *r = s.records; r < s.records + s.count; r++)
		ASSERT_EQ(0, r->time);
}

TEST(physical_address_matches_pagemap)
{
	__u64 entry, page = getpagesize(), address = (__u64)data;
	int fd = open("/proc/self/pagemap", O_RDONLY);

	ASSERT_NE(0, mix_recorded(spe_attr(STORE_FILTER)));
	for (const struct record *r = s.records; r < s.records + s.count; r++)
		ASSERT_EQ(0, r->address[PHYSICAL]);

	ASSERT_EQ(8, pread(fd, &entry, 8, address / page * 8));
	ASSERT_NE(0, mix_recorded(spe_attr(STORE_FILTER | PA_ENABLE)));
	for (const struct record *r = s.records; r < s.records + s.count; r++)
		if (index_in(r, mix) < MIX_LENGTH)
			ASSERT_EQ(BIT(63) | ((entry & (BIT(55) - 1)) * page + address % page),
				  r->address[PHYSICAL]);
}

/* The buffer fills many times over, and each time the interrupt has to move it on. */
TEST(no_record_is_lost_when_the_buffer_wraps)
{
	struct perf_event_attr attr = spe_attr(TS_ENABLE);
	int written = open_counter(SAMPLE_FILTRATE);

	ASSERT_GE(written, 0);
	/* Decoding a record must take less than one interval, since it is profiled too. */
	attr.sample_period = 4096;
	attr.aux_watermark = getpagesize();
	ASSERT_EQ(0, session_open(&s, &attr, 8 * getpagesize()));
	event_enable(s.fd);
	while (s.count < 4000 && !s.aux_flags) {
		sled(NULL, 64);
		ASSERT_EQ(0, session_drain(&s));
	}
	event_disable(s.fd);
	ASSERT_EQ(0, session_drain(&s));

	EXPECT_EQ(0, s.aux_flags);
	EXPECT_EQ(s.count, event_count(written));
}

TEST(full_buffer_stops_profiling)
{
	struct perf_event_attr attr = spe_attr(0);
	int written = open_counter(SAMPLE_FILTRATE);

	ASSERT_EQ(0, session_open(&s, &attr, 4 * getpagesize()));
	event_enable(s.fd);
	sled(NULL, 2000);
	event_disable(s.fd);
	ASSERT_EQ(0, session_drain(&s));

	/* Not PERF_AUX_FLAG_PARTIAL: the last record is whole. */
	EXPECT_EQ(PERF_AUX_FLAG_TRUNCATED, s.aux_flags);
	EXPECT_GE(s.count * 64, 3 * getpagesize());
	EXPECT_EQ(s.count, event_count(written));
}

TEST(discard_mode_only_counts)
{
	struct perf_event_attr attr = spe_attr(DISCARD | STORE_FILTER);
	int population = open_counter(SAMPLE_POP), feed = open_counter(SAMPLE_FEED);
	int filtrate = open_counter(SAMPLE_FILTRATE);
	long samples = 1000, instructions = samples * MIX_LENGTH * 257;

	ASSERT_EQ(0, session_record(&s, &attr, mix, data, samples * 257));
	EXPECT_EQ(0, s.count);

	/* The rest of session_record() takes less than one interval. */
	EXPECT_LT(event_count(population) - instructions, 257);
	EXPECT_LE(event_count(feed) - samples * MIX_LENGTH, 1);
	/* Two of mix()'s instructions store. */
	EXPECT_LE(labs((long)event_count(filtrate) - samples * 2), 1);
}

TEST_HARNESS_MAIN
