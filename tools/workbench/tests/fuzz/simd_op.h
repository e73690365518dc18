/* SPDX-License-Identifier: GPL-2.0 */
#ifndef FUZZ_SIMD_OP_H
#define FUZZ_SIMD_OP_H

#include <assert.h>

/* What holds for any simd_op word of an instruction that works on at most @bits. */
static void check_op(u64 word, unsigned long bits)
{
	union perf_simd_op op = { .val = word };
	bool computes = op.kind == PERF_SIMD_OP_KIND_FP || op.kind == PERF_SIMD_OP_KIND_INT;

	assert(!(word & 0xffff000000000080) && op.kind <= PERF_SIMD_OP_KIND_OTHER);
	assert(op.kind > PERF_SIMD_OP_KIND_NONE || word == op.kind);
	assert(!op.serial || op.kind == PERF_SIMD_OP_KIND_FP);
	assert(!op.fused || computes);
	assert(!op.scattered || op.kind == PERF_SIMD_OP_KIND_LOAD ||
	       op.kind == PERF_SIMD_OP_KIND_STORE);
	assert(op.element == 80 || !(op.element & (op.element - 1)));
	assert(op.element || !op.lanes);
	assert((unsigned long)op.element * op.lanes <= bits);
	assert(op.active == op.lanes || op.active == PERF_SIMD_OP_ACTIVE_UNKNOWN);
}

#endif
