/* SPDX-License-Identifier: GPL-2.0-only */
#ifndef __ARM_PMUV3_REF_CYCLES_H
#define __ARM_PMUV3_REF_CYCLES_H

#include <linux/perf/arm_pmu.h>
#include <linux/sysfs.h>

void armv8pmu_probe_ref_cycles(struct arm_pmu *cpu_pmu);

/* Whether @event is the generic ref-cycles event, on a PMU that has it. */
static inline bool armv8pmu_event_is_ref_cycles(struct perf_event *event)
{
	return event->attr.type == PERF_TYPE_HARDWARE &&
	       event->attr.config == PERF_COUNT_HW_REF_CPU_CYCLES &&
	       to_arm_pmu(event->pmu)->has_ref_cycles;
}

/* For pmu::attr_update; empty on a PMU without reference cycles. */
extern const struct attribute_group armv8pmu_ref_cycles_caps_group;
extern const struct attribute_group armv8pmu_ref_cycles_events_group;

#endif /* __ARM_PMUV3_REF_CYCLES_H */
