// SPDX-License-Identifier: GPL-2.0
/*
 * An spe_sample names the task that ran the instruction, though it is written
 * later. Each task loads from a slot of its own, which holds its ids.
 */
#include <fcntl.h>
#include <sys/mount.h>

#include "../kselftest_harness.h"
#include "perf_test_spe.h"
#include "perf_test_task.h"

#define FIELDS	(PERF_SAMPLE_TID | PERF_SAMPLE_TGID | PERF_SAMPLE_ADDR | PERF_SAMPLE_CPU)
#define TURNS	50
/* Too few to fill a buffer: the end of a turn must deliver them. */
#define SAMPLES_PER_TURN 4
#define BUFFER_RECORDS 64
#define CGROUPS	"/sys/fs/cgroup"
#define CGROUP	CGROUPS "/spe_sample_test"

SPE_LOOP(load_q, "", "ldr q0, [x1]", "");

static struct ring rings[2];

static int write_file(const char *path, const char *text)
{
	int fd = open(path, O_WRONLY), ret;

	ret = write(fd, text, strlen(text)) < 0 ? -errno : 0;
	close(fd);
	return ret;
}

/* Count the samples of each slot, all of which must have that slot's ids. */
static void count_samples(struct __test_metadata *_metadata, struct ring *ring,
			  struct perf_event_attr *attr, int cpu, int *seen)
{
	struct sample s;

	while (ring_next_sample(ring, attr, &s)) {
		__u64 slot = (s.addr - (unsigned long)marks) / sizeof(*marks);

		ASSERT_EQ(cpu, s.cpu);
		if (!sample_at(&s, load_ip) && !sample_at(&s, load_q_ip))
			continue;
		ASSERT_GT(2, slot);
		ASSERT_EQ(marks[slot].tgid, s.pid);
		ASSERT_EQ(marks[slot].tid, s.tid);
		ASSERT_TRUE(has_ids(&s, marks[slot]));
		ASSERT_EQ(PERF_RECORD_MISC_USER, sample_cpumode(&s));
		if (sample_at(&s, load_q_ip))
			ASSERT_EQ(PERF_SIMD_ISA_ASIMD, (int)s.simd.isa);
		seen[slot]++;
	}
}

static int cgroup_event_open(struct perf_event_attr *attr, int cpu)
{
	int dir = open(CGROUP, O_RDONLY), fd;

	attr->size = sizeof(*attr);
	fd = syscall(__NR_perf_event_open, attr, dir, cpu, -1, PERF_FLAG_PID_CGROUP);
	close(dir);
	return fd;
}

static bool make_cgroup(int cpu)
{
	struct perf_event_attr attr = { .type = PERF_TYPE_SOFTWARE };

	if (!mkdir(CGROUP, 0755) && !close(cgroup_event_open(&attr, cpu)))
		return true;
	rmdir(CGROUP);

	/* cgroup2 has no perf_event controller until it has been given some other one. */
	return !unshare(CLONE_NEWNS) && !mount(NULL, "/", NULL, MS_REC | MS_PRIVATE, NULL) &&
	       !mount("none", CGROUPS, "cgroup", 0, "perf_event") && !mkdir(CGROUP, 0755);
}

enum scope { PER_TASK, INHERIT, CPU_WIDE, CPU_WIDE_KERNEL, IN_CGROUP };

FIXTURE(alternating) {
	int cpu;
};

FIXTURE_VARIANT(alternating) {
	enum scope scope;
};

FIXTURE_VARIANT_ADD(alternating, per_task) { PER_TASK };
FIXTURE_VARIANT_ADD(alternating, inherit) { INHERIT };
FIXTURE_VARIANT_ADD(alternating, cpu_wide) { CPU_WIDE };
FIXTURE_VARIANT_ADD(alternating, cpu_wide_kernel) { CPU_WIDE_KERNEL };
FIXTURE_VARIANT_ADD(alternating, cgroup) { IN_CGROUP };

FIXTURE_SETUP(alternating)
{
	if (!have_spe())
		SKIP(return, "no Statistical Profiling Extension");
	if (variant->scope >= CPU_WIDE && geteuid())
		SKIP(return, "needs root");
	self->cpu = allowed_cpu(0);
	ASSERT_EQ(0, pin_to_cpu(self->cpu));
	ASSERT_TRUE(marks_init());
	if (variant->scope == IN_CGROUP && !make_cgroup(self->cpu))
		SKIP(return, "no perf_event cgroup controller");
}

FIXTURE_TEARDOWN(alternating)
{
	if (variant->scope == IN_CGROUP)
		rmdir(CGROUP);
}

/* Pass a token back and forth. */
static pid_t start_player(int slot, int from, int to, bool join_cgroup)
{
	pid_t pid = fork();
	char token;

	if (pid)
		return pid;
	if (join_cgroup && write_file(CGROUP "/cgroup.procs", "0"))
		_exit(1);
	marks[slot] = own_ids();
	for (int turn = 0; turn < TURNS; turn++) {
		if (read(from, &token, 1) != 1)
			_exit(1);
		load(SAMPLES_PER_TURN * (SPE_SLOW_PERIOD + 1L), &marks[slot]);
		if (write(to, &token, 1) != 1)
			_exit(1);
	}
	_exit(0);
}

/* Which of the loop's instructions is sampled shifts with all else that runs. */
static bool all_turns(int samples)
{
	return abs(samples - TURNS * SAMPLES_PER_TURN) <= TURNS;
}

TEST_F(alternating, own_samples)
{
	struct perf_event_attr attr = spe_attr(0, FIELDS);
	enum scope scope = variant->scope;
	int ping[2], pong[2], seen[2][2] = {};
	pid_t pids[2];

	attr.disabled = 0;
	attr.sample_period = SPE_SLOW_PERIOD;
	attr.inherit = scope == INHERIT;
	attr.exclude_kernel = scope < CPU_WIDE_KERNEL;
	if (scope == IN_CGROUP) {
		int fd = cgroup_event_open(&attr, self->cpu);

		ASSERT_LE(0, fd);
		ASSERT_EQ(0, ring_map(&rings[0], fd, 256));
	} else if (scope != PER_TASK) {
		ASSERT_LE(0, spe_open(&attr, attr.inherit ? 0 : -1, self->cpu, &rings[0], 256));
	}

	ASSERT_EQ(0, pipe(ping) ?: pipe(pong));
	pids[0] = start_player(0, ping[0], pong[1], scope == IN_CGROUP);
	pids[1] = start_player(1, pong[0], ping[1], false);
	for (int i = 0; scope == PER_TASK && i < 2; i++)
		ASSERT_LE(0, spe_open(&attr, pids[i], -1, &rings[i], 64));
	ASSERT_EQ(1, write(ping[1], "", 1));
	ASSERT_EQ(0, wait_exit(pids[0]));
	ASSERT_EQ(0, wait_exit(pids[1]));
	prctl(PR_TASK_PERF_EVENTS_DISABLE);

	count_samples(_metadata, &rings[0], &attr, self->cpu, seen[0]);
	if (scope == PER_TASK)
		count_samples(_metadata, &rings[1], &attr, self->cpu, seen[1]);

	EXPECT_TRUE(all_turns(seen[0][0])) TH_LOG("%d samples", seen[0][0]);
	EXPECT_EQ(0, seen[1][0]);
	if (scope == PER_TASK || scope == IN_CGROUP)
		EXPECT_EQ(0, seen[0][1]);
	if (scope != IN_CGROUP)
		EXPECT_TRUE(all_turns(seen[0][1] + seen[1][1]));
}

/* A CPU-wide event hears nothing of exec and exit, unless it is told. */
FIXTURE(last_samples) {
	struct perf_event_attr attr;
	int cpu, fd;
};

FIXTURE_SETUP(last_samples)
{
	if (!have_spe())
		SKIP(return, "no Statistical Profiling Extension");
	if (geteuid())
		SKIP(return, "needs root");
	self->cpu = allowed_cpu(0);
	ASSERT_EQ(0, pin_to_cpu(self->cpu));
	ASSERT_TRUE(marks_init());
	self->attr = spe_attr(SPE_LOAD_FILTER, FIELDS | PERF_SAMPLE_SIMD_FLAGS);
	self->fd = spe_open(&self->attr, -1, self->cpu, &rings[0], 64);
	ASSERT_LE(0, self->fd);
}

FIXTURE_TEARDOWN(last_samples)
{
	ring_unmap(&rings[0]);
}

static void *load_and_return(void *unused)
{
	marks[0] = own_ids();
	load_q(spe_rounds(SAMPLES_PER_TURN), marks);
	return NULL;
}

static void *load_and_exec(void *unused)
{
	load_and_return(NULL);
	execlp("true", "true", NULL);
	_exit(1);
}

static void check_last_samples(struct __test_metadata *_metadata,
			       FIXTURE_DATA(last_samples) * self, void *(*fn)(void *),
			       bool in_thread)
{
	int seen[2] = {};

	for (int i = 0; i < 5; i++) {
		pthread_t thread;
		pid_t pid;

		ASSERT_EQ(0, event_enable(self->fd));
		pid = fork();
		if (!pid && in_thread)
			_exit(pthread_create(&thread, NULL, fn, NULL) ?:
			      pthread_join(thread, NULL));
		if (!pid)
			_exit(!!fn(NULL));
		ASSERT_EQ(0, wait_exit(pid));
		ASSERT_EQ(0, event_disable(self->fd));
		count_samples(_metadata, &rings[0], &self->attr, self->cpu, seen);
	}
	EXPECT_LE(5 * (SAMPLES_PER_TURN - 1), seen[0]);
	EXPECT_GE(5 * (SAMPLES_PER_TURN + 1), seen[0]);
}

TEST_F(last_samples, before_exit)
{
	check_last_samples(_metadata, self, load_and_return, false);
}

TEST_F(last_samples, before_thread_exit)
{
	check_last_samples(_metadata, self, load_and_return, true);
}

TEST_F(last_samples, before_exec)
{
	check_last_samples(_metadata, self, load_and_exec, false);
}

TEST_F(last_samples, before_exec_by_thread)
{
	check_last_samples(_metadata, self, load_and_exec, true);
}

FIXTURE(hotplug) {
	char online[64];
	int home, cpu;
};

FIXTURE_SETUP(hotplug)
{
	if (!have_spe())
		SKIP(return, "no Statistical Profiling Extension");
	if (!destructive_allowed())
		SKIP(return, NEEDS_DESTRUCTIVE);
	self->home = allowed_cpu(0);
	self->cpu = allowed_cpu(1);
	snprintf(self->online, sizeof(self->online), "/sys/devices/system/cpu/cpu%d/online",
		 self->cpu);
	if (access(self->online, W_OK))
		SKIP(return, "needs root, and a second CPU that can go offline");
	ASSERT_TRUE(marks_init());
	marks[0] = own_ids();
}

FIXTURE_TEARDOWN_PARENT(hotplug)
{
	write_file(self->online, "1");
}

TEST_F(hotplug, task_event_survives)
{
	struct perf_event_attr attr = spe_attr(SPE_LOAD_FILTER, FIELDS);
	int fd = spe_open(&attr, 0, self->cpu, &rings[0], 64);

	ASSERT_LE(0, fd);
	ASSERT_EQ(0, event_enable(fd));
	for (int round = 0; round < 2; round++) {
		int seen[2] = {};

		ASSERT_EQ(0, pin_to_cpu(self->cpu));
		ASSERT_EQ(0, write_file(self->online, "0"));
		ASSERT_EQ(0, write_file(self->online, "1"));
		ASSERT_EQ(0, pin_to_cpu(self->cpu));
		while (ring_next(&rings[0]))
			;

		/* More than one buffer holds: the interrupt must be back. */
		for (int tries = 0; seen[0] <= BUFFER_RECORDS && tries < 100; tries++) {
			seen[0] = 0;
			load(spe_rounds(3 * BUFFER_RECORDS), marks);
			count_samples(_metadata, &rings[0], &attr, self->cpu, seen);
		}
		EXPECT_LT(BUFFER_RECORDS, seen[0]);
	}
}

TEST_F(hotplug, cpu_event_is_flushed_and_can_be_reopened)
{
	struct perf_event_attr attr = spe_attr(0, FIELDS);
	struct sample s;

	attr.exclude_kernel = 0;
	ASSERT_EQ(0, pin_to_cpu(self->home));
	for (int round = 0; round < 2; round++) {
		int fd = spe_open(&attr, -1, self->cpu, &rings[0], 256);
		__u64 samples = 0;

		ASSERT_LE(0, fd);
		ASSERT_EQ(0, event_enable(fd));
		ASSERT_EQ(0, write_file(self->online, "0"));
		for (; ring_next_sample(&rings[0], &attr, &s); samples++)
			ASSERT_EQ(self->cpu, s.cpu);
		EXPECT_LT(0, samples);
		EXPECT_EQ((samples + rings[0].lost_samples) * SPE_PERIOD, event_count(fd));
		ring_unmap(&rings[0]);
		close(fd);

		EXPECT_EQ(-ENODEV, event_open(&attr, -1, self->cpu, -1));
		ASSERT_EQ(0, write_file(self->online, "1"));
	}
}

TEST_HARNESS_MAIN
