/* SPDX-License-Identifier: GPL-2.0 */
/* What PERF_SAMPLE_TAG keeps in an mm_struct */
#ifndef _LINUX_PERF_TAG_TYPES_H
#define _LINUX_PERF_TAG_TYPES_H

#include <linux/types.h>

/**
 * struct perf_tag_place - a struct perf_tag_source that an NMI can read
 * @offset: as in the source
 * @shape: its other members, and a count of the changes; 0 while @offset changes
 *
 * Written with the mmap lock held for writing.
 */
struct perf_tag_place {
	s64 offset;
	u64 shape;
};

#endif /* _LINUX_PERF_TAG_TYPES_H */
