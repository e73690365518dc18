// SPDX-License-Identifier: GPL-2.0
/* Building and writing a gzipped profile.proto. */
#include "pprof-profile.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <zlib.h>
#include <linux/kernel.h>

#include "labels.h"
#include "util.h"

/* The numbers of the fields. */
enum {
	PROFILE_TYPE = 1, PROFILE_SAMPLE, PROFILE_MAPPING, PROFILE_LOCATION, PROFILE_FUNCTION,
	PROFILE_STRING, PROFILE_START = 9, PROFILE_DURATION, PROFILE_DEFAULT_TYPE = 14,
	TYPE_NAME = 1, TYPE_UNIT,
	SAMPLE_LOCATIONS = 1, SAMPLE_VALUES, SAMPLE_LABEL,
	LABEL_KEY = 1, LABEL_TEXT, LABEL_NUMBER,
	ANY_ID = 1,
	MAPPING_LIMIT = 3, MAPPING_FILE = 5, MAPPING_BUILD_ID, MAPPING_HAS_FUNCTIONS,
	MAPPING_HAS_INLINES = 10,
	LOCATION_MAPPING = 2, LOCATION_ADDRESS, LOCATION_LINE,
	LINE_FUNCTION = 1, LINE_NUMBER,
	FUNCTION_NAME = 2, FUNCTION_SYSTEM_NAME, FUNCTION_FILE,
};

struct pprof_key {
	u32 stack, labels, event;
};

/* A message that has only numbers. */
struct small {
	size_t size;
	u8 bytes[96];
};

static void small_varint(struct small *to, u64 value)
{
	for (; value > 0x7f; value >>= 7)
		to->bytes[to->size++] = value | 0x80;
	to->bytes[to->size++] = value;
}

static void small_number(struct small *to, int field, u64 value)
{
	small_varint(to, field << 3);
	small_varint(to, value);
}

static void put(struct pprof *pprof, struct strbuf *to, const void *bytes, size_t size)
{
	pprof->failed |= size && strbuf_add(to, bytes, size);
}

static void put_varint(struct pprof *pprof, struct strbuf *to, u64 value)
{
	struct small varint;

	varint.size = 0;
	small_varint(&varint, value);
	put(pprof, to, varint.bytes, varint.size);
}

static void put_number(struct pprof *pprof, struct strbuf *to, int field, u64 value)
{
	put_varint(pprof, to, field << 3);
	put_varint(pprof, to, value);
}

static void put_field(struct pprof *pprof, struct strbuf *to, int field, const void *bytes,
		      size_t size)
{
	put_varint(pprof, to, field << 3 | 2);
	put_varint(pprof, to, size);
	put(pprof, to, bytes, size);
}

static u32 number_of(struct pprof *pprof, struct intern_table *table, const void *bytes,
		     size_t size)
{
	struct interned *copy = intern(table, bytes ?: "", size);

	pprof->failed |= !copy;
	return copy ? copy->id : 0;
}

/* That of all that @parts has been given, which then starts anew. */
static u32 number_of_parts(struct pprof *pprof, struct intern_table *table, struct strbuf *parts)
{
	u32 number = number_of(pprof, table, parts->buf, parts->len);

	parts->len = 0;
	return number;
}

static u32 string(struct pprof *pprof, const char *text)
{
	if (!pprof->strings.nr)
		number_of(pprof, &pprof->strings, "", 0);
	return text ? number_of(pprof, &pprof->strings, text, strlen(text)) : 0;
}

/* Addresses are relative to the file. pprof is told to look nothing up. */
u32 pprof__mapping(struct pprof *pprof, const char *file, const char *build_id)
{
	struct small mapping = {};

	small_number(&mapping, MAPPING_LIMIT, ~0ULL);
	small_number(&mapping, MAPPING_FILE, string(pprof, file));
	small_number(&mapping, MAPPING_BUILD_ID, string(pprof, build_id));
	for (int field = MAPPING_HAS_FUNCTIONS; field <= MAPPING_HAS_INLINES; field++)
		small_number(&mapping, field, true);
	return number_of(pprof, &pprof->mappings, mapping.bytes, mapping.size) + 1;
}

/* An inlined function comes before its caller. */
void pprof__add_line(struct pprof *pprof, const char *name, const char *file, u64 number)
{
	struct small function = {}, line = {};

	/* Without a system name, pprof leaves the name as it is. */
	small_number(&function, FUNCTION_NAME, string(pprof, name));
	small_number(&function, FUNCTION_FILE, string(pprof, file));
	small_number(&line, LINE_FUNCTION,
		     number_of(pprof, &pprof->functions, function.bytes, function.size) + 1);
	small_number(&line, LINE_NUMBER, number);
	put_field(pprof, &pprof->lines, LOCATION_LINE, line.bytes, line.size);
}

u32 pprof__location(struct pprof *pprof, u32 mapping, u64 address)
{
	put_number(pprof, &pprof->lines, LOCATION_MAPPING, mapping);
	put_number(pprof, &pprof->lines, LOCATION_ADDRESS, address);
	return number_of_parts(pprof, &pprof->locations, &pprof->lines) + 1;
}

/* A function comes before its caller. */
void pprof__add_frame(struct pprof *pprof, u32 location)
{
	put_varint(pprof, &pprof->frames, location);
}

u32 pprof__stack(struct pprof *pprof)
{
	return number_of_parts(pprof, &pprof->stacks, &pprof->frames);
}

/* A label with @text, or if that is NULL, with @number. */
void pprof__add_label(struct pprof *pprof, const char *key, const char *text, u64 number)
{
	struct small label;

	label.size = 0;
	small_number(&label, LABEL_KEY, string(pprof, key));
	small_number(&label, text ? LABEL_TEXT : LABEL_NUMBER, text ? string(pprof, text) : number);
	put_field(pprof, &pprof->tags, SAMPLE_LABEL, label.bytes, label.size);
}

void pprof__sample(struct pprof *pprof, u32 stack, u32 event, u64 period)
{
	struct pprof_key key = {
		stack, number_of_parts(pprof, &pprof->labels, &pprof->tags), event
	};
	u32 id = number_of(pprof, &pprof->samples, &key, sizeof(key));

	pprof->failed |= realloc_array_as_needed(pprof->sums, pprof->sums_room, id, NULL);
	if (!pprof->failed) {
		pprof->sums[id].count++;
		pprof->sums[id].period += period;
	}
}

void pprof__add_type(struct pprof *pprof, const char *name, const char *unit)
{
	struct small type = {};

	small_number(&type, TYPE_NAME, string(pprof, name));
	small_number(&type, TYPE_UNIT, string(pprof, unit));
	put_field(pprof, &pprof->types, PROFILE_TYPE, type.bytes, type.size);
	pprof->nr_types++;
}

struct writer {
	struct pprof *pprof;
	gzFile file;
	/* A message of the profile, and that as a field. */
	struct strbuf message, out;
};

static void write_out(struct writer *writer)
{
	gzwrite(writer->file, writer->out.buf, writer->out.len);
	writer->out.len = 0;
}

static void write_message(struct writer *writer, int field)
{
	put_field(writer->pprof, &writer->out, field, writer->message.buf, writer->message.len);
	writer->message.len = 0;
	write_out(writer);
}

static void write_numbered(struct writer *writer, int field, const struct intern_table *table)
{
	for (size_t i = 0; i < table->nr; i++) {
		put_number(writer->pprof, &writer->message, ANY_ID, i + 1);
		put(writer->pprof, &writer->message, table->by_id[i]->data, table->by_id[i]->size);
		write_message(writer, field);
	}
}

static void write_samples(struct writer *writer, const struct pprof_header *header)
{
	struct strbuf *to = &writer->message, values = STRBUF_INIT;
	struct pprof *pprof = writer->pprof;

	for (size_t i = 0; i < pprof->samples.nr; i++) {
		const struct pprof_key *key = pprof->samples.by_id[i]->data;
		const struct interned *stack = pprof->stacks.by_id[key->stack];
		const struct interned *labels = pprof->labels.by_id[key->labels];

		values.len = 0;
		for (unsigned int type = 0; type < pprof->nr_types; type++)
			put_varint(pprof, &values,
				   header->value(header->arg, type, key->event, &pprof->sums[i]));

		put_field(pprof, to, SAMPLE_LOCATIONS, stack->data, stack->size);
		put_field(pprof, to, SAMPLE_VALUES, values.buf, values.len);
		put(pprof, to, labels->data, labels->size);
		write_message(writer, PROFILE_SAMPLE);
	}
	strbuf_release(&values);
}

/* Names of tasks, files and functions are any bytes, but a string has to be UTF-8. */
static void write_strings(struct writer *writer, const struct intern_table *strings)
{
	char buf[LABEL_LEN];

	for (size_t i = 0; i < strings->nr; i++) {
		const char *at = strings->by_id[i]->data, *end = at + strings->by_id[i]->size;

		while (at < end) {
			/* As much as is sure to fit, and up to the end of a letter. */
			const char *cut = at + min_t(size_t, (end - at), (LABEL_LEN / 4 - 4));

			for (int more = 0; more < 3 && (*cut & 0xc0) == 0x80; more++)
				cut++;
			label__escape(buf, at, cut - at);
			put(writer->pprof, &writer->message, buf, strlen(buf));
			at = cut;
		}
		write_message(writer, PROFILE_STRING);
	}
}

/* Closes @fd. Returns 0 or -errno. */
int pprof__write(struct pprof *pprof, const struct pprof_header *header, int fd)
{
	struct writer writer = { pprof, gzdopen(fd, "wb1"), STRBUF_INIT, STRBUF_INIT };
	int err;

	if (!writer.file)
		return -ENOMEM;

	put(pprof, &writer.out, pprof->types.buf, pprof->types.len);
	put_number(pprof, &writer.out, PROFILE_START, header->start);
	put_number(pprof, &writer.out, PROFILE_DURATION, header->duration);
	put_number(pprof, &writer.out, PROFILE_DEFAULT_TYPE, string(pprof, header->default_type));
	if (!pprof->failed) {
		write_samples(&writer, header);
		write_numbered(&writer, PROFILE_MAPPING, &pprof->mappings);
		write_numbered(&writer, PROFILE_LOCATION, &pprof->locations);
		write_numbered(&writer, PROFILE_FUNCTION, &pprof->functions);
		write_strings(&writer, &pprof->strings);
	}
	strbuf_release(&writer.message);
	strbuf_release(&writer.out);

	/* This also tells of any write that has failed. */
	err = gzclose(writer.file) == Z_OK ? 0 : -(errno ?: EIO);
	return pprof->failed ? -ENOMEM : err;
}

void pprof__exit(struct pprof *pprof)
{
	intern_table__clear(&pprof->strings);
	intern_table__clear(&pprof->mappings);
	intern_table__clear(&pprof->functions);
	intern_table__clear(&pprof->locations);
	intern_table__clear(&pprof->stacks);
	intern_table__clear(&pprof->labels);
	intern_table__clear(&pprof->samples);
	strbuf_release(&pprof->lines);
	strbuf_release(&pprof->frames);
	strbuf_release(&pprof->tags);
	strbuf_release(&pprof->types);
	free(pprof->sums);
}
