/* SPDX-License-Identifier: GPL-2.0 */
/* Parsing PERF_RECORD_SAMPLE, as the UAPI header lays it out. */
#ifndef PERF_TEST_SAMPLE_H
#define PERF_TEST_SAMPLE_H

#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>

#include "perf_test_ring.h"

/* Fields that were not asked for are 0. The pointers lead into the record. */
struct sample {
	__u16 misc, size;
	__u64 identifier, ip;
	__u32 pid, tid;
	__u64 time, addr, id, stream_id;
	__u32 cpu;
	__u64 period;
	const __u64 *read;
	__u64 nr_ips;
	const __u64 *ips;
	__u64 nr_branches, hw_idx;
	const struct perf_branch_entry *branches;
	__u64 stack_size;
	union perf_sample_weight weight;
	union perf_mem_data_src data_src;
	const __u64 *regs_intr;
	__u64 transaction, phys_addr, cgroup, data_page_size, code_page_size;
	struct {
		__u32 tgid, tid;
		__u64 pid_ns;
	} own;
	union perf_simd_flags simd;
	struct {
		__u64 process_id, thread_id, pid_ns_id;
		__u32 pid, tid;
	} task;
	union perf_simd_op op;
	__u64 tag_size;
	const __u8 *tag;
	__u64 aux_size;
};

struct sample_cursor {
	const __u64 *next, *end;
	bool overrun;
};

static inline const void *sample_skip(struct sample_cursor *c, __u64 words)
{
	const __u64 *start = c->next;

	if (words > (__u64)(c->end - c->next))
		c->overrun = true;
	else
		c->next += words;
	return start;
}

static inline __u64 sample_u64(struct sample_cursor *c, __u64 present)
{
	const __u64 *word = sample_skip(c, !!present);

	return present && !c->overrun ? *word : 0;
}

static inline void sample_u32s(struct sample_cursor *c, __u64 present, __u32 *a, __u32 *b)
{
	union {
		__u64 word;
		__u32 half[2];
	} pair = { sample_u64(c, present) };

	*a = pair.half[0];
	*b = pair.half[1];
}

static inline const __u64 *sample_read_values(struct sample_cursor *c, __u64 format)
{
	const __u64 *start = c->next;
	__u64 nr = format & PERF_FORMAT_GROUP ? sample_u64(c, true) : 1;

	sample_u64(c, format & PERF_FORMAT_TOTAL_TIME_ENABLED);
	sample_u64(c, format & PERF_FORMAT_TOTAL_TIME_RUNNING);
	sample_skip(c, nr * (1 + !!(format & PERF_FORMAT_ID) + !!(format & PERF_FORMAT_LOST)));
	return start;
}

static inline void sample_branches(struct sample_cursor *c, __u64 type, struct sample *s)
{
	s->nr_branches = sample_u64(c, true);
	s->hw_idx = sample_u64(c, type & PERF_SAMPLE_BRANCH_HW_INDEX);
	s->branches = sample_skip(c, s->nr_branches * sizeof(*s->branches) / sizeof(__u64));
	if (type & PERF_SAMPLE_BRANCH_COUNTERS)
		sample_skip(c, s->nr_branches);
}

/* Returns whether the record has exactly the size that its fields add up to. */
static inline bool sample_parse(const struct perf_event_attr *attr,
				const struct perf_event_header *header, struct sample *s)
{
	const __u64 *words = (const __u64 *)header;
	struct sample_cursor c = { words + 1, words + header->size / sizeof(__u64) };
	__u64 type = attr->sample_type;
	__u32 raw_size, unused;

	*s = (struct sample){ .misc = header->misc, .size = header->size };
	s->identifier = sample_u64(&c, type & PERF_SAMPLE_IDENTIFIER);
	s->ip = sample_u64(&c, type & PERF_SAMPLE_IP);
	sample_u32s(&c, type & PERF_SAMPLE_TID, &s->pid, &s->tid);
	s->time = sample_u64(&c, type & PERF_SAMPLE_TIME);
	s->addr = sample_u64(&c, type & PERF_SAMPLE_ADDR);
	s->id = sample_u64(&c, type & PERF_SAMPLE_ID);
	s->stream_id = sample_u64(&c, type & PERF_SAMPLE_STREAM_ID);
	sample_u32s(&c, type & PERF_SAMPLE_CPU, &s->cpu, &unused);
	s->period = sample_u64(&c, type & PERF_SAMPLE_PERIOD);
	if (type & PERF_SAMPLE_READ)
		s->read = sample_read_values(&c, attr->read_format);
	s->nr_ips = sample_u64(&c, type & PERF_SAMPLE_CALLCHAIN);
	s->ips = sample_skip(&c, s->nr_ips);
	/* The first four bytes of raw data share a word with its size. */
	sample_u32s(&c, type & PERF_SAMPLE_RAW, &raw_size, &unused);
	sample_skip(&c, raw_size / sizeof(__u64));
	if (type & PERF_SAMPLE_BRANCH_STACK)
		sample_branches(&c, attr->branch_sample_type, s);
	if (sample_u64(&c, type & PERF_SAMPLE_REGS_USER))
		sample_skip(&c, __builtin_popcountll(attr->sample_regs_user));
	s->stack_size = sample_u64(&c, type & PERF_SAMPLE_STACK_USER);
	sample_skip(&c, s->stack_size / sizeof(__u64) + !!s->stack_size);
	s->weight.full = sample_u64(&c, type & PERF_SAMPLE_WEIGHT_TYPE);
	s->data_src.val = sample_u64(&c, type & PERF_SAMPLE_DATA_SRC);
	s->transaction = sample_u64(&c, type & PERF_SAMPLE_TRANSACTION);
	if (sample_u64(&c, type & PERF_SAMPLE_REGS_INTR))
		s->regs_intr = sample_skip(&c, __builtin_popcountll(attr->sample_regs_intr));
	s->phys_addr = sample_u64(&c, type & PERF_SAMPLE_PHYS_ADDR);
	s->cgroup = sample_u64(&c, type & PERF_SAMPLE_CGROUP);
	s->data_page_size = sample_u64(&c, type & PERF_SAMPLE_DATA_PAGE_SIZE);
	s->code_page_size = sample_u64(&c, type & PERF_SAMPLE_CODE_PAGE_SIZE);
	sample_u32s(&c, type & PERF_SAMPLE_TGID, &s->own.tgid, &s->own.tid);
	s->own.pid_ns = sample_u64(&c, type & PERF_SAMPLE_TGID);
	s->simd.val = sample_u64(&c, type & PERF_SAMPLE_SIMD_FLAGS);
	s->task.process_id = sample_u64(&c, type & PERF_SAMPLE_TASK_ID);
	s->task.thread_id = sample_u64(&c, type & PERF_SAMPLE_TASK_ID);
	s->task.pid_ns_id = sample_u64(&c, type & PERF_SAMPLE_TASK_ID);
	sample_u32s(&c, type & PERF_SAMPLE_TASK_ID, &s->task.pid, &s->task.tid);
	s->op.val = sample_u64(&c, type & PERF_SAMPLE_SIMD_OP);
	s->tag_size = sample_u64(&c, type & PERF_SAMPLE_TAG);
	s->tag = sample_skip(&c, (s->tag_size + 7) / sizeof(__u64));
	s->aux_size = sample_u64(&c, type & PERF_SAMPLE_AUX);
	sample_skip(&c, s->aux_size / sizeof(__u64));

	return !c.overrun && c.next == c.end && !(header->size % sizeof(__u64));
}

/*
 * Parse the next sample, passing over other records. Returns false if there is
 * none. A sample of the wrong size aborts the program, and so fails the test.
 */
static inline bool ring_next_sample(struct ring *ring, const struct perf_event_attr *attr,
				    struct sample *s)
{
	const struct perf_event_header *header;

	while ((header = ring_next(ring))) {
		if (header->size && header->type != PERF_RECORD_SAMPLE)
			continue;
		if (header->size && sample_parse(attr, header, s))
			return true;
		fprintf(stderr, "# %u bytes are no sample of type %#llx\n", header->size,
			(unsigned long long)attr->sample_type);
		abort();
	}
	return false;
}

static inline int sample_cpumode(const struct sample *s)
{
	return s->misc & PERF_RECORD_MISC_CPUMODE_MASK;
}

#endif /* PERF_TEST_SAMPLE_H */
