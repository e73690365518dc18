// SPDX-License-Identifier: GPL-2.0
/* What Intel's and AMD's counters have in common. */
#include "machine.h"

#define LOOPS	100000

static void instructions_are_exact(void)
{
	for (u32 n = 0; n < vendor->counters; n++)
		start_counter(n, INSNS | USR, n);
	run_user(work_loop, LOOPS);
	for (u32 n = 0; n < vendor->counters; n++)
		EXPECT_EQ(read_counter(n), 10 * LOOPS + 1 + n);
}

static void rep_retires_once(void)
{
	EXPECT_EQ(count(INSNS, work_rep, 0), 3);
	EXPECT_EQ(count(INSNS, work_rep, 200000), 3);
}

static void faults_do_not_retire(void)
{
	EXPECT_EQ(count(INSNS, work_faults, 0), 6);
	EXPECT_EQ(traps.fault, VECTOR_UD);
	traps.fault = NO_FAULT;
}

static void branches_are_exact(void)
{
	EXPECT_EQ(count(vendor->branches, work_loop, LOOPS), LOOPS + 1);
	EXPECT_EQ(count(vendor->branches, work_kinds, 0), 9);
	EXPECT_EQ(count(vendor->branches, work_rep, 100), 1);
}

static void branch_misses(void)
{
	count(vendor->misses, work_loop, 100);
	EXPECT_EQ(count(vendor->misses, work_loop, LOOPS), 1);
	EXPECT_IN(count(vendor->misses, work_bad_returns, 1000), 1001, 1003);
}

static void privilege_filters(void)
{
	u64 os[2];

	for (u32 i = 0; i < 2; i++) {
		start_counter(1, INSNS, 0);
		start_counter(2, INSNS | OS | USR, 0);
		start_counter(0, INSNS | OS, 0);
		run_user(work_loop, LOOPS << i);
		os[i] = read_counter(0);
		EXPECT_EQ(read_counter(1), 0);
		EXPECT_IN(read_counter(2) - (10 * LOOPS << i), os[i], os[i] + 200);
	}
	EXPECT_IN(os[0], 10, 100);
	EXPECT_EQ(os[1], os[0]);
}

/* From one WRMSR to the next: the three in between, and the one that stops the counter. */
static void wrmsr_starts_and_stops(void)
{
	u32 select = INSNS | OS | EN;

	asm volatile("wrmsr; nop; nop; xor %0, %0; wrmsr"
		     : "+a"(select) : "d"(0), "c"(vendor->select) : "memory");
	EXPECT_EQ(read_counter(0), 4);
}

static void counter_mask(void)
{
	u64 cycles;

	EXPECT_EQ(count(INSNS | CMASK(1), work_loop, 100), 1001);
	EXPECT_EQ(count(INSNS | CMASK(16), work_loop, 100), 0);
	EXPECT_EQ(count(vendor->cycles | CMASK(1) | EDGE, work_loop, 100), 1);

	start_counter(1, vendor->cycles | USR, 0);
	cycles = count(INSNS | CMASK(16) | INV, work_loop, LOOPS);
	EXPECT_IN(cycles, 1, COUNT_MASK);
	EXPECT_EQ(cycles, read_counter(1));
}

static void unknown_event_counts_nothing(void)
{
	EXPECT_EQ(count(0x00fe, work_loop, 100), 0);
	EXPECT_EQ(count(INSNS, work_loop, 100), 1001);
}

static void rdpmc_checks(void)
{
	for (u32 n = 0; n < vendor->counters; n++) {
		start_counter(n, 0, 0xfedc12345670 + n);
		EXPECT_EQ(rdpmc(n), 0xfedc12345670 + n);
	}
	EXPECT(rdpmc_faults(vendor->counters));
	EXPECT(rdpmc_faults(BIT(31)));

	allow_user_rdpmc(true);
	run_user(work_rdpmc, 0);
	EXPECT_EQ(traps.fault, NO_FAULT);
	allow_user_rdpmc(false);
	run_user(work_rdpmc, 0);
	EXPECT_EQ(traps.fault, VECTOR_GP);
	traps.fault = NO_FAULT;
}

static void overflow_without_interrupt(void)
{
	start_counter(0, INSNS | USR, -1000);
	run_user(work_loop, 200);
	EXPECT_EQ(read_counter(0), 1001);
	EXPECT_EQ(traps.nmis, 0);
}

static void overflow_has_no_skid(void)
{
	for (u32 left = 1; left <= 100; left++) {
		apic_write(APIC_LVTPC, APIC_NMI);
		start_counter(left % vendor->counters, INSNS | USR | INT, -(u64)left);
		run_user(work_nops, 0);
		EXPECT_EQ(traps.nmis, left);
		EXPECT_EQ(traps.nmi_eip, (u32)work_nops + left);
		EXPECT_EQ(read_counter(left % vendor->counters), 101 - left);
	}
}

static void overflow_of_branches(void)
{
	start_counter(0, vendor->branches | USR | INT, -37);
	run_user(work_jumps, 0);
	EXPECT_EQ(traps.nmis, 1);
	EXPECT_EQ(traps.nmi_eip, (u32)work_jumps + 2 * 37);

	apic_write(APIC_LVTPC, APIC_NMI);
	start_counter(0, vendor->misses | USR | INT, -37);
	run_user(work_bad_returns, 100);
	EXPECT_EQ(traps.nmis, 2);
}

static void overflow_of_cycles(void)
{
	start_counter(0, vendor->cycles | USR | INT, -150000);
	run_user(work_loop, 10 * LOOPS);
	EXPECT_EQ(traps.nmis, 1);
	EXPECT_IN(traps.nmi_eip, (u32)work_loop, (u32)work_loop + 9);
}

/* Intel's PMI masks its own entry, and AMD's does not. */
static void overflow_and_the_lvt_mask(void)
{
	for (u32 i = 0; i < 2; i++) {
		start_counter(0, INSNS | USR | INT, -10);
		run_user(work_loop, 1000);
	}
	EXPECT_EQ(apic_read(APIC_LVTPC), APIC_NMI | (intel ? APIC_MASKED : 0));
	apic_write(APIC_LVTPC, APIC_NMI);
	run_user(work_loop, 1000);
	EXPECT_EQ(traps.nmis, intel ? 1 : 2);
}

static void cycles_stop_in_hlt(void)
{
	u64 tsc, mperf, aperf;

	start_counter(0, vendor->cycles | OS, 0);
	if (intel)
		wrmsr(FIXED_CTRL, 0x110);
	tsc = rdtsc();
	mperf = rdmsr(MPERF);
	aperf = rdmsr(APERF);
	halt_for(20 * 1000 * 1000);
	tsc = rdtsc() - tsc;

	EXPECT_IN(read_counter(0), 1, tsc / 16);
	EXPECT_IN(rdmsr(MPERF) - mperf, 1, tsc / 16);
	EXPECT_IN(rdmsr(APERF) - aperf, 1, tsc / 16);
	for (u32 n = 1; intel && n < 3; n++)
		EXPECT_IN(rdmsr(FIXED0 + n), 1, tsc / 16);
}

static void aperf_and_mperf(void)
{
	u64 tsc = rdtsc(), mperf, cycles;

	EXPECT(cpuid(6).ecx & 1);
	start_counter(0, vendor->cycles | OS | USR, 0);
	wrmsr(MPERF, BIT(60));
	wrmsr(APERF, BIT(60));
	run_user(work_loop, 10 * LOOPS);
	mperf = rdmsr(MPERF) - BIT(60);
	tsc = rdtsc() - tsc;
	EXPECT_IN(mperf, tsc * 15 / 16, tsc);
	cycles = read_counter(0);
	EXPECT_IN(rdmsr(APERF) - BIT(60), cycles * 15 / 16, cycles * 17 / 16);
}

const struct test counter_tests[] = {
	{ "instructions_are_exact", instructions_are_exact },
	{ "rep_retires_once", rep_retires_once },
	{ "faults_do_not_retire", faults_do_not_retire },
	{ "branches_are_exact", branches_are_exact },
	{ "branch_misses", branch_misses },
	{ "privilege_filters", privilege_filters },
	{ "wrmsr_starts_and_stops", wrmsr_starts_and_stops },
	{ "counter_mask", counter_mask },
	{ "unknown_event_counts_nothing", unknown_event_counts_nothing },
	{ "rdpmc_checks", rdpmc_checks },
	{ "overflow_without_interrupt", overflow_without_interrupt },
	{ "overflow_has_no_skid", overflow_has_no_skid },
	{ "overflow_of_branches", overflow_of_branches },
	{ "overflow_of_cycles", overflow_of_cycles },
	{ "overflow_and_the_lvt_mask", overflow_and_the_lvt_mask },
	{ "cycles_stop_in_hlt", cycles_stop_in_hlt, .timed = true },
	{ "aperf_and_mperf", aperf_and_mperf, .timed = true },
	{}
};
