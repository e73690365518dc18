/* SPDX-License-Identifier: GPL-2.0 */
/* Finding reference cycles, and a load whose idle time is known. */
#ifndef PERF_TEST_REF_H
#define PERF_TEST_REF_H

#include "perf_test_pmu.h"

#define NS_PER_US	1000ULL
#define NS_PER_MS	1000000ULL
#define NS_PER_S	1000000000ULL

/* Whether @text occurs in the first page of a file. */
static inline bool file_mentions(const char *path, const char *text)
{
	FILE *file = fopen(path, "r");
	char page[4096];

	if (!file)
		return false;
	page[fread(page, 1, sizeof(page) - 1, file)] = 0;
	fclose(file);
	return strstr(page, text);
}

enum ref_counter {
	REF_NONE,
	/* A counter of the PMU proper, which can sample and filter. */
	REF_PMC,
	REF_MPERF,
};

/* The counter that the hardware has, going by interfaces older than ref_cycles_hz. */
#ifdef __aarch64__
static inline enum ref_counter ref_counter(const struct core_pmu *pmu)
{
	/* Arm's part numbers with a CNT_CYCLES erratum, and the last revision with it. */
	static const struct {
		int part, revision;
	} errata[] = {
		{ 0xd46, 0x11 }, { 0xd81, 0x02 }, { 0xd89, 0x01 },
		{ 0xd87, 0x02 }, { 0xd8e, 0x01 }, { 0xd8b, 0x13 },
	};
	long long midr = 0;

	read_number(&midr, "/sys/devices/system/cpu/cpu%d/regs/identification/midr_el1", pmu->cpu);
	for (size_t i = 0; i < sizeof(errata) / sizeof(*errata); i++)
		if (midr >> 24 == 0x41 && (midr >> 4 & 0xfff) == errata[i].part &&
		    ((midr >> 16 & 0xf0) | (midr & 0xf)) <= errata[i].revision)
			return REF_NONE;

	return pmu_has(pmu->name, "events", "cnt_cycles") ? REF_PMC : REF_NONE;
}
#else
static inline enum ref_counter ref_counter(const struct core_pmu *pmu)
{
	struct perf_event_attr attr;

	if (core_pmu_named_event(pmu, "ref-cycles", &attr)) {
		attr.exclude_kernel = 1;
		return event_errno(&attr) ? REF_NONE : REF_PMC;
	}
	if (!file_mentions("/proc/cpuinfo", "AuthenticAMD") &&
	    !file_mentions("/proc/cpuinfo", "HygonGenuine"))
		return REF_NONE;
	return pmu_has("msr", "events", "mperf") ? REF_MPERF : REF_NONE;
}
#endif

/* caps/ref_cycles_hz, or 0. */
static inline long long ref_hz(const struct core_pmu *pmu)
{
	long long hz = 0;

	read_number(&hz, PMU_SYSFS "/%s/caps/ref_cycles_hz", pmu->name);
	return hz;
}

static inline void sleep_until(__u64 ns)
{
	struct timespec until = { ns / NS_PER_S, ns % NS_PER_S };

	while (clock_nanosleep(CLOCK_MONOTONIC, TIMER_ABSTIME, &until, NULL) == EINTR)
		;
}

/* A count of reference cycles on one CPU, and the time that it was read. */
struct ref_reading {
	__u64 count, ns;
};

static inline struct ref_reading ref_read(int fd)
{
	struct ref_reading now = { event_count(fd) };

	now.ns = clock_ns(CLOCK_MONOTONIC);
	return now;
}

/* The percentage of the time since @start for which the CPU was halted. */
static inline double ref_idle_since(int fd, long long hz, struct ref_reading start)
{
	struct ref_reading now = ref_read(fd);

	return 100 - 100.0 * (now.count - start.count) / hz * NS_PER_S / (now.ns - start.ns);
}

/* Wait for a time @phase after a tick, for any HZ but 300, and return that time. */
static inline __u64 bursts_begin(__u64 phase)
{
	const __u64 ticks = 20 * NS_PER_MS;
	__u64 start = (clock_ns(CLOCK_MONOTONIC) / ticks + 1) * ticks + phase;

	prctl(PR_SET_TIMERSLACK, 1);
	sleep_until(start);
	return start;
}

/*
 * From @start, be busy for the first @burst of each of @count periods. Returns
 * the time by which the thread woke late, in total.
 */
static inline __u64 bursts_run(__u64 start, __u64 burst, __u64 period, int count)
{
	__u64 late = 0;

	for (; count--; start += period) {
		late += clock_ns(CLOCK_MONOTONIC) - start;
		while (clock_ns(CLOCK_MONOTONIC) < start + burst)
			asm volatile(".rept 400; nop; .endr");
		sleep_until(start + period);
	}
	return late;
}

/* Whether a counter that ran on through a sleep is within its rights. */
static inline bool ref_may_count_in_idle(void)
{
#ifdef __aarch64__
	/* Before PMUv3p9, which user space cannot tell, that is up to the core. */
	return true;
#else
	return file_mentions("/proc/cmdline", "idle=poll");
#endif
}

#endif /* PERF_TEST_REF_H */
