// SPDX-License-Identifier: GPL-2.0
/*
 * Keep records in the order in which they happened when their clock steps back.
 *
 * Sorted by timestamp, a sample from after such a step would come before the
 * FORK, COMM and MMAP records that explain it, and an EXIT before the samples
 * of its task. So the steps cut the recording into epochs, and the sort key of
 * a record is its timestamp plus an offset that puts its epoch after the one
 * before. The timestamp that the tools see stays as it was recorded.
 *
 * A file is the contents of several ring buffers in turn, so time going back
 * from one record to the next means nothing. A record is in a later epoch if:
 *
 *  - it is older than the last record of its kind with the same event id;
 *  - an earlier record of its ring buffer is in that epoch;
 *  - it is older than the recording; or
 *  - the queue has begun to deliver that epoch, which it does only once every
 *    buffer has been read again.
 *
 * That leaves a buffer which was quiet around a short step. Its next records
 * may count as being from before the step, and so sort early by the length of
 * the step.
 */
#include "clock-steps.h"

#include <errno.h>
#include <inttypes.h>
#include <stdlib.h>
#include <time.h>
#include <linux/err.h>
#include <linux/kernel.h>
#include <linux/time64.h>
#include <linux/zalloc.h>

#include "debug.h"
#include "event.h"
#include "evlist.h"
#include "evsel.h"
#include "hashmap.h"
#include "session.h"
#include "symbol_conf.h"

/* Nested interrupts and timekeeping updates reorder records by less than this. */
#define MIN_STEP	(10 * NSEC_PER_MSEC)
/* Between the keys of two epochs: room for the records that are not yet read. */
#define EPOCH_GAP	(24ULL * 3600 * NSEC_PER_SEC)
/* Above this, a timestamp is a marker (off-CPU samples) or garbage. */
#define MAX_TIME	((u64)INT64_MAX)
/* Keeps the keys from wrapping. */
#define MAX_KEY		(UINT64_MAX - 4 * EPOCH_GAP)

struct epoch {
	u64 offset;
	/* Above all keys of earlier epochs, and below those of this one. */
	u64 floor;
};

struct stream {
	u64 last;
	unsigned int epoch;
};

/* Some PMUs write their samples late, so these are apart from the side band. */
struct source {
	struct stream samples;
	struct stream side_band;
};

struct clock_steps {
	/* From struct perf_sample_id to struct source. */
	struct hashmap *sources;
	/* From the index of a ring buffer to the latest epoch seen in it. */
	struct hashmap *buffers;
	struct epoch *epochs;
	unsigned int nr_epochs;
	unsigned int delivering;
	u64 max_key;
};

bool clock_steps__possible(const struct perf_event_attr *attr)
{
	return attr->use_clockid && (attr->clockid == CLOCK_REALTIME || attr->clockid == CLOCK_TAI);
}

static size_t hash_key(long key, void *ctx __maybe_unused)
{
	return key;
}

static bool equal_keys(long a, long b, void *ctx __maybe_unused)
{
	return a == b;
}

void clock_steps__delete(struct clock_steps *steps)
{
	struct hashmap_entry *entry;
	size_t bucket;

	if (!steps)
		return;

	if (!IS_ERR(steps->sources)) {
		hashmap__for_each_entry(steps->sources, entry, bucket)
			free(entry->pvalue);
	}
	hashmap__free(steps->sources);
	hashmap__free(steps->buffers);
	free(steps->epochs);
	free(steps);
}

static struct clock_steps *clock_steps__new(void)
{
	struct clock_steps *steps = zalloc(sizeof(*steps));

	if (!steps)
		return NULL;

	steps->sources = hashmap__new(hash_key, equal_keys, NULL);
	steps->buffers = hashmap__new(hash_key, equal_keys, NULL);
	steps->epochs = zalloc(sizeof(*steps->epochs));
	steps->nr_epochs = 1;
	if (IS_ERR(steps->sources) || IS_ERR(steps->buffers) || !steps->epochs) {
		clock_steps__delete(steps);
		return NULL;
	}

	return steps;
}

static struct stream *find_stream(struct clock_steps *steps, struct perf_sample_id *sid, u32 type)
{
	struct source *source;

	if (!hashmap__find(steps->sources, sid, &source)) {
		source = zalloc(sizeof(*source));
		if (!source || hashmap__add(steps->sources, sid, source)) {
			free(source);
			return NULL;
		}
	}

	return type == PERF_RECORD_SAMPLE ? &source->samples : &source->side_band;
}

static int add_epoch(struct clock_steps *steps, u64 time)
{
	struct epoch *epochs = realloc(steps->epochs, (steps->nr_epochs + 1) * sizeof(*epochs));

	if (!epochs)
		return -ENOMEM;

	steps->epochs = epochs;
	epochs[steps->nr_epochs++] = (struct epoch) {
		.floor = steps->max_key + EPOCH_GAP,
		.offset = steps->max_key + 2 * EPOCH_GAP - time,
	};

	/* An EXIT from a quiet buffer may still overtake samples. */
	symbol_conf.keep_exited_threads = true;
	pr_debug("The clock stepped back to %" PRIu64 "\n", time);
	return 0;
}

/* Move @stream to the epoch of its next record, which is @at_least or later. */
static int advance(struct clock_steps *steps, struct stream *stream, unsigned int at_least,
		   u64 start, u64 time)
{
	if (stream->epoch < at_least) {
		stream->epoch = at_least;
		stream->last = 0;
	}

	if (!stream->epoch)
		stream->last = max(stream->last, start);

	if (time + MIN_STEP < stream->last && steps->max_key < MAX_KEY) {
		if (stream->epoch + 1 == steps->nr_epochs && add_epoch(steps, time))
			return -ENOMEM;
		stream->epoch++;
	}

	stream->last = time;
	return 0;
}

/**
 * clock_steps__sort_key - Turn a record's timestamp into its place in the queue.
 * @session: The session, whose records must come here in the order of the file.
 * @event: The record.
 * @timestamp: Its timestamp, which changes only once the clock has stepped.
 */
int clock_steps__sort_key(struct perf_session *session, union perf_event *event, u64 *timestamp)
{
	u64 delivered = ordered_events__last_flush_time(&session->ordered_events);
	u64 start = perf_session__env(session)->clock.clockid_ns;
	struct clock_steps *steps = session->clock_steps;
	struct stream anonymous = {}, *stream = &anonymous;
	const struct perf_event_attr *attr;
	struct perf_sample_id *sid;
	long buffer_epoch = 0;
	u64 time = *timestamp;
	bool has_buffer;

	if (!time || time > MAX_TIME)
		return 0;

	/* An overwritten buffer is read from its newest record to its oldest. */
	attr = &evlist__first(session->evlist)->core.attr;
	if (!clock_steps__possible(attr) || attr->write_backward)
		return 0;

	if (!steps) {
		steps = clock_steps__new();
		if (!steps)
			return -ENOMEM;
		session->clock_steps = steps;
	}

	steps->max_key = max(steps->max_key, start);
	while (steps->delivering + 1 < steps->nr_epochs &&
	       steps->epochs[steps->delivering + 1].floor <= delivered)
		steps->delivering++;

	sid = evlist__event2sid(session->evlist, event);
	if (sid && !sid->evsel->attr.write_backward)
		stream = find_stream(steps, sid, event->header.type);
	if (!stream)
		return -ENOMEM;

	/* PERF_RECORD_ID_INDEX gives the buffer, and a tid that is never 0. */
	has_buffer = sid && sid->tid;
	if (has_buffer)
		hashmap__find(steps->buffers, sid->idx, &buffer_epoch);

	if (advance(steps, stream, max_t(long, steps->delivering, buffer_epoch), start, time))
		return -ENOMEM;

	if (has_buffer && (long)stream->epoch > buffer_epoch &&
	    hashmap__set(steps->buffers, sid->idx, (long)stream->epoch, NULL, NULL))
		return -ENOMEM;

	*timestamp = time + steps->epochs[stream->epoch].offset;
	steps->max_key = max(steps->max_key, *timestamp);
	return 0;
}
