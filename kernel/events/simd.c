// SPDX-License-Identifier: GPL-2.0
/*
 * PERF_SAMPLE_SIMD_FLAGS: which instructions a sample may describe
 */
#include <linux/kernel.h>
#include <linux/perf_event.h>
#include <linux/perf_simd.h>
#include <linux/sched.h>

/**
 * perf_arch_simd_decode - fetch and classify one instruction
 * @ip: its linear address
 * @user: @ip is to be read from current's user space, with the task's own
 *	  rights; otherwise it is in kernel text
 *
 * Context: Any, including NMI. The text may vanish at any time.
 * Return: A PERF_SIMD_DECODED() word, or 0 if the instruction cannot be read.
 */
u64 __weak perf_arch_simd_decode(unsigned long ip, bool user)
{
	return 0;
}

/**
 * perf_simd_decode - the simd_flags of a sampled instruction
 * @event: the event that took the sample
 * @ip: the sample's ip; never a guest's
 * @user: the sample is from user mode, and from current
 *
 * @user is the mode that the CPU was in, not a property of @ip: a task can jump
 * to a kernel address and take a sample on the resulting fault.
 *
 * The result describes what is at @ip now, which is not what ran if the text
 * has been rewritten or remapped since.
 *
 * Context: Any, including NMI. Does not sleep or bring pages in.
 * Return: The whole word; 0 if nothing is known, or may be told to @event.
 */
u64 perf_simd_decode(struct perf_event *event, unsigned long ip, bool user)
{
	if (user) {
		if (!current->mm || (current->flags & PF_KTHREAD))
			return 0;

		/* The interrupt for a guest's ip can come after the VM exit. */
		if (current->flags & PF_VCPU)
			return 0;
	} else {
		/* Skid can carry a sample into the kernel. */
		if (event->attr.exclude_kernel)
			return 0;

		/*
		 * Hardware may record an address that was only jumped to, and
		 * reading an arbitrary one can have side effects.
		 */
		if (!kernel_text_address(ip))
			return 0;
	}

	return perf_arch_simd_decode(ip, user);
}
