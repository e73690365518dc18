// SPDX-License-Identifier: GPL-2.0
/*
 * The SIMD words: which instructions a sample may describe
 */
#include <linux/cleanup.h>
#include <linux/irqflags.h>
#include <linux/kernel.h>
#include <linux/mm.h>
#include <linux/percpu.h>
#include <linux/perf_event.h>
#include <linux/perf_simd.h>
#include <linux/sched.h>
#include <linux/sched/task_stack.h>

static_assert(PERF_SAMPLE_MAX <= PERF_SAMPLE_SIMD_OP,
	      "this kernel has another use for the value of PERF_SAMPLE_SIMD_OP");

/**
 * perf_arch_simd_decode - fetch and classify one instruction
 * @ip: its linear address
 * @context: where it is. User text is read with the task's own rights.
 * @op: NULL, or where to put the simd_op word if one is known
 *
 * Context: Any, including NMI. The text may vanish at any time.
 * Return: A PERF_SIMD_DECODED() word, or 0 if the instruction cannot be read.
 */
u64 __weak perf_arch_simd_decode(unsigned long ip, enum perf_simd_context context, u64 *op)
{
	return 0;
}

/* Registers that a driver has made up from a hardware record are of the past. */
enum perf_simd_context perf_simd_context(struct pt_regs *regs)
{
	if (!user_mode(regs))
		return PERF_SIMD_KERNEL;

	return regs == task_pt_regs(current) ? PERF_SIMD_USER_NOW : PERF_SIMD_USER;
}

/* The last user instruction on this CPU could not be read. Only a hint. */
static DEFINE_PER_CPU(bool, perf_simd_failed);

/*
 * Whether a read of current's text is sure to fault. Asking the page tables
 * costs a fraction of that fault, but more than a read that succeeds.
 */
static bool read_would_fault(unsigned long ip)
{
#if defined(CONFIG_X86_64) || defined(CONFIG_ARM64)
	pgd_t *pgdp, pgd;
	p4d_t *p4dp, p4d;
	pud_t *pudp, pud;
	pmd_t *pmdp, pmd;
	pte_t *ptep, pte;

	if (ip >= TASK_SIZE_MAX)
		return false;

	/* As in GUP-fast, this keeps the tables from being freed. */
	guard(irqsave)();

	pgdp = pgd_offset(current->mm, ip);
	pgd = pgdp_get(pgdp);
	if (!pgd_present(pgd))
		return false;

	p4dp = p4d_offset_lockless(pgdp, pgd, ip);
	p4d = p4dp_get(p4dp);
	if (!p4d_present(p4d))
		return false;

	pudp = pud_offset_lockless(p4dp, p4d, ip);
	pud = pudp_get(pudp);
	if (!pud_present(pud) || pud_leaf(pud))
		return false;

	pmdp = pmd_offset_lockless(pudp, pud, ip);
	pmd = pmdp_get_lockless(pmdp);
	if (!pmd_present(pmd) || pmd_leaf(pmd))
		return false;

	ptep = pte_offset_kernel(&pmd, ip);
	pte = ptep_get_lockless(ptep);

	return !pte_access_permitted(pte, false);
#else
	return false;
#endif
}

static u64 decode_user(unsigned long ip, enum perf_simd_context context, u64 *op)
{
	u64 flags;

	if (unlikely(raw_cpu_read(perf_simd_failed)) && read_would_fault(ip))
		return 0;

	flags = perf_arch_simd_decode(ip, context, op);
	raw_cpu_write(perf_simd_failed, !flags);

	return flags;
}

/**
 * perf_simd_decode - the simd_flags of a sampled instruction
 * @event: the event that took the sample
 * @ip: the sample's ip; never a guest's
 * @context: where the sample is from
 * @op: NULL, or where to put the simd_op word if one is known
 *
 * @context is the mode that the CPU was in, not a property of @ip: a task can
 * jump to a kernel address and take a sample on the resulting fault.
 *
 * The result describes what is at @ip now, which is not what ran if the text
 * has been rewritten or remapped since.
 *
 * Context: Any, including NMI. Does not sleep or bring pages in.
 * Return: The whole word; 0 if nothing is known, or may be told to @event.
 */
u64 perf_simd_decode(struct perf_event *event, unsigned long ip,
		     enum perf_simd_context context, u64 *op)
{
	if (context != PERF_SIMD_KERNEL) {
		/* The interrupt for a guest's ip can come after the VM exit. */
		if (!current->mm || (current->flags & (PF_KTHREAD | PF_VCPU)))
			return 0;

		return decode_user(ip, context, op);
	}

	/* Skid can carry a sample into the kernel. */
	if (event->attr.exclude_kernel)
		return 0;

	/*
	 * Hardware may record an address that was only jumped to, and
	 * reading an arbitrary one can have side effects.
	 */
	if (!kernel_text_address(ip))
		return 0;

	return perf_arch_simd_decode(ip, context, op);
}
