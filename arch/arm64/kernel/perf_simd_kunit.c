// SPDX-License-Identifier: GPL-2.0
/*
 * KUnit tests of the arm64 SIMD classifier
 */
#include <kunit/test.h>
#include <linux/perf_simd.h>

#include <asm/perf_simd.h>

#define SCALAR			PERF_SIMD_SCALAR
#define PLAIN(isa, width)	PERF_SIMD_DECODED(PERF_SIMD_ISA_##isa, PERF_SIMD_PRED_NONE, width)
#define MASKED(isa, width)	PERF_SIMD_DECODED(PERF_SIMD_ISA_##isa, PERF_SIMD_PRED_NA, width)

struct simd_case {
	const char *text;
	u32 insn;
	u64 word;
};

/* An assembler's output for the text */
static const struct simd_case assembled[] = {
	{ "add x0, x1, x2", 0x8b020020, SCALAR },
	{ "ret", 0xd65f03c0, SCALAR },
	{ "ldr x0, [x1]", 0xf9400020, SCALAR },
	{ "udf #0", 0x00000000, SCALAR },
	{ "fadd d0, d1, d2", 0x1e622820, SCALAR },
	{ "fmadd s0, s1, s2, s3", 0x1f020c20, SCALAR },
	{ "fmov x0, d0", 0x9e660000, SCALAR },
	{ "scvtf d0, d1", 0x5e61d820, SCALAR },
	{ "add d0, d1, d2", 0x5ee28420, SCALAR },
	{ "fmul d0, d1, v2.d[1]", 0x5fc29820, SCALAR },
	{ "movi d0, #0", 0x2f00e400, SCALAR },
	{ "ldr d0, [sp]", 0xfd4003e0, SCALAR },
	{ "ldr b0, [x1]", 0x3d400020, SCALAR },
	{ "stp d8, d9, [sp, #-16]!", 0x6dbf27e8, SCALAR },
	{ "ldbfadd h0, h1, [x2]", 0x3c200041, SCALAR },
	{ "smstart", 0xd503477f, SCALAR },
	{ "add v0.8b, v1.8b, v2.8b", 0x0e228420, PLAIN(ASIMD, 64) },
	{ "fadd v0.2s, v1.2s, v2.2s", 0x0e22d420, PLAIN(ASIMD, 64) },
	{ "movi v0.2s, #1", 0x0f000420, PLAIN(ASIMD, 64) },
	{ "ld1 {v0.8b}, [sp]", 0x0c4073e0, PLAIN(ASIMD, 64) },
	{ "ld1r {v0.4h}, [x1]", 0x0d40c420, PLAIN(ASIMD, 64) },
	{ "faddp s0, v1.2s", 0x7e30d820, PLAIN(ASIMD, 64) },
	{ "fadd v0.4s, v1.4s, v2.4s", 0x4e22d420, PLAIN(ASIMD, 128) },
	{ "ld4 {v0.4s-v3.4s}, [x1], #64", 0x4cdf0820, PLAIN(ASIMD, 128) },
	{ "ld1 {v0.s}[1], [x1]", 0x0d409020, PLAIN(ASIMD, 128) },
	{ "ldr q0, [sp]", 0x3dc003e0, PLAIN(ASIMD, 128) },
	{ "ldr q0, #8", 0x9c000040, PLAIN(ASIMD, 128) },
	{ "stp q0, q1, [x1]", 0xad000420, PLAIN(ASIMD, 128) },
	{ "ldapur q0, [x1]", 0x1dc00820, PLAIN(ASIMD, 128) },
	{ "umull v0.8h, v1.8b, v2.8b", 0x2e22c020, PLAIN(ASIMD, 128) },
	{ "smlal v0.4s, v1.4h, v2.h[1]", 0x0f522020, PLAIN(ASIMD, 128) },
	{ "shrn v0.8b, v1.8h, #4", 0x0f0c8420, PLAIN(ASIMD, 128) },
	{ "xtn v0.8b, v1.8h", 0x0e212820, PLAIN(ASIMD, 128) },
	{ "tbl v0.8b, {v1.16b}, v2.8b", 0x0e020020, PLAIN(ASIMD, 128) },
	{ "bfmlalb v0.4s, v1.8h, v2.8h", 0x2ec2fc20, PLAIN(ASIMD, 128) },
	{ "umov w0, v1.b[3]", 0x0e073c20, PLAIN(ASIMD, 128) },
	{ "mov d0, v1.d[1]", 0x5e180420, PLAIN(ASIMD, 128) },
	{ "fmov x0, v1.d[1]", 0x9eae0020, PLAIN(ASIMD, 128) },
	{ "faddp d0, v1.2d", 0x7e70d820, PLAIN(ASIMD, 128) },
	{ "aese v0.16b, v1.16b", 0x4e284820, PLAIN(ASIMD, 128) },
	{ "sha256h q0, q1, v2.4s", 0x5e024020, PLAIN(ASIMD, 128) },
	{ "eor3 v0.16b, v1.16b, v2.16b, v3.16b", 0xce020c20, PLAIN(ASIMD, 128) },
	{ "add z0.s, z1.s, z2.s", 0x04a20020, PLAIN(SVE, 0) },
	{ "fadd z0.d, z1.d, z2.d", 0x65c20020, PLAIN(SVE, 0) },
	{ "ptrue p0.b", 0x2518e3e0, PLAIN(SVE, 0) },
	{ "whilelo p0.s, x0, x1", 0x25a11c00, PLAIN(SVE, 0) },
	{ "cntb x0", 0x0420e3e0, PLAIN(SVE, 0) },
	{ "ldr z0, [x1]", 0x85804020, PLAIN(SVE, 0) },
	{ "str p0, [x1]", 0xe5800020, PLAIN(SVE, 0) },
	{ "fmla z0.s, p0/m, z1.s, z2.s", 0x65a20020, MASKED(SVE, 0) },
	{ "cmpeq p0.b, p1/z, z0.b, #0", 0x25008400, MASKED(SVE, 0) },
	{ "match p0.b, p1/z, z0.b, z1.b", 0x45218400, MASKED(SVE, 0) },
	{ "ld1w {z0.s}, p0/z, [x1]", 0xa540a020, MASKED(SVE, 0) },
	{ "ld1w {z0.s-z1.s}, pn8/z, [x1]", 0xa0404020, MASKED(SVE, 0) },
	{ "zero {za}", 0xc00800ff, PLAIN(SME, 0) },
	{ "rdsvl x0, #1", 0x04bf5820, PLAIN(SME, 0) },
	{ "fmla za.s[w8, 0], {z0.s-z1.s}, z2.s", 0xc1221800, PLAIN(SME, 0) },
	{ "fmopa za0.s, p0/m, p1/m, z0.s, z1.s", 0x80812000, MASKED(SME, 0) },
	{ "ld1w {za0h.s[w12, 0]}, p0/z, [x1]", 0xe09f0020, MASKED(SME, 0) },
};

static void simd_test_assembled(struct kunit *test)
{
	const struct simd_case *c;

	for (c = assembled; c < assembled + ARRAY_SIZE(assembled); c++)
		KUNIT_EXPECT_EQ_MSG(test, aarch64_simd_classify(c->insn), c->word, "%s", c->text);
}

/* P1 has its first 20 bits set. PN8 counts five words. The rest are empty. */
static void fake_predicate(unsigned int reg, u64 *bits)
{
	bits[0] = reg == 1 ? 0xfffff : reg == 8 ? 5 << 3 | 4 : 0;
}

/* With 512-bit vectors. Words read: active, lanes, element, and the low byte. */
static void simd_test_op(struct kunit *test)
{
	static const struct simd_case cases[] = {
		{ "add x0, x1, x2", 0x8b020020,				0x000000000001 },
		{ "fadd d0, d1, d2", 0x1e622820,			0x000100014002 },
		{ "fmadd s0, s1, s2, s3", 0x1f020c20,			0x000100012012 },
		{ "fadd v0.2s, v1.2s, v2.2s", 0x0e22d420,		0x000200022002 },
		{ "umull v0.8h, v1.8b, v2.8b", 0x2e22c020,		0x000800081003 },
		{ "orr v0.16b, v1.16b, v2.16b", 0x4ea21c20,		0x000000000003 },
		{ "mov v0.16b, v1.16b", 0x4ea11c20,			0x000000000006 },
		{ "mov z0.s, #512", 0x25b8e040,				0x000000000006 },
		{ "ldr q0, [sp]", 0x3dc003e0,				0x000000000004 },
		{ "aese v0.16b, v1.16b", 0x4e284820,			0x000000000007 },
		{ "fadd z0.d, z1.d, z2.d", 0x65c20020,			0x000800084002 },
		{ "fmla z0.s, p0/m, z1.s, z2.s", 0x65a20020,		0x000000102012 },
		{ "fmla z0.s, p1/m, z1.s, z2.s", 0x65a20420,		0x000500102012 },
		{ "fmla z0.d, p1/m, z1.d, z2.d", 0x65e20420,		0x000300084012 },
		{ "ld1w {z0.s-z1.s}, pn8/z, [x1]", 0xa0404020,		0x000500202004 },
		{ "fmopa za0.s, p1/m, p1/m, z0.s, z1.s", 0x80812400,	0x001901002012 },
	};

	for (const struct simd_case *c = cases; c < cases + ARRAY_SIZE(cases); c++) {
		union perf_simd_flags flags = { .val = aarch64_simd_classify(c->insn) };
		bool governed = flags.isa && flags.pred == PERF_SIMD_PRED_NA;

		KUNIT_EXPECT_EQ_MSG(test, aarch64_simd_op(c->insn, 512, governed, fake_predicate),
				    c->word, "%s", c->text);
	}

	/* Neither the predicate nor the length is ever guessed. */
	KUNIT_EXPECT_EQ(test, aarch64_simd_op(0x65a20420, 512, true, NULL), 0xffff00102012);
	KUNIT_EXPECT_EQ(test, aarch64_simd_op(0x65a20420, 0, true, fake_predicate), 0xffff00002012);
}

static void simd_test_misaligned(struct kunit *test)
{
	unsigned long text = (unsigned long)aarch64_simd_classify;

	KUNIT_EXPECT_NE(test, perf_arch_simd_decode(text, PERF_SIMD_KERNEL, NULL), 0);
	KUNIT_EXPECT_EQ(test, perf_arch_simd_decode(text + 2, PERF_SIMD_KERNEL, NULL), 0);
}

static struct kunit_case simd_test_cases[] = {
	KUNIT_CASE(simd_test_assembled),
	KUNIT_CASE(simd_test_op),
	KUNIT_CASE(simd_test_misaligned),
	{ }
};

static struct kunit_suite simd_test_suite = {
	.name = "perf_simd_arm64",
	.test_cases = simd_test_cases,
};

kunit_test_suite(simd_test_suite);
