// SPDX-License-Identifier: GPL-2.0
/* Runs the tests and prints their results. The host numbers them. */
#include "machine.h"

#define TRIES		50
/* RAM that neither the firmware nor the loader touches. */
#define REBOOTED	(*(u32 *)0x1000000)

static const struct vendor intel_vendor = { 4, EVTSEL0, FULL_PMC0, 1, 0x3c, 0xc4, 0xc5 };
static const struct vendor amd_vendor = { 6, ZEN_EVTSEL0, ZEN_EVTSEL0 + 1, 2, 0x76, 0xc2, 0xc3 };

const struct vendor *vendor;
bool intel, zen4, icount;

static bool failed, quiet;

void check_range(const char *where, const char *what, u64 value, u64 low, u64 high)
{
	if (value >= low && value <= high)
		return;
	failed = true;
	if (quiet)
		return;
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
	for (u32 n = 0; n < vendor->counters; n++) {
		wrmsr(vendor->select + n * vendor->stride, 0);
		wrmsr(vendor->counter + n * vendor->stride, 0);
	}
	if (intel) {
		wrmsr(DEBUGCTL, 0);
		wrmsr(FIXED_CTRL, 0);
		for (u32 n = 0; n < 3; n++)
			wrmsr(FIXED0 + n, 0);
		wrmsr(GLOBAL_CTRL, ALL_COUNTERS);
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
		u32 tries = test->retry && !icount ? TRIES : 1;

		do {
			quiet = --tries;
			clear_pmu();
			begin();
			test->run();
			EXPECT_EQ(traps.fault, NO_FAULT);
		} while (failed && tries);
		report(test->name);
	}
	quiet = false;
}

static void check_reset_state(const char *name)
{
	begin();
	for (u32 n = 0; n < vendor->counters; n++) {
		EXPECT_EQ(rdmsr(vendor->select + n * vendor->stride), 0);
		EXPECT_EQ(rdpmc(n), 0);
	}
	if (intel) {
		EXPECT_EQ(rdmsr(GLOBAL_CTRL), BITS(3, 0));
		EXPECT_EQ(rdmsr(STATUS) | rdmsr(FIXED_CTRL) | rdmsr(FIXED0), 0);
		EXPECT_EQ(rdmsr(DEBUGCTL) | rdmsr(LBR_SELECT) | rdmsr(LBR_TOS), 0);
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

void start(const char *cmdline)
{
	machine_init();
	intel = has_word(cmdline, "skylake");
	zen4 = has_word(cmdline, "genoa");
	icount = has_word(cmdline, "icount");
	vendor = intel ? &intel_vendor : &amd_vendor;

	if (has_word(cmdline, "no-pmu")) {
		run_tests(no_pmu_tests);
	} else if (REBOOTED) {
		check_reset_state("state_after_reset");
	} else {
		check_reset_state("state_at_power_on");
		run_tests(counter_tests);
		run_tests(intel ? intel_tests : amd_tests);
		if (intel)
			run_tests(lbr_tests);
		run_tests(state_tests);
		reset_while_counting();
	}
	print("done\n");
	machine_exit();
}
