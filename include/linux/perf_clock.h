/* SPDX-License-Identifier: GPL-2.0 */
/*
 * The offsets between the clocks, now and in the recent past
 */
#ifndef _LINUX_PERF_CLOCK_H
#define _LINUX_PERF_CLOCK_H

#include <linux/perf_event.h>
#include <linux/time.h>

/* In perf_sample_data::sample_flags: perf_sample_data::instant is set. */
#define PERF_SAMPLE_INSTANT	BIT_ULL(63)

/**
 * struct perf_clock_epoch - a time during which no clock has jumped
 * @start: CLOCK_MONOTONIC at its beginning
 * @real: CLOCK_REALTIME minus CLOCK_MONOTONIC
 * @boot: the same for CLOCK_BOOTTIME
 * @tai: the same for CLOCK_TAI
 */
struct perf_clock_epoch {
	u64 start;
	u64 real, boot, tai;
};

#define PERF_CLOCK_EPOCHS	128
/* A reader leaves the others alone, since they are the next to be overwritten. */
#define PERF_CLOCK_KNOWN_EPOCHS	120

extern struct perf_clock_epoch perf_clock_epochs[PERF_CLOCK_EPOCHS];
extern unsigned long perf_clock_last_epoch;

/* Epochs are numbered from 1. */
static inline unsigned long perf_clock_epoch_now(void)
{
	/* Pairs with smp_store_release() in timekeeper_updated(). */
	return smp_load_acquire(&perf_clock_last_epoch);
}

static inline const struct perf_clock_epoch *perf_clock_epoch(unsigned long nr)
{
	return &perf_clock_epochs[nr % PERF_CLOCK_EPOCHS];
}

/* What @clock read minus what CLOCK_MONOTONIC read. Not for CLOCK_MONOTONIC_RAW. */
static inline u64 perf_clock_offset(const struct perf_clock_epoch *epoch, clockid_t clock)
{
	switch (clock) {
	case CLOCK_REALTIME:
		return epoch->real;
	case CLOCK_BOOTTIME:
		return epoch->boot;
	case CLOCK_TAI:
		return epoch->tai;
	default:
		return 0;
	}
}

void perf_clock_follow(void);
unsigned long perf_clock_epoch_at(u64 mono);
void perf_sample_save_instant(struct perf_sample_data *data, struct perf_event *event,
			      u64 mono, u64 raw);

#endif /* _LINUX_PERF_CLOCK_H */
