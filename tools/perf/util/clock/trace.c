// SPDX-License-Identifier: GPL-2.0
/*
 * From the counter that dates an AUX trace to the events' clock, and back.
 *
 * The kernel only tells how the counter relates to its default clock. With any other,
 * perf record reads both itself, again and again since NTP changes the clock's rate,
 * and writes each pair as a PERF_RECORD_TIME_CONV. Readers interpolate between the pairs.
 */
#include "trace.h"

#include <errno.h>
#include <stdlib.h>

#include "now.h"
#include "session.h"
#include "tsc.h"
#include "util.h"

#define TRIES	8

enum { CYCLES, TIME };

/* Both values rise from one to the next. */
struct trace_clock_pair {
	u64 at[2];
};

/* Make the record for the present. -EOPNOTSUPP if the counter is not the kernel's clock. */
int trace_clock__read(struct perf_record_time_conv *conv, const struct perf_event_mmap_page *page,
		      clockid_t clock)
{
	u64 closest = UINT64_MAX, time = 0;
	struct perf_tsc_conversion tc;
	int err = page ? perf_read_tsc_conversion(page, &tc) : -EOPNOTSUPP;

	if (err)
		return err;

	/* perf can be interrupted between the reads. */
	for (int i = 0; i < TRIES; i++) {
		u64 before = rdtsc(), now = clock__now(clock), gap = rdtsc() - before;

		if (gap < closest) {
			closest = gap;
			tc.time_cycles = before + gap / 2;
			time = now;
		}
	}

	*conv = (struct perf_record_time_conv){
		.header = { .type = PERF_RECORD_TIME_CONV, .size = sizeof(*conv) },
		.time_shift = tc.time_shift,
		.time_mult = tc.time_mult,
		.time_zero = tc.time_zero + time - tsc_to_perf_time(tc.time_cycles, &tc),
		.time_cycles = tc.time_cycles,
		.time_mask = tc.time_mask,
		.cap_user_time_zero = 1,
	};
	return 0;
}

/* Take the pair of session->time_conv, which has just been read. */
int trace_clock__add(struct perf_session *session)
{
	const struct perf_record_time_conv *conv = &session->time_conv;
	struct perf_tsc_conversion tc = {
		.time_shift = conv->time_shift % 64,
		.time_mult = conv->time_mult,
		.time_zero = conv->time_zero,
	};
	struct trace_clock_pair pair = {{
		[CYCLES] = conv->time_cycles,
		[TIME] = tsc_to_perf_time(conv->time_cycles, &tc),
	}};
	size_t nr = session->nr_clock_pairs;

	if (nr && (pair.at[CYCLES] <= session->clock_pairs[nr - 1].at[CYCLES] ||
		   pair.at[TIME] <= session->clock_pairs[nr - 1].at[TIME]))
		return 0;

	if (realloc_array_as_needed(session->clock_pairs, session->max_clock_pairs, nr, NULL))
		return -ENOMEM;

	session->clock_pairs[session->nr_clock_pairs++] = pair;
	return 0;
}

/* Beyond the first pair or the last, the nearest line goes on. */
static u64 interpolate(const struct perf_session *session, int from, u64 value)
{
	size_t low = 0, high = session->nr_clock_pairs - 1;
	const u64 *a, *b;

	while (high - low > 1) {
		size_t middle = (low + high) / 2;

		if (session->clock_pairs[middle].at[from] <= value)
			low = middle;
		else
			high = middle;
	}

	a = session->clock_pairs[low].at;
	b = session->clock_pairs[high].at;
	return a[!from] + (s64)((double)(s64)(value - a[from]) * (b[!from] - a[!from]) /
				(b[from] - a[from]));
}

/* @first is the conversion for a recording that has only one. */
u64 trace_clock__time(struct perf_session *session, u64 cycles, struct perf_tsc_conversion *first)
{
	return session->nr_clock_pairs > 1 ? interpolate(session, CYCLES, cycles) :
					     tsc_to_perf_time(cycles, first);
}

u64 trace_clock__cycles(struct perf_session *session, u64 time, struct perf_tsc_conversion *first)
{
	return session->nr_clock_pairs > 1 ? interpolate(session, TIME, time) :
					     perf_time_to_tsc(time, first);
}
