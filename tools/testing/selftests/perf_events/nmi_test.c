// SPDX-License-Identifier: GPL-2.0
/*
 * Ids, CPU and time of samples taken in NMI, while the wall clock is stepped.
 *
 * One thread steps the clock forth and back, and another CPU's thread contends
 * for the timekeeper's lock. Both run with interrupts off much of the time, so a
 * sample there proves an NMI. A clock reader that waits for an update to finish
 * hangs the stepping CPU.
 *
 * The clock ends where it started, but other programs see the steps, so this
 * runs only with PERF_TEST_DESTRUCTIVE=1.
 */
#include <sys/utsname.h>

#include "../kselftest_harness.h"
#include "perf_test_clock.h"
#include "perf_test_pmu.h"
#include "perf_test_task.h"

#define STEP_SECONDS	10
#define STEP_NS		(STEP_SECONDS * 1000000000ULL)
/* Covers measuring a clock's distance from CLOCK_MONOTONIC, and NTP slewing it. */
#define SLACK_NS	20000000
#define GIVE_UP_NS	20000000000ULL
#define NR_PROOFS	3

/* Functions that only ever run under the timekeeper's lock, with interrupts off. */
static struct {
	const char *name;
	unsigned long long start, end;
} irqs_off[] = {
	{ "ntp_adjtimex" }, { "ntp_clear" }, { "timekeeping_update" },
	{ "timekeeping_update_from_shadow" }, { "update_fast_timekeeper" }, { "update_vsyscall" },
	{ "tk_set_wall_to_mono" }, { "timekeeping_forward_now" },
};

struct worker {
	int cpu, error;
	bool steps;
	int proofs, stepped, unstepped, bad_times, bad_ids, bad_cpus;
	struct ring ring;
};

static struct worker workers[2];
static clockid_t clock_id;
static __u64 from_monotonic, deadline;

static bool find_functions(void)
{
	FILE *file = fopen("/proc/kallsyms", "r");
	unsigned long long address, *end = NULL;
	char line[600], name[512];
	bool found = false;

	while (file && fgets(line, sizeof(line), file)) {
		if (sscanf(line, "%llx %*c %511[^. \t\n]", &address, name) != 2)
			continue;
		if (end)
			*end = address;
		end = NULL;
		/* The unlikely part of a function comes first, and hardly runs. */
		if (strstr(line, ".cold"))
			continue;
		for (int i = 0; address && i < ARRAY_SIZE(irqs_off); i++) {
			if (strcmp(name, irqs_off[i].name) || irqs_off[i].start)
				continue;
			irqs_off[i].start = address;
			end = &irqs_off[i].end;
			found = true;
		}
	}
	if (file)
		fclose(file);
	return found;
}

static bool irqs_were_off(__u64 ip)
{
	for (int i = 0; i < ARRAY_SIZE(irqs_off); i++)
		if (ip >= irqs_off[i].start && ip < irqs_off[i].end)
			return true;
	return false;
}

static bool has_nmi_sampling(void)
{
	char line[4096] = "";
	struct utsname kernel;
	FILE *file;

	if (!uname(&kernel) && strstr(kernel.machine, "86"))
		return true;
	file = fopen("/proc/cmdline", "r");
	if (!file)
		return false;
	if (!fgets(line, sizeof(line), file))
		line[0] = 0;
	fclose(file);
	return strstr(line, "irqchip.gicv3_pseudo_nmi=1");
}

static int step(int seconds)
{
	struct timex change = { .modes = ADJ_SETOFFSET, .time.tv_sec = seconds };

	return adjtimex(&change) < 0;
}

static void judge(struct worker *w, const struct sample *s, __u64 before, __u64 after)
{
	__u64 since = s->time - (before + from_monotonic - SLACK_NS);
	__u64 window = after - before + 2 * SLACK_NS;

	if (since <= window)
		w->unstepped++;
	else if (since - STEP_NS <= window)
		w->stepped++;
	else
		w->bad_times++;
	w->bad_cpus += s->cpu != w->cpu;
	__atomic_add_fetch(&w->proofs, irqs_were_off(s->ip), __ATOMIC_RELAXED);
}

static bool proven(void)
{
	return __atomic_load_n(&workers[0].proofs, __ATOMIC_RELAXED) >= NR_PROOFS &&
	       __atomic_load_n(&workers[1].proofs, __ATOMIC_RELAXED) >= NR_PROOFS;
}

static void *work(void *arg)
{
	struct perf_event_attr attr = cycles_attr(clock_id);
	__u64 before = clock_ns(CLOCK_MONOTONIC), after;
	struct mark ids = own_ids();
	struct worker *w = arg;
	struct sample s;
	int fd, rounds = 0;

	attr.exclude_kernel = 0;
	attr.disabled = 1;
	attr.sample_type |= PERF_SAMPLE_IP | PERF_SAMPLE_CPU | PERF_SAMPLE_TGID;
	fd = pin_to_cpu(w->cpu);
	stay_with_event(&attr);
	fd = fd ?: event_open(&attr, 0, -1, -1);
	w->error = fd < 0 ? fd : ring_map(&w->ring, fd, 64);

	while (!w->error && (rounds++ < 20 || !proven()) && before < deadline) {
		before = clock_ns(CLOCK_MONOTONIC);
		event_enable(fd);
		for (int i = 0; i < 200 && !w->error; i++) {
			struct timex query = {};

			if (w->steps)
				w->error = step(STEP_SECONDS) ?: step(-STEP_SECONDS);
			else
				adjtimex(&query);
		}
		event_disable(fd);
		after = clock_ns(CLOCK_MONOTONIC);

		while (ring_next_sample(&w->ring, &attr, &s)) {
			judge(w, &s, before, after);
			w->bad_ids += !has_ids(&s, ids);
		}
	}
	return NULL;
}

static __u64 distance_from_monotonic(clockid_t clock)
{
	__u64 before, time;

	do {
		before = clock_ns(CLOCK_MONOTONIC);
		time = clock_ns(clock);
	} while (clock_ns(CLOCK_MONOTONIC) - before > SLACK_NS / 20);
	return time - before;
}

FIXTURE(nmi) {
	__u64 wall_distance;
	bool tai_set;
};

FIXTURE_VARIANT(nmi) {
	clockid_t id;
	bool follows_steps;
};

FIXTURE_VARIANT_ADD(nmi, monotonic) { CLOCK_MONOTONIC };
FIXTURE_VARIANT_ADD(nmi, monotonic_raw) { CLOCK_MONOTONIC_RAW };
FIXTURE_VARIANT_ADD(nmi, realtime) { CLOCK_REALTIME, true };
FIXTURE_VARIANT_ADD(nmi, boottime) { CLOCK_BOOTTIME };
FIXTURE_VARIANT_ADD(nmi, tai) { CLOCK_TAI, true };

FIXTURE_SETUP(nmi)
{
	if (!destructive_allowed())
		SKIP(return, NEEDS_DESTRUCTIVE);
	if (geteuid() || !find_functions())
		SKIP(return, "needs root and /proc/kallsyms");
	if (!can_sample_cycles() || !has_nmi_sampling())
		SKIP(return, "no cycles event that samples from NMI");
	if (allowed_cpu(1) < 0)
		SKIP(return, "needs two CPUs");
	self->wall_distance = distance_from_monotonic(CLOCK_REALTIME);
	self->tai_set = set_tai_apart();
}

FIXTURE_TEARDOWN_PARENT(nmi)
{
	__s64 moved = distance_from_monotonic(CLOCK_REALTIME) - self->wall_distance;

	/* The test may have died between two steps. */
	if (moved > (__s64)STEP_NS / 2)
		step(-STEP_SECONDS);
	restore_tai(self->tai_set);
}

TEST_F_TIMEOUT(nmi, during_clock_steps, 60)
{
	pthread_t threads[2];

	clock_id = variant->id;
	from_monotonic = distance_from_monotonic(clock_id);
	deadline = clock_ns(CLOCK_MONOTONIC) + GIVE_UP_NS;
	for (int i = 0; i < 2; i++) {
		workers[i].cpu = allowed_cpu(i);
		workers[i].steps = !i;
		ASSERT_EQ(0, pthread_create(&threads[i], NULL, work, &workers[i]));
	}
	for (int i = 0; i < 2; i++)
		pthread_join(threads[i], NULL);

	for (struct worker *w = workers; w < workers + 2; w++) {
		ASSERT_EQ(0, w->error);
		EXPECT_LE(NR_PROOFS, w->proofs);
		EXPECT_EQ(0, w->bad_times);
		EXPECT_EQ(0, w->bad_ids);
		EXPECT_EQ(0, w->bad_cpus);
	}
	EXPECT_LT(0, workers[0].unstepped);
	EXPECT_EQ(variant->follows_steps, workers[0].stepped + workers[1].stepped > 0);
}

TEST_HARNESS_MAIN
