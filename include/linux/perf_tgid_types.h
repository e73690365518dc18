/* SPDX-License-Identifier: GPL-2.0 */
#ifndef _LINUX_PERF_TGID_TYPES_H
#define _LINUX_PERF_TGID_TYPES_H

#include <linux/types.h>

/**
 * struct perf_tgid_entry - a task's own ids, laid out as in PERF_SAMPLE_TGID
 * @tgid: what getpid() returns in the task
 * @tid: what gettid() returns in the task
 * @pid_ns: inode number of the pid namespace that both belong to
 */
struct perf_tgid_entry {
	u32	tgid;
	u32	tid;
	u64	pid_ns;
};

#endif /* _LINUX_PERF_TGID_TYPES_H */
