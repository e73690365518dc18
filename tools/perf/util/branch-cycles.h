/* SPDX-License-Identifier: GPL-2.0 */
#ifndef __PERF_BRANCH_CYCLES_H
#define __PERF_BRANCH_CYCLES_H

#include <stdbool.h>
#include <linux/types.h>

/* In a branch entry, 0 cycles means "unknown", and this "that many or more". */
#define BRANCH_CYCLES_SATURATED	0xffffU

/*
 * A few saturated counts among measured ones are outliers, such as interrupts,
 * and are left out. Where they are the rule, the code really is that slow, and
 * all that can be shown for it is a lower bound.
 */
static inline bool branch_cycles__lower_bound(u64 nr_measured, u64 nr_saturated)
{
	return nr_saturated && nr_saturated >= nr_measured;
}

struct branch_cycles {
	u64 sum;
	u64 nr_measured;
	u64 nr_saturated;
};

static inline void branch_cycles__add(struct branch_cycles *bc, unsigned int cycles)
{
	if (cycles == BRANCH_CYCLES_SATURATED) {
		bc->nr_saturated++;
	} else if (cycles) {
		bc->nr_measured++;
		bc->sum += cycles;
	}
}

/* The average, or 0 if there is no count at all. */
static inline u64 branch_cycles__avg(const struct branch_cycles *bc)
{
	if (branch_cycles__lower_bound(bc->nr_measured, bc->nr_saturated))
		return BRANCH_CYCLES_SATURATED;

	return bc->nr_measured ? bc->sum / bc->nr_measured : 0;
}

#endif /* __PERF_BRANCH_CYCLES_H */
