// SPDX-License-Identifier: GPL-2.0
/* Skylake's last branch record stack. */
#include "machine.h"

#define LBR_ON		BIT(0)
#define FREEZE_LBR	BIT(11)
#define LBR_FRZ		BIT(58)
#define MISPRED		BIT(63)

#define NO_RING0	BIT(0)
#define NO_RING3	BIT(1)
#define KINDS		BITS(8, 2)
#define REL_JMP		BIT(7)
#define FAR		BIT(8)
#define CALL_STACK	0x3c4

const struct branch kinds[] = {
	{ from_jcc, to_jcc },
	{ from_call, to_call },
	{ from_call_ind, to_call_ind },
	{ from_ret, to_ret },
	{ from_jmp_ind, to_jmp_ind },
	{ from_jmp, to_jmp },
	{ from_far, to_far },
};

/* Returns TOS. The first record is number 1. */
static u32 record(u64 select, u64 debugctl, const char *code, u32 ecx)
{
	for (u32 n = 0; n < 32; n++) {
		wrmsr(LBR_FROM + n, 0);
		wrmsr(LBR_TO + n, 0);
		wrmsr(LBR_INFO + n, 0);
	}
	wrmsr(LBR_TOS, 0);
	wrmsr(LBR_SELECT, select);
	wrmsr(DEBUGCTL, debugctl);
	run_user(code, ecx);
	wrmsr(DEBUGCTL, 0);
	return rdmsr(LBR_TOS);
}

static u64 cycles(u32 n)
{
	return rdmsr(LBR_INFO + n) & 0xffff;
}

static void each_filter(void)
{
	for (u32 bit = 2; bit <= 8; bit++) {
		u32 tos = record(NO_RING0 | BIT(bit), LBR_ON, work_kinds, 0);
		u32 n = 0;

		/* The IRET to ring 3 comes first. */
		if (BIT(bit) != FAR)
			EXPECT_EQ(rdmsr(LBR_TO + ++n), (u32)work_kinds);
		for (u32 i = 0; i < ARRAY_SIZE(kinds); i++) {
			if (i + 2 == bit)
				continue;
			n++;
			EXPECT_EQ(rdmsr(LBR_FROM + n), (u32)kinds[i].from);
			EXPECT_EQ(rdmsr(LBR_TO + n), (u32)kinds[i].to);
		}
		EXPECT_EQ(tos, n);
	}
}

static void privilege_of_the_target(void)
{
	EXPECT_EQ(record(NO_RING3 | (KINDS & ~FAR), LBR_ON, work_kinds, 0), 1);
	EXPECT_EQ(rdmsr(LBR_FROM + 1), (u32)to_far);
	EXPECT_EQ(rdmsr(LBR_TO + 1), (u32)trap_entries + VECTOR_EXIT * TRAP_ENTRY_SIZE);
	EXPECT_EQ(record(NO_RING0 | NO_RING3, LBR_ON, work_kinds, 0), 0);
	EXPECT_EQ(record(0, 0, work_kinds, 0), 0);
}

static void wraps_around(void)
{
	EXPECT_EQ(record(NO_RING0 | FAR, LBR_ON, work_jumps, 0), 100 % 32);
	for (u32 n = 69; n <= 100; n++)
		EXPECT_EQ(rdmsr(LBR_TO + n % 32), (u32)work_jumps + 2 * n);
	EXPECT_EQ(rdmsr(LER_FROM), (u32)work_jumps + 2 * 99);
}

static void mispredict(void)
{
	/* Returns and taken LOOPs alternate. */
	u32 tos = record(NO_RING0 | FAR, LBR_ON, work_bad_returns, 10);

	EXPECT_EQ(tos, 19);
	EXPECT(rdmsr(LBR_INFO + tos) & MISPRED);
	EXPECT(!(rdmsr(LBR_INFO + tos - 1) & MISPRED));
}

static void block_cycles(void)
{
	u64 select = NO_RING0 | (KINDS & ~REL_JMP);

	record(select, LBR_ON, work_blocks, 1000000);
	EXPECT_EQ(cycles(3), 0xffff);

	EXPECT_EQ(record(select, LBR_ON, work_blocks, 604), 3);
	EXPECT_EQ(cycles(1), 0);
	EXPECT_IN(cycles(2), 1, 0xffff / 3);
	EXPECT_IN(cycles(3), cycles(2) * 47 / 16, cycles(2) * 49 / 16);
	if (icount) {
		EXPECT_IN(cycles(2), 303 - 1, 303 + 1);
		EXPECT_IN(cycles(3), 909 - 1, 909 + 1);
	}
}

static void call_stack(void)
{
	EXPECT_EQ(record(CALL_STACK | NO_RING0, LBR_ON, work_calls, 0), 2);
	EXPECT_EQ(rdmsr(LBR_FROM + 1), (u32)from_outer);
	EXPECT_EQ(rdmsr(LBR_FROM + 2), (u32)from_inner);

	EXPECT_EQ(record(CALL_STACK | NO_RING0, LBR_ON, work_kinds, 0), 1);
	EXPECT_EQ(rdmsr(LBR_FROM + 2), 0);
}

static void freeze_on_pmi(void)
{
	start_counter(0, INSNS | USR | INT, -20);
	EXPECT_EQ(record(NO_RING0 | FAR, LBR_ON | FREEZE_LBR, work_jumps, 0), 20);
	EXPECT_EQ(rdmsr(STATUS), BIT(0) | LBR_FRZ);
	EXPECT_EQ(record(NO_RING0 | FAR, LBR_ON | FREEZE_LBR, work_jumps, 0), 0);
	wrmsr(STATUS_RESET, BIT(0) | LBR_FRZ);

	start_counter(0, INSNS | USR | INT, -20);
	EXPECT_EQ(record(NO_RING0 | FAR, LBR_ON, work_jumps, 0), 100 % 32);
	EXPECT_EQ(rdmsr(STATUS), BIT(0));
}

static void debug_exception_stops_it(void)
{
	wrmsr(DEBUGCTL, LBR_ON | FREEZE_LBR);
	asm volatile("int1");
	EXPECT_EQ(rdmsr(DEBUGCTL), FREEZE_LBR);
}

const struct test lbr_tests[] = {
	{ "lbr_each_filter", each_filter },
	{ "lbr_privilege_of_the_target", privilege_of_the_target },
	{ "lbr_wraps_around", wraps_around },
	{ "lbr_mispredict", mispredict },
	{ "lbr_block_cycles", block_cycles, .timed = true },
	{ "lbr_call_stack", call_stack },
	{ "lbr_freeze_on_pmi", freeze_on_pmi },
	{ "lbr_debug_exception_stops_it", debug_exception_stops_it },
	{}
};
