// SPDX-License-Identifier: GPL-2.0
/* Adaptive PEBS records keep their optional groups over hotplug and a suspend to RAM. */
#include "../kselftest.h"
#include "perf_test_pmu.h"

#define CPUS	2

static struct ring ring;

/* Whether most precise samples on @cpu have a branch stack. */
static bool records_have_branches(int cpu)
{
	struct perf_event_attr attr = {
		.type = PERF_TYPE_HARDWARE,
		.config = PERF_COUNT_HW_INSTRUCTIONS,
		.sample_period = 200003,
		.sample_type = PERF_SAMPLE_IP | PERF_SAMPLE_BRANCH_STACK,
		.branch_sample_type = PERF_SAMPLE_BRANCH_ANY,
		.precise_ip = 2,
		.wakeup_events = 1,
	};
	int fd = event_open(&attr, -1, cpu, -1), samples = 0, whole = 0;
	struct sample s;

	if (fd < 0 || pin_to_cpu(cpu) || ring_map(&ring, fd, 64))
		ksft_exit_fail_msg("no precise event on CPU %d\n", cpu);
	for (int i = 0; i < 400 && samples < 20; i++) {
		spin_ns(5000000);
		for (; ring_next_sample(&ring, &attr, &s); samples++)
			whole += s.nr_branches > 0;
	}
	ring_unmap(&ring);
	close(fd);
	ksft_print_msg("CPU %d: %d of %d\n", cpu, whole, samples);
	return whole > samples / 2;
}

int main(void)
{
	ksft_print_header();
	ksft_set_plan(2 * CPUS + 1);
	for (int cpu = 0; cpu < CPUS; cpu++)
		ksft_test_result(records_have_branches(cpu), "stock: CPU %d before\n", cpu);
	if (system("cd /sys/devices/system/cpu/cpu1 && echo 0 >online && echo 1 >online"))
		ksft_exit_fail_msg("no hotplug\n");
	ksft_test_result(records_have_branches(1), "CPU 1 after hotplug\n");
	if (system("suspend-guest"))
		ksft_exit_fail_msg("no suspend\n");
	for (int cpu = 0; cpu < CPUS; cpu++)
		ksft_test_result(records_have_branches(cpu), "CPU %d after a suspend\n", cpu);
	ksft_finished();
}
