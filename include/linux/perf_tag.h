/* SPDX-License-Identifier: GPL-2.0 */
/* PERF_SAMPLE_TAG: a few bytes of the sampled thread's own memory */
#ifndef _LINUX_PERF_TAG_H
#define _LINUX_PERF_TAG_H

#include <linux/errno.h>
#include <linux/mm_types.h>

struct perf_event;

#ifdef CONFIG_PERF_SAMPLE_TAG

int perf_tag_set_source(const void __user *source, unsigned long size, int pidfd);
u64 perf_tag_read(struct perf_event *event, const u64 **tag);

/* The caller holds @oldmm's lock, which the copying of the whole mm may not have. */
static inline void perf_tag_dup_mmap(struct mm_struct *oldmm, struct mm_struct *mm)
{
	mm->perf_tag = oldmm->perf_tag;
}

#else /* !CONFIG_PERF_SAMPLE_TAG */

static inline int perf_tag_set_source(const void __user *source, unsigned long size, int pidfd)
{
	return -EINVAL;
}

static inline u64 perf_tag_read(struct perf_event *event, const u64 **tag)
{
	return 0;
}

static inline void perf_tag_dup_mmap(struct mm_struct *oldmm, struct mm_struct *mm) { }

#endif /* CONFIG_PERF_SAMPLE_TAG */

#endif /* _LINUX_PERF_TAG_H */
