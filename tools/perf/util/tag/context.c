// SPDX-License-Identifier: GPL-2.0
/* Reading OpenTelemetry's process context, and the attributes of a thread context. */
#include "otel.h"

#include <errno.h>
#include <inttypes.h>
#include <limits.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#define MAX_PAYLOAD	(1024 * 1024)

/* The fields of the messages that lead to the names. */
enum {
	CONTEXT_RESOURCE = 1, CONTEXT_ATTRIBUTES = 2,
	RESOURCE_ATTRIBUTES = 1,
	PAIR_KEY = 1, PAIR_VALUE = 2,
	VALUE_STRING = 1, VALUE_ARRAY = 5,
	ARRAY_VALUES = 1,
};

struct header {
	char signature[8];
	u32 version, payload_size;
	u64 published, payload;
};

/* What is left of a message. @at is NULL once it has proved malformed. */
struct span {
	const u8 *at;
	size_t size;
};

bool otel_process__read(const struct otel_process *process, u64 address, void *to, size_t size)
{
	return pread64(process->mem, to, size, address) == (ssize_t)size;
}

/* The name of the next mapping that is of the start of something. It lasts until the next call. */
const char *otel_process__next_mapping(const struct otel_process *process, u64 *start)
{
	static char line[4 * PATH_MAX];

	while (fgets(line, sizeof(line), process->maps)) {
		u64 offset;
		int name;

		if (sscanf(line, "%" SCNx64 "-%*x %*s %" SCNx64 " %*s %*u %n",
			   start, &offset, &name) == 2 && !offset)
			return line + name;
	}
	return NULL;
}

static bool read_header(const struct otel_process *process, u64 address, struct header *header)
{
	return otel_process__read(process, address, header, sizeof(*header)) &&
	       !memcmp(header->signature, "OTEL_CTX", sizeof(header->signature)) &&
	       header->version == 2;
}

/* The address of the header; 0 if there is none yet. */
u64 otel_context__find(const struct otel_process *process)
{
	struct header header;
	const char *name;
	u64 start;

	rewind(process->maps);
	while ((name = otel_process__next_mapping(process, &start))) {
		if (strstr(name, ":OTEL_CTX") && read_header(process, start, &header))
			return start;
	}
	return 0;
}

static bool take(struct span *from, u64 size, struct span *part)
{
	*part = (struct span){ from->at, size };
	if (from->at && size <= from->size)
		*from = (struct span){ from->at + size, from->size - size };
	else
		*from = (struct span){};
	return from->at;
}

static u64 take_varint(struct span *from)
{
	struct span byte;
	u64 value = 0;

	for (int shift = 0; shift < 64 && take(from, 1, &byte); shift += 7) {
		value |= (u64)(*byte.at & 0x7f) << shift;
		if (!(*byte.at & 0x80))
			return value;
	}
	*from = (struct span){};
	return 0;
}

/* Find the next field with that number which has a length. */
static bool next_field(struct span *message, u64 number, struct span *field)
{
	while (message->size) {
		u64 key = take_varint(message);

		switch (key & 7) {
		case 0:
			take_varint(message);
			break;
		case 1:
			take(message, sizeof(u64), field);
			break;
		case 2:
			if (take(message, take_varint(message), field) && key >> 3 == number)
				return true;
			break;
		case 5:
			take(message, sizeof(u32), field);
			break;
		default:
			*message = (struct span){};
		}
	}
	return false;
}

/* Of a field that is given twice, the last counts. */
static struct span field_of(struct span message, u64 number)
{
	struct span field, last = {};

	while (next_field(&message, number, &field))
		last = field;
	return last;
}

static struct span value_of(struct span *message, u64 number, const char *key)
{
	struct span pair, value = {};

	while (next_field(message, number, &pair)) {
		struct span own = field_of(pair, PAIR_KEY);

		if (own.size == strlen(key) && !memcmp(own.at, key, own.size))
			value = field_of(pair, PAIR_VALUE);
	}
	return value;
}

static void copy_name(char *to, struct span value)
{
	struct span text = field_of(value, VALUE_STRING);

	snprintf(to, OTEL_NAME_LEN + 1, "%.*s", (int)text.size, (const char *)text.at ?: "");
}

/* Take the names from a ProcessContext message. Returns 0 or -EBADMSG. */
int otel_context__parse(const void *payload, size_t size, struct otel_names *names)
{
	struct span context = { payload, size }, resource, keys, key;

	resource = field_of(context, CONTEXT_RESOURCE);
	copy_name(names->service, value_of(&resource, RESOURCE_ATTRIBUTES, "service.name"));

	keys = value_of(&context, CONTEXT_ATTRIBUTES, "threadlocal.attribute_key_map");
	keys = field_of(keys, VALUE_ARRAY);
	names->nr_keys = 0;
	while (names->nr_keys < OTEL_MAX_KEYS && next_field(&keys, ARRAY_VALUES, &key))
		copy_name(names->keys[names->nr_keys++], key);

	return context.at ? 0 : -EBADMSG;
}

/*
 * Read the names, if they are newer than *@published. Returns 0 if they were, -EAGAIN if
 * there is nothing new yet, -ENOENT if the header has gone, or another error.
 */
int otel_context__read(const struct otel_process *process, u64 address, u64 *published,
		       struct otel_names *names)
{
	struct header before, after;
	int err = -EAGAIN;
	void *payload;

	if (!read_header(process, address, &before))
		return -ENOENT;
	if (!before.published || before.published == *published)
		return -EAGAIN;

	if (before.payload_size > MAX_PAYLOAD) {
		*published = before.published;
		return -EFBIG;
	}

	payload = malloc(before.payload_size + 1);
	if (!payload)
		return -ENOMEM;

	/* The writer clears the time while it changes the rest. */
	if (otel_process__read(process, before.payload, payload, before.payload_size) &&
	    read_header(process, address, &after) && !memcmp(&before, &after, sizeof(before))) {
		*published = before.published;
		err = otel_context__parse(payload, before.payload_size, names);
	}
	free(payload);
	return err;
}

/* The value for the key @index in a thread context of @size bytes, or NULL. The last wins. */
const u8 *otel_thread__attribute(const void *tag, size_t size, unsigned int index, u8 *len)
{
	struct span rest = { tag, size }, head, value;
	const u8 *found = NULL;

	take(&rest, sizeof(struct otel_thread), &head);
	while (take(&rest, 2, &head) && take(&rest, head.at[1], &value)) {
		if (head.at[0] == index) {
			found = value.at;
			*len = value.size;
		}
	}
	return found;
}
