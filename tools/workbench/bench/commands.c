// SPDX-License-Identifier: GPL-2.0
/*
 * Usage: commands measure NAME COMMAND...
 *        commands threads COUNT
 *
 * The first runs a command, and prints "NAME instructions nanoseconds". The instructions are
 * all that CPU 0 runs meanwhile, so the guest has only that one. The second is a workload.
 */
#include <err.h>

#include "perf_test_task.h"

static void *spin(void *unused)
{
	for (int i = 0; i < 500000; i++)
		asm volatile("");
	return NULL;
}

static int threads(int count)
{
	pthread_t all[count];

	for (int i = 0; i < count; i++)
		if (pthread_create(&all[i], NULL, spin, NULL))
			errx(1, "cannot start a thread");
	for (int i = 0; i < count; i++)
		pthread_join(all[i], NULL);
	return 0;
}

static int measure(const char *name, char **command)
{
	struct perf_event_attr attr = { .config = PERF_COUNT_HW_INSTRUCTIONS, .pinned = 1 };
	__u64 start = clock_ns(CLOCK_MONOTONIC);
	int fd = event_open(&attr, -1, 0, -1);
	pid_t pid;

	if (fd < 0)
		errx(1, "cannot count instructions: %s", strerror(-fd));
	pid = fork();
	if (!pid) {
		dup2(open("/dev/null", O_WRONLY), STDOUT_FILENO);
		execvp(command[0], command);
		err(127, "%s", command[0]);
	}
	if (wait_exit(pid))
		errx(1, "%s failed", name);
	printf("%s %llu %llu\n", name, event_count(fd), clock_ns(CLOCK_MONOTONIC) - start);
	return 0;
}

int main(int argc, char **argv)
{
	if (argc > 3 && !strcmp(argv[1], "measure"))
		return measure(argv[2], argv + 3);
	if (argc == 3 && !strcmp(argv[1], "threads"))
		return threads(atoi(argv[2]));
	errx(2, "usage: commands measure NAME COMMAND... | threads COUNT");
}
