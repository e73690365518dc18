// SPDX-License-Identifier: GPL-2.0
/*
 * Keep records in the order in which they happened when their clock steps back.
 *
 * Sorted by time, a sample from after such a step would come before the FORK,
 * COMM and MMAP records that explain it. Until time first goes back, records
 * go straight to the session's queue. From then on they are held here, in a
 * lane for each ring buffer. A step divides every lane into an early and a late
 * part, and the queue sorts and delivers all early parts before it gets more.
 */
#include "steps.h"

#include <errno.h>
#include <inttypes.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>
#include <linux/kernel.h>
#include <linux/list.h>
#include <linux/string.h>
#include <linux/time64.h>
#include <linux/zalloc.h>

#include "debug.h"
#include "event.h"
#include "evlist.h"
#include "evsel.h"
#include "hashmap.h"
#include "lanes.h"
#include "sample.h"
#include "session.h"
#include "symbol_conf.h"
#include "wall-clock.h"

/* An interrupt between a record's timestamp and its output is shorter than this. */
#define MAX_NESTING	NSEC_PER_MSEC

struct clock_steps {
	/* From the key of find_lane() to struct lane. */
	struct hashmap lanes;
	struct list_head busy;
	bool holding;
	unsigned int round;
	/* The time up to which records have been delivered since the last step. */
	u64 delivered;
};

static struct run *run__new(u64 high)
{
	struct run *run = zalloc(sizeof(*run));

	if (run) {
		INIT_LIST_HEAD(&run->records);
		run->high = high;
	}
	return run;
}

static void lane__drop_first_run(struct lane *lane)
{
	struct run *run = first_run(lane);
	struct held_record *record, *next;

	list_for_each_entry_safe(record, next, &run->records, node)
		free(record);
	list_del(&run->node);
	free(run);
}

static void lane__retire(struct lane *lane)
{
	list_del(&lane->node);
	if (lane->anonymous)
		free(lane);
}

void clock_steps__delete(struct clock_steps *steps)
{
	struct hashmap_entry *entry;
	struct lane *lane, *next;
	size_t bucket;

	if (!steps)
		return;

	list_for_each_entry_safe(lane, next, &steps->busy, node) {
		while (!list_empty(&lane->runs))
			lane__drop_first_run(lane);
		lane__retire(lane);
	}
	hashmap__for_each_entry((&steps->lanes), entry, bucket)
		free(entry->pvalue);
	hashmap__clear(&steps->lanes);
	free(steps);
}

/* Its samples reach the ring buffer after records that are younger. */
static bool writes_late(struct perf_env *env, const struct perf_event_attr *attr)
{
	char *name = env->pmu_mappings;

	/* PEBS batches the records of an event with a fixed period. */
	if (attr->precise_ip && !attr->freq)
		return true;

	for (int i = 0; attr->type >= PERF_TYPE_MAX && name && i < env->nr_pmu_mappings; i++) {
		if (strtoul(name, &name, 10) == attr->type)
			return strstarts(name, ":spe_sample");
		name += strlen(name) + 1;
	}
	return false;
}

/* The ids, and the CPU, are -1 if the record lacks them. */
static void parse_origin(struct evlist *evlist, union perf_event *event,
			 pid_t *pid, pid_t *tid, int *cpu)
{
	struct perf_sample sample;
	bool parsed;

	perf_sample__init(&sample, /*all=*/false);
	parsed = !evlist__parse_sample(evlist, event, &sample);
	*pid = parsed ? (pid_t)sample.pid : -1;
	*tid = parsed ? (pid_t)sample.tid : -1;
	*cpu = parsed ? (int)sample.cpu : -1;
	perf_sample__exit(&sample);
}

/* Returns a small number for a buffer, an address for part of one, or -1 if it is not known. */
static long lane_key(struct perf_session *session, union perf_event *event,
		     struct perf_sample_id *sid)
{
	struct evsel *first = evlist__first(session->evlist);
	pid_t pid, tid;
	int cpu;

	if (sid) {
		const struct perf_event_attr *attr = &sid->evsel->attr;

		if (attr->write_backward)
			return -1;
		/* PERF_RECORD_ID_INDEX gives the buffer, and a tid that is never 0. */
		if (!sid->tid || (event->header.type == PERF_RECORD_SAMPLE &&
				  writes_late(perf_session__env(session), attr)))
			return (long)sid;
		return sid->idx;
	}

	/* An older perf leaves the ids out if there is one event. */
	if (!first->core.ids || evlist__id_pos(session->evlist) >= 0)
		return -1;
	if (first->core.ids == 1)
		return 0;

	parse_origin(session->evlist, event, &pid, &tid, &cpu);
	sid = evlist__id2sid(session->evlist, first->core.id[0]);
	return sid && sid->tid && sid->cpu.cpu < 0 ? tid : cpu;
}

static struct lane *find_lane(struct clock_steps *steps, long key)
{
	struct lane *lane;

	if (key != -1 && hashmap__find(&steps->lanes, key, &lane))
		return lane;

	lane = zalloc(sizeof(*lane));
	if (!lane)
		return NULL;

	INIT_LIST_HEAD(&lane->runs);
	lane->anonymous = key == -1;
	if (!lane->anonymous && hashmap__add(&steps->lanes, key, lane))
		zfree(&lane);
	return lane;
}

/* Note the next record of @lane, and return whether the clock went back before it. */
static bool lane__advance(struct lane *lane, const struct perf_sample_id *sid, u32 type, u64 time)
{
	bool older = time < lane->high;

	/* A sample may interrupt the writing of another kind of record, or any tracepoint. */
	if (older && lane->high - time < MAX_NESTING && !changes_task(lane->high_type) &&
	    (sid != lane->high_sid || type != lane->high_type ||
	     (sid && sid->evsel->attr.type == PERF_TYPE_TRACEPOINT)))
		return false;

	lane->high = time;
	lane->high_sid = sid;
	lane->high_type = type;
	return older;
}

static void record__set_tasks(struct held_record *record, struct evlist *evlist)
{
	const union perf_event *event = record->event;
	int cpu;

	switch (event->header.type) {
	case PERF_RECORD_FORK:
		record->subject = event->fork.tid;
		record->context = event->fork.ptid;
		break;
	case PERF_RECORD_MMAP:
	case PERF_RECORD_MMAP2:
		record->subject = event->mmap.pid;
		record->context = event->mmap.tid;
		break;
	default:
		parse_origin(evlist, record->event, &record->context, &record->subject, &cpu);
		if (event->header.type == PERF_RECORD_COMM)
			record->subject = event->comm.tid;
	}
}

static int lane__add(struct lane *lane, struct perf_session *session,
		     const struct ordered_event *from, bool stepped, unsigned int round)
{
	size_t size = session->ordered_events.copy_on_queue ? from->event->header.size : 0;
	struct held_record *record;
	struct run *run;

	if (list_empty(&lane->runs))
		list_add_tail(&lane->node, &session->clock_steps->busy);

	record = zalloc(sizeof(*record) + size);
	if (!record)
		return -ENOMEM;

	if (stepped || list_empty(&lane->runs)) {
		run = run__new(from->timestamp);
		if (!run) {
			free(record);
			return -ENOMEM;
		}
		list_add_tail(&run->node, &lane->runs);
	}

	record->lane = lane;
	record->event = size ? memcpy(record->copy, from->event, size) : from->event;
	record->time = from->timestamp;
	record->file_offset = from->file_offset;
	record->file_path = from->file_path;
	record->round = round;
	record__set_tasks(record, session->evlist);

	run = list_last_entry(&lane->runs, struct run, node);
	run->high = max(run->high, record->time);
	list_add_tail(&record->node, &run->records);
	return 0;
}

/* Take back what the queue has. Time has not gone back so far, so lanes get their order. */
static int start_holding(struct perf_session *session)
{
	struct ordered_events *oe = &session->ordered_events;
	struct clock_steps *steps = session->clock_steps;
	struct ordered_event *queued, *next;

	steps->holding = true;
	/* An EXIT from a quiet buffer may still overtake samples. */
	symbol_conf.keep_exited_threads = true;

	list_for_each_entry_safe(queued, next, &oe->events, list) {
		struct perf_sample_id *sid = evlist__event2sid(session->evlist, queued->event);
		struct lane *lane = find_lane(steps, lane_key(session, queued->event, sid));
		bool older = queued->timestamp <= oe->next_flush;

		if (!lane ||
		    lane__add(lane, session, queued, /*stepped=*/false, steps->round - older))
			return -ENOMEM;
		ordered_events__delete(oe, queued);
		oe->last = NULL;
	}
	return 0;
}

/**
 * clock_steps__hold - Keep a record out of the session's queue if the clock has stepped.
 * @session: The session, whose records must come here in the order of the file.
 * @event: The record.
 * @time: Its timestamp.
 * @file_offset: As for the queue.
 * @file_path: As for the queue.
 *
 * Return: 1 if it will be delivered from here, 0 if not, or a negative error.
 */
int clock_steps__hold(struct perf_session *session, union perf_event *event, u64 time,
		      u64 file_offset, const char *file_path)
{
	struct ordered_event record = {
		.timestamp = time, .event = event,
		.file_offset = file_offset, .file_path = file_path,
	};
	struct clock_steps *steps = session->clock_steps;
	const struct perf_event_attr *attr;
	struct perf_sample_id *sid;
	struct lane *lane = NULL;
	bool stepped = false;
	long key;

	if (!time || time == -1ULL)
		return 0;

	/* An overwritten buffer is read from its newest record to its oldest. */
	attr = &evlist__first(session->evlist)->core.attr;
	if (!clock__can_step_back(attr) || attr->write_backward || attr->clock_records)
		return 0;

	if (!steps) {
		steps = zalloc(sizeof(*steps));
		if (!steps)
			return -ENOMEM;
		hashmap__init(&steps->lanes, hash_key, equal_keys, NULL);
		INIT_LIST_HEAD(&steps->busy);
		steps->round = 1;
		steps->delivered = perf_session__env(session)->clock.clockid_ns;
		session->clock_steps = steps;
	}

	sid = evlist__event2sid(session->evlist, event);
	key = time > MAX_TIME ? -1 : lane_key(session, event, sid);
	if (key != -1) {
		lane = find_lane(steps, key);
		if (!lane)
			return -ENOMEM;
		stepped = lane__advance(lane, sid, event->header.type, time);
	}

	if (!steps->holding) {
		steps->delivered = max(steps->delivered, session->ordered_events.last_flush);
		if (!stepped && (time > MAX_TIME || time + MAX_NESTING >= steps->delivered))
			return 0;
		if (start_holding(session))
			return -ENOMEM;
	}

	lane = lane ?: find_lane(steps, key);
	if (!lane || lane__add(lane, session, &record, stepped, steps->round))
		return -ENOMEM;
	return 1;
}

/* Whether a record from before @round is late. */
static bool has_late(struct clock_steps *steps, unsigned int round)
{
	struct lane *lane;

	list_for_each_entry(lane, &steps->busy, node) {
		struct held_record *record = lane->first_late;

		if (!record && !list_is_singular(&lane->runs))
			record = first_record(next_run(first_run(lane)));
		if (record && record->round < round)
			return true;
	}
	return false;
}

/* The latest time of an early record from before @round, or 0. */
static u64 latest_early(struct clock_steps *steps, unsigned int round)
{
	struct held_record *record;
	struct lane *lane;
	u64 latest = 0;

	list_for_each_entry(lane, &steps->busy, node) {
		struct run *run = first_run(lane);

		list_for_each_entry(record, &run->records, node) {
			if (record == lane->first_late || record->round >= round)
				break;
			latest = max(latest, record->time);
		}
	}
	return latest;
}

/* Have the queue sort and deliver the early records up to the time @limit. */
static int deliver_early(struct perf_session *session, u64 limit)
{
	struct ordered_events *oe = &session->ordered_events;
	struct held_record *record, *next_record;
	struct lane *lane, *next_lane;

	/* The queue would count them as out of order. */
	oe->last_flush = 0;

	list_for_each_entry_safe(lane, next_lane, &session->clock_steps->busy, node) {
		struct run *run = first_run(lane);

		list_for_each_entry_safe(record, next_record, &run->records, node) {
			int err;

			if (record == lane->first_late || record->time > limit)
				break;
			err = ordered_events__queue(oe, record->event, record->time,
						    record->file_offset, record->file_path);
			if (err)
				return err;
			list_del(&record->node);
			free(record);
		}

		if (list_empty(&run->records))
			lane__drop_first_run(lane);
		if (list_empty(&lane->runs))
			lane__retire(lane);
	}

	return ordered_events__flush(oe, OE_FLUSH__TOP);
}

/* A lane that begins before what has been delivered is a witness, with nothing early. */
static int add_empty_runs(struct clock_steps *steps)
{
	struct lane *lane;

	list_for_each_entry(lane, &steps->busy, node) {
		struct run *run;

		if (first_record(first_run(lane))->time >= steps->delivered)
			continue;
		run = run__new(steps->delivered);
		if (!run)
			return -ENOMEM;
		list_add(&run->node, &lane->runs);
	}
	return 0;
}

/* Deliver the records from before @round, and all that came before one of them. */
static int deliver(struct perf_session *session, unsigned int round)
{
	struct clock_steps *steps = session->clock_steps;
	struct step step = {};
	u64 limit;
	int err;

	err = add_empty_runs(steps);
	while (!err && lanes__find_step(&steps->busy, &step)) {
		err = lanes__divide(&steps->busy, step);
		if (err || !has_late(steps, round))
			break;

		pr_debug("The clock stepped back from %" PRIu64 " to %" PRIu64 "\n",
			 step.high, step.low);
		err = deliver_early(session, UINT64_MAX);
		steps->delivered = 0;
	}
	if (err)
		return err;

	limit = latest_early(steps, round);
	steps->delivered = max(steps->delivered, limit);
	return deliver_early(session, limit);
}

/* Every buffer has been read again, so nothing from before the last round is still to come. */
int clock_steps__end_round(struct perf_session *session)
{
	struct clock_steps *steps = session->clock_steps;

	return steps && steps->holding ? deliver(session, steps->round++) : 0;
}

int clock_steps__end_file(struct perf_session *session)
{
	struct clock_steps *steps = session->clock_steps;

	return steps && steps->holding ? deliver(session, steps->round + 1) : 0;
}
