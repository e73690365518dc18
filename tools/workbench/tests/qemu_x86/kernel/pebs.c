// SPDX-License-Identifier: GPL-2.0
/* PEBS records of format 3, and adaptive ones. */
#include "machine.h"

#define MISC_ENABLE	0x1a0
#define DATA_CFG	0x3f2
#define LD_LAT		0x3f6
#define DS_AREA		0x600
#define ADAPTIVE	BIT(34)
#define BUFFER_FULL	BIT(62)
#define GROUP_MEMORY	BIT(0)
#define GROUP_GPRS	BIT(1)
#define GROUP_XMMS	BIT(2)
#define GROUP_LBRS(n)	(BIT(3) | ((n) - 1) << 24)

static struct {
	u64 bts[4];
	u64 base, index, maximum, threshold;
	u64 reset[12];
} _Alignas(64) ds;

static _Alignas(64) u64 buffer[4096];

/* Where the words are: in format 3, and with the groups that start_pebs() asks for. */
static const struct layout {
	u32 words, flags, next_ip, ip, counters, tsc, address, source, latency;
} format_3 = { 25, 0, 1, 22, 18, 24, 19, 20, 21 }, adaptive = { 26, 8, 9, 1, 2, 3, 4, 5, 6 };

#define LAYOUT		(v5 ? &adaptive : &format_3)
#define WORD(n, name)	buffer[(n) * LAYOUT->words + (*LAYOUT).name]

static u32 records(void)
{
	return (u32)(ds.index - ds.base) / 8 / LAYOUT->words;
}

/* The interrupt comes with record number @threshold. */
static void start_pebs(u32 n, u64 event, u32 period, u32 threshold)
{
	ds.base = (u32)buffer;
	ds.index = ds.base;
	ds.maximum = ds.base + sizeof(buffer);
	ds.threshold = ds.base + threshold * 8 * LAYOUT->words;
	ds.reset[n] = -(u64)period & COUNT_MASK;
	wrmsr(DS_AREA, (u32)&ds);
	if (v5)
		wrmsr(DATA_CFG, GROUP_MEMORY | GROUP_GPRS);
	wrmsr(PEBS_ENABLE, BIT(n) | (v5 ? 0 : BIT(32 + n)));
	start_counter(n, event | USR | (v5 ? ADAPTIVE : 0), -(u64)period);
}

static void enumeration(void)
{
	EXPECT(cpuid(1).edx & BIT(21));
	EXPECT(cpuid(1).ecx & BIT(2));
	EXPECT_EQ(rdmsr(MISC_ENABLE) & BITS(12, 11), BIT(11));
	EXPECT(write_faults(DS_AREA, BIT(50)));
	EXPECT(write_faults(PEBS_ENABLE, BIT(vendor->counters)));
}

static void next_event_triggers(void)
{
	u64 tsc = rdtsc();

	start_pebs(1, INSNS, 9, 100);
	run_user(work_nops, 0);
	EXPECT_EQ(records(), 10);
	for (u32 n = 0; n < records(); n++) {
		EXPECT_EQ(WORD(n, ip), (u32)work_nops + 10 * n + 9);
		EXPECT_EQ(WORD(n, next_ip), WORD(n, ip) + 1);
		EXPECT_EQ(WORD(n, counters), BIT(1));
		EXPECT_IN(WORD(n, tsc), tsc + 1, rdtsc());
		if (icount && n)
			EXPECT_EQ(WORD(n, tsc), tsc + 10);
		tsc = WORD(n, tsc);
	}
	EXPECT_EQ(read_counter(1), COUNT_MASK - 7);
	EXPECT_EQ(rdmsr(STATUS) | traps.nmis, 0);
}

static void registers(void)
{
	/* Format 3 has an order of its own. ESP is left out. */
	static const u32 order[] = { 0, 3, 1, 2, 6, 7, 5 };

	start_pebs(0, INSNS, 8, 100);
	run_user(work_registers, 0);
	EXPECT_EQ(WORD(0, next_ip), (u32)after_registers);
	EXPECT_EQ(WORD(0, flags) & 0x8c1, 1);
	for (u32 i = 0; i < ARRAY_SIZE(order); i++)
		EXPECT_EQ(buffer[LAYOUT->next_ip + 1 + (v5 ? order[i] : i)], 100 + order[i]);
}

static void threshold_interrupts(void)
{
	start_pebs(0, INSNS, 19, 3);
	run_user(work_nops, 0);
	EXPECT_EQ(traps.nmis, 1);
	EXPECT_EQ(traps.nmi_eip, (u32)work_nops + 60);
	EXPECT_EQ(rdmsr(STATUS), BUFFER_FULL);
}

static void maximum_is_kept(void)
{
	start_pebs(0, INSNS, 9, 100);
	ds.maximum = ds.base + 3 * 8 * LAYOUT->words - 1;
	WORD(2, ip) = 0;
	run_user(work_nops, 0);
	EXPECT_EQ(records(), 2);
	EXPECT_EQ(WORD(2, ip), 0);
}

static void faults_are_not_sampled(void)
{
	/* The third instruction divides by zero, and the fourth is a NOP. */
	start_pebs(0, INSNS, 2, 100);
	run_user(work_faults, 0);
	traps.fault = NO_FAULT;
	EXPECT_EQ(WORD(0, ip), (u32)work_faults + 5);
}

static void branches(void)
{
	start_pebs(2, 0xc4, 2, 100);
	run_user(work_kinds, 0);
	EXPECT_EQ(records(), 3);
	EXPECT_EQ(WORD(0, ip), (u32)from_call);
	EXPECT_EQ(WORD(0, next_ip), (u32)to_call);
	EXPECT_EQ(WORD(1, ip), (u32)from_jmp_ind);
}

/* As Linux asks for them on Skylake. */
static void cycles(void)
{
	start_pebs(0, INSNS | INV | CMASK(16), 100000, 1000);
	run_user(work_loop, 200000);
	EXPECT_IN(records(), icount ? 29 : 1, icount ? 30 : 1000);
	EXPECT_IN(WORD(0, ip), (u32)work_loop, (u32)work_loop + 9);
}

static void addresses(void)
{
	start_pebs(0, 0x81d0, 9, 100);
	run_user(work_loads, 100);
	EXPECT_EQ(records(), 10);
	EXPECT_EQ(WORD(9, ip), (u32)at_load);
	EXPECT_EQ(WORD(9, address), DATA + 99 * 64);

	start_pebs(0, 0x82d0, 9, 100);
	run_user(work_stores, 100);
	EXPECT_EQ(WORD(3, ip), (u32)at_store);
	EXPECT_EQ(WORD(3, address), DATA + 39 * 64);
	/* It hit the L1 cache. */
	EXPECT_EQ(WORD(3, source), 1);
}

/* Go through @lines twice, and return the second pass's records. */
static u32 sample_loads(u32 lines, u32 slower_than)
{
	wrmsr(LD_LAT, slower_than);
	start_pebs(1, atom ? 0x05d0 : 0x01cd, lines / 4 - 1, 100);
	run_user(work_loads, lines);
	start_pebs(1, atom ? 0x05d0 : 0x01cd, lines / 4 - 1, 100);
	run_user(work_loads, lines);
	return records();
}

static void load_latency(void)
{
	static const u32 lines[] = { 64, 2048, 16384, 262144 }, sources[] = { 1, 3, 4, 0xa };
	u32 latency = 0;

	for (u32 i = 0; i < ARRAY_SIZE(lines); i++) {
		EXPECT_EQ(sample_loads(lines[i], 3), 4);
		EXPECT_EQ(WORD(1, source) & 0xf, sources[i]);
		EXPECT_IN(WORD(1, latency) & 0xffff, latency + 1, 1000);
		latency = WORD(1, latency) & 0xffff;
		EXPECT_EQ(WORD(1, latency) >> 32, v5 ? latency : 0);
	}
	EXPECT_EQ(sample_loads(64, 30), 0);
	EXPECT_EQ(sample_loads(16384, 30), 4);
}

static void armed_counter_migrates(void)
{
	start_pebs(0, INSNS, 101, 100);
	run_user(work_nops, 0);
	migrate();
	EXPECT_EQ(records(), 0);
	run_user(work_nops, 0);
	EXPECT_EQ(records(), 1);
	EXPECT_EQ(WORD(0, ip), (u32)work_nops);
}

const struct test pebs_tests[] = {
	{ "pebs_enumeration", enumeration },
	{ "pebs_next_event_triggers", next_event_triggers },
	{ "pebs_registers", registers },
	{ "pebs_threshold_interrupts", threshold_interrupts },
	{ "pebs_maximum_is_kept", maximum_is_kept },
	{ "pebs_faults_are_not_sampled", faults_are_not_sampled },
	{ "pebs_branches", branches },
	{ "pebs_cycles", cycles },
	{ "pebs_addresses", addresses },
	{ "pebs_load_latency", load_latency },
	{ "pebs_armed_counter_migrates", armed_counter_migrates },
	{}
};

static void format_3_only(void)
{
	EXPECT_EQ(rdmsr(CAPABILITIES), 0x23c5);
	EXPECT_EQ(cpuid(0xa).ebx, 0);
	EXPECT(read_faults(DATA_CFG) && write_faults(EVTSEL0, ADAPTIVE));
}

static void latency_has_its_own_enable(void)
{
	start_pebs(0, 0x01cd, 9, 100);
	wrmsr(PEBS_ENABLE, BIT(0));
	run_user(work_loads, 100);
	EXPECT_EQ(records(), 0);
}

static void lbr_repeats_an_entry(void)
{
	u32 repeats = 0;

	wrmsr(LBR_SELECT, BIT(0));
	wrmsr(DEBUGCTL, BIT(0) | BIT(11));
	for (u32 i = 0; i < 20; i++) {
		u32 tos;

		wrmsr(STATUS_RESET, rdmsr(STATUS));
		apic_write(APIC_LVTPC, APIC_NMI);
		start_counter(0, vendor->branches | USR | INT, -37);
		run_user(work_jumps, 0);
		tos = rdmsr(LBR_TOS);
		EXPECT_EQ(rdmsr(LBR_TO + tos), (u32)work_jumps + 2 * 37);
		repeats += rdmsr(LBR_FROM + tos) == rdmsr(LBR_FROM + (tos - 1) % 32);
	}
	EXPECT_EQ(repeats, 5);
}

const struct test skylake_pebs_tests[] = {
	{ "pebs_format_3_only", format_3_only },
	{ "pebs_latency_has_its_own_enable", latency_has_its_own_enable },
	{ "lbr_repeats_an_entry", lbr_repeats_an_entry },
	{}
};

static void groups(void)
{
	static const struct {
		u32 cfg, size;
	} cases[] = {
		{ 0, 32 }, { GROUP_MEMORY, 64 }, { GROUP_GPRS, 176 }, { GROUP_XMMS, 288 },
		{ GROUP_LBRS(8), 224 }, { GROUP_LBRS(32) | BITS(2, 0), 1232 },
	};

	for (u32 i = 0; i < ARRAY_SIZE(cases); i++) {
		start_pebs(0, INSNS, 60, 100);
		wrmsr(DATA_CFG, cases[i].cfg);
		run_user(work_nops, 0);
		EXPECT_EQ(buffer[0], (u64)cases[i].size << 48 | cases[i].cfg);
		EXPECT_EQ(ds.index - ds.base, cases[i].size);
	}

	start_pebs(0, INSNS, 60, 100);
	wrmsr(EVTSEL0, INSNS | USR | EN);
	run_user(work_nops, 0);
	EXPECT_EQ(buffer[0], 32ULL << 48);
}

static void fixed_counter(void)
{
	start_pebs(0, 0, 1, 100);
	ds.reset[8] = -39ULL & COUNT_MASK;
	wrmsr(FIXED0, ds.reset[8]);
	wrmsr(PEBS_ENABLE, BIT(32));
	wrmsr(FIXED_CTRL, BIT(32) | 2);
	run_user(work_nops, 0);
	EXPECT_EQ(records(), 2);
	EXPECT_EQ(WORD(1, ip), (u32)work_nops + 79);
	EXPECT_EQ(WORD(1, counters), BIT(32));
}

static void branches_in_the_record(void)
{
	start_pebs(0, INSNS, 59, 100);
	wrmsr(DATA_CFG, GROUP_LBRS(8));
	wrmsr(ARCH_LBR_CTL, BITS(22, 16) | 5);
	run_user(work_jumps, 0);
	for (u32 n = 0; n < 8; n++) {
		EXPECT_EQ(buffer[4 + 3 * n], (u32)work_jumps + 2 * (59 - n));
		EXPECT_EQ(buffer[5 + 3 * n], (u32)work_jumps + 2 * (60 - n));
		EXPECT_EQ(buffer[6 + 3 * n] >> 56, 0x12);
	}
}

const struct test adaptive_pebs_tests[] = {
	{ "pebs_groups", groups },
	{ "pebs_fixed_counter", fixed_counter },
	{ "pebs_branches_in_the_record", branches_in_the_record },
	{}
};
