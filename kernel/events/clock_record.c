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

static void read_clocks(struct perf_clock_reading *reading,
			const struct perf_sample_data *data, struct perf_event *event)
{
	unsigned long nr = perf_clock_latest();

	if (data->sample_flags & PERF_SAMPLE_INSTANT) {
		unsigned long left = min(nr, PERF_CLOCK_KNOWN);

		while (--left &&
		       !perf_clock_has_dated(perf_clock_entry(nr), data, event->attr.clockid))
			nr--;

		reading->mono = data->instant.mono;
		reading->raw = data->instant.raw;
		reading->entry = perf_clock_entry(nr);
		return;
	}

	reading->entry = perf_clock_entry(nr);
	reading->mono = ktime_get_mono_fast_ns();
	reading->raw = ktime_get_raw_fast_ns();

	if (data->sample_flags & PERF_SAMPLE_TIME)
		reading_of_time(reading, nr, event->attr.clockid, data->time);
}

/* perf_clock_record_due() for a buffer that was last told of epoch @told: read the clocks. */
unsigned int __perf_clock_record_due(struct perf_buffer *rb, const struct perf_sample_data *data,
				     struct perf_event *event, struct perf_clock_reading *reading,
				     unsigned long told)
{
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
