/* SPDX-License-Identifier: GPL-2.0 */
#ifndef __PERF_CONTAINER_CENSUS_H
#define __PERF_CONTAINER_CENSUS_H

#include <stdbool.h>
#include <sys/types.h>
#include <linux/types.h>

struct container_census;
struct perf_session;

/* Where a sample says that a process ran; 0 for what it does not say. */
struct container_ids {
	pid_t inner_pid;
	u64 pid_ns, pid_ns_id;
	/* Of that sample. */
	u64 time;
};

struct container_census *container_census__take(struct perf_session *session);
void container_census__delete(struct container_census *census);
const struct container_ids *container_census__ids(struct container_census *census, pid_t pid);
bool container_census__is_only_jit(struct container_census *census, pid_t pid, pid_t inner_pid,
				   bool among_selected);

#endif /* __PERF_CONTAINER_CENSUS_H */
