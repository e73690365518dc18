// SPDX-License-Identifier: GPL-2.0
/*
 * PERF_SAMPLE_SIMD_FLAGS: fetching the sampled A64 instruction
 */
#include <linux/align.h>
#include <linux/bits.h>
#include <linux/compat.h>
#include <linux/cpufeature.h>
#include <linux/perf_simd.h>
#include <linux/processor.h>
#include <linux/sched.h>
#include <linux/uaccess.h>

#include <asm/fpsimd.h>
#include <asm/insn-def.h>
#include <asm/perf_simd.h>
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

u64 perf_arch_simd_decode(unsigned long ip, bool user)
{
	union perf_simd_flags flags;
	__le32 insn;

	/* No instruction is there: the sample is on a PC alignment fault. */
	if (!IS_ALIGNED(ip, AARCH64_INSN_SIZE))
		return 0;

	/* In the kernel, the vector length is that of whichever state is moved. */
	if (!user) {
		if (get_kernel_nofault(insn, (const __le32 *)ip))
			return 0;

		return aarch64_simd_classify(le32_to_cpu(insn));
	}

	if (is_compat_task() || read_user_insn(ip, &insn))
		return 0;

	flags.val = aarch64_simd_classify(le32_to_cpu(insn));
	if (!flags.width)
		flags.width = current_vl(flags.isa) * BITS_PER_BYTE;

	return flags.val;
}
