/* SPDX-License-Identifier: GPL-2.0 */
/*
 * PERF_RECORD_CLOCK: what the ring buffer's writer calls
 */
#ifndef _KERNEL_EVENTS_CLOCK_RECORD_H
#define _KERNEL_EVENTS_CLOCK_RECORD_H

#include <linux/perf_clock.h>

#include "internal.h"

/**
 * struct perf_clock_reading - the clocks at the instant of the next record
 * @entry: of that instant's epoch
 * @mono: CLOCK_MONOTONIC
 * @raw: CLOCK_MONOTONIC_RAW
 */
struct perf_clock_reading {
	const struct perf_clock_entry *entry;
	u64 mono, raw;
};

unsigned int perf_clock_record_due(struct perf_buffer *rb, const struct perf_sample_data *data,
				   struct perf_event *event, struct perf_clock_reading *reading);
void perf_clock_record_output(struct perf_output_handle *handle, struct perf_sample_data *data,
			      const struct perf_clock_reading *reading, unsigned int size);

#endif /* _KERNEL_EVENTS_CLOCK_RECORD_H */
