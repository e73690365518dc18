// SPDX-License-Identifier: GPL-2.0-only
/*
 * Arm SPE: tests of the record decoder, timestamps, the window and frequency mode
 *
 * Packets and expected words are spelt out as numbers, from the Arm ARM and the
 * UAPI header, and share no macro with the code under test.
 */
#include <kunit/test.h>
#include <linux/perf_clock.h>
#include <linux/module.h>
#include <linux/perf_event.h>
#include <linux/string.h>

#include "arm_spe_freq.h"
#include "arm_spe_record.h"
#include "arm_spe_window.h"

#define BYTES(...)	.bytes = { __VA_ARGS__ }, .len = sizeof((u8[]){ __VA_ARGS__ })
#define END		0x01

struct decode_case {
	const char *name;
	u8 bytes[80];
	size_t len;
	struct arm_spe_record want;
};

/*
 * Each is one record, which starts at its first byte and ends with its last.
 * Payloads to be skipped are of 1s: taken for headers, they would end it early.
 */
static const struct decode_case decode_cases[] = {
	{ "end", BYTES(END) },
	{ "timestamp", BYTES(0x71, 1, 2, 3, 4, 5, 6, 7, 8),
	  { .timestamp = 0x0807060504030201, .has = ARM_SPE_HAS_TIMESTAMP } },
	{ "pc at EL0", BYTES(0xb0, 0x34, 0x12, 0x40, 0, 0xaa, 0xaa, 0, 0x80, END),
	  { .pc = 0xaaaa00401234, .has = ARM_SPE_HAS_PC } },
	{ "pc at EL1", BYTES(0xb0, 4, 0, 0, 0x80, 0, 0x80, 0xff, 0xa0, END),
	  { .pc = 0xffff800080000004, .el = 1, .has = ARM_SPE_HAS_PC } },
	{ "pc at EL2", BYTES(0xb0, 4, 0, 0, 0x80, 0, 0x80, 0xff, 0xc0, END),
	  { .pc = 0xffff800080000004, .el = 2, .has = ARM_SPE_HAS_PC } },
	{ "branch target", BYTES(0xb1, 4, 1, 1, 1, 1, 1, 0, 0x80, END),
	  { .target = 0x010101010104, .has = ARM_SPE_HAS_TARGET } },
	{ "tagged data address", BYTES(0xb2, 8, 7, 6, 5, 4, 3, 0, 0x5a, END),
	  { .addr = 0x030405060708 } },
	{ "kernel data address", BYTES(0xb2, 8, 7, 6, 5, 0, 0, 0xff, 0xf3, END),
	  { .addr = 0xffff000005060708 } },
	{ "physical address", BYTES(0xb3, 8, 1, 1, 1, 1, 1, 0, 0xc3, END),
	  { .phys_addr = 0x010101010108 } },
	{ "previous branch target", BYTES(0xb4, 1, 1, 1, 1, 1, 1, 1, 1, END) },
	{ "total latency", BYTES(0x98, 0x34, 0x92, END), { .latency = 0x9234 } },
	{ "issue and translation latency", BYTES(0x99, 1, 1, 0x9a, 1, 1, END) },
	{ "contexts", BYTES(0x64, 1, 1, 1, 1, 0x65, 1, 1, 1, 1, END) },
	{ "data source", BYTES(0x43, 14, END), { .source = 14, .has = ARM_SPE_HAS_SOURCE } },
	{ "long data source", BYTES(0x53, 1, 2, END),
	  { .source = 0x201, .has = ARM_SPE_HAS_SOURCE } },
	{ "other operation", BYTES(0x48, 0x2c, END), { .op = 0x2c, .has = ARM_SPE_HAS_OP } },
	{ "load or store", BYTES(0x49, 0x01, END),
	  { .op_class = 1, .op = 1, .has = ARM_SPE_HAS_OP } },
	{ "branch", BYTES(0x4a, 0x02, END), { .op_class = 2, .op = 2, .has = ARM_SPE_HAS_OP } },
	{ "reserved class", BYTES(0x4b, 0, END), { .op_class = 3, .has = ARM_SPE_HAS_OP } },
	{ "events, 1 byte", BYTES(0x42, 0x16, END), { .events = 0x16 } },
	{ "events, 2 bytes", BYTES(0x52, 0x16, 3, END), { .events = 0x316 } },
	{ "events, 4 bytes", BYTES(0x62, 2, 0, 6, 0x80, END), { .events = 0x80060002 } },
	{ "events, 8 bytes", BYTES(0x72, 2, 0, 0, 0, 0, 0, 0, 0x80, END),
	  { .events = 0x8000000000000002 } },
	{ "padding between packets", BYTES(0x42, 2, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, END),
	  { .events = 2 } },
	{ "unknown, without payload", BYTES(0x02, 0x1f, 0x42, 2, END), { .events = 2 } },
	{ "unknown, of each size",
	  BYTES(0xcf, 1, 0x5f, 1, 1, 0xef, 1, 1, 1, 1, 0xff, 1, 1, 1, 1, 1, 1, 1, 1, END) },
	{ "extended pc", BYTES(0x20, 0xb0, 4, 0, 0, 0, 0, 0, 0, 0x80, END),
	  { .pc = 4, .has = ARM_SPE_HAS_PC } },
	{ "extended total latency", BYTES(0x20, 0x98, 7, 0, END), { .latency = 7 } },
	{ "extended address 8 is no pc", BYTES(0x21, 0xb0, 1, 1, 1, 1, 1, 1, 1, 1, END) },
	{ "extended counter 24 is no latency", BYTES(0x23, 0x98, 1, 1, END) },
	{ "extended unknown is no timestamp", BYTES(0x20, 0x71, 1, 1, 1, 1, 1, 1, 1, 1, END) },
	{ "extended unknown is no events", BYTES(0x3f, 0x42, 1, 0x20, 0x42, 1, END) },
	{ "extended unknown is no end", BYTES(0x30, 0x01, END) },
	{ "alignment to 8", BYTES(0x42, 2, 0x22, 0x00, 1, 1, 1, 1, END), { .events = 2 } },
	{ "alignment already met", BYTES(0x42, 2, 0x21, 0x00, END), { .events = 2 } },
	{ "whole load",
	  BYTES(0xb0, 0x10, 0x06, 0x40, 0, 0, 0, 0, 0x80, 0x64, 1, 1, 1, 1, 0x49, 0x2c,
		0x62, 0x16, 0, 2, 0, 0x99, 3, 0, 0x98, 11, 0,
		0xb2, 0, 0x10, 0, 0, 0xff, 0xff, 0, 0, 0x9a, 1, 0, 0x43, 0, 0, 0,
		0x71, 0xff, 0xee, 0, 0, 0, 0, 0, 0),
	  { .pc = 0x400610, .addr = 0xffff00001000, .timestamp = 0xeeff, .events = 0x20016,
	    .latency = 11, .op_class = 1, .op = 0x2c,
	    .has = ARM_SPE_HAS_PC | ARM_SPE_HAS_OP | ARM_SPE_HAS_TIMESTAMP | ARM_SPE_HAS_SOURCE } },
};

KUNIT_ARRAY_PARAM_DESC(decode, decode_cases, name);

/* In an allocation of its own size, so that KASAN sees any overrun. */
static const u8 *exact_copy(struct kunit *test, const u8 *bytes, size_t len)
{
	u8 *copy = kunit_kmalloc(test, len, GFP_KERNEL);

	KUNIT_ASSERT_NOT_NULL(test, copy);
	return memcpy(copy, bytes, len);
}

static void spe_decodes(struct kunit *test)
{
	const struct decode_case *c = test->param_value;
	const u8 *buf = exact_copy(test, c->bytes, c->len);
	struct arm_spe_record rec;
	size_t pos = 0;

	memset(&rec, 0xa5, sizeof(rec));
	KUNIT_ASSERT_EQ(test, arm_spe_record_decode(buf, c->len, &pos, &rec), 0);
	KUNIT_EXPECT_EQ(test, pos, c->len);
	KUNIT_EXPECT_EQ(test, rec.pc, c->want.pc);
	KUNIT_EXPECT_EQ(test, rec.addr, c->want.addr);
	KUNIT_EXPECT_EQ(test, rec.phys_addr, c->want.phys_addr);
	KUNIT_EXPECT_EQ(test, rec.target, c->want.target);
	KUNIT_EXPECT_EQ(test, rec.source, c->want.source);
	KUNIT_EXPECT_EQ(test, rec.timestamp, c->want.timestamp);
	KUNIT_EXPECT_EQ(test, rec.events, c->want.events);
	KUNIT_EXPECT_EQ(test, rec.latency, c->want.latency);
	KUNIT_EXPECT_EQ(test, rec.el, c->want.el);
	KUNIT_EXPECT_EQ(test, rec.op_class, c->want.op_class);
	KUNIT_EXPECT_EQ(test, rec.op, c->want.op);
	KUNIT_EXPECT_EQ(test, rec.has, c->want.has);
}

static void spe_truncated_at_every_byte(struct kunit *test)
{
	struct arm_spe_record rec;

	for (int i = 0; i < ARRAY_SIZE(decode_cases); i++) {
		const struct decode_case *c = &decode_cases[i];

		for (size_t len = 1; len < c->len; len++) {
			const u8 *buf = exact_copy(test, c->bytes, len);
			size_t pos = 0;

			KUNIT_EXPECT_EQ_MSG(test, arm_spe_record_decode(buf, len, &pos, &rec),
					    -EBADMSG, "%s, %zu bytes", c->name, len);
			KUNIT_EXPECT_EQ(test, pos, len);
		}
	}
}

static void spe_padding_of_every_length(struct kunit *test)
{
	struct arm_spe_record rec;

	for (size_t pad = 0; pad < 20; pad++) {
		/* Two records, each after pad bytes, and pad bytes more. */
		size_t len = 3 * pad + 4, pos = 0;
		u8 bytes[64] = {};
		const u8 *buf;

		bytes[pad] = 0x42;
		bytes[pad + 1] = 0x02;
		bytes[pad + 2] = END;
		bytes[2 * pad + 3] = END;
		buf = exact_copy(test, bytes, len);

		KUNIT_ASSERT_EQ(test, arm_spe_record_decode(buf, len, &pos, &rec), 0);
		KUNIT_EXPECT_EQ(test, rec.events, 2);
		KUNIT_ASSERT_EQ(test, arm_spe_record_decode(buf, len, &pos, &rec), 0);
		KUNIT_EXPECT_EQ(test, rec.events, 0);
		KUNIT_EXPECT_EQ(test, pos, 2 * pad + 4);
		KUNIT_EXPECT_EQ(test, arm_spe_record_decode(buf, len, &pos, &rec), -ENODATA);
		KUNIT_EXPECT_EQ(test, pos, len);
	}
}

static void spe_alignment_past_the_end(struct kunit *test)
{
	static const u8 bytes[] = { 0x2f, 0x00, END };
	struct arm_spe_record rec;
	size_t pos = 0;

	KUNIT_EXPECT_EQ(test, arm_spe_record_decode(bytes, sizeof(bytes), &pos, &rec), -ENODATA);
	KUNIT_EXPECT_EQ(test, pos, sizeof(bytes));
}

/* Words read: width, source, pred, isa. */
#define I_SCALAR	0x00002000
#define I_NEON64	0x00402403
#define I_SVE_PRED	0x01002001
#define I_SVE_UNPRED	0x01002401
#define I_SME_PRED	0x01002002
#define I_SME_UNPRED	0x01002402
#define I_UNREADABLE	0
/* The record must suffice. */
#define I_NOT_READ	U64_MAX

#define PARTIAL		0x20000
#define EMPTY		0x60000

#define FPF		ARM_SPE_CPU_FPF
#define SME		ARM_SPE_CPU_SME
#define V1P2		ARM_SPE_CPU_LDST_PRED
#define ALL		(FPF | SME | V1P2 | ARM_SPE_CPU_SPE_SME)

static const struct simd_case {
	const char *name;
	unsigned int caps;
	u8 op_class, op;
	u64 events, insn, want;
} simd_cases[] = {
	{ "sve full",		 ALL, 0, 0x3c, 0,	I_NOT_READ,   0x01001301 },
	{ "sve partial",	 0,   0, 0x2e, PARTIAL,	I_NOT_READ,   0x00801101 },
	{ "sve empty",		 ALL, 0, 0x6c, EMPTY,	I_NOT_READ,   0x08001201 },
	{ "sve over 2048 bits",	 ALL, 0, 0x7c, 0,	I_NOT_READ,   0x00001301 },
	{ "sve unpredicated",	 ALL, 0, 0x38, 0,	I_SVE_UNPRED, 0x01001401 },
	{ "sve compare full",	 ALL, 0, 0x38, 0,	I_SVE_PRED,   0x01001301 },
	{ "sve compare partial", ALL, 0, 0x38, PARTIAL,	I_NOT_READ,   0x01001101 },
	{ "sve unreadable",	 ALL, 0, 0x38, 0,	I_UNREADABLE, 0x01001001 },
	{ "sme full",		 ALL, 0, 0x9c, 0,	I_SME_PRED,   0x04001302 },
	{ "sme empty",		 ALL, 0, 0x88, EMPTY,	I_NOT_READ,   0x00801202 },
	{ "sme whole array",	 ALL, 0, 0xfc, 0,	I_SME_UNPRED, 0x00001402 },
	{ "sme without subclass", FPF | SME, 0, 0, 0,	I_SME_PRED,   I_SME_PRED },
	{ "neon",		 ALL, 0, 0x06, 0,	I_NOT_READ,   0x00801403 },
	{ "neon without ase",	 0,   0, 0x00, 0,	I_NEON64,     I_NEON64 },
	{ "scalar fp",		 FPF, 0, 0x02, 0,	I_NOT_READ,   0x00001000 },
	{ "scalar without ase",	 0,   0, 0x01, 0,	I_SCALAR,     I_SCALAR },
	{ "nothing without ase", 0,   0, 0x00, 0,	I_UNREADABLE, 0 },
	{ "unknown other",	 ALL, 0, 0x10, 0,	I_NEON64,     I_NEON64 },
	{ "sve load",		 FPF, 1, 0x3c, PARTIAL,	I_NOT_READ,   0x01001101 },
	{ "sve scatter",	 V1P2, 1, 0xbd, 0,	I_NOT_READ,   0x01001301 },
	{ "sve ldr",		 V1P2, 1, 0x38, 0,	I_NOT_READ,   0x01001401 },
	{ "older sve ldr",	 0,   1, 0x3c, 0,	I_SVE_UNPRED, 0x01001401 },
	{ "older sve load",	 0,   1, 0x38, 0,	I_SVE_PRED,   0x01001301 },
	{ "older, unreadable",	 0,   1, 0x3c, 0,	I_UNREADABLE, 0x01001001 },
	{ "sve load beside sme", ALL, 1, 0x3c, EMPTY,	I_SVE_PRED,   0x01001201 },
	{ "sme load",		 ALL, 1, 0x3c, 0,	I_SME_PRED,   0x01001302 },
	{ "sve or sme load",	 ALL, 1, 0x3c, 0,	I_UNREADABLE, 0 },
	{ "neon load",		 ALL, 1, 0x04, 0,	I_NEON64,     I_NEON64 },
	{ "scalar fp store",	 ALL, 1, 0x05, 0,	I_SCALAR,     I_SCALAR },
	{ "simd&fp unreadable",	 ALL, 1, 0x04, 0,	I_UNREADABLE, 0 },
	{ "simd&fp rewritten",	 ALL, 1, 0x04, 0,	I_SVE_PRED,   0 },
	{ "integer store",	 0,   1, 0x01, 0,	I_NOT_READ,   0x00001000 },
	{ "acquiring exclusive", 0,   1, 0x1a, 0,	I_NOT_READ,   0x00001000 },
	{ "tag load",		 0,   1, 0x14, 0,	I_NOT_READ,   0x00001000 },
	{ "memcpy",		 0,   1, 0x20, 0,	I_NOT_READ,   0x00001000 },
	{ "memset",		 0,   1, 0x25, 0,	I_NOT_READ,   0x00001000 },
	{ "system register",	 0,   1, 0x30, 0,	I_NOT_READ,   0x00001000 },
	{ "control stack",	 0,   1, 0x45, 0,	I_NOT_READ,   0x00001000 },
	{ "any register",	 ALL, 1, 0x10, 0,	I_NEON64,     I_NEON64 },
	{ "branch",		 0,   2, 0x0a, 0,	I_NOT_READ,   0x00001000 },
	{ "reserved class",	 ALL, 3, 0x00, 0,	I_NEON64,     I_NEON64 },
};

KUNIT_ARRAY_PARAM_DESC(simd, simd_cases, name);

static u64 read_insn(const struct arm_spe_record *rec, void *arg)
{
	struct kunit *test = arg;
	const struct simd_case *c = test->param_value;

	KUNIT_EXPECT_NE(test, c->insn, I_NOT_READ);
	return c->insn;
}

static void spe_simd_flags(struct kunit *test)
{
	const struct simd_case *c = test->param_value;
	struct arm_spe_record rec = {
		.op_class = c->op_class, .op = c->op, .events = c->events, .has = ARM_SPE_HAS_OP,
	};

	KUNIT_EXPECT_EQ(test, arm_spe_record_simd_flags(&rec, c->caps, read_insn, test), c->want);

	/* Without an Operation Type packet, the instruction is all there is. */
	rec.has = 0;
	if (c->insn != I_NOT_READ)
		KUNIT_EXPECT_EQ(test, arm_spe_record_simd_flags(&rec, c->caps, read_insn, test),
				c->insn);
}

static union perf_mem_data_src data_src(u8 op_class, u8 op, u64 events)
{
	struct arm_spe_record rec = { .op_class = op_class, .op = op, .events = events };

	return (union perf_mem_data_src){ .val = arm_spe_record_data_src(&rec, 0) };
}

static void spe_memory_levels(struct kunit *test)
{
	static const struct {
		u64 events;
		int lvl, num;
	} levels[] = {
		{ 0x000000, PERF_MEM_LVL_NA, PERF_MEM_LVLNUM_NA },
		{ 0x000004, PERF_MEM_LVL_L1 | PERF_MEM_LVL_HIT, PERF_MEM_LVLNUM_L1 },
		{ 0x00000c, PERF_MEM_LVL_L1 | PERF_MEM_LVL_MISS, PERF_MEM_LVLNUM_L1 },
		{ 0x40000c, PERF_MEM_LVL_LFB | PERF_MEM_LVL_HIT, PERF_MEM_LVLNUM_LFB },
		{ 0x08000c, PERF_MEM_LVL_L2 | PERF_MEM_LVL_HIT, PERF_MEM_LVLNUM_L2 },
		{ 0x18000c, PERF_MEM_LVL_L2 | PERF_MEM_LVL_MISS, PERF_MEM_LVLNUM_L2 },
		{ 0x18010c, PERF_MEM_LVL_L3 | PERF_MEM_LVL_HIT, PERF_MEM_LVLNUM_L3 },
		{ 0x18030c, PERF_MEM_LVL_L3 | PERF_MEM_LVL_MISS, PERF_MEM_LVLNUM_L3 },
	};

	for (int i = 0; i < ARRAY_SIZE(levels); i++) {
		union perf_mem_data_src src = data_src(1, 0, levels[i].events);

		KUNIT_EXPECT_EQ_MSG(test, (int)src.mem_lvl, levels[i].lvl, "row %d", i);
		KUNIT_EXPECT_EQ_MSG(test, (int)src.mem_lvl_num, levels[i].num, "row %d", i);
	}
}

#define EXPECT_SRC(field, op, events, want) \
	KUNIT_EXPECT_EQ(test, (int)data_src(1, op, events).field, want)

static void spe_data_source(struct kunit *test)
{
	KUNIT_EXPECT_EQ(test, data_src(0, 0x01, 0x14).val, PERF_MEM_NA);
	KUNIT_EXPECT_EQ(test, data_src(2, 0x00, 0x14).val, PERF_MEM_NA);

	EXPECT_SRC(mem_op, 0x00, 0, PERF_MEM_OP_LOAD);
	EXPECT_SRC(mem_op, 0x3d, 0, PERF_MEM_OP_STORE);
	EXPECT_SRC(mem_dtlb, 0, 0x00, PERF_MEM_TLB_NA);
	EXPECT_SRC(mem_dtlb, 0, 0x10, PERF_MEM_TLB_WK | PERF_MEM_TLB_HIT);
	EXPECT_SRC(mem_dtlb, 0, 0x30, PERF_MEM_TLB_WK | PERF_MEM_TLB_MISS);
	EXPECT_SRC(mem_remote, 0, 0x000, 0);
	EXPECT_SRC(mem_remote, 0, 0x400, 1);
	EXPECT_SRC(mem_snoop, 0, 0x200000, PERF_MEM_SNOOP_NA);
	EXPECT_SRC(mem_snoop, 0, 0x800000, PERF_MEM_SNOOP_HIT);
	EXPECT_SRC(mem_snoop, 0, 0xa00000, PERF_MEM_SNOOP_HITM);
	EXPECT_SRC(mem_lock, 0x06, 0, PERF_MEM_LOCK_LOCKED);
	EXPECT_SRC(mem_lock, 0x0b, 0, PERF_MEM_LOCK_LOCKED);
	EXPECT_SRC(mem_lock, 0x12, 0, 0);
	EXPECT_SRC(mem_lock, 0x3c, 0, 0);
}

static void spe_data_source_packet(struct kunit *test)
{
	/* A load that missed L1, as far as the events tell */
	struct arm_spe_record rec = { .op_class = 1, .events = 0xc, .source = 14 };
	union perf_mem_data_src src;

	src.val = arm_spe_record_data_src(&rec, ARM_SPE_ENCODING_ARM);
	KUNIT_EXPECT_EQ(test, (int)src.mem_lvl, PERF_MEM_LVL_L1 | PERF_MEM_LVL_MISS);

	rec.has = ARM_SPE_HAS_SOURCE;
	src.val = arm_spe_record_data_src(&rec, ARM_SPE_ENCODING_ARM);
	KUNIT_EXPECT_EQ(test, (int)src.mem_lvl_num, PERF_MEM_LVLNUM_RAM);
	src.val = arm_spe_record_data_src(&rec, ARM_SPE_ENCODING_UNKNOWN);
	KUNIT_EXPECT_EQ(test, (int)src.mem_lvl, PERF_MEM_LVL_L1 | PERF_MEM_LVL_MISS);
}

static void spe_lanes_after_a_mode_change(struct kunit *test)
{
	u64 op = 0xffff00082002;

	KUNIT_EXPECT_EQ(test, arm_spe_record_simd_op(0x01001301, ALL, I_SVE_PRED, op), op);
	KUNIT_EXPECT_EQ(test, arm_spe_record_simd_op(0x02001301, FPF, I_SVE_PRED, op), op);
	KUNIT_EXPECT_EQ(test, arm_spe_record_simd_op(0x02001301, ALL, I_SVE_PRED, op),
			0xffff00002002);
	KUNIT_EXPECT_EQ(test, arm_spe_record_simd_op(0x02001401, ALL, I_SVE_UNPRED, 0x000800082002),
			0x2002);
}

static void spe_branches(struct kunit *test)
{
	u64 any = PERF_SAMPLE_BRANCH_USER | PERF_SAMPLE_BRANCH_ANY;
	struct arm_spe_record rec = { .pc = 0x1000, .op_class = 2, .target = -0x1000ULL };
	struct perf_branch_entry entry;

	KUNIT_EXPECT_FALSE_MSG(test, arm_spe_record_branch(&rec, any, &entry), "without a target");

	rec.has = ARM_SPE_HAS_TARGET;
	KUNIT_ASSERT_TRUE(test, arm_spe_record_branch(&rec, any, &entry));
	KUNIT_EXPECT_EQ(test, entry.to, 0);
	KUNIT_ASSERT_TRUE(test, arm_spe_record_branch(&rec, any | PERF_SAMPLE_BRANCH_KERNEL,
						      &entry));
	KUNIT_EXPECT_EQ(test, entry.to, rec.target);

	KUNIT_EXPECT_FALSE(test, arm_spe_record_branch(&rec, PERF_SAMPLE_BRANCH_USER |
						       PERF_SAMPLE_BRANCH_COND, &entry));
	rec.el = 1;
	KUNIT_EXPECT_FALSE(test, arm_spe_record_branch(&rec, any, &entry));
}

static const u64 rates[] = { 100000000, 1000000000, 3000000000, 10000000000 };

static void rate_name(const u64 *rate, char *name)
{
	snprintf(name, KUNIT_PARAM_DESC_SIZE, "%llu operations a second", *rate);
}

KUNIT_ARRAY_PARAM(rate, rates, rate_name);

/*
 * Two seconds at 4000 Hz, a microsecond at a time, with a drain each 2 ms or
 * when the window is full. The core runs at a hundredth of the rate at first.
 */
static void spe_frequency(struct kunit *test)
{
	u64 period = arm_spe_freq_first_period(4000, 1024), interval = period;
	unsigned int held = 0, in_tick = 0, in_last_second = 0;
	u64 rate = *(const u64 *)test->param_value;
	u64 ran = 0, ops = 0, since = 0, next;

	for (u64 us = 1; us <= 2 * USEC_PER_SEC; us++) {
		ran += rate / USEC_PER_SEC / (us < USEC_PER_SEC / 2 ? 100 : 1);
		for (; ran >= interval && held < ARM_SPE_FREQ_RECORDS; held++) {
			ran -= interval;
			ops += interval;
			interval = period;
			in_tick++;
			in_last_second += us > USEC_PER_SEC;
		}

		/* The default perf_event_max_sample_rate, with HZ=1000 */
		if (in_tick >= 100)
			KUNIT_FAIL_AND_ABORT(test, "throttled at %llu us", us);
		if (us % 1000 == 0)
			in_tick = 0;
		if (us % 2000 && held < ARM_SPE_FREQ_RECORDS)
			continue;

		held = 0;
		next = arm_spe_freq_period(4000, period, 1024, ops, (us - since) * NSEC_PER_USEC);
		if (next) {
			KUNIT_ASSERT_EQ(test, next % 256, 0);
			period = next;
			since = us;
			ops = 0;
		}
	}

	KUNIT_EXPECT_GE(test, in_last_second, 3800);
	KUNIT_EXPECT_LE(test, in_last_second, 4200);
}

/* The counter runs at 25 MHz, so that a count is nominally 40 ns. */
static const struct clock_case {
	const char *name;
	struct perf_clock_point start, end;
	u64 count, want;
} clock_cases[] = {
	{ "nominal",		{ 100, 5000 }, { 200, 9000 }, 125, 6000 },
	{ "slewed fast",	{ 100, 5000 }, { 200, 9400 }, 125, 6100 },
	{ "slewed slow",	{ 100, 5000 }, { 200, 8600 }, 125, 5900 },
	{ "read out of order",	{ 100, 5001 }, { 101, 5000 }, 100, 5000 },
	{ "before the start",	{ 100, 5000 }, { 200, 9000 }, 0, 1000 },
	{ "after the end",	{ 100, 5000 }, { 200, 9000 }, 300, 9000 },
	{ "no count between",	{ 100, 5000 }, { 100, 5000 }, 100, 5000 },
	{ "counter wraps",	{ -50ULL, 5000 }, { 50, 9000 }, -25ULL, 6000 },
	{ "a day",		{ 0, 0 }, { 2160000000000, 86400000000000 }, 25, 1000 },
};

KUNIT_ARRAY_PARAM_DESC(clock, clock_cases, name);

static void spe_timestamps(struct kunit *test)
{
	const struct clock_case *c = test->param_value;
	u64 rate = perf_clock_rate(c->end.mono - c->start.mono, c->end.count - c->start.count);

	KUNIT_EXPECT_EQ(test, perf_clock_before(c->end.mono, rate, c->end.count - c->count),
			c->want);
}

static const struct window_case {
	const char *name;
	unsigned int max_size, align, size;
	bool timestamps;
	/* The fewest records that a request for 64 may give. */
	unsigned int batch;
} window_cases[] = {
	{ "Neoverse",			64, 64, 64, true, 64 },
	{ "HiSilicon, shortest",	128, 4, 32, true, 48 },
	{ "HiSilicon, longest",		128, 4, 56, true, 32 },
	{ "HiSilicon, without time",	128, 4, 24, false, 48 },
	{ "no padding",			32, 1, 17, false, 64 },
	{ "largest records",		2048, 2048, 2048, true, 2 },
};

KUNIT_ARRAY_PARAM_DESC(window, window_cases, name);

/* Write records until SPEBufferIsFull(). */
static unsigned int records_until_full(struct kunit *test, unsigned int wanted)
{
	const struct window_case *c = test->param_value;
	size_t left = arm_spe_window_size(wanted, c->max_size, c->align, c->timestamps);
	unsigned int records = 0;

	KUNIT_EXPECT_EQ(test, left % c->align, 0);
	KUNIT_EXPECT_LE(test, left, 4096);
	for (; left >= c->max_size; left -= c->size)
		records++;

	return records;
}

static void spe_window(struct kunit *test)
{
	const struct window_case *c = test->param_value;

	KUNIT_EXPECT_EQ(test, records_until_full(test, 0), 1);
	KUNIT_EXPECT_EQ(test, records_until_full(test, 1), 1);
	for (unsigned int wanted = 2; wanted <= 64; wanted++)
		KUNIT_EXPECT_LE(test, records_until_full(test, wanted), wanted);
	KUNIT_EXPECT_GE(test, records_until_full(test, 64), c->batch);
	KUNIT_EXPECT_LE(test, records_until_full(test, UINT_MAX), 64);
}

static struct kunit_case arm_spe_cases[] = {
	KUNIT_CASE_PARAM(spe_decodes, decode_gen_params),
	KUNIT_CASE(spe_truncated_at_every_byte),
	KUNIT_CASE(spe_padding_of_every_length),
	KUNIT_CASE(spe_alignment_past_the_end),
	KUNIT_CASE_PARAM(spe_simd_flags, simd_gen_params),
	KUNIT_CASE(spe_memory_levels),
	KUNIT_CASE(spe_data_source),
	KUNIT_CASE(spe_data_source_packet),
	KUNIT_CASE(spe_lanes_after_a_mode_change),
	KUNIT_CASE(spe_branches),
	KUNIT_CASE_PARAM(spe_frequency, rate_gen_params),
	KUNIT_CASE_PARAM(spe_timestamps, clock_gen_params),
	KUNIT_CASE_PARAM(spe_window, window_gen_params),
	{}
};

static struct kunit_suite arm_spe_suite = {
	.name		= "arm_spe",
	.test_cases	= arm_spe_cases,
};

kunit_test_suite(arm_spe_suite);
