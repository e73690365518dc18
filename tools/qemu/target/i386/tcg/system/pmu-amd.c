/*
 * The core performance counters of AMD Zen
 *
 * SPDX-License-Identifier: GPL-2.0-or-later
 */

#include "qemu/osdep.h"
#include "qemu/module.h"
#include "cpu.h"
#include "pmu-internal.h"

#define NUM_LEGACY  4
#define NUM_CORE    6
QEMU_BUILD_BUG_ON(NUM_CORE > X86_PMU_COUNTERS);

/* The legacy registers are aliases of the first four pairs. */
#define MSR_K7_EVNTSEL0     0xc0010000
#define MSR_K7_PERFCTR0     0xc0010004
/* Event selects and counters alternate. */
#define MSR_F15H_PERF_CTL0  0xc0010200

#define EVTSEL_EVENT_HIGH   MAKE_64BIT_MASK(32, 4)
#define EVTSEL_GUEST_ONLY   BIT_ULL(40)
#define EVTSEL_HOST_ONLY    BIT_ULL(41)
#define EVTSEL_VALID        (0xffd7ffffULL | EVTSEL_EVENT_HIGH | \
                             EVTSEL_GUEST_ONLY | EVTSEL_HOST_ONLY)

static bool amd_has_perfctr_core(X86PMU *pmu)
{
    return pmu->env->features[FEAT_8000_0001_ECX] & CPUID_EXT3_PERFCORE;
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

static X86PMUEvent amd_event(X86PMU *pmu, uint64_t select)
{
    switch ((select & EVTSEL_EVENT_HIGH) >> 24 | (select & EVTSEL_EVENT)) {
    case 0x076:
        return (X86PMUEvent) { X86_PMU_CYCLES };
    case 0x0c0:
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
    for (unsigned n = 0; n < NUM_CORE; n++) {
        uint64_t select = pmu->counter[n].select;

        x86_pmu_program(pmu, n, amd_event(pmu, select), select,
                        amd_svm_allows(pmu, select));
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
    case MSR_F15H_PERF_CTL0 ... MSR_F15H_PERF_CTL0 + 2 * NUM_CORE - 1:
        n = (index - MSR_F15H_PERF_CTL0) / 2;
        is_counter = index % 2;
        msr->absent = !amd_has_perfctr_core(pmu);
        break;
    default:
        return false;
    }

    /* Unlike Intel's, these registers do not fault on reserved bits. */
    msr->reg = is_counter ? &pmu->counter[n].value : &pmu->counter[n].select;
    msr->ignored = is_counter ? ~X86_PMU_COUNT_MASK : ~EVTSEL_VALID;
    return true;
}

static X86PMUCounter *amd_find_pmc(X86PMU *pmu, uint32_t index)
{
    unsigned count = amd_has_perfctr_core(pmu) ? NUM_CORE : NUM_LEGACY;

    return index < count ? &pmu->counter[index] : NULL;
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
    .find_msr = amd_find_msr,
    .find_pmc = amd_find_pmc,
    .configure = amd_configure,
};

static void amd_pmu_register(void)
{
    x86_pmu_register_model(&amd_model);
}

type_init(amd_pmu_register)
