/* SPDX-License-Identifier: GPL-2.0 */
/*
 * Names for the code of containers, also after they have gone.
 *
 * perf record follows the recorded tasks with an event of its own (watch.c,
 * tasks.c, target.c), opens what they map as they would (view.c) and copies it
 * (keep.c, keep-jit.c) into a part of the build-id cache (store.c). A container
 * chooses its build ids, so each copy gets a new one (elf.c), and a note in the
 * recording says which mapping has which. A reader goes by these notes (notes.c,
 * names.c, names-jit.c), and without one by what still runs (live.c, census.c).
 */
#ifndef __PERF_CONTAINER_H
#define __PERF_CONTAINER_H

#include <stdbool.h>
#include <stdio.h>
#include <sys/types.h>
#include <linux/types.h>

struct build_id;
struct containers;
struct dso;
struct dso_id;
struct evlist;
struct machine;
struct map;
struct nsinfo;
struct perf_sample;
struct perf_session;
struct thread;
union perf_event;

/**
 * struct container_options - what perf record wants of the watch
 * @keep: Copy files. Otherwise only note which are not the host's.
 * @has_gaps: There can be several output files, or times when the events are off.
 * @uid: The one user who is sampled, or -1.
 * @write: Appends records to the output.
 * @arg: Its first argument.
 */
struct container_options {
	bool keep, has_gaps;
	uid_t uid;
	int (*write)(void *arg, void *records, size_t size);
	void *arg;
};

/* Recording. Without PERF_SAMPLE_TGID or PERF_SAMPLE_TASK_ID, these do nothing. */
void container_watch__prepare(struct evlist *evlist);
int container_watch__start(struct evlist *evlist, const struct container_options *options);
bool container_watch__end_round(int fd);
void container_watch__end_file(int fd);
void container_watch__begin_file(void);
void container_watch__check_paused(struct evlist *evlist);
void container_watch__stop(void);

/* The store */
ssize_t container_store__write(int fd, const void *buf, size_t size);
void container_store__keep_cache_dir(void);
void container_store__list(FILE *fp);
int container_store__purge(const char *name);

/* Reading */
bool is_jit_memory(const char *name, u32 flags);
bool containers__is_note(const union perf_event *event);
int containers__read_note(struct perf_session *session, const union perf_event *event);
void containers__note_event(struct perf_session *session, struct machine *machine,
			    const union perf_event *event, const struct perf_sample *sample);
void containers__note_sample(struct machine *machine, struct thread *thread,
			     const struct perf_sample *sample);
struct map *containers__new_map(struct machine *machine, struct thread *thread,
				union perf_event *event, struct dso_id *id);
int containers__find_copy(struct machine *machine, const union perf_event *event,
			  struct build_id *id);
bool containers__is_foreign(struct dso *dso);
bool containers__may_read(struct dso *dso, bool from_cache);
bool containers__may_cache(struct machine *machine, struct dso *dso);
void containers__mark_hits(struct machine *machine, struct thread *thread,
			   const struct perf_sample *sample);
void containers__fprintf_build_ids(struct machine *machine, FILE *fp, bool with_hits);
void containers__warn(struct containers *containers);
void containers__delete(struct containers *containers);

/* These two set @path, of PATH_MAX bytes. */
bool containers__find_perf_map(struct dso *dso, char *path);
int containers__find_jitdump(struct machine *machine, char *path, struct nsinfo **nsip);

#endif /* __PERF_CONTAINER_H */
