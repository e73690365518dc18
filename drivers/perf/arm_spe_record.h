/* SPDX-License-Identifier: GPL-2.0-only */
/*
 * Arm SPE: decoding one record of the profiling buffer
 */
#ifndef _ARM_SPE_RECORD_H
#define _ARM_SPE_RECORD_H

#include <linux/bits.h>
#include <linux/types.h>

/* Which packets the record had. Fields of absent packets are 0. */
#define ARM_SPE_HAS_PC		BIT(0)
#define ARM_SPE_HAS_OP		BIT(1)
#define ARM_SPE_HAS_TIMESTAMP	BIT(2)

/**
 * struct arm_spe_record - what a sample needs of a record
 * @pc: virtual address of the instruction
 * @addr: virtual address of the data, without its tag
 * @timestamp: value of the generic timer
 * @events: payload of the Events packet
 * @latency: cycles from dispatch to completion
 * @el: Exception level that the instruction ran at
 * @op_class: class of the Operation Type packet
 * @op: payload of the Operation Type packet
 * @has: ARM_SPE_HAS_*
 */
struct arm_spe_record {
	u64 pc;
	u64 addr;
	u64 timestamp;
	u64 events;
	u16 latency;
	u8 el;
	u8 op_class;
	u8 op;
	u8 has;
};

/* Properties of the CPU that decide how much an Operation Type packet tells. */
#define ARM_SPE_CPU_FPF		BIT(0)	/* FEAT_SPE_FPF: the ASE bit is valid */
#define ARM_SPE_CPU_SME		BIT(1)	/* SME instructions can run */
#define ARM_SPE_CPU_SPE_SME	BIT(2)	/* FEAT_SPE_SME: they have a subclass */

/* Returns the simd_flags word of the instruction at rec->pc, or 0. */
typedef u64 arm_spe_insn_fn(const struct arm_spe_record *rec, void *arg);

int arm_spe_record_decode(const u8 *buf, size_t len, size_t *pos,
			  struct arm_spe_record *rec);
u64 arm_spe_record_simd_flags(const struct arm_spe_record *rec, unsigned int cpu_caps,
			      arm_spe_insn_fn *read_insn, void *arg);
u64 arm_spe_record_data_src(const struct arm_spe_record *rec);

#endif /* _ARM_SPE_RECORD_H */
