// SPDX-License-Identifier: GPL-2.0
/*
 * The SIMD words: fetching the sampled A64 instruction and its predicate
 */
#include <linux/align.h>
#include <linux/bits.h>
#include <linux/cleanup.h>
#include <linux/compat.h>
#include <linux/cpufeature.h>
#include <linux/irqflags.h>
#include <linux/perf_simd.h>
#include <linux/processor.h>
#include <linux/sched.h>
#include <linux/sched/task_stack.h>
#include <linux/uaccess.h>

#include <asm/fpsimd.h>
#include <asm/insn-def.h>
#include <asm/perf_simd.h>
#include <asm/ptrace.h>
#include <asm/sysreg.h>

/* get_user() loads with EL0's rights, so it fails on execute-only text. */
static int read_user_insn(unsigned long ip, __le32 *insn)
{
	int err;

	pagefault_disable();
	err = get_user(*insn, (const __le32 __user *)ip);
	pagefault_enable();

	return err;
}

/* A task enters streaming mode without telling: thread.svcr may be stale. */
static bool current_is_streaming(void)
{
	if (!system_supports_sme() || !test_thread_flag(TIF_SME))
		return false;

	if (test_thread_flag(TIF_FOREIGN_FPSTATE))
		return thread_sm_enabled(&current->thread);

	return read_sysreg_s(SYS_SVCR) & SVCR_SM_MASK;
}

/* The length in bytes of current's scalable vectors, or 0 for other @isa. */
static unsigned int current_vl(unsigned int isa)
{
	if (isa == PERF_SIMD_ISA_SVE && !current_is_streaming())
		return system_supports_sve() ? task_get_sve_vl(current) : 0;

	if (isa == PERF_SIMD_ISA_SVE || isa == PERF_SIMD_ISA_SME)
		return system_supports_sme() ? task_get_sme_vl(current) : 0;

	return 0;
}

/*
 * Whether the registers hold the predicates of current's next instruction.
 *
 * A system call discards them. Whatever takes the registers from the task sets
 * TIF_FOREIGN_FPSTATE first, and whatever gives them back clears it last; but
 * while the kernel handles an SVE or SME trap, the flags are ahead of CPACR_EL1.
 * That has the last word on whether an access would trap.
 */
static bool predicates_are_live(void)
{
	u64 enabled = current_is_streaming() ? CPACR_EL1_SMEN_EL0EN | CPACR_EL1_SMEN_EL1EN :
					       CPACR_EL1_ZEN_EL0EN | CPACR_EL1_ZEN_EL1EN;

	return !test_thread_flag(TIF_FOREIGN_FPSTATE) && !in_syscall(task_pt_regs(current)) &&
	       (read_sysreg(cpacr_el1) & enabled) == enabled;
}

/* STR P<reg>, [X16]. Not every assembler that builds the kernel knows SVE. */
#define STORE_PREDICATE(reg, to) ({					\
	asm volatile("mov x16, %0\n" __emit_inst(0xe5800200 | (reg))	\
		     : : "r" (to) : "x16", "memory");			\
})

static void read_predicate(unsigned int reg, u64 *bits)
{
	switch (reg) {
	case 0:
		STORE_PREDICATE(0, bits);
		break;
	case 1:
		STORE_PREDICATE(1, bits);
		break;
	case 2:
		STORE_PREDICATE(2, bits);
		break;
	case 3:
		STORE_PREDICATE(3, bits);
		break;
	case 4:
		STORE_PREDICATE(4, bits);
		break;
	case 5:
		STORE_PREDICATE(5, bits);
		break;
	case 6:
		STORE_PREDICATE(6, bits);
		break;
	case 7:
		STORE_PREDICATE(7, bits);
		break;
	case 8:
		STORE_PREDICATE(8, bits);
		break;
	case 9:
		STORE_PREDICATE(9, bits);
		break;
	case 10:
		STORE_PREDICATE(10, bits);
		break;
	case 11:
		STORE_PREDICATE(11, bits);
		break;
	case 12:
		STORE_PREDICATE(12, bits);
		break;
	case 13:
		STORE_PREDICATE(13, bits);
		break;
	case 14:
		STORE_PREDICATE(14, bits);
		break;
	case 15:
		STORE_PREDICATE(15, bits);
		break;
	}

	for (int i = 0; i < AARCH64_PRED_WORDS; i++)
		le64_to_cpus(bits + i);
}

static u64 decode_op(u32 insn, union perf_simd_flags flags, enum perf_simd_context context)
{
	bool governed = flags.isa != PERF_SIMD_ISA_NONE && flags.pred == PERF_SIMD_PRED_NA;
	bool live;

	if (!governed || !flags.width || context != PERF_SIMD_USER_NOW)
		return aarch64_simd_op(insn, flags.width, governed, NULL);

	/* After a software event, a softirq could take the registers. */
	guard(irqsave)();

	/* Outside streaming mode an SME instruction faults, and the lengths differ. */
	live = (flags.isa == PERF_SIMD_ISA_SVE || current_is_streaming()) && predicates_are_live();

	return aarch64_simd_op(insn, flags.width, true, live ? read_predicate : NULL);
}

u64 perf_arch_simd_decode(unsigned long ip, enum perf_simd_context context, u64 *op)
{
	union perf_simd_flags flags;
	__le32 insn;

	/* No instruction is there: the sample is on a PC alignment fault. */
	if (!IS_ALIGNED(ip, AARCH64_INSN_SIZE))
		return 0;

	if (context == PERF_SIMD_KERNEL ? get_kernel_nofault(insn, (const __le32 *)ip) :
					  is_compat_task() || read_user_insn(ip, &insn))
		return 0;

	flags.val = aarch64_simd_classify(le32_to_cpu(insn));

	/* In the kernel, the vector length is that of whichever state is moved. */
	if (!flags.width && context != PERF_SIMD_KERNEL)
		flags.width = current_vl(flags.isa) * BITS_PER_BYTE;

	if (op)
		*op = decode_op(le32_to_cpu(insn), flags, context);

	return flags.val;
}
