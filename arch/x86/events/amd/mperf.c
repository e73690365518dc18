// SPDX-License-Identifier: GPL-2.0
/*
 * Reference cycles on AMD cores before Zen 4.
 *
 * These have no such PMC event, but MPERF counts the same thing: P0 cycles
 * while the core is in C0. It runs freely, without an interrupt or privilege
 * filters, and the msr PMU already drives it. Events are forwarded there.
 */
#include <linux/perf_event.h>

#include "../perf_event.h"
#include "mperf.h"

/*
 * A sysfs event is a raw event of its PMU. This bit, reserved in PERF_CTL,
 * lets ref-time name MPERF without taking an event code from the hardware.
 */
#define AMD_CONFIG_MPERF	BIT_ULL(63)

PMU_FORMAT_ATTR(mperf, "config:63");

bool amd_ref_cycles_use_mperf(void)
{
	if (boot_cpu_data.x86_vendor != X86_VENDOR_AMD &&
	    boot_cpu_data.x86_vendor != X86_VENDOR_HYGON)
		return false;

	return msr_pmu_has_mperf() && !x86_pmu.event_map(PERF_COUNT_HW_REF_CPU_CYCLES);
}

static bool event_wants_mperf(struct perf_event *event)
{
	const struct perf_event_attr *attr = &event->attr;

	/* The msr PMU refuses what it cannot do. */
	if (attr->type == PERF_TYPE_RAW)
		return attr->config == AMD_CONFIG_MPERF;

	/*
	 * Here the refusal has to remain the core PMU's ENOENT, on which tools
	 * fall back to another event.
	 */
	return attr->type == PERF_TYPE_HARDWARE &&
	       attr->config == PERF_COUNT_HW_REF_CPU_CYCLES &&
	       !is_sampling_event(event) && !attr->precise_ip &&
	       !has_branch_stack(event) && !attr->exclude_user &&
	       !attr->exclude_kernel && !attr->exclude_idle && !attr->exclude_host;
}

/**
 * amd_forward_event_to_mperf - hand reference cycles to the msr PMU
 * @event: a new event of the core PMU
 *
 * Return: true if @event was rewritten. pmu::event_init() must then return
 * -ENOENT, which has perf_init_event() try the event's new type.
 */
bool amd_forward_event_to_mperf(struct perf_event *event)
{
	if (!event_wants_mperf(event) || !amd_ref_cycles_use_mperf())
		return false;

	/*
	 * Libraries and tools set these unasked, and the msr PMU would refuse
	 * them. exclude_hv means nothing on x86. MPERF does run on in a guest,
	 * whose time thus counts as that of its vCPU thread.
	 */
	event->attr.exclude_hv = 0;
	event->attr.exclude_guest = 0;

	msr_pmu_select_mperf(&event->attr);

	return true;
}

static struct attribute *mperf_format_attrs[] = {
	&format_attr_mperf.attr,
	NULL
};

static umode_t mperf_is_visible(struct kobject *kobj, struct attribute *attr, int i)
{
	return amd_ref_cycles_use_mperf() ? attr->mode : 0;
}

const struct attribute_group amd_mperf_format_group = {
	.name		= "format",
	.attrs		= mperf_format_attrs,
	.is_visible	= mperf_is_visible,
};
