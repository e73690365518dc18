// SPDX-License-Identifier: GPL-2.0
/*
 * From the TSC in a PEBS record to its event's clock
 *
 * A clock can only be asked for the present, and a record may have waited for
 * minutes. So keep readings of the TSC and the clocks from each moment at which
 * the clocks were set, resumed or changed their rate. A record lies on the line
 * between the reading before it and the next one, or the present.
 *
 * Only CLOCK_MONOTONIC and CLOCK_MONOTONIC_RAW are interpolated. The core derives
 * the others, so that a step is never spread out.
 */
#include <linux/math64.h>
#include <linux/notifier.h>
#include <linux/perf_clock.h>
#include <linux/pvclock_gtod.h>
#include <linux/sched/clock.h>
#include <linux/timekeeper_internal.h>

#include <asm/msr.h>
#include <asm/tsc.h>

#include "pebs_clock.h"

#define NR_READINGS	128
/* A reader leaves these alone, since they are the next to be overwritten. */
#define NR_SPARE	8
#define MAX_DRIFT_NS	500
#define RATE_SHIFT	32
#define MAX_TRIES	4
#define MAX_READ_CYCLES	2000

enum { MONO, RAW, NR_LINES };

struct reading {
	u64 tsc;
	u64 ns[NR_LINES];
};

/* The time from one reading to the next. */
struct span {
	/* What nr_readings was. */
	unsigned long generation;
	struct reading start, end;
	u64 rate[NR_LINES];
};

/* Written under the timekeeper's lock, and read from NMIs. */
static struct reading readings[NR_READINGS];
static unsigned long nr_readings;
/* The first one of this run. */
static unsigned long first_reading;
static u32 last_mult;

static DEFINE_PER_CPU(struct span, last_span);
static DEFINE_PER_CPU(bool, last_span_busy);

static struct reading *nth_reading(unsigned long n)
{
	return &readings[n % NR_READINGS];
}

/* An NMI or a hypervisor can come between the readings. Of a few tries, take the closest. */
static void read_clocks(struct reading *now)
{
	u64 least = U64_MAX;

	for (int i = 0; i < MAX_TRIES && least > MAX_READ_CYCLES; i++) {
		struct reading next = { .tsc = rdtsc_ordered() };
		u64 cycles;

		next.ns[MONO] = ktime_get_mono_fast_ns();
		next.ns[RAW] = ktime_get_raw_fast_ns();
		cycles = rdtsc_ordered() - next.tsc;
		if (cycles <= least) {
			least = cycles;
			*now = next;
		}
	}
}

/*
 * Whether the records of an event with use_clockid may wait in a batch. With the two
 * clocks and the fields that PEBS has long had, programs count on an interrupt for each.
 */
bool pebs_clock_may_batch(struct perf_event *event)
{
	const struct perf_event_attr *attr = &event->attr;

	return !check_tsc_unstable() &&
	       (attr->sample_type >= PERF_SAMPLE_MAX || attr->clock_records ||
		(attr->clockid != CLOCK_MONOTONIC && attr->clockid != CLOCK_MONOTONIC_RAW));
}

/* Whether something has to happen in perf_event_overflow(), which a batch bypasses. */
bool pebs_clock_handles_each(struct perf_event *event)
{
	return event->prog || event->attr.sigtrap || atomic_read(&event->event_limit);
}

/* Whether the line from @last would be off by too much within a second. */
static bool has_drifted(const struct timekeeper *tk, const struct reading *last)
{
	u32 change = abs_diff(tk->tkr_mono.mult, last_mult);

	return change && mul_u64_u32_div(tk->tkr_mono.base - last->ns[MONO] + 2 * NSEC_PER_SEC,
					 change, last_mult) > MAX_DRIFT_NS;
}

static int timekeeper_updated(struct notifier_block *nb, unsigned long was_set, void *data)
{
	const struct timekeeper *tk = data;
	struct reading *next = nth_reading(nr_readings);

	if (!was_set && !has_drifted(tk, nth_reading(nr_readings - 1)))
		return NOTIFY_DONE;

	read_clocks(next);
	last_mult = tk->tkr_mono.mult;
	/* Pairs with smp_load_acquire() in pebs_clock_save_time(). */
	smp_store_release(&nr_readings, nr_readings + 1);
	return NOTIFY_OK;
}

static struct notifier_block timekeeper_notifier = {
	.notifier_call = timekeeper_updated,
};

void pebs_clock_start(void)
{
	WRITE_ONCE(first_reading, nr_readings);
	/* This takes the first reading. */
	pvclock_gtod_register_notifier(&timekeeper_notifier);
}

void pebs_clock_stop(void)
{
	pvclock_gtod_unregister_notifier(&timekeeper_notifier);
}

/*
 * The NMI-safe clocks can step back, at a resume or a change of rate. Time then stands
 * still: a quotient that does not fit in 64 bits would be a divide error.
 */
static u64 rate_of(s64 ns, u64 cycles)
{
	if (ns < 0 || ns >> RATE_SHIFT >= cycles)
		return 0;

	return mul_u64_u64_div_u64(ns, BIT_ULL(RATE_SHIFT), cycles);
}

/* For a record from before all readings that are left, this is the oldest span. */
static void find_span(struct span *span, u64 tsc, unsigned long count)
{
	unsigned long left = min(count - READ_ONCE(first_reading), NR_READINGS - NR_SPARE);
	unsigned long n = count - 1;

	while (--left && (s64)(tsc - nth_reading(n)->tsc) < 0)
		n--;

	span->generation = count;
	span->start = *nth_reading(n);
	if (n == count - 1)
		read_clocks(&span->end);
	else
		span->end = *nth_reading(n + 1);

	for (int i = 0; i < NR_LINES; i++)
		span->rate[i] = rate_of(span->end.ns[i] - span->start.ns[i],
					span->end.tsc - span->start.tsc);
}

static u64 span_line(const struct span *span, int line, u64 tsc)
{
	u64 age = max_t(s64, span->end.tsc - tsc, 0);

	return span->end.ns[line] - mul_u64_u64_shr(age, span->rate[line], RATE_SHIFT);
}

static void span_save_time(const struct span *span, struct perf_sample_data *data,
			   struct perf_event *event, u64 tsc)
{
	u64 raw = span_line(span, RAW, tsc);

	if (event->attr.use_clockid)
		perf_sample_save_instant(data, event, span_line(span, MONO, tsc), raw);
	else /* The scheduler's clock, where that is not a function of the TSC alone. */
		data->time = local_clock() - (ktime_get_raw_fast_ns() - raw);
}

/* Date a sample that was taken when this CPU's TSC was @tsc. Preemption must be off. */
void pebs_clock_save_time(struct perf_sample_data *data, struct perf_event *event, u64 tsc)
{
	/* Pairs with smp_store_release() in timekeeper_updated(). */
	unsigned long count = smp_load_acquire(&nr_readings);
	struct span *span = this_cpu_ptr(&last_span), own;

	/* A PMI has interrupted a drain. */
	if (__this_cpu_read(last_span_busy)) {
		find_span(&own, tsc, count);
		span_save_time(&own, data, event, tsc);
		return;
	}

	__this_cpu_write(last_span_busy, true);
	barrier();
	if (span->generation != count || tsc - span->start.tsc >= span->end.tsc - span->start.tsc)
		find_span(span, tsc, count);
	span_save_time(span, data, event, tsc);
	barrier();
	__this_cpu_write(last_span_busy, false);
}
