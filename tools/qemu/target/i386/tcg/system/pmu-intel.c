/*
 * The Skylake PMU: architectural performance monitoring version 4, and the LBR
 *
 * SPDX-License-Identifier: GPL-2.0-or-later
 */

#include "qemu/osdep.h"
#include "qemu/module.h"
#include "qapi/error.h"
#include "cpu.h"
#include "system/cpu-timers.h"
#include "pmu-internal.h"

#define NUM_GP      4
#define NUM_FIXED   3
/* The most general counters that a Skylake core has, with one thread. */
#define MAX_GP      8
QEMU_BUILD_BUG_ON(NUM_GP + NUM_FIXED > X86_PMU_COUNTERS);

#define MSR_CORE2_LBR_FROM              0x40
#define MSR_CORE2_LBR_TO                0x60
#define MSR_LBR_SELECT                  0x1c8
#define MSR_LBR_TOS                     0x1c9
#define MSR_IA32_DEBUGCTL               0x1d9
#define MSR_LER_FROM_LIP                0x1dd
#define MSR_LER_TO_LIP                  0x1de
#define MSR_CORE_PERF_GLOBAL_STATUS_SET 0x391
#define MSR_CORE_PERF_GLOBAL_INUSE      0x392
#define MSR_IA32_A_PMC0                 0x4c1
#define MSR_LBR_FROM                    0x680
#define MSR_LBR_TO                      0x6c0
#define MSR_LBR_INFO                    0xdc0

#define PERF_CAP_LBR_FMT_INFO   5
#define PERF_CAP_FW_WRITE       BIT_ULL(13)

#define MISC_ENABLE_PERFMON     BIT_ULL(7)
#define MISC_ENABLE_NO_BTS      BIT_ULL(11)
#define MISC_ENABLE_NO_PEBS     BIT_ULL(12)

#define DEBUGCTL_LBR            BIT_ULL(0)
#define DEBUGCTL_BTF            BIT_ULL(1)
#define DEBUGCTL_FREEZE_LBR     BIT_ULL(11)
#define DEBUGCTL_FREEZE_PERFMON BIT_ULL(12)
#define DEBUGCTL_VALID          (DEBUGCTL_LBR | DEBUGCTL_BTF | \
                                 MAKE_64BIT_MASK(6, 8))

/* Each fixed counter has four bits of IA32_FIXED_CTR_CTRL. */
#define FIXED_CTRL_OS           BIT(0)
#define FIXED_CTRL_USR          BIT(1)
#define FIXED_CTRL_PMI          BIT(3)

#define GLOBAL_FIXED_SHIFT      32
#define GLOBAL_GP               MAKE_64BIT_MASK(0, NUM_GP)
#define GLOBAL_COUNTERS         (GLOBAL_GP | \
                                 MAKE_64BIT_MASK(GLOBAL_FIXED_SHIFT, NUM_FIXED))
#define STATUS_LBR_FRZ          BIT_ULL(58)
#define STATUS_CTR_FRZ          BIT_ULL(59)
#define STATUS_OVF_UNCORE       BIT_ULL(61)
#define STATUS_OVF_BUFFER       BIT_ULL(62)
#define STATUS_COND_CHANGED     BIT_ULL(63)
#define STATUS_SETTABLE         (GLOBAL_COUNTERS | STATUS_LBR_FRZ | \
                                 STATUS_CTR_FRZ | STATUS_OVF_UNCORE | \
                                 STATUS_OVF_BUFFER)
#define INUSE_PMI               BIT_ULL(63)

#define RDPMC_FIXED             BIT(30)

/* CPUID.0AH:EBX has a bit for each architectural event that is absent. */
#define ARCH_EVENTS             7
#define ARCH_EVENT_LLC_REFS     BIT(3)
#define ARCH_EVENT_LLC_MISSES   BIT(4)

static const X86PMUSource fixed_sources[NUM_FIXED] = {
    X86_PMU_INSNS, X86_PMU_CYCLES, X86_PMU_TSC,
};

/* The unit mask of BR_INST_RETIRED and BR_MISP_RETIRED. */
static uint8_t intel_branch_kinds(unsigned umask)
{
    static const uint8_t kinds[8] = {
        [0] = X86_BR_COND,
        [1] = X86_BR_CALLS,
        [2] = X86_BR_ALL,
        [3] = BIT(X86_BR_RET),
        [4] = BIT(X86_BR_NOT_TAKEN),
        [5] = X86_BR_TAKEN & ~BIT(X86_BR_FAR),
        [6] = BIT(X86_BR_FAR),
    };
    uint8_t selected = umask ? 0 : X86_BR_ALL;

    for (; umask; umask &= umask - 1) {
        selected |= kinds[ctz32(umask)];
    }
    return selected;
}

static X86PMUEvent intel_event(uint64_t select)
{
    unsigned umask = (select & EVTSEL_UMASK) >> 8;

    switch (select & EVTSEL_EVENT) {
    case 0x3c:
        if (umask <= 1) {
            return (X86PMUEvent) { umask ? X86_PMU_CRYSTAL : X86_PMU_CYCLES };
        }
        break;
    case 0xc0:
        if (umask <= 1) {
            return (X86PMUEvent) { X86_PMU_INSNS };
        }
        break;
    case 0xc4:
        return (X86PMUEvent) { X86_PMU_BRANCHES, intel_branch_kinds(umask) };
    case 0xc5:
        return (X86PMUEvent) { X86_PMU_MISSES, intel_branch_kinds(umask) };
    }
    return (X86PMUEvent) { X86_PMU_NOTHING };
}

/* From a bitmap of pmu->counter[] to the layout of the global registers. */
static uint64_t intel_global_bits(uint64_t counters)
{
    return (counters & GLOBAL_GP) | counters >> NUM_GP << GLOBAL_FIXED_SHIFT;
}

/* The controls of counter @n, as those of a general counter would be. */
static uint64_t intel_select(X86PMU *pmu, unsigned n)
{
    unsigned ctrl;

    if (n < NUM_GP) {
        return pmu->counter[n].select;
    }
    ctrl = pmu->fixed_ctrl >> (n - NUM_GP) * 4;
    return (ctrl & FIXED_CTRL_OS ? EVTSEL_EN | EVTSEL_OS : 0) |
           (ctrl & FIXED_CTRL_USR ? EVTSEL_EN | EVTSEL_USR : 0) |
           (ctrl & FIXED_CTRL_PMI ? EVTSEL_INT : 0);
}

static bool intel_has_lbr(X86PMU *pmu)
{
    return pmu->env->features[FEAT_PERF_CAPABILITIES] & PERF_CAP_LBR_FMT;
}

static void intel_configure(X86PMU *pmu)
{
    uint64_t enabled = pmu->global_status & STATUS_CTR_FRZ ?
                       0 : pmu->global_ctrl;
    bool lbr = (pmu->debugctl & DEBUGCTL_LBR) && intel_has_lbr(pmu);

    for (unsigned n = 0; n < NUM_GP + NUM_FIXED; n++) {
        uint64_t select = intel_select(pmu, n);
        X86PMUEvent event = n < NUM_GP ? intel_event(select) :
                            (X86PMUEvent) { fixed_sources[n - NUM_GP] };

        x86_pmu_program(pmu, n, event, select,
                        enabled & intel_global_bits(BIT(n)));
    }

    if (lbr) {
        pmu->in_use = true;
        pmu->hflags |= HF_PMU_INSN_MASK | HF_PMU_BRANCH_MASK;
    }
    if ((pmu->mode & HF_SMM_MASK) || (pmu->global_status & STATUS_LBR_FRZ)) {
        lbr = false;
    }
    x86_lbr_configure(&pmu->lbr, lbr, pmu->user);
}

static void intel_overflow(X86PMU *pmu, unsigned counters, bool pmi)
{
    pmu->global_status |= intel_global_bits(counters);
    if (pmi && (pmu->debugctl & DEBUGCTL_FREEZE_LBR)) {
        pmu->global_status |= STATUS_LBR_FRZ;
    }
    if (pmi && (pmu->debugctl & DEBUGCTL_FREEZE_PERFMON)) {
        pmu->global_status |= STATUS_CTR_FRZ;
    }
}

static void intel_debug_exception(X86PMU *pmu)
{
    pmu->debugctl &= ~(DEBUGCTL_LBR | DEBUGCTL_BTF);
}

static void intel_reset(X86PMU *pmu)
{
    pmu->global_ctrl = GLOBAL_GP;
}

static void write_sign_extended(X86PMU *pmu, uint64_t *reg, uint64_t val)
{
    *reg = sextract64(val, 0, 32) & X86_PMU_COUNT_MASK;
}

static void write_status_reset(X86PMU *pmu, uint64_t *reg, uint64_t val)
{
    pmu->global_status &= ~val;
    if (!(pmu->global_status & GLOBAL_COUNTERS)) {
        pmu->pmi_hold = 0;
    }
}

static void write_status_set(X86PMU *pmu, uint64_t *reg, uint64_t val)
{
    pmu->global_status |= val;
}

static uint64_t read_inuse(X86PMU *pmu)
{
    uint64_t inuse = 0;

    for (unsigned n = 0; n < NUM_GP + NUM_FIXED; n++) {
        uint64_t select = intel_select(pmu, n);

        if (select & (n < NUM_GP ? EVTSEL_EVENT : EVTSEL_EN)) {
            inuse |= intel_global_bits(BIT(n));
        }
        if (select & EVTSEL_INT) {
            inuse |= INUSE_PMI;
        }
    }
    return inuse;
}

static uint64_t read_misc_enable(X86PMU *pmu)
{
    return pmu->env->msr_ia32_misc_enable | MISC_ENABLE_PERFMON |
           MISC_ENABLE_NO_BTS | MISC_ENABLE_NO_PEBS;
}

static bool intel_find_lbr_msr(X86PMU *pmu, uint32_t index, X86PMUMsr *msr)
{
    X86LBR *lbr = &pmu->lbr;

    switch (index) {
    case MSR_LBR_SELECT:
        msr->reg = &lbr->select;
        msr->reserved = ~LBR_SELECT_VALID;
        break;
    case MSR_LBR_TOS:
        msr->reg = &lbr->tos;
        msr->reserved = ~(X86_LBR_DEPTH - 1ULL);
        break;
    case MSR_LBR_FROM ... MSR_LBR_FROM + X86_LBR_DEPTH - 1:
        msr->reg = &lbr->from[index - MSR_LBR_FROM];
        msr->address = true;
        break;
    case MSR_LBR_TO ... MSR_LBR_TO + X86_LBR_DEPTH - 1:
        msr->reg = &lbr->to[index - MSR_LBR_TO];
        msr->address = true;
        break;
    case MSR_LBR_INFO ... MSR_LBR_INFO + X86_LBR_DEPTH - 1:
        msr->reg = &lbr->info[index - MSR_LBR_INFO];
        msr->reserved = ~LBR_INFO_VALID;
        break;
    case MSR_LER_FROM_LIP:
        msr->reg = &lbr->ler_from;
        msr->address = true;
        break;
    case MSR_LER_TO_LIP:
        msr->reg = &lbr->ler_to;
        msr->address = true;
        break;
    case MSR_CORE2_LBR_FROM ... MSR_CORE2_LBR_FROM + 7:
    case MSR_CORE2_LBR_TO ... MSR_CORE2_LBR_TO + 7:
        /* Software finds the stack by probing for #GP. */
        msr->absent = true;
        return true;
    default:
        return false;
    }
    msr->absent = !intel_has_lbr(pmu);
    return true;
}

static bool intel_find_msr(X86PMU *pmu, uint32_t index, X86PMUMsr *msr)
{
    CPUX86State *env = pmu->env;
    X86PMUCounter *fixed = &pmu->counter[NUM_GP];

    switch (index) {
    case MSR_P6_PERFCTR0 ... MSR_P6_PERFCTR0 + NUM_GP - 1:
        msr->reg = &pmu->counter[index - MSR_P6_PERFCTR0].value;
        msr->write = write_sign_extended;
        break;
    case MSR_IA32_A_PMC0 ... MSR_IA32_A_PMC0 + NUM_GP - 1:
        msr->reg = &pmu->counter[index - MSR_IA32_A_PMC0].value;
        msr->reserved = ~X86_PMU_COUNT_MASK;
        msr->absent = !(env->features[FEAT_PERF_CAPABILITIES] &
                        PERF_CAP_FW_WRITE);
        break;
    case MSR_P6_EVNTSEL0 ... MSR_P6_EVNTSEL0 + NUM_GP - 1:
        /* Bits 32 and 33 come with TSX, which TCG lacks. */
        msr->reg = &pmu->counter[index - MSR_P6_EVNTSEL0].select;
        msr->reserved = MAKE_64BIT_MASK(32, 32);
        break;
    case MSR_CORE_PERF_FIXED_CTR0 ... MSR_CORE_PERF_FIXED_CTR2:
        msr->reg = &fixed[index - MSR_CORE_PERF_FIXED_CTR0].value;
        msr->reserved = ~X86_PMU_COUNT_MASK;
        break;
    case MSR_P6_PERFCTR0 + NUM_GP ... MSR_P6_PERFCTR0 + MAX_GP - 1:
    case MSR_IA32_A_PMC0 + NUM_GP ... MSR_IA32_A_PMC0 + MAX_GP - 1:
    case MSR_P6_EVNTSEL0 + NUM_GP ... MSR_P6_EVNTSEL0 + MAX_GP - 1:
    case MSR_CORE_PERF_FIXED_CTR0 + NUM_FIXED:
        msr->absent = true;
        break;
    case MSR_CORE_PERF_FIXED_CTR_CTRL:
        msr->reg = &pmu->fixed_ctrl;
        msr->reserved = ~MAKE_64BIT_MASK(0, NUM_FIXED * 4);
        break;
    case MSR_CORE_PERF_GLOBAL_STATUS:
        msr->reg = &pmu->global_status;
        msr->read_only = true;
        break;
    case MSR_CORE_PERF_GLOBAL_CTRL:
        msr->reg = &pmu->global_ctrl;
        msr->reserved = ~GLOBAL_COUNTERS;
        break;
    case MSR_CORE_PERF_GLOBAL_OVF_CTRL:
        msr->write = write_status_reset;
        msr->reserved = ~(STATUS_SETTABLE | STATUS_COND_CHANGED);
        break;
    case MSR_CORE_PERF_GLOBAL_STATUS_SET:
        msr->write = write_status_set;
        msr->reserved = ~STATUS_SETTABLE;
        break;
    case MSR_CORE_PERF_GLOBAL_INUSE:
        msr->read = read_inuse;
        msr->read_only = true;
        break;
    case MSR_IA32_PERF_CAPABILITIES:
        msr->reg = &env->features[FEAT_PERF_CAPABILITIES];
        msr->read_only = true;
        msr->absent = !(env->features[FEAT_1_ECX] & CPUID_EXT_PDCM);
        break;
    case MSR_IA32_MISC_ENABLE:
        msr->reg = &env->msr_ia32_misc_enable;
        msr->read = read_misc_enable;
        break;
    case MSR_IA32_DEBUGCTL:
        msr->reg = &pmu->debugctl;
        msr->reserved = ~DEBUGCTL_VALID;
        break;
    default:
        return intel_find_lbr_msr(pmu, index, msr);
    }
    return true;
}

static X86PMUCounter *intel_find_pmc(X86PMU *pmu, uint32_t index)
{
    switch (index) {
    case 0 ... NUM_GP - 1:
        return &pmu->counter[index];
    case RDPMC_FIXED ... RDPMC_FIXED + NUM_FIXED - 1:
        return &pmu->counter[NUM_GP + index - RDPMC_FIXED];
    default:
        return NULL;
    }
}

static void intel_cpuid(uint32_t leaf, uint32_t *eax, uint32_t *ebx,
                        uint32_t *ecx, uint32_t *edx)
{
    switch (leaf) {
    case 0xa:
        *eax = ARCH_EVENTS << 24 | X86_PMU_WIDTH << 16 | NUM_GP << 8 | 4;
        *ebx = ARCH_EVENT_LLC_REFS | ARCH_EVENT_LLC_MISSES;
        *edx = X86_PMU_WIDTH << 5 | NUM_FIXED;
        break;
    case 0x15:
        /* The crystal drives the APIC timer, which counts nanoseconds. */
        if (icount_enabled()) {
            *eax = *ebx = 1;
            *ecx = NANOSECONDS_PER_SECOND;
        }
        break;
    case 0x16:
        /* The base frequency in MHz, which is that of the TSC. */
        if (icount_enabled()) {
            *eax = 1000;
        }
        break;
    }
}

static bool intel_check_features(CPUX86State *env, Error **errp)
{
    uint64_t format = env_archcpu(env)->lbr_fmt;

    if (format != ~PERF_CAP_LBR_FMT && format != PERF_CAP_LBR_FMT_INFO &&
        format != 0) {
        error_setg(errp, "lbr-fmt must be %d under TCG, or 0 for no LBR",
                   PERF_CAP_LBR_FMT_INFO);
        return false;
    }
    return true;
}

static bool intel_matches(unsigned family, unsigned model, CPUX86State *env)
{
    /* Skylake mobile, server and desktop; Kaby Lake and Comet Lake. */
    static const uint8_t models[] = {
        0x4e, 0x55, 0x5e, 0x8e, 0x9e, 0xa5, 0xa6,
    };

    return IS_INTEL_CPU(env) && family == 6 &&
           memchr(models, model, sizeof(models));
}

static const X86PMUModel intel_model = {
    .id = CPUID_VENDOR_INTEL_1,
    .matches = intel_matches,
    .features = {
        [FEAT_1_ECX] = CPUID_EXT_PDCM,
        [FEAT_PERF_CAPABILITIES] = PERF_CAP_LBR_FMT_INFO | PERF_CAP_FW_WRITE,
    },
    .find_msr = intel_find_msr,
    .find_pmc = intel_find_pmc,
    .configure = intel_configure,
    .check_features = intel_check_features,
    .cpuid = intel_cpuid,
    .reset = intel_reset,
    .overflow = intel_overflow,
    .debug_exception = intel_debug_exception,
    .pmi_masks_lvt = true,
};

static void intel_pmu_register(void)
{
    x86_pmu_register_model(&intel_model);
}

type_init(intel_pmu_register)
