// SPDX-License-Identifier: GPL-2.0
/*
 * The arm64 SIMD classifier. The input is one instruction.
 */
#include <assert.h>
#include <stdlib.h>
#include <string.h>

#include <linux/perf_simd.h>
#include <asm/perf_simd.h>

int LLVMFuzzerTestOneInput(const u8 *data, size_t size)
{
	union perf_simd_flags flags;
	u32 insn = 0;

	memcpy(&insn, data, size < sizeof(insn) ? size : sizeof(insn));
	flags.val = aarch64_simd_classify(insn);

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
