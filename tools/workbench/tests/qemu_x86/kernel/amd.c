// SPDX-License-Identifier: GPL-2.0
/* The core counters of Zen. */
#include "machine.h"

#define EFER		0xc0000080
#define EFER_SVME	BIT(12)
#define GUEST_ONLY	BIT(40)
#define HOST_ONLY	BIT(41)
#define P0_CYCLES	0x100000120

static void enumeration(void)
{
	EXPECT(cpuid(0x80000001).ecx & BIT(23));
	EXPECT_EQ(cpuid(0xa).eax, 0);
}

static void legacy_aliases(void)
{
	for (u32 n = 0; n < 4; n++) {
		wrmsr(K7_EVTSEL0 + n, INSNS + n);
		wrmsr(K7_PERFCTR0 + n, 0x123487654320 + n);
		EXPECT_EQ(rdmsr(ZEN_EVTSEL0 + 2 * n), INSNS + n);
		EXPECT_EQ(read_counter(n), 0x123487654320 + n);
	}
}

static void reserved_bits_are_dropped(void)
{
	wrmsr(ZEN_EVTSEL0, BIT(63) | INSNS);
	wrmsr(ZEN_EVTSEL0 + 1, ~0ULL);
	EXPECT_EQ(rdmsr(ZEN_EVTSEL0), INSNS);
	EXPECT_EQ(read_counter(0), COUNT_MASK);
}

static void p0_cycles_from_zen4(void)
{
	u64 tsc = rdtsc();
	u64 cycles = count(P0_CYCLES, work_loop, 1000000);

	tsc = zen4 ? rdtsc() - tsc : 0;
	EXPECT_IN(cycles, tsc * 15 / 16, tsc);
}

static void branch_events(void)
{
	EXPECT_EQ(count(0xc4, work_kinds, 0), 8);
	EXPECT_EQ(count(0xc6, work_kinds, 0), 2);
	EXPECT_EQ(count(0xc8, work_kinds, 0), 1);
	EXPECT_EQ(count(0xd1, work_kinds, 0), 2);
	EXPECT_EQ(count(0xcc, work_kinds, 0), 2);
	EXPECT_EQ(count(BIT(32) | 0xc9, work_kinds, 0), count(0xc2, work_kinds, 0) - 2);
	EXPECT_EQ(count(0xc9, work_bad_returns, 10), 10);
}

static void host_and_guest_only(void)
{
	wrmsr(EFER, EFER_SVME);
	EXPECT_EQ(count(INSNS | HOST_ONLY, work_nops, 0), 101);
	EXPECT_EQ(count(INSNS | GUEST_ONLY, work_nops, 0), 0);
	wrmsr(EFER, 0);
}

static void read_only_clocks(void)
{
	EXPECT(cpuid(0x80000007).edx & BIT(10));
	for (u32 msr = MPERF; msr <= APERF; msr++) {
		u64 before = rdmsr(msr), twin = rdmsr(0xc0000000 + msr);

		EXPECT_IN(twin, before + 1, rdmsr(msr));
		EXPECT(write_faults(0xc0000000 + msr, 0));
	}
}

const struct test amd_tests[] = {
	{ "enumeration", enumeration },
	{ "legacy_aliases", legacy_aliases },
	{ "reserved_bits_are_dropped", reserved_bits_are_dropped },
	{ "p0_cycles_from_zen4", p0_cycles_from_zen4, .timed = true },
	{ "read_only_clocks", read_only_clocks, .timed = true },
	{ "branch_events", branch_events },
	{ "host_and_guest_only", host_and_guest_only },
	{}
};
