// SPDX-License-Identifier: GPL-2.0
/*
 * Usage: faults COUNT
 *
 * Takes 1000 page faults in before(), sets the clock back an hour, and takes COUNT
 * in after(). Prints the seconds that the clock was set to.
 */
#include <sys/mman.h>

#include "perf_test.h"

#define TOUCH(name)								\
static __attribute__((__noipa__)) void name(int pages)				\
{										\
	char *at = mmap(NULL, pages * 4096, PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0); \
										\
	while (pages--)								\
		at[pages * 4096] = 1;						\
}

TOUCH(before)
TOUCH(after)

int main(int argc, char **argv)
{
	struct timespec now = { time(NULL) - 3600 };
	int count = atoi(argv[1]);

	dprintf(STDOUT_FILENO, "%ld\n", (long)now.tv_sec);
	before(1000);
	clock_settime(CLOCK_REALTIME, &now);
	after(count);
	_exit(0);
}
