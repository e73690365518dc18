/* SPDX-License-Identifier: GPL-2.0 */
#ifndef __PERF_CONTAINER_TRACKER_H
#define __PERF_CONTAINER_TRACKER_H

#include <stdbool.h>
#include <sys/types.h>
#include <linux/types.h>

struct container_copier;
struct container_tracker;
struct container_use;

struct container_tracker *container_tracker__new(struct container_copier *copier);
void container_tracker__finish(struct container_tracker *tracker);

void container_tracker__fork(struct container_tracker *tracker, pid_t pid, pid_t parent, u64 time);
void container_tracker__mmap(struct container_tracker *tracker, const struct container_use *use,
			     u64 inode, u32 flags);
void container_tracker__exit(struct container_tracker *tracker, pid_t pid, pid_t tid);
void container_tracker__adopt(struct container_tracker *tracker, pid_t pid);
int container_tracker__settle(struct container_tracker *tracker);

#endif /* __PERF_CONTAINER_TRACKER_H */
