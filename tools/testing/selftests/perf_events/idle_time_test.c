// SPDX-License-Identifier: GPL-2.0
/*
 * Idle time from reference cycles, under a load that is busy for 300 us in
 * every 1000. Such a load is in step with the tick, so that the tick's samples
 * see it either always or never. Without CONFIG_SCHEDSTATS, it needs a CPU that
 * has nothing else to do.
 */
#define _GNU_SOURCE

#include "../kselftest_harness.h"
#include "perf_test_ref.h"

#define BURST_NS	(300 * NS_PER_US)
#define PERIOD_NS	(1000 * NS_PER_US)
#define PERIODS		100
#define IDLE_PERCENT	70.0
#define TOLERANCE	1.0

FIXTURE(idle) {
	long long hz;
	int fd, cpu;
};

FIXTURE_VARIANT(idle) {
	int phase_us;
};

/* The tick falls at a burst's start, outside it, at its end, and inside it. */
FIXTURE_VARIANT_ADD(idle, phase_0) { 0 };
FIXTURE_VARIANT_ADD(idle, phase_150) { 150 };
FIXTURE_VARIANT_ADD(idle, phase_300) { 300 };
FIXTURE_VARIANT_ADD(idle, phase_450) { 450 };
FIXTURE_VARIANT_ADD(idle, phase_600) { 600 };
FIXTURE_VARIANT_ADD(idle, phase_700) { 700 };
FIXTURE_VARIANT_ADD(idle, phase_800) { 800 };
FIXTURE_VARIANT_ADD(idle, phase_900) { 900 };

FIXTURE_SETUP(idle)
{
	struct perf_event_attr attr;
	struct ref_reading start;
	struct core_pmu pmu;

	if (geteuid())
		SKIP(return, "counting a whole CPU needs root");
	if (!pin_to_core_pmu(&pmu) || ref_counter(&pmu) == REF_NONE)
		SKIP(return, "no reference cycle counter");

	self->cpu = pmu.cpu;
	self->hz = ref_hz(&pmu);
	ASSERT_LT(0, self->hz);
	attr = core_pmu_event(&pmu, PERF_COUNT_HW_REF_CPU_CYCLES);
	self->fd = event_open(&attr, -1, pmu.cpu, -1);
	ASSERT_LE(0, self->fd);

	start = ref_read(self->fd);
	sleep_until(start.ns + 50 * NS_PER_MS);
	if (ref_idle_since(self->fd, self->hz, start) < TOLERANCE && ref_may_count_in_idle()) {
		/* On such a CPU, only a task's count says how busy it was. */
		close(self->fd);
		self->fd = event_open(&attr, 0, -1, -1);
		ASSERT_LE(0, self->fd);
	}
}

FIXTURE_TEARDOWN(idle)
{
	close(self->fd);
}

/* For how long other tasks have run on @cpu, give or take a constant. Call it after a sleep. */
static __s64 others_ns(int cpu)
{
	__u64 own = clock_ns(CLOCK_THREAD_CPUTIME_ID);
	FILE *file = fopen("/proc/schedstat", "r");
	unsigned long long all = own;
	char line[1024];
	int found = -1;

	while (file && found != cpu && fgets(line, sizeof(line), file)) {
		if (sscanf(line, "cpu%d %*u %*u %*u %*u %*u %*u %llu", &found, &all) != 2)
			found = -1;
	}
	if (file)
		fclose(file);
	return all - own;
}

TEST_F(idle, within_one_point)
{
	__u64 start = bursts_begin(variant->phase_us * NS_PER_US);
	__s64 others_before = others_ns(self->cpu);
	struct ref_reading before = ref_read(self->fd);
	__u64 late = bursts_run(start, BURST_NS, PERIOD_NS, PERIODS);
	double idle = ref_idle_since(self->fd, self->hz, before);
	double others = 100.0 * (others_ns(self->cpu) - others_before) / (PERIODS * PERIOD_NS);
	/* A CPU that is slow to leave a deep idle state really is idle for longer. */
	double waking = 100.0 * late / (PERIODS * PERIOD_NS);

	TH_LOG("%.2f%% idle; waking took %.2f%%, other tasks %.2f%%", idle, waking, others);
	EXPECT_TRUE(idle >= IDLE_PERCENT - others - TOLERANCE);
	EXPECT_TRUE(idle <= IDLE_PERCENT + (waking > TOLERANCE ? waking : TOLERANCE));
}

TEST_HARNESS_MAIN
