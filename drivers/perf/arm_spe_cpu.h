/* SPDX-License-Identifier: GPL-2.0-only */
/*
 * Arm SPE: how to read the records of the current CPU
 */
#ifndef _ARM_SPE_CPU_H
#define _ARM_SPE_CPU_H

#include <linux/bitfield.h>
#include <linux/cpufeature.h>

#include <asm/cputype.h>
#include <asm/sysreg.h>

#include "arm_spe_record.h"

static inline unsigned int arm_spe_cpu_caps(void)
{
	u64 version = SYS_FIELD_GET(ID_AA64DFR0_EL1, PMSVer, read_cpuid(ID_AA64DFR0_EL1));
	u64 pmsidr = read_sysreg_s(SYS_PMSIDR_EL1);

	return (pmsidr & PMSIDR_EL1_FPF ? ARM_SPE_CPU_FPF : 0) |
	       (pmsidr & PMSIDR_EL1_SME ? ARM_SPE_CPU_SPE_SME : 0) |
	       (system_supports_sme() ? ARM_SPE_CPU_SME : 0) |
	       (version >= ID_AA64DFR0_EL1_PMSVer_V1P2 ? ARM_SPE_CPU_LDST_PRED : 0);
}

/* The same cores as in tools/perf/util/arm-spe.c */
static inline enum arm_spe_encoding arm_spe_cpu_encoding(void)
{
	switch (read_cpuid_id() & MIDR_CPU_MODEL_MASK) {
	case MIDR_CORTEX_A78C:
	case MIDR_CORTEX_A715:
	case MIDR_CORTEX_A720:
	case MIDR_CORTEX_A720AE:
	case MIDR_CORTEX_A725:
	case MIDR_CORTEX_X1:
	case MIDR_CORTEX_X1C:
	case MIDR_CORTEX_X3:
	case MIDR_CORTEX_X4:
	case MIDR_CORTEX_X925:
	case MIDR_NEOVERSE_N1:
	case MIDR_NEOVERSE_N2:
	case MIDR_NEOVERSE_V1:
	case MIDR_NEOVERSE_V2:
	case MIDR_NEOVERSE_V3:
	case MIDR_NVIDIA_OLYMPUS:
		return ARM_SPE_ENCODING_ARM;
	case MIDR_AMPERE1A:
		return ARM_SPE_ENCODING_AMPERE;
	case MIDR_HISI_HIP12:
		return ARM_SPE_ENCODING_HISI;
	default:
		return ARM_SPE_ENCODING_UNKNOWN;
	}
}

#endif /* _ARM_SPE_CPU_H */
