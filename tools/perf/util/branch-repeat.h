/* SPDX-License-Identifier: GPL-2.0 */
#ifndef __PERF_BRANCH_REPEAT_H
#define __PERF_BRANCH_REPEAT_H

#include <stdbool.h>
#include "branch.h"

static inline bool branch_entry__follows_itself(const struct branch_entry *entry)
{
	return entry[0].from == entry[1].from && entry[0].to == entry[1].to;
}

/*
 * The index of the newest entry that ends a basic block, in a stack of all
 * taken branches.
 *
 * An LBR that freezes while it records a branch, as Skylake's does in about a
 * quarter of the samples, leaves that branch's cycles with the addresses of
 * the one before. Taken at face value, that is one block over a whole loop.
 * A loop of one block looks the same, but shows in older entries too.
 */
static inline int perf_sample__newest_block(struct perf_sample *sample)
{
	const struct branch_entry *entries = perf_sample__branch_entries(sample);
	u64 nr = sample->branch_stack->nr;

	if (nr < 2 || !branch_entry__follows_itself(entries))
		return 0;

	for (u64 i = 1; i + 1 < nr; i++) {
		if (entries[i].from == entries->from && branch_entry__follows_itself(&entries[i]))
			return 0;
	}

	return 1;
}

#endif /* __PERF_BRANCH_REPEAT_H */
