/*
 * x86 performance monitoring under TCG: RDMSR, WRMSR and RDPMC
 *
 * SPDX-License-Identifier: GPL-2.0-or-later
 */

#include "qemu/osdep.h"
#include "cpu.h"
#include "tcg/helper-tcg.h"
#include "pmu-internal.h"

#define MSR_IA32_MPERF 0xe7
#define MSR_IA32_APERF 0xe8

static bool pmu_find_msr(X86PMU *pmu, uint32_t index, X86PMUMsr *msr)
{
    switch (index) {
    case MSR_IA32_MPERF:
        msr->reg = &pmu->mperf;
        return true;
    case MSR_IA32_APERF:
        msr->reg = &pmu->aperf;
        return true;
    default:
        return pmu->model->find_msr(pmu, index, msr);
    }
}

static uint64_t pmu_read(X86PMU *pmu, const X86PMUMsr *msr, uintptr_t ra)
{
    if (msr->absent) {
        raise_exception_ra(pmu->env, EXCP0D_GPF, ra);
    }

    x86_pmu_sync(pmu, true);
    x86_pmu_update(pmu);
    return msr->read ? msr->read(pmu) : msr->reg ? *msr->reg : 0;
}

bool x86_pmu_rdmsr(CPUX86State *env, uint32_t index, uint64_t *val,
                   uintptr_t ra)
{
    X86PMU *pmu = env->pmu;
    X86PMUMsr msr = { };

    if (!pmu_find_msr(pmu, index, &msr)) {
        return false;
    }
    *val = pmu_read(pmu, &msr, ra);
    return true;
}

bool x86_pmu_wrmsr(CPUX86State *env, uint32_t index, uint64_t val,
                   uintptr_t ra)
{
    int address_bits = env->features[FEAT_7_0_ECX] & CPUID_7_0_ECX_LA57 ?
                       57 : 48;
    X86PMU *pmu = env->pmu;
    X86PMUMsr msr = { };

    if (!pmu_find_msr(pmu, index, &msr)) {
        return false;
    }
    if (msr.absent || msr.read_only || (val & msr.reserved) ||
        (msr.address && val != sextract64(val, 0, address_bits)) ||
        (msr.accepts && !msr.accepts(val))) {
        raise_exception_ra(env, EXCP0D_GPF, ra);
    }

    /* A WRMSR is counted if it stops a counter, but not if it starts one. */
    x86_pmu_sync(pmu, true);
    val &= ~msr.ignored;
    if (msr.counter) {
        msr.counter->armed = false;
    }
    if (msr.write) {
        msr.write(pmu, msr.reg, val);
    } else {
        *msr.reg = val;
    }
    x86_pmu_update(pmu);
    return true;
}

uint64_t x86_pmu_rdpmc(CPUX86State *env, uint32_t index, uintptr_t ra)
{
    X86PMUMsr msr = { };

    env->pmu->model->find_pmc(env->pmu, index, &msr);
    return pmu_read(env->pmu, &msr, ra);
}
