/* SPDX-License-Identifier: GPL-2.0 */
#ifndef __ARCH_X86_EVENTS_INTEL_REF_XCLK_H
#define __ARCH_X86_EVENTS_INTEL_REF_XCLK_H

#include <linux/types.h>

struct event_constraint;
struct perf_event;

void intel_ref_xclk_init(void);
void intel_ref_xclk_config(struct perf_event *event);
struct event_constraint *intel_ref_xclk_constraint(struct perf_event *event);
u64 intel_ref_xclk_update(struct perf_event *event);

#ifdef CONFIG_CPU_SUP_INTEL
bool intel_counts_ref_xclk(struct perf_event *event);
#else
static inline bool intel_counts_ref_xclk(struct perf_event *event)
{
	return false;
}
#endif

#endif /* __ARCH_X86_EVENTS_INTEL_REF_XCLK_H */
