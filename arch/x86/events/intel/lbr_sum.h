/* SPDX-License-Identifier: GPL-2.0 */
/*
 * Finding the LBR entries whose cycles include a privilege level that the event
 * leaves out, for PERF_SAMPLE_BRANCH_CYCLES_SUM. The LBR keeps counting there.
 *
 * For lbr.c, after ../perf_event.h.
 */
#ifndef _X86_EVENTS_INTEL_LBR_SUM_H
#define _X86_EVENTS_INTEL_LBR_SUM_H

#include <asm/sections.h>

static inline bool lbr_event_sums(struct perf_event *event)
{
	return has_branch_stack(event) && branch_sample_cycles_sum(event);
}

static inline bool lbr_level_is_hidden(int br_sel, u64 ip)
{
	/* An architectural LBR has all ones for the end that it does not record. */
	return ip == U64_MAX || !(br_sel & (kernel_ip(ip) ? X86_BR_KERNEL : X86_BR_USER));
}

/* Whether the filter leaves out a level, and also the branches that lead there. */
static inline bool lbr_filter_hides_crossings(struct cpu_hw_events *cpuc)
{
	if (!x86_pmu.lbr_sel_map ||
	    (cpu_feature_enabled(X86_FEATURE_ARCH_LBR) && !x86_pmu.lbr_filter))
		return false;

	return (cpuc->br_sel & X86_BR_PLM) != X86_BR_PLM &&
	       !(cpuc->br_sel & (X86_BR_SYSCALL | X86_BR_SYSRET));
}

/*
 * Only a far branch shows a change of level, so record those even where the
 * filter needs none. That cuts blocks short for an event that does not sum, so
 * such an event has the LBR as it asked for it.
 */
static inline bool lbr_adds_far_branches(struct cpu_hw_events *cpuc)
{
	return cpuc->lbr_sum_users == cpuc->lbr_users && lbr_filter_hides_crossings(cpuc);
}

/* Then any entry may hold time at the other level. */
static inline bool lbr_misses_crossings(struct cpu_hw_events *cpuc)
{
	return cpuc->lbr_sum_users != cpuc->lbr_users && lbr_filter_hides_crossings(cpuc);
}

static inline bool lbr_in_idt_entry(u64 ip)
{
	return ip >= (unsigned long)__irqentry_text_start &&
	       ip < (unsigned long)__irqentry_text_end;
}

/* Decoding takes an interrupt of the kernel for the instruction that it hit. */
static inline bool lbr_is_interrupt(u64 from, u64 to)
{
	return lbr_in_idt_entry(to) && !lbr_in_idt_entry(from);
}

#endif /* _X86_EVENTS_INTEL_LBR_SUM_H */
