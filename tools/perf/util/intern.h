/* SPDX-License-Identifier: GPL-2.0 */
#ifndef __PERF_INTERN_H
#define __PERF_INTERN_H

#include <stddef.h>
#include <linux/types.h>

struct hashmap;

/**
 * struct interned - the one copy of some bytes
 * @id: Counts from 0, in the order of their coming.
 * @size: That of @data, after which comes a NUL.
 * @value: For the table's user; 0 at first.
 * @data: The bytes.
 */
struct interned {
	u32 id, size;
	u64 value;
	const void *data;
};

/* A set of them, which is empty if it is all zeros. */
struct intern_table {
	struct hashmap *map;
	struct interned **by_id;
	size_t nr, room;
};

struct interned *intern(struct intern_table *table, const void *data, size_t size);
void intern_table__clear(struct intern_table *table);

#endif /* __PERF_INTERN_H */
