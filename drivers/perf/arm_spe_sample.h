/* SPDX-License-Identifier: GPL-2.0-only */
/*
 * Arm SPE: what the driver and the spe_sample_N PMU need of each other
 */
#ifndef _ARM_SPE_SAMPLE_H
#define _ARM_SPE_SAMPLE_H

#include <linux/types.h>

struct arm_spe_sampler;
struct cpumask;
struct perf_event;
struct pmu;

/**
 * struct arm_spe_hw - one SPE device, as the driver has probed it
 * @aux_pmu: its arm_spe_N PMU, which lends its module, parent and attributes
 * @index: the N
 * @cpus: the CPUs that it covers
 * @max_record_sz: the size of its largest record; a power of two
 * @align: the alignment of PMBPTR_EL1; a power of two
 * @min_period: the shortest interval that it recommends
 * @validate: checks an event's config terms, as in event_init()
 * @program: writes an event's filters and, for PERF_EF_RELOAD, its interval
 * @halt: stops profiling, and waits for the records to reach memory
 */
struct arm_spe_hw {
	const struct pmu *aux_pmu;
	int index;
	const struct cpumask *cpus;
	unsigned int max_record_sz;
	unsigned int align;
	unsigned int min_period;
	int (*validate)(struct perf_event *event);
	void (*program)(struct perf_event *event, int flags);
	void (*halt)(void);
};

#ifdef CONFIG_ARM_SPE_SAMPLE
struct arm_spe_sampler *arm_spe_sample_register(const struct arm_spe_hw *hw);
void arm_spe_sample_unregister(struct arm_spe_sampler *sampler);
bool arm_spe_sample_handle_irq(void);
void arm_spe_sample_set_online(bool online);
#else
static inline struct arm_spe_sampler *arm_spe_sample_register(const struct arm_spe_hw *hw)
{
	return NULL;
}

static inline void arm_spe_sample_unregister(struct arm_spe_sampler *sampler) { }
static inline bool arm_spe_sample_handle_irq(void) { return false; }
static inline void arm_spe_sample_set_online(bool online) { }
#endif

#endif /* _ARM_SPE_SAMPLE_H */
