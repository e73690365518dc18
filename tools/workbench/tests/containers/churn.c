// SPDX-License-Identifier: GPL-2.0
/*
 * Usage: churn COUNT
 *
 * Starts COUNT containers, four at a time. Each has a tmpfs with a copy of this program,
 * runs it for a few milliseconds as "brief", and is gone. Then prints the time.
 */
#include <err.h>
#include <sys/mount.h>
#include <sys/sendfile.h>

#include "perf_test.h"

static __attribute__((__noipa__)) void brief_code(void)
{
	for (long rounds = 2000000; rounds; rounds--)
		asm volatile("");
}

static void container(void)
{
	int from = open("/proc/self/exe", O_RDONLY), to, status;

	if (unshare(CLONE_NEWPID | CLONE_NEWNS))
		err(1, "unshare");
	if (fork())
		exit(wait(&status) < 0 || status);

	if (mount("none", "/app", "tmpfs", 0, NULL))
		err(1, "mount");
	to = open("/app/brief", O_WRONLY | O_CREAT, 0755);
	while (sendfile(to, from, NULL, 1 << 30) > 0)
		;
	close(to);
	execl("/app/brief", "brief", NULL);
	err(1, "exec");
}

int main(int argc, char **argv)
{
	int status, failed = 0;

	if (argc < 2) {
		brief_code();
		return 0;
	}

	for (int i = 0; i < atoi(argv[1]); i++) {
		if (i >= 4)
			failed |= wait(&status) < 0 || status;
		if (!fork())
			container();
	}
	while (wait(&status) > 0)
		failed |= status;
	printf("%.3f\n", clock_ns(CLOCK_BOOTTIME) / 1e9);
	return !!failed;
}
