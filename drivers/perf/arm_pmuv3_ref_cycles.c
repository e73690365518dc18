// SPDX-License-Identifier: GPL-2.0-only
/*
 * Reference cycles for PMUv3, from the event CNT_CYCLES.
 *
 * CNT_CYCLES advances at the rate of the system counter, whatever the core's
 * clock. It stops in WFI and WFE from PMUv3p9 on; earlier cores may do either.
 */
#include <linux/cpufeature.h>
#include <linux/perf/arm_pmu.h>
#include <linux/perf/arm_pmuv3.h>
#include <linux/perf/ref_time.h>

#include <clocksource/arm_arch_timer.h>

#include "arm_pmuv3_ref_cycles.h"

#ifdef CONFIG_ARM64
/* The errata of the AMU's constant counter apply to this event too. */
static bool cnt_cycles_is_reliable(void)
{
	return !this_cpu_has_cap(ARM64_WORKAROUND_BROKEN_AMU_CONSTCNT);
}
#else
/* A 32-bit kernel does not track these errata. */
static bool cnt_cycles_is_reliable(void)
{
	return false;
}
#endif

/* Runs on a CPU of @cpu_pmu, after PMCEID has been read. */
void armv8pmu_probe_ref_cycles(struct arm_pmu *cpu_pmu)
{
	unsigned int id = ARMV8_AMU_PERFCTR_CNT_CYCLES - ARMV8_PMUV3_EXT_COMMON_EVENT_BASE;

	cpu_pmu->has_ref_cycles = test_bit(id, cpu_pmu->pmceid_ext_bitmap) &&
				  cnt_cycles_is_reliable() && arch_timer_get_rate();
}

static umode_t ref_cycles_is_visible(struct kobject *kobj,
				     struct attribute *attr, int i)
{
	struct pmu *pmu = dev_get_drvdata(kobj_to_dev(kobj));

	return to_arm_pmu(pmu)->has_ref_cycles ? attr->mode : 0;
}

static ssize_t emit_ref_time_event(char *buf)
{
	return sysfs_emit(buf, "event=0x%04x\n", ARMV8_AMU_PERFCTR_CNT_CYCLES);
}

PERF_REF_CYCLES_CAPS_GROUP(armv8pmu_ref_cycles_caps_group, ref_cycles_is_visible,
			   arch_timer_get_rate);
PERF_REF_TIME_EVENTS_GROUP(armv8pmu_ref_cycles_events_group, ref_cycles_is_visible,
			   arch_timer_get_rate, emit_ref_time_event);
