// SPDX-License-Identifier: GPL-2.0
/*
 * The x86 SIMD classifier. The input's first byte picks the mode; the rest is
 * as much of an instruction as could be read.
 */
#include <assert.h>
#include <stdlib.h>
#include <string.h>

#include <linux/perf_simd.h>
#include <asm/insn.h>
#include <asm/perf_simd.h>

#include "simd_op.h"

static void check_word(union perf_simd_flags flags)
{
	assert(flags.source == PERF_SIMD_SOURCE_DECODED && !flags.reserved);
	assert(flags.pred == PERF_SIMD_PRED_NA || flags.pred == PERF_SIMD_PRED_NONE);

	switch (flags.isa) {
	case PERF_SIMD_ISA_NONE:
		assert(flags.val == PERF_SIMD_SCALAR);
		break;
	case PERF_SIMD_ISA_MMX:
		assert(flags.width == 64);
		break;
	case PERF_SIMD_ISA_SSE:
		assert(flags.width == 128);
		break;
	case PERF_SIMD_ISA_AVX:
		assert(flags.width == 0 || flags.width == 128 || flags.width == 256);
		break;
	case PERF_SIMD_ISA_AVX512:
		assert(flags.width == 0 || flags.width == 128 || flags.width == 256 ||
		       flags.width == 512);
		break;
	case PERF_SIMD_ISA_AMX:
		assert(flags.width == 0);
		break;
	default:
		abort();
	}
}

int LLVMFuzzerTestOneInput(const u8 *data, size_t size)
{
	union perf_simd_flags flags;
	u8 padded[X86_SIMD_BUFFER_SIZE] = {};
	u64 op = 0, again = 0;
	bool x86_64;

	if (size < 1 || size > 1 + MAX_INSN_SIZE)
		return 0;

	x86_64 = data[0] & 1;
	memcpy(padded, data + 1, size - 1);
	flags.val = x86_simd_classify(padded, size - 1, x86_64, &op);
	if (!flags.val)
		return 0;

	check_word(flags);
	check_op(op, 512);
	assert(x86_simd_classify(padded, size - 1, x86_64, NULL) == flags.val);

	/* An answer must not depend on the bytes that could not be read. */
	if (size - 1 == MAX_INSN_SIZE)
		return 0;
	memset(padded, data[0], sizeof(padded));
	memcpy(padded, data + 1, size - 1);
	assert(x86_simd_classify(padded, MAX_INSN_SIZE, x86_64, &again) == flags.val);
	assert(again == op);

	return 0;
}
