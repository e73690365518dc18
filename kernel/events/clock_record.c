// SPDX-License-Identifier: GPL-2.0
/*
 * PERF_RECORD_CLOCK: telling a ring buffer's reader how the clocks relate
 *
 * The last such record in a buffer always has the offsets that held at the
 * instant of the record that is being written. That need not be the present:
 * a record can be held by hardware, or be overtaken by an NMI's.
 *
 * It shares one reservation with the record that needs it, so neither is ever
 * written without the other. rb->clock_epoch says what the buffer was last told,
 * and is 0 from before that reservation until after it. An NMI in between thus
 * writes a record of its own, and either makes the reservation start over or
 * has the last word.
 */
#include <linux/math.h>
#include <linux/timekeeping.h>

#include "clock_record.h"

static_assert(PERF_RECORD_MAX <= PERF_RECORD_CLOCK,
	      "this kernel has another use for the value of PERF_RECORD_CLOCK");

/* An overwritten buffer is told again this many times on each round. */
#define REPEATS		8

struct clock_record {
	struct perf_event_header header;
	u64 monotonic, monotonic_raw, realtime, boottime, tai;
};

/*
 * For a time that was read from @clock a moment ago. A virtual CPU can have been
 * stopped since, for any number of jumps: find the last epoch that explains it.
 */
static void reading_of_time(struct perf_clock_reading *reading, unsigned long nr, clockid_t clock,
			    u64 time)
{
	u64 now = reading->mono, nearest = U64_MAX;
	bool fits = false;

	if (clock == CLOCK_MONOTONIC_RAW) {
		reading->mono -= reading->raw - time;
		reading->raw = time;
		reading->entry = perf_clock_entry_at(reading->mono);
		return;
	}

	for (int left = PERF_CLOCK_KNOWN; nr && left && !fits; nr--, left--) {
		const struct perf_clock_entry *entry = perf_clock_entry(nr);
		u64 mono = time - perf_clock_offset(entry, clock);

		fits = mono >= entry->start && mono <= now;

		/* None may fit: across an update, the NMI-safe clocks can go back a little. */
		if (fits || abs_diff(mono, now) < nearest) {
			nearest = abs_diff(mono, now);
			reading->mono = mono;
			reading->entry = entry;
		}
	}

	reading->raw -= now - reading->mono;
}

static noinline void read_clocks(struct perf_clock_reading *reading,
				 const struct perf_sample_data *data, struct perf_event *event)
{
	unsigned long nr = perf_clock_latest();

	if (data->sample_flags & PERF_SAMPLE_INSTANT) {
		reading->mono = data->instant.mono;
		reading->raw = data->instant.raw;
		reading->entry = perf_clock_entry_at(reading->mono);
		return;
	}

	reading->entry = perf_clock_entry(nr);
	reading->mono = ktime_get_mono_fast_ns();
	reading->raw = ktime_get_raw_fast_ns();

	if (data->sample_flags & PERF_SAMPLE_TIME)
		reading_of_time(reading, nr, event->attr.clockid, data->time);
}

/* Whether a record is of the epoch of entry @nr, as far as shows without reading a clock. */
static bool is_of_epoch(unsigned long nr, const struct perf_sample_data *data, clockid_t clock)
{
	const struct perf_clock_entry *entry = perf_clock_entry(nr);
	u64 before;

	if (data->sample_flags & PERF_SAMPLE_INSTANT)
		return data->instant.mono >= entry->start;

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

static bool is_about_to_be_overwritten(struct perf_buffer *rb)
{
	long written = local_read(&rb->head) - rb->clock_head;

	return rb->overwrite && abs(written) >= perf_data_size(rb) / REPEATS;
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
unsigned int perf_clock_record_due(struct perf_buffer *rb, const struct perf_sample_data *data,
				   struct perf_event *event, struct perf_clock_reading *reading)
{
	unsigned long told = is_about_to_be_overwritten(rb) ? 0 : READ_ONCE(rb->clock_epoch);
	unsigned long nr = perf_clock_latest();

	if (likely(told == perf_clock_entry(nr)->epoch &&
		   is_of_epoch(nr, data, event->attr.clockid)))
		return 0;

	read_clocks(reading, data, event);
	if (reading->entry->epoch == told)
		return 0;

	WRITE_ONCE(rb->clock_epoch, 0);
	return sizeof(struct clock_record) +
	       (event->attr.sample_id_all ? event->id_header_size : 0);
}

/**
 * perf_clock_record_output - write the record that was due
 * @handle: at the start of the reserved space; moved on to the next record's
 * @data: of the next record, whose sample_id this one takes
 * @reading: from perf_clock_record_due()
 * @size: of all the reserved space
 */
void perf_clock_record_output(struct perf_output_handle *handle, struct perf_sample_data *data,
			      const struct perf_clock_reading *reading, unsigned int size)
{
	const struct perf_clock_entry *entry = reading->entry;
	struct perf_event *event = handle->event;
	struct clock_record record = {
		.header		= { .type = PERF_RECORD_CLOCK, .size = sizeof(record) },
		.monotonic	= reading->mono,
		.monotonic_raw	= reading->raw,
		.realtime	= reading->mono + entry->real,
		.boottime	= reading->mono + entry->boot,
		.tai		= reading->mono + entry->tai,
	};
	struct perf_buffer *rb = handle->rb;
	struct perf_output_handle end;

	rb->clock_head = local_read(&rb->head);
	cmpxchg_local(&rb->clock_epoch, 0, entry->epoch);

	if (event->attr.sample_id_all)
		record.header.size += event->id_header_size;

	/* In such a buffer, earlier records have higher addresses. */
	if (is_write_backward(event)) {
		end = *handle;
		handle = &end;
		perf_output_skip(handle, size - record.header.size);
	}

	perf_output_put(handle, record);
	perf_event__output_id_sample(event, handle, data);
}
