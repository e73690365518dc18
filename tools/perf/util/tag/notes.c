// SPDX-License-Identifier: GPL-2.0
/*
 * What a recording says of the tags of a process.
 *
 * A note is a PERF_RECORD_HEADER_BUILD_ID without a cpumode and a file name, which every
 * tool passes on or over. The rest is strings, so that it has no byte order: the pid and the
 * time since when it holds; then, for OpenTelemetry, the number of keys, the service and the
 * keys. It comes before the samples that it is about are delivered.
 */
#include "otel.h"

#include <errno.h>
#include <inttypes.h>
#include <stdlib.h>
#include <string.h>
#include <linux/kernel.h>
#include <linux/string.h>
#include <linux/zalloc.h>

#include "util/event.h"
#include "util/intlist.h"
#include "util/labels.h"
#include "util/sample.h"

#define NOTE_MISC	0x100

struct record {
	struct perf_event_header header;
	s32 machine;
	u8 no_id[24];
	char no_name[4];
	/* Of a fixed size, so that a note can be passed on to a child. */
	char whose[32];
	char names[];
};

/* The latest note of each pid. */
static struct intlist *latest;

static union perf_event *address(struct record *record, pid_t pid, u64 since)
{
	if (record)
		snprintf(record->whose, sizeof(record->whose), "%x %" PRIx64, pid, since);
	return (union perf_event *)record;
}

/* Without @names, the note says that the process has no thread context. */
union perf_event *tag_notes__new(pid_t pid, u64 since, const struct otel_names *names)
{
	struct record *record = zalloc(sizeof(*record) + sizeof(*names) + 2 * sizeof(u64));
	char *end;

	if (!record)
		return NULL;

	end = record->names;
	if (names) {
		end += sprintf(end, "%u", names->nr_keys) + 1;
		end = stpcpy(end, names->service) + 1;
		for (unsigned int i = 0; i < names->nr_keys; i++)
			end = stpcpy(end, names->keys[i]) + 1;
	}
	record->header = (struct perf_event_header){
		PERF_RECORD_HEADER_BUILD_ID, NOTE_MISC,
		PERF_ALIGN(end - (char *)record, sizeof(u64))
	};
	record->machine = -1;
	return address(realloc(record, record->header.size), pid, since);
}

union perf_event *tag_notes__copy(const union perf_event *note, pid_t pid, u64 since)
{
	return address(memdup(note, note->header.size), pid, since);
}

bool tag_notes__is_note(const union perf_event *event)
{
	return event->header.type == PERF_RECORD_HEADER_BUILD_ID &&
	       event->header.misc == NOTE_MISC && event->header.size >= sizeof(struct record);
}

/* Take the next string. Returns NULL if it is empty, or if there is none. */
static char *take_name(const char **at, const char *end)
{
	size_t len = *at < end ? strnlen(*at, end - *at) : 0;
	char buf[LABEL_LEN];

	label__escape(buf, *at, len);
	*at += len + (*at + len < end);
	return len ? strdup(buf) : NULL;
}

static void forget_names(struct tag_note *note)
{
	while (note->nr_keys)
		free(note->keys[--note->nr_keys]);
	zfree(&note->keys);
	zfree(&note->service);
}

static struct tag_note *note_since(pid_t pid, u64 since)
{
	struct tag_note **link, *note;
	struct int_node *node;

	latest = latest ?: intlist__new(NULL);
	node = latest ? intlist__findnew(latest, pid) : NULL;
	if (!node)
		return NULL;

	for (link = (struct tag_note **)&node->priv; *link && (*link)->since > since;)
		link = &(*link)->earlier;
	if (*link && (*link)->since == since)
		return *link;

	note = zalloc(sizeof(*note));
	if (note) {
		*note = (struct tag_note){ .since = since, .earlier = *link };
		*link = note;
	}
	return note;
}

int tag_notes__read(const union perf_event *event)
{
	const struct record *record = (const void *)event;
	const char *at = record->names, *end = (const char *)event + event->header.size;
	unsigned int pid, nr_keys;
	struct tag_note *note;
	char *count;
	u64 since;

	if (!memchr(record->whose, 0, sizeof(record->whose)) ||
	    sscanf(record->whose, "%x %" SCNx64, &pid, &since) != 2)
		return -EINVAL;

	note = note_since(pid, since);
	if (!note)
		return -ENOMEM;

	forget_names(note);
	count = take_name(&at, end);
	note->is_otel = count;
	nr_keys = count ? min_t(unsigned int, atoi(count), OTEL_MAX_KEYS) : 0;
	free(count);

	note->service = take_name(&at, end);
	note->keys = calloc(nr_keys + 1, sizeof(*note->keys));
	while (note->keys && note->nr_keys < nr_keys)
		note->keys[note->nr_keys++] = take_name(&at, end);
	return note->keys ? 0 : -ENOMEM;
}

/* NULL unless the process of @sample has OpenTelemetry's thread context. */
const struct tag_note *tag_notes__find(const struct perf_sample *sample)
{
	struct int_node *node = latest ? intlist__find(latest, sample->pid) : NULL;
	const struct tag_note *note = node ? node->priv : NULL;

	/* A sample before the first note has a time that was set back, or no tag. */
	while (note && note->since > sample->time && (note->earlier || !sample->tag_size))
		note = note->earlier;
	return note && note->is_otel ? note : NULL;
}
