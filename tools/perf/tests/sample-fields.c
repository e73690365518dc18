// SPDX-License-Identifier: GPL-2.0
/* Expected values are written out from the ABI, not made with the code under test. */
#include <errno.h>
#include <string.h>
#include <linux/bitops.h>
#include <linux/kernel.h>
#include <perf/sample.h>
#include <subcmd/parse-options.h>

#include "arm-spe-decoder/arm-spe-decoder.h"
#include "arm-spe-simd.h"
#include "debug.h"
#include "event.h"
#include "evsel.h"
#include "parse-branch-options.h"
#include "sample.h"
#include "simd.h"
#include "tests.h"
#include "time-utils.h"

struct record {
	struct perf_event_header header;
	u64 code_page_size;
	struct perf_record_sample_tgid ids;
	u64 simd_flags;
	u64 aux_size;
};

#define RECORD_TYPE \
	(PERF_SAMPLE_CODE_PAGE_SIZE | PERF_SAMPLE_TGID | PERF_SAMPLE_SIMD_FLAGS | PERF_SAMPLE_AUX)

static int parse_event(u64 type, union perf_event *event, bool foreign, struct perf_sample *sample)
{
	struct perf_event_attr attr = { .sample_type = type };
	struct evsel *evsel = evsel__new(&attr);
	int err;

	if (!evsel)
		return -ENOMEM;

	evsel->needs_swap = foreign;
	err = evsel__parse_sample(evsel, event, sample);
	perf_sample__exit(sample);
	evsel__put(evsel);
	return err;
}

static int parse(u64 type, u16 size, bool foreign, struct perf_sample *sample)
{
	union {
		union perf_event event;
		struct record record;
	} u = {
		.record = {
			.header = { .type = PERF_RECORD_SAMPLE, .size = size },
			.code_page_size = 4096,
			.ids = { .tgid = 7, .tid = 9, .pid_ns = 4026532200 },
			.simd_flags = 0x01001101,
		},
	};

	/* A foreign sample was swapped in words of 64 bits, which exchanged the ids. */
	if (foreign) {
		u.record.ids.tgid = 9;
		u.record.ids.tid = 7;
	}

	return parse_event(type, &u.event, foreign, sample);
}

static int test__layout(struct test_suite *test __maybe_unused, int subtest __maybe_unused)
{
	for (int foreign = 0; foreign < 2; foreign++) {
		struct perf_sample s;

		TEST_ASSERT_VAL("parse", !parse(RECORD_TYPE, sizeof(struct record), foreign, &s));
		TEST_ASSERT_VAL("ids", s.ns_tgid == 7 && s.ns_tid == 9 && s.pid_ns == 4026532200);
		TEST_ASSERT_VAL("isa", s.simd_flags.isa == 1 && s.simd_flags.width == 256);
		TEST_ASSERT_VAL("pred", s.simd_flags.pred == 1 && s.simd_flags.source == 1);
	}

	return TEST_OK;
}

static int test__truncated(struct test_suite *test __maybe_unused, int subtest __maybe_unused)
{
	static const struct {
		u64 type;
		u16 size;
	} rows[] = {
		{ PERF_SAMPLE_PHYS_ADDR, 16 },
		{ PERF_SAMPLE_CGROUP, 16 },
		{ PERF_SAMPLE_DATA_PAGE_SIZE, 16 },
		{ PERF_SAMPLE_CODE_PAGE_SIZE, 16 },
		{ PERF_SAMPLE_TGID, 24 },
		{ PERF_SAMPLE_SIMD_FLAGS, 16 },
		{ RECORD_TYPE, sizeof(struct record) },
	};
	struct perf_sample s;

	for (size_t i = 0; i < ARRAY_SIZE(rows); i++) {
		TEST_ASSERT_VAL("whole", !parse(rows[i].type, rows[i].size, false, &s));
		for (u16 size = 8; size < rows[i].size; size++)
			TEST_ASSERT_VAL("cut", parse(rows[i].type, size, false, &s) == -EFAULT);
	}

	return TEST_OK;
}

static int test__odd_aux(struct test_suite *test __maybe_unused, int subtest __maybe_unused)
{
	const u64 type = PERF_SAMPLE_STACK_USER | PERF_SAMPLE_AUX;
	union {
		union perf_event event;
		struct __packed {
			struct perf_event_header header;
			u64 stack_size;
			u32 stack;
			u64 stack_used, aux_size;
			u32 aux, beyond;
		} record;
	} u = {
		.record = {
			.header = { .type = PERF_RECORD_SAMPLE, .size = 40 },
			.stack_size = 4,
			.aux_size = 4,
			.beyond = 1,
		},
	};
	struct perf_sample s;

	TEST_ASSERT_VAL("native", !parse_event(type, &u.event, false, &s));
	TEST_ASSERT_VAL("foreign", parse_event(type, &u.event, true, &s) == -EFAULT);
	TEST_ASSERT_VAL("next record", u.record.beyond == 1);

	return TEST_OK;
}

static int test__simd_names(struct test_suite *test __maybe_unused, int subtest __maybe_unused)
{
	static const struct {
		u64 val;
		const char *word, *column;
	} rows[] = {
		{ 0x00000000, "unknown", "unknown" },
		{ 0x00002000, "none", "none" },
		{ 0x01001101, "SVE/256/partial", "[p] SVE 256" },
		{ 0x08001201, "SVE/2048/empty", "[e] SVE 2048" },
		{ 0x00001302, "SME/full", "[f] SME" },
		{ 0x00802403, "ASE/128/unpredicated", "[d] ASE 128" },
		{ 0x00402010, "MMX/64", "[.] MMX 64" },
		{ 0x00802011, "SSE/128", "[.] SSE 128" },
		{ 0x01002012, "AVX/256", "[.] AVX 256" },
		{ 0x02002013, "AVX-512/512", "[.] AVX-512 512" },
		{ 0x00002014, "AMX", "[.] AMX" },
		{ 0x00002004, "other", "[.] other" },
		{ ~0ULL, "other/65535/other", "[?] other 65535" },
	};
	char text[SIMD_FLAGS_LEN];

	for (size_t i = 0; i < ARRAY_SIZE(rows); i++) {
		union perf_simd_flags flags = { .val = rows[i].val };

		simd_flags__scnprintf(flags, text, sizeof(text));
		TEST_ASSERT_VAL(rows[i].word, !strcmp(text, rows[i].word));
		simd_flags__scnprintf_column(flags, text, sizeof(text));
		TEST_ASSERT_VAL(rows[i].column, !strcmp(text, rows[i].column));

		for (size_t j = 0; j < ARRAY_SIZE(rows); j++) {
			union perf_simd_flags other = { .val = rows[j].val };

			TEST_ASSERT_VAL("distinct", !simd_flags__cmp(flags, other) == (i == j));
		}
	}

	return TEST_OK;
}

static int test__spe_flags(struct test_suite *test __maybe_unused, int subtest __maybe_unused)
{
	const u32 sve = ARM_SPE_OP_OTHER | ARM_SPE_OP_SVE;
	const u64 partial = ARM_SPE_SVE_PARTIAL_PRED;
	/* The hardware sets both events. */
	const u64 empty = partial | ARM_SPE_SVE_EMPTY_PRED;
	const struct {
		const char *what;
		u32 op;
		u64 events;
		u16 bits;
		u64 val;
	} rows[] = {
		{ "full", sve | ARM_SPE_OP_PRED, 0, 256, 0x01001301 },
		{ "partial", sve | ARM_SPE_OP_PRED, partial, 256, 0x01001101 },
		{ "empty", sve | ARM_SPE_OP_PRED, empty, 256, 0x01001201 },
		{ "unpredicated", sve, 0, 128, 0x00801401 },
		{ "compare", sve, partial, 128, 0x00801101 },
		{ "unbounded", sve, 0, 4096, 0x00001401 },
		{ "SME", ARM_SPE_OP_OTHER | ARM_SPE_OP_SME, empty, 0, 0x00001202 },
		{ "ASE", ARM_SPE_OP_OTHER | ARM_SPE_OP_ASE, 0, 0, 0x00801403 },
		{ "scalar FP", ARM_SPE_OP_OTHER | ARM_SPE_OP_FP, 0, 0, 0x00001000 },
		{ "ASE or not", ARM_SPE_OP_OTHER, 0, 0, 0 },
		{ "SIMD&FP load", ARM_SPE_OP_LDST | ARM_SPE_OP_SIMD_FP, 0, 0, 0 },
		{ "integer load", ARM_SPE_OP_LDST | ARM_SPE_OP_GP_REG, 0, 0, 0x00001000 },
		{ "call", ARM_SPE_OP_BRANCH_ERET | ARM_SPE_OP_BR_CR_BL, 0, 0, 0x00001000 },
		{ "return", ARM_SPE_OP_BRANCH_ERET | ARM_SPE_OP_BR_CR_RET, 0, 0, 0x00001000 },
	};

	for (size_t i = 0; i < ARRAY_SIZE(rows); i++) {
		struct arm_spe_record record = {
			.op = rows[i].op,
			.type = rows[i].events,
			.vector_bits = rows[i].bits,
		};
		u64 val = arm_spe_record__simd_flags(&record, true).val;

		TEST_ASSERT_VAL(rows[i].what, val == rows[i].val);
	}

	return TEST_OK;
}

static int test__dates(struct test_suite *test __maybe_unused, int subtest __maybe_unused)
{
	static const struct {
		const char *text;
		u64 time;	/* 0 if the text is refused */
	} rows[] = {
		{ "2001-09-09T01:46:40Z", 1000000000000000000ULL },
		{ "2001-09-09T01:46:40.5Z", 1000000000500000000ULL },
		{ "2001-09-09T03:46:40.000000001+02:00", 1000000000000000001ULL },
		{ "2001-09-08T20:46:40-05:00", 1000000000000000000ULL },
		{ "2001-09-09T01:46:40.0000000001Z", 0 },
		{ "2001-02-30T00:00:00Z", 0 },
		{ "1969-12-31T23:59:59Z", 0 },
		{ "9999-01-01T00:00:00Z", 0 },
		{ "2001-09-09T01:46:40x", 0 },
		{ "2001-09-09", 0 },
	};

	for (size_t i = 0; i < ARRAY_SIZE(rows); i++) {
		u64 time = 0;
		int err = parse_nsec_time(rows[i].text, &time);

		TEST_ASSERT_VAL(rows[i].text, !err == !!rows[i].time && time == rows[i].time);
	}

	return TEST_OK;
}

static int test__constants(struct test_suite *test __maybe_unused, int subtest __maybe_unused)
{
	__u64 mode = 0;

	TEST_ASSERT_VAL("synth", PERF_TYPE_SYNTH == 0x80000000U);

	TEST_ASSERT_VAL("filter", !parse_branch_str("any_call,cycles_sum", &mode));
	TEST_ASSERT_VAL("filter", mode == (PERF_SAMPLE_BRANCH_ANY_CALL | BIT(30)));

	mode = 0;
	TEST_ASSERT_VAL("no filter", !parse_branch_str("u,cycles_sum", &mode));
	TEST_ASSERT_VAL("no filter",
			mode == (PERF_SAMPLE_BRANCH_USER | PERF_SAMPLE_BRANCH_ANY | BIT(30)));

	return TEST_OK;
}

static int test__libperf(struct test_suite *test __maybe_unused, int subtest __maybe_unused)
{
	struct perf_event_attr attr = {
		.sample_type = PERF_SAMPLE_CALLCHAIN | PERF_SAMPLE_TASK_ID | PERF_SAMPLE_SIMD_OP,
	};
	/* The header, a chain of one, three ids, pid and tid, and the operation */
	u64 words[] = { 0, 1, 0x401000, 11, 12, 13, 0x500000005, 0x400042002 };
	struct perf_event_header *header = (void *)words;
	struct perf_sample_fields fields;

	*header = (struct perf_event_header){ .type = PERF_RECORD_SAMPLE, .size = sizeof(words) };
	memset(&fields, 0xff, sizeof(fields));
	TEST_ASSERT_EQUAL("read", perf_sample_fields__read(&fields, &attr, (void *)words), 0);
	TEST_ASSERT_VAL("ids", fields.task_id.process_id == 11 && fields.task_id.pid_ns_id == 13);
	TEST_ASSERT_VAL("operation", fields.simd_op.lanes == 4);
	TEST_ASSERT_VAL("absent", !fields.tgid.pid_ns && !fields.simd_flags.val);

	attr.sample_type |= 1ULL << 26;
	TEST_ASSERT_EQUAL("unknown", perf_sample_fields__read(&fields, &attr, (void *)words),
			  -EOPNOTSUPP);

	header->size = 5 * sizeof(u64);
	TEST_ASSERT_EQUAL("short", perf_sample_fields__read(&fields, &attr, (void *)words),
			  -EINVAL);

	return TEST_OK;
}

static struct test_case tests__sample_fields[] = {
	TEST_CASE("Layout on both byte orders", layout),
	TEST_CASE("Truncated samples", truncated),
	TEST_CASE("Unaligned AUX data", odd_aux),
	TEST_CASE("libperf's reader", libperf),
	TEST_CASE("Names of SIMD flags", simd_names),
	TEST_CASE("SIMD flags of SPE records", spe_flags),
	TEST_CASE("Dates", dates),
	TEST_CASE("Synthesized type and cycles_sum", constants),
	{ .name = NULL, }
};

struct test_suite suite__sample_fields = {
	.desc = "TGID, SIMD and wall-clock sample fields",
	.test_cases = tests__sample_fields,
};
