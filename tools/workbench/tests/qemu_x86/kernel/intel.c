// SPDX-License-Identifier: GPL-2.0
/* Architectural performance monitoring, version 4. */
#include "machine.h"

#define MISC_ENABLE	0x1a0
#define RDPMC_FIXED	BIT(30)
#define CTR_FRZ		BIT(59)
#define FREEZE_PERFMON	BIT(12)

static void enumeration(void)
{
	EXPECT_EQ(cpuid(0xa).eax, 0x07300404);
	EXPECT_EQ(cpuid(0xa).ebx, 0);
	EXPECT_EQ(cpuid(0xa).edx, 0x603);
	EXPECT(cpuid(1).ecx & BIT(15));
	EXPECT_EQ(rdmsr(CAPABILITIES), 0x2005);
	EXPECT(rdmsr(MISC_ENABLE) & BIT(7));
	if (icount)
		EXPECT_EQ(cpuid(0x15).ecx, 1000000000);
}

static void reserved_bits(void)
{
	static const struct {
		u32 index;
		u64 valid;
	} msrs[] = {
		{ FULL_PMC0 + 3, COUNT_MASK },
		{ EVTSEL0 + 3, BITS(31, 0) },
		{ FIXED0 + 2, COUNT_MASK },
		{ FIXED_CTRL, BITS(11, 0) },
		{ GLOBAL_CTRL, ALL_COUNTERS },
		{ STATUS_SET, ALL_COUNTERS | BITS(59, 58) | BITS(62, 61) },
		{ STATUS_RESET, ALL_COUNTERS | BITS(59, 58) | BITS(63, 61) },
		{ DEBUGCTL, BITS(1, 0) | BITS(13, 6) },
		{ LBR_SELECT, BITS(9, 0) },
		{ LBR_TOS, BITS(4, 0) },
		{ LBR_FROM + 31, BITS(46, 0) },
		{ LBR_TO + 31, BITS(46, 0) },
		{ LBR_INFO + 31, BITS(15, 0) | BITS(63, 61) },
		{ STATUS, 0 },
		{ INUSE, 0 },
		{ CAPABILITIES, 0 },
	};

	for (u32 i = 0; i < ARRAY_SIZE(msrs); i++) {
		u64 accepted = 0;

		for (u32 bit = 0; bit < 64; bit++)
			if (!write_faults(msrs[i].index, BIT(bit)))
				accepted |= BIT(bit);
		EXPECT_EQ(accepted, msrs[i].valid);
		EXPECT_EQ(write_faults(msrs[i].index, 0), !msrs[i].valid);
	}
}

static void absent_registers(void)
{
	static const u32 msrs[] = { PERFCTR0 + 4, FULL_PMC0 + 4, EVTSEL0 + 4, FIXED0 + 3, 0x40 };

	for (u32 i = 0; i < ARRAY_SIZE(msrs); i++) {
		EXPECT(read_faults(msrs[i]));
		EXPECT(write_faults(msrs[i], 0));
	}
	EXPECT(rdpmc_faults(RDPMC_FIXED + 3));
}

static void write_widths(void)
{
	for (u32 n = 0; n < 4; n++) {
		wrmsr(PERFCTR0 + n, 0xffffffff7654321f);
		EXPECT_EQ(rdmsr(FULL_PMC0 + n), 0x7654321f);
		wrmsr(PERFCTR0 + n, 0x87654321);
		EXPECT_EQ(rdmsr(PERFCTR0 + n), 0xffff87654321);
		wrmsr(FULL_PMC0 + n, 0x123487654321);
		EXPECT(write_faults(FULL_PMC0 + n, BIT(48)));
		EXPECT_EQ(rdmsr(PERFCTR0 + n), 0x123487654321);
	}
	for (u32 n = 0; n < 3; n++) {
		wrmsr(FIXED0 + n, 0x123487654320 + n);
		EXPECT_EQ(rdpmc(RDPMC_FIXED + n), 0x123487654320 + n);
	}
}

static void fixed_counters(void)
{
	u64 tsc = rdtsc(), cycles;

	wrmsr(FIXED_CTRL, 0x222);
	start_counter(1, 0x13c | USR, 0);
	cycles = count(0x3c, work_loop, 1000000);
	tsc = rdtsc() - tsc;

	EXPECT_EQ(rdmsr(FIXED0), 10000001);
	EXPECT_EQ(rdmsr(FIXED0 + 1), cycles);
	EXPECT_IN(rdmsr(FIXED0 + 2), tsc * 15 / 16, tsc);
	/* The crystal has 1 GHz, and the core 1.5 GHz. */
	EXPECT_IN(read_counter(1) * 3 / 2, cycles - 1, cycles + 1);
}

static void global_control(void)
{
	wrmsr(FIXED_CTRL, 2);
	start_counter(1, INSNS | USR, 0);
	wrmsr(GLOBAL_CTRL, BIT(1));
	EXPECT_EQ(count(INSNS, work_loop, 100), 0);
	wrmsr(GLOBAL_CTRL, BIT(32));
	run_user(work_loop, 10);
	EXPECT_EQ(read_counter(1), 1001);
	EXPECT_EQ(rdmsr(FIXED0), 101);
}

static void global_status(void)
{
	start_counter(2, INSNS | USR, -101);
	start_counter(3, INSNS | USR, -102);
	wrmsr(FIXED0, COUNT_MASK);
	wrmsr(FIXED_CTRL, 2);
	run_user(work_nops, 0);
	EXPECT_EQ(rdmsr(STATUS), BIT(2) | BIT(32));
	wrmsr(STATUS_RESET, BIT(32));
	wrmsr(STATUS_SET, BIT(34));
	EXPECT_EQ(rdmsr(STATUS), BIT(2) | BIT(34));
	EXPECT_EQ(traps.nmis, 0);
}

static void fixed_counters_interrupt(void)
{
	for (u32 n = 0; n < 3; n++) {
		apic_write(APIC_LVTPC, APIC_NMI);
		wrmsr(FIXED0 + n, COUNT_MASK - 100000);
		wrmsr(FIXED_CTRL, 0xa << 4 * n);
		run_user(work_loop, 1000000);
		EXPECT_EQ(traps.nmis, n + 1);
		EXPECT_EQ(rdmsr(STATUS), BITS(32 + n, 32));
	}
}

/* Linux restarts the counters first and unmasks afterwards. */
static void overflow_just_before_unmask(void)
{
	apic_write(APIC_LVTPC, APIC_NMI | APIC_MASKED);
	start_counter(0, INSNS | OS | INT, -1);
	apic_write(APIC_LVTPC, APIC_NMI);
	run_user(work_loop, 100);
	EXPECT_EQ(traps.nmis, 1);
}

static void in_use(void)
{
	EXPECT_EQ(rdmsr(INUSE), 0);
	wrmsr(EVTSEL0 + 1, INSNS);
	wrmsr(FIXED_CTRL, 0x100);
	EXPECT_EQ(rdmsr(INUSE), BIT(1) | BIT(34));
	wrmsr(FIXED_CTRL, 0x8);
	EXPECT_EQ(rdmsr(INUSE), BIT(1) | BIT(63));
}

static void freeze_counters_on_pmi(void)
{
	wrmsr(DEBUGCTL, FREEZE_PERFMON);
	start_counter(1, INSNS | USR | INT, -40);
	EXPECT_EQ(count(INSNS, work_nops, 0), 40);
	EXPECT_EQ(rdmsr(STATUS), BIT(1) | CTR_FRZ);
	EXPECT_EQ(rdmsr(GLOBAL_CTRL), ALL_COUNTERS);
	wrmsr(STATUS_RESET, CTR_FRZ);
	EXPECT_EQ(count(INSNS, work_nops, 0), 101);
}

static void branch_unit_masks(void)
{
	/* Conditional, call, all, return, not taken, near taken, far. */
	static const u32 expected[] = { 2, 2, 9, 1, 1, 6, 2 };

	for (u32 bit = 0; bit < ARRAY_SIZE(expected); bit++)
		EXPECT_EQ(count(0xc4 | BIT(8 + bit), work_kinds, 0), expected[bit]);
}

const struct test intel_tests[] = {
	{ "enumeration", enumeration },
	{ "reserved_bits", reserved_bits },
	{ "absent_registers", absent_registers },
	{ "write_widths", write_widths },
	{ "fixed_counters", fixed_counters, .timed = true },
	{ "global_control", global_control },
	{ "global_status", global_status },
	{ "fixed_counters_interrupt", fixed_counters_interrupt },
	{ "overflow_just_before_unmask", overflow_just_before_unmask },
	{ "in_use", in_use },
	{ "freeze_counters_on_pmi", freeze_counters_on_pmi },
	{ "branch_unit_masks", branch_unit_masks },
	{}
};
