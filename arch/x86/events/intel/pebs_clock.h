/* SPDX-License-Identifier: GPL-2.0 */
/* When the PEBS records of an event with use_clockid may wait in a batch */
#ifndef _X86_EVENTS_INTEL_PEBS_CLOCK_H
#define _X86_EVENTS_INTEL_PEBS_CLOCK_H

#include <linux/perf_clock.h>

#include <asm/tsc.h>

/* With the two clocks and the fields that PEBS has long had, programs count on each interrupt. */
static inline bool pebs_clock_may_batch(struct perf_event *event)
{
	const struct perf_event_attr *attr = &event->attr;

	return !check_tsc_unstable() &&
	       (attr->sample_type >= PERF_SAMPLE_MAX || attr->clock_records ||
		(attr->clockid != CLOCK_MONOTONIC && attr->clockid != CLOCK_MONOTONIC_RAW));
}

/* Whether something has to happen in perf_event_overflow(), which a batch bypasses. */
static inline bool pebs_clock_handles_each(struct perf_event *event)
{
	return event->prog || event->attr.sigtrap || atomic_read(&event->event_limit);
}

#endif /* _X86_EVENTS_INTEL_PEBS_CLOCK_H */
