/* SPDX-License-Identifier: GPL-2.0 */
#ifndef _ASM_X86_PERF_SIMD_H
#define _ASM_X86_PERF_SIMD_H

#include <linux/types.h>

/* The classifier looks at up to 6 bytes after 15 prefixes before it checks the length. */
#define X86_SIMD_BUFFER_SIZE	24

u64 x86_simd_classify(const u8 *code, int len, bool x86_64, u64 *op);

#endif /* _ASM_X86_PERF_SIMD_H */
