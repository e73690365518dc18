// SPDX-License-Identifier: GPL-2.0
/* Runs the tests and prints their results. The host numbers them. */
#include "machine.h"

/* RAM that neither the firmware nor the loader touches. */
#define REBOOTED	(*(u32 *)0x1000000)

static struct vendor intel_vendor = { 4, EVTSEL0, FULL_PMC0, 1, 0x3c, 0xc4, 0xc5 };
static const struct vendor amd_vendor = { 6, ZEN_EVTSEL0, ZEN_EVTSEL0 + 1, 2, 0x76, 0xc2, 0xc3 };

const struct vendor *vendor;
bool intel, zen4, icount;
bool pebs, v5, hybrid, atom, amd_v2;

static bool failed;

void check_range(const char *where, const char *what, u64 value, u64 low, u64 high)
{
	if (value >= low && value <= high)
		return;
	failed = true;
	print("# ");
	print(where);
	print(": ");
	print(what);
	print(" is 0x");
	print_number(value, 16);
	print(", not from 0x");
	print_number(low, 16);
	print(" to 0x");
	print_number(high, 16);
	print("\n");
}

void check_equal(const char *where, const char *what, u64 value, u64 wanted)
{
	check_range(where, what, value, wanted, wanted);
}

void ask_host(const char *request)
{
	print("host: ");
	print(request);
	print("\n");
}

void wait_for_host(void)
{
	EXPECT_EQ(read_char(), 'y');
}

void migrate(void)
{
	ask_host("migrate");
	wait_for_host();
}

void start_counter(u32 n, u64 select, u64 value)
{
	wrmsr(vendor->select + n * vendor->stride, 0);
	wrmsr(vendor->counter + n * vendor->stride, value & COUNT_MASK);
	wrmsr(vendor->select + n * vendor->stride, select | EN);
}

u64 read_counter(u32 n)
{
	return rdmsr(vendor->counter + n * vendor->stride);
}

u64 count(u64 event, const char *code, u32 ecx)
{
	start_counter(0, event | USR, 0);
	run_user(code, ecx);
	return read_counter(0);
}

static void clear_pmu(void)
{
	if (pebs)
		wrmsr(PEBS_ENABLE, 0);
	if (v5)
		wrmsr(ARCH_LBR_CTL, 0);
	if (amd_v2) {
		wrmsr(IBS_FETCH_CTL, 0);
		wrmsr(IBS_OP_CTL, 0);
		wrmsr(AMD_LBR_CFG, 0);
		wrmsr(DEBUGCTL, 0);
		wrmsr(AMD_GLOBAL_CTL, BITS(5, 0));
		wrmsr(AMD_STATUS_CLR, ~0ULL);
	}
	for (u32 n = 0; n < vendor->counters; n++) {
		wrmsr(vendor->select + n * vendor->stride, 0);
		wrmsr(vendor->counter + n * vendor->stride, 0);
	}
	if (intel) {
		wrmsr(DEBUGCTL, 0);
		wrmsr(FIXED_CTRL, 0);
		for (u32 n = 0; n < 3; n++)
			wrmsr(FIXED0 + n, 0);
		wrmsr(GLOBAL_CTRL, ALL_COUNTERS | BITS(vendor->counters - 1, 0));
		wrmsr(STATUS_RESET, rdmsr(STATUS));
	}
	apic_write(APIC_LVTPC, APIC_NMI);
}

static void begin(void)
{
	traps = (struct traps){ .fault = NO_FAULT };
	failed = false;
}

static void report(const char *name)
{
	print(failed ? "not ok " : "ok ");
	print(name);
	print("\n");
}

static void run_tests(const struct test *test)
{
	for (; test->name; test++) {
		if (test->timed && !icount)
			continue;

		clear_pmu();
		begin();
		test->run();
		EXPECT_EQ(traps.fault, NO_FAULT);
		report(test->name);
	}
}

static void check_reset_state(const char *name)
{
	begin();
	for (u32 n = 0; n < vendor->counters; n++) {
		EXPECT_EQ(rdmsr(vendor->select + n * vendor->stride), 0);
		EXPECT_EQ(rdpmc(n), 0);
	}
	if (intel) {
		EXPECT_EQ(rdmsr(GLOBAL_CTRL), BITS(vendor->counters - 1, 0));
		EXPECT_EQ(rdmsr(STATUS) | rdmsr(FIXED_CTRL) | rdmsr(FIXED0) | rdmsr(DEBUGCTL), 0);
	}
	if (pebs)
		EXPECT_EQ(rdmsr(PEBS_ENABLE), 0);
	if (amd_v2)
		EXPECT_EQ(rdmsr(IBS_OP_CTL) | rdmsr(AMD_LBR_CFG) | rdmsr(AMD_STATUS), 0);
	if (v5) {
		EXPECT_EQ(rdmsr(ARCH_LBR_CTL) | rdmsr(ARCH_LBR_FROM), 0);
		EXPECT_EQ(rdmsr(ARCH_LBR_DEPTH), 32);
	} else if (intel) {
		EXPECT_EQ(rdmsr(LBR_SELECT) | rdmsr(LBR_TOS), 0);
		for (u32 n = 0; n < 32; n++)
			EXPECT_EQ(rdmsr(LBR_FROM + n) | rdmsr(LBR_TO + n) | rdmsr(LBR_INFO + n), 0);
	}
	report(name);
}

static void reset_while_counting(void)
{
	for (u32 n = 0; n < vendor->counters; n++)
		start_counter(n, INSNS | OS, 0);
	if (intel) {
		wrmsr(FIXED_CTRL, 0x333);
		wrmsr(STATUS_SET, 1);
	}
	if (pebs)
		wrmsr(PEBS_ENABLE, 1);
	if (amd_v2) {
		wrmsr(IBS_OP_CTL, 0x2ffff);
		wrmsr(AMD_LBR_CFG, BIT(6));
	}
	if (v5) {
		wrmsr(ARCH_LBR_DEPTH, 8);
		wrmsr(ARCH_LBR_CTL, 0x7f0007);
	} else if (intel) {
		wrmsr(LBR_SELECT, 2);
		wrmsr(DEBUGCTL, 1);
	}
	REBOOTED = 1;
	machine_reset();
}

static bool has_word(const char *text, const char *word)
{
	for (; *text; text++) {
		u32 i = 0;

		while (word[i] && text[i] == word[i])
			i++;
		if (!word[i] && text[-1] == ' ')
			return true;
	}
	return false;
}

static void run_model_tests(void)
{
	if (v5) {
		run_tests(intel_v5_tests);
		run_tests(arch_lbr_tests);
		run_tests(adaptive_pebs_tests);
	} else if (pebs) {
		run_tests(skylake_pebs_tests);
	} else if (intel) {
		run_tests(intel_tests);
		run_tests(lbr_tests);
	} else {
		run_tests(amd_tests);
	}
	if (pebs)
		run_tests(pebs_tests);
	if (amd_v2) {
		run_tests(amd_v2_tests);
		run_tests(ibs_tests);
	}
	run_tests(cache_tests);
}

void start(const char *cmdline)
{
	machine_init();
	icount = has_word(cmdline, "icount");
	atom = has_word(cmdline, "atom");
	hybrid = has_word(cmdline, "alder-lake");
	v5 = hybrid || has_word(cmdline, "sapphire-rapids");
	pebs = v5 || has_word(cmdline, "skylake-pebs");
	intel = v5 || has_word(cmdline, "skylake");
	amd_v2 = has_word(cmdline, "zen4");
	zen4 = amd_v2 || has_word(cmdline, "genoa");
	vendor = intel ? &intel_vendor : &amd_vendor;
	if (v5)
		intel_vendor.counters = atom ? 6 : 8;

	if (has_word(cmdline, "no-pmu")) {
		run_tests(no_pmu_tests);
	} else if (REBOOTED) {
		check_reset_state("state_after_reset");
	} else {
		check_reset_state("state_at_power_on");
		run_tests(counter_tests);
		run_model_tests();
		run_tests(state_tests);
		reset_while_counting();
	}
	print("done\n");
	machine_exit();
}
