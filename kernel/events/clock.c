// SPDX-License-Identifier: GPL-2.0
/*
 * The offsets between the clocks, now and in the recent past
 *
 * A wall clock can only be asked for the present, and hardware may have held a
 * sample since before the clock was set. Its driver can work out the sample's
 * CLOCK_MONOTONIC, which never jumps. The other clocks follow from the offsets
 * that they had then.
 */
#include <linux/notifier.h>
#include <linux/once.h>
#include <linux/perf_clock.h>
#include <linux/pvclock_gtod.h>
#include <linux/timekeeper_internal.h>

/* Written under the timekeeper's lock, and read from NMIs. */
struct perf_clock_epoch perf_clock_epochs[PERF_CLOCK_EPOCHS];
unsigned long perf_clock_last_epoch __read_mostly;

static u64 mono_of_update(const struct timekeeper *tk, const struct perf_clock_epoch *last)
{
	/* On resume the NMI-safe clock has no clocksource yet, but @tk is of this instant. */
	if (last->boot != tk->offs_boot)
		return tk->tkr_mono.base + (tk->tkr_mono.xtime_nsec >> tk->tkr_mono.shift);

	return ktime_get_mono_fast_ns();
}

/* This runs before the NMI-safe clocks see the update. */
static int timekeeper_updated(struct notifier_block *nb, unsigned long was_set, void *data)
{
	unsigned long nr = perf_clock_last_epoch;
	const struct perf_clock_epoch *last = perf_clock_epoch(nr);
	const struct timekeeper *tk = data;

	if (nr && last->real == tk->offs_real && last->boot == tk->offs_boot &&
	    last->tai == tk->offs_tai)
		return NOTIFY_DONE;

	perf_clock_epochs[(nr + 1) % PERF_CLOCK_EPOCHS] = (struct perf_clock_epoch){
		.start	= nr ? mono_of_update(tk, last) : 0,
		.real	= tk->offs_real,
		.boot	= tk->offs_boot,
		.tai	= tk->offs_tai,
	};
	/* Pairs with smp_load_acquire() in perf_clock_epoch_now(). */
	smp_store_release(&perf_clock_last_epoch, nr + 1);
	return NOTIFY_OK;
}

static struct notifier_block timekeeper_notifier = {
	.notifier_call = timekeeper_updated,
};

/**
 * perf_clock_follow - begin the first epoch, unless that has been done
 *
 * The core calls this for each event that names a clock.
 */
void perf_clock_follow(void)
{
	/* Registering calls the notifier. */
	DO_ONCE_SLEEPABLE(pvclock_gtod_register_notifier, &timekeeper_notifier);
}

/**
 * perf_clock_epoch_at - find the epoch of an instant
 * @mono: CLOCK_MONOTONIC at that instant
 *
 * Context: Any, including NMI.
 * Return: Its number, or that of the oldest one that is still known.
 */
unsigned long perf_clock_epoch_at(u64 mono)
{
	unsigned long nr = perf_clock_epoch_now();
	int left = PERF_CLOCK_KNOWN_EPOCHS;

	/* The first epoch starts at 0. */
	while (mono < perf_clock_epoch(nr)->start && --left)
		nr--;

	return nr;
}

/**
 * perf_sample_save_instant - date a sample that hardware has held
 * @data: the sample
 * @event: its event, which has use_clockid
 * @mono: CLOCK_MONOTONIC when the sample was taken
 * @raw: CLOCK_MONOTONIC_RAW then
 *
 * Context: Any, including NMI.
 */
void perf_sample_save_instant(struct perf_sample_data *data, struct perf_event *event,
			      u64 mono, u64 raw)
{
	clockid_t clock = event->attr.clockid;

	if (clock == CLOCK_MONOTONIC_RAW)
		data->time = raw;
	else
		data->time = mono + perf_clock_offset(perf_clock_epoch(perf_clock_epoch_at(mono)),
						      clock);

	data->instant.mono = mono;
	data->instant.raw = raw;
	data->sample_flags |= PERF_SAMPLE_TIME | PERF_SAMPLE_INSTANT;
}
