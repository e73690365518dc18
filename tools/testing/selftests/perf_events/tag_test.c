// SPDX-License-Identifier: GPL-2.0
/* PERF_SAMPLE_TAG and PR_SET_PERF_TAG. A thread's tag says which thread it is of. */
#define _GNU_SOURCE

#include <linux/capability.h>

#include "../kselftest_harness.h"
#include "perf_test_pmu.h"
#include "perf_test_task.h"

#define NR_THREADS	4
#define BOTH		(PERF_TAG_INDIRECT | PERF_TAG_SIZED)

static __thread unsigned char place[PERF_TAG_MAX + 8];
static __thread void *pointer;

static struct ring ring;
static struct perf_event_attr attr;
static struct sample last;

static void *address(__u64 number)
{
	return (void *)(long)number;
}

static __s64 offset_of(const void *variable)
{
	return (long)variable - (long)__builtin_thread_pointer();
}

/* Returns 0 or the errno. */
static int set_for(int pidfd, __s64 offset, int size, int length_at, int flags)
{
	struct perf_tag_source source = { offset, size, length_at, flags };

	return prctl(PR_SET_PERF_TAG, &source, sizeof(source), pidfd, 0) ? errno : 0;
}

static int set(const void *variable, int size, int length_at, int flags)
{
	return set_for(-1, offset_of(variable), size, length_at, flags);
}

static int start(pid_t pid, int cpu)
{
	int fd = event_open(&attr, pid, cpu, -1);

	return fd < 0 ? fd : ring_map(&ring, fd, 128) ?: fd;
}

/* The size of the tag in the sample of mark 0, or -1. */
static long marked_size(void)
{
	while (ring_next_sample(&ring, &attr, &last))
		if (!mark_of(&last))
			return last.tag_size;
	return -1;
}

static long size_now(void)
{
	fault_on_mark(0);
	return marked_size();
}

static bool tag_is(const void *bytes, long size)
{
	static const char zeros[8];

	return size_now() == size && !memcmp(last.tag, bytes, size) &&
	       !memcmp(last.tag + size, zeros, -size & 7);
}

FIXTURE(tag) {
	int cpu;
};

FIXTURE_SETUP(tag)
{
	self->cpu = allowed_cpu(0);
	ASSERT_EQ(0, pin_to_cpu(self->cpu));
	ASSERT_TRUE(marks_init());
	for (size_t i = 0; i < sizeof(place); i++)
		place[i] = i % 251 + 1;
	attr = fault_attr(PERF_SAMPLE_TID | PERF_SAMPLE_TAG);
	attr.inherit = 1;
	ASSERT_EQ(0, event_errno(&attr));
}

FIXTURE_TEARDOWN(tag)
{
	ring_unmap(&ring);
}

TEST_F(tag, every_size)
{
	ASSERT_LE(0, start(0, self->cpu));
	EXPECT_EQ(0, size_now());
	for (int size = PERF_TAG_MAX; size >= 0; size--) {
		ASSERT_EQ(0, set(place + 1, size, 0, 0));
		ASSERT_TRUE(tag_is(place + 1, size));
	}
}

TEST_F(tag, indirect_and_sized)
{
	__u16 *length = (__u16 *)(place + 26);

	ASSERT_EQ(0, set(&pointer, 28, 26, BOTH));
	ASSERT_LE(0, start(0, self->cpu));
	EXPECT_EQ(0, size_now());
	pointer = place;
	*length = 0;
	EXPECT_TRUE(tag_is(place, 28));
	*length = 13;
	EXPECT_TRUE(tag_is(place, 41));
	*length = 0xffff;
	EXPECT_TRUE(tag_is(place, PERF_TAG_MAX));
}

TEST_F(tag, only_what_the_thread_can_read_now)
{
	long page = getpagesize();
	char *two =
		mmap(NULL, 2 * page, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);

	memset(two, 7, 2 * page);
	ASSERT_EQ(0, mprotect(two + page, page, PROT_NONE));
	ASSERT_EQ(0, set(&pointer, 11, 0, PERF_TAG_INDIRECT));
	ASSERT_LE(0, start(0, self->cpu));
	pointer = two + page - 11;
	EXPECT_TRUE(tag_is(pointer, 11));
	pointer++;
	EXPECT_EQ(0, size_now());

	pointer = two;
	ASSERT_EQ(0, madvise(two, page, MADV_DONTNEED));
	EXPECT_EQ(0, size_now());

	/* The starts of the kernel's text and of its linear map, on x86-64 and arm64. */
	pointer = address(0xffffffff81000000ULL);
	EXPECT_EQ(0, size_now());
	pointer = address(0xffff800080010000ULL);
	EXPECT_EQ(0, size_now());
	ASSERT_EQ(0, set(address(0xffff888000001000ULL), 8, 0, 0));
	EXPECT_EQ(0, size_now());
}

TEST_F(tag, a_bad_source_leaves_the_old_one)
{
	struct perf_tag_source source = { .size = 8 };

	ASSERT_EQ(0, set(place, 28, 26, PERF_TAG_SIZED));
	ASSERT_EQ(0, set(place, 8, 0, 0));
	EXPECT_EQ(EINVAL, set(place, 8, 0, 4));
	EXPECT_EQ(EINVAL, set(place, PERF_TAG_MAX + 1, 0, 0));
	EXPECT_EQ(EINVAL, set(place, 28, 27, PERF_TAG_SIZED));
	EXPECT_EQ(EINVAL, set(place, 28, 28, 0));
	EXPECT_EQ(EBADF, set_for(-2, 0, 8, 0, 0));
	EXPECT_EQ(EBADF, set_for(STDERR_FILENO, 0, 8, 0, 0));
	EXPECT_TRUE(prctl(PR_SET_PERF_TAG, &source, sizeof(source) - 1, -1, 0) && errno == EINVAL);
	EXPECT_TRUE(prctl(PR_SET_PERF_TAG, &source, sizeof(source), -1, 1) && errno == EINVAL);
	EXPECT_TRUE(prctl(PR_SET_PERF_TAG, NULL, sizeof(source), -1, 0) && errno == EFAULT);
	ASSERT_LE(0, start(0, self->cpu));
	EXPECT_TRUE(tag_is(place, 8));
}

TEST_F(tag, beside_a_stack_that_fills_the_record)
{
	attr.sample_type |= PERF_SAMPLE_STACK_USER | PERF_SAMPLE_CALLCHAIN;
	attr.exclude_callchain_kernel = 1;
	attr.sample_stack_user = 65528;
	ASSERT_EQ(0, set(place, PERF_TAG_MAX, 0, 0));
	ASSERT_LE(0, start(0, self->cpu));
	/* The first call faults in its own code, and eight samples fill the buffer. */
	size_now();
	marked_size();
	EXPECT_TRUE(tag_is(place, PERF_TAG_MAX));
}

static void __attribute__((__constructor__)) exit_after_exec(void)
{
	if (getenv("TAG_TEST_EXECED"))
		_exit(0);
}

static void *exec_self(void *unused)
{
	execle("/proc/thread-self/exe", "tag_test", NULL, (char *[]){ "TAG_TEST_EXECED=1", NULL });
	_exit(127);
}

TEST_F(tag, kept_by_fork_and_cleared_by_exec)
{
	struct sample s;
	pid_t pid;

	ASSERT_EQ(0, set(place, 8, 0, 0));
	ASSERT_LE(0, start(0, self->cpu));
	pid = fork();
	if (!pid) {
		place[0] = 0xff;
		fault_on_mark(0);
		exec_self(NULL);
	}
	ASSERT_EQ(0, wait_exit(pid));
	ASSERT_EQ(8, marked_size());
	EXPECT_EQ(0xff, last.tag[0]);
	while (ring_next_sample(&ring, &attr, &s))
		last = s.pid == pid ? s : last;
	EXPECT_EQ(0, last.tag_size);
}

/* A child that has called @prepare, and makes mark 0 once *@go is closed. */
static pid_t fork_target(int (*prepare)(void), int *go)
{
	int ready[2], wait[2];
	char byte;
	pid_t pid;

	if (pipe(ready) || pipe(wait))
		return -1;
	pid = fork();
	if (!pid) {
		close(wait[1]);
		if (prepare() || write(ready[1], "", 1) != 1 || read(wait[0], &byte, 1))
			_exit(1);
		fault_on_mark(0);
		_exit(0);
	}
	close(ready[1]);
	*go = wait[1];
	return read(ready[0], &byte, 1) == 1 ? pid : -1;
}

static int set_in(pid_t pid)
{
	return set_for(syscall(__NR_pidfd_open, pid, 0), offset_of(place), 8, 0, 0);
}

TEST_F(tag, set_for_another_process)
{
	pid_t pid;
	int go;

	ASSERT_EQ(0, become_nobody());
	pid = fork_target(become_nobody, &go);
	ASSERT_LE(0, start(pid, self->cpu));
	ASSERT_EQ(0, set_in(pid));
	close(go);
	ASSERT_EQ(0, waitid(P_PID, pid, NULL, WEXITED | WNOWAIT));
	ASSERT_EQ(8, marked_size());
	EXPECT_EQ(0, memcmp(last.tag, place, 8));
	EXPECT_EQ(ESRCH, set_in(pid));
}

/* As a set-user-ID program is to the user who has started it. */
static int become_privileged(void)
{
	return setresgid(NOBODY, NOBODY, NOBODY) ?: setresuid(NOBODY, 0, 0);
}

static int become_undumpable(void)
{
	return become_nobody() ?: prctl(PR_SET_DUMPABLE, 0);
}

static int become_another_user(void)
{
	return setgid(NOBODY) ?: setuid(NOBODY - 1) ?: prctl(PR_SET_DUMPABLE, 1);
}

TEST_F(tag, perfmon_is_not_enough)
{
	struct __user_cap_header_struct header = { _LINUX_CAPABILITY_VERSION_3 };
	struct __user_cap_data_struct caps[2] = {};
	pid_t pids[3];
	int go[3];

	if (geteuid())
		SKIP(return, "needs root");
	pids[0] = fork_target(become_privileged, &go[0]);
	pids[1] = fork_target(become_undumpable, &go[1]);
	pids[2] = fork_target(become_another_user, &go[2]);

	caps[CAP_TO_INDEX(CAP_PERFMON)].permitted = CAP_TO_MASK(CAP_PERFMON);
	caps[CAP_TO_INDEX(CAP_PERFMON)].effective = CAP_TO_MASK(CAP_PERFMON);
	ASSERT_EQ(0, prctl(PR_SET_KEEPCAPS, 1) ?: become_nobody());
	ASSERT_EQ(0, syscall(__NR_capset, &header, caps));
	for (int i = 0; i < 3; i++)
		EXPECT_EQ(EPERM, set_in(pids[i]));

	/* They end with a fault, which the next case must not see. */
	for (int i = 3; i--;) {
		close(go[i]);
		EXPECT_EQ(0, wait_exit(pids[i]));
	}
}

static int outside[2], inside[2];

/* Returns the number of the first check that fails. */
static int sample_from_inside(long cpu)
{
	char byte;

	attr.inherit = 0;
	if (start(-1, cpu) < 0 || write(outside[1], "", 1) != 1 || read(inside[0], &byte, 1) != 1)
		return 1;
	if (marked_size() || marked_size() > 0)
		return 2;
	/* After fork, an Arm core without a hardware access flag faults on the first access. */
	__atomic_store_n(place, 1, __ATOMIC_RELAXED);
	return tag_is(place, 8) ? 0 : 3;
}

TEST_F(tag, none_from_outside_a_container)
{
	char byte;
	pid_t pid;

	if (geteuid())
		SKIP(return, "needs root");
	ASSERT_EQ(0, set(place, 8, 0, 0) ?: pipe(outside) ?: pipe(inside));
	pid = fork();
	if (!pid)
		_exit(in_container(0, sample_from_inside, self->cpu));
	close(outside[1]);
	ASSERT_EQ(1, read(outside[0], &byte, 1));
	fault_on_mark(0);
	ASSERT_EQ(1, write(inside[1], "", 1));
	EXPECT_EQ(0, wait_exit(pid));
}

static void name_self(void)
{
	*(__u32 *)place = syscall(__NR_gettid);
	__atomic_store_n(&pointer, place, __ATOMIC_RELEASE);
}

static void *yield_and_exit(void *unused)
{
	name_self();
	for (int i = 0; i < 25; i++)
		sched_yield();
	return NULL;
}

/* Threads that switch, exit and leave their memory to the next; and now and then an exec. */
static void churn(bool with_exec)
{
	pthread_t threads[NR_THREADS];

	for (int i = 0; i < NR_THREADS; i++)
		pthread_create(&threads[i], NULL, yield_and_exit, NULL);
	for (int i = 0; i < NR_THREADS; i++)
		pthread_join(threads[i], NULL);

	/* A child has its parent's tag until it sets its own. */
	pointer = NULL;
	if (with_exec && !fork()) {
		name_self();
		_exit(pthread_create(threads, NULL, exec_self, NULL) ?: pause());
	}
	name_self();
	wait(NULL);
}

/* PERF_TEST_SAMPLES asks for more of them. */
static void check_own_tags(struct __test_metadata *_metadata, int cpu)
{
	long wanted = atol(getenv("PERF_TEST_SAMPLES") ?: "3000"), tagged = 0, foreign = 0;
	struct sample s;
	int fd;

	ASSERT_EQ(0, set(&pointer, sizeof(__u32), 0, PERF_TAG_INDIRECT));
	attr.exclude_kernel = 0;
	fd = start(0, cpu);
	if (fd == -EACCES || fd == -ENOENT || fd == -EOPNOTSUPP)
		SKIP(return, "cannot sample the kernel with that event");
	ASSERT_LE(0, fd);

	for (int round = 0; tagged < wanted; round++) {
		ASSERT_GT(wanted * 10, round);
		churn(!(round % 16));
		while (ring_next_sample(&ring, &attr, &s)) {
			tagged += !!s.tag_size;
			foreign += s.tag_size && *(const __u32 *)s.tag != s.tid;
		}
	}
	EXPECT_EQ(0, foreign);
}

TEST_F_TIMEOUT(tag, own_at_each_switch, 3000)
{
	attr.config = PERF_COUNT_SW_CONTEXT_SWITCHES;
	check_own_tags(_metadata, self->cpu);
}

TEST_F_TIMEOUT(tag, own_in_interrupts, 3000)
{
	attr.type = PERF_TYPE_HARDWARE;
	attr.config = PERF_COUNT_HW_CPU_CYCLES;
	attr.sample_period = 20011;
	stay_with_event(&attr);
	check_own_tags(_metadata, self->cpu);
}

TEST_HARNESS_MAIN
