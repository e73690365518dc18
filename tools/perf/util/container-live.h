/* SPDX-License-Identifier: GPL-2.0 */
#ifndef __PERF_CONTAINER_LIVE_H
#define __PERF_CONTAINER_LIVE_H

#include <sys/types.h>
#include <linux/types.h>

#define LIVE_NS_VIEWS	16

struct live_containers;

/**
 * struct live_ns - a pid namespace that exists now
 * @inode: As in PERF_SAMPLE_TGID.
 * @id: As in PERF_SAMPLE_TASK_ID.
 * @first: Its oldest process.
 * @start: When that started, on CLOCK_BOOTTIME.
 * @nr_views: The length of @views.
 * @views: A process for each of its mount namespaces.
 */
struct live_ns {
	u64 inode, id;
	pid_t first;
	u64 start;
	int nr_views;
	struct {
		pid_t pid;
		u64 mnt_ns;
	} views[LIVE_NS_VIEWS];
};

struct live_containers *live_containers__scan(void);
void live_containers__delete(struct live_containers *live);
const struct live_ns *live_containers__find(struct live_containers *live, u64 inode, u64 id);
u64 proc__start_time(pid_t pid);

#endif /* __PERF_CONTAINER_LIVE_H */
