// SPDX-License-Identifier: GPL-2.0
/*
 * A server of two steps, which logs the date at which each begins.
 * Arguments: number of requests, and milliseconds of CPU time for a step.
 */
#include <stdio.h>
#include <stdlib.h>
#include <time.h>
#include <unistd.h>
#include <linux/compiler.h>
#include "../tests.h"

static void log_line(const char *what, int request)
{
	struct timespec now;
	char date[32];
	struct tm tm;

	clock_gettime(CLOCK_REALTIME, &now);
	strftime(date, sizeof(date), "%Y-%m-%dT%H:%M:%S", localtime_r(&now.tv_sec, &tm));
	printf("%s.%06ld server[%d]: %s %d\n", date, now.tv_nsec / 1000, getpid(), what, request);
	fflush(stdout);
}

static noinline void parse_request(void)
{
	for (int i = 0; i < 500000; i++)
		barrier();
}

static noinline void compress_reply(void)
{
	for (int i = 0; i < 600000; i++)
		barrier();
}

static void run(void (*step)(void), int msecs)
{
	clock_t end = clock() + msecs * (CLOCKS_PER_SEC / 1000);

	/* A guest's clock runs on while its host stalls, so do a minimum of work too. */
	for (int n = 0; n < msecs || clock() < end; n++)
		step();
}

static int requests(int argc, const char **argv)
{
	int count = argc > 0 ? atoi(argv[0]) : 2;
	int msecs = argc > 1 ? atoi(argv[1]) : 100;

	for (int i = 1; i <= count; i++) {
		log_line("parsing", i);
		run(parse_request, msecs);
		log_line("compressing", i);
		run(compress_reply, msecs);
	}

	return 0;
}

DEFINE_WORKLOAD(requests);
