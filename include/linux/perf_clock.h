/* SPDX-License-Identifier: GPL-2.0 */
/*
 * The history of the clocks, by which samples are dated
 */
#ifndef _LINUX_PERF_CLOCK_H
#define _LINUX_PERF_CLOCK_H

#include <linux/math64.h>
#include <linux/minmax.h>
#include <linux/perf_event.h>
#include <linux/time.h>

/* In perf_sample_data::sample_flags: perf_sample_data::instant is set. */
#define PERF_SAMPLE_INSTANT	BIT_ULL(63)

/**
 * struct perf_clock_point - readings of one instant
 * @count: get_cycles()
 * @mono: CLOCK_MONOTONIC
 * @raw: CLOCK_MONOTONIC_RAW
 */
struct perf_clock_point {
	u64 count, mono, raw;
};

/**
 * struct perf_clock_entry - the clocks, from when one jumped or changed its rate
 * @at: that instant
 * @epoch: the number of the entry that the last jump made
 * @start: CLOCK_MONOTONIC at that jump
 * @real: CLOCK_REALTIME minus CLOCK_MONOTONIC
 * @boot: the same for CLOCK_BOOTTIME
 * @tai: the same for CLOCK_TAI
 */
struct perf_clock_entry {
	struct perf_clock_point at;
	unsigned long epoch;
	u64 start;
	u64 real, boot, tai;
};

#define PERF_CLOCK_ENTRIES	128
/* A reader leaves the others alone, since they are the next to be overwritten. */
#define PERF_CLOCK_KNOWN	120

extern struct perf_clock_entry perf_clock_history[PERF_CLOCK_ENTRIES];
extern unsigned long perf_clock_entries;

/* Entries are numbered from 1. */
static inline unsigned long perf_clock_latest(void)
{
	/* Pairs with smp_store_release() in timekeeper_updated(): no entry is half written. */
	return smp_load_acquire(&perf_clock_entries);
}

static inline const struct perf_clock_entry *perf_clock_entry(unsigned long nr)
{
	return &perf_clock_history[nr % PERF_CLOCK_ENTRIES];
}

/* What @clock read minus what CLOCK_MONOTONIC read. Not for CLOCK_MONOTONIC_RAW. */
static inline u64 perf_clock_offset(const struct perf_clock_entry *entry, clockid_t clock)
{
	switch (clock) {
	case CLOCK_REALTIME:
		return entry->real;
	case CLOCK_BOOTTIME:
		return entry->boot;
	case CLOCK_TAI:
		return entry->tai;
	default:
		return 0;
	}
}

/*
 * Nanoseconds for each 2^32 counts. The NMI-safe clocks can step back, at a resume or a
 * change of rate. Time then stands still: a quotient beyond 64 bits would be a divide error.
 */
static inline u64 perf_clock_rate(s64 ns, u64 counts)
{
	return ns < 0 || ns >> 32 >= counts ? 0 : mul_u64_u64_div_u64(ns, BIT_ULL(32), counts);
}

/* What a clock read @age counts before it read @ns. It cannot be asked for the future. */
static inline u64 perf_clock_before(u64 ns, u64 rate, s64 age)
{
	return unlikely(age < 0) ? ns : ns - mul_u64_u64_shr(age, rate, 32);
}

void perf_clock_follow(void);
const struct perf_clock_entry *perf_clock_entry_at(u64 mono);
void perf_sample_save_instant(struct perf_sample_data *data, struct perf_event *event, u64 count);

#endif /* _LINUX_PERF_CLOCK_H */
