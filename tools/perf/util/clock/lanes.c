// SPDX-License-Identifier: GPL-2.0
/*
 * Find where a clock stepped back, and divide each lane of records there.
 *
 *              low          high
 *   lane 0  ----+-------------+        A lane in which time goes back
 *               +-------------+----    has witnessed the step.
 *   lane 1   a  |      b      |  c     This one was quiet.
 *
 * No part of a lane ever overtakes another. In a quiet lane, a is early and c
 * is late, as sorting by time has it. The time of b came twice, so that b could
 * be either. It is early unless it would then pass a late record that bears on
 * it, which sorting by time would have put first: see must_be_late().
 */
#include "lanes.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <linux/kernel.h>
#include <linux/list_sort.h>
#include <linux/time64.h>
#include <linux/zalloc.h>

#include "event.h"
#include "hashmap.h"

/* The clock has not made up more than this of a step without a record anywhere. */
#define MAX_SILENCE	(60ULL * NSEC_PER_SEC)
/* The runs of a lane that are looked at for one step. Bounds the work on many steps. */
#define LOOKAHEAD	8

/* What is known about a task, at some time within a step. */
struct task {
	/* By the late records up to that time. */
	bool born_late, changed_late, used_late;
	/* The early records of witnesses after that time. */
	int forks_ahead, uses_ahead;
};

/* The state of lanes__divide(). */
struct division {
	struct step step;
	struct list_head records;
	/* From a tid to struct task. */
	struct hashmap tasks;
	struct task scratch;
	/* A time that the clock is known to have got to after the step. */
	u64 reached;
	int nr_witnesses;
	int err;
};

/* Fill @found with the first steps that @lane has witnessed, and return their number. */
static int lane__steps(struct lane *lane, struct step found[LOOKAHEAD])
{
	struct run *run;
	int nr = 0;

	list_for_each_entry(run, &lane->runs, node) {
		if (nr == LOOKAHEAD || list_is_last(&run->node, &lane->runs))
			break;
		found[nr++] = (struct step) { first_record(next_run(run))->time, run->high };
	}
	return nr;
}

static bool step__overlaps(struct step a, struct step b)
{
	return a.low <= b.high && b.low <= a.high;
}

static u64 step__distance(struct step a, struct step b)
{
	return max(a.low, b.low) - min(a.low, b.low) + max(a.high, b.high) - min(a.high, b.high);
}

/* A lane that has witnessed fewer steps than another may have missed the first ones. */
static void defer_lanes(struct list_head *lanes)
{
	struct step most[LOOKAHEAD] = {}, own[LOOKAHEAD];
	struct lane *lane;
	int nr_most = 0;

	list_for_each_entry(lane, lanes, node) {
		if (lane__steps(lane, own) > nr_most)
			nr_most = lane__steps(lane, most);
	}

	list_for_each_entry(lane, lanes, node) {
		int nr = lane__steps(lane, own);

		lane->deferred = false;
		for (int i = 1; nr && i <= nr_most - nr; i++) {
			if (step__overlaps(own[0], most[i]) &&
			    step__distance(own[0], most[i]) < step__distance(own[0], most[0]))
				lane->deferred = true;
		}
	}
}

/* Find the next step and mark its witnesses. Returns false if there is none. */
bool lanes__find_step(struct list_head *lanes, struct step *step)
{
	struct step own[LOOKAHEAD];
	bool found = false, grown;
	struct lane *lane;

	defer_lanes(lanes);
	list_for_each_entry(lane, lanes, node) {
		lane->witness = false;
		lane->first_late = NULL;
		if (!lane->deferred && lane__steps(lane, own) &&
		    (!found || own[0].high < step->high)) {
			*step = own[0];
			found = true;
		}
	}

	do {
		grown = false;
		list_for_each_entry(lane, lanes, node) {
			if (lane->witness || lane->deferred || !lane__steps(lane, own) ||
			    !step__overlaps(own[0], *step))
				continue;
			step->low = min(step->low, own[0].low);
			step->high = max(step->high, own[0].high);
			lane->witness = true;
			grown = true;
		}
	} while (grown);

	return found;
}

/* Returns a scratch task for the idle task, for those that have lost their id, and on error. */
static struct task *find_task(struct division *division, pid_t tid)
{
	struct task *task = NULL;

	if (tid > 0 && !hashmap__find(&division->tasks, tid, &task)) {
		task = zalloc(sizeof(*task));
		if (!task || hashmap__add(&division->tasks, tid, task)) {
			zfree(&task);
			division->err = -ENOMEM;
		}
	}

	return task ?: memset(&division->scratch, 0, sizeof(division->scratch));
}

/* Count the record of a witness among those that are still to come, or no longer. */
static void count_ahead(struct division *division, const struct held_record *record, int change)
{
	struct task *subject = find_task(division, record->subject);

	if (record->event->header.type == PERF_RECORD_FORK)
		subject->forks_ahead += change;
	subject->uses_ahead += change;
	find_task(division, record->context)->uses_ahead += change;
}

/* List the records of each run up to the step's high, and the next one. */
static void list_lane(struct division *division, struct lane *lane)
{
	struct held_record *record;
	struct run *run;
	int nr = 0;

	list_for_each_entry(run, &lane->runs, node) {
		list_for_each_entry(record, &run->records, node) {
			record->late = nr;
			list_add_tail(&record->by_time, &division->records);
			if (lane->witness && !record->late)
				count_ahead(division, record, 1);
			if (record->time > division->step.high)
				break;
		}
		if (++nr == LOOKAHEAD)
			break;
	}

	if (lane->witness) {
		division->nr_witnesses++;
		if (next_run(first_run(lane))->high > division->step.high)
			division->reached = division->step.high;
	}
}

static bool must_be_late(struct division *division, const struct held_record *record)
{
	struct task *context = find_task(division, record->context);
	struct task *subject = find_task(division, record->subject);
	u32 type = record->event->header.type;

	/* Its task is born after the step. A witness then saw a later one, unless none is left. */
	if (subject->born_late || context->born_late)
		return !record->lane->witness || division->nr_witnesses-- > 1;
	if (record->lane->witness)
		return false;

	/* It is older than its task. */
	if (subject->forks_ahead || context->forks_ahead || record->time > MAX_TIME)
		return true;

	if (min(record->time, division->step.high) > division->reached + MAX_SILENCE)
		return false;

	if (record->time > division->step.high || context->changed_late || subject->changed_late)
		return true;

	/* Keep a change after the late records that it would alter, unless early ones need it. */
	return changes_task(type) && type != PERF_RECORD_FORK &&
	       subject->used_late && !subject->uses_ahead;
}

static void place_record(struct division *division, struct held_record *record)
{
	u32 type = record->event->header.type;
	struct lane *lane = record->lane;
	struct task *subject;

	if (!record->late) {
		if (lane->witness)
			count_ahead(division, record, -1);
		if (!lane->first_late && must_be_late(division, record))
			lane->first_late = record;
		record->late = lane->first_late;
	}

	subject = find_task(division, record->subject);
	if (record->late) {
		division->reached = max(division->reached, record->time);
		subject->born_late |= type == PERF_RECORD_FORK;
		subject->changed_late |= changes_task(type);
		subject->used_late = true;
		find_task(division, record->context)->used_late = true;
	} else if (type == PERF_RECORD_FORK) {
		/* Sorted by time, those were of an unknown task. */
		subject->changed_late = false;
		subject->used_late = false;
	}
}

static int compare_times(void *priv __maybe_unused, const struct list_head *a,
			 const struct list_head *b)
{
	return list_entry(a, struct held_record, by_time)->time >
	       list_entry(b, struct held_record, by_time)->time;
}

/* Set lane::first_late, going through the records as sorting by time would. */
int lanes__divide(struct list_head *lanes, struct step step)
{
	struct division division = { .step = step, .reached = step.low };
	struct held_record *record;
	struct hashmap_entry *entry;
	struct lane *lane;
	size_t bucket;

	INIT_LIST_HEAD(&division.records);
	hashmap__init(&division.tasks, hash_key, equal_keys, NULL);

	list_for_each_entry(lane, lanes, node)
		list_lane(&division, lane);
	list_sort(NULL, &division.records, compare_times);
	list_for_each_entry(record, &division.records, by_time)
		place_record(&division, record);

	hashmap__for_each_entry((&division.tasks), entry, bucket)
		free(entry->pvalue);
	hashmap__clear(&division.tasks);
	return division.err;
}
