// SPDX-License-Identifier: GPL-2.0
/*
 * QEMU's PMU events and its BRBE, register by register, from EL3. Numbers and
 * expected values are from the Arm ARM, and the core has 1.5 cycles for an
 * instruction.
 */
#include "branch_workloads.h"
#include "firmware.h"

#define SCR_NS_RW_FGT	(BIT(0) | BIT(10) | BIT(27))
#define HCR_RW		BIT(31)
#define HCR_HOST	(BIT(27) | BIT(34))
#define SBRBE(n)	((u64)(n) << 32)
#define FGT_NBRBIDR	BIT(59)
#define FGT_NBRB	(FGT_NBRBIDR | BIT(60) | BIT(61))

#define E0BRE		BIT(0)
#define E1BRE		BIT(1)
#define CC		BIT(3)
#define MPRED		BIT(4)
#define FZP		BIT(8)
#define ERTN		BIT(22)
#define EXCEPTION	BIT(23)

#define PAUSED		BIT(7)
#define INVERT		BIT(16)
#define DIRECT		BIT(17)
#define ALL_TYPES	(0x3fUL << 17)
#define BANK_1		BIT(28)

#define TARGET_ONLY	1
#define SOURCE_ONLY	2
#define WHOLE		3
#define MISPREDICTED	BIT(5)
#define UNKNOWN_CYCLES	BIT(46)
#define VALID(info)	((info) & 3)
#define TARGET_EL(info)	((info) >> 6 & 3)
#define TYPE(info)	((info) >> 8 & 0x3f)
#define CYCLES(info)	((info) >> 32 & 0x3fff)

/* The assembler may not know the names. */
#define BRBCR_EL1	s2_1_c9_c0_0
#define BRBCR_EL2	s2_4_c9_c0_0
#define BRBFCR		s2_1_c9_c0_1
#define BRBTS		s2_1_c9_c0_2
#define GET(reg)	READ(reg)
#define SET(reg, v)	WRITE(reg, v)
#define INFO(n)		READ(s2_1_c8_c##n##_0)
#define SOURCE(n)	READ(s2_1_c8_c##n##_1)
#define TARGET(n)	READ(s2_1_c8_c##n##_2)
#define BRB(op2)	({ asm volatile("sys #1, c7, c2, #" #op2 "; isb"); })

#define NOT_AT_EL1	BIT(31)
#define INST_RETIRED	0x08
#define CHAIN		0x1e
#define BR_RETIRED	0x21

static void prepare(void)
{
	WRITE(scr_el3, SCR_NS_RW_FGT);
	WRITE(mdcr_el3, SBRBE(1));
	WRITE(hcr_el2, HCR_RW);
	WRITE(hdfgrtr_el2, FGT_NBRB);
	WRITE(pmcntenclr_el0, -1);
	WRITE(pmovsclr_el0, -1);
	WRITE(pmcr_el0, 1);
	SET(BRBCR_EL2, CC | MPRED);
}

static void record(u64 brbcr, u64 brbfcr, void (*code)(void), u64 x1)
{
	BRB(4);
	SET(BRBFCR, brbfcr);
	SET(BRBCR_EL1, brbcr);
	run_at(0, code, x1);
}

static void start_counter(u64 event, u64 value)
{
	/* With the bit for Non-secure EL1 clear too, that leaves EL0 alone. */
	WRITE(pmevtyper0_el0, event | NOT_AT_EL1);
	WRITE(pmevcntr0_el0, value);
	WRITE(pmcntenset_el0, 1);
}

static u64 count(u64 event, void (*code)(void), u64 x1)
{
	start_counter(event, 0);
	run_at(0, code, x1);
	return READ(pmevcntr0_el0);
}

static u64 second_pass(u64 event, u64 lines)
{
	count(event, loads, lines);
	return count(event, loads, lines);
}

static void test_slots_and_chains(void)
{
	u64 stalls;

	prepare();
	check(count(0x70, loads, 1000) == 1000 && count(0x3b, loads, 1000) == 3002,
	      "nothing_is_speculative");
	/* Of the 12 slots in an instruction's 1.5 cycles, it takes one. */
	stalls = count(0x3f, loads, 1000);
	check(READ(s3_0_c9_c14_6) == 8 && stalls - 11 * 3002 + 50 < 100, "slots_add_up");

	WRITE(pmevtyper1_el0, CHAIN | NOT_AT_EL1);
	WRITE(pmevcntr1_el0, 7);
	WRITE(pmcntenset_el0, 2);
	start_counter(INST_RETIRED, -100U);
	run_at(0, loads, 1000);
	check((unsigned int)READ(pmevcntr0_el0) == 2902 && READ(pmevcntr1_el0) == 8,
	      "an_overflow_is_chained");
}

static void test_events(void)
{
	prepare();
	check(count(INST_RETIRED, each_type, 0) == 13 && count(INST_RETIRED, loads, 1000) == 3002,
	      "instructions_are_exact");
	check(count(INST_RETIRED, undefined, 0) == 1, "faults_do_not_retire");
	check(count(BR_RETIRED, each_type, 0) == 7 && count(0x0c, each_type, 0) == 6,
	      "branches_are_exact");
	check(second_pass(0x22, 1000) == 1, "the_end_of_a_loop_is_mispredicted");
	check(count(0x06, loads, 1000) == 1000 && count(0x07, loads, 1000) == 0, "loads_are_exact");
	check(second_pass(0x03, 64) == 0 && second_pass(0x03, 2048) == 2048, "first_level_refills");
	check(second_pass(0x37, 16384) == 0 && second_pass(0x37, 262144) == 262144,
	      "last_level_misses");
}

static void test_types(void)
{
	static const struct {
		const char *from;
		u64 filter, type;
	} types[] = {
		{ at_direct, BIT(17), 0 }, { at_indirect, BIT(18), 1 }, { at_return, BIT(19), 5 },
		{ at_indirect_call, BIT(20), 3 }, { at_call, BIT(21), 2 },
		{ at_conditional, BIT(22), 8 },
	};
	bool selected = true, inverted = true;

	prepare();
	for (int i = 0; i < 6; i++) {
		record(E0BRE, types[i].filter, each_type, 0);
		selected &= SOURCE(0) == (u64)types[i].from && TYPE(INFO(0)) == types[i].type &&
			    VALID(INFO(0)) == WHOLE && !VALID(INFO(1));
		record(E0BRE, INVERT | (ALL_TYPES & ~types[i].filter), each_type, 0);
		inverted &= SOURCE(0) == (u64)types[i].from && !VALID(INFO(1));
	}
	check(selected, "each_filter_has_its_type");
	check(inverted, "filters_can_exclude");

	record(E0BRE | MPRED, BIT(18), each_type, 0);
	check(!(INFO(0) & MISPREDICTED), "a_known_target_is_predicted");
	record(E0BRE | MPRED, ALL_TYPES, loads, 2);
	record(E0BRE | MPRED, ALL_TYPES, blocks, 2);
	check(INFO(1) & MISPREDICTED, "a_new_loop_is_mispredicted");
}

static void test_banks(void)
{
	u64 end = (u64)jumps + 400;

	prepare();
	record(E0BRE, DIRECT, jumps, 0);
	check(READ(s2_1_c9_c2_0) == 0x5040 && TARGET(0) == end && TARGET(15) == end - 60 &&
	      READ(s2_1_c8_c15_6) == end - 31 * 4, "newest_first");
	ask_host("host: migrate\n");
	SET(BRBFCR, BANK_1);
	check(TARGET(0) == end - 32 * 4 && READ(s2_1_c8_c15_6) == end - 63 * 4,
	      "second_bank_after_migration");
	SET(BRBFCR, 0);
	BRB(4);
	check(!INFO(0) && !SOURCE(0) && !INFO(15), "invalidation");

	WRITE(s2_1_c9_c1_0, UNKNOWN_CYCLES | WHOLE);
	WRITE(s2_1_c9_c1_1, 0x1000);
	WRITE(s2_1_c9_c1_2, 0x2000);
	BRB(5);
	check(SOURCE(0) == 0x1000 && TARGET(0) == 0x2000 && !INFO(1), "injection");
}

static void test_cycles(void)
{
	prepare();
	/* 1501 cycles are 375 * 4, and 375 is 256 + 119. */
	record(E0BRE | CC, DIRECT, blocks, 500);
	check(CYCLES(INFO(1)) == 153 && CYCLES(INFO(0)) == (3 << 8 | 119), "cycles_are_rounded");
	check(INFO(2) & UNKNOWN_CYCLES && !(INFO(1) & UNKNOWN_CYCLES), "first_cycles_are_unknown");
	record(E0BRE | CC, DIRECT, blocks, 400000);
	check(CYCLES(INFO(0)) == 0x3fff, "cycles_saturate");
	SET(BRBCR_EL2, 0);
	record(E0BRE | CC, DIRECT, blocks, 500);
	check(INFO(0) & UNKNOWN_CYCLES, "cycles_need_el2s_consent");
}

static void test_levels(void)
{
	prepare();
	record(E0BRE | EXCEPTION, 0, each_type, 0);
	check(VALID(INFO(0)) == SOURCE_ONLY && TYPE(INFO(0)) == 0x22 && !TARGET(0) &&
	      SOURCE(0) == (u64)after_each_type && !INFO(1), "call_into_a_disabled_level");
	record(E1BRE | EXCEPTION, 0, undefined, 0);
	check(VALID(INFO(0)) == TARGET_ONLY && TYPE(INFO(0)) == 0x23 && !SOURCE(0) &&
	      TARGET_EL(INFO(0)) == 1 && TARGET(0) == READ(vbar_el1) + 0x400,
	      "trap_from_a_disabled_level");
	record(E1BRE, ALL_TYPES, jumps, 0);
	check(!INFO(0), "disabled_level_leaves_nothing");

	WRITE(hcr_el2, HCR_RW | HCR_HOST);
	SET(BRBCR_EL2, E0BRE);
	record(0, DIRECT, jumps, 0);
	check(VALID(INFO(0)) == WHOLE && run_at(2, read_brbcr_el1, 0).x1 == E0BRE,
	      "host_has_its_own_control");
}

static void test_freeze(void)
{
	prepare();
	SET(BRBTS, 0);
	start_counter(BR_RETIRED, -37U);
	record(E0BRE | FZP, DIRECT, jumps, 0);
	check(GET(BRBFCR) & PAUSED && TARGET(0) == (u64)jumps + 37 * 4 && GET(BRBTS),
	      "overflow_freezes");

	prepare();
	start_counter(INST_RETIRED, -50U);
	record(E0BRE, DIRECT, jumps, 0);
	check(READ(pmovsset_el0) == 1 && TARGET(0) == (u64)jumps + 400, "freezing_is_optional");
}

static void test_traps(void)
{
	prepare();
	check(run_at(1, read_brbidr, 0).x1 == 0x5040 && run_at(0, read_brbidr, 0).trapped_to == 1,
	      "registers_are_for_el1");
	WRITE(hdfgrtr_el2, FGT_NBRB & ~FGT_NBRBIDR);
	check(run_at(1, read_brbidr, 0).trapped_to == 2, "fine_grained_trap");

	prepare();
	WRITE(mdcr_el3, SBRBE(0));
	record(E0BRE, DIRECT, jumps, 0);
	check(!INFO(0) && run_at(1, read_brbidr, 0).trapped_to == 3, "el3_withholds_it");
}

int main(void)
{
	test_events();
	test_slots_and_chains();
	test_types();
	test_banks();
	test_cycles();
	test_levels();
	test_freeze();
	test_traps();
	print("done\n");
	return 0;
}
