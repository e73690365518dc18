/* SPDX-License-Identifier: GPL-2.0 */
/*
 * Writing a branch entry as three words. Compilers set its bit fields one by one, in memory.
 */
#ifndef _LINUX_PERF_BRANCH_ENTRY_H
#define _LINUX_PERF_BRANCH_ENTRY_H

#include <linux/compiler.h>
#include <linux/container_of.h>
#include <uapi/linux/perf_event.h>

union perf_branch_words {
	struct perf_branch_entry entry;
	struct {
		u64 from, to, flags;
	};
};

/* The flags in which bit field @name is 1, as a constant. A multiple has another value there. */
#define BRANCH_FLAG(name)	(((union perf_branch_words){ .entry.name = 1 }).flags)

static __always_inline void
perf_branch_entry_set(struct perf_branch_entry *entry, u64 from, u64 to, u64 flags)
{
	union perf_branch_words *words = container_of(entry, union perf_branch_words, entry);

	words->from = from;
	words->to = to;
	words->flags = flags;
}

#endif /* _LINUX_PERF_BRANCH_ENTRY_H */
