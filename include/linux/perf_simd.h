/* SPDX-License-Identifier: GPL-2.0 */
/*
 * PERF_SAMPLE_SIMD_FLAGS from the instruction at a sample's ip
 */
#ifndef _LINUX_PERF_SIMD_H
#define _LINUX_PERF_SIMD_H

#include <linux/types.h>
#include <uapi/linux/perf_event.h>

struct perf_event;

/* The simd_flags word of a decoded instruction, which is never 0. */
#define PERF_SIMD_DECODED(isa, pred, width)				\
	((isa) << PERF_SIMD_ISA_SHIFT |					\
	 (pred) << PERF_SIMD_PRED_SHIFT |				\
	 PERF_SIMD_SOURCE_DECODED << PERF_SIMD_SOURCE_SHIFT |		\
	 (u32)(width) << PERF_SIMD_WIDTH_SHIFT)

#define PERF_SIMD_SCALAR						\
	PERF_SIMD_DECODED(PERF_SIMD_ISA_NONE, PERF_SIMD_PRED_NA, 0)

u64 perf_simd_decode(struct perf_event *event, unsigned long ip, bool user);
u64 perf_arch_simd_decode(unsigned long ip, bool user);

#endif /* _LINUX_PERF_SIMD_H */
