/*
 * Intel's PMUs: the cores, and their events
 *
 * SPDX-License-Identifier: GPL-2.0-or-later
 */

#include "qemu/osdep.h"
#include "cpu.h"
#include "pmu-intel.h"

#define OFFCORE_DATA_READ   BIT_ULL(0)
#define OFFCORE_RFO         BIT_ULL(1)
#define OFFCORE_CODE_READ   BIT_ULL(2)
#define OFFCORE_ANY         BIT_ULL(16)
#define OFFCORE_L3_HIT      MAKE_64BIT_MASK(18, 4)
#define OFFCORE_LOCAL_DRAM  BIT_ULL(26)

static const IntelCacheEvent common_cache_events[] = {
    { 0x4f2e, CACHE_L2_MISSES },
    { 0x412e, CACHE_LLC_MISSES },
    { 0x11d0, CACHE_LOADS & CACHE_WALKS },
    { 0x12d0, CACHE_STORES & CACHE_WALKS },
    { 0x81d0, CACHE_LOADS },
    { 0x82d0, CACHE_STORES },
    { }
};

/* MEM_LOAD_RETIRED and its like, on the big cores. */
#define RETIRED_LOAD_EVENTS \
    { 0x01d1, CACHE_LOADS & CACHE_AT(CACHE_L1) }, \
    { 0x02d1, CACHE_LOADS & CACHE_AT(CACHE_L2) }, \
    { 0x04d1, CACHE_LOADS & CACHE_LLC_HITS }, \
    { 0x08d1, CACHE_LOADS & CACHE_L1_MISSES }, \
    { 0x10d1, CACHE_LOADS & CACHE_L2_MISSES }, \
    { 0x20d1, CACHE_LOADS & CACHE_LLC_MISSES }, \
    { 0x04d2, CACHE_LOADS & CACHE_AT(CACHE_PEER) }, \
    { 0x01d3, CACHE_LOADS & CACHE_AT(CACHE_RAM) }

static const IntelCacheEvent skylake_cache_events[] = {
    RETIRED_LOAD_EVENTS,
    { 0x0151, CACHE_DATA & CACHE_L1_MISSES },
    { 0x0283, CACHE_FETCHES & CACHE_L1_MISSES },
    { 0x0e08, CACHE_LOADS & CACHE_WALKS },
    { 0x0e49, CACHE_STORES & CACHE_WALKS },
    { 0x0e85, CACHE_FETCHES & CACHE_WALKS },
    { 0x2085, CACHE_FETCHES & CACHE_TLB_AT(CACHE_TLB_L2) },
    { }
};

static const IntelCacheEvent golden_cove_cache_events[] = {
    RETIRED_LOAD_EVENTS,
    { 0x0151, CACHE_DATA & CACHE_L1_MISSES },
    { 0xe124, CACHE_LOADS & CACHE_L1_MISSES },
    { 0xe424, CACHE_FETCHES & CACHE_L1_MISSES },
    { 0x0e12, CACHE_LOADS & CACHE_WALKS },
    { 0x0e13, CACHE_STORES & CACHE_WALKS },
    { 0x0e11, CACHE_FETCHES & CACHE_WALKS },
    { }
};

static const IntelCacheEvent gracemont_cache_events[] = {
    { 0x0380, CACHE_FETCHES },
    { 0x0280, CACHE_FETCHES & CACHE_L1_MISSES },
    { 0x0e08, CACHE_LOADS & CACHE_WALKS },
    { 0x0e49, CACHE_STORES & CACHE_WALKS },
    { 0x0481, CACHE_FETCHES & CACHE_TLB_L1_MISSES },
    { }
};

/* The unit mask of BR_INST_RETIRED and BR_MISP_RETIRED. */
static uint8_t skylake_branch_kinds(unsigned umask)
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

/* Bit 0 has only the taken conditional branches, and bit 7 is new. */
static uint8_t golden_cove_branch_kinds(unsigned umask)
{
    unsigned same = umask & 0x7e;

    return (same || !umask ? skylake_branch_kinds(same) : 0) |
           (umask & BIT(0) ? BIT(X86_BR_JCC) : 0) |
           (umask & BIT(7) ? BIT(X86_BR_CALL_IND) | BIT(X86_BR_JMP_IND) : 0);
}

/* A set bit leaves a kind out. */
static uint8_t gracemont_branch_kinds(unsigned umask)
{
    return ~umask;
}

const IntelCore intel_skylake = {
    .version = 4, .num_gp = 4, .num_fixed = 3,
    .issued_slots = 0x010e, .retiring_slots = 0x02c2,
    .reference_clock = X86_PMU_CRYSTAL,
    .branch_kinds = skylake_branch_kinds,
    .cache_events = skylake_cache_events,
    .offcore = { 0x01b7, 0x01bb },
    .load_latency = 0x01cd,
    .source_peer = 7, .source_stlb_miss = BIT(4),
};

#define GOLDEN_COVE \
    .version = 5, .num_gp = 8, .num_fixed = 4, .topdown = true, \
    .all_slots = 0x01a4, .issued_slots = 0x01ae, \
    .retiring_slots = 0x02c2, .backend_slots = 0x02a4, \
    .reference_clock = X86_PMU_TSC, \
    .branch_kinds = golden_cove_branch_kinds, \
    .cache_events = golden_cove_cache_events, \
    .offcore = { 0x012a, 0x012b }, \
    .load_latency = 0x01cd, .store_latency = 0x02cd, \
    .source_peer = 7, .source_stlb_miss = BIT(4)

const IntelCore intel_sapphire_rapids = {
    GOLDEN_COVE,
};

const IntelCore intel_alder_lake_core = {
    GOLDEN_COVE, .hybrid_type = 0x40,
};

const IntelCore intel_alder_lake_atom = {
    .version = 5, .num_gp = 6, .num_fixed = 3, .hybrid_type = 0x20,
    .retiring_slots = 0x00c2, .backend_slots = 0x0074,
    .reference_clock = X86_PMU_TSC,
    .branch_kinds = gracemont_branch_kinds,
    .cache_events = gracemont_cache_events,
    .offcore = { 0x01b7, 0x02b7 },
    .load_latency = 0x05d0, .store_latency = 0x06d0,
    .source_peer = 6, .source_stlb_miss = BIT(5),
};

static uint64_t find_outcomes(const IntelCacheEvent *event, uint16_t code)
{
    while (event->code && event->code != code) {
        event++;
    }
    return event->outcomes;
}

static uint64_t offcore_outcomes(uint64_t rsp)
{
    uint64_t requests = (rsp & OFFCORE_DATA_READ ? CACHE_LOADS : 0) |
                        (rsp & OFFCORE_RFO ? CACHE_STORES : 0) |
                        (rsp & OFFCORE_CODE_READ ? CACHE_FETCHES : 0);

    return requests & ((rsp & OFFCORE_ANY ? CACHE_L2_MISSES : 0) |
                       (rsp & OFFCORE_L3_HIT ? CACHE_LLC_HITS : 0) |
                       (rsp & OFFCORE_LOCAL_DRAM ? CACHE_LLC_MISSES : 0));
}

static uint64_t cache_outcomes(X86PMU *pmu, unsigned n, uint16_t code)
{
    const IntelCore *core = pmu->intel;

    if (code == core->offcore[0] || code == core->offcore[1]) {
        return offcore_outcomes(pmu->reg[code == core->offcore[0] ?
                                         INTEL_OFFCORE_0 : INTEL_OFFCORE_1]);
    }
    if (code == core->load_latency) {
        if (!intel_is_v5(pmu) &&
            !(pmu->reg[INTEL_PEBS_ENABLE] & BIT_ULL(32 + n))) {
            return 0;
        }
        return CACHE_LOADS & cache_slower_than(pmu->reg[INTEL_PEBS_LD_LAT]);
    }
    if (code == core->store_latency) {
        return CACHE_STORES;
    }
    return find_outcomes(common_cache_events, code) |
           find_outcomes(core->cache_events, code);
}

X86PMUEvent intel_event(X86PMU *pmu, unsigned n)
{
    uint16_t code = pmu->counter[n].select;
    unsigned umask = code >> 8;
    uint64_t outcomes;

    switch (code & EVTSEL_EVENT) {
    case 0x00:
        break;
    case 0x3c:
        if (umask <= 1) {
            return (X86PMUEvent) {
                umask ? pmu->intel->reference_clock : X86_PMU_CYCLES
            };
        }
        break;
    case 0xc0:
        if (umask <= 1) {
            return (X86PMUEvent) { X86_PMU_INSNS };
        }
        break;
    case 0xc4:
        return (X86PMUEvent) {
            X86_PMU_BRANCHES, pmu->intel->branch_kinds(umask)
        };
    case 0xc5:
        return (X86PMUEvent) {
            X86_PMU_MISSES, pmu->intel->branch_kinds(umask)
        };
    default:
        if (code == pmu->intel->all_slots) {
            return (X86PMUEvent) { X86_PMU_SLOTS };
        } else if (code == pmu->intel->issued_slots ||
                   code == pmu->intel->retiring_slots) {
            return (X86PMUEvent) { X86_PMU_INSNS };
        } else if (code == pmu->intel->backend_slots) {
            return (X86PMUEvent) { X86_PMU_OTHER_SLOTS };
        }
        outcomes = cache_outcomes(pmu, n, code);
        if (outcomes) {
            return (X86PMUEvent) { X86_PMU_ACCESSES, outcomes };
        }
        break;
    }
    return (X86PMUEvent) { X86_PMU_NOTHING };
}
