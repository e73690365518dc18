// SPDX-License-Identifier: GPL-2.0
/* This machine's clocks, as the kernel's records have them. */
#include "now.h"

#include <pthread.h>
#include <stdint.h>
#include <stdio.h>

static s64 monotonic_offset, boottime_offset;

static void read_namespace_offsets(void)
{
	FILE *file = fopen("/proc/self/timens_offsets", "re");
	long long at[4];

	if (!file)
		return;

	if (fscanf(file, "monotonic %lld %lld boottime %lld %lld",
		   at, at + 1, at + 2, at + 3) == 4) {
		monotonic_offset = at[0] * NSEC_PER_SEC + at[1];
		boottime_offset = at[2] * NSEC_PER_SEC + at[3];
	}
	fclose(file);
}

/* What perf's time namespace adds to a clock. The kernel's records are without that. */
s64 clock__namespace_offset(clockid_t clock)
{
	static pthread_once_t once = PTHREAD_ONCE_INIT;

	pthread_once(&once, read_namespace_offsets);
	if (clock == CLOCK_MONOTONIC || clock == CLOCK_MONOTONIC_RAW)
		return monotonic_offset;
	return clock == CLOCK_BOOTTIME ? boottime_offset : 0;
}

/* The time that a record would have now. */
u64 clock__now(clockid_t clock)
{
	struct timespec now = {};

	clock_gettime(clock, &now);
	return now.tv_sec * NSEC_PER_SEC + now.tv_nsec - clock__namespace_offset(clock);
}

/* How far @clock is ahead of @from. A delay between two readings can only add to that. */
s64 clock__offset(clockid_t clock, clockid_t from)
{
	s64 least = INT64_MAX;

	for (int i = 0; i < 4; i++) {
		u64 before = clock__now(from);
		s64 offset = clock__now(clock) - before;

		least = offset < least ? offset : least;
	}
	return least;
}
