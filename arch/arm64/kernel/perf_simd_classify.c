// SPDX-License-Identifier: GPL-2.0
/*
 * PERF_SAMPLE_SIMD_FLAGS: classifying an A64 instruction
 *
 * The tables follow the Arm ARM's "A64 instruction set encoding" chapter. Bits
 * 28:25 select a table, as they do in its main encoding table; within one the
 * first matching row wins, and the last row matches everything.
 *
 * An instruction is SIMD if it treats a register as a vector. One that computes
 * or moves a single B, H, S or D value is not. The width of an Advanced SIMD
 * instruction is that of its widest operand.
 */
#include <linux/bits.h>
#include <linux/perf_simd.h>

#include <asm/perf_simd.h>

struct simd_rule {
	u32 mask;
	u32 value;
	u32 flags;
};

#define SCALAR		PERF_SIMD_SCALAR
#define ASIMD(width)	PERF_SIMD_DECODED(PERF_SIMD_ISA_ASIMD, PERF_SIMD_PRED_NONE, width)
#define SVE_PRED	PERF_SIMD_DECODED(PERF_SIMD_ISA_SVE, PERF_SIMD_PRED_NA, 0)
#define SVE_UNPRED	PERF_SIMD_DECODED(PERF_SIMD_ISA_SVE, PERF_SIMD_PRED_NONE, 0)
#define SME_PRED	PERF_SIMD_DECODED(PERF_SIMD_ISA_SME, PERF_SIMD_PRED_NA, 0)
#define SME_UNPRED	PERF_SIMD_DECODED(PERF_SIMD_ISA_SME, PERF_SIMD_PRED_NONE, 0)

static const struct simd_rule sme_rules[] = {
	{ 0x80000000, 0x00000000, SCALAR },	/* reserved: udf */
	{ 0xff800000, 0xa0000000, SVE_PRED },	/* ld1, st1 of 2 or 4 vectors: SVE2.1 */
	{ 0xfe800000, 0x80000000, SME_UNPRED },	/* quarter-tile, sparse outer products */
	{ 0xdec00008, 0x80c00008, SME_UNPRED },	/* quarter-tile, 64-bit */
	{ 0xc0000000, 0x80000000, SME_PRED },	/* outer products, strided ld1, st1 */
	{ 0xff3e0000, 0xc0000000, SME_PRED },	/* mova to a tile */
	{ 0xff3e0200, 0xc0020000, SME_PRED },	/* mova from a tile */
	{ 0xff380000, 0xc0100000, SME_PRED },	/* addha, addva */
	{ 0xff20e000, 0xc1208000, SME_PRED },	/* sel */
	{ 0xff000000, 0xe0000000, SME_PRED },	/* ld1, st1 of a tile slice */
	{ 0xffc00000, 0xe1c00000, SME_PRED },	/* ld1q, st1q */
	{ 0x00000000, 0x00000000, SME_UNPRED },
};

/* Bit 31 is clear. */
static const struct simd_rule sve_data_rules[] = {
	{ 0xff200000, 0x65200000, SVE_PRED },	/* fmla; first, as the commonest */
	{ 0xff200000, 0x04000000, SVE_PRED },	/* predicated integer; likewise */
	{ 0xffa0f800, 0x04205800, SME_UNPRED },	/* addsvl, addspl */
	{ 0xfffff800, 0x04bf5800, SME_UNPRED },	/* rdsvl */
	{ 0xbf200000, 0x04200000, SVE_UNPRED },	/* arithmetic, counts, indexed multiply */
	{ 0xff300000, 0x05000000, SVE_UNPRED },	/* bitwise with an immediate */
	{ 0xff208000, 0x05200000, SVE_UNPRED },	/* permutes */
	{ 0xff3ef800, 0x2518e000, SVE_UNPRED },	/* ptrue, pfalse */
	{ 0xfffffff0, 0x2519f000, SVE_UNPRED },	/* rdffr */
	{ 0xff38c200, 0x25208000, SVE_PRED },	/* cntp */
	{ 0xff20c210, 0x25204000, SVE_PRED },	/* psel */
	{ 0xff200000, 0x25200000, SVE_UNPRED },	/* while, incp, wide immediate */
	{ 0xff20c000, 0x44008000, SVE_PRED },	/* SVE2 predicated integer */
	{ 0xff20a000, 0x45208000, SVE_PRED },	/* match, histcnt */
	{ 0xfe000000, 0x44000000, SVE_UNPRED },	/* other SVE2 integer, crypto */
	{ 0xff200000, 0x64200000, SVE_UNPRED },	/* indexed and widening FP */
	{ 0xff20e000, 0x65000000, SVE_UNPRED },	/* FP arithmetic */
	{ 0xff38f000, 0x65083000, SVE_UNPRED },	/* frecpe, FP8 conversions */
	{ 0xff38fc00, 0x65108000, SVE_UNPRED },	/* ftmad */
	{ 0x00000000, 0x00000000, SVE_PRED },
};

static const struct simd_rule sve_memory_rules[] = {
	{ 0xffc0a000, 0x85800000, SVE_UNPRED },	/* ldr */
	{ 0xffc0a000, 0xe5800000, SVE_UNPRED },	/* str */
	{ 0x00000000, 0x00000000, SVE_PRED },
};

static const struct simd_rule ldst_structure_pair_rules[] = {
	{ 0xff00c000, 0x0d00c000, ASIMD(64) },	/* ld1r to ld4r, Q=0 */
	{ 0xff000000, 0x0c000000, ASIMD(64) },	/* ld1 to st4, Q=0 */
	{ 0xbe000000, 0x0c000000, ASIMD(128) },	/* these with Q=1, or of one lane */
	{ 0xbe000000, 0xac000000, ASIMD(128) },	/* ldp q, stp q */
	{ 0x00000000, 0x00000000, SCALAR },
};

static const struct simd_rule ldst_register_rules[] = {
	{ 0xff200c00, 0x3c200000, SCALAR },	/* BFloat16 atomics */
	{ 0xfe800000, 0x3c800000, ASIMD(128) },	/* ldr q, str q */
	{ 0xff000000, 0x9c000000, ASIMD(128) },	/* ldr q, literal */
	{ 0xffa00c00, 0x1d800800, ASIMD(128) },	/* ldapur q, stlur q */
	{ 0x00000000, 0x00000000, SCALAR },
};

/* All rows but the first are about Q=0, which alone does not mean 64 bits. */
static const struct simd_rule asimd_vector_rules[] = {
	{ 0x40000000, 0x40000000, ASIMD(128) },	/* Q=1, SHA-512, SM3, SM4 */
	{ 0xdf200400, 0x0e200400, ASIMD(64) },	/* three of one shape; the commonest */
	{ 0xfff8fc00, 0x2f00e400, SCALAR },	/* movi d */
	{ 0xdff80400, 0x0f000400, ASIMD(64) },	/* modified immediate */
	{ 0xdf80c400, 0x0f008400, ASIMD(128) },	/* shrn, sshll */
	{ 0xdf00b400, 0x0f002000, ASIMD(128) },	/* smlal, smlsl by element */
	{ 0xff00b400, 0x0f003000, ASIMD(128) },	/* sqdmlal, sqdmlsl by element */
	{ 0xdf00e400, 0x0f00a000, ASIMD(128) },	/* smull, sqdmull by element */
	{ 0xffc0f400, 0x0fc0f000, ASIMD(128) },	/* bfmlalb by element */
	{ 0xdf200c00, 0x0e200000, ASIMD(128) },	/* long, wide and narrow */
	{ 0xdf3f8c00, 0x0e210800, ASIMD(128) },	/* xtn, shll, fcvtn, fcvtl */
	{ 0xffe08c00, 0x0e000000, ASIMD(128) },	/* tbl, tbx */
	{ 0xffe0ec00, 0x0e002c00, ASIMD(128) },	/* smov, umov */
	{ 0xffe0fc00, 0x2ec0fc00, ASIMD(128) },	/* bfmlalb */
	{ 0xffe0fc00, 0x0ec0fc00, ASIMD(128) },	/* fmlalb */
	{ 0xffa0fc00, 0x0e00c400, ASIMD(128) },	/* fmlallbb, fmlallbt */
	{ 0xffe0fc00, 0x0e00f400, ASIMD(128) },	/* fcvtn to FP8 from 4s */
	{ 0xffc0f400, 0x0fc00000, ASIMD(128) },	/* fmlalb by element */
	{ 0xff80f400, 0x2f008000, ASIMD(128) },	/* fmlallbb, fmlallbt by element */
	{ 0x00000000, 0x00000000, ASIMD(64) },
};

static const struct simd_rule fp_scalar_rules[] = {
	{ 0xfffffc00, 0x5e280800, SCALAR },	/* sha1h */
	{ 0xfffe0c00, 0x5e280800, ASIMD(128) },	/* SHA-1, SHA-256: two registers */
	{ 0xffe08c00, 0x5e000000, ASIMD(128) },	/* SHA-1, SHA-256: three registers */
	{ 0xffe0fc00, 0x5e000400, ASIMD(128) },	/* dup from a lane */
	{ 0xdf7e0c00, 0x5e700800, ASIMD(128) },	/* pairwise, of 2d */
	{ 0xdf7e0c00, 0x5e300800, ASIMD(64) },	/* pairwise, of 2h or 2s */
	{ 0xfffefc00, 0x9eae0000, ASIMD(128) },	/* fmov to or from the top lane */
	{ 0x00000000, 0x00000000, SCALAR },
};

#define INSN_GROUP(insn)	(((insn) >> 25) & 0xf)
#define INSN_SVE_MEMORY		BIT(31)

static const struct simd_rule * const groups[16] = {
	[0x0] = sme_rules,
	[0x2] = sve_data_rules,
	[0x6] = ldst_structure_pair_rules,
	[0x7] = asimd_vector_rules,
	[0xe] = ldst_register_rules,
	[0xf] = fp_scalar_rules,
};

/**
 * aarch64_simd_classify - the simd_flags of an A64 instruction
 * @insn: the instruction, in the CPU's byte order
 *
 * A pure function. It does not validate: an unallocated encoding is classified
 * like its neighbours.
 *
 * Return: A PERF_SIMD_DECODED() word. The width is 0 for SVE and SME, since
 * their instructions do not hold it.
 */
u64 aarch64_simd_classify(u32 insn)
{
	const struct simd_rule *rule = groups[INSN_GROUP(insn)];

	if (!rule)
		return SCALAR;

	if (rule == sve_data_rules && (insn & INSN_SVE_MEMORY))
		rule = sve_memory_rules;

	while ((insn & rule->mask) != rule->value)
		rule++;

	return rule->flags;
}
