/* SPDX-License-Identifier: GPL-2.0 */
/* The thread pointer of current's user space, from any context but a task switch */
#ifndef __ASM_PERF_TAG_H
#define __ASM_PERF_TAG_H

#include <linux/compat.h>

#include <asm/sysreg.h>

/* Its pointers have 32 bits. */
static __always_inline bool perf_tag_is_compat(void)
{
	return is_compat_task();
}

/* While a vCPU is loaded, TPIDR_EL0 is the guest's: ask perf_guest_state() first. */
static __always_inline unsigned long perf_tag_thread_pointer(bool compat)
{
	return compat ? current->thread.uw.tp_value : read_sysreg(tpidr_el0);
}

#endif /* __ASM_PERF_TAG_H */
