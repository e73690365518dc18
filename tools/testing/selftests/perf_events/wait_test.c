// SPDX-License-Identifier: GPL-2.0
/*
 * The wait PMU. A count lies between two readings of the clock, one taken just inside what
 * it covers and one just outside, so that other work on the machine does not matter.
 */
#define _GNU_SOURCE

#include <pthread.h>
#include <signal.h>
#include <sys/resource.h>
#include <sys/stat.h>

#include "../kselftest_harness.h"
#include "perf_test.h"

#define MS	1000000ULL
#define ALL	(PERF_WAIT_RUNNABLE | PERF_WAIT_IO | PERF_WAIT_SLEEP)
#define PERIOD	MS
#define NAP	(30 * MS)
/* sched_clock is calibrated apart from the raw clock. */
#define MORE(ns) ((ns) * 1.01)
#define LESS(ns) ((ns) * 0.99)

static struct ring ring;

static __u64 now(void)
{
	return clock_ns(CLOCK_MONOTONIC_RAW);
}

static struct perf_event_attr counting(__u64 kinds)
{
	return (struct perf_event_attr){
		.type = pmu_type("wait"), .config = kinds, .exclude_kernel = 1,
	};
}

static struct perf_event_attr sampling(__u64 kinds)
{
	struct perf_event_attr attr = counting(kinds);

	attr.sample_period = PERIOD;
	attr.sample_type = PERF_SAMPLE_IP | PERF_SAMPLE_TID | PERF_SAMPLE_PERIOD |
			   PERF_SAMPLE_CALLCHAIN;
	attr.exclude_callchain_kernel = 1;
	return attr;
}

static int count(__u64 kinds, pid_t pid)
{
	struct perf_event_attr attr = counting(kinds);

	return event_open(&attr, pid, -1, -1);
}

static struct perf_event_attr task_clock(void)
{
	return (struct perf_event_attr){
		.type = PERF_TYPE_SOFTWARE, .config = PERF_COUNT_SW_TASK_CLOCK, .exclude_kernel = 1,
	};
}

static void do_nothing(void)
{
}

static void nap(void)
{
	usleep(NAP / 1000);
}

/* A child that is stopped, and so has been off the CPU since before this returns. */
static pid_t stopped_child(void (*then)(void))
{
	pid_t pid = fork();

	if (!pid) {
		prctl(PR_SET_PDEATHSIG, SIGKILL);
		raise(SIGSTOP);
		then();
		_exit(0);
	}
	waitpid(pid, NULL, WUNTRACED);
	nap();
	return pid;
}

/* The sum of the periods of @tid. */
static __u64 sampled(struct perf_event_attr *attr, pid_t tid)
{
	struct sample s;
	__u64 sum = 0;

	while (ring_next_sample(&ring, attr, &s))
		sum += s.tid == tid ? s.period : 0;
	return sum;
}

FIXTURE(wait) {
	int cpu, other_cpu;
};

FIXTURE_SETUP(wait)
{
	ASSERT_LT(0, pmu_type("wait"));
	self->cpu = allowed_cpu(0);
	self->other_cpu = allowed_cpu(1);
	ASSERT_EQ(0, pin_to_cpu(self->cpu));
}

FIXTURE_TEARDOWN(wait)
{
	ring_unmap(&ring);
}

TEST_F(wait, refusals)
{
	struct perf_event_attr attr = counting(0);

	EXPECT_EQ(EINVAL, event_errno(&attr));
	attr = counting(ALL + 1);
	EXPECT_EQ(EINVAL, event_errno(&attr));
	attr = sampling(ALL);
	EXPECT_EQ(0, event_errno(&attr));
	attr.sample_type &= ~PERF_SAMPLE_PERIOD;
	EXPECT_EQ(EINVAL, event_errno(&attr));
	attr = sampling(ALL);
	attr.sample_type |= PERF_SAMPLE_BRANCH_STACK;
	attr.branch_sample_type = PERF_SAMPLE_BRANCH_ANY | PERF_SAMPLE_BRANCH_USER;
	EXPECT_EQ(EOPNOTSUPP, event_errno(&attr));
}

TEST_F(wait, with_task_clock_it_is_the_elapsed_time)
{
	struct perf_event_attr attr = task_clock();
	__u64 outer, inner, sum = 0;
	int fds[4];

	ASSERT_EQ(0, become_nobody());
	attr.disabled = 1;
	fds[0] = event_open(&attr, 0, -1, -1);
	for (int i = 1; i < 4; i++) {
		attr = counting(1 << (i - 1));
		fds[i] = event_open(&attr, 0, -1, fds[0]);
		ASSERT_LE(0, fds[i]);
	}
	/* The leader is off, so this is in no count. */
	nap();

	outer = now();
	ASSERT_EQ(0, event_enable(fds[0]));
	inner = now();
	for (int i = 0; i < 200; i++) {
		spin_ns(100000);
		usleep(200);
	}
	inner = now() - inner;
	ASSERT_EQ(0, event_disable(fds[0]));
	outer = now() - outer;

	for (int i = 0; i < 4; i++)
		sum += event_count(fds[i]);
	EXPECT_TRUE(sum >= LESS(inner) && sum <= MORE(outer))
		TH_LOG("%llu ns are counted of %llu to %llu", sum, inner, outer);
	EXPECT_LT(0, event_count(fds[3]));
}

static long switches(bool only_to_sleep)
{
	struct rusage usage;

	getrusage(RUSAGE_THREAD, &usage);
	return usage.ru_nvcsw + (only_to_sleep ? 0 : usage.ru_nivcsw);
}

/* Only stretches without a switch count. CPU time would include a part of each switch. */
static void hold_the_cpu(void)
{
	for (__u64 held = 0; held < NAP;) {
		long before = switches(false);
		__u64 start = now(), length;

		do
			length = now() - start;
		while (length < MS / 10);
		held += switches(false) == before ? length : 0;
	}
}

TEST_F(wait, beside_a_rival_it_is_runnable)
{
	pid_t rival = stopped_child(hold_the_cpu);
	int runnable = count(PERF_WAIT_RUNNABLE, 0), asleep = count(PERF_WAIT_SLEEP, 0);
	long sleeps = switches(true);
	__u64 slept = event_count(asleep);

	kill(rival, SIGCONT);
	while (!waitpid(rival, NULL, WNOHANG))
		;
	EXPECT_LE(LESS(NAP), event_count(runnable));

	/* With PREEMPT_RT, the locks of waitpid() can sleep. */
	slept = event_count(asleep) - slept;
	if (switches(true) == sleeps)
		EXPECT_EQ(0, slept);
}

TEST_F(wait, under_way_counts_while_enabled)
{
	pid_t pid = stopped_child(nap);
	__u64 outer = now(), inner, first, off;
	int fd = count(PERF_WAIT_SLEEP, pid);

	inner = now();
	nap();
	inner = now() - inner;
	first = event_count(fd);
	ASSERT_EQ(0, event_disable(fd));
	outer = now() - outer;
	EXPECT_TRUE(first >= LESS(inner) && first <= MORE(outer))
		TH_LOG("%llu ns are counted of %llu to %llu", first, inner, outer);

	off = event_count(fd);
	nap();
	EXPECT_EQ(off, event_count(fd));

	ASSERT_EQ(0, event_enable(fd));
	nap();
	outer = now();
	ASSERT_EQ(0, ioctl(fd, PERF_EVENT_IOC_RESET, 0));
	kill(pid, SIGKILL);
	wait_exit(pid);
	EXPECT_GE(MORE(now() - outer), event_count(fd));
}

TEST_F(wait, one_sample_for_a_long_wait)
{
	struct perf_event_attr attr = sampling(PERF_WAIT_SLEEP);
	__u64 sum = 0;
	struct sample s;
	int fd, nr = 0;

	ASSERT_EQ(0, become_nobody());
	attr.freq = 1;
	attr.sample_freq = 1000;
	attr.disabled = 1;
	fd = event_open(&attr, 0, -1, -1);
	ASSERT_EQ(0, ring_map(&ring, fd, 8) ?: event_enable(fd));
	for (int i = 0; i < 3; i++)
		nap();
	ASSERT_EQ(0, event_disable(fd));

	for (; ring_next_sample(&ring, &attr, &s); nr++) {
		sum += s.period;
		EXPECT_EQ(PERF_RECORD_MISC_USER, sample_cpumode(&s));
		ASSERT_LE(2, s.nr_ips);
		EXPECT_TRUE(s.ips[0] == PERF_CONTEXT_USER && s.ips[1] == s.ip);
	}
	EXPECT_EQ(3, nr);
	EXPECT_EQ(event_count(fd) / PERIOD * PERIOD, sum);
}

TEST_F(wait, the_chain_has_the_kernel_if_allowed)
{
	struct perf_event_attr attr = sampling(PERF_WAIT_SLEEP);
	struct sample s;
	int fd;

	attr.exclude_kernel = 0;
	attr.exclude_callchain_kernel = 0;
	fd = event_open(&attr, 0, -1, -1);
	if (fd == -EACCES)
		SKIP(return, "needs the right to profile the kernel");
	ASSERT_EQ(0, ring_map(&ring, fd, 8));
	nap();
	ASSERT_TRUE(ring_next_sample(&ring, &attr, &s));
	ASSERT_LE(6, s.nr_ips);
	EXPECT_TRUE(s.ips[0] == PERF_CONTEXT_KERNEL && s.ips[3] != PERF_CONTEXT_USER);
}

static void *take_turns(void *unused)
{
	for (;;) {
		usleep(100);
		sched_yield();
	}
	return NULL;
}

/* The core swaps the events of threads that follow each other, also while one is being read. */
TEST_F(wait, inherited_by_threads_that_take_turns)
{
	struct perf_event_attr attr = task_clock();
	__u64 outer, inner, before, after;
	pthread_t threads[3];
	int running, waiting;

	attr.inherit = 1;
	running = event_open(&attr, 0, -1, -1);
	attr = counting(ALL);
	attr.inherit = 1;
	waiting = event_open(&attr, 0, -1, -1);
	ASSERT_LE(0, waiting);
	for (int i = 0; i < 3; i++)
		ASSERT_EQ(0, pthread_create(&threads[i], NULL, take_turns, NULL));

	outer = now();
	before = event_count(running) + event_count(waiting);
	inner = now();
	for (int i = 0; i < 200; i++) {
		event_count(waiting);
		usleep(150);
	}
	inner = now() - inner;
	after = event_count(waiting) + event_count(running);
	outer = now() - outer;
	EXPECT_TRUE(after - before >= LESS(4 * inner) && after - before <= MORE(4 * outer))
		TH_LOG("%llu ns are counted of 4 times %llu to %llu", after - before, inner, outer);
}

static void check_where_it_ends(struct __test_metadata *_metadata, int from, int to, bool cpu_wide)
{
	struct perf_event_attr attr = sampling(PERF_WAIT_SLEEP);
	pid_t pid = stopped_child(do_nothing);
	__u64 outer = now(), inner, sum;
	int fd = event_open(&attr, cpu_wide ? -1 : pid, to, -1);
	int left = event_open(&attr, pid, from, -1);
	cpu_set_t set;

	if (fd == -EACCES)
		SKIP(return, "needs the right to profile a CPU");
	ASSERT_EQ(0, ring_map(&ring, fd, 128));
	inner = now();
	nap();
	EXPECT_LT(0, event_count(left));

	CPU_ZERO(&set);
	CPU_SET(to, &set);
	ASSERT_EQ(0, sched_setaffinity(pid, sizeof(set), &set));
	inner = now() - inner;
	kill(pid, SIGCONT);
	ASSERT_EQ(0, wait_exit(pid));
	outer = now() - outer;

	sum = sampled(&attr, pid);
	EXPECT_TRUE(sum + PERIOD >= LESS(inner) && sum <= MORE(outer) + PERIOD)
		TH_LOG("%llu ns are sampled of %llu to %llu", sum, inner, outer);
	EXPECT_EQ(0, event_count(left));
}

TEST_F(wait, belongs_to_the_cpu_where_it_ends)
{
	if (self->other_cpu < 0)
		SKIP(return, "needs two CPUs");
	check_where_it_ends(_metadata, self->cpu, self->other_cpu, false);
}

TEST_F(wait, cpu_wide)
{
	if (self->other_cpu < 0)
		SKIP(return, "needs two CPUs");
	check_where_it_ends(_metadata, self->cpu, self->other_cpu, true);
}

TEST_F(wait, the_idle_task_never_waits)
{
	struct perf_event_attr attr = sampling(ALL);
	int fd = event_open(&attr, -1, self->cpu, -1);

	if (fd == -EACCES)
		SKIP(return, "needs the right to profile a CPU");
	ASSERT_EQ(0, ring_map(&ring, fd, 128));
	nap();
	spin_ns(NAP);
	nap();
	EXPECT_EQ(0, sampled(&attr, 0));
	EXPECT_LT(0, ring.page->data_head);
}

/* Two events watch a load that is nearly all in the kernel, until one has 50 samples. */
TEST_F(wait, task_clock_can_charge_the_kernel_to_its_caller)
{
	struct perf_event_attr attr = task_clock();
	int zero = open("/dev/zero", O_RDONLY), charged = 0, plain = 0, fd;
	static char buffer[1 << 20];
	static struct ring other;
	struct sample s;

	ASSERT_EQ(0, become_nobody());
	attr.sample_period = PERIOD;
	attr.sample_type = PERF_SAMPLE_IP;
	ASSERT_EQ(0, ring_map(&other, event_open(&attr, 0, -1, -1), 8));
	attr.config1 = PERF_SW_CLOCK_KERNEL_AS_USER;
	fd = event_open(&attr, 0, -1, -1);
	ASSERT_EQ(0, ring_map(&ring, fd, 8));

	while (charged < 50 && event_count(fd) < 5000 * PERIOD) {
		ASSERT_LT(0, read(zero, buffer, sizeof(buffer)));
		for (; ring_next_sample(&ring, &attr, &s); charged++) {
			EXPECT_EQ(PERF_RECORD_MISC_USER, sample_cpumode(&s));
			EXPECT_LT(0, (long long)s.ip);
		}
		while (ring_next_sample(&other, &attr, &s))
			plain++;
	}
	EXPECT_LE(50, charged);
	EXPECT_GT(charged / 2, plain);
}

TEST_HARNESS_MAIN
