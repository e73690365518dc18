// SPDX-License-Identifier: GPL-2.0
/*
 * The history of the clocks, by which samples are dated
 *
 * A clock can only be asked for the present, and hardware may have held a sample
 * for minutes, with a reading of the cycle counter. So keep readings of that and
 * of the clocks from each moment at which they were set, resumed or changed their
 * rate. A sample lies on the line between the entry before it and the next one,
 * or the present.
 *
 * Only CLOCK_MONOTONIC and CLOCK_MONOTONIC_RAW are interpolated. The others follow
 * from the offsets that they had then, so that a step is never spread out.
 */
#include <linux/notifier.h>
#include <linux/once.h>
#include <linux/perf_clock.h>
#include <linux/pvclock_gtod.h>
#include <linux/sched/clock.h>
#include <linux/timekeeper_internal.h>
#include <linux/timex.h>

#define MAX_DRIFT_NS	500
/* Attempts at reading the counter and the clocks within MAX_READ_NS. */
#define MAX_TRIES	4
#define MAX_READ_NS	1000

/* Written under the timekeeper's lock, and read from NMIs. */
struct perf_clock_entry perf_clock_history[PERF_CLOCK_ENTRIES];
unsigned long perf_clock_entries __read_mostly;
static u32 last_mult;

/* The time from one entry to the next. */
struct span {
	/* What perf_clock_entries was. */
	unsigned long generation;
	u64 counts;
	struct perf_clock_point end;
	u64 mono_rate, raw_rate;
	/* The default clock minus CLOCK_MONOTONIC_RAW */
	u64 local;
};

static DEFINE_PER_CPU(struct span, last_span);
static DEFINE_PER_CPU(bool, last_span_busy);

/*
 * An NMI or a hypervisor can come between the readings. Of a few tries, take the closest.
 * @local, unless NULL, gets the default clock.
 */
static void read_clocks(struct perf_clock_point *now, u64 *local)
{
	u64 least = U64_MAX;

	for (int i = 0; i < MAX_TRIES && least > MAX_READ_NS; i++) {
		u64 before = ktime_get_raw_fast_ns(), gap;
		u64 sched = local ? local_clock() : 0;
		u64 count = get_cycles();
		u64 mono = ktime_get_mono_fast_ns();

		gap = ktime_get_raw_fast_ns() - before;
		if (gap > least)
			continue;

		least = gap;
		*now = (struct perf_clock_point){ count, mono, before + gap / 2 };
		if (local)
			*local = sched;
	}
}

static u64 base_of(const struct tk_read_base *tkr)
{
	return tkr->base + (tkr->xtime_nsec >> tkr->shift);
}

/* Whether the line from @last would be off by too much within a second. */
static bool has_drifted(const struct timekeeper *tk, const struct perf_clock_entry *last)
{
	u32 change = abs_diff(tk->tkr_mono.mult, last_mult);

	return change && mul_u64_u32_div(tk->tkr_mono.base - last->at.mono + 2 * NSEC_PER_SEC,
					 change, last_mult) > MAX_DRIFT_NS;
}

/* This runs before the NMI-safe clocks see the update. */
static int timekeeper_updated(struct notifier_block *nb, unsigned long was_set, void *data)
{
	unsigned long nr = perf_clock_entries;
	const struct perf_clock_entry *last = perf_clock_entry(nr);
	struct perf_clock_entry *next = &perf_clock_history[(nr + 1) % PERF_CLOCK_ENTRIES];
	const struct timekeeper *tk = data;
	bool has_jumped = !nr || last->real != tk->offs_real || last->boot != tk->offs_boot ||
			  last->tai != tk->offs_tai;

	if (!has_jumped && !was_set && !has_drifted(tk, last))
		return NOTIFY_DONE;

	*next = *last;
	/* On resume the NMI-safe clocks have no clocksource yet, but @tk is of this instant. */
	if (nr && last->boot != tk->offs_boot)
		next->at = (struct perf_clock_point){
			get_cycles(), base_of(&tk->tkr_mono), base_of(&tk->tkr_raw)
		};
	else
		read_clocks(&next->at, NULL);

	if (has_jumped) {
		next->epoch = nr + 1;
		next->start = nr ? next->at.mono : 0;
		next->real = tk->offs_real;
		next->boot = tk->offs_boot;
		next->tai = tk->offs_tai;
	}

	last_mult = tk->tkr_mono.mult;
	/* Pairs with smp_load_acquire() in perf_clock_latest(): no entry is half written. */
	smp_store_release(&perf_clock_entries, nr + 1);
	return NOTIFY_OK;
}

static struct notifier_block timekeeper_notifier = {
	.notifier_call = timekeeper_updated,
};

/**
 * perf_clock_follow - begin the history, unless that has been done
 *
 * The core calls this for each event that names a clock, and a driver before it
 * uses perf_sample_save_instant().
 *
 * Context: May sleep.
 */
void perf_clock_follow(void)
{
	/* Registering calls the notifier. */
	DO_ONCE_SLEEPABLE(pvclock_gtod_register_notifier, &timekeeper_notifier);
}

/**
 * perf_clock_entry_at - find the offsets of an instant
 * @mono: CLOCK_MONOTONIC at that instant
 *
 * Context: Any, including NMI.
 * Return: An entry of its epoch, or else the oldest one that is still known.
 */
const struct perf_clock_entry *perf_clock_entry_at(u64 mono)
{
	unsigned long nr = perf_clock_latest();
	int left = PERF_CLOCK_KNOWN;

	/* The first epoch starts at 0. */
	while (mono < perf_clock_entry(nr)->start && --left)
		nr--;

	return perf_clock_entry(nr);
}

/* For a count from before all entries that are left, this is the oldest span. */
static void find_span(struct span *span, u64 count)
{
	unsigned long latest = perf_clock_latest();
	unsigned long left = min(latest, PERF_CLOCK_KNOWN), nr = latest;
	const struct perf_clock_point *start;

	while (--left && (s64)(count - perf_clock_entry(nr)->at.count) < 0)
		nr--;

	read_clocks(&span->end, &span->local);
	span->local -= span->end.raw;
	if (nr != latest)
		span->end = perf_clock_entry(nr + 1)->at;

	start = &perf_clock_entry(nr)->at;
	span->generation = latest;
	span->counts = span->end.count - start->count;
	span->mono_rate = perf_clock_rate(span->end.mono - start->mono, span->counts);
	span->raw_rate = perf_clock_rate(span->end.raw - start->raw, span->counts);
}

static __always_inline void save_instant(struct perf_sample_data *data, struct perf_event *event,
					 u64 count, const struct span *span, bool is_nested)
{
	u64 raw = perf_clock_before(span->end.raw, span->raw_rate, span->end.count - count);
	u64 mono = perf_clock_before(span->end.mono, span->mono_rate, span->end.count - count);

	data->time = raw + span->local;
	barrier();
	__this_cpu_write(last_span_busy, is_nested);

	data->sample_flags |= PERF_SAMPLE_TIME;
	if (!event->attr.use_clockid)
		return;

	if (event->attr.clockid == CLOCK_MONOTONIC_RAW)
		data->time = raw;
	else
		data->time = mono + perf_clock_offset(perf_clock_entry_at(mono),
						      event->attr.clockid);
	data->instant.mono = mono;
	data->instant.raw = raw;
	data->sample_flags |= PERF_SAMPLE_INSTANT;
}

/* An NMI has interrupted another sample, which may be changing last_span. */
static noinline void save_nested_instant(struct perf_sample_data *data, struct perf_event *event,
					 u64 count)
{
	struct span span;

	find_span(&span, count);
	save_instant(data, event, count, &span, true);
}

static noinline void save_instant_of_new_span(struct perf_sample_data *data,
					      struct perf_event *event, u64 count)
{
	struct span *span = this_cpu_ptr(&last_span);

	find_span(span, count);
	save_instant(data, event, count, span, false);
}

/**
 * perf_sample_save_instant - date a sample that hardware has held
 * @data: the sample
 * @event: its event
 * @count: what get_cycles() was when it was taken. That has to be the same on all CPUs.
 *
 * Context: Any with preemption off, including NMI.
 */
void perf_sample_save_instant(struct perf_sample_data *data, struct perf_event *event, u64 count)
{
	struct span *span = this_cpu_ptr(&last_span);

	if (unlikely(__this_cpu_read(last_span_busy)))
		return save_nested_instant(data, event, count);

	__this_cpu_write(last_span_busy, true);
	barrier();
	if (unlikely(span->generation != perf_clock_latest() ||
		     span->end.count - count >= span->counts))
		return save_instant_of_new_span(data, event, count);

	save_instant(data, event, count, span, false);
}
