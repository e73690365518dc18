// SPDX-License-Identifier: GPL-2.0
/*
 * The SIMD words: fetching the sampled x86 instruction
 */
#include <linux/align.h>
#include <linux/kprobes.h>
#include <linux/minmax.h>
#include <linux/mm.h>
#include <linux/perf_simd.h>
#include <linux/sched/task_stack.h>
#include <linux/uaccess.h>

#include <asm/insn.h>
#include <asm/perf_simd.h>
#include <asm/ptrace.h>

/* Whole words are much cheaper to copy than MAX_INSN_SIZE bytes. */
#define FETCH_SIZE	ALIGN(MAX_INSN_SIZE, sizeof(long))

/*
 * PKRU also governs the kernel's accesses to user pages, so execute-only text
 * is as unreadable here as it is to the task.
 */
static bool read_text(u8 *to, unsigned long ip, int len, bool user)
{
	if (user)
		return !copy_from_user_nmi(to, (const void __user *)ip, len);

	return !copy_from_kernel_nofault(to, (const void *)ip, len);
}

/* A kprobe's handler gets the ip after an INT3, however the probe is armed. */
static bool is_inside_kprobe(unsigned long ip)
{
	struct kprobe *probe = preemptible() ? NULL : kprobe_running();

	return probe && ip == (unsigned long)probe->addr + sizeof(kprobe_opcode_t);
}

u64 perf_arch_simd_decode(unsigned long ip, enum perf_simd_context context, u64 *op)
{
	bool x86_64 = IS_ENABLED(CONFIG_X86_64);
	bool user = context != PERF_SIMD_KERNEL;
	u8 code[FETCH_SIZE];
	int len;

	if (!user && is_inside_kprobe(ip))
		ip -= sizeof(kprobe_opcode_t);

	len = min_t(int, FETCH_SIZE, PAGE_SIZE - offset_in_page(ip));
	if (!read_text(code, ip, len, user))
		return 0;

	/* The instruction may well end before a page that cannot be read. */
	if (len < MAX_INSN_SIZE &&
	    read_text(code + len, ip + len, FETCH_SIZE - len, user))
		len = FETCH_SIZE;

	/*
	 * The code segment decides, not the task's ABI. The sample's own regs
	 * will not do: PEBS and IBS make up their CS, see set_linear_ip().
	 */
	if (user)
		x86_64 = user_64bit_mode(task_pt_regs(current));

	return x86_simd_classify(code, len, x86_64, op);
}
