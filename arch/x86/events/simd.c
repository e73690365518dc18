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
#include <asm/tlbflush.h>

/* Whole words are much cheaper to copy than MAX_INSN_SIZE bytes. */
#define FETCH_SIZE	ALIGN(MAX_INSN_SIZE, sizeof(long))

/* copy_from_user_nmi() of two words, in place. */
static bool read_user_words(unsigned long *to, const unsigned long __user *from)
{
	bool done = false;

	if (!nmi_uaccess_okay())
		return false;

	pagefault_disable();
	if (user_read_access_begin(from, 2 * sizeof(*from))) {
		unsafe_get_user(to[0], from, end);
		unsafe_get_user(to[1], from + 1, end);
		done = true;
end:
		user_read_access_end();
	}
	pagefault_enable();

	return done;
}

/*
 * PKRU also governs the kernel's accesses to user pages, so execute-only text
 * is as unreadable here as it is to the task.
 */
static bool read_text(u8 *to, unsigned long ip, int len, bool user)
{
	if (!user)
		return !copy_from_kernel_nofault(to, (const void *)ip, len);

	if (len == FETCH_SIZE && IS_ENABLED(CONFIG_X86_64))
		return read_user_words((unsigned long *)to, (const unsigned long __user *)ip);

	return !copy_from_user_nmi(to, (const void __user *)ip, len);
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
	u8 code[X86_SIMD_BUFFER_SIZE] __aligned(sizeof(long)) = {};
	u64 flags;
	int len;

	if (!user && is_inside_kprobe(ip))
		ip -= sizeof(kprobe_opcode_t);

	len = min_t(int, FETCH_SIZE, PAGE_SIZE - offset_in_page(ip));
	if (!read_text(code, ip, len, user))
		return 0;

	/*
	 * The code segment decides, not the task's ABI. The sample's own regs
	 * will not do: PEBS and IBS make up their CS, see set_linear_ip().
	 */
	if (user)
		x86_64 = user_64bit_mode(task_pt_regs(current));

	/* The instruction may well end before the next page, which may fault. */
	flags = x86_simd_classify(code, len, x86_64, op);
	if (flags || len >= MAX_INSN_SIZE)
		return flags;

	if (!read_text(code + len, ip + len, FETCH_SIZE - len, user))
		return 0;

	return x86_simd_classify(code, FETCH_SIZE, x86_64, op);
}
