// SPDX-License-Identifier: GPL-2.0
/*
 * A task can fork with any event that it was given, and the child has that event too.
 * The arguments name the cases that this machine has the PMU for.
 */
#include <linux/hw_breakpoint.h>

#include "../kselftest.h"
#include "perf_test.h"

#define LAST_CPU	"/sys/devices/system/cpu/cpu1/online"

/* As a profiled program that does this first. */
static bool can_fork(struct perf_event_attr attr, int cpu, int (*first)(void))
{
	pid_t pid = fork();

	if (pid)
		return !wait_exit(pid);

	attr.inherit = 1;
	if (event_open(&attr, 0, cpu, -1) < 0 || first())
		_exit(1);
	pid = fork();
	_exit(pid && wait_exit(pid));
}

static bool kernel_breakpoint(void)
{
	struct perf_event_attr attr = {
		.type = PERF_TYPE_BREAKPOINT, .bp_type = HW_BREAKPOINT_W,
		.bp_addr = 0xffff900000000000, .bp_len = HW_BREAKPOINT_LEN_8,
	};

	return can_fork(attr, -1, become_nobody);
}

/* Instructions, with the bit AnyThread. */
static bool any_thread(void)
{
	struct perf_event_attr attr = { .type = PERF_TYPE_RAW, .config = 1 << 21 | 0xc0 };

	return can_fork(attr, -1, become_nobody);
}

static bool physical_addresses(void)
{
	struct perf_event_attr attr = {
		.type = pmu_type("arm_spe_0"), .config = 1 << 1, .sample_period = 4096,
	};

	return can_fork(attr, 0, become_nobody);
}

static int unplug(void)
{
	return write_number(0, LAST_CPU);
}

/* The last CPU is the only one of its kind. */
static bool offline_cpu(void)
{
	struct perf_event_attr attr = { .type = pmu_type("cpu_atom"), .config = 0xc0 };
	bool right = true;

	for (int cpu = -1; cpu <= 1; cpu += 2) {
		right &= can_fork(attr, cpu, unplug);
		right &= !write_number(1, LAST_CPU);
	}
	return right;
}

static bool offline_pmu_is_no_device(void)
{
	struct perf_event_attr attr = { .type = pmu_type("cpu_atom"), .config = 0xc0 };
	int error = unplug() ?: event_errno(&attr);

	return !write_number(1, LAST_CPU) && error == ENODEV;
}

int main(int argc, char **argv)
{
	static const struct {
		const char *name;
		bool (*holds)(void);
	} cases[] = {
		{ "kernel_breakpoint", kernel_breakpoint },
		{ "any_thread", any_thread },
		{ "physical_addresses", physical_addresses },
		{ "offline_cpu", offline_cpu },
		{ "offline_pmu_is_no_device", offline_pmu_is_no_device },
	};
	long long paranoid = 2;

	read_number(&paranoid, "/proc/sys/kernel/perf_event_paranoid");
	write_number(2, "/proc/sys/kernel/perf_event_paranoid");
	ksft_print_header();
	ksft_set_plan(argc - 1);
	while (*++argv)
		for (size_t i = 0; i < ARRAY_SIZE(cases); i++)
			if (!strcmp(*argv, cases[i].name))
				ksft_test_result(cases[i].holds(), "%s\n", *argv);
	write_number(paranoid, "/proc/sys/kernel/perf_event_paranoid");
	ksft_finished();
}
