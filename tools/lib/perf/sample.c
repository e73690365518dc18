// SPDX-License-Identifier: GPL-2.0
/* Finding a field in a PERF_RECORD_SAMPLE. */
#include <errno.h>
#include <stdbool.h>
#include <string.h>
#include <linux/kernel.h>
#include <perf/sample.h>

#define WORD	sizeof(__u64)
/* In the abi of a register dump: vector and predicate registers follow. */
#define REGS_ABI_SIMD	4

#define FIXED(bit)	{ PERF_SAMPLE_##bit, WORD, 0 }
#define VARIES(bit)	{ PERF_SAMPLE_##bit, 0, 0 }
#define AT(member)	(offsetof(struct perf_sample_fields, member) + 1)

/* In the order of a sample. */
static const struct field {
	__u64 bit;
	size_t size;
	/* One more than its offset in struct perf_sample_fields, if that has it. */
	size_t copy;
} layout[] = {
	FIXED(IDENTIFIER), FIXED(IP), FIXED(TID), FIXED(TIME), FIXED(ADDR), FIXED(ID),
	FIXED(STREAM_ID), FIXED(CPU), FIXED(PERIOD), VARIES(READ), VARIES(CALLCHAIN), VARIES(RAW),
	VARIES(BRANCH_STACK), VARIES(REGS_USER), VARIES(STACK_USER), FIXED(WEIGHT),
	FIXED(WEIGHT_STRUCT), FIXED(DATA_SRC), FIXED(TRANSACTION), VARIES(REGS_INTR),
	FIXED(PHYS_ADDR), FIXED(CGROUP), FIXED(DATA_PAGE_SIZE), FIXED(CODE_PAGE_SIZE),
	{ PERF_SAMPLE_TGID, sizeof(struct perf_record_sample_tgid), AT(tgid) },
	{ PERF_SAMPLE_SIMD_FLAGS, WORD, AT(simd_flags) },
	{ PERF_SAMPLE_TASK_ID, sizeof(struct perf_record_sample_task_id), AT(task_id) },
	{ PERF_SAMPLE_SIMD_OP, WORD, AT(simd_op) },
	VARIES(TAG), VARIES(AUX),
};

/* What is left of a record. */
struct cursor {
	const char *at;
	size_t left;
};

/* A count in the word @nth. One that is missing, or too large for a record, fits no record. */
static __u64 count_at(struct cursor from, __u64 nth)
{
	__u64 count = 1 << 16;

	if (nth < from.left / WORD)
		memcpy(&count, from.at + nth * WORD, WORD);
	return min_t(__u64, count, 1 << 16);
}

static __u64 read_size(struct cursor from, __u64 format)
{
	__u64 times = __builtin_popcountll(format & (PERF_FORMAT_TOTAL_TIME_ENABLED |
						     PERF_FORMAT_TOTAL_TIME_RUNNING));
	__u64 each = 1 + __builtin_popcountll(format & (PERF_FORMAT_ID | PERF_FORMAT_LOST));

	return WORD * (times + (format & PERF_FORMAT_GROUP ? 1 + count_at(from, 0) * each : each));
}

static __u64 regs_size(struct cursor from, __u64 mask)
{
	__u64 abi = count_at(from, 0), words = abi ? 1 + __builtin_popcountll(mask) : 1;

	if (abi & REGS_ABI_SIMD)
		words += 4 + count_at(from, words) * count_at(from, words + 1) +
			 count_at(from, words + 2) * count_at(from, words + 3);
	return WORD * words;
}

static __u64 size_of(const struct field *field, const struct perf_event_attr *attr,
		     struct cursor from, bool as_asked)
{
	bool has_counters = !!(attr->branch_sample_type & PERF_SAMPLE_BRANCH_COUNTERS) == as_asked;
	bool has_index = attr->branch_sample_type & PERF_SAMPLE_BRANCH_HW_INDEX;
	__u64 count = count_at(from, 0);
	__u32 raw = 0;

	switch (field->bit) {
	case PERF_SAMPLE_READ:
		return read_size(from, attr->read_format);
	case PERF_SAMPLE_CALLCHAIN:
		return WORD * (1 + count);
	case PERF_SAMPLE_RAW:
		memcpy(&raw, from.at, min(from.left, sizeof(raw)));
		return sizeof(raw) + (__u64)raw;
	case PERF_SAMPLE_BRANCH_STACK:
		return WORD * (1 + (has_index && (count || as_asked)) + count * (3 + has_counters));
	case PERF_SAMPLE_REGS_USER:
		return regs_size(from, attr->sample_regs_user);
	case PERF_SAMPLE_REGS_INTR:
		return regs_size(from, attr->sample_regs_intr);
	case PERF_SAMPLE_STACK_USER:
		return count ? 2 * WORD + count : WORD;
	case PERF_SAMPLE_TAG:
	case PERF_SAMPLE_AUX:
		return WORD + PERF_ALIGN(count, WORD);
	default:
		return field->size;
	}
}

/* Fill in @found, by the index in layout[]. Returns whether the fields make up the record. */
static bool walk(const struct perf_event_attr *attr, const union perf_event *event,
		 bool as_asked, struct cursor *found)
{
	struct cursor rest = {
		(const char *)event->sample.array, event->header.size - sizeof(event->header)
	};

	for (size_t i = 0; i < ARRAY_SIZE(layout); i++) {
		__u64 size = attr->sample_type & layout[i].bit ?
			     size_of(&layout[i], attr, rest, as_asked) : 0;

		if (size > rest.left)
			return false;
		found[i] = (struct cursor){ rest.at, size };
		rest = (struct cursor){ rest.at + size, rest.left - size };
	}
	return !rest.left;
}

static int find_all(const struct perf_event_attr *attr, const union perf_event *event,
		    struct cursor *found)
{
	__u64 unknown = attr->sample_type;

	for (size_t i = 0; i < ARRAY_SIZE(layout); i++)
		unknown &= ~layout[i].bit;

	if (event->header.type != PERF_RECORD_SAMPLE ||
	    event->header.size <
		    sizeof(event->header) + perf_sample_fields__size(attr->sample_type))
		return -EINVAL;
	if (unknown ||
	    ((attr->sample_type & PERF_SAMPLE_READ) && attr->read_format >= PERF_FORMAT_MAX))
		return -EOPNOTSUPP;

	/*
	 * The attribute does not tell all about a branch stack. It has counters if any event of
	 * its group asks for them, and an empty one may lack its index.
	 */
	return walk(attr, event, true, found) || walk(attr, event, false, found) ? 0 : -EINVAL;
}

int perf_sample__find(const struct perf_event_attr *attr, const union perf_event *event,
		      __u64 field, const void **data)
{
	struct cursor found[ARRAY_SIZE(layout)];
	int err = find_all(attr, event, found);

	for (size_t i = 0; !err && i < ARRAY_SIZE(layout); i++) {
		if (layout[i].bit == field && found[i].left) {
			*data = found[i].at;
			return found[i].left;
		}
	}
	return err ?: -ENOENT;
}

size_t perf_sample_fields__size(__u64 sample_type)
{
	size_t size = 0;

	for (size_t i = 0; i < ARRAY_SIZE(layout); i++)
		size += layout[i].copy && (sample_type & layout[i].bit) ? layout[i].size : 0;
	return size;
}

int perf_sample_fields__read(struct perf_sample_fields *fields, const struct perf_event_attr *attr,
			     const union perf_event *event)
{
	struct cursor found[ARRAY_SIZE(layout)];
	int err = find_all(attr, event, found);

	memset(fields, 0, sizeof(*fields));
	if (err == -EOPNOTSUPP && !perf_sample_fields__size(attr->sample_type))
		return 0;

	for (size_t i = 0; !err && i < ARRAY_SIZE(layout); i++) {
		if (layout[i].copy)
			memcpy((char *)fields + layout[i].copy - 1, found[i].at, found[i].left);
	}
	return err;
}
