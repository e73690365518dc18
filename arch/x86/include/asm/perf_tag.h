/* SPDX-License-Identifier: GPL-2.0 */
/* The thread pointer of current's user space, from any context but a task switch */
#ifndef _ASM_X86_PERF_TAG_H
#define _ASM_X86_PERF_TAG_H

#include <asm/desc.h>
#include <asm/fsgsbase.h>

/* Its pointers have 32 bits. */
static __always_inline bool perf_tag_is_compat(void)
{
	return IS_ENABLED(CONFIG_COMPAT) && test_thread_flag(TIF_ADDR32);
}

/* 0 if there is none. */
static __always_inline unsigned long perf_tag_thread_pointer(bool compat)
{
	unsigned short selector;
	unsigned int entry;

	if (likely(!compat) || user_64bit_mode(task_pt_regs(current)))
		return x86_fsbase_read_cpu();

	/* An NMI cannot tell which GS base is the user's, but the selector stays. */
	savesegment(gs, selector);
	entry = (selector >> 3) - GDT_ENTRY_TLS_MIN;
	if ((selector & SEGMENT_TI_MASK) || entry >= GDT_ENTRY_TLS_ENTRIES)
		return 0;

	return get_desc_base(&current->thread.tls_array[entry]);
}

#endif /* _ASM_X86_PERF_TAG_H */
