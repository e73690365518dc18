/* SPDX-License-Identifier: GPL-2.0-only */
/*
 * Arm SPE: decoding one record of the profiling buffer
 */
#ifndef _ARM_SPE_RECORD_H
#define _ARM_SPE_RECORD_H

#include <linux/bits.h>
#include <linux/types.h>

struct perf_branch_entry;

/* Which packets the record had. Fields of absent packets are 0. */
#define ARM_SPE_HAS_PC		BIT(0)
#define ARM_SPE_HAS_OP		BIT(1)
#define ARM_SPE_HAS_TIMESTAMP	BIT(2)
#define ARM_SPE_HAS_TARGET	BIT(3)
#define ARM_SPE_HAS_SOURCE	BIT(4)

/**
 * struct arm_spe_record - what a sample needs of a record
 * @pc: virtual address of the instruction
 * @addr: virtual address of the data, without its tag
 * @phys_addr: its physical address
 * @target: where a branch went
 * @timestamp: value of the generic timer
 * @events: payload of the Events packet
 * @latency: cycles from dispatch to completion
 * @source: payload of the Data Source packet
 * @el: Exception level that the instruction ran at
 * @op_class: class of the Operation Type packet
 * @op: payload of the Operation Type packet
 * @has: ARM_SPE_HAS_*
 */
struct arm_spe_record {
	u64 pc;
	u64 addr;
	u64 phys_addr;
	u64 target;
	u64 timestamp;
	u64 events;
	u16 latency;
	u16 source;
	u8 el;
	u8 op_class;
	u8 op;
	u8 has;
};

/* Properties of the CPU that decide how much an Operation Type packet tells. */
#define ARM_SPE_CPU_FPF		BIT(0)	/* FEAT_SPE_FPF: the ASE bit is valid */
#define ARM_SPE_CPU_SME		BIT(1)	/* SME instructions can run */
#define ARM_SPE_CPU_SPE_SME	BIT(2)	/* FEAT_SPE_SME: they have a subclass */
#define ARM_SPE_CPU_LDST_PRED	BIT(3)	/* FEAT_SPEv1p2: loads and stores have a PRED bit */

/* Whose values a CPU's Data Source packets have */
enum arm_spe_encoding {
	ARM_SPE_ENCODING_UNKNOWN,
	ARM_SPE_ENCODING_ARM,
	ARM_SPE_ENCODING_AMPERE,
	ARM_SPE_ENCODING_HISI,
	ARM_SPE_ENCODINGS
};

/* Most cores do not record whether a branch is a call or a return. */
#define ARM_SPE_BRANCH_FILTERS						\
	(PERF_SAMPLE_BRANCH_PLM_ALL | PERF_SAMPLE_BRANCH_ANY |		\
	 PERF_SAMPLE_BRANCH_COND | PERF_SAMPLE_BRANCH_NO_FLAGS |	\
	 PERF_SAMPLE_BRANCH_NO_CYCLES | PERF_SAMPLE_BRANCH_TYPE_SAVE |	\
	 PERF_SAMPLE_BRANCH_HW_INDEX | PERF_SAMPLE_BRANCH_PRIV_SAVE)

/* Returns the simd_flags word of the instruction at rec->pc, or 0. */
typedef u64 arm_spe_insn_fn(const struct arm_spe_record *rec, void *arg);

int arm_spe_record_decode(const u8 *buf, size_t len, size_t *pos,
			  struct arm_spe_record *rec);
u64 arm_spe_record_simd_flags(const struct arm_spe_record *rec, unsigned int cpu_caps,
			      arm_spe_insn_fn *read_insn, void *arg);
u64 arm_spe_record_simd_op(u64 flags, unsigned int cpu_caps, u64 insn, u64 op);
u64 arm_spe_record_data_src(const struct arm_spe_record *rec, enum arm_spe_encoding encoding);
bool arm_spe_record_branch(const struct arm_spe_record *rec, u64 filter,
			   struct perf_branch_entry *entry);

#endif /* _ARM_SPE_RECORD_H */
