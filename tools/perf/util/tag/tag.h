/* SPDX-License-Identifier: GPL-2.0 */
/*
 * PERF_SAMPLE_TAG, and OpenTelemetry's thread context in it.
 *
 * perf record follows the recorded processes (watch.c). It finds where each keeps its
 * context (place.c), tells the kernel, and reads the names that it publishes (context.c).
 * A note in the recording says that a process's tags are such contexts, and has those names
 * (notes.c). A reader makes labels of the two (field.c).
 */
#ifndef __PERF_TAG_H
#define __PERF_TAG_H

#include <stdbool.h>
#include <stddef.h>
#include <linux/types.h>

struct evlist;
struct perf_sample;
union perf_event;

extern const struct sample_field_ops sample_ops_tag;
extern const struct label label_trace_id, label_span_id, label_service, label_attr, label_tag;
extern struct sample_filter filter_trace_id, filter_span_id, filter_service, filter_attr;

size_t sample_tag__room(const struct perf_sample *sample, u64 type);

bool tag_notes__is_note(const union perf_event *event);
int tag_notes__read(const union perf_event *event);

/* Without PERF_SAMPLE_TAG, these do nothing. */
void tag_watch__start(struct evlist *evlist);
int tag_watch__write(int (*write)(void *arg, void *note, size_t size), void *arg);
void tag_watch__begin_file(void);
void tag_watch__stop(void);

#endif /* __PERF_TAG_H */
