// SPDX-License-Identifier: GPL-2.0-only
/*
 * Arm SPE: what a record says of vector work
 */
#include <linux/types.h>
#include <uapi/linux/perf_event.h>

#include "arm_spe_packets.h"
#include "arm_spe_record.h"

static u64 simd_word(u64 isa, u64 pred, u64 width)
{
	if (width > PERF_SIMD_WIDTH_MASK >> PERF_SIMD_WIDTH_SHIFT)
		width = 0;

	return isa << PERF_SIMD_ISA_SHIFT | pred << PERF_SIMD_PRED_SHIFT |
	       PERF_SIMD_SOURCE_HW << PERF_SIMD_SOURCE_SHIFT |
	       width << PERF_SIMD_WIDTH_SHIFT;
}

#define SIMD_ISA(word)	(((word) & PERF_SIMD_ISA_MASK) >> PERF_SIMD_ISA_SHIFT)
#define SIMD_PRED(word)	(((word) & PERF_SIMD_PRED_MASK) >> PERF_SIMD_PRED_SHIFT)
#define SIMD_SCALAR	simd_word(PERF_SIMD_ISA_NONE, PERF_SIMD_PRED_NA, 0)

static bool is_scalable(u64 word)
{
	return SIMD_ISA(word) == PERF_SIMD_ISA_SVE || SIMD_ISA(word) == PERF_SIMD_ISA_SME;
}

static unsigned int recorded_pred(const struct arm_spe_record *rec, bool pred_bit)
{
	/* An empty predicate sets both events. */
	if (rec->events & EV_PRED_EMPTY)
		return PERF_SIMD_PRED_EMPTY;
	if (rec->events & EV_PRED_NOT_FULL)
		return PERF_SIMD_PRED_PARTIAL;

	return pred_bit ? PERF_SIMD_PRED_FULL : PERF_SIMD_PRED_NA;
}

/*
 * Compares, reductions and SME operations have a governing predicate but no
 * PRED bit. With neither event, only the instruction tells full from none.
 */
static unsigned int full_or_none(u64 insn)
{
	if (!is_scalable(insn))
		return PERF_SIMD_PRED_NA;

	return SIMD_PRED(insn) == PERF_SIMD_PRED_NONE ? PERF_SIMD_PRED_NONE : PERF_SIMD_PRED_FULL;
}

static unsigned int sve_width(u8 op)
{
	return SVE_EVL(op) == SVE_EVL_UNBOUNDED ? 0 : 32U << SVE_EVL(op);
}

/* The vector length or tile size, from the ETS field in bits 6:4 and 2. */
static unsigned int sme_width(u8 op)
{
	return 128U << (2 * SVE_EVL(op) + !!(op & BIT(2)));
}

static u64 other_simd_flags(const struct arm_spe_record *rec, unsigned int cpu_caps,
			    arm_spe_insn_fn *read_insn, void *arg)
{
	bool sve = OTHER_IS_SVE(rec->op);

	if (sve || OTHER_IS_SME(rec->op)) {
		unsigned int pred = recorded_pred(rec, sve && (rec->op & SVE_PRED));

		if (pred == PERF_SIMD_PRED_NA)
			pred = full_or_none(read_insn(rec, arg));

		return sve ? simd_word(PERF_SIMD_ISA_SVE, pred, sve_width(rec->op)) :
			     simd_word(PERF_SIMD_ISA_SME, pred, sme_width(rec->op));
	}

	if (!OTHER_IS_BASIC(rec->op) || !(cpu_caps & ARM_SPE_CPU_FPF))
		return read_insn(rec, arg);

	if (rec->op & OTHER_ASE)
		return simd_word(PERF_SIMD_ISA_ASIMD, PERF_SIMD_PRED_NONE, 128);

	if ((cpu_caps & ARM_SPE_CPU_SME) && !(cpu_caps & ARM_SPE_CPU_SPE_SME))
		return read_insn(rec, arg);

	return SIMD_SCALAR;
}

static u64 ldst_simd_flags(const struct arm_spe_record *rec, unsigned int cpu_caps,
			   arm_spe_insn_fn *read_insn, void *arg)
{
	unsigned int isa = PERF_SIMD_ISA_SVE;
	u64 insn = 0;

	if (LDST_IS_SCALABLE(rec->op)) {
		bool has_pred_bit = cpu_caps & ARM_SPE_CPU_LDST_PRED;
		unsigned int pred = recorded_pred(rec, has_pred_bit && (rec->op & SVE_PRED));

		if (pred == PERF_SIMD_PRED_NA && has_pred_bit)
			pred = PERF_SIMD_PRED_NONE;

		/* SVE and SME share this subclass. */
		if (cpu_caps & ARM_SPE_CPU_SME) {
			insn = read_insn(rec, arg);
			if (!is_scalable(insn))
				return 0;
			isa = SIMD_ISA(insn);
		} else if (pred == PERF_SIMD_PRED_NA) {
			insn = read_insn(rec, arg);
		}

		if (pred == PERF_SIMD_PRED_NA)
			pred = full_or_none(insn);

		return simd_word(isa, pred, sve_width(rec->op));
	}

	if (LDST_IS_EXTENDED(rec->op) || LDST_IS_GCS(rec->op))
		return SIMD_SCALAR;

	switch (rec->op & ~LDST_STORE) {
	case LDST_GP:
	case LDST_MTE_TAG:
	case LDST_MEMCPY:
	case LDST_MEMSET:
	case LDST_SYSREG:
		return SIMD_SCALAR;
	case LDST_SIMD_FP:
		/* Both "ldr q0" and "ldr d0". Anything scalable is not what ran. */
		insn = read_insn(rec, arg);
		return is_scalable(insn) ? 0 : insn;
	default:
		return read_insn(rec, arg);
	}
}

/**
 * arm_spe_record_simd_flags - the PERF_SAMPLE_SIMD_FLAGS word of a record
 * @rec: the record
 * @cpu_caps: ARM_SPE_CPU_* of the CPU that wrote it
 * @read_insn: called, at most once, if the record alone cannot tell
 * @arg: passed to @read_insn
 *
 * Return: The word; 0 if neither the record nor the instruction tells the ISA.
 */
u64 arm_spe_record_simd_flags(const struct arm_spe_record *rec, unsigned int cpu_caps,
			      arm_spe_insn_fn *read_insn, void *arg)
{
	if (!(rec->has & ARM_SPE_HAS_OP))
		return read_insn(rec, arg);

	switch (rec->op_class) {
	case CLASS_OTHER:
		return other_simd_flags(rec, cpu_caps, read_insn, arg);
	case CLASS_LDST:
		return ldst_simd_flags(rec, cpu_caps, read_insn, arg);
	case CLASS_BRANCH:
		return SIMD_SCALAR;
	default:
		return read_insn(rec, arg);
	}
}

/**
 * arm_spe_record_simd_op - the PERF_SAMPLE_SIMD_OP word of a record
 * @flags: from arm_spe_record_simd_flags()
 * @cpu_caps: ARM_SPE_CPU_* of the CPU that wrote it
 * @insn: the simd_flags word of the instruction
 * @op: its simd_op word
 *
 * The instruction is decoded for the vector length that the task has at
 * delivery. It may have entered or left streaming mode since the record.
 *
 * Return: @op, without the lanes if they may be those of another length.
 */
u64 arm_spe_record_simd_op(u64 flags, unsigned int cpu_caps, u64 insn, u64 op)
{
	if (!(cpu_caps & ARM_SPE_CPU_SME) || SIMD_ISA(insn) != PERF_SIMD_ISA_SVE ||
	    !((flags ^ insn) & PERF_SIMD_WIDTH_MASK))
		return op;

	if ((op & PERF_SIMD_OP_ACTIVE_MASK) != PERF_SIMD_OP_ACTIVE_MASK)
		op &= ~PERF_SIMD_OP_ACTIVE_MASK;

	return op & ~PERF_SIMD_OP_LANES_MASK;
}
