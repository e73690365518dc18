// SPDX-License-Identifier: GPL-2.0
/* Keeping one numbered copy of each string of bytes. */
#include "intern.h"

#include <stdlib.h>
#include <string.h>
#include <linux/err.h>

#include "hashmap.h"
#include "util.h"

static size_t hash_bytes(long key, void *unused __maybe_unused)
{
	const struct interned *bytes = (void *)key;
	const u8 *at = bytes->data, *end = at + bytes->size;
	u64 hash = bytes->size, word;

	/* Most are arrays of addresses, which str_hash() would take a byte at a time. */
	for (; at + sizeof(word) <= end; at += sizeof(word)) {
		memcpy(&word, at, sizeof(word));
		hash = (hash ^ hash >> 29) * 1000003 + word;
	}
	while (at < end)
		hash = hash * 31 + *at++;
	return hash;
}

static bool same_bytes(long a, long b, void *unused __maybe_unused)
{
	const struct interned *left = (void *)a, *right = (void *)b;

	return left->size == right->size && !memcmp(left->data, right->data, left->size);
}

/* Find the bytes, or add them. Returns NULL if memory has run out. */
struct interned *intern(struct intern_table *table, const void *data, size_t size)
{
	struct interned key = { .size = size, .data = data }, *copy;

	if (IS_ERR_OR_NULL(table->map))
		table->map = hashmap__new(hash_bytes, same_bytes, NULL);
	if (IS_ERR(table->map))
		return NULL;

	if (hashmap__find(table->map, &key, &copy))
		return copy;

	copy = calloc(1, sizeof(*copy) + size + 1);
	if (!copy)
		return NULL;

	*copy = (struct interned){ table->nr, size, 0, memcpy(copy + 1, data, size) };
	if (realloc_array_as_needed(table->by_id, table->room, table->nr, NULL) ||
	    hashmap__add(table->map, copy, copy)) {
		free(copy);
		return NULL;
	}
	table->by_id[table->nr++] = copy;
	return copy;
}

void intern_table__clear(struct intern_table *table)
{
	for (size_t i = 0; i < table->nr; i++)
		free(table->by_id[i]);
	free(table->by_id);
	hashmap__free(table->map);
	*table = (struct intern_table){};
}
