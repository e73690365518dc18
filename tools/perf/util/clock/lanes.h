/* SPDX-License-Identifier: GPL-2.0 */
/* The records that steps.c holds, in a lane for each ring buffer. */
#ifndef __PERF_CLOCK_LANES_H
#define __PERF_CLOCK_LANES_H

#include <stdbool.h>
#include <stdint.h>
#include <sys/types.h>
#include <linux/compiler.h>
#include <linux/list.h>
#include <linux/perf_event.h>
#include <linux/types.h>

union perf_event;
struct perf_sample_id;

/* Above this, a timestamp is a marker (off-CPU samples) or garbage. */
#define MAX_TIME	((u64)INT64_MAX)

struct held_record {
	struct list_head node;
	/* In the list that lanes__divide() goes through. */
	struct list_head by_time;
	struct lane *lane;
	union perf_event *event;
	u64 time;
	u64 file_offset;
	const char *file_path;
	/* The task that it is about, and that whose state it uses. */
	pid_t subject, context;
	unsigned int round;
	bool late;
	/* Holds the event if the reader's memory will not last. */
	u64 copy[];
};

/* Consecutive records of a lane between which time does not go back. */
struct run {
	struct list_head node;
	struct list_head records;
	u64 high;
};

struct lane {
	/* In clock_steps::busy while it has runs. */
	struct list_head node;
	struct list_head runs;
	/* The latest time since time last went back, and the kind of record that had it. */
	u64 high;
	const struct perf_sample_id *high_sid;
	u32 high_type;
	/* For a single record whose buffer is not known. */
	bool anonymous;
	/* For the step at hand. The early part ends before @first_late, or with the first run. */
	bool deferred, witness;
	struct held_record *first_late;
};

/* Time went back from @high to @low. */
struct step {
	u64 low, high;
};

static inline size_t hash_key(long key, void *ctx __maybe_unused)
{
	return key;
}

static inline bool equal_keys(long a, long b, void *ctx __maybe_unused)
{
	return a == b;
}

static inline bool changes_task(u32 type)
{
	return type == PERF_RECORD_FORK || type == PERF_RECORD_COMM ||
	       type == PERF_RECORD_MMAP || type == PERF_RECORD_MMAP2;
}

static inline struct run *first_run(struct lane *lane)
{
	return list_first_entry(&lane->runs, struct run, node);
}

static inline struct run *next_run(struct run *run)
{
	return list_next_entry(run, node);
}

static inline struct held_record *first_record(struct run *run)
{
	return list_first_entry(&run->records, struct held_record, node);
}

bool lanes__find_step(struct list_head *lanes, struct step *step);
int lanes__divide(struct list_head *lanes, struct step step);

#endif /* __PERF_CLOCK_LANES_H */
