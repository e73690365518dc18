/* SPDX-License-Identifier: GPL-2.0 */
#ifndef _ASM_X86_PERF_SIMD_H
#define _ASM_X86_PERF_SIMD_H

#include <linux/types.h>

u64 x86_simd_classify(const u8 *code, int len, bool x86_64, u64 *op);

#endif /* _ASM_X86_PERF_SIMD_H */
