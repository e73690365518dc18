/* SPDX-License-Identifier: GPL-2.0-only */
/*
 * Arm SPE: from a frequency to an interval
 *
 * The core's estimate takes the time between two calls for the time between two
 * samples, which is not so for a batch. Here the operations that the records
 * stand for are summed until they say enough, and the interval is then set anew.
 */
#ifndef _ARM_SPE_FREQ_H
#define _ARM_SPE_FREQ_H

#include <linux/align.h>
#include <linux/limits.h>
#include <linux/math64.h>
#include <linux/minmax.h>
#include <linux/time64.h>

/* An estimate takes this many records, or the time in which they were due. */
#define ARM_SPE_FREQ_RECORDS	16U

#define ARM_SPE_INTERVAL_UNIT	256

/* The nearest interval that the hardware has, and recommends. */
static inline u64 arm_spe_freq_round(u64 period, u64 least)
{
	period = clamp_t(u64, period, least, U32_MAX - ARM_SPE_INTERVAL_UNIT);

	return ALIGN_DOWN(period + ARM_SPE_INTERVAL_UNIT / 2, ARM_SPE_INTERVAL_UNIT);
}

/* An operation each nanosecond is within a factor of ten or so of any core. */
static inline u64 arm_spe_freq_first_period(u64 freq, u64 least)
{
	return arm_spe_freq_round(div64_u64(NSEC_PER_SEC, freq), least);
}

/**
 * arm_spe_freq_period - estimate the interval that gives a frequency
 * @freq: the samples wanted in a second
 * @period: the present interval
 * @least: the shortest that may be used
 * @ops: the sum of the periods of the records since the last estimate
 * @ns: how long the event has run since then
 *
 * The interval grows at once, which avoids throttling. It shrinks by half at
 * most, since a pause says little of the work that follows it.
 *
 * Return: The new interval, or 0 if it is too early to tell.
 */
static inline u64 arm_spe_freq_period(u64 freq, u64 period, u64 least, u64 ops, u64 ns)
{
	u64 gap = div64_u64(NSEC_PER_SEC, freq);

	if (!ops || !ns || (ops < ARM_SPE_FREQ_RECORDS * period && ns < ARM_SPE_FREQ_RECORDS * gap))
		return 0;

	return arm_spe_freq_round(max(mul_u64_u64_div_u64(ops, gap, ns), period / 2), least);
}

#endif /* _ARM_SPE_FREQ_H */
