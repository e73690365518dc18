/* SPDX-License-Identifier: GPL-2.0 */
/* Keeping precise samples of instruction words out of step with loops */
#ifndef _X86_EVENTS_SIMD_PERIOD_H
#define _X86_EVENTS_SIMD_PERIOD_H

#include <linux/hash.h>
#include <linux/minmax.h>
#include <linux/perf_event.h>

#define SIMD_PERIOD_REACH	127

static inline bool simd_period_varies(const struct perf_event *event)
{
	return unlikely(event->attr.precise_ip) && !event->attr.freq &&
	       (event->attr.sample_type & (PERF_SAMPLE_SIMD_FLAGS | PERF_SAMPLE_SIMD_OP));
}

/* The event's next period. On average it is the one that was asked for. */
static inline s64 simd_period(struct perf_event *event)
{
	s64 period = event->hw.sample_period;
	u32 reach;

	if (!simd_period_varies(event))
		return period;

	reach = min_t(s64, period >> 4, SIMD_PERIOD_REACH);
	return period - reach + hash_64(local64_read(&event->count), 32) % (2 * reach + 1);
}

#endif /* _X86_EVENTS_SIMD_PERIOD_H */
