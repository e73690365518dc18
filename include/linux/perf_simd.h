/* SPDX-License-Identifier: GPL-2.0 */
/*
 * PERF_SAMPLE_SIMD_FLAGS and PERF_SAMPLE_SIMD_OP from the instruction at a sample's ip
 */
#ifndef _LINUX_PERF_SIMD_H
#define _LINUX_PERF_SIMD_H

#include <linux/types.h>
#include <uapi/linux/perf_event.h>

struct perf_event;
struct pt_regs;

/* The simd_flags word of a decoded instruction, which is never 0. */
#define PERF_SIMD_DECODED(isa, pred, width)				\
	((isa) << PERF_SIMD_ISA_SHIFT |					\
	 (pred) << PERF_SIMD_PRED_SHIFT |				\
	 PERF_SIMD_SOURCE_DECODED << PERF_SIMD_SOURCE_SHIFT |		\
	 (u32)(width) << PERF_SIMD_WIDTH_SHIFT)

#define PERF_SIMD_SCALAR						\
	PERF_SIMD_DECODED(PERF_SIMD_ISA_NONE, PERF_SIMD_PRED_NA, 0)

/* The low byte of a simd_op word */
#define PERF_SIMD_DOES(kind)	(PERF_SIMD_OP_KIND_##kind << PERF_SIMD_OP_KIND_SHIFT)
#define PERF_SIMD_FUSED(kind)	(PERF_SIMD_DOES(kind) | PERF_SIMD_OP_FUSED_MASK)
#define PERF_SIMD_SCATTERED(kind) (PERF_SIMD_DOES(kind) | PERF_SIMD_OP_SCATTERED_MASK)

/* A whole simd_op word */
#define PERF_SIMD_OP(does, element, lanes, active)			\
	((does) | (u64)(element) << PERF_SIMD_OP_ELEMENT_SHIFT |	\
	 (u64)(lanes) << PERF_SIMD_OP_LANES_SHIFT |			\
	 (u64)(active) << PERF_SIMD_OP_ACTIVE_SHIFT)

/**
 * enum perf_simd_context - where a sampled instruction is from
 * @PERF_SIMD_KERNEL: kernel text
 * @PERF_SIMD_USER: current's user space; the task may have run on since
 * @PERF_SIMD_USER_NOW: the same, and the task's registers are still those that
 *			the instruction finds
 */
enum perf_simd_context {
	PERF_SIMD_KERNEL,
	PERF_SIMD_USER,
	PERF_SIMD_USER_NOW,
};

enum perf_simd_context perf_simd_context(struct pt_regs *regs);
u64 perf_simd_decode(struct perf_event *event, unsigned long ip,
		     enum perf_simd_context context, u64 *op);
u64 perf_arch_simd_decode(unsigned long ip, enum perf_simd_context context, u64 *op);

#endif /* _LINUX_PERF_SIMD_H */
