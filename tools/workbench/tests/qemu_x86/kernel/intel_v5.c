// SPDX-License-Identifier: GPL-2.0
/* What version 5 of Intel's counters adds, and the two cores of Alder Lake. */
#include "machine.h"

#define METRICS		0x329
#define RDPMC_METRICS	BIT(29)
#define ENABLE_METRICS	BIT(48)

static void enumeration(void)
{
	EXPECT_EQ(cpuid(0xa).eax, hybrid ? 0x07300605 : 0x08300805);
	EXPECT_EQ(cpuid(0xa).ebx, 0);
	EXPECT_EQ(cpuid(0xa).ecx, hybrid ? 7 : 0xf);
	EXPECT_EQ(cpuid(0xa).edx, hybrid ? 0x8603 : 0x8604);
	EXPECT_EQ(rdmsr(CAPABILITIES), atom ? 0x64ff : 0xe4ff);
	EXPECT_EQ(cpuid(7).edx >> 15 & 1, hybrid);
	EXPECT_EQ(cpuid(0x1a).eax >> 24, !hybrid ? 0 : atom ? 0x20 : 0x40);
}

static void counters_of_the_core(void)
{
	EXPECT_EQ(read_faults(FULL_PMC0 + 7), atom);
	EXPECT_EQ(read_faults(EVTSEL0 + 6), atom);
	EXPECT_EQ(read_faults(FIXED0 + 3), atom);
	EXPECT_EQ(write_faults(GLOBAL_CTRL, BIT(35)), atom);
	EXPECT_EQ(write_faults(GLOBAL_CTRL, ENABLE_METRICS), atom);
}

static void reference_cycles_on_any_counter(void)
{
	wrmsr(FIXED_CTRL, 0x200);
	EXPECT(count(0x13c, work_loop, 100000));
	EXPECT_EQ(read_counter(0), rdmsr(FIXED0 + 2));
}

static void branch_unit_masks(void)
{
	/* Taken conditional, call, return, indirect, far. */
	static const u32 core[] = { 0x01, 0x02, 0x08, 0x80, 0x40 };
	static const u32 small[] = { 0xfe, 0xf9, 0xf7, 0xeb, 0xbf };
	static const u32 expected[] = { 1, 2, 1, 2, 2 };

	for (u32 i = 0; i < ARRAY_SIZE(expected); i++)
		EXPECT_EQ(count(0xc4 | (atom ? small : core)[i] << 8, work_kinds, 0), expected[i]);
}

static void slots_and_their_shares(void)
{
	u64 cycles, metrics;

	EXPECT_EQ(read_faults(METRICS), atom);
	if (atom)
		return;

	wrmsr(FIXED0 + 3, 0);
	wrmsr(GLOBAL_CTRL, BIT(0) | BIT(35) | ENABLE_METRICS);
	wrmsr(FIXED_CTRL, 0x2000);
	cycles = count(0x3c, work_loop, 100000);
	EXPECT_EQ(rdmsr(FIXED0 + 3), 6 * cycles);

	metrics = rdpmc(RDPMC_METRICS);
	EXPECT_EQ((metrics & 0xff) + (metrics >> 24), 0xff);
	/* An instruction takes 1.5 cycles, and one of their nine slots. */
	if (icount)
		EXPECT_EQ(metrics & 0xff, 0xff / 9);
	wrmsr(METRICS, 0xc0000000 | 0x3f);
	EXPECT_EQ(rdmsr(METRICS), 0xc0000000 | 0x3f);
}

/* With icount an instruction takes 1.5 cycles, of five slots on an Atom and six elsewhere. */
static void slots_on_any_counter(void)
{
	u64 retiring = count(atom ? 0xc2 : 0x2c2, work_loop, 100000);
	u64 waiting = count(atom ? 0x74 : 0x2a4, work_loop, 100000);

	EXPECT_EQ(retiring, count(INSNS, work_loop, 100000));
	EXPECT(waiting);
	if (icount)
		EXPECT((atom ? 13 : 16) * retiring - 2 * waiting + 100 < 200);
	if (icount && !atom)
		EXPECT(count(0x1a4, work_loop, 100000) - retiring - waiting + 20 < 40);
}

const struct test intel_v5_tests[] = {
	{ "enumeration", enumeration },
	{ "counters_of_the_core", counters_of_the_core },
	{ "reference_cycles_on_any_counter", reference_cycles_on_any_counter },
	{ "branch_unit_masks", branch_unit_masks },
	{ "slots_and_their_shares", slots_and_their_shares },
	{ "slots_on_any_counter", slots_on_any_counter },
	{}
};
