// SPDX-License-Identifier: GPL-2.0
/* PERF_SAMPLE_TASK_ID against the pidfds and the namespace that the task itself opens. */
#include "../kselftest_harness.h"
#include "perf_test_task.h"

#define NR_CONTAINERS	10

static struct ring ring;
static struct sample seen[NR_MARKS];
static struct lasting_ids *told;
static struct perf_event_attr attr;
static int cpu;

static int start(pid_t pid)
{
	int fd = event_open(&attr, pid, cpu, -1);

	return fd < 0 ? fd : ring_map(&ring, fd, 128) ?: fd;
}

static void collect(void)
{
	struct sample s;

	while (ring_next_sample(&ring, &attr, &s))
		if (mark_of(&s) >= 0)
			seen[mark_of(&s)] = s;
}

static void *tell(void *n)
{
	told[(long)n] = own_lasting_ids();
	mark((long)n);
	return NULL;
}

/* Marks n and n + 1: a process, and a thread of it. */
static int tell_two(long n)
{
	pthread_t thread;

	tell((void *)n);
	return pthread_create(&thread, NULL, tell, (void *)(n + 1)) ?: pthread_join(thread, NULL);
}

static bool is_right(int n)
{
	return told[n].thread_id && has_lasting_ids(&seen[n], told[n]) &&
	       seen[n].task.pid == seen[n].pid && seen[n].task.tid == seen[n].tid;
}

static bool is_host_root(void)
{
	return !geteuid() && own_ids().pid_ns == 0xeffffffc;
}

FIXTURE(task_id) {};

FIXTURE_SETUP(task_id)
{
	cpu = allowed_cpu(0);
	ASSERT_EQ(0, pin_to_cpu(cpu));
	ASSERT_TRUE(marks_init());
	told = mmap(NULL, NR_MARKS * sizeof(*told), PROT_READ | PROT_WRITE,
		    MAP_SHARED | MAP_ANONYMOUS, -1, 0);
	ASSERT_TRUE(told != MAP_FAILED);
	attr = fault_attr(PERF_SAMPLE_TID | PERF_SAMPLE_TASK_ID);
	attr.inherit = 1;
}

FIXTURE_TEARDOWN(task_id)
{
	ring_unmap(&ring);
}

TEST_F(task_id, between_the_other_new_fields)
{
	if (!kernel_has_fields(PERF_SAMPLE_SIMD_OP))
		SKIP(return, NEEDS_FIELDS);
	attr.sample_type |= PERF_SAMPLE_TGID | PERF_SAMPLE_SIMD_FLAGS | PERF_SAMPLE_SIMD_OP |
			    PERF_SAMPLE_CALLCHAIN;
	attr.exclude_callchain_kernel = 1;
	ASSERT_LE(0, start(0));
	ASSERT_EQ(0, tell_two(0));
	collect();
	EXPECT_TRUE(is_right(0) && is_right(1));
	EXPECT_TRUE(has_ids(&seen[1], marks[1]));
	EXPECT_EQ(seen[0].task.process_id, seen[0].task.thread_id);
	EXPECT_NE(seen[1].task.process_id, seen[1].task.thread_id);
}

TEST_F(task_id, stock_next_bits_stay_invalid)
{
	attr.sample_type = 1 << 25;
	EXPECT_EQ(EINVAL, event_errno(&attr));
	attr.sample_type = 1 << 26;
	EXPECT_EQ(EINVAL, event_errno(&attr));
}

TEST_F(task_id, unprivileged_containers_in_turn_all_differ)
{
	ASSERT_EQ(0, become_nobody());
	ASSERT_LE(0, start(0));
	for (int n = 0; n < 2 * NR_CONTAINERS; n += 2)
		ASSERT_EQ(0, in_container(CLONE_NEWUSER, tell_two, n));
	collect();

	for (int n = 0; n < 2 * NR_CONTAINERS; n++) {
		EXPECT_TRUE(is_right(n));
		for (int other = 0; other < n; other++) {
			bool same = n / 2 == other / 2;

			EXPECT_EQ(same, seen[n].task.pid_ns_id == seen[other].task.pid_ns_id);
			EXPECT_EQ(same, seen[n].task.process_id == seen[other].task.process_id);
			EXPECT_NE(seen[n].task.thread_id, seen[other].task.thread_id);
		}
	}
}

TEST_F(task_id, last_switch_has_the_pid)
{
	struct sample s, last = {};

	if (!is_host_root())
		SKIP(return, "needs root in the initial pid namespace");
	ASSERT_LE(0, start(0));
	ASSERT_EQ(0, in_container(0, tell_two, 0));
	collect();
	ASSERT_TRUE(is_right(1));
	ring_unmap(&ring);

	attr.config = PERF_COUNT_SW_CONTEXT_SWITCHES;
	attr.exclude_kernel = 0;
	attr.inherit = 0;
	ASSERT_LE(0, start(-1));
	ASSERT_EQ(0, in_container(0, tell_two, 2));
	usleep(100000);
	while (ring_next_sample(&ring, &attr, &s)) {
		if (!s.tid)
			EXPECT_TRUE(has_lasting_ids(&s, (struct lasting_ids){}) && !s.task.pid);
		if (has_lasting_ids(&s, told[2]) && s.pid != -1U)
			seen[2] = s;
		if (has_lasting_ids(&s, told[3]))
			last = s;
	}
	EXPECT_EQ(-1U, last.tid);
	EXPECT_EQ(seen[2].pid, last.task.pid);
	EXPECT_LT(0, (int)last.task.tid);
	EXPECT_NE(last.task.pid, last.task.tid);
}

static int to_outside[2], to_inside[2];

/* Returns the number of the first check that fails. */
static int profile_from_inside(long unused)
{
	char byte;

	if (start(-1) < 0 || write(to_outside[1], "", 1) != 1 || read(to_inside[0], &byte, 1) != 1)
		return 1;
	if (tell_two(2) || in_container(0, tell_two, 4))
		return 2;
	collect();
	if (!seen[0].size || !has_lasting_ids(&seen[0], (struct lasting_ids){}) ||
	    seen[0].task.pid || seen[0].task.tid)
		return 3;
	return is_right(2) && is_right(3) && is_right(5) && seen[3].task.pid == 1 ? 0 : 4;
}

TEST_F(task_id, contained_profiler_sees_nothing_outside)
{
	char byte;
	pid_t pid;

	if (geteuid())
		SKIP(return, "needs root");
	ASSERT_EQ(0, pipe(to_outside) || pipe(to_inside));
	attr.inherit = 0;
	pid = fork();
	if (!pid)
		_exit(in_container(0, profile_from_inside, 0));
	close(to_outside[1]);
	ASSERT_EQ(1, read(to_outside[0], &byte, 1));
	tell(0);
	ASSERT_EQ(1, write(to_inside[1], "", 1));
	EXPECT_EQ(0, wait_exit(pid));
}

static void __attribute__((__constructor__)) exit_after_exec(void)
{
	if (getenv("TASK_ID_TEST_EXECED"))
		_exit(0);
}

static void *exec_thread(void *unused)
{
	tell(0);
	execle("/proc/thread-self/exe", "task_id_test", NULL,
	       (char *[]){ "TASK_ID_TEST_EXECED=1", NULL });
	_exit(127);
}

TEST_F(task_id, exec_from_a_thread)
{
	struct sample s, last = {};
	pthread_t thread;
	pid_t pid;

	ASSERT_LE(0, start(0));
	pid = fork();
	if (!pid)
		_exit(pthread_create(&thread, NULL, exec_thread, NULL) ?: pause());
	ASSERT_EQ(0, wait_exit(pid));

	while (ring_next_sample(&ring, &attr, &s))
		if (s.pid == pid)
			last = s;
	EXPECT_NE(told[0].process_id, told[0].thread_id);
	EXPECT_EQ(told[0].process_id, last.task.process_id);
	EXPECT_EQ(told[0].process_id, last.task.thread_id);
	EXPECT_EQ(pid, last.task.tid);
}

TEST_HARNESS_MAIN
