// SPDX-License-Identifier: GPL-2.0
/*
 * Reference cycles on Skylake's general-purpose counters
 *
 * Only fixed counter 2 counts reference cycles. The others can count the crystal
 * while the thread is not halted, which is the same in coarser steps: 40 ns or so.
 * That will do for an event that does not sample, whenever the fixed counter is
 * taken.
 */
#include <linux/math64.h>
#include <linux/perf_event.h>

#include <asm/cpuid/api.h>
#include <asm/msr.h>

#include "../perf_event.h"
#include "ref_xclk.h"

#define LEAF_TSC_RATIO	0x15
#define REF_TSC		0x0300
#define REF_XCLK	0x013c
/* In CPUID.0AH:EBX */
#define CPUID_NO_REF_XCLK 2

/* The TSC ticks @tsc_ticks times while the crystal ticks @xclk_ticks times. */
static u32 tsc_ticks __ro_after_init, xclk_ticks __ro_after_init;
static struct event_constraint any_counter __ro_after_init;
static struct event_constraint fixed_counter =
	EVENT_CONSTRAINT(0, BIT_ULL(INTEL_PMC_IDX_FIXED_REF_CYCLES), 0);

void __init intel_ref_xclk_init(void)
{
	u64 fixed = BIT_ULL(INTEL_PMC_IDX_FIXED_REF_CYCLES);
	u64 counters = x86_pmu.cntr_mask64 | fixed;
	u32 unused;

	if (boot_cpu_data.cpuid_level < LEAF_TSC_RATIO ||
	    test_bit(CPUID_NO_REF_XCLK, x86_pmu.events_mask) ||
	    !(x86_pmu.fixed_cntr_mask64 << INTEL_PMC_IDX_FIXED & fixed))
		return;

	cpuid(LEAF_TSC_RATIO, &xclk_ticks, &tsc_ticks, &unused, &unused);
	any_counter = (struct event_constraint)EVENT_CONSTRAINT(0, 0, 0);
	any_counter.idxmsk64 = counters;
	any_counter.weight = hweight64(counters);
}

/* The scheduler tries fixed counters first, and those ignore the event's code. */
void intel_ref_xclk_config(struct perf_event *event)
{
	if (tsc_ticks && xclk_ticks && !is_sampling_event(event) && !event->attr.precise_ip &&
	    (event->hw.config & X86_RAW_EVENT_MASK) == REF_TSC &&
	    !(event->attr.config & (HSW_IN_TX | HSW_IN_TX_CHECKPOINTED)))
		event->hw.config ^= REF_TSC ^ REF_XCLK;
}

static bool may_use_xclk(struct perf_event *event)
{
	if (!tsc_ticks || (event->hw.config & X86_RAW_EVENT_MASK) != REF_XCLK)
		return false;

	if (event->attr.type == PERF_TYPE_HARDWARE)
		return event->attr.config == PERF_COUNT_HW_REF_CPU_CYCLES;

	return (event->attr.config & X86_RAW_EVENT_MASK) == REF_TSC;
}

struct event_constraint *intel_ref_xclk_constraint(struct perf_event *event)
{
	if (!may_use_xclk(event))
		return NULL;

	/* RDPMC would give the crystal's ticks. */
	return refcount_read(&event->mmap_count) ? &fixed_counter : &any_counter;
}

/* Whether the event's counter has another unit than the event. */
bool intel_counts_ref_xclk(struct perf_event *event)
{
	return may_use_xclk(event) && event->hw.idx < INTEL_PMC_IDX_FIXED;
}

/* Like x86_perf_event_update(). The period stays in the counter's unit. */
u64 intel_ref_xclk_update(struct perf_event *event)
{
	struct hw_perf_event *hwc = &event->hw;
	u64 before = local64_read(&hwc->prev_count), now, ticks;

	do {
		now = rdpmc(hwc->event_base_rdpmc);
	} while (!local64_try_cmpxchg(&hwc->prev_count, &before, now));

	ticks = (now - before) & x86_pmu.cntval_mask;
	local64_add(mul_u64_u32_div(ticks, tsc_ticks, xclk_ticks), &event->count);
	local64_sub(ticks, &hwc->period_left);

	return now;
}
