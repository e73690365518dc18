// SPDX-License-Identifier: GPL-2.0
/* What takes the host's help: the core frequency, migration, and pmu=off. */
#include "machine.h"

/* Core cycles per 1024 ticks of the TSC. */
static u32 core_ratio(void)
{
	u64 aperf, mperf;

	wrmsr(APERF, 0);
	wrmsr(MPERF, 0);
	run_user(work_loop, 1000000);
	aperf = rdmsr(APERF);
	mperf = rdmsr(MPERF);
	for (; aperf >> 22; mperf >>= 1)
		aperf >>= 1;
	return (u32)(aperf << 10) / ((u32)mperf ?: 1);
}

static void set_frequency(const char *request)
{
	ask_host(request);
	wait_for_host();
}

static void frequency_changes(void)
{
	u32 ratio;

	set_frequency("frequency 1500000000");
	ratio = core_ratio();
	EXPECT(ratio);
	if (icount)
		EXPECT_IN(count(vendor->cycles, work_loop, 1000), 15001, 15002);

	set_frequency("frequency 3000000000");
	EXPECT_IN(core_ratio(), ratio * 63 / 32, ratio * 65 / 32);
	if (icount)
		EXPECT_EQ(count(vendor->cycles, work_loop, 1000), 30003);
}

static void migration(void)
{
	u32 tos = 0;

	set_frequency("frequency 2000000000");
	if (intel && !v5) {
		wrmsr(LBR_SELECT, BIT(0) | BIT(2) | BIT(8));
		wrmsr(DEBUGCTL, 1);
		run_user(work_jumps, 0);
		tos = rdmsr(LBR_TOS);
		wrmsr(STATUS_SET, BIT(33));
		wrmsr(FIXED_CTRL, 2);
	}
	start_counter(0, INSNS | USR, BIT(40));
	start_counter(1, vendor->branches | USR, 0);
	start_counter(2, vendor->cycles | USR, 0);

	ask_host("migrate");
	run_user(work_until_input, 0);
	wait_for_host();

	EXPECT_EQ(read_counter(0), BIT(40) + 4ULL * user_result + 5);
	EXPECT_EQ(read_counter(1), user_result + 1);
	EXPECT_IN(read_counter(2), 1, BIT(40));
	if (icount)
		EXPECT_EQ(count(vendor->cycles, work_nops, 0), 2 * 101);
	if (intel && !v5) {
		EXPECT_EQ(rdmsr(STATUS), BIT(33));
		EXPECT_EQ(rdmsr(LBR_TOS), tos);
		EXPECT_EQ(rdmsr(LBR_TO + tos), (u32)work_jumps + 200);
		run_user(work_jumps, 0);
		EXPECT_EQ(rdmsr(LBR_TOS), (tos + 100) % 32);
	}
}

const struct test state_tests[] = {
	{ "frequency_changes", frequency_changes, .timed = true },
	{ "migration", migration },
	{}
};

static void pmu_off_is_as_before(void)
{
	EXPECT_EQ(cpuid(0xa).eax | cpuid(6).ecx | (cpuid(1).ecx & BIT(15)), 0);
	EXPECT_EQ(cpuid(0x80000001).ecx & BIT(23), 0);
	EXPECT_EQ(count(INSNS, work_loop, 100) | rdmsr(APERF), 0);
	rdpmc(0);
	EXPECT_EQ(traps.fault, VECTOR_UD);
	traps.fault = NO_FAULT;
}

const struct test no_pmu_tests[] = {
	{ "pmu_off_is_as_before", pmu_off_is_as_before },
	{}
};
