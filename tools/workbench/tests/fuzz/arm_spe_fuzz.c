// SPDX-License-Identifier: GPL-2.0
/*
 * The SPE record decoder. The input is a profiling buffer; its first byte also
 * chooses the CPU's properties and what the sampled instruction turns out to be.
 */
#include <assert.h>
#include <errno.h>

#include <uapi/linux/perf_event.h>

#include "drivers/perf/arm_spe_record.h"

static const u64 insn_words[] = { 0, 0x2000, 0x402403, 0x2001, 0x2401, 0x2002, 0x2402, 0x802403 };

struct insn {
	u64 word;
	int reads;
};

static u64 read_insn(const struct arm_spe_record *rec, void *arg)
{
	struct insn *insn = arg;

	insn->reads++;
	return insn->word;
}

static bool is_canonical(u64 address)
{
	return address >> 55 == 0 || address >> 55 == 0x1ff;
}

static void check_words(const struct arm_spe_record *rec, u8 choice)
{
	struct insn insn = { .word = insn_words[choice >> 4 & 7] };
	union perf_mem_data_src src = { .val = arm_spe_record_data_src(rec, choice >> 6) };
	struct perf_branch_entry branch;
	union perf_simd_flags simd;

	simd.val = arm_spe_record_simd_flags(rec, choice & 15, read_insn, &insn);
	assert(insn.reads <= 1 && !simd.reserved);
	if (simd.source == PERF_SIMD_SOURCE_HW) {
		assert(simd.isa <= PERF_SIMD_ISA_ASIMD && simd.pred <= PERF_SIMD_PRED_NONE);
		assert(!(simd.width & (simd.width - 1)));
		assert(simd.isa || (!simd.pred && !simd.width));
	} else {
		/* Never a guess: it is the instruction's word, or nothing. */
		assert(insn.reads && (simd.val == insn.word || !simd.val));
	}

	assert(__builtin_popcount(src.mem_op) == 1 && src.mem_lvl && src.mem_lvl_num);
	assert(!(src.mem_lvl & PERF_MEM_LVL_HIT) || !(src.mem_lvl & PERF_MEM_LVL_MISS));

	/* A profile of user space shows no kernel address as a target. */
	if (arm_spe_record_branch(rec, PERF_SAMPLE_BRANCH_ANY | PERF_SAMPLE_BRANCH_USER, &branch))
		assert(!rec->el && branch.from == rec->pc && (s64)branch.to >= 0 &&
		       branch.mispred != branch.predicted);
}

/* A record depends on no byte after it, and is none without its last byte. */
static void check_extent(const u8 *data, size_t start, size_t end,
			 const struct arm_spe_record *rec)
{
	struct arm_spe_record again;
	size_t pos = start;

	assert(!arm_spe_record_decode(data, end, &pos, &again) && pos == end);
	assert(again.pc == rec->pc && again.addr == rec->addr && again.events == rec->events &&
	       again.timestamp == rec->timestamp && again.has == rec->has);

	pos = start;
	assert(arm_spe_record_decode(data, end - 1, &pos, &again) && pos == end - 1);
}

int LLVMFuzzerTestOneInput(const u8 *data, size_t size)
{
	struct arm_spe_record rec;
	size_t start = 0, pos = 0;
	int err;

	while (!(err = arm_spe_record_decode(data, size, &pos, &rec))) {
		assert(pos > start && pos <= size);
		assert(is_canonical(rec.pc) && is_canonical(rec.addr));
		assert(rec.el < 4 && rec.op_class < 4);
		check_extent(data, start, pos, &rec);
		check_words(&rec, data[0]);
		start = pos;
	}
	assert(pos == size && (err == -ENODATA || err == -EBADMSG));

	return 0;
}
