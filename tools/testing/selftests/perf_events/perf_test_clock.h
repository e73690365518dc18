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

static inline bool step_clock(int seconds)
{
	struct timex set = { .modes = ADJ_SETOFFSET, .time.tv_sec = seconds };

	return adjtimex(&set) >= 0;
}

static inline bool set_tai_offset(int seconds)
{
	struct timex set = { .modes = ADJ_TAI, .constant = seconds };

	return adjtimex(&set) >= 0;
}

/*
 * Until it is given an offset, TAI reads the same as CLOCK_REALTIME and a mix-up
 * would pass. Give it today's, where that is allowed. Returns whether it did.
 */
static inline bool set_tai_apart(void)
{
	struct timex now = {};

	return destructive_allowed() && adjtimex(&now) >= 0 && !now.tai && set_tai_offset(37);
}

/* For FIXTURE_TEARDOWN_PARENT(), which still has the rights that a case gave up. */
static inline void restore_tai(bool was_set_apart)
{
	if (was_set_apart)
		set_tai_offset(0);
}

#endif /* PERF_TEST_CLOCK_H */
