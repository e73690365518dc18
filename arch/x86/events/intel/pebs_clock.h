/* SPDX-License-Identifier: GPL-2.0 */
#ifndef _X86_EVENTS_INTEL_PEBS_CLOCK_H
#define _X86_EVENTS_INTEL_PEBS_CLOCK_H

#include <linux/types.h>

struct perf_event;
struct perf_sample_data;

bool pebs_clock_may_batch(struct perf_event *event);
bool pebs_clock_handles_each(struct perf_event *event);

/* Records can be dated from the one call to the other. */
void pebs_clock_start(void);
void pebs_clock_stop(void);

/* Needs a stable TSC, since the clocks are read on any CPU. */
void pebs_clock_save_time(struct perf_sample_data *data, struct perf_event *event, u64 tsc);

#endif /* _X86_EVENTS_INTEL_PEBS_CLOCK_H */
