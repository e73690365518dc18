/* SPDX-License-Identifier: GPL-2.0 */
/* Recording through the unmodified arm_spe driver, and decoding its AUX data. */
#ifndef SPE_SESSION_H
#define SPE_SESSION_H

#include <stdalign.h>

#include "perf_test.h"

#define BIT(n)		(1ULL << (n))
#define ADDRESS(x)	((x) & (BIT(56) - 1))
#define LEVEL(x)	((x) >> 61 & 3)

/* attr.config of arm_spe_0 */
#define TS_ENABLE	BIT(0)
#define PA_ENABLE	BIT(1)
#define JITTER		BIT(16)
#define BRANCH_FILTER	BIT(32)
#define LOAD_FILTER	BIT(33)
#define STORE_FILTER	BIT(34)
#define DISCARD		BIT(35)

#define EXCEPTION	BIT(0)
#define RETIRED		BIT(1)
#define ACCESS		(BIT(2) | BIT(4))
#define NOT_TAKEN	BIT(6)
#define MISALIGNED	BIT(11)
#define PARTIAL		BIT(17)
#define EMPTY		(BIT(17) | BIT(18))
#define STREAMING	BIT(24)

/* The Operation Type packet, as one number: class, then subclass. */
#define OTHER(x)	(0x000 | (x))
#define LDST(x)		(0x100 | (x))
#define BRANCH(x)	(0x200 | (x))

#define MAX_RECORDS	16384

enum { PC, TARGET, VIRTUAL, PHYSICAL };

struct record {
	/* Packets that are absent read as 0. */
	__u64 address[4], events, time;
	unsigned int op, total_latency, issue_latency;
};

struct session {
	int fd;
	struct ring ring;
	unsigned char *aux;
	/* The union of the flags of the PERF_RECORD_AUX records */
	__u64 aux_flags;
	int count;
	struct record records[MAX_RECORDS];
};

static inline struct perf_event_attr spe_attr(__u64 config)
{
	return (struct perf_event_attr){
		.type = pmu_type("arm_spe_0"),
		.config = config,
		.sample_period = 256,
		.exclude_kernel = 1,
		.disabled = 1,
	};
}

/* Returns 0 or -errno. The event starts disabled. */
static inline int session_open(struct session *s, struct perf_event_attr *attr, size_t aux_bytes)
{
	int ret;

	s->count = 0;
	s->aux_flags = 0;
	s->fd = event_open(attr, 0, -1, -1);
	ret = s->fd < 0 ? s->fd : ring_map(&s->ring, s->fd, 16);
	if (ret)
		return ret;

	s->ring.page->aux_offset = s->ring.length;
	s->ring.page->aux_size = aux_bytes;
	s->aux = mmap(NULL, aux_bytes, PROT_READ | PROT_WRITE, MAP_SHARED, s->fd, s->ring.length);
	return s->aux == MAP_FAILED ? -errno : 0;
}

static inline void session_close(struct session *s)
{
	munmap(s->aux, s->ring.page->aux_size);
	ring_unmap(&s->ring);
	close(s->fd);
}

/* Returns 1 for a packet that ends the record, 0 for any other, and -1 for a bad one. */
static inline int take_packet(struct record *r, unsigned char header, __u64 payload)
{
	switch (header) {
	case 0xb0 ... 0xb3:
		r->address[header & 3] = payload;
		return 0;
	case 0x48 ... 0x4a:
		r->op = (header & 3) << 8 | payload;
		return 0;
	case 0x62:
		r->events = payload;
		return 0;
	case 0x98:
		r->total_latency = payload;
		return 0;
	case 0x99:
		r->issue_latency = payload;
		return 0;
	case 0x9a:	/* translation latency */
	case 0x64:	/* context */
		return 0;
	case 0x71:
		r->time = payload;
		return 1;
	case 0x01:
		return 1;
	}
	return -1;
}

/* Add the AUX data to s->records and release it. Fails unless it is whole records. */
static inline int session_drain(struct session *s)
{
	struct perf_event_mmap_page *page = s->ring.page;
	/* Pairs with the kernel's store of aux_head: no stale data. */
	__u64 head = __atomic_load_n(&page->aux_head, __ATOMIC_ACQUIRE), at = page->aux_tail;
	const struct perf_event_header *header;
	struct record record = {};
	bool inside = false;

	while ((header = ring_next(&s->ring)))
		if (header->type == PERF_RECORD_AUX)
			s->aux_flags |= s->ring.record.words[3];

	while (at < head) {
		unsigned char first = s->aux[at++ % page->aux_size];
		int bytes = first > 1 ? 1 << (first >> 4 & 3) : 0, ret;
		__u64 payload = 0;

		if (!first)
			continue;
		for (int i = 0; i < bytes; i++)
			payload |= (__u64)s->aux[at++ % page->aux_size] << 8 * i;
		ret = take_packet(&record, first, payload);
		if (ret < 0 || s->count == MAX_RECORDS)
			return -EINVAL;
		inside = !ret;
		if (ret) {
			s->records[s->count++] = record;
			record = (struct record){};
		}
	}
	/* Pairs with the kernel's load of aux_tail: it overwrites nothing unread. */
	__atomic_store_n(&page->aux_tail, head, __ATOMIC_RELEASE);
	return inside || at != head ? -EINVAL : 0;
}

/* Record one call of work(arg, rounds). Returns 0 or -errno. */
static inline int session_record(struct session *s, struct perf_event_attr *attr,
				 void (*work)(void *, long), void *arg, long rounds)
{
	int ret = session_open(s, attr, 1 << 20);

	if (ret)
		return ret;
	event_enable(s->fd);
	work(arg, rounds);
	event_disable(s->fd);
	ret = session_drain(s);
	session_close(s);
	return ret;
}

#endif /* SPE_SESSION_H */
