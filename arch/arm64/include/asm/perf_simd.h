/* SPDX-License-Identifier: GPL-2.0 */
#ifndef __ASM_PERF_SIMD_H
#define __ASM_PERF_SIMD_H

#include <linux/types.h>

/* A predicate of a 2048-bit vector */
#define AARCH64_PRED_WORDS	4

/* Copies predicate register @reg to the start of @bits, which is zeroed. */
typedef void aarch64_pred_fn(unsigned int reg, u64 *bits);

u64 aarch64_simd_classify(u32 insn);
u64 aarch64_simd_op(u32 insn, unsigned int vl, bool governed, aarch64_pred_fn *read_pred);

#endif /* __ASM_PERF_SIMD_H */
