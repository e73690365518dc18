/*
 * Intel's PMUs: the registers of Skylake's LBR, and of the architectural one
 *
 * SPDX-License-Identifier: GPL-2.0-or-later
 */

#include "qemu/osdep.h"
#include "cpu.h"
#include "pmu-intel.h"

#define MSR_CORE2_LBR_FROM      0x40
#define MSR_CORE2_LBR_TO        0x60
#define MSR_LBR_SELECT          0x1c8
#define MSR_LBR_TOS             0x1c9
#define MSR_LER_FROM_LIP        0x1dd
#define MSR_LER_TO_LIP          0x1de
#define MSR_LBR_FROM            0x680
#define MSR_LBR_TO              0x6c0
#define MSR_LBR_INFO            0xdc0

#define LBR_CTL_EN              BIT_ULL(0)
#define LBR_CTL_OS              BIT_ULL(1)
#define LBR_CTL_USR             BIT_ULL(2)
#define LBR_CTL_CALL_STACK      BIT_ULL(3)
#define LBR_CTL_KIND_SHIFT      16
#define LBR_CTL_VALID           (MAKE_64BIT_MASK(0, 4) | \
                                 MAKE_64BIT_MASK(LBR_CTL_KIND_SHIFT, 7))

#define ARCH_LBR_INFO_VALID     (LBR_INFO_VALID | MAKE_64BIT_MASK(56, 5))
#define ARCH_LBR_DEPTH_STEP     8

/* With lbr-repeat, one freeze in this many repeats the newest record. */
#define REPEAT_EVERY            4

static bool intel_has_lbr(X86PMU *pmu)
{
    return pmu->env->features[FEAT_PERF_CAPABILITIES] & PERF_CAP_LBR_FMT;
}

/* IA32_LBR_CTL selects what MSR_LBR_SELECT would suppress. */
static uint64_t arch_lbr_select(uint64_t ctl)
{
    static const X86BranchKind kinds[] = {
        X86_BR_JCC, X86_BR_JMP, X86_BR_JMP_IND, X86_BR_CALL, X86_BR_CALL_IND,
        X86_BR_RET, X86_BR_FAR,
    };
    uint64_t select = (ctl & LBR_CTL_OS ? 0 : LBR_SELECT_CPL_EQ_0) |
                      (ctl & LBR_CTL_USR ? 0 : LBR_SELECT_CPL_NEQ_0) |
                      (ctl & LBR_CTL_CALL_STACK ? LBR_SELECT_CALL_STACK : 0);

    for (unsigned i = 0; i < ARRAY_SIZE(kinds); i++) {
        if (!(ctl & BIT(LBR_CTL_KIND_SHIFT + i))) {
            select |= BIT(LBR_SELECT_KIND_SHIFT + kinds[i]);
        }
    }
    return select;
}

void intel_lbr_configure(X86PMU *pmu)
{
    bool on = (pmu->debugctl & DEBUGCTL_LBR) && intel_has_lbr(pmu);

    if (intel_is_v5(pmu)) {
        on = pmu->reg[INTEL_LBR_CTL] & LBR_CTL_EN;
        pmu->lbr.format = X86_LBR_ARCH;
        pmu->lbr.select = arch_lbr_select(pmu->reg[INTEL_LBR_CTL]);
    }
    if (on) {
        x86_pmu_watch_branches(pmu);
    }
    if ((pmu->mode & HF_SMM_MASK) || (pmu->global_status & STATUS_LBR_FRZ)) {
        on = false;
    }
    x86_lbr_configure(&pmu->lbr, on, pmu->user);
}

void intel_lbr_freeze(X86PMU *pmu)
{
    if (env_archcpu(pmu->env)->lbr_repeat && pmu->lbr.recording &&
        pmu->lbr.timed && ++pmu->reg[INTEL_LBR_FREEZES] % REPEAT_EVERY == 0) {
        x86_lbr_repeat(&pmu->lbr);
    }
    pmu->global_status |= STATUS_LBR_FRZ;
}

void intel_lbr_stop(X86PMU *pmu)
{
    pmu->debugctl &= ~DEBUGCTL_LBR;
    pmu->reg[INTEL_LBR_CTL] &= ~LBR_CTL_EN;
}

static bool skylake_find_msr(X86LBR *lbr, uint32_t index, X86PMUMsr *msr)
{
    switch (index) {
    case MSR_LBR_SELECT:
        msr->reg = &lbr->select;
        msr->reserved = ~LBR_SELECT_VALID;
        return true;
    case MSR_LBR_TOS:
        msr->reg = &lbr->tos;
        msr->reserved = ~(X86_LBR_DEPTH - 1ULL);
        return true;
    case MSR_LBR_FROM ... MSR_LBR_FROM + X86_LBR_DEPTH - 1:
        msr->reg = &lbr->from[index - MSR_LBR_FROM];
        msr->address = true;
        return true;
    case MSR_LBR_TO ... MSR_LBR_TO + X86_LBR_DEPTH - 1:
        msr->reg = &lbr->to[index - MSR_LBR_TO];
        msr->address = true;
        return true;
    case MSR_LBR_INFO ... MSR_LBR_INFO + X86_LBR_DEPTH - 1:
        msr->reg = &lbr->info[index - MSR_LBR_INFO];
        msr->reserved = ~LBR_INFO_VALID;
        return true;
    default:
        return false;
    }
}

static bool is_arch_depth(uint64_t depth)
{
    return depth && depth <= X86_LBR_DEPTH && !(depth % ARCH_LBR_DEPTH_STEP);
}

static void write_arch_depth(X86PMU *pmu, uint64_t *reg, uint64_t val)
{
    *reg = val;
    for (unsigned i = 0; i < X86_LBR_DEPTH; i++) {
        x86_lbr_clear(&pmu->lbr, i);
    }
}

static bool arch_find_msr(X86PMU *pmu, uint32_t index, X86PMUMsr *msr)
{
    X86LBR *lbr = &pmu->lbr;
    unsigned age = index % X86_LBR_DEPTH;
    unsigned slot = x86_lbr_slot(lbr, age);

    switch (index) {
    case MSR_ARCH_LBR_CTL:
        msr->reg = &pmu->reg[INTEL_LBR_CTL];
        msr->reserved = ~LBR_CTL_VALID;
        return true;
    case MSR_ARCH_LBR_DEPTH:
        msr->reg = &lbr->depth;
        msr->accepts = is_arch_depth;
        msr->write = write_arch_depth;
        return true;
    case MSR_ARCH_LBR_FROM_0 ... MSR_ARCH_LBR_FROM_0 + X86_LBR_DEPTH - 1:
        msr->reg = &lbr->from[slot];
        msr->address = true;
        break;
    case MSR_ARCH_LBR_TO_0 ... MSR_ARCH_LBR_TO_0 + X86_LBR_DEPTH - 1:
        msr->reg = &lbr->to[slot];
        msr->address = true;
        break;
    case MSR_ARCH_LBR_INFO_0 ... MSR_ARCH_LBR_INFO_0 + X86_LBR_DEPTH - 1:
        msr->reg = &lbr->info[slot];
        msr->reserved = ~ARCH_LBR_INFO_VALID;
        break;
    default:
        return false;
    }
    msr->ignored = age < lbr->depth ? 0 : UINT64_MAX;
    return true;
}

bool intel_lbr_find_msr(X86PMU *pmu, uint32_t index, X86PMUMsr *msr)
{
    bool present = intel_has_lbr(pmu);

    switch (index) {
    case MSR_LER_FROM_LIP:
        msr->reg = &pmu->lbr.ler_from;
        msr->address = true;
        break;
    case MSR_LER_TO_LIP:
        msr->reg = &pmu->lbr.ler_to;
        msr->address = true;
        break;
    case MSR_CORE2_LBR_FROM ... MSR_CORE2_LBR_FROM + 7:
    case MSR_CORE2_LBR_TO ... MSR_CORE2_LBR_TO + 7:
        /* Software finds the stack by probing for #GP. */
        present = false;
        break;
    default:
        if (skylake_find_msr(&pmu->lbr, index, msr)) {
            present &= !intel_is_v5(pmu);
        } else if (!intel_is_v5(pmu) || !arch_find_msr(pmu, index, msr)) {
            return false;
        }
        break;
    }
    msr->absent = !present;
    return true;
}
