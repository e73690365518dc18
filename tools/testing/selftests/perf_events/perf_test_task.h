/* SPDX-License-Identifier: GPL-2.0 */
/*
 * Workloads that say who they are. A task writes down its own ids under a
 * number, and faults on the page with that number. The address in a page fault
 * sample then leads to the ids that the sample must have.
 */
#ifndef PERF_TEST_TASK_H
#define PERF_TEST_TASK_H

#include <pthread.h>
#include <sys/stat.h>

#include "perf_test.h"

#define NR_MARKS	256

#ifdef __clang__
#define __own_frame __attribute__((__optnone__))
#else
#define __own_frame __attribute__((__noipa__))
#endif

struct mark {
	__u32 tgid, tid;
	__u64 pid_ns;
};

/* Shared with, and at the same addresses in, all children. */
static struct mark *marks;
static char *mark_pages;

static inline bool marks_init(void)
{
	marks = mmap(NULL, NR_MARKS * sizeof(*marks), PROT_READ | PROT_WRITE,
		     MAP_SHARED | MAP_ANONYMOUS, -1, 0);
	mark_pages = mmap(NULL, NR_MARKS * getpagesize(), PROT_READ | PROT_WRITE,
			  MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
	return marks != MAP_FAILED && mark_pages != MAP_FAILED;
}

static inline struct mark own_ids(void)
{
	struct stat ns = {};

	stat("/proc/thread-self/ns/pid", &ns);
	return (struct mark){ getpid(), syscall(__NR_gettid), ns.st_ino };
}

struct lasting_ids {
	__u64 process_id, thread_id, pid_ns_id;
};

static inline __u64 pidfd_inode(pid_t pid, unsigned int flags)
{
	int fd = syscall(__NR_pidfd_open, pid, flags);
	struct stat pidfd = {};

	fstat(fd, &pidfd);
	close(fd);
	return pidfd.st_ino;
}

static inline struct lasting_ids own_lasting_ids(void)
{
	/* The flag is PIDFD_THREAD, and the ioctl NS_GET_ID. */
	struct lasting_ids ids = {
		pidfd_inode(getpid(), 0), pidfd_inode(syscall(__NR_gettid), O_EXCL)
	};
	int fd = open("/proc/thread-self/ns/pid", O_RDONLY);

	if (ioctl(fd, _IOR(0xb7, 13, __u64), &ids.pid_ns_id))
		ids.pid_ns_id = pidfd_inode(1, 0);
	close(fd);
	return ids;
}

static inline bool has_lasting_ids(const struct sample *s, struct lasting_ids ids)
{
	return s->task.process_id == ids.process_id && s->task.thread_id == ids.thread_id &&
	       s->task.pid_ns_id == ids.pid_ns_id;
}

static inline void fault_on_mark(int n)
{
	char *page = mark_pages + n * getpagesize();

	madvise(page, getpagesize(), MADV_DONTNEED);
	__atomic_store_n(page, 1, __ATOMIC_RELEASE);
}

static inline void mark(int n)
{
	marks[n] = own_ids();
	fault_on_mark(n);
}

static inline void *mark_thread(void *n)
{
	mark((long)n);
	return NULL;
}

static inline int mark_in_thread(long n)
{
	pthread_t thread;

	return pthread_create(&thread, NULL, mark_thread, (void *)n) ?: pthread_join(thread, NULL);
}

/* The number of the mark that a sample is of, or -1. */
static inline int mark_of(const struct sample *s)
{
	__u64 n = (s->addr - (unsigned long)mark_pages) / getpagesize();

	return n < NR_MARKS ? n : -1;
}

static inline bool has_ids(const struct sample *s, struct mark ids)
{
	return s->own.tgid == ids.tgid && s->own.tid == ids.tid && s->own.pid_ns == ids.pid_ns;
}

/* One sample for each page fault in user mode. */
static inline struct perf_event_attr fault_attr(__u64 fields)
{
	return (struct perf_event_attr){
		.type		= PERF_TYPE_SOFTWARE,
		.config		= PERF_COUNT_SW_PAGE_FAULTS,
		.sample_period	= 1,
		.sample_type	= PERF_SAMPLE_ADDR | fields,
		.exclude_kernel	= 1,
		.exclude_hv	= 1,
	};
}

/*
 * Run fn(arg) as the first process of a new pid namespace, with more new
 * namespaces as flags says, and return its exit status.
 */
static inline int in_container(int flags, int (*fn)(long), long arg)
{
	pid_t pid = fork();

	if (pid)
		return wait_exit(pid);
	if (unshare(CLONE_NEWPID | flags))
		_exit(126);
	pid = fork();
	_exit(pid ? wait_exit(pid) : fn(arg));
}

#endif /* PERF_TEST_TASK_H */
