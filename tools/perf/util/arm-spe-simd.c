// SPDX-License-Identifier: GPL-2.0
/* What an Arm SPE record says about vector work, as PERF_SAMPLE_SIMD_FLAGS. */
#include "arm-spe-simd.h"

#include <linux/bitops.h>
#include <linux/kernel.h>

#include "arm-spe-decoder/arm-spe-decoder.h"
#include "auxtrace.h"
#include "evsel.h"
#include "simd.h"

#define ASE_MAX_BITS	128
/* The largest EVL encoding means "more than this", which is no upper bound. */
#define SVE_MAX_BITS	2048

static unsigned int predicate(const struct arm_spe_record *record, bool has_ldst_pred)
{
	/* The "partial" event means "partial or empty": an empty one sets both. */
	if (record->type & ARM_SPE_SVE_EMPTY_PRED)
		return PERF_SIMD_PRED_EMPTY;
	if (record->type & ARM_SPE_SVE_PARTIAL_PRED)
		return PERF_SIMD_PRED_PARTIAL;

	/* Only the SVE operation packets have a PRED bit. */
	if (!(record->op & ARM_SPE_OP_SVE) || (record->op & ARM_SPE_OP_LDST && !has_ldst_pred))
		return PERF_SIMD_PRED_NA;

	return record->op & ARM_SPE_OP_PRED ? PERF_SIMD_PRED_FULL : PERF_SIMD_PRED_NONE;
}

static bool is_known_scalar(const struct arm_spe_record *record)
{
	/* The bits of the second level have other meanings for a branch. */
	if (record->op & ARM_SPE_OP_BRANCH_ERET)
		return true;

	/* This class holds both "ldr d0" and "ld1 {v0.16b}". */
	if (record->op & ARM_SPE_OP_LDST)
		return !(record->op & (ARM_SPE_OP_SIMD_FP | ARM_SPE_OP_UNSPEC_REG));

	/* A clear ASE bit counts only on a core that has it, as FP proves. */
	return record->op & ARM_SPE_OP_FP;
}

union perf_simd_flags arm_spe_record__simd_flags(const struct arm_spe_record *record,
						 bool has_ldst_pred)
{
	u32 op = record->op & ARM_SPE_OP_BRANCH_ERET ? 0 : record->op;
	union perf_simd_flags flags = { .val = 0 };

	if (op & ARM_SPE_OP_SVE) {
		flags.isa = PERF_SIMD_ISA_SVE;
		flags.pred = predicate(record, has_ldst_pred);
		if (record->vector_bits <= SVE_MAX_BITS)
			flags.width = record->vector_bits;
	} else if (op & ARM_SPE_OP_SME) {
		/* The packet has the size of a tile, which is not a vector length. */
		flags.isa = PERF_SIMD_ISA_SME;
		flags.pred = predicate(record, has_ldst_pred);
	} else if (op & ARM_SPE_OP_ASE) {
		flags.isa = PERF_SIMD_ISA_ASIMD;
		flags.pred = PERF_SIMD_PRED_NONE;
		flags.width = ASE_MAX_BITS;
	} else if (!is_known_scalar(record)) {
		return flags;
	}

	flags.source = PERF_SIMD_SOURCE_HW;
	return flags;
}

/* Say in the @attr of the events decoded from @trace where their flags are. */
void arm_spe__simd_attr(struct perf_event_attr *attr, const struct evsel *trace,
			const struct itrace_synth_opts *opts)
{
	if (opts->simd_flags || (trace->core.attr.sample_type & PERF_SAMPLE_SIMD_FLAGS)) {
		attr->sample_type |= PERF_SAMPLE_SIMD_FLAGS;
		return;
	}

	attr->config2 = SIMD_FLAGS_DECODED;
	if (opts->inject)
		attr->sample_type |= PERF_SAMPLE_RAW;
}
