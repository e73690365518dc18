// SPDX-License-Identifier: GPL-2.0
/*
 * PERF_SAMPLE_SIMD_OP: what an A64 instruction computes
 */
#include <linux/bitops.h>
#include <linux/bits.h>
#include <linux/perf_simd.h>

#include <asm/perf_simd.h>

static __always_inline u32 field(u32 word, unsigned int high, unsigned int low)
{
	return word << (31 - high) >> (31 - high + low);
}

/* Where the size of an element is from. The first six are its logarithm. */
enum element {
	EL_UNTYPED,
	EL_B = 3, EL_H, EL_S, EL_D, EL_Q,
	EL_SIZE,	/* bits 23:22 */
	EL_SIZE_X2,
	EL_SIZE_HALF,
	EL_SZ,		/* bit 22: S or D */
	EL_SF,		/* bit 31: S or D */
	EL_FTYPE,	/* bits 23:22: S, D, -, H */
	EL_IMMH,	/* the highest set bit of 22:19 */
	EL_IMMH_X2,
	EL_IMM5,	/* the lowest set bit of 20:16 */
	EL_TSZ,		/* the highest set bit of 23:22 and 20:19 */
	EL_TSZ_X2,	/* the same without bit 23 */
	EL_TSZ_SHIFT,	/* the highest set bit of 23:22 and 9:8 */
	EL_LDST,	/* bits 31:30 */
	EL_MSZ,		/* bits 24:23 */
	EL_ESZ,		/* bits 22:21 */
	EL_AT_13,	/* two bits, from this one up */
	EL_AT_12,
	EL_AT_10,
};

/* What the lanes fill, before scaling */
enum span {
	SPAN_ONE,	/* one element */
	SPAN_Q,		/* 64 or 128 bits, by bit 30 */
	SPAN_V,		/* 128 bits */
	SPAN_Z,		/* a scalable vector */
	SPAN_TILE,	/* as many of them as one has elements */
};

/* In eighths: there are several registers, or the sources' elements are wider. */
enum scale {
	SCALE_EIGHTH = 1, SCALE_QUARTER = 2, SCALE_HALF = 4,
	SCALE_X1 = 8, SCALE_X2 = 16, SCALE_X3 = 24, SCALE_X4 = 32, SCALE_X8 = 64, SCALE_X16 = 128,
};

/* Which predicate selects the lanes of a governed instruction */
enum pred {
	PRED_ANY,	/* its elements are not the result's lanes */
	PRED_PG,	/* bits 12:10 */
	PRED_PG4,	/* bits 13:10 */
	PRED_PG16,	/* bits 19:16 */
	PRED_PN,	/* a counter: 8 + bits 12:10 */
	PRED_OUTER,	/* rows in bits 12:10, columns in 15:13 */
};

struct op_rule {
	u32 mask;
	u32 value;
	u8 does;
	u8 element;
	u8 scale;
	u8 span : 4, pred : 4;
};

#define DOES_NONE	PERF_SIMD_DOES(NONE)
#define DOES_FP		PERF_SIMD_DOES(FP)
#define DOES_FP_FUSED	PERF_SIMD_FUSED(FP)
#define DOES_FP_SERIAL	(DOES_FP | PERF_SIMD_OP_SERIAL_MASK)
#define DOES_INT	PERF_SIMD_DOES(INT)
#define DOES_INT_FUSED	PERF_SIMD_FUSED(INT)
#define DOES_LOAD	PERF_SIMD_DOES(LOAD)
#define DOES_GATHER	PERF_SIMD_SCATTERED(LOAD)
#define DOES_STORE	PERF_SIMD_DOES(STORE)
#define DOES_SCATTER	PERF_SIMD_SCATTERED(STORE)
#define DOES_MOVE	PERF_SIMD_DOES(MOVE)
#define DOES_CRYPTO	PERF_SIMD_DOES(CRYPTO)
#define DOES_OTHER	PERF_SIMD_DOES(OTHER)

#define UNDER(mask, value, does, element, span, scale, pred) \
	{ mask, value, DOES_##does, EL_##element, SCALE_##scale, SPAN_##span, PRED_##pred }
#define TYPED(mask, value, does, element, span, scale) \
	UNDER(mask, value, does, element, span, scale, ANY)
#define PLAIN(mask, value, does) \
	TYPED(mask, value, does, UNTYPED, ONE, X1)

#include "perf_simd_op_rules.h"

static unsigned int highest_bit(unsigned int bits)
{
	return __fls(bits | 1);
}

/* Return: The logarithm of the bits in an element. */
static unsigned int element_order(u32 insn, enum element element)
{
	static const u8 ftypes[] = { EL_S, EL_D, EL_D, EL_H };
	unsigned int size = field(insn, 23, 22);

	switch (element) {
	case EL_SIZE:
		return EL_B + size;
	case EL_SIZE_X2:
		return EL_H + size;
	case EL_SIZE_HALF:
		return EL_B + size - 1;
	case EL_SZ:
		return EL_S + (size & 1);
	case EL_SF:
		return EL_S + (insn >> 31);
	case EL_FTYPE:
		return ftypes[size];
	case EL_IMMH:
		return EL_B + highest_bit(field(insn, 22, 19));
	case EL_IMMH_X2:
		return EL_H + highest_bit(field(insn, 22, 19));
	case EL_IMM5:
		return EL_B + __ffs(field(insn, 19, 16) | BIT(4));
	case EL_TSZ:
		return EL_B + highest_bit(size << 2 | field(insn, 20, 19));
	case EL_TSZ_X2:
		return EL_H + highest_bit((size & 1) << 2 | field(insn, 20, 19));
	case EL_TSZ_SHIFT:
		return EL_B + highest_bit(size << 2 | field(insn, 9, 8));
	case EL_LDST:
		return EL_B + field(insn, 31, 30);
	case EL_MSZ:
		return EL_B + field(insn, 24, 23);
	case EL_ESZ:
		return EL_B + field(insn, 22, 21);
	case EL_AT_13:
		return EL_B + field(insn, 14, 13);
	case EL_AT_12:
		return EL_B + field(insn, 13, 12);
	case EL_AT_10:
		return EL_B + field(insn, 11, 10);
	default:
		return element;
	}
}

static unsigned int span_bits(u32 insn, enum span span, unsigned int order, unsigned int vl)
{
	switch (span) {
	case SPAN_ONE:
		return 1U << order;
	case SPAN_Q:
		return 64U << field(insn, 30, 30);
	case SPAN_V:
		return 128;
	case SPAN_Z:
		return vl;
	default:
		return vl * (vl >> order);
	}
}

/* A predicate has a bit for each byte, and that of a lane's first byte counts. */
static unsigned int count_on(aarch64_pred_fn *read_pred, unsigned int reg, unsigned int order,
			     unsigned int vl)
{
	static const u64 first_bytes[] = {
		~0ULL, 0x5555555555555555, 0x1111111111111111, 0x0101010101010101,
		0x0001000100010001,
	};
	u64 bits[AARCH64_PRED_WORDS] = {};
	unsigned int on = 0;

	read_pred(reg, bits);
	for (unsigned int i = 0; i * 512 < vl; i++)
		on += hweight64(bits[i] & first_bytes[order - EL_B]);

	return on;
}

/* The Arm ARM's CounterToPredicate(): a counter has an element size of its own. */
static unsigned int count_counted(aarch64_pred_fn *read_pred, unsigned int reg,
				  unsigned int order, unsigned int lanes, unsigned int vl)
{
	u64 bits[AARCH64_PRED_WORDS] = {};
	unsigned int own, count, on;

	read_pred(reg, bits);
	if (!field(bits[0], 3, 0))
		return 0;

	own = __ffs(bits[0]);
	count = (bits[0] & (BIT(highest_bit(vl - 1) + 1) - 1)) >> (own + 1);
	own += EL_B;

	if (own > order)
		lanes >>= own - order;
	else
		count = (count + BIT(order - own) - 1) >> (order - own);
	on = count < lanes ? count : lanes;

	return bits[0] & BIT(15) ? lanes - on : on;
}

static unsigned int active_lanes(u32 insn, const struct op_rule *rule, unsigned int order,
				 unsigned int lanes, unsigned int vl, aarch64_pred_fn *read_pred)
{
	unsigned int reg = field(insn, 12, 10);

	if (rule->scale < SCALE_X1)
		order += __ffs(SCALE_X1) - __ffs(rule->scale);
	if (order > EL_Q)
		return PERF_SIMD_OP_ACTIVE_UNKNOWN;

	switch (rule->pred) {
	case PRED_PG:
		break;
	case PRED_PG4:
		reg = field(insn, 13, 10);
		break;
	case PRED_PG16:
		reg = field(insn, 19, 16);
		break;
	case PRED_PN:
		return count_counted(read_pred, 8 + reg, order, lanes, vl);
	case PRED_OUTER:
		return count_on(read_pred, reg, order, vl) *
		       count_on(read_pred, field(insn, 15, 13), order, vl);
	default:
		return PERF_SIMD_OP_ACTIVE_UNKNOWN;
	}

	/* One bit governs a whole structure. */
	return count_on(read_pred, reg, order, vl) * ((rule->scale + SCALE_X1 - 1) / SCALE_X1);
}

static u64 op_by_rule(u32 insn, const struct op_rule *rule, unsigned int vl, bool governed,
		      aarch64_pred_fn *read_pred)
{
	unsigned int order, lanes, active;

	if (rule->does == DOES_NONE)
		return DOES_NONE;

	active = governed ? PERF_SIMD_OP_ACTIVE_UNKNOWN : 0;
	order = element_order(insn, rule->element);
	if (order < EL_B || order > EL_Q)
		return PERF_SIMD_OP(rule->does, 0, 0, active);

	lanes = span_bits(insn, rule->span, order, vl) * rule->scale / SCALE_X1 >> order;
	if (lanes >= PERF_SIMD_OP_ACTIVE_UNKNOWN)
		lanes = 0;

	if (!governed)
		active = lanes;
	else if (read_pred && lanes)
		active = active_lanes(insn, rule, order, lanes, vl, read_pred);

	return PERF_SIMD_OP(rule->does, 1U << order, lanes, active);
}

/* An ORR of a vector with itself is how one is copied. */
static bool is_copy(u32 insn)
{
	return field(insn, 20, 16) == field(insn, 9, 5) &&
	       ((insn & 0xbfe0fc00) == 0x0ea01c00 || (insn & 0xffe0fc00) == 0x04603000);
}

/**
 * aarch64_simd_op - the simd_op word of an A64 instruction
 * @insn: the instruction, in the CPU's byte order
 * @vl: the bits in its scalable vectors, or 0 if that is unknown
 * @governed: it has a governing predicate
 * @read_pred: NULL, unless the registers are those that the instruction finds
 *
 * It does not validate: an unallocated encoding is taken for a neighbour.
 *
 * Return: The word.
 */
u64 aarch64_simd_op(u32 insn, unsigned int vl, bool governed, aarch64_pred_fn *read_pred)
{
	const struct op_rule *rule = op_rules[insn >> 24];

	if (!rule)
		return DOES_NONE;
	if (is_copy(insn))
		return DOES_MOVE;

	while ((insn & rule->mask) != rule->value)
		rule++;

	return op_by_rule(insn, rule, vl, governed, read_pred);
}
