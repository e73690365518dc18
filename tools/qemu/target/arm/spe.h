/*
 * Arm Statistical Profiling Extension: what the rest of the CPU calls
 *
 * SPDX-License-Identifier: GPL-2.0-or-later
 */

#ifndef TARGET_ARM_SPE_H
#define TARGET_ARM_SPE_H

#include "cpu.h"

#define MDCR_EL2_E2PB_EL1       (3ULL << 12)
#define MDCR_EL3_NSPB_NS        (3ULL << 12)
#define MDCR_EL3_ENPMSN         (1ULL << 36)

/* The sources of the PMU's SAMPLE_* events */
typedef enum ARMSPECount {
    ARM_SPE_COUNT_POP,
    ARM_SPE_COUNT_FEED,
    ARM_SPE_COUNT_FILTRATE,
    ARM_SPE_NUM_COUNTS,
} ARMSPECount;

#if defined(CONFIG_TCG) && defined(TARGET_AARCH64) && !defined(CONFIG_USER_ONLY)

extern const VMStateDescription vmstate_arm_spe;

void arm_spe_add_properties(ARMCPU *cpu);

/* Set ID_AA64DFR0_EL1.PMSVer and, if it is not zero, add the registers. */
void arm_spe_realize(ARMCPU *cpu);
void arm_spe_reset(ARMCPU *cpu);
/* Lose the registers, as a core does whose power is cut. */
void arm_spe_power_down(ARMCPU *cpu);

/* Is profiling enabled at @el, which must be the current Exception level? */
bool arm_spe_enabled(CPUARMState *env, int el);

/*
 * Filter and write the record of the sample in flight, if there is one.
 * This reads the clock and may raise the interrupt, so the CPU must be
 * between two translation blocks or in an I/O instruction.
 */
void arm_spe_complete(CPUARMState *env);

uint64_t arm_spe_count(CPUARMState *env, ARMSPECount which);

#else

static inline void arm_spe_add_properties(ARMCPU *cpu)
{
}

static inline void arm_spe_realize(ARMCPU *cpu)
{
}

static inline void arm_spe_reset(ARMCPU *cpu)
{
}

static inline void arm_spe_power_down(ARMCPU *cpu)
{
}

static inline bool arm_spe_enabled(CPUARMState *env, int el)
{
    return false;
}

static inline void arm_spe_complete(CPUARMState *env)
{
}

static inline uint64_t arm_spe_count(CPUARMState *env, ARMSPECount which)
{
    return 0;
}

#endif

#endif /* TARGET_ARM_SPE_H */
