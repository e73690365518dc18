// SPDX-License-Identifier: GPL-2.0-only
/*
 * Arm SPE: a sampled branch as an entry of a branch stack
 */
#include <linux/types.h>
#include <uapi/linux/perf_event.h>

#include "arm_spe_packets.h"
#include "arm_spe_record.h"

#define INSN_SIZE	4

static unsigned int branch_type(u8 op)
{
	if (op & BRANCH_COND)
		return PERF_BR_COND;

	switch (BRANCH_ROLE(op)) {
	case ROLE_CALL:
		return PERF_BR_CALL;
	case ROLE_RETURN:
		return PERF_BR_RET;
	case ROLE_NEITHER:
		return op & BRANCH_INDIRECT ? PERF_BR_UNKNOWN : PERF_BR_UNCOND;
	default:
		return PERF_BR_UNKNOWN;
	}
}

/**
 * arm_spe_record_branch - the branch that a record is of
 * @rec: the record
 * @filter: the event's branch_sample_type, within ARM_SPE_BRANCH_FILTERS
 * @entry: the result
 *
 * A branch that was not taken goes to the next instruction; only some cores
 * record that as its target. Its latency is not the time since the branch
 * before it, so the entry has no cycles.
 *
 * Return: false if the record is of no branch that @filter asks for, or does
 * not tell where it went.
 */
bool arm_spe_record_branch(const struct arm_spe_record *rec, u64 filter,
			   struct perf_branch_entry *entry)
{
	bool not_taken = rec->events & EV_NOT_TAKEN;

	if (rec->op_class != CLASS_BRANCH || !(not_taken || (rec->has & ARM_SPE_HAS_TARGET)))
		return false;

	if (!(filter & (rec->el ? PERF_SAMPLE_BRANCH_KERNEL : PERF_SAMPLE_BRANCH_USER)))
		return false;

	if (!(filter & PERF_SAMPLE_BRANCH_ANY) &&
	    !((filter & PERF_SAMPLE_BRANCH_COND) && (rec->op & BRANCH_COND)))
		return false;

	*entry = (struct perf_branch_entry){
		.from = rec->pc,
		.to = not_taken ? rec->pc + INSN_SIZE : rec->target,
		.not_taken = not_taken,
	};

	if ((s64)entry->to < 0 && !(filter & PERF_SAMPLE_BRANCH_KERNEL))
		entry->to = 0;

	if (!(filter & PERF_SAMPLE_BRANCH_NO_FLAGS)) {
		entry->mispred = !!(rec->events & EV_MISPREDICTED);
		entry->predicted = !entry->mispred;
		entry->in_tx = !!(rec->events & EV_TRANSACTIONAL);
	}

	if (filter & PERF_SAMPLE_BRANCH_TYPE_SAVE)
		entry->type = branch_type(rec->op);

	if (filter & PERF_SAMPLE_BRANCH_PRIV_SAVE)
		entry->priv = (s64)entry->to < 0 ? PERF_BR_PRIV_KERNEL : PERF_BR_PRIV_USER;

	return true;
}
