// SPDX-License-Identifier: GPL-2.0
/*
 * Describe reference cycles in sysfs: caps/ref_cycles_hz and events/ref-time.
 */
#include <linux/perf/ref_time.h>
#include <linux/perf_event.h>

#include <asm/tsc.h>

#include "amd/mperf.h"
#include "perf_event.h"
#include "ref_cycles.h"

static bool has_ref_cycles(struct pmu *pmu)
{
	u64 config = x86_pmu.event_map(PERF_COUNT_HW_REF_CPU_CYCLES);

	/*
	 * Intel's pseudo-encoding is in the map even without the only counter
	 * that takes it, as under a hypervisor that offers no fixed counters.
	 */
	if (config && use_fixed_pseudo_encoding(config))
		return test_bit(INTEL_PMC_IDX_FIXED_REF_CYCLES - INTEL_PMC_IDX_FIXED,
				hybrid(pmu, fixed_cntr_mask));

	return config || amd_ref_cycles_use_mperf();
}

static umode_t ref_cycles_is_visible(struct kobject *kobj,
				     struct attribute *attr, int i)
{
	struct pmu *pmu = dev_get_drvdata(kobj_to_dev(kobj));

	return has_ref_cycles(pmu) && tsc_khz ? attr->mode : 0;
}

static ssize_t emit_ref_time_event(char *buf)
{
	if (amd_ref_cycles_use_mperf())
		return sysfs_emit(buf, "mperf=1\n");

	return x86_pmu.events_sysfs_show(buf, x86_pmu.event_map(PERF_COUNT_HW_REF_CPU_CYCLES));
}

PERF_REF_CYCLES_CAPS_GROUP(x86_ref_cycles_caps_group, ref_cycles_is_visible,
			   x86_ref_cycles_hz);
PERF_REF_TIME_EVENTS_GROUP(x86_ref_cycles_events_group, ref_cycles_is_visible,
			   x86_ref_cycles_hz, emit_ref_time_event);
