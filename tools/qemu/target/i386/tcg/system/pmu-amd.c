/*
 * AMD's PMU: the core counters of Zen, PerfMonV2 and its LBR
 *
 * SPDX-License-Identifier: GPL-2.0-or-later
 */

#include "qemu/osdep.h"
#include "qemu/module.h"
#include "qapi/error.h"
#include "cpu.h"
#include "pmu-amd.h"

#define NUM_LEGACY  4
#define LBR_DEPTH   16

/* The legacy registers are aliases of the first four pairs. */
#define MSR_K7_EVNTSEL0     0xc0010000
#define MSR_K7_PERFCTR0     0xc0010004
/* Event selects and counters alternate. */
#define MSR_F15H_PERF_CTL0  0xc0010200

#define MSR_DEBUGCTL        0x1d9
#define MSR_MPERF_READ_ONLY 0xc00000e7
#define MSR_APERF_READ_ONLY 0xc00000e8
#define MSR_LBR_SELECT      0xc000010e
#define MSR_DEBUG_EXTN_CFG  0xc000010f
#define MSR_GLOBAL_STATUS   0xc0000300
#define MSR_GLOBAL_CTL      0xc0000301
#define MSR_STATUS_CLEAR    0xc0000302
#define MSR_STATUS_SET      0xc0000303
/* Sources and targets alternate, from the newest on. */
#define MSR_LBR_FROM0       0xc0010300

#define GLOBAL_COUNTERS     MAKE_64BIT_MASK(0, AMD_NUM_CORE)
#define STATUS_LBR_FROZEN   BIT_ULL(58)
#define STATUS_PMC_FROZEN   BIT_ULL(59)
#define STATUS_VALID        (GLOBAL_COUNTERS | STATUS_LBR_FROZEN | \
                             STATUS_PMC_FROZEN)
#define DEBUGCTL_FREEZE_LBR BIT_ULL(11)
#define DEBUGCTL_FREEZE_PMC BIT_ULL(12)
#define DEBUG_EXTN_LBR      BIT_ULL(6)

#define CPUID_APM_EFF_FREQ_RO BIT(10)

#define EVTSEL_EVENT_HIGH   MAKE_64BIT_MASK(32, 4)
#define EVTSEL_GUEST_ONLY   BIT_ULL(40)
#define EVTSEL_HOST_ONLY    BIT_ULL(41)
#define EVTSEL_VALID        (0xffd7ffffULL | EVTSEL_EVENT_HIGH | \
                             EVTSEL_GUEST_ONLY | EVTSEL_HOST_ONLY)

static bool amd_has_perfctr_core(X86PMU *pmu)
{
    return pmu->env->features[FEAT_8000_0001_ECX] & CPUID_EXT3_PERFCORE;
}

/* The LBR comes with it. */
static bool amd_has_perfmon_v2(X86PMU *pmu)
{
    return pmu->env->features[FEAT_8000_0022_EAX] &
           CPUID_8000_0022_EAX_PERFMON_V2;
}

static bool amd_is_zen4_or_later(X86PMU *pmu)
{
    unsigned model = pmu->cpu_model;

    /* Zen 3 and Zen 4 share family 19h. */
    if (pmu->cpu_family == 0x19) {
        return (model >= 0x10 && model <= 0x1f) || model >= 0x60;
    }
    return pmu->cpu_family > 0x19;
}

/* Add @outcomes if the unit mask has one of @bits. */
#define IF_UMASK(bits, outcomes) (umask & (bits) ? (outcomes) : 0)

static uint64_t amd_cache_outcomes(unsigned event, unsigned umask)
{
    const uint64_t l2_hits = CACHE_AT(CACHE_L2);

    switch (event) {
    case 0x029:
        return IF_UMASK(0x01, CACHE_LOADS) | IF_UMASK(0x02, CACHE_STORES);
    case 0x040:
        return CACHE_DATA;
    case 0x045:
        return CACHE_DATA & (IF_UMASK(0x0f, CACHE_TLB_AT(CACHE_TLB_L2)) |
                             IF_UMASK(0xf0, CACHE_WALKS));
    case 0x060:
        return CACHE_L1_MISSES & (IF_UMASK(0x80, CACHE_LOADS) |
                                  IF_UMASK(0x40, CACHE_STORES) |
                                  IF_UMASK(0x10, CACHE_FETCHES));
    case 0x064:
        return IF_UMASK(0x01, CACHE_FETCHES & CACHE_L2_MISSES) |
               IF_UMASK(0x06, CACHE_FETCHES & l2_hits) |
               IF_UMASK(0x08, CACHE_DATA & CACHE_L2_MISSES) |
               IF_UMASK(0xf0, CACHE_DATA & l2_hits);
    case 0x080:
        return CACHE_FETCHES;
    case 0x081:
        return CACHE_FETCHES & CACHE_L1_MISSES;
    case 0x084:
        return CACHE_FETCHES & CACHE_TLB_AT(CACHE_TLB_L2);
    case 0x085:
        return IF_UMASK(0xff, CACHE_FETCHES & CACHE_WALKS);
    default:
        return 0;
    }
}

static X86PMUEvent amd_event(X86PMU *pmu, uint64_t select)
{
    unsigned event = (select & EVTSEL_EVENT_HIGH) >> 24 |
                     (select & EVTSEL_EVENT);
    uint64_t outcomes = amd_cache_outcomes(event, (select & EVTSEL_UMASK) >> 8);

    if (outcomes) {
        return (X86PMUEvent) { X86_PMU_ACCESSES, outcomes };
    }

    switch (event) {
    case 0x076:
        return (X86PMUEvent) { X86_PMU_CYCLES };
    case 0x0c0:
    case 0x0c1:
        return (X86PMUEvent) { X86_PMU_INSNS };
    case 0x0c2:
        return (X86PMUEvent) { X86_PMU_BRANCHES, X86_BR_ALL };
    case 0x0c3:
        return (X86PMUEvent) { X86_PMU_MISSES, X86_BR_ALL };
    case 0x0c4:
        return (X86PMUEvent) { X86_PMU_BRANCHES, X86_BR_TAKEN };
    case 0x0c5:
        return (X86PMUEvent) { X86_PMU_MISSES, X86_BR_TAKEN };
    case 0x0c6:
        return (X86PMUEvent) { X86_PMU_BRANCHES, BIT(X86_BR_FAR) };
    case 0x0c8:
        return (X86PMUEvent) { X86_PMU_BRANCHES, BIT(X86_BR_RET) };
    case 0x0c9:
        return (X86PMUEvent) { X86_PMU_MISSES, BIT(X86_BR_RET) };
    case 0x0ca:
    case 0x1c8:
        return (X86PMUEvent) { X86_PMU_MISSES, X86_BR_INDIRECT };
    case 0x0cc:
        return (X86PMUEvent) { X86_PMU_BRANCHES, X86_BR_INDIRECT };
    case 0x1c7:
        return (X86PMUEvent) { X86_PMU_MISSES, X86_BR_COND };
    case 0x1c9:
        return (X86PMUEvent) { X86_PMU_BRANCHES, X86_BR_ALL & ~X86_BR_COND };
    case 0x0d1:
        return (X86PMUEvent) { X86_PMU_BRANCHES, X86_BR_COND };
    case 0x120:
        /* Unhalted cycles at the P0 frequency, which is that of the TSC. */
        if (amd_is_zen4_or_later(pmu) && (select & BIT(8))) {
            return (X86PMUEvent) { X86_PMU_TSC };
        }
        break;
    }
    return (X86PMUEvent) { X86_PMU_NOTHING };
}

static bool amd_svm_allows(X86PMU *pmu, uint64_t select)
{
    if (!(select & (EVTSEL_GUEST_ONLY | EVTSEL_HOST_ONLY))) {
        return true;
    }
    if (pmu->mode & HF_GUEST_MASK) {
        return select & EVTSEL_GUEST_ONLY;
    }
    return (select & EVTSEL_HOST_ONLY) && (pmu->env->efer & MSR_EFER_SVME);
}

static void amd_configure(X86PMU *pmu)
{
    uint64_t enabled = pmu->global_status & STATUS_PMC_FROZEN ?
                       0 : pmu->global_ctrl;
    bool lbr = pmu->reg[AMD_DEBUG_EXTN_CFG] & DEBUG_EXTN_LBR;

    for (unsigned n = 0; n < AMD_NUM_CORE; n++) {
        uint64_t select = pmu->counter[n].select;

        x86_pmu_program(pmu, n, amd_event(pmu, select), select,
                        (enabled & BIT(n)) && amd_svm_allows(pmu, select),
                        false);
    }
    if (amd_has_ibs(pmu)) {
        amd_ibs_configure(pmu);
    }

    if (lbr) {
        x86_pmu_watch_branches(pmu);
    }
    if ((pmu->mode & HF_SMM_MASK) || (pmu->global_status & STATUS_LBR_FROZEN)) {
        lbr = false;
    }
    x86_lbr_configure(&pmu->lbr, lbr, pmu->user);
}

static void amd_overflow(X86PMU *pmu, unsigned counters, bool pmi)
{
    pmu->global_status |= counters & GLOBAL_COUNTERS;
    if (pmi && (pmu->debugctl & DEBUGCTL_FREEZE_LBR)) {
        pmu->global_status |= STATUS_LBR_FROZEN;
    }
    if (pmi && (pmu->debugctl & DEBUGCTL_FREEZE_PMC)) {
        pmu->global_status |= STATUS_PMC_FROZEN;
    }
}

static void amd_reset(X86PMU *pmu)
{
    pmu->global_ctrl = GLOBAL_COUNTERS;
    pmu->lbr.format = X86_LBR_AMD;
    pmu->lbr.depth = LBR_DEPTH;
    amd_ibs_reset(pmu);
}

static void write_status_clear(X86PMU *pmu, uint64_t *reg, uint64_t val)
{
    pmu->global_status &= ~val;
}

static void write_status_set(X86PMU *pmu, uint64_t *reg, uint64_t val)
{
    pmu->global_status |= val & STATUS_VALID;
}

static bool amd_find_v2_msr(X86PMU *pmu, uint32_t index, X86PMUMsr *msr)
{
    X86LBR *lbr = &pmu->lbr;

    switch (index) {
    case MSR_GLOBAL_STATUS:
        msr->reg = &pmu->global_status;
        msr->read_only = true;
        return true;
    case MSR_GLOBAL_CTL:
        msr->reg = &pmu->global_ctrl;
        msr->ignored = ~GLOBAL_COUNTERS;
        return true;
    case MSR_STATUS_CLEAR:
        msr->write = write_status_clear;
        return true;
    case MSR_STATUS_SET:
        msr->write = write_status_set;
        return true;
    case MSR_DEBUGCTL:
        msr->reg = &pmu->debugctl;
        return true;
    case MSR_DEBUG_EXTN_CFG:
        msr->reg = &pmu->reg[AMD_DEBUG_EXTN_CFG];
        return true;
    case MSR_LBR_SELECT:
        msr->reg = &lbr->select;
        msr->ignored = ~(LBR_SELECT_CALL_STACK - 1);
        return true;
    case MSR_LBR_FROM0 ... MSR_LBR_FROM0 + 2 * LBR_DEPTH - 1:
        msr->reg = (index % 2 ? lbr->to : lbr->from) +
                   x86_lbr_slot(lbr, (index - MSR_LBR_FROM0) / 2);
        return true;
    default:
        return false;
    }
}

static bool amd_find_msr(X86PMU *pmu, uint32_t index, X86PMUMsr *msr)
{
    bool is_counter;
    unsigned n;

    switch (index) {
    case MSR_K7_EVNTSEL0 ... MSR_K7_PERFCTR0 + NUM_LEGACY - 1:
        n = index % NUM_LEGACY;
        is_counter = index >= MSR_K7_PERFCTR0;
        break;
    case MSR_F15H_PERF_CTL0 ... MSR_F15H_PERF_CTL0 + 2 * AMD_NUM_CORE - 1:
        n = (index - MSR_F15H_PERF_CTL0) / 2;
        is_counter = index % 2;
        msr->absent = !amd_has_perfctr_core(pmu);
        break;
    case MSR_MPERF_READ_ONLY:
    case MSR_APERF_READ_ONLY:
        msr->reg = index == MSR_MPERF_READ_ONLY ? &pmu->mperf : &pmu->aperf;
        msr->read_only = true;
        return true;
    default:
        return (amd_has_perfmon_v2(pmu) && amd_find_v2_msr(pmu, index, msr)) ||
               (amd_has_ibs(pmu) && amd_ibs_find_msr(pmu, index, msr));
    }

    /* Unlike Intel's, these registers do not fault on reserved bits. */
    msr->reg = is_counter ? &pmu->counter[n].value : &pmu->counter[n].select;
    msr->ignored = is_counter ? ~X86_PMU_COUNT_MASK : ~EVTSEL_VALID;
    return true;
}

static void amd_find_pmc(X86PMU *pmu, uint32_t index, X86PMUMsr *msr)
{
    if (index < (amd_has_perfctr_core(pmu) ? AMD_NUM_CORE : NUM_LEGACY)) {
        msr->reg = &pmu->counter[index].value;
    } else {
        msr->absent = true;
    }
}

static void amd_cpuid(X86PMU *pmu, uint32_t leaf, uint32_t subleaf,
                      X86CPUIDRegs r)
{
    if (leaf == 0x80000007) {
        *r.edx |= CPUID_APM_EFF_FREQ_RO;
    } else if (leaf == 0x8000001b && amd_has_ibs(pmu)) {
        /* All up to Zen 4's extensions, but for IBS_OP_DATA4. */
        *r.eax = 0xbff;
    } else if (leaf == 0x80000022 && amd_has_perfmon_v2(pmu)) {
        /* The global registers, the LBR and freezing. */
        *r.eax = 7;
        *r.ebx = LBR_DEPTH << 4 | AMD_NUM_CORE;
    }
}

static bool amd_realize(X86PMU *pmu, Error **errp)
{
    if ((amd_has_ibs(pmu) || amd_has_perfmon_v2(pmu)) &&
        !amd_is_zen4_or_later(pmu)) {
        error_setg(errp, "ibs and perfmon-v2 need Zen 4 or later under TCG");
        return false;
    }
    if (amd_has_ibs(pmu) &&
        !(pmu->env->features[FEAT_8000_0001_ECX] & CPUID_EXT3_EXTAPIC)) {
        error_setg(errp, "ibs needs extapic");
        return false;
    }
    return true;
}

static bool amd_matches(unsigned family, unsigned model, CPUX86State *env)
{
    return IS_AMD_CPU(env) && family >= 0x17;
}

static const X86PMUModel amd_model = {
    .id = CPUID_VENDOR_AMD_1,
    .matches = amd_matches,
    .features = {
        [FEAT_8000_0001_ECX] = CPUID_EXT3_PERFCORE,
    },
    .optional_features = {
        [FEAT_8000_0001_ECX] = CPUID_EXT3_EXTAPIC | CPUID_EXT3_IBS,
        [FEAT_8000_0007_EDX] = CPUID_APM_INVTSC,
        [FEAT_8000_0022_EAX] = CPUID_8000_0022_EAX_PERFMON_V2,
    },
    .find_msr = amd_find_msr,
    .find_pmc = amd_find_pmc,
    .configure = amd_configure,
    .realize = amd_realize,
    .cpuid = amd_cpuid,
    .reset = amd_reset,
    .overflow = amd_overflow,
    .sample = amd_ibs_sample,
};

static void amd_pmu_register(void)
{
    x86_pmu_register_model(&amd_model);
}

type_init(amd_pmu_register)
