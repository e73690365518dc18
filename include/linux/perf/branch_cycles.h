/* SPDX-License-Identifier: GPL-2.0 */
/*
 * Cycle counts in branch stacks that software has filtered.
 *
 * Hardware gives each record the cycles since the record before it. Removing
 * a record therefore takes cycles from the next newer one that is kept:
 *
 *               newest                                oldest
 *   hardware    A:10    x:20    y:30    B:40    z:50    C:60
 *   filtered    A:10                    B:40            C:60
 *   summed      A:60                    B:90            C:0
 *                       `- gap 1 -'             gap 2
 *
 * A driver's filter notes what it removes in a struct perf_branch_gaps and
 * leaves the entries' cycles alone, as other events may share them.
 * perf_branch_cycles_sum() then derives the stack of an event that has
 * PERF_SAMPLE_BRANCH_CYCLES_SUM. All of this is safe in NMI context.
 */
#ifndef _LINUX_PERF_BRANCH_CYCLES_H
#define _LINUX_PERF_BRANCH_CYCLES_H

#include <linux/bits.h>
#include <linux/limits.h>
#include <linux/minmax.h>
#include <linux/perf_event.h>
#include <linux/sysfs.h>

#define PERF_BRANCH_CYCLES_UNKNOWN	0
#define PERF_BRANCH_CYCLES_MAX		U16_MAX

/* The deepest hardware stack whose gaps can be tracked. */
#define PERF_BRANCH_GAPS_MAX		64

/**
 * struct perf_branch_gaps - the runs of entries removed from a branch stack
 * @present: bit n is set if entries were removed right after n had been kept
 * @hidden: bit n is set if kept entry n has time at a level that is left out
 * @cycles: the total of each run; stale where @present is clear
 */
struct perf_branch_gaps {
	u64	present;
	u64	hidden;
	u16	cycles[PERF_BRANCH_GAPS_MAX];
};

static inline u16 perf_branch_cycles_add(u16 a, u16 b)
{
	if (a == PERF_BRANCH_CYCLES_UNKNOWN || b == PERF_BRANCH_CYCLES_UNKNOWN)
		return PERF_BRANCH_CYCLES_UNKNOWN;

	return min_t(u32, a + b, PERF_BRANCH_CYCLES_MAX);
}

static inline void perf_branch_gaps_init(struct perf_branch_gaps *gaps)
{
	gaps->present = 0;
	gaps->hidden = 0;
}

/**
 * perf_branch_gaps_add - note an entry that the filter removes
 * @gaps: the gaps of the stack, which is filtered from newest to oldest
 * @nr_kept: how many newer entries were kept, below PERF_BRANCH_GAPS_MAX
 * @entry: the entry
 * @for_privilege: it starts or ends at a level that the event leaves out
 *
 * The time spent at such a level is neither part of the event's code nor its
 * to know, so @for_privilege makes the whole gap unknown.
 */
static inline void perf_branch_gaps_add(struct perf_branch_gaps *gaps,
					unsigned int nr_kept,
					const struct perf_branch_entry *entry,
					bool for_privilege)
{
	u16 cycles = for_privilege ? PERF_BRANCH_CYCLES_UNKNOWN : entry->cycles;

	if (gaps->present & BIT_ULL(nr_kept))
		cycles = perf_branch_cycles_add(cycles, gaps->cycles[nr_kept]);

	gaps->cycles[nr_kept] = cycles;
	gaps->present |= BIT_ULL(nr_kept);
}

/**
 * perf_branch_gaps_keep - note an entry that the filter keeps
 * @gaps: the gaps of the stack, which is filtered from newest to oldest
 * @nr_kept: how many newer entries were kept, below PERF_BRANCH_GAPS_MAX
 * @from_hidden: it starts at a level that the event leaves out
 * @to_hidden: it ends at such a level
 *
 * The time before the branch is this entry's, and that after it the newer one's.
 */
static inline void perf_branch_gaps_keep(struct perf_branch_gaps *gaps,
					 unsigned int nr_kept,
					 bool from_hidden, bool to_hidden)
{
	if (from_hidden)
		gaps->hidden |= BIT_ULL(nr_kept);
	if (to_hidden)
		gaps->hidden |= BIT_ULL(nr_kept) >> 1;
}

void perf_branch_cycles_sum(struct perf_branch_stack *dst,
			    const struct perf_branch_stack *src,
			    const struct perf_branch_gaps *gaps);
void perf_branch_cycles_forget_repeat(struct perf_branch_stack *stack,
				      const struct perf_branch_gaps *gaps);

/* For pmu::attr_update: caps/branch_cycles, given PERF_PMU_CAP_BRANCH_CYCLES. */
extern const struct attribute_group perf_branch_cycles_caps_group;

#endif /* _LINUX_PERF_BRANCH_CYCLES_H */
