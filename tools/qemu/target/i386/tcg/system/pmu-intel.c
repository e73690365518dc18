/*
 * Intel's PMUs: architectural performance monitoring, versions 4 and 5
 *
 * SPDX-License-Identifier: GPL-2.0-or-later
 */

#include "qemu/osdep.h"
#include "qemu/module.h"
#include "qapi/error.h"
#include "cpu.h"
#include "system/cpu-timers.h"
#include "pmu-intel.h"

#define MSR_OFFCORE_RSP_0               0x1a6
#define MSR_OFFCORE_RSP_1               0x1a7
#define MSR_IA32_DEBUGCTL               0x1d9
#define MSR_PERF_METRICS                0x329
#define MSR_CORE_PERF_GLOBAL_STATUS_SET 0x391
#define MSR_CORE_PERF_GLOBAL_INUSE      0x392
#define MSR_IA32_A_PMC0                 0x4c1

#define PERF_CAP_LBR_FMT_INFO   5
#define PERF_CAP_LBR_FMT_ARCH   0x3f
/* The record is taken after the instruction, and has the registers. */
#define PERF_CAP_PEBS(format)   (BIT_ULL(6) | BIT_ULL(7) | (format) << 8)
#define PERF_CAP_FW_WRITE       BIT_ULL(13)
#define PERF_CAP_PEBS_BASELINE  BIT_ULL(14)
#define PERF_CAP_METRICS        BIT_ULL(15)

#define MISC_ENABLE_PERFMON     BIT_ULL(7)
#define MISC_ENABLE_NO_BTS      BIT_ULL(11)
#define MISC_ENABLE_NO_PEBS     BIT_ULL(12)

#define DEBUGCTL_BTF            BIT_ULL(1)
#define DEBUGCTL_FREEZE_LBR     BIT_ULL(11)
#define DEBUGCTL_FREEZE_PERFMON BIT_ULL(12)
#define DEBUGCTL_VALID          (DEBUGCTL_LBR | DEBUGCTL_BTF | \
                                 MAKE_64BIT_MASK(6, 8))

#define EVTSEL_ADAPTIVE         BIT_ULL(34)

/* Each fixed counter has four bits in each half of IA32_FIXED_CTR_CTRL. */
#define FIXED_CTRL_OS           BIT_ULL(0)
#define FIXED_CTRL_USR          BIT_ULL(1)
#define FIXED_CTRL_PMI          BIT_ULL(3)
#define FIXED_CTRL_ADAPTIVE     BIT_ULL(32)

#define GLOBAL_METRICS          BIT_ULL(48)
#define STATUS_CTR_FRZ          BIT_ULL(59)
#define STATUS_OVF_UNCORE       BIT_ULL(61)
#define STATUS_COND_CHANGED     BIT_ULL(63)
#define STATUS_FLAGS            (STATUS_LBR_FRZ | STATUS_CTR_FRZ | \
                                 STATUS_OVF_UNCORE | STATUS_OVF_BUFFER)
#define INUSE_PMI               BIT_ULL(63)

#define RDPMC_METRICS           BIT(29)
#define RDPMC_FIXED             BIT(30)

/* PERF_METRICS has a byte for each share of the slots. */
#define METRICS_WHOLE           0xff
#define METRICS_BACKEND_SHIFT   24

#define CPUID_A_EDX_NO_ANY      BIT(15)
#define CPUID_7_0_EDX_HYBRID    BIT(15)

#define MODEL_SAPPHIRE_RAPIDS   0x8f
#define MODEL_ALDER_LAKE        0x97

static const X86PMUSource fixed_sources[INTEL_MAX_FIXED] = {
    X86_PMU_INSNS, X86_PMU_CYCLES, X86_PMU_TSC, X86_PMU_SLOTS,
};

/* The bits of IA32_PERF_GLOBAL_CTRL. */
static uint64_t intel_controls(X86PMU *pmu)
{
    return intel_global_bits(intel_counters(pmu)) |
           (pmu->intel->topdown ? GLOBAL_METRICS : 0);
}

/* The controls of counter @n, as those of a general counter would be. */
static uint64_t intel_select(X86PMU *pmu, unsigned n)
{
    uint64_t ctrl;

    if (n < INTEL_MAX_GP) {
        return pmu->counter[n].select;
    }
    ctrl = pmu->reg[INTEL_FIXED_CTRL] >> (n - INTEL_MAX_GP) * 4;
    return (ctrl & FIXED_CTRL_OS ? EVTSEL_EN | EVTSEL_OS : 0) |
           (ctrl & FIXED_CTRL_USR ? EVTSEL_EN | EVTSEL_USR : 0) |
           (ctrl & FIXED_CTRL_PMI ? EVTSEL_INT : 0) |
           (ctrl & FIXED_CTRL_ADAPTIVE ? EVTSEL_ADAPTIVE : 0);
}

static void intel_configure(X86PMU *pmu)
{
    uint64_t enabled = pmu->global_status & STATUS_CTR_FRZ ?
                       0 : pmu->global_ctrl;
    uint64_t precise = pmu->reg[INTEL_PEBS_ENABLE];

    if (!intel_is_v5(pmu)) {
        precise = (uint32_t)precise;
    }
    for (unsigned todo = intel_counters(pmu); todo; todo &= todo - 1) {
        unsigned n = ctz32(todo);
        uint64_t bit = intel_global_bits(BIT(n));
        X86PMUEvent event = n < INTEL_MAX_GP ? intel_event(pmu, n) :
                            (X86PMUEvent) { fixed_sources[n - INTEL_MAX_GP] };

        x86_pmu_program(pmu, n, event, intel_select(pmu, n), enabled & bit,
                        precise & bit);
    }
    if (pmu->intel->topdown) {
        uint64_t needed = GLOBAL_METRICS | intel_global_bits(BIT(INTEL_SLOTS));

        x86_pmu_program(pmu, INTEL_RETIRING, (X86PMUEvent) { X86_PMU_INSNS },
                        intel_select(pmu, INTEL_SLOTS) & ~EVTSEL_INT,
                        (enabled & needed) == needed, false);
    }
    intel_lbr_configure(pmu);
}

static void intel_freeze_on_pmi(X86PMU *pmu)
{
    if (pmu->debugctl & DEBUGCTL_FREEZE_LBR) {
        intel_lbr_freeze(pmu);
    }
    if (pmu->debugctl & DEBUGCTL_FREEZE_PERFMON) {
        pmu->global_status |= STATUS_CTR_FRZ;
    }
}

static void intel_overflow(X86PMU *pmu, unsigned counters, bool pmi)
{
    pmu->global_status |= intel_global_bits(counters);
    if (pmi) {
        intel_freeze_on_pmi(pmu);
    }
}

static bool intel_sample(X86PMU *pmu, unsigned n)
{
    bool pmi = pmu->counter[n].interrupt;

    if (!pmi) {
        pmu->global_status &= ~intel_global_bits(BIT(n));
    }
    if (intel_pebs_record(pmu, n, intel_select(pmu, n) & EVTSEL_ADAPTIVE)) {
        pmu->global_status |= STATUS_OVF_BUFFER;
        pmi = true;
    }
    if (pmi) {
        intel_freeze_on_pmi(pmu);
    }
    return pmi;
}

static void intel_debug_exception(X86PMU *pmu)
{
    pmu->debugctl &= ~DEBUGCTL_BTF;
    intel_lbr_stop(pmu);
}

static void intel_reset(X86PMU *pmu)
{
    pmu->global_ctrl = MAKE_64BIT_MASK(0, pmu->intel->num_gp);
}

static void write_sign_extended(X86PMU *pmu, uint64_t *reg, uint64_t val)
{
    *reg = sextract64(val, 0, 32) & X86_PMU_COUNT_MASK;
}

static void write_status_reset(X86PMU *pmu, uint64_t *reg, uint64_t val)
{
    pmu->global_status &= ~val;
    if (!(pmu->global_status & (intel_controls(pmu) | STATUS_OVF_BUFFER))) {
        pmu->pmi_hold = 0;
    }
}

static void write_status_set(X86PMU *pmu, uint64_t *reg, uint64_t val)
{
    pmu->global_status |= val;
}

static uint64_t read_inuse(X86PMU *pmu)
{
    uint64_t inuse = pmu->reg[INTEL_PEBS_ENABLE] ? INUSE_PMI : 0;

    for (unsigned todo = intel_counters(pmu); todo; todo &= todo - 1) {
        unsigned n = ctz32(todo);
        uint64_t select = intel_select(pmu, n);

        if (select & (n < INTEL_MAX_GP ? EVTSEL_EVENT : EVTSEL_EN)) {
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
           MISC_ENABLE_NO_BTS | (intel_has_pebs(pmu) ? 0 : MISC_ENABLE_NO_PEBS);
}

static uint64_t read_capabilities(X86PMU *pmu)
{
    uint64_t caps = pmu->env->features[FEAT_PERF_CAPABILITIES];

    if (intel_has_pebs(pmu)) {
        caps |= intel_is_v5(pmu) ? PERF_CAP_PEBS(4) | PERF_CAP_PEBS_BASELINE :
                PERF_CAP_PEBS(3);
    }
    return caps | (pmu->intel->topdown ? PERF_CAP_METRICS : 0);
}

/* An instruction retires in one slot, and all others wait for the back end. */
static uint64_t read_metrics(X86PMU *pmu)
{
    uint64_t slots = pmu->counter[INTEL_SLOTS].value;
    uint64_t retiring = MIN(pmu->counter[INTEL_RETIRING].value, slots);

    if (!slots) {
        return 0;
    }
    retiring = retiring * METRICS_WHOLE / slots;
    return retiring | (METRICS_WHOLE - retiring) << METRICS_BACKEND_SHIFT;
}

static void write_metrics(X86PMU *pmu, uint64_t *reg, uint64_t val)
{
    pmu->counter[INTEL_RETIRING].value =
        DIV_ROUND_UP(pmu->counter[INTEL_SLOTS].value * (val & METRICS_WHOLE),
                     METRICS_WHOLE);
}

static void find_counter(X86PMU *pmu, unsigned n, X86PMUMsr *msr)
{
    msr->counter = &pmu->counter[n];
    msr->reg = &msr->counter->value;
    msr->reserved = ~X86_PMU_COUNT_MASK;
    msr->absent = !(intel_counters(pmu) & BIT(n));
}

static void find_metrics(X86PMU *pmu, X86PMUMsr *msr)
{
    msr->read = read_metrics;
    msr->write = write_metrics;
    msr->absent = !pmu->intel->topdown;
}

static uint64_t fixed_ctrl_valid(X86PMU *pmu)
{
    uint64_t low = MAKE_64BIT_MASK(0, pmu->intel->num_fixed * 4);

    return low | (intel_is_v5(pmu) ? (low & 0x1111) * FIXED_CTRL_ADAPTIVE : 0);
}

static bool intel_find_msr(X86PMU *pmu, uint32_t index, X86PMUMsr *msr)
{
    CPUX86State *env = pmu->env;

    switch (index) {
    case MSR_P6_PERFCTR0 ... MSR_P6_PERFCTR0 + INTEL_MAX_GP - 1:
        find_counter(pmu, index - MSR_P6_PERFCTR0, msr);
        msr->write = write_sign_extended;
        msr->reserved = 0;
        break;
    case MSR_IA32_A_PMC0 ... MSR_IA32_A_PMC0 + INTEL_MAX_GP - 1:
        find_counter(pmu, index - MSR_IA32_A_PMC0, msr);
        msr->absent |= !(env->features[FEAT_PERF_CAPABILITIES] &
                         PERF_CAP_FW_WRITE);
        break;
    case MSR_P6_EVNTSEL0 ... MSR_P6_EVNTSEL0 + INTEL_MAX_GP - 1:
        /* Bits 32 and 33 come with TSX, which TCG lacks. */
        msr->reg = &pmu->counter[index - MSR_P6_EVNTSEL0].select;
        msr->reserved = MAKE_64BIT_MASK(32, 32) &
                        ~(intel_is_v5(pmu) ? EVTSEL_ADAPTIVE : 0);
        msr->absent = index - MSR_P6_EVNTSEL0 >= pmu->intel->num_gp;
        break;
    case MSR_CORE_PERF_FIXED_CTR0 ... MSR_CORE_PERF_FIXED_CTR2 + 1:
        find_counter(pmu, INTEL_MAX_GP + index - MSR_CORE_PERF_FIXED_CTR0, msr);
        break;
    case MSR_PERF_METRICS:
        find_metrics(pmu, msr);
        break;
    case MSR_CORE_PERF_FIXED_CTR_CTRL:
        msr->reg = &pmu->reg[INTEL_FIXED_CTRL];
        msr->reserved = ~fixed_ctrl_valid(pmu);
        break;
    case MSR_CORE_PERF_GLOBAL_STATUS:
        msr->reg = &pmu->global_status;
        msr->read_only = true;
        break;
    case MSR_CORE_PERF_GLOBAL_CTRL:
        msr->reg = &pmu->global_ctrl;
        msr->reserved = ~intel_controls(pmu);
        break;
    case MSR_CORE_PERF_GLOBAL_OVF_CTRL:
        msr->write = write_status_reset;
        msr->reserved = ~(intel_controls(pmu) | STATUS_FLAGS |
                          STATUS_COND_CHANGED);
        break;
    case MSR_CORE_PERF_GLOBAL_STATUS_SET:
        msr->write = write_status_set;
        msr->reserved = ~(intel_controls(pmu) | STATUS_FLAGS);
        break;
    case MSR_CORE_PERF_GLOBAL_INUSE:
        msr->read = read_inuse;
        msr->read_only = true;
        break;
    case MSR_IA32_PERF_CAPABILITIES:
        msr->read = read_capabilities;
        msr->read_only = true;
        msr->absent = !(env->features[FEAT_1_ECX] & CPUID_EXT_PDCM);
        break;
    case MSR_IA32_MISC_ENABLE:
        msr->reg = &env->msr_ia32_misc_enable;
        msr->read = read_misc_enable;
        break;
    case MSR_OFFCORE_RSP_0 ... MSR_OFFCORE_RSP_1:
        msr->reg = &pmu->reg[INTEL_OFFCORE_0 + index - MSR_OFFCORE_RSP_0];
        break;
    case MSR_IA32_DEBUGCTL:
        msr->reg = &pmu->debugctl;
        msr->reserved = ~DEBUGCTL_VALID;
        msr->ignored = intel_is_v5(pmu) ? DEBUGCTL_LBR : 0;
        break;
    default:
        return intel_lbr_find_msr(pmu, index, msr) ||
               intel_pebs_find_msr(pmu, index, msr);
    }
    return true;
}

static void intel_find_pmc(X86PMU *pmu, uint32_t index, X86PMUMsr *msr)
{
    switch (index) {
    case 0 ... INTEL_MAX_GP - 1:
        find_counter(pmu, index, msr);
        break;
    case RDPMC_FIXED ... RDPMC_FIXED + INTEL_MAX_FIXED - 1:
        find_counter(pmu, INTEL_MAX_GP + index - RDPMC_FIXED, msr);
        break;
    case RDPMC_METRICS:
        find_metrics(pmu, msr);
        break;
    default:
        msr->absent = true;
        break;
    }
}

static void intel_cpuid_perfmon(X86PMU *pmu, X86CPUIDRegs r)
{
    /* A hybrid part reports what all of its cores have. */
    const IntelCore *core = pmu->intel->hybrid_type ? &intel_alder_lake_atom :
                            pmu->intel;
    unsigned events = core->num_fixed == INTEL_MAX_FIXED ? 8 : 7;

    *r.eax = events << 24 | X86_PMU_WIDTH << 16 | core->num_gp << 8 |
             core->version;
    *r.ebx = 0;
    *r.edx = X86_PMU_WIDTH << 5 | core->num_fixed;
    if (intel_is_v5(pmu)) {
        *r.ecx = MAKE_64BIT_MASK(0, core->num_fixed);
        *r.edx |= CPUID_A_EDX_NO_ANY;
    }
}

static void intel_cpuid(X86PMU *pmu, uint32_t leaf, uint32_t subleaf,
                        X86CPUIDRegs r)
{
    bool arch_lbr = (read_capabilities(pmu) & PERF_CAP_LBR_FMT) ==
                    PERF_CAP_LBR_FMT_ARCH;

    switch (leaf) {
    case 7:
        /* As a feature bit, the LBR would bring its XSAVES component along. */
        if (subleaf == 0) {
            *r.edx |= (arch_lbr ? CPUID_7_0_EDX_ARCH_LBR : 0) |
                      (pmu->intel->hybrid_type ? CPUID_7_0_EDX_HYBRID : 0);
        }
        break;
    case 0xa:
        intel_cpuid_perfmon(pmu, r);
        break;
    case 0x15:
        /* The crystal drives the APIC timer, which counts nanoseconds. */
        if (icount_enabled()) {
            *r.eax = *r.ebx = 1;
            *r.ecx = NANOSECONDS_PER_SECOND;
        } else if (pmu->env->user_tsc_khz) {
            /* The ratio alone, as on Skylake. */
            *r.eax = NANOSECONDS_PER_SECOND / 1000;
            *r.ebx = pmu->env->user_tsc_khz;
        }
        break;
    case 0x16:
        /* The base frequency in MHz, which is that of the TSC. */
        if (icount_enabled()) {
            *r.eax = 1000;
        }
        break;
    case 0x1a:
        /* Golden Cove and Gracemont both have the native model 1. */
        *r.eax = pmu->intel->hybrid_type ? pmu->intel->hybrid_type << 24 | 1
                                         : 0;
        break;
    case 0x1c:
        /* Depths 8 to 32; all three filters; all three kinds of information. */
        *r.eax = arch_lbr ? 0xf : 0;
        *r.ebx = *r.ecx = arch_lbr ? 7 : 0;
        *r.edx = 0;
        break;
    }
}

static bool intel_realize(X86PMU *pmu, Error **errp)
{
    X86CPU *cpu = env_archcpu(pmu->env);
    unsigned index = CPU(cpu)->cpu_index;
    unsigned format = pmu->model->features[FEAT_PERF_CAPABILITIES] &
                      PERF_CAP_LBR_FMT;

    if (pmu->cpu_model == MODEL_ALDER_LAKE) {
        pmu->intel = index < 64 && (cpu->atom_cpus & BIT_ULL(index)) ?
                     &intel_alder_lake_atom : &intel_alder_lake_core;
    } else if (pmu->cpu_model == MODEL_SAPPHIRE_RAPIDS) {
        pmu->intel = &intel_sapphire_rapids;
    } else {
        pmu->intel = &intel_skylake;
    }
    if (pmu->intel == &intel_alder_lake_atom) {
        pmu->slots_per_cycle = 5;
    }
    pmu->model_id = deposit32(pmu->model_id, 0, 16, pmu->intel->version |
                              pmu->intel->hybrid_type << 8);

    if (cpu->lbr_fmt != ~PERF_CAP_LBR_FMT && cpu->lbr_fmt != format &&
        cpu->lbr_fmt != 0) {
        error_setg(errp, "lbr-fmt must be %u under TCG, or 0 for no LBR",
                   format);
    } else if (cpu->lbr_repeat && intel_is_v5(pmu)) {
        error_setg(errp, "lbr-repeat is for Skylake's LBR only");
    } else if (cpu->atom_cpus && !pmu->intel->hybrid_type) {
        error_setg(errp, "atom-cpus needs model=0x%x", MODEL_ALDER_LAKE);
    } else if (intel_has_pebs(pmu) &&
               (~pmu->env->features[FEAT_1_ECX] &
                (CPUID_EXT_DTES64 | CPUID_EXT_PDCM))) {
        error_setg(errp, "ds needs dtes64 and pdcm under TCG");
    } else {
        return true;
    }
    return false;
}

static bool skylake_matches(unsigned family, unsigned model, CPUX86State *env)
{
    /* Skylake mobile, server and desktop; Kaby Lake and Comet Lake. */
    static const uint8_t models[] = {
        0x4e, 0x55, 0x5e, 0x8e, 0x9e, 0xa5, 0xa6,
    };

    return IS_INTEL_CPU(env) && family == 6 &&
           memchr(models, model, sizeof(models));
}

static bool v5_matches(unsigned family, unsigned model, CPUX86State *env)
{
    return IS_INTEL_CPU(env) && family == 6 &&
           (model == MODEL_SAPPHIRE_RAPIDS || model == MODEL_ALDER_LAKE);
}

#define INTEL_MODEL \
    .id = CPUID_VENDOR_INTEL_1, \
    .find_msr = intel_find_msr, \
    .find_pmc = intel_find_pmc, \
    .configure = intel_configure, \
    .realize = intel_realize, \
    .cpuid = intel_cpuid, \
    .reset = intel_reset, \
    .overflow = intel_overflow, \
    .sample = intel_sample, \
    .debug_exception = intel_debug_exception, \
    .pmi_masks_lvt = true

static const X86PMUModel skylake_model = {
    INTEL_MODEL,
    .matches = skylake_matches,
    .features = {
        [FEAT_1_ECX] = CPUID_EXT_PDCM,
        [FEAT_PERF_CAPABILITIES] = PERF_CAP_LBR_FMT_INFO | PERF_CAP_FW_WRITE,
    },
    .optional_features = {
        [FEAT_1_EDX] = CPUID_DTS,
        [FEAT_1_ECX] = CPUID_EXT_DTES64,
    },
};

static const X86PMUModel v5_model = {
    INTEL_MODEL,
    .matches = v5_matches,
    .features = {
        [FEAT_1_EDX] = CPUID_DTS,
        [FEAT_1_ECX] = CPUID_EXT_PDCM | CPUID_EXT_DTES64,
        [FEAT_PERF_CAPABILITIES] = PERF_CAP_LBR_FMT_ARCH | PERF_CAP_FW_WRITE,
    },
};

static void intel_pmu_register(void)
{
    x86_pmu_register_model(&skylake_model);
    x86_pmu_register_model(&v5_model);
}

type_init(intel_pmu_register)
