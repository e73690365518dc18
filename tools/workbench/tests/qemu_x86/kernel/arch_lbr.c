// SPDX-License-Identifier: GPL-2.0
/* The architectural LBR. */
#include "machine.h"

#define LBR_ON		BIT(0)
#define RING0		BIT(1)
#define RING3		BIT(2)
#define CALL_STACK	BIT(3)
#define KINDS		BITS(22, 16)
#define REL_JMP		BIT(17)
#define OTHER		BIT(22)
#define CYCLES_VALID	BIT(60)
#define FREEZE_LBR	BIT(11)
#define LBR_FRZ		BIT(58)

static void record(u64 ctl, u32 depth, const char *code, u32 ecx)
{
	wrmsr(ARCH_LBR_DEPTH, depth);
	wrmsr(ARCH_LBR_CTL, ctl | LBR_ON);
	run_user(code, ecx);
	wrmsr(ARCH_LBR_CTL, 0);
}

static void registers(void)
{
	u64 accepted = 0;

	EXPECT(cpuid(7).edx & BIT(19));
	EXPECT_EQ(cpuid(0x1c).eax, 0xf);
	EXPECT_EQ(cpuid(0x1c).ebx, 7);
	EXPECT_EQ(cpuid(0x1c).ecx, 7);
	EXPECT(read_faults(LBR_TOS) && read_faults(LBR_SELECT) && read_faults(LBR_FROM));
	for (u32 depth = 0; depth < 64; depth++)
		if (!write_faults(ARCH_LBR_DEPTH, depth))
			accepted |= BIT(depth);
	EXPECT_EQ(accepted, BIT(8) | BIT(16) | BIT(24) | BIT(32));
	EXPECT(write_faults(ARCH_LBR_CTL, BIT(4)) && write_faults(ARCH_LBR_CTL, BIT(23)));
}

static void filters_and_types(void)
{
	/* For each of kinds[]. */
	static const u32 bit[] = { 16, 19, 20, 21, 18, 17, 22 }, type[] = { 0, 4, 3, 5, 1, 2, 8 };

	for (u32 i = 0; i < NR_KINDS; i++) {
		record(RING3 | BIT(bit[i]), 32, work_kinds, 0);
		EXPECT_EQ(rdmsr(ARCH_LBR_FROM), (u32)kinds[i].from);
		EXPECT_EQ(rdmsr(ARCH_LBR_TO), (u32)kinds[i].to);
		EXPECT_EQ(rdmsr(ARCH_LBR_INFO) >> 56 & 0xf, type[i]);
		EXPECT_EQ(rdmsr(ARCH_LBR_TO + 1), BIT(bit[i]) == OTHER ? (u32)work_kinds : 0);
	}
}

static void filtered_source_is_hidden(void)
{
	record(RING3 | OTHER, 32, work_nops, 0);
	EXPECT_EQ(rdmsr(ARCH_LBR_FROM), ~0ULL);
	EXPECT_EQ(rdmsr(ARCH_LBR_TO), (u32)work_nops);
	record(RING0 | RING3 | OTHER, 32, work_nops, 0);
	EXPECT_EQ(rdmsr(ARCH_LBR_FROM), (u32)work_nops + 100);
	EXPECT_IN(rdmsr(ARCH_LBR_FROM + 1), 1, BIT(32));
}

static void newest_first_to_the_depth(void)
{
	for (u32 depth = 8; depth <= 32; depth += 8) {
		record(RING3 | REL_JMP, depth, work_jumps, 0);
		for (u32 n = 0; n < 32; n++)
			EXPECT_EQ(rdmsr(ARCH_LBR_TO + n),
				  n < depth ? (u32)work_jumps + 200 - 2 * n : 0);
	}
	wrmsr(ARCH_LBR_DEPTH, 32);
	EXPECT_EQ(rdmsr(ARCH_LBR_FROM) | rdmsr(ARCH_LBR_INFO + 31), 0);
}

static void cycles(void)
{
	record(RING3 | REL_JMP, 32, work_blocks, 1000);
	EXPECT(rdmsr(ARCH_LBR_INFO) & rdmsr(ARCH_LBR_INFO + 1) & CYCLES_VALID);
	EXPECT_EQ(rdmsr(ARCH_LBR_INFO + 2) & (CYCLES_VALID | 0xffff), 0);
	if (icount) {
		EXPECT_EQ(rdmsr(ARCH_LBR_INFO) & 0xffff, 1002 * 3 / 2);
		EXPECT_EQ(rdmsr(ARCH_LBR_INFO + 1) & 0xffff, 202 * 3 / 2);
	}
}

static void call_stack(void)
{
	record(RING3 | CALL_STACK | BITS(21, 19), 32, work_calls, 0);
	EXPECT_EQ(rdmsr(ARCH_LBR_FROM), (u32)from_inner);
	EXPECT_EQ(rdmsr(ARCH_LBR_FROM + 1), (u32)from_outer);
	EXPECT_EQ(rdmsr(ARCH_LBR_FROM + 2), 0);
}

static void freeze_and_migration(void)
{
	wrmsr(DEBUGCTL, FREEZE_LBR);
	start_counter(0, vendor->branches | USR | INT, -37);
	record(RING3 | KINDS, 16, work_jumps, 0);
	migrate();
	EXPECT(rdmsr(STATUS) & LBR_FRZ);
	EXPECT_EQ(rdmsr(ARCH_LBR_DEPTH), 16);
	EXPECT_EQ(rdmsr(ARCH_LBR_TO), (u32)work_jumps + 2 * 37);
}

const struct test arch_lbr_tests[] = {
	{ "lbr_registers", registers },
	{ "lbr_filters_and_types", filters_and_types },
	{ "lbr_filtered_source_is_hidden", filtered_source_is_hidden },
	{ "lbr_newest_first_to_the_depth", newest_first_to_the_depth },
	{ "lbr_cycles", cycles },
	{ "lbr_call_stack", call_stack },
	{ "lbr_freeze_and_migration", freeze_and_migration },
	{}
};
