// SPDX-License-Identifier: GPL-2.0
/*
 * The arm64 SIMD classifier. The input is one instruction, a vector length, and
 * the pattern of all predicates.
 */
#include <assert.h>
#include <stdlib.h>
#include <string.h>

#include <linux/perf_simd.h>
#include <asm/perf_simd.h>

#include "simd_op.h"

static unsigned int vl;
static u16 pattern;

static void read_predicate(unsigned int reg, u64 *bits)
{
	assert(reg < 16);
	for (unsigned int at = 0; at < vl / 64; at += sizeof(pattern))
		memcpy((u8 *)bits + at, &pattern, sizeof(pattern));
}

static void check_ops(u32 insn, union perf_simd_flags flags)
{
	bool governed = flags.isa && flags.pred == PERF_SIMD_PRED_NA;
	union perf_simd_op live = { .val = aarch64_simd_op(insn, vl, governed, read_predicate) };
	u64 blind = aarch64_simd_op(insn, vl, governed, NULL);

	/* A tile of bytes, four times over, is more than any instruction has. */
	check_op(blind, flags.isa == PERF_SIMD_ISA_SME ? 4 * 256 * 2048 : 4 * 2048);
	assert(!((live.val ^ blind) & ~PERF_SIMD_OP_ACTIVE_MASK));
	assert(live.active <= live.lanes || live.active == PERF_SIMD_OP_ACTIVE_UNKNOWN);
}

int LLVMFuzzerTestOneInput(const u8 *data, size_t size)
{
	union perf_simd_flags flags;
	u16 input[4] = {};
	u32 insn;

	memcpy(input, data, size < sizeof(input) ? size : sizeof(input));
	insn = (u32)input[1] << 16 | input[0];
	vl = input[2] % 17 * 128;
	pattern = input[3];

	flags.val = aarch64_simd_classify(insn);
	check_ops(insn, flags);

	assert(flags.source == PERF_SIMD_SOURCE_DECODED && !flags.reserved);
	assert(flags.pred == PERF_SIMD_PRED_NA || flags.pred == PERF_SIMD_PRED_NONE);

	/* Each instruction set stays within its part of the main encoding table. */
	switch (flags.isa) {
	case PERF_SIMD_ISA_NONE:
		assert(flags.val == PERF_SIMD_SCALAR);
		assert((insn & 0x1e000000) != 0x04000000);
		break;
	case PERF_SIMD_ISA_ASIMD:
		assert((insn & 0x0c000000) == 0x0c000000);
		assert(flags.width == 64 || flags.width == 128);
		assert(flags.pred == PERF_SIMD_PRED_NONE);
		break;
	case PERF_SIMD_ISA_SVE:
	case PERF_SIMD_ISA_SME:
		assert(!(insn & 0x1a000000));
		assert(flags.width == 0);
		break;
	default:
		abort();
	}

	return 0;
}
