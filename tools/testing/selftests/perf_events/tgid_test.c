// SPDX-License-Identifier: GPL-2.0
/* PERF_SAMPLE_TGID against what getpid(), gettid() and /proc tell the task itself. */
#include <linux/bpf.h>

#include "../kselftest_harness.h"
#include "perf_test_task.h"

#define FIELDS		(PERF_SAMPLE_TID | PERF_SAMPLE_TGID)
#define NR_EXITS	200

static struct ring ring;
static struct sample seen[NR_MARKS];
static struct perf_event_attr attr;
static int cpu;

static int start(pid_t pid)
{
	int fd = event_open(&attr, pid, cpu, -1);

	return fd < 0 ? fd : ring_map(&ring, fd, 128) ?: fd;
}

/* Keep each mark's sample, and count the marks. */
static int collect(void)
{
	struct sample s;
	int nr = 0;

	while (ring_next_sample(&ring, &attr, &s)) {
		if (mark_of(&s) < 0)
			continue;
		nr += !seen[mark_of(&s)].size;
		seen[mark_of(&s)] = s;
	}
	return nr;
}

#define EXPECT_IDS(n) do {						\
	const int i_ = (n);						\
									\
	EXPECT_EQ(marks[i_].tgid, seen[i_].own.tgid);			\
	EXPECT_EQ(marks[i_].tid, seen[i_].own.tid);			\
	EXPECT_EQ(marks[i_].pid_ns, seen[i_].own.pid_ns);		\
} while (0)

/* Marks n and n + 1: the first process of a container, and a thread of it. */
static int mark_two(long n)
{
	mark(n);
	return mark_in_thread(n + 1);
}

FIXTURE(tgid) {};

FIXTURE_SETUP(tgid)
{
	cpu = allowed_cpu(0);
	ASSERT_EQ(0, pin_to_cpu(cpu));
	ASSERT_TRUE(marks_init());
	attr = fault_attr(FIELDS);
}

FIXTURE_TEARDOWN(tgid)
{
	ring_unmap(&ring);
}

TEST_F(tgid, inherited_by_threads_and_children)
{
	pid_t pid;

	attr.inherit = 1;
	ASSERT_LE(0, start(0));
	ASSERT_EQ(0, mark_two(0));
	pid = fork();
	if (!pid)
		_exit(mark_two(2));
	ASSERT_EQ(0, wait_exit(pid));

	ASSERT_EQ(4, collect());
	for (int n = 0; n < 4; n++) {
		EXPECT_IDS(n);
		EXPECT_EQ(marks[n].tgid, seen[n].pid);
		EXPECT_EQ(marks[n].tid, seen[n].tid);
	}
	EXPECT_EQ(pid, seen[3].own.tgid);
	EXPECT_NE(pid, seen[3].own.tid);
}

static void check_container(struct __test_metadata *_metadata, int flags)
{
	attr.inherit = 1;
	ASSERT_LE(0, start(0));
	ASSERT_EQ(0, in_container(flags, mark_two, 0));

	ASSERT_EQ(2, collect());
	EXPECT_IDS(0);
	EXPECT_IDS(1);
	EXPECT_EQ(1, seen[1].own.tgid);
	EXPECT_EQ(2, seen[1].own.tid);
	EXPECT_NE(own_ids().pid_ns, seen[1].own.pid_ns);
	/* PERF_SAMPLE_TID has the numbers of the same two tasks outside. */
	EXPECT_LT(2, seen[0].pid);
	EXPECT_NE(getpid(), seen[0].pid);
	EXPECT_EQ(seen[0].pid, seen[0].tid);
	EXPECT_EQ(seen[0].pid, seen[1].pid);
	EXPECT_NE(seen[0].pid, seen[1].tid);
}

TEST_F(tgid, container)
{
	if (geteuid())
		SKIP(return, "needs root");
	check_container(_metadata, 0);
}

TEST_F(tgid, unprivileged_container)
{
	ASSERT_EQ(0, become_nobody());
	check_container(_metadata, CLONE_NEWUSER);
}

TEST_F(tgid, unprivileged_refusals)
{
	long long paranoid = 0;

	read_number(&paranoid, "/proc/sys/kernel/perf_event_paranoid");
	if (paranoid < 2)
		SKIP(return, "needs perf_event_paranoid 2");
	ASSERT_EQ(0, become_nobody());
	EXPECT_EQ(0, event_errno(&attr));
	EXPECT_EQ(-EACCES, event_open(&attr, -1, cpu, -1));
	EXPECT_EQ(-EACCES, event_open(&attr, 1, -1, -1));
}

enum { MIDDLE = 0, INNER = 2, OUTER = 4, SIBLING = 6 };
static int to_outer[2], to_middle[2];

/* Returns the number of the first check that fails. */
static int profile_from_the_middle(long unused)
{
	const struct mark hidden = {};
	char byte;

	if (start(-1) < 0)
		return 1;
	if (write(to_outer[1], "", 1) != 1 || read(to_middle[0], &byte, 1) != 1)
		return 2;
	if (mark_two(MIDDLE) || in_container(0, mark_two, INNER) || collect() != 8)
		return 3;
	for (int n = 0; n < 8; n++)
		if (!has_ids(&seen[n], n < OUTER ? marks[n] : hidden))
			return 10 + n;
	/* PERF_SAMPLE_TID is still the profiler's view. */
	return seen[MIDDLE].pid == 1 && seen[INNER].pid > 1 && !seen[OUTER].pid ? 0 : 4;
}

TEST_F(tgid, profiler_in_the_middle_namespace)
{
	char byte;
	pid_t pid;

	if (geteuid())
		SKIP(return, "needs root");
	ASSERT_EQ(0, pipe(to_outer) || pipe(to_middle));
	pid = fork();
	if (!pid)
		_exit(in_container(0, profile_from_the_middle, 0));
	close(to_outer[1]);
	ASSERT_EQ(1, read(to_outer[0], &byte, 1));
	/* A profiler that sees everything samples each fault first. */
	ASSERT_LE(0, start(-1));
	EXPECT_EQ(0, mark_two(OUTER));
	EXPECT_EQ(0, in_container(0, mark_two, SIBLING));
	ASSERT_EQ(1, write(to_middle[1], "", 1));
	EXPECT_EQ(0, wait_exit(pid));
}

static int nest(long levels)
{
	return levels ? in_container(0, nest, levels - 1) : mark_two(0);
}

TEST_F(tgid, deeply_nested)
{
	if (geteuid())
		SKIP(return, "needs root");
	attr.inherit = 1;
	attr.sample_type &= ~PERF_SAMPLE_TID;
	ASSERT_LE(0, start(0));
	/* The limit is 32, but the test may itself run in a container. */
	ASSERT_EQ(0, nest(28));
	ASSERT_EQ(2, collect());
	EXPECT_IDS(0);
	EXPECT_IDS(1);
}

static int run_threads(long nr)
{
	for (long n = 0; n < nr; n++)
		if (mark_in_thread(n))
			return 1;
	return 0;
}

/* From here on, attr samples every context switch of the CPU. */
static int start_switches(void)
{
	attr.config = PERF_COUNT_SW_CONTEXT_SWITCHES;
	attr.exclude_kernel = 0;
	return start(-1);
}

static void check_last_switches(struct __test_metadata *_metadata, bool contained)
{
	bool found[NR_EXITS] = {};
	struct sample s;
	int nr = 0;

	ASSERT_LE(0, start_switches());
	ASSERT_EQ(0, contained ? in_container(0, run_threads, NR_EXITS) : run_threads(NR_EXITS));

	/* A thread can be joined before its last switch. */
	for (int tries = 0; nr < NR_EXITS && tries < 100; tries++) {
		usleep(10000);
		while (ring_next_sample(&ring, &attr, &s)) {
			if (s.tid != -1U)
				continue;
			EXPECT_NE(0, s.own.tid);
			for (int n = 0; n < NR_EXITS; n++) {
				nr += !found[n] && has_ids(&s, marks[n]);
				found[n] |= has_ids(&s, marks[n]);
			}
		}
	}
	EXPECT_EQ(NR_EXITS, nr);
}

/* The inode number of the initial pid namespace is fixed. */
static bool is_host_root(void)
{
	return !geteuid() && own_ids().pid_ns == 0xeffffffc;
}

TEST_F(tgid, last_switch_of_exiting_threads)
{
	if (!is_host_root())
		SKIP(return, "needs root in the initial pid namespace");
	check_last_switches(_metadata, false);
}

TEST_F(tgid, last_switch_in_a_container)
{
	if (!is_host_root())
		SKIP(return, "needs root in the initial pid namespace");
	check_last_switches(_metadata, true);
}

TEST_F(tgid, idle_task_is_zero)
{
	int idle = 0, ours = 0;
	struct sample s;

	if (!is_host_root())
		SKIP(return, "needs root in the initial pid namespace");
	/* The idle task of a CPU that boots later is forked, unlike the first one's. */
	cpu = sysconf(_SC_NPROCESSORS_ONLN) - 1;
	ASSERT_EQ(0, pin_to_cpu(cpu));
	ASSERT_LE(0, start_switches());
	for (int tries = 0; idle < 5 && tries < 1000; tries++) {
		usleep(1000);
		while (ring_next_sample(&ring, &attr, &s)) {
			EXPECT_EQ(!s.tid, has_ids(&s, (struct mark){}));
			idle += !s.tid;
			ours += has_ids(&s, own_ids());
		}
	}
	EXPECT_LE(5, idle);
	EXPECT_LT(0, ours);
}

static void __attribute__((__constructor__)) exit_after_exec(void)
{
	if (getenv("TGID_TEST_EXECED"))
		_exit(syscall(__NR_gettid) != getpid());
}

static void *exec_thread(void *unused)
{
	mark(0);
	execle("/proc/thread-self/exe", "tgid_test", NULL,
	       (char *[]){ "TGID_TEST_EXECED=1", NULL });
	_exit(127);
}

static int exec_from_thread(long unused)
{
	pthread_t thread;

	return pthread_create(&thread, NULL, exec_thread, NULL) ?: pause();
}

TEST_F(tgid, exec_from_a_thread)
{
	const struct perf_event_header *record;
	int before = 0, after = 0;
	bool execed = false;
	struct sample s;

	if (geteuid())
		SKIP(return, "needs root");
	attr.inherit = 1;
	attr.comm = 1;
	attr.comm_exec = 1;
	ASSERT_LE(0, start(0));
	ASSERT_EQ(0, in_container(0, exec_from_thread, 0));
	ASSERT_EQ(2, marks[0].tid);

	while ((record = ring_next(&ring))) {
		execed |= record->type == PERF_RECORD_COMM;
		if (record->type != PERF_RECORD_SAMPLE)
			continue;
		ASSERT_TRUE(sample_parse(&attr, record, &s));
		if (!execed) {
			before += mark_of(&s) == 0 && has_ids(&s, marks[0]);
		} else if (s.own.pid_ns == marks[0].pid_ns) {
			EXPECT_EQ(1, s.own.tgid);
			EXPECT_EQ(1, s.own.tid);
			after++;
		}
	}
	EXPECT_LT(0, before);
	EXPECT_LT(0, after);
}

/* A sample that a BPF program looks at is prepared twice. */
TEST_F(tgid, after_a_bpf_program)
{
	const struct bpf_insn keep_sample[] = {
		{ .code = BPF_ALU64 | BPF_MOV | BPF_K, .imm = 1 },
		{ .code = BPF_JMP | BPF_EXIT },
	};
	union bpf_attr load;
	int fd, prog;

	memset(&load, 0, sizeof(load));
	load.prog_type = BPF_PROG_TYPE_PERF_EVENT;
	load.insns = (unsigned long)keep_sample;
	load.insn_cnt = ARRAY_SIZE(keep_sample);
	load.license = (unsigned long)"GPL";
	prog = syscall(__NR_bpf, BPF_PROG_LOAD, &load, sizeof(load));
	if (prog < 0)
		SKIP(return, "cannot load a BPF program: %s", strerror(errno));

	fd = start(0);
	ASSERT_LE(0, fd);
	ASSERT_EQ(0, ioctl(fd, PERF_EVENT_IOC_SET_BPF, prog));
	mark(0);
	ASSERT_EQ(1, collect());
	EXPECT_IDS(0);
}

TEST_HARNESS_MAIN
