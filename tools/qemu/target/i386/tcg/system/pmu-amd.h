/*
 * AMD's PMU: what its parts share
 *
 * SPDX-License-Identifier: GPL-2.0-or-later
 */

#ifndef I386_TCG_PMU_AMD_H
#define I386_TCG_PMU_AMD_H

#include "pmu-internal.h"

/* The places in X86PMU::counter.  IBS counts up to an overflow as well. */
#define AMD_NUM_CORE    6
#define AMD_IBS_FETCH   AMD_NUM_CORE
#define AMD_IBS_OP      (AMD_NUM_CORE + 1)
QEMU_BUILD_BUG_ON(AMD_IBS_OP >= X86_PMU_COUNTERS);

/* The places in X86PMU::reg.  Those of IBS are in the order of their MSRs. */
enum {
    IBS_FETCH_CTL,
    IBS_FETCH_LINEAR,
    IBS_FETCH_PHYSICAL,
    IBS_OP_CTL,
    IBS_OP_RIP,
    IBS_OP_DATA,
    IBS_OP_DATA2,
    IBS_OP_DATA3,
    IBS_DC_LINEAR,
    IBS_DC_PHYSICAL,
    IBS_CONTROL,
    IBS_BRANCH_TARGET,
    IBS_FETCH_EXTENDED,
    AMD_DEBUG_EXTN_CFG,
};

static inline bool amd_has_ibs(X86PMU *pmu)
{
    return pmu->env->features[FEAT_8000_0001_ECX] & CPUID_EXT3_IBS;
}

/* pmu-amd-ibs.c; these need amd_has_ibs(). */
void amd_ibs_reset(X86PMU *pmu);
void amd_ibs_configure(X86PMU *pmu);
bool amd_ibs_sample(X86PMU *pmu, unsigned n);
bool amd_ibs_find_msr(X86PMU *pmu, uint32_t index, X86PMUMsr *msr);

#endif /* I386_TCG_PMU_AMD_H */
