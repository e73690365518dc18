// SPDX-License-Identifier: GPL-2.0
/* Instruction-based sampling. It counts in ring 0 too, so the cases find their own offset. */
#include "machine.h"

#define FETCH_LINEAR	0xc0011031
#define FETCH_PHYSICAL	0xc0011032
#define OP_RIP		0xc0011034
#define OP_DATA		0xc0011035
#define OP_DATA2	0xc0011036
#define OP_DATA3	0xc0011037
#define DC_LINEAR	0xc0011038
#define DC_PHYSICAL	0xc0011039
#define IBS_CONTROL	0xc001103a
#define BRANCH_TARGET	0xc001103b

#define OP_L3_MISS_ONLY	BIT(16)
#define OP_ENABLE	BIT(17)
#define OP_VALID	BIT(18)
#define OP_COUNT_OPS	BIT(19)
#define FETCH_ENABLE	BIT(48)
#define FETCH_VALID	BIT(49)
#define PERIOD		0x100000

/* Sample the op that comes after @ops others. */
static __attribute__((__noipa__)) u32 sample(u64 flags, u32 ops, const char *code, u32 ecx)
{
	apic_write(APIC_EILVT0, APIC_NMI);
	wrmsr(IBS_OP_CTL, (u64)(PERIOD - ops) << 32 | PERIOD | OP_ENABLE | flags);
	run_user(code, ecx);
	return rdmsr(OP_RIP);
}

/* Sample the instruction @n of the workload, from 0. */
static u32 sample_op(u32 n, const char *code, u32 ecx)
{
	u32 in_ring0 = 90 - (sample(OP_COUNT_OPS, 90, work_nops, 0) - (u32)work_nops);

	traps.nmis = 0;
	return sample(OP_COUNT_OPS, in_ring0 + n, code, ecx);
}

static void enumeration(void)
{
	EXPECT_EQ(cpuid(0x80000001).ecx & (BIT(3) | BIT(10)), BIT(3) | BIT(10));
	EXPECT_EQ(cpuid(0x8000001b).eax, 0xbff);
	EXPECT_EQ(rdmsr(IBS_CONTROL), 0x100);
	EXPECT_EQ(apic_read(0x400) >> 16, 4);
	EXPECT_EQ(apic_read(APIC_EILVT0 + 0x30), APIC_MASKED);
}

static void ops_are_exact(void)
{
	for (u32 n = 0; n < 100; n += 11) {
		EXPECT_EQ(sample_op(n, work_nops, 0), (u32)work_nops + n);
		EXPECT_EQ(traps.nmis, 1);
		EXPECT_EQ(traps.nmi_eip, (u32)work_nops + n + 1);
		EXPECT_EQ(rdmsr(OP_DATA) >> 32 | rdmsr(OP_DATA3), 0);
	}
}

static void waits_while_valid(void)
{
	u32 rip = sample_op(5, work_loop, 1000000);

	migrate();
	run_user(work_loop, 1000000);
	EXPECT(rdmsr(IBS_OP_CTL) & OP_VALID);
	EXPECT_IN(rdmsr(IBS_OP_CTL) >> 32, 0, 127);
	EXPECT_EQ(rdmsr(OP_RIP), rip);
	EXPECT_EQ(traps.nmis, 1);
	EXPECT_EQ(apic_read(APIC_EILVT0), APIC_NMI);
}

static void cycles(void)
{
	EXPECT_IN(sample(0, PERIOD, work_loop, 1000000), (u32)work_loop, (u32)work_loop + 9);
	EXPECT_EQ(traps.nmis, 1);
}

static void branches(void)
{
	/* Bits 37, 35 and 34: a branch, taken, a return. */
	sample_op(1, work_kinds, 0);
	EXPECT_EQ(rdmsr(OP_DATA) >> 32 & 0x2c, 0x20);
	EXPECT_EQ(sample_op(6, work_kinds, 0), (u32)from_ret);
	EXPECT_EQ(rdmsr(OP_DATA) >> 32 & 0x2c, 0x2c);
	EXPECT_EQ(rdmsr(BRANCH_TARGET), (u32)to_ret);
}

static void loads_and_stores(void)
{
	sample_op(0, work_loads, 10);
	EXPECT_EQ(sample_op(1 + 3 * 7, work_stores, 10), (u32)at_store);
	/* Both addresses, four bytes, and no miss. */
	EXPECT_EQ(rdmsr(OP_DATA3), BIT(1) | BITS(18, 17) | 3 << 22);
	EXPECT_EQ(rdmsr(DC_LINEAR), DATA + 7 * 64);
	EXPECT_EQ(rdmsr(DC_PHYSICAL), DATA + 7 * 64);

	sample_op(1 + 3 * 200000, work_loads, 262144);
	EXPECT_EQ(rdmsr(OP_DATA3) & (BIT(0) | BIT(7) | BIT(20)), BIT(0) | BIT(7) | BIT(20));
	EXPECT_IN(rdmsr(OP_DATA3) >> 32 & 0xffff, 100, 1000);
	/* From DRAM. */
	EXPECT_EQ(rdmsr(OP_DATA2), 3);
}

static void only_l3_misses(void)
{
	apic_write(APIC_EILVT0, APIC_NMI);
	wrmsr(IBS_OP_CTL, 0x20 | OP_ENABLE | OP_COUNT_OPS | OP_L3_MISS_ONLY);
	run_user(work_loop, 10000);
	EXPECT_EQ(traps.nmis, 0);
	run_user(work_loads, 262144);
	EXPECT_EQ(traps.nmis, 1);
	EXPECT_EQ(rdmsr(OP_RIP), (u32)at_load);
}

static void fetches(void)
{
	u32 offset;

	apic_write(APIC_EILVT0, APIC_NMI);
	wrmsr(IBS_FETCH_CTL, FETCH_ENABLE | 2);
	run_user(work_long_nops, 0);
	wrmsr(IBS_FETCH_CTL, FETCH_ENABLE | 2 | 1 << 16);
	traps.nmis = 0;
	run_user(work_long_nops, 0);
	offset = rdmsr(FETCH_LINEAR) - (u32)work_long_nops;
	EXPECT_EQ(traps.nmis, 1);
	EXPECT(rdmsr(IBS_FETCH_CTL) & FETCH_VALID);
	EXPECT_IN(offset, 64, 29 * 64);
	EXPECT_EQ(offset % 64, 0);
	EXPECT_EQ(rdmsr(FETCH_PHYSICAL), rdmsr(FETCH_LINEAR));
}

const struct test ibs_tests[] = {
	{ "ibs_enumeration", enumeration },
	{ "ibs_ops_are_exact", ops_are_exact },
	{ "ibs_waits_while_valid", waits_while_valid },
	{ "ibs_cycles", cycles, .timed = true },
	{ "ibs_branches", branches },
	{ "ibs_loads_and_stores", loads_and_stores },
	{ "ibs_only_l3_misses", only_l3_misses },
	{ "ibs_fetches", fetches },
	{}
};
