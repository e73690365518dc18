/* SPDX-License-Identifier: GPL-2.0 */
#ifndef __PERF_SIMD_TALLY_H
#define __PERF_SIMD_TALLY_H

#include <linux/perf_event.h>
#include <linux/types.h>

struct perf_sample;

/* Elements of up to 8, 16, 32, 64 and 80 bits. */
#define NR_PRECISIONS	5

/**
 * struct simd_work - operations of one kind; each sample counts for its period
 * @samples: How many have any.
 * @all: Active lanes, twice if fused. A lane that may have been masked off counts.
 * @squares: The sum of the squares of what each sample has added to @all.
 * @packed: Those of @all in instructions with lanes side by side.
 * @unsure_packed: How much of @packed may have been masked off.
 * @unsure_serial: Likewise for the rest.
 */
struct simd_work {
	u64 samples;
	double all, squares, packed, unsure_packed, unsure_serial;
};

/* The sums over some samples that have PERF_SAMPLE_SIMD_OP. */
struct simd_tally {
	u64 samples, unknown;
	double period;
	struct simd_work fp[NR_PRECISIONS], integer;
	/* Instructions that use no vector or floating-point register. */
	double plain;
	/* Of vector instructions, and how much of @active may have been masked off. */
	double lanes, active, unsure_active;
	union perf_simd_flags widest;
};

extern const unsigned int simd_precisions[NR_PRECISIONS];

void simd_tally__add(struct simd_tally *tally, const struct perf_sample *sample);
void simd_tally__merge(struct simd_tally *tally, const struct simd_tally *other);
struct simd_work simd_tally__fp(const struct simd_tally *tally);

/* These return NAN if there is nothing to tell, or masks could change it by over 1%. */
double simd_tally__lane_use(const struct simd_tally *tally);
double simd_work__packed(const struct simd_work *work, double scalar);
double simd_work__count(const struct simd_work *work);

double simd_work__error(const struct simd_work *work, u64 samples);

#endif /* __PERF_SIMD_TALLY_H */
