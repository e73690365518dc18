/* SPDX-License-Identifier: GPL-2.0 */
/* What the tests of use_clockid share. */
#ifndef PERF_TEST_CLOCK_H
#define PERF_TEST_CLOCK_H

#include <sys/timex.h>

#include "perf_test.h"

static inline struct perf_event_attr clock_attr(__u32 type, __u64 config, clockid_t clock)
{
	return (struct perf_event_attr){
		.type		= type,
		.config		= config,
		.sample_period	= 500000,
		.sample_type	= PERF_SAMPLE_TIME,
		.exclude_kernel	= 1,
		.use_clockid	= 1,
		.clockid	= clock,
	};
}

static inline struct perf_event_attr cycles_attr(clockid_t clock)
{
	return clock_attr(PERF_TYPE_HARDWARE, PERF_COUNT_HW_CPU_CYCLES, clock);
}

static inline bool can_sample_cycles(void)
{
	struct perf_event_attr attr = cycles_attr(CLOCK_MONOTONIC);

	return !event_errno(&attr);
}

/*
 * Until it is given an offset, TAI reads the same as CLOCK_REALTIME and a mix-up
 * would pass. Give it today's, as a time daemon would, where that is allowed.
 */
static inline void set_tai_apart(void)
{
	struct timex now = {}, set = { .modes = ADJ_TAI, .constant = 37 };

	if (adjtimex(&now) >= 0 && !now.tai)
		adjtimex(&set);
}

#endif /* PERF_TEST_CLOCK_H */
