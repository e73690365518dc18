// SPDX-License-Identifier: GPL-2.0
/*
 * The rate of reference cycles. Intel counts at the TSC's rate, and AMD at the
 * P0 frequency, at which its TSC runs too. But a guest's TSC may be scaled, by a
 * factor that the guest is not told and that changes when it migrates.
 */
#include <linux/cleanup.h>
#include <linux/jiffies.h>
#include <linux/math64.h>
#include <linux/mutex.h>
#include <linux/perf_event.h>
#include <linux/preempt.h>
#include <linux/sched.h>
#include <linux/units.h>

#include <asm/tsc.h>

#include "perf_event.h"
#include "ref_cycles.h"

/* Ratios of the counter's rate to the TSC's are in millionths. */
#define UNSCALED	MEGA
/* Less is taken for the time that a host spends on its own interrupts. */
#define LEAST_SCALING	(UNSCALED / 100)
#define PRECISION	(UNSCALED / 400)

#define ROUNDS		16
/* An interrupt takes less than this part of a round, and another task of the host more. */
#define MAX_GAP_SHARE	50
#define LIFETIME	(10 * HZ)

/* Spin for a round: a millisecond, or until another task is due. Returns the TSC's ticks. */
static u64 spin(u64 *longest_gap)
{
	u64 start = rdtsc_ordered(), now = start, before;

	*longest_gap = 0;
	do {
		before = now;
		now = rdtsc_ordered();
		*longest_gap = max(*longest_gap, now - before);
	} while (now - start < tsc_khz && !need_resched());

	return now - start;
}

/*
 * The counter stands still while the task or the vCPU does. A scheduler's slices can be
 * shorter than a round and all alike, so such rounds would agree on a ratio that is too low.
 */
static bool bound_ratio(struct perf_event *event, u64 *low, u64 *high)
{
	u64 outer, inner, gap, start, end, enabled, running;

	guard(preempt)();
	outer = rdtsc_ordered();
	if (perf_event_read_local(event, &start, NULL, NULL))
		return false;
	inner = spin(&gap);
	if (perf_event_read_local(event, &end, &enabled, &running))
		return false;
	outer = rdtsc_ordered() - outer;

	*low = div64_u64((end - start) * UNSCALED, outer ?: 1);
	*high = div64_u64((end - start) * UNSCALED, inner ?: 1);

	/* It is no use either if it has had to take turns with others. */
	return gap * MAX_GAP_SHARE < inner && running == enabled;
}

/* Returns 0 unless the two least disturbed rounds agree. */
static u64 measure_ratio(struct perf_event *event)
{
	u64 best = 0, second = 0, low, high;

	for (int i = 0; i < ROUNDS; i++) {
		cond_resched();
		if (!bound_ratio(event, &low, &high) || high - low > 2 * PRECISION)
			continue;
		if (low <= UNSCALED + LEAST_SCALING && high >= UNSCALED - LEAST_SCALING)
			return UNSCALED;

		second = max(second, min(best, (low + high) / 2));
		best = max(best, (low + high) / 2);
	}
	return best - second <= PRECISION ? best : 0;
}

static u64 guest_ratio(void)
{
	struct perf_event_attr attr = {
		.type	= PERF_TYPE_HARDWARE,
		.size	= sizeof(attr),
		.config	= PERF_COUNT_HW_REF_CPU_CYCLES,
	};
	static unsigned long measured;
	static u64 ratio = UNSCALED;
	static DEFINE_MUTEX(lock);
	struct perf_event *event;

	guard(mutex)(&lock);
	if (measured && jiffies - measured < LIFETIME)
		return ratio;

	measured = jiffies;
	event = perf_event_create_kernel_counter(&attr, -1, current, NULL, NULL);
	if (!IS_ERR(event)) {
		ratio = measure_ratio(event) ?: ratio;
		perf_event_release_kernel(event);
	}
	return ratio;
}

/* May sleep. tsc_khz is refined after the PMU registers, so don't cache it. */
u64 x86_ref_cycles_hz(void)
{
	u64 hz = (u64)tsc_khz * HZ_PER_KHZ;

	/* No hypervisor offers a hybrid PMU. */
	if (!cpu_feature_enabled(X86_FEATURE_HYPERVISOR) || is_hybrid())
		return hz;

	return mul_u64_u64_div_u64(hz, guest_ratio(), UNSCALED);
}
