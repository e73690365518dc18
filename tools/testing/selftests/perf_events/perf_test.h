/* SPDX-License-Identifier: GPL-2.0 */
/*
 * Opening events, and setting the scene that a test's expected values come
 * from. Including this is enough to read and parse samples too.
 */
#ifndef PERF_TEST_H
#define PERF_TEST_H

#include <errno.h>
#include <fcntl.h>
#include <grp.h>
#include <sched.h>
#include <stdarg.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/ioctl.h>
#include <sys/prctl.h>
#include <sys/syscall.h>
#include <sys/wait.h>
#include <time.h>
#include <unistd.h>

#include "perf_test_ring.h"
#include "perf_test_sample.h"

/* What a test defines in assembly. */
#define ASM_LABEL(name)		extern const char name[]
#define ASM_FUNCTION(name, ...)	void name(__VA_ARGS__)

#define PMU_SYSFS	"/sys/bus/event_source/devices"
#define NOBODY		65534

#define NEEDS_DESTRUCTIVE	"disturbs the system; set PERF_TEST_DESTRUCTIVE=1"

/*
 * Whether a case may do what other programs notice, such as setting a clock or
 * a sysctl, or unplugging a CPU. It still has to undo that, also when it fails.
 */
static inline bool destructive_allowed(void)
{
	const char *value = getenv("PERF_TEST_DESTRUCTIVE");

	return value && !strcmp(value, "1");
}

/* Returns the file descriptor, or -errno. */
static inline int event_open(struct perf_event_attr *attr, pid_t pid, int cpu, int group)
{
	int fd;

	if (!attr->size)
		attr->size = sizeof(*attr);
	fd = syscall(__NR_perf_event_open, attr, pid, cpu, group, PERF_FLAG_FD_CLOEXEC);
	return fd < 0 ? -errno : fd;
}

/* Returns 0 if the event opens on the calling thread, else the errno. */
static inline int event_errno(struct perf_event_attr *attr)
{
	int fd = event_open(attr, 0, -1, -1);

	return fd < 0 ? -fd : close(fd);
}

#define NEEDS_FIELDS	"the kernel lacks one of the sample fields"

/* For a case that combines the field under test with others. */
static inline bool kernel_has_fields(__u64 sample_type)
{
	struct perf_event_attr attr = {
		.type		= PERF_TYPE_SOFTWARE,
		.config		= PERF_COUNT_SW_DUMMY,
		.sample_type	= sample_type,
		.exclude_kernel	= 1,
	};

	return event_errno(&attr) != EINVAL;
}

static inline int event_enable(int fd)
{
	return ioctl(fd, PERF_EVENT_IOC_ENABLE, PERF_IOC_FLAG_GROUP);
}

static inline int event_disable(int fd)
{
	return ioctl(fd, PERF_EVENT_IOC_DISABLE, PERF_IOC_FLAG_GROUP);
}

/* The count of an event without a read_format, or -1. */
static inline __u64 event_count(int fd)
{
	__u64 count;

	return read(fd, &count, sizeof(count)) == sizeof(count) ? count : -1ULL;
}

static inline __u64 clock_ns(clockid_t clock)
{
	struct timespec now;

	clock_gettime(clock, &now);
	return now.tv_sec * 1000000000ULL + now.tv_nsec;
}

/* Stay busy, mostly in user mode, for this much of the thread's CPU time. */
static inline void spin_ns(__u64 ns)
{
	__u64 end = clock_ns(CLOCK_THREAD_CPUTIME_ID) + ns;

	while (clock_ns(CLOCK_THREAD_CPUTIME_ID) < end)
		for (int i = 0; i < 20000; i++)
			asm volatile("");
}

static inline int pin_to_cpu(int cpu)
{
	cpu_set_t set;

	CPU_ZERO(&set);
	CPU_SET(cpu, &set);
	return sched_setaffinity(0, sizeof(set), &set);
}

/* The nth CPU, from 0, that the thread may run on, or -1. Ask before pinning. */
static inline int allowed_cpu(int nth)
{
	cpu_set_t set;

	if (sched_getaffinity(0, sizeof(set), &set))
		return -1;
	for (int cpu = 0; cpu < CPU_SETSIZE; cpu++)
		if (CPU_ISSET(cpu, &set) && !nth--)
			return cpu;
	return -1;
}

/* Read the number, decimal or hex, that a file starts with. Returns 0 or -errno. */
static inline int read_number(long long *value, const char *format, ...)
{
	char path[512];
	va_list args;
	FILE *file;
	int ret;

	va_start(args, format);
	vsnprintf(path, sizeof(path), format, args);
	va_end(args);

	file = fopen(path, "r");
	if (!file)
		return -errno;
	ret = fscanf(file, "%lli", value) == 1 ? 0 : -EINVAL;
	fclose(file);
	return ret;
}

/* Write a number to a file that exists. Returns 0 or -errno. */
static inline int write_number(long long value, const char *path)
{
	int fd = open(path, O_WRONLY), ret;

	if (fd < 0)
		return -errno;
	ret = dprintf(fd, "%lld\n", value) < 0 ? -errno : 0;
	close(fd);
	return ret;
}

/* A PMU's attr.type, or -errno. */
static inline int pmu_type(const char *name)
{
	long long type = 0;

	return read_number(&type, PMU_SYSFS "/%s/type", name) ?: type;
}

/* Give up root for good; for a process that is not root, do nothing. */
static inline int become_nobody(void)
{
	if (geteuid())
		return 0;
	/* A process that is not dumpable may not profile its own children. */
	return setgroups(0, NULL) ?: setgid(NOBODY) ?: setuid(NOBODY) ?:
	       prctl(PR_SET_DUMPABLE, 1);
}

/* Wait for a child. Returns its exit status, or -1 if it did not exit. */
static inline int wait_exit(pid_t pid)
{
	int status;

	if (pid < 0 || waitpid(pid, &status, 0) != pid || !WIFEXITED(status))
		return -1;
	return WEXITSTATUS(status);
}

/*
 * Set every CPU's core frequency, by running the program that the variable
 * PERF_TEST_SET_FREQ names with the frequency in Hz. Returns 0, -ENOENT if
 * there is no such variable, or -EIO if the program fails.
 */
static inline int set_core_frequency(__u64 hz)
{
	const char *program = getenv("PERF_TEST_SET_FREQ");
	char arg[24];
	pid_t pid;

	if (!program)
		return -ENOENT;
	snprintf(arg, sizeof(arg), "%llu", (unsigned long long)hz);
	pid = fork();
	if (!pid) {
		execl(program, program, arg, NULL);
		_exit(127);
	}
	return wait_exit(pid) ? -EIO : 0;
}

#endif /* PERF_TEST_H */
