/* SPDX-License-Identifier: GPL-2.0 */
/* The recording side. All of this belongs to the watch's thread, unless it says otherwise. */
#ifndef __PERF_CONTAINER_RECORD_H
#define __PERF_CONTAINER_RECORD_H

#include <pthread.h>

#include "files.h"

/* What a process outside perf's namespaces or root sees of files, and who it is. */
struct view {
	int refs;
	pid_t pid, inner_pid;
	/* Without this descriptor, the mounts go when the container does. */
	int mnt_ns;
	bool shares_mounts;
	char root[PATH_MAX / 4];
	uid_t uid;
	gid_t gid, *groups;
	int nr_groups;
	u64 caps;
	/* A private copy of the mounts, which lasts until the end of the round. */
	int copy_ns, copy_root;
	struct list_head copied;
};

/* A file in the store, or on its way there. */
struct copy {
	int refs;
	/* While live mappings use it, @pin keeps it in the store. */
	int users, pin;
	/* Until @done, these two and @item are the copier's. */
	struct build_id id;
	int err;
	bool done, is_jit;
	u64 made;
	struct store_item *item;
	struct list_head job;
	/* What tells one state of a file from all others. */
	struct copy_key {
		u64 uid, file[2][5];
		u8 bid[24];
	} key;
	struct list_head known;
};

/* A record that a reader needs, for as long as it holds. */
struct fact {
	/* In the order of their making; and in a list of its task, or among the expired. */
	struct list_head all, own;
	/* The time of its record, and two readings of rdclock(). */
	u64 time, made, expired;
	/* Its task is in the recording's target; the clock has since been set back. */
	bool is_wanted, is_early;
	/* For a mapping: its file, and the copy unless that is the host's. */
	u64 dev, ino;
	struct build_id bid;
	struct copy *copy;
	/* When we learnt of it, on CLOCK_REALTIME. */
	u64 seen;
	/* Only header.size bytes of it, and no sample_id. */
	union perf_event event;
};

struct task {
	pid_t pid, parent;
	/* Its facts: a COMM for each thread, and the MMAP2 records. */
	struct list_head threads, maps;
	int nr_maps, was_missed;
	bool is_complete, in_target, is_gone;
	/* NULL if it sees what perf does. */
	struct view *view;
	/* When the last three were brought up to date. */
	unsigned int look_round, target_round;
	struct jit *jit;
};

/* watch.c */
struct watch {
	struct container_options options;
	/* The recording's event that tracks mappings. */
	struct perf_event_attr like;
	/* Its records can be overwritten; a file can lack some for that or another reason. */
	bool overwrites, has_history;
	/* Begins anew with each batch of records; and when, on CLOCK_REALTIME. */
	unsigned int round;
	u64 round_began;
};

extern struct watch watch;

int watch__start_thread(void *(*fn)(void *));
void watch__wake(void);
void watch__put_note(const struct fact *fact, u64 time);
void watch__put_clock(void);
void watch__put_fact(const struct fact *fact, u64 time);
void watch__wait_for(struct copy *copy);

/* tasks.c */
int tasks__init(void);
void tasks__record(const union perf_event *event, u64 time);
void tasks__adopt(pid_t pid);
void tasks__lost(void);
void tasks__clock_went_back(void);
void tasks__check_target(void);
void tasks__collect(void);
void tasks__forget(u64 since);
void tasks__replay(u64 since);
bool task__look(struct task *task);

/* target.c */
int target__init(struct evlist *evlist);
bool target__is_narrowed(void);
bool target__has_process(const struct task *task);

/* keep.c */
struct copy *copy__new(int err);
struct copy *copy__use(struct copy *copy);
void copy__release(struct copy *copy);
void copy__put(struct copy *copy);
bool copy__is_done(struct copy *copy);
bool copy__is_stale(struct copy *copy);
int keep__start(void);
void keep__submit(struct copy *copy, const struct store_item *item);
struct copy *keep__mapping(struct task *task, struct fact *fact);
void keep__failed(int err);
void keep__warn(void);

/* keep-jit.c */
struct copy *jit__map(struct task *task, bool *is_new);
struct copy *jit__dump(struct task *task, const char *name, int fd);
void jit__exit(struct task *task);
int jit__settle(bool keep_all);

/* view.c */
int view__new(pid_t pid, struct view **view);
struct view *view__get(struct view *view);
void view__put(struct view *view);
int view__peek_root(const struct view *view);
int view__open(struct view *view, bool is_own, const char *path, u64 resolve, struct stat *st);
void view__drop_copies(void);

#endif /* __PERF_CONTAINER_RECORD_H */
