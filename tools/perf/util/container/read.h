/* SPDX-License-Identifier: GPL-2.0 */
/* The reading side. */
#ifndef __PERF_CONTAINER_READ_H
#define __PERF_CONTAINER_READ_H

#include "files.h"
#include "util/dso.h"
#include "util/machine.h"
#include "util/namespaces.h"
#include "util/session.h"
#include "util/symbol.h"

/* The recording and a note have their times from two events. */
#define SAME_TIME	NSEC_PER_SEC
/* The ways into a process's container: itself, its parent and some of its mount namespaces. */
#define CONTAINER_DOORS	18

/* Where a sample says that a process ran; 0 for what it does not say. */
struct container_ids {
	pid_t inner_pid;
	u64 pid_ns, pid_ns_id;
	/* Of that sample. */
	u64 time;
};

/* One process of the recording; a pid that is used again gets a new one. */
struct process {
	pid_t pid, parent;
	/* The time of its FORK, or 0. */
	u64 birth;
	/* Counts from 1. It is the inode number in the id of its perf map's dso. */
	u64 serial;
	bool exited, is_sampled, has_marked_maps;
	/* Once it has had a sample with them: */
	bool has_ids;
	struct container_ids ids;
	/* The copies of its perf map, of that as an ELF file, and of its jitdump. */
	struct build_id map, map_elf, dump;
};

struct containers {
	/* NULL in perf top, which looks only at what is running. */
	struct perf_session *session;
	/* The first leads to the newest struct process, and the second to each. */
	struct intlist *by_pid, *by_serial;
	/* By a hash: lists of struct note, and dsos that are not the host's. */
	struct intlist *notes, *dsos;
	/* The record that is being delivered. */
	const union perf_event *event;
	u64 time;
	/* For the other dsos: whether the host has the file; and those found in a container. */
	struct intlist *on_host, *entered;

	/* Made when first needed. */
	struct format2 *format2;
	struct live_containers *live;
	struct container_census *census;
	bool has_census;
	/* The perf map that is being read from a live container, or -1. */
	int map_fd;
};

/* Free each priv, and the list. */
static inline void intlist__free(struct intlist *list)
{
	struct int_node *node;

	if (!list)
		return;

	intlist__for_each_entry(node, list)
		free(node->priv);
	intlist__delete(list);
}

/* notes.c */
int notes__add(struct intlist *notes, const union perf_event *event, bool needs_swap);
void notes__delete(struct intlist *notes);

/* Both return 1 and set @id, or 0 if there is no note, or a negative enum no_copy. */
int containers__look_up(struct containers *containers, const struct perf_record_mmap2 *map,
			struct build_id *id);
int format2__look_up(struct containers *containers, const struct perf_record_mmap2 *map,
		     struct build_id *id);
void format2__delete(struct format2 *format2);

/* names-jit.c */
void process__note_jit(struct process *process, struct containers *containers,
		       const struct perf_record_mmap2 *map);
int process__map_as_elf(struct process *process, struct build_id *id);

/* live.c */
bool containers__is_inside(pid_t pid, const struct container_ids *ids);
int containers__doors(struct containers *containers, const struct process *process,
		      const struct container_ids *ids, pid_t doors[CONTAINER_DOORS]);
void live_containers__delete(struct live_containers *live);

/* census.c */
struct container_census *container_census__take(struct perf_session *session);
void container_census__delete(struct container_census *census);
const struct container_ids *container_census__ids(struct container_census *census, pid_t pid);
bool container_census__is_only_jit(struct container_census *census, pid_t pid, pid_t inner_pid,
				   bool among_selected);

#endif /* __PERF_CONTAINER_READ_H */
