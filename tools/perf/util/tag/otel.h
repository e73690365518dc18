/* SPDX-License-Identifier: GPL-2.0 */
/* What OTEP 4719 and 4947 say that a process publishes. All of it is untrusted. */
#ifndef __PERF_TAG_OTEL_H
#define __PERF_TAG_OTEL_H

#include <stdint.h>
#include <stdio.h>
#include <sys/types.h>

#include "tag.h"

/* The thread context. Each attribute is a key's index, a length and that many bytes. */
struct otel_thread {
	u8 trace_id[16], span_id[8];
	u8 valid, trace_flags;
	u16 attributes_size;
	u8 attributes[];
};

#define OTEL_MAX_KEYS	256
/* Longer names are cut, so that all fit one record. */
#define OTEL_NAME_LEN	240

/* The service's name, and those of the keys. One that is not known is empty. */
struct otel_names {
	char service[OTEL_NAME_LEN + 1];
	unsigned int nr_keys;
	char keys[OTEL_MAX_KEYS][OTEL_NAME_LEN + 1];
};

/* The files maps and mem of a process, which stay with one address space. */
struct otel_process {
	FILE *maps;
	int mem;
};

/* context.c */
bool otel_process__read(const struct otel_process *process, u64 address, void *to, size_t size);
const char *otel_process__next_mapping(const struct otel_process *process, u64 *start);
u64 otel_context__find(const struct otel_process *process);
int otel_context__read(const struct otel_process *process, u64 address, u64 *published,
		       struct otel_names *names);
int otel_context__parse(const void *payload, size_t size, struct otel_names *names);
const u8 *otel_thread__attribute(const void *tag, size_t size, unsigned int index, u8 *len);

/* place.c */
enum otel_place {
	OTEL_ABSENT,
	/* There is a variable, but the dynamic linker has not placed it, or does not say where. */
	OTEL_UNPLACED,
	/* Its offset differs between threads. */
	OTEL_VARIES,
	OTEL_FIXED,
};

enum otel_place otel_place__find(const struct otel_process *process, s64 *offset);

/* notes.c */
struct tag_note {
	/* Since when it holds, and the one that held before. */
	u64 since;
	struct tag_note *earlier;
	/* Without this, the tags of the process have a format of its own. */
	bool is_otel;
	/* Fit for a terminal; NULL if not known. */
	char *service, **keys;
	unsigned int nr_keys;
};

union perf_event *tag_notes__new(pid_t pid, u64 since, const struct otel_names *names);
union perf_event *tag_notes__copy(const union perf_event *note, pid_t pid, u64 since);
const struct tag_note *tag_notes__find(const struct perf_sample *sample);

#endif /* __PERF_TAG_OTEL_H */
