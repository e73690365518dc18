// SPDX-License-Identifier: GPL-2.0
/* Zen 4's global registers, and its LBR. */
#include "machine.h"

#define AMD_LBR_SELECT	0xc000010e
#define AMD_LBR_FROM(n)	(0xc0010300 + 2 * (n))
#define AMD_LBR_TO(n)	(0xc0010301 + 2 * (n))
#define LBR_ON		BIT(6)
#define NO_RING0	BIT(0)
#define FREEZE_LBR	BIT(11)
#define LBR_FROZEN	BIT(58)
#define MISPREDICTED	BIT(63)
#define RETIRED		BITS(63, 62)

static void enumeration(void)
{
	EXPECT_EQ(cpuid(0x80000022).eax, 7);
	EXPECT_EQ(cpuid(0x80000022).ebx, 0x106);
}

static void global_control(void)
{
	wrmsr(AMD_GLOBAL_CTL, BIT(5));
	start_counter(5, INSNS | USR, 0);
	EXPECT_EQ(count(INSNS, work_nops, 0), 0);
	EXPECT_EQ(read_counter(5), 101);
}

static void global_status(void)
{
	start_counter(2, INSNS | USR, -101);
	start_counter(3, INSNS | USR, -102);
	start_counter(4, INSNS | USR | INT, -5);
	run_user(work_nops, 0);
	EXPECT_EQ(rdmsr(AMD_STATUS), BIT(2) | BIT(4));
	wrmsr(AMD_STATUS_CLR, ~BIT(2));
	EXPECT_EQ(rdmsr(AMD_STATUS), BIT(2));
	EXPECT(write_faults(AMD_STATUS, 0));
}

static void record(u64 select, const char *code, u32 ecx)
{
	wrmsr(AMD_LBR_SELECT, select);
	wrmsr(AMD_LBR_CFG, LBR_ON);
	run_user(code, ecx);
	wrmsr(AMD_LBR_CFG, 0);
}

static void lbr_filters(void)
{
	for (u32 i = 0; i < NR_KINDS; i++) {
		record(NO_RING0 | (BITS(8, 2) & ~BIT(2 + i)), work_kinds, 0);
		EXPECT_EQ(rdmsr(AMD_LBR_FROM(0)) & ~MISPREDICTED, (u32)kinds[i].from);
		EXPECT_EQ(rdmsr(AMD_LBR_TO(0)), RETIRED | (u32)kinds[i].to);
	}
	record(NO_RING0, work_bad_returns, 1);
	EXPECT(rdmsr(AMD_LBR_FROM(0)) & MISPREDICTED);
}

static void lbr_freeze_and_migration(void)
{
	wrmsr(DEBUGCTL, FREEZE_LBR);
	start_counter(0, vendor->branches | USR | INT, -37);
	record(NO_RING0, work_jumps, 0);
	migrate();
	EXPECT_EQ(rdmsr(AMD_STATUS), BIT(0) | LBR_FROZEN);
	for (u32 n = 0; n < 16; n++)
		EXPECT_EQ(rdmsr(AMD_LBR_FROM(n)), (u32)work_jumps + 2 * (36 - n));
}

const struct test amd_v2_tests[] = {
	{ "v2_enumeration", enumeration },
	{ "global_control", global_control },
	{ "global_status", global_status },
	{ "lbr_filters", lbr_filters },
	{ "lbr_freeze_and_migration", lbr_freeze_and_migration },
	{}
};
