// SPDX-License-Identifier: GPL-2.0
/*
 * The time and the ids of PEBS records that are written in batches.
 *
 * The workload reads the clock between short rounds, and keeps the number of
 * the round in a register. A record thus says between which readings it lies.
 */
#define _GNU_SOURCE

#include <pthread.h>

#include "../kselftest_harness.h"
#include "perf_test_clock.h"
#include "perf_test_pmu.h"

#define ROUNDS		40000
#define PERIOD		5003
#define TOLERANCE_NS	2000
#define MIN_BATCH	100
#define REG_DI		5

#ifdef __x86_64__
#define SWAP_IN_TAG	""
#else
#define SWAP_IN_TAG	"xchg %eax, %edi\n"
#endif

/* Runs about 400 instructions, with @tag in DI. */
void tagged_round(unsigned long tag) __attribute__((__regparm__(1)));
ASM_LABEL(tagged_start);
ASM_LABEL(tagged_end);
asm(".pushsection .text\n"
	"tagged_round:\n"
	SWAP_IN_TAG
	"tagged_start: .rept 400; nop; .endr\n"
	"tagged_end:\n"
	SWAP_IN_TAG
	"ret\n"
	".popsection");

static bool is_tagged(const struct sample *s)
{
	return s->ip >= (unsigned long)tagged_start && s->ip < (unsigned long)tagged_end - 1;
}

static long long pmi_count(int cpu)
{
	FILE *file = fopen("/proc/interrupts", "r");
	long long count = -1;
	char *line = NULL;
	size_t size;

	while (file && getline(&line, &size, file) > 0) {
		char *next = strstr(line, "PMI:");

		for (int i = 0; next && i <= cpu; i++)
			count = strtoll(next + (i ? 0 : 4), &next, 10);
	}
	free(line);
	if (file)
		fclose(file);
	return count;
}

static struct perf_event_attr pebs_attr(const struct core_pmu *pmu, __u64 sample_type)
{
	struct perf_event_attr attr = core_pmu_event(pmu, PERF_COUNT_HW_INSTRUCTIONS);

	attr.sample_period = PERIOD;
	attr.sample_type = PERF_SAMPLE_IP | PERF_SAMPLE_REGS_INTR | sample_type;
	attr.sample_regs_intr = 1ULL << REG_DI;
	attr.precise_ip = 2;
	attr.exclude_kernel = 1;
	attr.disabled = 1;
	return attr;
}

static bool pin_to_pebs(struct core_pmu *pmu)
{
	struct perf_event_attr attr;

	if (!pin_to_core_pmu(pmu) || pmu_type("ibs_op") >= 0)
		return false;
	attr = pebs_attr(pmu, 0);
	return !event_errno(&attr);
}

/* The kernel takes an unstable one off this list. */
static bool tsc_is_stable(void)
{
	FILE *file = fopen("/sys/devices/system/clocksource/clocksource0/available_clocksource",
			   "r");
	char names[256] = "";

	if (file) {
		if (!fgets(names, sizeof(names), file))
			names[0] = '\0';
		fclose(file);
	}
	return strstr(names, "tsc");
}

FIXTURE(clock) {
	struct timex before;
	bool tai_set;
	/* What the case has stepped the clock by. */
	int stepped;
};

FIXTURE_VARIANT(clock) {
	clockid_t id;
};

FIXTURE_VARIANT_ADD(clock, monotonic) { CLOCK_MONOTONIC };
FIXTURE_VARIANT_ADD(clock, raw) { CLOCK_MONOTONIC_RAW };
FIXTURE_VARIANT_ADD(clock, realtime) { CLOCK_REALTIME };
FIXTURE_VARIANT_ADD(clock, boottime) { CLOCK_BOOTTIME };
FIXTURE_VARIANT_ADD(clock, tai) { CLOCK_TAI };

static bool set_tick(long microseconds)
{
	struct timex set = { .modes = ADJ_TICK, .tick = microseconds };

	return adjtimex(&set) >= 0;
}

FIXTURE_SETUP(clock)
{
	ASSERT_LE(0, adjtimex(&self->before));
	self->tai_set = set_tai_apart();
}

FIXTURE_TEARDOWN_PARENT(clock)
{
	if (destructive_allowed())
		set_tick(self->before.tick);
	if (self->stepped)
		step_clock(-self->stepped);
	restore_tai(self->tai_set);
}

/* Four times in each run: in the middle of some batch, as likely as not. */
typedef bool disturb_fn(FIXTURE_DATA(clock) * self, int nth);

/* With another clock to check against, the times are converted by PERF_RECORD_CLOCK. */
static void check_times(struct __test_metadata *_metadata, FIXTURE_DATA(clock) * self,
			clockid_t clock, clockid_t against, disturb_fn *disturb)
{
	static __u64 began[ROUNDS], ended[ROUNDS];
	long long pmis, records = 0, wrong = 0;
	struct perf_event_attr attr;
	static struct ring ring;
	struct core_pmu pmu;
	struct sample s;
	int fd;

	if (!pin_to_pebs(&pmu))
		SKIP(return, "no PEBS");
	if (!tsc_is_stable())
		SKIP(return, "with an unstable TSC, records have no times of their own");
	attr = pebs_attr(&pmu, PERF_SAMPLE_TIME);
	attr.use_clockid = 1;
	attr.clockid = clock;
	/* On the two older clocks alone, each record has its interrupt. */
	attr.clock_records = clock != against || clock == CLOCK_MONOTONIC ||
			     clock == CLOCK_MONOTONIC_RAW;
	fd = event_open(&attr, 0, -1, -1);
	ASSERT_LE(0, fd);
	ASSERT_EQ(0, ring_map(&ring, fd, 64));

	pmis = pmi_count(pmu.cpu);
	event_enable(fd);
	for (int round = 0; round < ROUNDS; round++) {
		if (disturb && round % (ROUNDS / 4) == ROUNDS / 8)
			ASSERT_TRUE(disturb(self, round / (ROUNDS / 4)));
		began[round] = clock_ns(against);
		tagged_round(round);
		ended[round] = clock_ns(against);
	}
	event_disable(fd);
	pmis = pmi_count(pmu.cpu) - pmis;

	while (ring_next_sample(&ring, &attr, &s)) {
		__u64 round = s.regs_intr[0];

		records++;
		if (!is_tagged(&s))
			continue;
		ASSERT_LT(round, ROUNDS);
		s.time = ring_convert(&ring, s.time, clock, against);
		if (s.time + TOLERANCE_NS >= began[round] && s.time <= ended[round] + TOLERANCE_NS)
			continue;
		if (!wrong++)
			TH_LOG("round %llu is off by %lld ns", round, s.time - began[round]);
	}
	EXPECT_EQ(0, wrong);
	EXPECT_GE(records, ROUNDS * 400LL / PERIOD);
	EXPECT_GE(records, pmis * MIN_BATCH);
	TH_LOG("%lld records, %lld interrupts", records, pmis);
}

TEST_F(clock, steady)
{
	check_times(_metadata, self, variant->id, variant->id, NULL);
}

static bool step_to_and_fro(FIXTURE_DATA(clock) * self, int nth)
{
	int seconds = nth % 2 ? 1 : -1;

	if (!step_clock(seconds))
		return false;
	self->stepped += seconds;
	return true;
}

TEST_F(clock, across_steps)
{
	if (!destructive_allowed() || geteuid())
		SKIP(return, NEEDS_DESTRUCTIVE);
	check_times(_metadata, self, variant->id, variant->id, step_to_and_fro);
}

TEST_F(clock, clock_records_across_steps)
{
	if (!destructive_allowed() || geteuid())
		SKIP(return, NEEDS_DESTRUCTIVE);
	check_times(_metadata, self, variant->id,
		    variant->id == CLOCK_REALTIME ? CLOCK_MONOTONIC : CLOCK_REALTIME,
		    step_to_and_fro);
}

/* By a tenth, which is as far as it goes. */
static bool slew_to_and_fro(FIXTURE_DATA(clock) * self, int nth)
{
	return set_tick(nth % 2 ? 9000 : 11000);
}

TEST_F(clock, across_slews)
{
	if (!destructive_allowed() || geteuid())
		SKIP(return, NEEDS_DESTRUCTIVE);
	check_times(_metadata, self, variant->id, variant->id, slew_to_and_fro);
}

/* Two processes take turns under one event of their CPU. Each tags its rounds with its pid. */
TEST(tgid_across_switches)
{
	long long pmis, records = 0, wrong = 0, of_child = 0;
	struct perf_event_attr attr;
	static struct ring ring;
	struct core_pmu pmu;
	struct sample s;
	pid_t child, me;
	int fd;

	if (!pin_to_pebs(&pmu))
		SKIP(return, "no PEBS");
	if (!kernel_has_fields(PERF_SAMPLE_TASK_ID))
		SKIP(return, NEEDS_FIELDS);
	attr = pebs_attr(&pmu, PERF_SAMPLE_TGID | PERF_SAMPLE_TASK_ID);
	fd = event_open(&attr, -1, pmu.cpu, -1);
	if (fd == -EACCES)
		SKIP(return, "needs CAP_PERFMON");
	ASSERT_LE(0, fd);
	ASSERT_EQ(0, ring_map(&ring, fd, 128));

	pmis = pmi_count(pmu.cpu);
	event_enable(fd);
	child = fork();
	me = getpid();
	for (int round = 0; round < ROUNDS / 2; round++) {
		tagged_round(me);
		if (round % 500 == 0)
			sched_yield();
	}
	if (!child)
		_exit(0);
	ASSERT_EQ(0, wait_exit(child));
	event_disable(fd);
	pmis = pmi_count(pmu.cpu) - pmis;

	while (ring_next_sample(&ring, &attr, &s)) {
		if (!is_tagged(&s) || (s.regs_intr[0] != me && s.regs_intr[0] != child))
			continue;
		records++;
		of_child += s.regs_intr[0] == child;
		wrong += s.own.tgid != s.regs_intr[0] || s.task.pid != s.regs_intr[0];
	}
	EXPECT_EQ(0, wrong);
	EXPECT_GT(of_child, records / 3);
	EXPECT_LT(of_child, records * 2 / 3);
	EXPECT_GE(records, pmis * MIN_BATCH);
}

#define SHORT_ROUNDS	200
#define SHORT_TASKS	10

static void *work_and_exit(void *unused)
{
	pid_t tid = syscall(__NR_gettid);

	for (int round = 0; round < SHORT_ROUNDS; round++)
		tagged_round(tid);
	return NULL;
}

/* This gives the thread its leader's tid, without a switch if that has exited by then. */
static void *work_and_exec(void *unused)
{
	usleep(10000);
	work_and_exit(NULL);
	execlp("true", "true", NULL);
	_exit(1);
}

FIXTURE(last_samples) {};

FIXTURE_VARIANT(last_samples) {
	void *(*thread)(void *unused);
};

FIXTURE_VARIANT_ADD(last_samples, exit) { work_and_exit };
FIXTURE_VARIANT_ADD(last_samples, exec) { work_and_exec };

FIXTURE_SETUP(last_samples) {}
FIXTURE_TEARDOWN(last_samples) {}

TEST_F(last_samples, have_their_tid)
{
	int fd, records = 0, wrong = 0;
	struct perf_event_attr attr;
	static struct ring ring;
	struct core_pmu pmu;
	struct sample s;

	if (!pin_to_pebs(&pmu))
		SKIP(return, "no PEBS");
	attr = pebs_attr(&pmu, PERF_SAMPLE_TID);
	fd = event_open(&attr, -1, pmu.cpu, -1);
	if (fd == -EACCES)
		SKIP(return, "needs CAP_PERFMON");
	ASSERT_LE(0, fd);
	ASSERT_EQ(0, ring_map(&ring, fd, 128));

	event_enable(fd);
	for (int i = 0; i < SHORT_TASKS; i++) {
		pid_t child = fork();
		pthread_t thread;

		if (!child)
			syscall(__NR_exit, pthread_create(&thread, NULL, variant->thread, NULL));
		ASSERT_EQ(0, wait_exit(child));
	}
	event_disable(fd);

	while (ring_next_sample(&ring, &attr, &s)) {
		records += is_tagged(&s);
		wrong += is_tagged(&s) && s.tid != s.regs_intr[0];
	}
	EXPECT_EQ(0, wrong);
	EXPECT_GE(records, SHORT_TASKS * (SHORT_ROUNDS * 400 / PERIOD - 1));
}

TEST_HARNESS_MAIN
