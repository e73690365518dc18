/* SPDX-License-Identifier: GPL-2.0 */
#ifndef _LINUX_PERF_TASK_ID_TYPES_H
#define _LINUX_PERF_TASK_ID_TYPES_H

#include <linux/types.h>

/**
 * struct perf_task_id_entry - a task's lasting ids, laid out as in PERF_SAMPLE_TASK_ID
 * @process_id: inode number of a pidfd of the process
 * @thread_id: the same for the thread
 * @pid_ns_id: id of its pid namespace
 * @pid: the process, as the profiler's namespace numbers it
 * @tid: the thread, likewise
 */
struct perf_task_id_entry {
	u64	process_id;
	u64	thread_id;
	u64	pid_ns_id;
	u32	pid;
	u32	tid;
};

#endif /* _LINUX_PERF_TASK_ID_TYPES_H */
