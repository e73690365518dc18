/* SPDX-License-Identifier: GPL-2.0 */
#ifndef __ARCH_X86_EVENTS_AMD_MPERF_H
#define __ARCH_X86_EVENTS_AMD_MPERF_H

#include <linux/perf_event.h>
#include <linux/sysfs.h>

/* Provided by the msr PMU, which is built along with the local APIC. */
#ifdef CONFIG_X86_LOCAL_APIC
bool msr_pmu_has_mperf(void);
void msr_pmu_select_mperf(struct perf_event_attr *attr);
#else
static inline bool msr_pmu_has_mperf(void)
{
	return false;
}

static inline void msr_pmu_select_mperf(struct perf_event_attr *attr) { }
#endif

/* For x86_pmu::attr_update. */
extern const struct attribute_group amd_mperf_format_group;

#ifdef CONFIG_CPU_SUP_AMD
bool amd_ref_cycles_use_mperf(void);
bool amd_forward_event_to_mperf(struct perf_event *event);
#else
static inline bool amd_ref_cycles_use_mperf(void)
{
	return false;
}

static inline bool amd_forward_event_to_mperf(struct perf_event *event)
{
	return false;
}
#endif

#endif /* __ARCH_X86_EVENTS_AMD_MPERF_H */
