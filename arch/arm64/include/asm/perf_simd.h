/* SPDX-License-Identifier: GPL-2.0 */
#ifndef __ASM_PERF_SIMD_H
#define __ASM_PERF_SIMD_H

#include <linux/types.h>

u64 aarch64_simd_classify(u32 insn);

#endif /* __ASM_PERF_SIMD_H */
