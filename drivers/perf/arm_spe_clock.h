/* SPDX-License-Identifier: GPL-2.0-only */
/*
 * Arm SPE: from a record's timestamp to an event's clock
 *
 * Records carry the generic timer's count, while a perf clock can only be asked
 * for the present. So both are read when the buffer is armed and again when it
 * is drained, and each record is placed on the line between these two points.
 * That follows NTP's slewing, and works for every clock that does not jump.
 */
#ifndef _ARM_SPE_CLOCK_H
#define _ARM_SPE_CLOCK_H

#include <linux/math64.h>
#include <linux/minmax.h>
#include <linux/types.h>

#define ARM_SPE_CLOCK_SHIFT	32

struct arm_spe_instant {
	u64 count;
	u64 ns;
};

struct arm_spe_clock {
	struct arm_spe_instant end;
	u64 counts;
	u64 mult;
};

static inline void arm_spe_clock_init(struct arm_spe_clock *clock, struct arm_spe_instant start,
				      struct arm_spe_instant end)
{
	u64 counts = max_t(u64, end.count - start.count, 1);
	u64 ns = max_t(s64, end.ns - start.ns, 0);

	clock->end = end;
	clock->counts = counts;
	clock->mult = mul_u64_u64_div_u64(ns, 1ULL << ARM_SPE_CLOCK_SHIFT, counts);
}

/* A count from outside the interval is moved to its nearer end. */
static inline u64 arm_spe_clock_ns(const struct arm_spe_clock *clock, u64 count)
{
	u64 age = clamp_t(s64, clock->end.count - count, 0, clock->counts);

	return clock->end.ns - mul_u64_u64_shr(age, clock->mult, ARM_SPE_CLOCK_SHIFT);
}

#endif /* _ARM_SPE_CLOCK_H */
