// SPDX-License-Identifier: GPL-2.0
#include <errno.h>
#include <string.h>
#include <internal/tests.h>
#include <linux/kernel.h>
#include <perf/sample.h>

#include "tests.h"

#define FIELD(bit, ...) \
	{ PERF_SAMPLE_##bit, sizeof((__u64[]){ __VA_ARGS__ }), { __VA_ARGS__ } }

/* As the UAPI header lays them out. The raw data is put in when the byte order is known. */
static struct field {
	__u64 bit;
	int size;
	__u64 words[12];
} fields[] = {
	FIELD(IDENTIFIER, 1), FIELD(IP, 2), FIELD(TID, 3), FIELD(TIME, 4), FIELD(ADDR, 5),
	FIELD(ID, 6), FIELD(STREAM_ID, 7), FIELD(CPU, 8), FIELD(PERIOD, 9),
	FIELD(READ, 2, 10, 11, 12, 13, 14), FIELD(CALLCHAIN, 2, 15, 16), FIELD(RAW, 0, 17),
	/* One entry, with hw_idx and counters */
	FIELD(BRANCH_STACK, 1, 18, 19, 20, 21, 22),
	FIELD(REGS_USER, 2, 23, 24), FIELD(STACK_USER, 16, 25, 26, 8), FIELD(WEIGHT_STRUCT, 27),
	FIELD(DATA_SRC, 28), FIELD(TRANSACTION, 29),
	/* With a vector of two words, and a predicate of one */
	FIELD(REGS_INTR, 6, 30, 1, 2, 1, 1, 31, 32, 33),
	FIELD(PHYS_ADDR, 34), FIELD(CGROUP, 35), FIELD(DATA_PAGE_SIZE, 36),
	FIELD(CODE_PAGE_SIZE, 37), FIELD(TGID, 38, 39), FIELD(SIMD_FLAGS, 40),
	FIELD(TASK_ID, 41, 42, 43, 44), FIELD(SIMD_OP, 45), FIELD(TAG, 11, 46, 47),
	FIELD(AUX, 8, 48),
};

static struct perf_event_attr attr = {
	.read_format		= PERF_FORMAT_GROUP | PERF_FORMAT_TOTAL_TIME_ENABLED |
				  PERF_FORMAT_ID,
	.branch_sample_type	= PERF_SAMPLE_BRANCH_HW_INDEX,
	.sample_regs_user	= 0x5,
	.sample_regs_intr	= 0x100,
};

static union perf_event event;

static void make_sample(__u64 sample_type)
{
	attr.sample_type = 0;
	event.header = (struct perf_event_header){ PERF_RECORD_SAMPLE, 0, sizeof(event.header) };
	for (struct field *field = fields; field < fields + ARRAY_SIZE(fields); field++) {
		if (field->bit == PERF_SAMPLE_RAW)
			memcpy(field->words, &(__u32){ 12 }, sizeof(__u32));
		if (!(sample_type & field->bit))
			continue;

		memcpy((char *)&event + event.header.size, field->words, field->size);
		event.header.size += field->size;
		attr.sample_type |= field->bit;
	}
}

static int test_layout(__u64 sample_type)
{
	const void *data;

	make_sample(sample_type);
	for (struct field *field = fields; field < fields + ARRAY_SIZE(fields); field++) {
		int size = perf_sample__find(&attr, &event, field->bit, &data);

		__T("wrong size", size == (sample_type & field->bit ? field->size : -ENOENT));
		__T("wrong place", size < 0 || !memcmp(data, field->words, size));
	}
	return 0;
}

static int test_refusals(void)
{
	struct perf_sample_fields copy;
	const void *data;

	make_sample(-1ULL & ~PERF_SAMPLE_BRANCH_STACK);
	__T("no copy", !perf_sample_fields__read(&copy, &attr, &event));
	__T("wrong copy", copy.tgid.pid_ns == 39 && copy.simd_op.val == 45);

	while (event.header.size--)
		__T("cut", perf_sample__find(&attr, &event, PERF_SAMPLE_IP, &data) == -EINVAL);

	make_sample(PERF_SAMPLE_CALLCHAIN);
	event.sample.array[0] = (1ULL << 61) + 2;
	__T("wrapped", perf_sample__find(&attr, &event, PERF_SAMPLE_CALLCHAIN, &data) == -EINVAL);

	make_sample(PERF_SAMPLE_IP);
	attr.sample_type |= 1ULL << 26;
	__T("unknown", perf_sample__find(&attr, &event, PERF_SAMPLE_IP, &data) == -EOPNOTSUPP);
	return 0;
}

int test_sample(int argc, char **argv)
{
	__T_START;

	for (int bit = 0; bit < 32; bit++) {
		test_layout(1ULL << bit);
		test_layout(~(1ULL << bit));
	}
	test_refusals();

	__T_END;
	return tests_failed == 0 ? 0 : -1;
}
