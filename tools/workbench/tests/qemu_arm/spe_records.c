// SPDX-License-Identifier: GPL-2.0
/*
 * QEMU's SPE model: the record of each kind of instruction. The expected
 * values are those of chapter D18 of the Arm ARM.
 */
#include "spe_cases.h"

/* Subclasses. EVL stands for the field that encodes the vector length. */
#define COND		0x01
#define FP		0x02
#define ASE		0x04
#define EVL		0x1000
#define SVE		(EVL | 0x08)
#define PRED		0x04
#define SME_2048_BITS	0xa8
#define SME_WHOLE_ARRAY	0xfc
#define ST		0x01
#define SIMD_FP		0x04
#define EXTENDED	0x02
#define AT		0x04
#define EXCL		0x08
#define AR		0x10
#define SG		0x80
#define INDIRECT	0x02

/* In streaming mode the tests use vectors of 256 bits. */
#define SVL		32

CASE("add x4, x2, x2", OTHER(0));
CASE("prfm pldl1keep, [x0]", OTHER(0));
CASE("csel x4, x2, x3, ne", OTHER(COND));
CASE("csinc x4, x2, x3, eq", OTHER(COND), NOT_TAKEN);
CASE("ccmp x2, #3, #0, eq", OTHER(COND), NOT_TAKEN);

CASE("b 1f; nop", BRANCH(0), 0, 8);
CASE("b.ne 1f; nop", BRANCH(COND), 0, 8);
CASE("b.eq 1f", BRANCH(COND), NOT_TAKEN);
CASE("cbnz x2, 1f", BRANCH(COND), 0, 4);
CASE("tbz x3, #32, 1f", BRANCH(COND), NOT_TAKEN);
CASE_AFTER("adr x4, 1f", "br x4; nop; nop", BRANCH(INDIRECT), 0, 12);
CASE_AFTER("adr x4, 1f", "ret x4", BRANCH(INDIRECT), 0, 4);

CASE("fadd d4, d5, d6", OTHER(FP));
CASE("fmadd s4, s5, s6, s7", OTHER(FP));
CASE("fmul d4, d5, v6.d[1]", OTHER(FP));
CASE("fcsel d4, d5, d6, ne", OTHER(FP | COND));
CASE("add d4, d5, d6", OTHER(0));
CASE("add v4.4s, v5.4s, v6.4s", OTHER(ASE));
CASE("mul v4.4s, v5.4s, v6.s[1]", OTHER(ASE));
CASE("addv s4, v5.4s", OTHER(ASE));
CASE("movi v4.16b, #1", OTHER(ASE));
CASE("sha256h q4, q5, v6.4s", OTHER(ASE));
CASE("fadd v4.2d, v5.2d, v6.2d", OTHER(ASE | FP));
CASE("fmla v4.8h, v5.8h, v6.8h", OTHER(ASE | FP));
CASE("fneg v4.4s, v5.4s", OTHER(ASE | FP));
CASE("scvtf v4.4s, v5.4s, #3", OTHER(ASE | FP));

CASE("ldr x4, [x0, #24]", LDST(0), ACCESS, 24);
CASE("ldur w4, [x0, #-3]", LDST(0), ACCESS | MISALIGNED, -3);
CASE("strh w4, [x0, x2, lsl #1]", LDST(ST), ACCESS, 6);
CASE("ldrsw x4, [x0, w3, sxtw #2]", LDST(0), ACCESS, -8);
CASE_AFTER("mov x5, x0", "ldr x4, [x5, #16]!", LDST(0), ACCESS, 16);
CASE_AFTER("mov x4, x0", "ldr x4, [x4, #40]", LDST(0), ACCESS, 40);
CASE_AFTER("mov x5, x0", "str x4, [x5], #16", LDST(ST), ACCESS, 0);
CASE("ldp x4, x5, [x0, #-32]", LDST(0), ACCESS, -32);
CASE("ldr d4, [x0, #8]", LDST(SIMD_FP), ACCESS, 8);
CASE("str q4, [x0, #48]", LDST(SIMD_FP | ST), ACCESS, 48);
CASE("stp q4, q5, [x0, #64]", LDST(SIMD_FP | ST), ACCESS, 64);
CASE("ld2 {v4.4s, v5.4s}, [x0]", LDST(SIMD_FP), ACCESS);
CASE("ldaxr x4, [x0]", LDST(EXTENDED | EXCL | AR), ACCESS);
CASE("stxr w5, x4, [x0]", LDST(EXTENDED | EXCL | ST), ACCESS);
CASE("stlur x4, [x0, #8]", LDST(EXTENDED | AR | ST), ACCESS, 8);
CASE("ldapr x4, [x0]", LDST(EXTENDED | AR), ACCESS);
CASE("casal x4, x5, [x0]", LDST(EXTENDED | AT | AR), ACCESS);
CASE("stadd x2, [x0]", LDST(EXTENDED | AT | ST), ACCESS);
CASE("dc zva, x0", LDST(0x10 | ST), ACCESS);
CASE("stg x0, [x0, #32]", LDST(0x14 | ST), ACCESS, 32);
CASE_AFTER("mov x4, x0; mov x5, #8",
	   "setp [x4]!, x5!, x2; setm [x4]!, x5!, x2; sete [x4]!, x5!, x2; cmp x1, #0",
	   LDST(0x25), ACCESS);

CASE("cntd x4", OTHER(0));
CASE("add z4.s, z5.s, z6.s", OTHER(SVE));
CASE("fmul z4.d, z5.d, z6.d", OTHER(SVE | FP));
CASE("add z4.b, p0/m, z4.b, z5.b", OTHER(SVE | PRED));
CASE("add z4.d, p2/m, z4.d, z5.d", OTHER(SVE | PRED));
CASE("add z4.s, p2/m, z4.s, z5.s", OTHER(SVE | PRED), PARTIAL);
CASE("add z4.d, p3/m, z4.d, z5.d", OTHER(SVE | PRED), PARTIAL);
CASE("add z4.h, p1/m, z4.h, z5.h", OTHER(SVE | PRED), EMPTY);
CASE("lsl z4.d, p2/m, z4.d, #1", OTHER(SVE | PRED));
CASE("lsl z4.s, p2/m, z4.s, #1", OTHER(SVE | PRED), PARTIAL);
CASE("mov z4.d, p3/z, #1", OTHER(SVE | PRED), PARTIAL);
CASE("sqadd z4.d, p1/m, z4.d, z5.d", OTHER(SVE | PRED), EMPTY);
CASE("fmla z4.d, p2/m, z5.d, z6.d", OTHER(SVE | PRED | FP));
CASE("fadd z4.s, p1/m, z4.s, z5.s", OTHER(SVE | PRED | FP), EMPTY);
CASE("fcvt z4.s, p2/m, z5.d", OTHER(SVE | PRED | FP));
CASE("scvtf z4.h, p2/m, z5.d", OTHER(SVE | PRED | FP));
CASE("uaddv d4, p3, z5.d", OTHER(SVE), PARTIAL);
/* The predicate that counts is the one before the instruction overwrites it. */
CASE_AFTER("ptrue p4.d", "cmpne p4.d, p4/z, z1.d, z1.d", OTHER(SVE));

CASE("ldr z4, [x0, #2, mul vl]", LDST(SVE), ACCESS, 0, 2);
CASE("ld1d z4.d, p2/z, [x0, x2, lsl #3]", LDST(SVE | PRED), ACCESS, 24);
CASE("ld1w z4.s, p2/z, [x0, #-1, mul vl]", LDST(SVE | PRED), ACCESS | PARTIAL, 0, -1);
CASE("ld1sw z4.d, p3/z, [x0]", LDST(SVE | PRED), ACCESS | PARTIAL, 4);
CASE("ld1b z4.b, p1/z, [x0]", LDST(SVE | PRED), EMPTY);
CASE("ld1rw z4.d, p2/z, [x0, #12]", LDST(SVE | PRED), ACCESS, 12);
CASE("st1h z4.d, p3, [x0, x2, lsl #1]", LDST(SVE | PRED | ST), ACCESS | PARTIAL, 8);
CASE("ld1d z4.d, p3/z, [x0, z1.d, lsl #3]", LDST(SVE | PRED | SG), ACCESS | PARTIAL, 8);
CASE_AFTER("mov z5.d, x0", "st1d z4.d, p2, [z5.d, #16]", LDST(SVE | PRED | SG | ST), ACCESS, 16);

STREAMING_CASE("add z4.d, p3/m, z4.d, z5.d", OTHER(SVE | PRED), STREAMING | PARTIAL);
STREAMING_CASE("zero {za}", OTHER(SME_WHOLE_ARRAY), STREAMING);
/* Tiles of 8 x 8 x 32 bits */
STREAMING_CASE("fmopa za0.s, p0/m, p0/m, z4.s, z5.s", OTHER(SME_2048_BITS | FP), STREAMING);
STREAMING_CASE("smopa za0.s, p0/m, p2/m, z4.b, z5.b", OTHER(SME_2048_BITS), STREAMING | PARTIAL);
STREAMING_CASE("ld1w {za0h.s[w12, 0]}, p0/z, [x0, x2, lsl #2]",
	       LDST(SVE | PRED), STREAMING | ACCESS, 12);

static struct session s;
static bool without_ase_fp;
static alignas(4096) char buffer[8192];

static unsigned int expected_op(const struct expected *e, int vl)
{
	if (without_ase_fp && !(e->op & ~(ASE | FP | COND)))
		return e->op & COND;
	if (!(e->op & EVL))
		return e->op;

	/* The field is log2(bits / 32), rounded up. */
	return (e->op & ~EVL) | (32 - __builtin_clz(vl / 4 - 1)) << 4;
}

FIXTURE(records) {};
FIXTURE_VARIANT(records) { int vl; };
FIXTURE_VARIANT_ADD(records, vl128) { 16 };
FIXTURE_VARIANT_ADD(records, vl384) { 48 };
FIXTURE_VARIANT_ADD(records, vl512) { 64 };
FIXTURE_VARIANT_ADD(records, vl2048) { 256 };

FIXTURE_SETUP(records)
{
	ASSERT_EQ(variant->vl, prctl(PR_SVE_SET_VL, variant->vl));
	ASSERT_EQ(SVL, prctl(PR_SME_SET_VL, SVL));
	memset(buffer, 0, sizeof(buffer));
}

FIXTURE_TEARDOWN(records)
{
}

static bool matches(const struct record *r, const struct expected *e, int vl, char *base)
{
	__u64 target = 0, address = 0;

	if (e->op & BRANCH(0) && !(e->events & NOT_TAKEN))
		target = BIT(63) | (__u64)(e->instruction + e->bytes);
	if (e->op & LDST(0))
		address = (__u64)(base + e->bytes + e->vectors * vl);

	return r->op == expected_op(e, vl) && r->events == (e->events | RETIRED) &&
	       r->address[TARGET] == target && r->address[VIRTUAL] == address;
}

TEST_F(records, describe_their_instructions)
{
	struct perf_event_attr attr = spe_attr(0);
	char *base = buffer + sizeof(buffer) / 2;

	/* Leave out the attempts that trap for the kernel to enable SVE. */
	attr.config1 = RETIRED;
	ASSERT_GT(nr_cases, 0);
	ASSERT_EQ(0, session_open(&s, &attr, 1 << 20));

	for (const struct expected *e = cases; e < cases + nr_cases; e++) {
		int vl = e->events & STREAMING ? SVL : variant->vl, seen = 0;

		event_enable(s.fd);
		e->loop(base, 2000);
		event_disable(s.fd);
		s.count = 0;
		ASSERT_EQ(0, session_drain(&s));

		for (const struct record *r = s.records; r < s.records + s.count; r++) {
			if (ADDRESS(r->address[PC]) != (__u64)e->instruction || seen++ > 3)
				continue;
			EXPECT_TRUE(matches(r, e, vl, base))
				TH_LOG("line %d: op %#x, events %#llx, target %#llx, buffer + %lld",
				       e->line, r->op, r->events, r->address[TARGET],
				       r->address[VIRTUAL] - (__u64)base);
		}
		EXPECT_GT(seen, 0)
			TH_LOG("line %d: never sampled", e->line);
	}
}

/* The argument "noase" says that the CPU lacks FEAT_SPE_FPF. */
int main(int argc, char **argv)
{
	without_ase_fp = argc > 1 && !strcmp(argv[1], "noase");
	return test_harness_run(1, argv);
}
