/* SPDX-License-Identifier: GPL-2.0 */
/* Reading the records of an event's ring buffer, oldest first. */
#ifndef PERF_TEST_RING_H
#define PERF_TEST_RING_H

#include <errno.h>
#include <linux/perf_event.h>
#include <string.h>
#include <sys/mman.h>
#include <time.h>
#include <unistd.h>

#include "perf_test_abi.h"

struct ring {
	struct perf_event_mmap_page *page;
	size_t length;
	/* The sums of the PERF_RECORD_LOST and _LOST_SAMPLES records read so far. */
	__u64 lost, lost_samples;
	/* The PERF_RECORD_THROTTLE records read so far. */
	__u64 throttles;
	/* The PERF_RECORD_CLOCK records read so far, and the last one by clock id. */
	__u64 clock_records, clocks[CLOCK_TAI + 1];
	/* The last record read, in one piece. */
	union {
		struct perf_event_header header;
		__u64 words[65536 / sizeof(__u64)];
	} record;
};

/* Map a buffer with a power of two of data pages. Returns 0 or -errno. */
static inline int ring_map(struct ring *ring, int fd, size_t pages)
{
	void *map;

	ring->length = (pages + 1) * getpagesize();
	ring->lost = 0;
	ring->lost_samples = 0;
	ring->throttles = 0;
	ring->clock_records = 0;
	map = mmap(NULL, ring->length, PROT_READ | PROT_WRITE, MAP_SHARED, fd, 0);
	ring->page = map == MAP_FAILED ? NULL : map;
	return ring->page ? 0 : -errno;
}

static inline void ring_unmap(struct ring *ring)
{
	if (ring->page)
		munmap(ring->page, ring->length);
	ring->page = NULL;
}

/* Copy the record at a position of the buffer to ring->record. */
static inline const struct perf_event_header *ring_copy(struct ring *ring, __u64 position)
{
	const char *data = (char *)ring->page + ring->page->data_offset;
	size_t size = ring->page->data_size, start = position & (size - 1);
	size_t length = ((const struct perf_event_header *)(data + start))->size;
	size_t first = length < size - start ? length : size - start;

	ring->record.words[0] = 0;
	memcpy(&ring->record, data + start, first);
	memcpy((char *)&ring->record + first, data, length - first);
	return &ring->record.header;
}

static inline void ring_note_clocks(struct ring *ring)
{
	static const clockid_t order[] = {
		CLOCK_MONOTONIC, CLOCK_MONOTONIC_RAW, CLOCK_REALTIME, CLOCK_BOOTTIME, CLOCK_TAI
	};

	for (int i = 0; i < 5; i++)
		ring->clocks[order[i]] = ring->record.words[1 + i];
	ring->clock_records++;
}

/* What clock @to read when @from read @time, for the last record read. */
static inline __u64 ring_convert(const struct ring *ring, __u64 time, clockid_t from, clockid_t to)
{
	return time - ring->clocks[from] + ring->clocks[to];
}

/* The next record, which is valid until the next call, or NULL. */
static inline const struct perf_event_header *ring_next(struct ring *ring)
{
	/* Pairs with the barrier before the kernel stores data_head: no stale data. */
	__u64 head = __atomic_load_n(&ring->page->data_head, __ATOMIC_ACQUIRE);
	__u64 tail = ring->page->data_tail;
	const struct perf_event_header *header;

	if (tail == head)
		return NULL;
	header = ring_copy(ring, tail);
	/* Pairs with the kernel's load of data_tail: it overwrites nothing uncopied. */
	__atomic_store_n(&ring->page->data_tail, tail + header->size, __ATOMIC_RELEASE);

	if (header->type == PERF_RECORD_LOST)
		ring->lost += ring->record.words[2];
	if (header->type == PERF_RECORD_LOST_SAMPLES)
		ring->lost_samples += ring->record.words[1];
	if (header->type == PERF_RECORD_THROTTLE)
		ring->throttles++;
	if (header->type == PERF_RECORD_CLOCK)
		ring_note_clocks(ring);
	return header;
}

#endif /* PERF_TEST_RING_H */
