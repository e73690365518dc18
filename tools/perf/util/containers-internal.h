/* SPDX-License-Identifier: GPL-2.0 */
#ifndef __PERF_CONTAINERS_INTERNAL_H
#define __PERF_CONTAINERS_INTERNAL_H

#include "container-census.h"
#include "container-live.h"
#include "containers.h"

struct intlist;

/* The ways into a process's container: itself, its parent and the namespace's views. */
#define CONTAINER_DOORS	(LIVE_NS_VIEWS + 2)

/* One process of the recording; a pid that is used again gets a new one. */
struct process {
	pid_t pid, parent;
	/* The time of its FORK, or 0. */
	u64 birth;
	/* Counts from 1. It is the inode number in the id of its perf map's dso. */
	u64 serial;
	bool exited;
	/* Once it has had a sample with them: */
	bool has_ids;
	struct container_ids ids;
};

struct containers {
	/* NULL in perf top, which looks only at what is running. */
	struct perf_session *session;
	/* The first leads to the newest struct process, and the second to each. */
	struct intlist *by_pid, *by_serial;
	/* What perf record has kept, or NULL. */
	struct container_store *store;
	/* The record that is being delivered. */
	const union perf_event *event;
	u64 time;
	u64 own_pid_ns_id;
	/* The dsos whose place is settled. */
	struct intlist *placed;

	/* Made when first needed. */
	struct live_containers *live;
	struct container_census *census;
	bool has_census;
	/* The perf map that is being read from a live container, or -1. */
	int map_fd;
};

struct process *containers__process(struct intlist *list, u64 key);
bool containers__is_inside(const struct containers *containers, pid_t pid,
			   const struct container_ids *ids);
int containers__doors(struct containers *containers, const struct process *process,
		      const struct container_ids *ids, pid_t doors[CONTAINER_DOORS]);

#endif /* __PERF_CONTAINERS_INTERNAL_H */
