/* SPDX-License-Identifier: GPL-2.0 */
#ifndef __PERF_SAMPLE_FIELDS_H
#define __PERF_SAMPLE_FIELDS_H

#include <stdbool.h>
#include <stddef.h>
#include <linux/perf_event.h>
#include <linux/types.h>

/* Without rows, this only includes the headers of the fields. */
#include "sample-table.h"

struct evsel;
struct perf_sample;

enum {
#define SAMPLE_FIELD(bit, ...) SAMPLE_FIELD_##bit,
#include "sample-table.h"
	NR_SAMPLE_FIELDS
};

enum {
	SAMPLE_TABLE_BITS = 0
#define SAMPLE_FIELD(bit, ...) | PERF_SAMPLE_##bit
#include "sample-table.h"
};

#define PERF_SAMPLE_TOP		((u64)SAMPLE_TABLE_BITS)
/* Every bit that this tool can parse. */
#define PERF_SAMPLE_KNOWN	((PERF_SAMPLE_MAX - 1) | PERF_SAMPLE_TOP)

#define SAMPLE_SIZEOF(member)	sizeof(((struct perf_sample *)NULL)->member)

/* Holds the text of any field, and the parts of any sample. */
#define SAMPLE_FIELD_LEN	64
#define SAMPLE_MAX_PARTS	32

/* A value for a script or a converter: @text, or if that is NULL, @number. */
struct sample_part {
	const char *name;
	const char *text;
	u64 number;
};

/**
 * struct sample_field_ops - what the table cannot say about a field
 * @scnprintf: Its text in perf script.
 * @width: The least that this takes.
 * @names_task: It is printed after the pid and tid, and not after the event.
 * @dump: Its line in perf report -D.
 * @parsed: Optional. Correct other fields from it.
 * @explain: Optional. Spell it out for a converter, and return the number of parts.
 * @is_decoded: Optional. The event has it without the bit, since it is from a trace.
 * @sort_key: Optional. A key that needs it, besides those of the table.
 */
struct sample_field_ops {
	int (*scnprintf)(const struct perf_sample *sample, char *buf, size_t size);
	int width;
	bool names_task;
	void (*dump)(const struct perf_sample *sample);
	void (*parsed)(struct perf_sample *sample);
	int (*explain)(const struct perf_sample *sample, struct sample_part *parts);
	bool (*is_decoded)(const struct evsel *evsel);
	const char *sort_key;
};

/**
 * struct sample_field - a row of sample-table.h
 * @bit: In sample_type; 0 after the last row.
 * @name: That of @bit, without PERF_SAMPLE_.
 * @ops: The field's own code.
 * @term: The value of the event term sample-field that turns it on.
 * @option: The option that does, for messages.
 * @also: The bits that either turns on along with it.
 */
struct sample_field {
	u64 bit;
	const char *name;
	const struct sample_field_ops *ops;
	const char *term;
	const char *option;
	u64 also;
};

extern const struct sample_field sample_fields[];

size_t sample_fields__size(u64 type);
void sample_fields__parse(struct perf_sample *sample, u64 type, const void *from, bool swapped);
size_t sample_fields__write(const struct perf_sample *sample, u64 type, void *to);
void sample_fields__dump(const struct perf_sample *sample, u64 type);
bool sample_field__is_in(const struct sample_field *field, const struct evsel *evsel);
int sample_fields__export(const struct evsel *evsel, const struct perf_sample *sample,
			  bool explain, struct sample_part parts[SAMPLE_MAX_PARTS]);

#endif /* __PERF_SAMPLE_FIELDS_H */
