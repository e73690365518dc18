// SPDX-License-Identifier: GPL-2.0
/*
 * The boot CPU's events across a suspend
 *
 * The other CPUs go offline, which ends their events. This one loses its
 * counters and their controls without the driver being told.
 */
#include <linux/bitops.h>
#include <linux/init.h>
#include <linux/perf_event.h>
#include <linux/syscore_ops.h>

#include "perf_event.h"

/* The events that were running. Nothing is scheduled or freed until the resume. */
static struct perf_event *suspended[X86_PMC_IDX_MAX];
static int nr_suspended;

static int x86_pmu_suspend(void *data)
{
	struct cpu_hw_events *cpuc = this_cpu_ptr(&cpu_hw_events);
	int idx;

	nr_suspended = 0;
	for_each_set_bit(idx, cpuc->active_mask, X86_PMC_IDX_MAX) {
		struct perf_event *event = READ_ONCE(cpuc->events[idx]);

		/* A last PMI may throttle it, until the PMU is disabled. */
		if (!event)
			continue;

		perf_pmu_disable(event->pmu);
		if (test_bit(idx, cpuc->active_mask)) {
			suspended[nr_suspended++] = event;
			event->pmu->stop(event, PERF_EF_UPDATE);
		}
		perf_pmu_enable(event->pmu);
	}
	return 0;
}

static void x86_pmu_resume(void *data)
{
	for (int i = 0; i < nr_suspended; i++) {
		struct perf_event *event = suspended[i];

		perf_pmu_disable(event->pmu);
		event->pmu->start(event, PERF_EF_RELOAD);
		perf_pmu_enable(event->pmu);
	}
}

static const struct syscore_ops x86_pmu_syscore_ops = {
	.suspend	= x86_pmu_suspend,
	.resume		= x86_pmu_resume,
};

static struct syscore x86_pmu_syscore = {
	.ops = &x86_pmu_syscore_ops,
};

/* Late, so that events stop before the clocks and the APIC do, and start after them. */
static int __init x86_pmu_suspend_init(void)
{
	register_syscore(&x86_pmu_syscore);
	return 0;
}
late_initcall(x86_pmu_suspend_init);
