/*
 * Intel's PMUs: what their parts share
 *
 * SPDX-License-Identifier: GPL-2.0-or-later
 */

#ifndef I386_TCG_PMU_INTEL_H
#define I386_TCG_PMU_INTEL_H

#include "pmu-internal.h"

/* The places in X86PMU::counter: general, fixed, and one for PERF_METRICS. */
#define INTEL_MAX_GP        8
#define INTEL_MAX_FIXED     4
#define INTEL_SLOTS         (INTEL_MAX_GP + 3)
#define INTEL_RETIRING      (INTEL_MAX_GP + INTEL_MAX_FIXED)
QEMU_BUILD_BUG_ON(INTEL_RETIRING >= X86_PMU_COUNTERS);

/* The places in X86PMU::reg. */
enum {
    INTEL_FIXED_CTRL,
    INTEL_OFFCORE_0,
    INTEL_OFFCORE_1,
    INTEL_LBR_CTL,
    INTEL_LBR_FREEZES,
    INTEL_DS_AREA,
    INTEL_PEBS_ENABLE,
    INTEL_PEBS_DATA_CFG,
    INTEL_PEBS_LD_LAT,
    INTEL_PEBS_FRONTEND,
};

#define DEBUGCTL_LBR            BIT_ULL(0)

#define GLOBAL_FIXED_SHIFT      32
#define STATUS_LBR_FRZ          BIT_ULL(58)
#define STATUS_OVF_BUFFER       BIT_ULL(62)

/* An event that counts accesses.  A list ends in code 0. */
typedef struct IntelCacheEvent {
    /* Unit mask and event. */
    uint16_t code;
    uint64_t outcomes;
} IntelCacheEvent;

typedef struct IntelCore {
    unsigned version;
    unsigned num_gp;
    unsigned num_fixed;
    /* CPUID.1AH:EAX[31:24], on a hybrid part. */
    uint8_t hybrid_type;
    /* It has PERF_METRICS. */
    bool topdown;
    /* The codes of the events for slots, or 0. */
    uint16_t all_slots, issued_slots, retiring_slots, backend_slots;

    X86PMUSource reference_clock;
    uint8_t (*branch_kinds)(unsigned umask);
    const IntelCacheEvent *cache_events;
    uint16_t offcore[2];
    uint16_t load_latency;
    uint16_t store_latency;
    /* In a PEBS record's data source. */
    uint8_t source_peer;
    uint8_t source_stlb_miss;
} IntelCore;

/* Version 5 brings the architectural LBR and adaptive PEBS with it. */
static inline bool intel_is_v5(X86PMU *pmu)
{
    return pmu->intel->version >= 5;
}

static inline bool intel_has_pebs(X86PMU *pmu)
{
    return pmu->env->features[FEAT_1_EDX] & CPUID_DTS;
}

/* From a bitmap of X86PMU::counter to the layout of the global registers. */
static inline uint64_t intel_global_bits(uint64_t counters)
{
    return extract64(counters, 0, INTEL_MAX_GP) |
           extract64(counters, INTEL_MAX_GP, INTEL_MAX_FIXED)
           << GLOBAL_FIXED_SHIFT;
}

/* The counters that the core has, as a bitmap of X86PMU::counter. */
static inline unsigned intel_counters(X86PMU *pmu)
{
    return MAKE_64BIT_MASK(0, pmu->intel->num_gp) |
           MAKE_64BIT_MASK(INTEL_MAX_GP, pmu->intel->num_fixed);
}

/* pmu-intel-cores.c */
extern const IntelCore intel_skylake, intel_sapphire_rapids;
extern const IntelCore intel_alder_lake_core, intel_alder_lake_atom;
/* What the general counter @n counts. */
X86PMUEvent intel_event(X86PMU *pmu, unsigned n);

/* pmu-intel-lbr.c */
void intel_lbr_configure(X86PMU *pmu);
void intel_lbr_freeze(X86PMU *pmu);
void intel_lbr_stop(X86PMU *pmu);
bool intel_lbr_find_msr(X86PMU *pmu, uint32_t index, X86PMUMsr *msr);

/* pmu-intel-pebs.c */
bool intel_pebs_find_msr(X86PMU *pmu, uint32_t index, X86PMUMsr *msr);
/* Record the op of counter @n.  Returns whether the threshold is reached. */
bool intel_pebs_record(X86PMU *pmu, unsigned n, bool adaptive);

#endif /* I386_TCG_PMU_INTEL_H */
