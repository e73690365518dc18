// SPDX-License-Identifier: GPL-2.0
/*
 * Giving each rotated file and each snapshot its order and its dates.
 *
 * A PERF_RECORD_CLOCK holds for what follows it in its ring buffer, and the kernel does
 * not know that a file has ended. So a buffer's last one is written again before its
 * first records in the next file. A buffer that is overwritten has its newest record
 * first, and is turned round.
 */
#include "carry.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <internal/lib.h>
#include <linux/kernel.h>
#include <linux/time64.h>
#include <linux/zalloc.h>
#include <perf/mmap.h>

#include "evlist.h"
#include "evsel.h"
#include "intlist.h"
#include "mmap.h"
#include "now.h"
#include "wall-clock.h"

/* How well two readings of the clocks from user space give their offset. */
#define SAME_OFFSET	NSEC_PER_MSEC

struct carry {
	/* The buffer's last PERF_RECORD_CLOCK. Before the first, it has no size. */
	struct perf_record_clock last;
	u64 sample_id[6];
	/* The file that has been told it. */
	unsigned int file;
};

/* From a struct mmap to its struct carry. It does not change while threads read it. */
static struct intlist *carries;
static unsigned int file;

static int add_carries(struct mmap *maps, int nr)
{
	for (int i = 0; maps && i < nr; i++) {
		struct int_node *node = intlist__findnew(carries, (unsigned long)&maps[i]);
		struct carry *carry = node ? zalloc(sizeof(*carry)) : NULL;

		if (!carry)
			return -ENOMEM;
		carry->last.monotonic = clock__now(CLOCK_MONOTONIC);
		carry->last.realtime = clock__now(CLOCK_REALTIME);
		node->priv = carry;
	}
	return 0;
}

/* Call when the buffers are mapped, and before the attributes are written. */
int clock_carry__init(struct evlist *evlist, bool rotates)
{
	const struct perf_event_attr *attr = &evlist__first(evlist)->core.attr;
	int nr = evlist__core(evlist)->nr_mmaps;
	struct evsel *evsel;

	if (!attr->clock_records && !clock__can_step_back(attr))
		return 0;

	/* In the file, no buffer will be backward. */
	evlist__for_each_entry(evlist, evsel)
		evsel->core.attr.write_backward = 0;

	carries = intlist__new(NULL);
	if (!carries)
		return -ENOMEM;
	return add_carries(rotates && attr->clock_records ? evlist__mmap(evlist) : NULL, nr) ?:
	       add_carries(evlist__overwrite_mmap(evlist), nr);
}

void clock_carry__next_file(void)
{
	file++;
}

static struct perf_event_header *header_at(struct mmap *map, u64 at)
{
	return map->core.base + page_size + (at & map->core.mask);
}

static void copy_record(struct mmap *map, u64 at, void *to, size_t most)
{
	size_t size = min_t(size_t, header_at(map, at)->size, most);
	size_t first = min_t(size_t, size, (map->core.mask + 1 - (at & map->core.mask)));

	memcpy(to, header_at(map, at), first);
	memcpy(to + first, header_at(map, 0), size - first);
}

static void remember(struct carry *carry, struct mmap *map, u64 at)
{
	copy_record(map, at, carry, offsetof(struct carry, file));
}

static int retell(struct carry *carry, struct mmap *map, void *to, clock_carry_push_t push)
{
	return carry->last.header.size ? push(map, to, carry, carry->last.header.size) : 0;
}

static int push_turned(struct carry *carry, struct mmap *map, void *to, clock_carry_push_t push)
{
	u64 offset = carry->last.realtime - carry->last.monotonic, at, newest = map->core.start;
	size_t size = map->core.end - newest, left = size, skip = 0;
	struct carry oldest = {}, before = *carry;
	void *turned = malloc(size);
	int err;

	if (!turned)
		return -1;

	for (at = newest; left; at += header_at(map, at)->size) {
		left -= header_at(map, at)->size;
		copy_record(map, at, turned + left, size);
		if (header_at(map, at)->type != PERF_RECORD_CLOCK)
			continue;
		if (!oldest.last.header.size)
			remember(carry, map, at);
		remember(&oldest, map, at);
		skip = left;
	}

	/*
	 * If records were overwritten, so may be the one that holds for the oldest. Unless
	 * the clock is as it was, their dates are not known, and they count as overwritten.
	 */
	if (map->core.end == map->core.prev || !oldest.last.header.size) {
		err = retell(&before, map, to, push);
		skip = 0;
	} else if (llabs((s64)(oldest.last.realtime - oldest.last.monotonic - offset)) <
		   SAME_OFFSET) {
		err = retell(&oldest, map, to, push);
		skip = 0;
	} else {
		err = 0;
	}

	if (err >= 0)
		err = push(map, to, turned + skip, size - skip);
	free(turned);
	return err;
}

/*
 * Call before the records between map->core.start and map->core.end are pushed.
 * Returns 1 if this has pushed them, 0 if not, and a negative number on failure.
 */
int clock_carry__push(struct mmap *map, void *to, clock_carry_push_t push)
{
	struct int_node *node = carries ? intlist__find(carries, (unsigned long)map) : NULL;
	struct carry *carry = node ? node->priv : NULL;

	if (!carry)
		return 0;
	if (map->core.overwrite)
		return push_turned(carry, map, to, push) < 0 ? -1 : 1;

	if (carry->file != file && retell(carry, map, to, push) < 0)
		return -1;

	carry->file = file;
	for (u64 at = map->core.start; at != map->core.end; at += header_at(map, at)->size) {
		if (header_at(map, at)->type == PERF_RECORD_CLOCK)
			remember(carry, map, at);
	}
	return 0;
}
