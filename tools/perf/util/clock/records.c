// SPDX-License-Identifier: GPL-2.0
/*
 * PERF_RECORD_CLOCK: the order of records on a clock that jumps, and their dates.
 *
 * Such a record holds for what follows it in its own ring buffer. On a clock that
 * never goes back, that is the same as the latest one of any buffer that is not
 * younger: had the clocks jumped since, the buffer would have a newer one.
 */
#include "records.h"

#include <errno.h>
#include <inttypes.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>
#include <linux/time64.h>
#include <linux/zalloc.h>

#include "debug.h"
#include "event.h"
#include "evlist.h"
#include "evsel.h"
#include "intlist.h"
#include "now.h"
#include "session.h"
#include "util.h"

/* Two guesses at an offset that are this close have no step between them. */
#define SAME_OFFSET	(100 * NSEC_PER_MSEC)

struct clock_records {
	/* All that have been read, by the time on the events' clock. */
	struct perf_record_clock *all;
	size_t nr, size;
	/* From a buffer to the offset, a u64, of the events' clock from CLOCK_MONOTONIC. */
	struct intlist *offsets;
	/* The last in the file so far, and the last that the tool has been given. */
	struct perf_record_clock read, delivered;
};

static const struct perf_event_attr *session__attr(struct perf_session *session)
{
	return &evlist__first(session->evlist)->core.attr;
}

static u64 reading(const struct perf_record_clock *record, clockid_t clock)
{
	switch (clock) {
	case CLOCK_MONOTONIC_RAW:
		return record->monotonic_raw;
	case CLOCK_REALTIME:
		return record->realtime;
	case CLOCK_BOOTTIME:
		return record->boottime;
	case CLOCK_TAI:
		return record->tai;
	default:
		return record->monotonic;
	}
}

static u64 offset_of(const struct perf_record_clock *record, clockid_t clock)
{
	return reading(record, clock) - record->monotonic;
}

/* The number of records that are not younger than @time. */
static size_t count_until(const struct clock_records *records, clockid_t clock, u64 time)
{
	size_t low = 0, high = records->nr;

	while (low < high) {
		size_t middle = (low + high) / 2;

		if (reading(&records->all[middle], clock) <= time)
			low = middle + 1;
		else
			high = middle;
	}
	return low;
}

/* 0 for a record that perf has made up. */
static unsigned long buffer_of(struct perf_session *session, union perf_event *event)
{
	struct perf_sample_id *sid = evlist__event2sid(session->evlist, event);

	if (!sid)
		return 0;

	/* PERF_RECORD_ID_INDEX gives the buffer, and a tid that is never 0. */
	return sid->tid ? sid->idx + 1UL : (unsigned long)sid;
}

/* Call for each PERF_RECORD_CLOCK, in the order of the file. */
int clock_records__read(struct perf_session *session, union perf_event *event)
{
	struct clock_records *records = session->clock_records;
	struct int_node *node;
	clockid_t clock;
	size_t at;

	if (event->header.size < sizeof(event->clock) || !evlist__nr_entries(session->evlist))
		return -EINVAL;

	records = records ?: zalloc(sizeof(*records));
	session->clock_records = records;
	if (!records)
		return -ENOMEM;

	records->offsets = records->offsets ?: intlist__new(NULL);
	node = records->offsets ? intlist__findnew(records->offsets, buffer_of(session, event)) :
				  NULL;
	if (node && !node->priv)
		node->priv = malloc(sizeof(u64));
	if (!node || !node->priv ||
	    realloc_array_as_needed(records->all, records->size, records->nr, NULL))
		return -ENOMEM;

	clock = session__attr(session)->clockid;
	*(u64 *)node->priv = offset_of(&event->clock, clock);
	records->read = event->clock;

	at = count_until(records, clock, reading(&event->clock, clock));
	memmove(&records->all[at + 1], &records->all[at],
		(records->nr++ - at) * sizeof(event->clock));
	records->all[at] = event->clock;
	return 0;
}

/* What to sort a record with @time by. Call in the order of the file. */
u64 clock_records__order(struct perf_session *session, union perf_event *event, u64 time)
{
	struct clock_records *records = session->clock_records;
	const struct perf_event_attr *attr;
	struct int_node *node;
	unsigned long buffer;

	if (!records || !records->nr || !time || time == -1ULL)
		return time;

	/* A backward buffer has its newest record first. */
	attr = session__attr(session);
	if (attr->clockid == CLOCK_MONOTONIC || attr->clockid == CLOCK_MONOTONIC_RAW ||
	    attr->write_backward)
		return time;

	/* What perf has made up goes by the last one in the file, of whichever buffer. */
	buffer = buffer_of(session, event);
	node = buffer ? intlist__find(records->offsets, buffer) : NULL;
	return time - (node ? *(u64 *)node->priv : offset_of(&records->read, attr->clockid));
}

void clock_records__deliver(struct perf_session *session, const union perf_event *event)
{
	if (session->clock_records)
		session->clock_records->delivered = event->clock;
}

void clock_records__delete(struct clock_records *records)
{
	struct int_node *node;

	if (!records)
		return;

	if (records->offsets) {
		intlist__for_each_entry(node, records->offsets)
			free(node->priv);
	}
	intlist__delete(records->offsets);
	free(records->all);
	free(records);
}

/* The CLOCK_REALTIME of the record that is being delivered. Returns false without such records. */
bool clock_records__date(struct perf_session *session, u64 time, u64 *date)
{
	const struct clock_records *records = session->clock_records;
	const struct perf_record_clock *record;
	clockid_t clock;

	if (!records || !records->nr)
		return false;

	clock = session__attr(session)->clockid;
	record = &records->all[(count_until(records, clock, time) ?: 1) - 1];
	/* This one can go back, but the records are delivered in their true order. */
	if (clock == CLOCK_TAI && records->delivered.header.size)
		record = &records->delivered;

	*date = time - reading(record, clock) + record->realtime;
	return true;
}

/**
 * clock_records__from_monotonic - The time for a record that perf inject adds here.
 * @session: The session.
 * @mono: When it happened, on CLOCK_MONOTONIC.
 * @guess: The offset of the events' clock, or a little more; 0 if it is not known.
 *
 * With PERF_RECORD_CLOCK, clock_records__order() gives @mono back exactly.
 */
u64 clock_records__from_monotonic(struct perf_session *session, u64 mono, u64 guess)
{
	const struct clock_records *records = session->clock_records;
	const struct perf_event_attr *attr = session__attr(session);
	u64 now;

	if (attr->clockid == CLOCK_MONOTONIC)
		return mono;

	if (records && records->delivered.header.size)
		return mono + offset_of(&records->delivered, attr->clockid);

	if (attr->clock_records && attr->clockid != CLOCK_MONOTONIC_RAW)
		return mono;

	/* This machine's offset is better, unless it has changed. */
	now = clock__offset(attr->clockid, CLOCK_MONOTONIC);
	return mono + (!guess || guess - now < SAME_OFFSET ? now : guess);
}

int perf_event__process_clock(const struct perf_tool *tool __maybe_unused, union perf_event *event,
			      struct perf_sample *sample __maybe_unused,
			      struct machine *machine __maybe_unused)
{
	const struct perf_record_clock *clock = &event->clock;

	dump_printf(" monotonic: %" PRI_lu64 " raw: %" PRI_lu64 " realtime: %" PRI_lu64
		    " boottime: %" PRI_lu64 " tai: %" PRI_lu64 "\n", clock->monotonic,
		    clock->monotonic_raw, clock->realtime, clock->boottime, clock->tai);
	return 0;
}
