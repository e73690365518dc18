// SPDX-License-Identifier: GPL-2.0
/*
 * No spe_sample arrives after a later call that changes its meaning, whichever
 * thread makes the call. And an idle CPU's samples are not throttled.
 */
#include <pthread.h>

#include "../kselftest_harness.h"
#include "perf_test_spe.h"

#define ROUNDS		20
#define LOADS		5

static struct ring ring;
/* The event, and a dummy that leads its group and owns its ring buffer. */
static int spe, leader;

static bool read_event(void)
{
	return event_count(spe) != -1ULL;
}

static bool read_group(void)
{
	__u64 values[3];

	return read(leader, values, sizeof(values)) == sizeof(values);
}

static bool reset(void)
{
	return !ioctl(spe, PERF_EVENT_IOC_RESET, 0);
}

static bool refresh(void)
{
	return !ioctl(spe, PERF_EVENT_IOC_REFRESH, 1000000);
}

static bool resume_shared_output(void)
{
	return !ioctl(leader, PERF_EVENT_IOC_PAUSE_OUTPUT, 0);
}

static bool map(int protection)
{
	return mmap(NULL, 1, protection, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0) != MAP_FAILED;
}

static bool map_text(void)
{
	return map(PROT_READ | PROT_EXEC);
}

static bool map_data(void)
{
	return map(PROT_READ);
}

static pthread_t worker;

static bool rename_worker(void)
{
	return !pthread_setname_np(worker, "renamed");
}

FIXTURE(order) {
	struct perf_event_attr attr;
	int cpus[2];
};

FIXTURE_VARIANT(order) {
	bool (*call)(void);
};

FIXTURE_VARIANT_ADD(order, read) { read_event };
FIXTURE_VARIANT_ADD(order, read_group) { read_group };
FIXTURE_VARIANT_ADD(order, reset) { reset };
FIXTURE_VARIANT_ADD(order, refresh) { refresh };
FIXTURE_VARIANT_ADD(order, pause_output) { resume_shared_output };
FIXTURE_VARIANT_ADD(order, mmap_text) { map_text };
FIXTURE_VARIANT_ADD(order, mmap_data) { map_data };
FIXTURE_VARIANT_ADD(order, comm) { rename_worker };

FIXTURE_SETUP(order)
{
	struct perf_event_attr dummy = spe_dummy_attr();

	if (!have_spe())
		SKIP(return, "no Statistical Profiling Extension");
	self->cpus[0] = allowed_cpu(0);
	self->cpus[1] = allowed_cpu(1);
	ASSERT_EQ(0, pin_to_cpu(self->cpus[0]));
	worker = pthread_self();

	dummy.read_format = PERF_FORMAT_GROUP;
	dummy.mmap = 1;
	dummy.mmap_data = 1;
	dummy.comm = 1;
	leader = spe_open(&dummy, 0, -1, &ring, 16);
	ASSERT_LE(0, leader);

	self->attr = spe_attr(SPE_LOAD_FILTER, PERF_SAMPLE_ADDR);
	self->attr.sample_period = SPE_SLOW_PERIOD;
	spe = event_open(&self->attr, 0, -1, leader);
	ASSERT_LE(0, spe);
	ASSERT_EQ(0, ioctl(spe, PERF_EVENT_IOC_SET_OUTPUT, leader));
	ASSERT_EQ(0, event_enable(leader));
}

FIXTURE_TEARDOWN(order)
{
	ring_unmap(&ring);
}

/* Each round's loads are from its own element, which counts their samples. */
static int seen[ROUNDS], late;
static int rounds_run, rounds_checked;

static void run_round(int round)
{
	load(LOADS * (SPE_SLOW_PERIOD + 1L), &seen[round]);
}

/* Whatever is of an earlier round has come too late. */
static void collect(struct perf_event_attr *attr, int round)
{
	struct sample s;

	while (ring_next_sample(&ring, attr, &s)) {
		if (sample_at(&s, load_ip)) {
			++*(int *)s.addr;
			late += (int *)s.addr < &seen[round];
		}
	}
}

static void check(struct __test_metadata *_metadata, struct perf_event_attr *attr)
{
	int total = 0;

	ASSERT_EQ(0, event_disable(leader));
	collect(attr, ROUNDS);
	EXPECT_EQ(0, late);

	for (int round = 0; round < ROUNDS; round++)
		total += seen[round];
	EXPECT_LE(ROUNDS * LOADS * 3 / 4, total);
	EXPECT_GE(ROUNDS * LOADS * 5 / 4, total);
}

TEST_F(order, same_thread)
{
	for (int round = 0; round < ROUNDS; round++) {
		run_round(round);
		ASSERT_TRUE(variant->call());
		collect(&self->attr, round);
	}
	check(_metadata, &self->attr);
}

/* Without sleeping, as a context switch delivers. */
static void await(int *counter, int round)
{
	while (__atomic_load_n(counter, __ATOMIC_ACQUIRE) <= round)
		;
}

struct caller {
	struct perf_event_attr *attr;
	bool (*call)(void);
	int cpu;
};

static void *call_after_each_round(void *arg)
{
	struct caller *caller = arg;
	bool ok = !pin_to_cpu(caller->cpu);

	for (int round = 0; round < ROUNDS; round++) {
		await(&rounds_run, round);
		ok &= caller->call();
		collect(caller->attr, round);
		__atomic_add_fetch(&rounds_checked, 1, __ATOMIC_RELEASE);
	}
	return ok ? caller : NULL;
}

TEST_F(order, other_thread)
{
	struct caller caller = { &self->attr, variant->call, self->cpus[1] };
	pthread_t thread;
	void *ok;

	if (caller.cpu < 0)
		SKIP(return, "needs two CPUs");
	ASSERT_EQ(0, pthread_create(&thread, NULL, call_after_each_round, &caller));
	for (int round = 0; round < ROUNDS; round++) {
		run_round(round);
		__atomic_add_fetch(&rounds_run, 1, __ATOMIC_RELEASE);
		await(&rounds_checked, round);
	}
	ASSERT_EQ(0, pthread_join(thread, &ok));
	ASSERT_NE(NULL, ok);
	check(_metadata, &self->attr);
}

/* A timer is the CPU's only work, so its tick is stopped. */
TEST(slow_event_without_a_tick)
{
	struct perf_event_attr attr = spe_attr(0, 0), timer = spe_dummy_attr();
	long long rate = 0, samples = 0, throttles = 0;
	int cpu = allowed_cpu(1), fd;

	if (!have_spe())
		SKIP(return, "no Statistical Profiling Extension");
	if (geteuid() || cpu < 0)
		SKIP(return, "needs root and two CPUs");
	ASSERT_EQ(0, read_number(&rate, "/proc/sys/kernel/perf_event_max_sample_rate"));
	if (rate < 50000)
		SKIP(return, "perf_event_max_sample_rate has been lowered");
	ASSERT_EQ(0, pin_to_cpu(allowed_cpu(0)));

	timer.config = PERF_COUNT_SW_CPU_CLOCK;
	timer.sample_period = 1000000;
	timer.disabled = 0;
	ASSERT_LE(0, event_open(&timer, -1, cpu, -1));
	attr.exclude_kernel = 0;
	attr.sample_period = 2048;
	fd = spe_open(&attr, -1, cpu, &ring, 64);
	ASSERT_LE(0, fd);
	ASSERT_EQ(0, event_enable(fd));

	/* Twice the allowance of the longest tick. */
	for (int i = 0; samples < rate / 50 && !throttles && i < 200; i++) {
		const struct perf_event_header *header;

		usleep(100000);
		while ((header = ring_next(&ring))) {
			samples += header->type == PERF_RECORD_SAMPLE;
			throttles += header->type == PERF_RECORD_THROTTLE;
		}
	}
	EXPECT_EQ(0, throttles);
	EXPECT_EQ(0, ring.lost_samples);
	EXPECT_LE(rate / 50, samples);
}

TEST_HARNESS_MAIN
