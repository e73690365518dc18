/* SPDX-License-Identifier: GPL-2.0 */
#ifndef __PERF_CONTAINERS_H
#define __PERF_CONTAINERS_H

#include <stdbool.h>
#include <sys/types.h>
#include <linux/types.h>

struct containers;
struct dso;
struct dso_id;
struct machine;
struct map;
struct nsinfo;
struct perf_sample;
struct perf_session;
struct thread;
union perf_event;

void containers__note_event(struct perf_session *session, struct machine *machine,
			    const union perf_event *event, const struct perf_sample *sample);
void containers__note_sample(struct machine *machine, struct thread *thread,
			     const struct perf_sample *sample);
struct map *containers__new_map(struct machine *machine, struct thread *thread,
				union perf_event *event, struct dso_id *id);
void containers__delete(struct containers *containers);

/* These two set @path, of PATH_MAX bytes, and are in container-jit.c. */
bool containers__find_perf_map(struct dso *dso, char *path);
int containers__find_jitdump(struct machine *machine, char *path, struct nsinfo **nsip);

#endif /* __PERF_CONTAINERS_H */
