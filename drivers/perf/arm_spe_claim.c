// SPDX-License-Identifier: GPL-2.0-only
/*
 * Arm SPE: keeping arm_spe_N and spe_sample_N off each other's CPU
 *
 * The two PMUs drive the same registers, and PERF_PMU_CAP_EXCLUSIVE only
 * arbitrates within one. Its rules are applied across the two here, so that a
 * conflict is reported by perf_event_open(). Inheritance can still bring two
 * events to one task, and fork() must not fail for that: there, whichever is
 * scheduled first runs.
 */
#include <linux/cleanup.h>
#include <linux/export.h>
#include <linux/list.h>
#include <linux/mutex.h>
#include <linux/percpu.h>
#include <linux/perf_event.h>

#include "arm_spe_claim.h"

struct arm_spe_claim {
	struct pmu *pmu;
	unsigned int events;
};

static DEFINE_PER_CPU(struct arm_spe_claim, arm_spe_claim);

/* Protects the two lists, which hold no inherited events. */
static DEFINE_MUTEX(arm_spe_events_lock);
static LIST_HEAD(arm_spe_aux_events);
static LIST_HEAD(arm_spe_sample_events);

static bool arm_spe_events_meet(struct perf_event *a, struct perf_event *b)
{
	if (a->pmu->parent != b->pmu->parent)
		return false;

	if (a->cpu >= 0 && b->cpu >= 0 && a->cpu != b->cpu)
		return false;

	return !a->hw.target || !b->hw.target || a->hw.target == b->hw.target;
}

static void arm_spe_unreserve(struct perf_event *event)
{
	guard(mutex)(&arm_spe_events_lock);
	list_del(&event->active_entry);
}

/**
 * arm_spe_reserve - the last step of either PMU's event_init()
 * @event: the new event; its destroy() is set
 *
 * Return: 0, or -EBUSY if @event could meet an event of the other PMU.
 */
int arm_spe_reserve(struct perf_event *event)
{
	struct list_head *ours = &arm_spe_sample_events, *theirs = &arm_spe_aux_events;
	struct perf_event *other;

	if (event->parent)
		return 0;

	if (has_aux(event))
		swap(ours, theirs);

	guard(mutex)(&arm_spe_events_lock);

	list_for_each_entry(other, theirs, active_entry) {
		if (arm_spe_events_meet(event, other))
			return -EBUSY;
	}

	list_add(&event->active_entry, ours);
	event->destroy = arm_spe_unreserve;

	return 0;
}
EXPORT_SYMBOL_GPL(arm_spe_reserve);

/**
 * arm_spe_claim_cpu - take this CPU's registers, in either PMU's add()
 * @event: the event being added
 *
 * Context: Interrupts are disabled.
 * Return: 0, or -EAGAIN if the other PMU has them.
 */
int arm_spe_claim_cpu(struct perf_event *event)
{
	struct arm_spe_claim *claim = this_cpu_ptr(&arm_spe_claim);

	if (claim->events && claim->pmu != event->pmu)
		return -EAGAIN;

	claim->pmu = event->pmu;
	claim->events++;

	return 0;
}
EXPORT_SYMBOL_GPL(arm_spe_claim_cpu);

/**
 * arm_spe_release_cpu - undo a successful arm_spe_claim_cpu()
 *
 * Context: Interrupts are disabled.
 */
void arm_spe_release_cpu(void)
{
	__this_cpu_dec(arm_spe_claim.events);
}
EXPORT_SYMBOL_GPL(arm_spe_release_cpu);
