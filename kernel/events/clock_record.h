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

unsigned int __perf_clock_record_due(struct perf_buffer *rb, const struct perf_sample_data *data,
				     struct perf_event *event, struct perf_clock_reading *reading,
				     unsigned long told);
void perf_clock_record_output(struct perf_output_handle *handle, struct perf_sample_data *data,
			      const struct perf_clock_reading *reading, unsigned int size);

/*
 * Whether perf_sample_save_instant() can have gone by @entry. Its start alone does not tell:
 * an entry is published a moment after that, and a sample may be dated in between.
 */
static __always_inline bool perf_clock_has_dated(const struct perf_clock_entry *entry,
						 const struct perf_sample_data *data,
						 clockid_t clock)
{
	return data->instant.mono >= entry->start &&
	       (data->time == data->instant.mono + perf_clock_offset(entry, clock) ||
		clock == CLOCK_MONOTONIC_RAW);
}

/* Whether a record is of the epoch of entry @nr, as far as shows without reading a clock. */
static __always_inline bool
perf_clock_is_of_epoch(unsigned long nr, const struct perf_sample_data *data, clockid_t clock)
{
	const struct perf_clock_entry *entry = perf_clock_entry(nr);
	u64 before;

	if (data->sample_flags & PERF_SAMPLE_INSTANT)
		return perf_clock_has_dated(entry, data, clock);

	if (!(data->sample_flags & PERF_SAMPLE_TIME))
		return true;

	if (clock == CLOCK_MONOTONIC)
		return data->time >= entry->start;

	if (clock == CLOCK_MONOTONIC_RAW)
		return false;

	if (entry->epoch == 1 || nr - entry->epoch >= PERF_CLOCK_KNOWN - 1)
		return true;

	/* The clock never read this before the jump, even if it learnt of that late. */
	before = perf_clock_offset(perf_clock_entry(entry->epoch - 1), clock);
	return data->time >= entry->start + NSEC_PER_SEC +
			     max_t(s64, before, perf_clock_offset(entry, clock));
}

/* An overwritten buffer is told again this many times on each round. */
#define PERF_CLOCK_REPEATS	8

static __always_inline unsigned long perf_clock_epoch_told(struct perf_buffer *rb)
{
	if (unlikely(rb->overwrite)) {
		long written = local_read(&rb->head) - rb->clock_head;

		if (abs(written) >= perf_data_size(rb) / PERF_CLOCK_REPEATS)
			return 0;
	}

	return READ_ONCE(rb->clock_epoch);
}

/**
 * perf_clock_record_due - say whether a record needs a PERF_RECORD_CLOCK before it
 * @rb: a buffer that has asked for them
 * @data: of the record
 * @event: the event that writes it
 * @reading: set for perf_clock_record_output(), if one is due
 *
 * Call this anew for each attempt to reserve space, after reading rb->head.
 *
 * Return: The bytes to reserve for it, or 0.
 */
static __always_inline unsigned int
perf_clock_record_due(struct perf_buffer *rb, const struct perf_sample_data *data,
		      struct perf_event *event, struct perf_clock_reading *reading)
{
	unsigned long told = perf_clock_epoch_told(rb);
	unsigned long nr = perf_clock_latest();

	if (likely(told == perf_clock_entry(nr)->epoch &&
		   perf_clock_is_of_epoch(nr, data, event->attr.clockid)))
		return 0;

	return __perf_clock_record_due(rb, data, event, reading, told);
}

#endif /* _KERNEL_EVENTS_CLOCK_RECORD_H */
