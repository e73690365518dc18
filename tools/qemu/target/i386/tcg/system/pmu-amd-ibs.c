/*
 * AMD's PMU: instruction-based sampling, as on Zen 4
 *
 * SPDX-License-Identifier: GPL-2.0-or-later
 */

#include "qemu/osdep.h"
#include "qemu/main-loop.h"
#include "cpu.h"
#include "hw/i386/apic.h"
#include "hw/registerfields.h"
#include "pmu-amd.h"

#define MSR_IBS_FIRST       0xc0011030

/* Counts are in units of 16, except for OP_CTL's current one. */
#define COUNT_SHIFT         4

FIELD(FETCH_CTL, MAX, 0, 16)
FIELD(FETCH_CTL, COUNT, 16, 16)
FIELD(FETCH_CTL, LATENCY, 32, 16)
FIELD(FETCH_CTL, ENABLE, 48, 1)
FIELD(FETCH_CTL, VALID, 49, 1)
FIELD(FETCH_CTL, COMPLETE, 50, 1)
FIELD(FETCH_CTL, L1_MISS, 51, 1)
FIELD(FETCH_CTL, PHYSICAL_VALID, 52, 1)
FIELD(FETCH_CTL, PAGE_SIZE, 53, 2)
FIELD(FETCH_CTL, L1_TLB_MISS, 55, 1)
FIELD(FETCH_CTL, L2_TLB_MISS, 56, 1)
FIELD(FETCH_CTL, RANDOM, 57, 1)
FIELD(FETCH_CTL, L2_MISS, 58, 1)
FIELD(FETCH_CTL, L3_MISS_ONLY, 59, 1)
FIELD(FETCH_CTL, L3_MISS, 61, 1)
#define FETCH_CTL_CONTROLS  (R_FETCH_CTL_MAX_MASK | R_FETCH_CTL_ENABLE_MASK | \
                             R_FETCH_CTL_RANDOM_MASK | \
                             R_FETCH_CTL_L3_MISS_ONLY_MASK)

FIELD(OP_CTL, MAX, 0, 16)
FIELD(OP_CTL, L3_MISS_ONLY, 16, 1)
FIELD(OP_CTL, ENABLE, 17, 1)
FIELD(OP_CTL, VALID, 18, 1)
FIELD(OP_CTL, COUNT_OPS, 19, 1)
FIELD(OP_CTL, MAX_HIGH, 20, 7)
FIELD(OP_CTL, COUNT, 32, 27)
/* After a sample, the count starts at a random number below this. */
#define OP_JITTER           128

FIELD(OP_DATA, COMPLETION_TO_RETIRE, 0, 16)
FIELD(OP_DATA, TAG_TO_RETIRE, 16, 16)
FIELD(OP_DATA, RETURN, 34, 1)
FIELD(OP_DATA, TAKEN, 35, 1)
FIELD(OP_DATA, MISPREDICTED, 36, 1)
FIELD(OP_DATA, BRANCH, 37, 1)

#define SOURCE_LOCAL_CACHE  1
#define SOURCE_DRAM         3
/* The line came in the owned state, and not the modified one. */
#define SOURCE_OWNED        BIT(5)

FIELD(OP_DATA3, LOAD, 0, 1)
FIELD(OP_DATA3, STORE, 1, 1)
FIELD(OP_DATA3, L1_TLB_MISS, 2, 1)
FIELD(OP_DATA3, L2_TLB_MISS, 3, 1)
FIELD(OP_DATA3, L1_MISS, 7, 1)
FIELD(OP_DATA3, LINEAR_VALID, 17, 1)
FIELD(OP_DATA3, PHYSICAL_VALID, 18, 1)
FIELD(OP_DATA3, L2_MISS, 20, 1)
FIELD(OP_DATA3, WIDTH, 22, 4)
FIELD(OP_DATA3, MISS_LATENCY, 32, 16)
FIELD(OP_DATA3, TLB_LATENCY, 48, 16)

#define CONTROL_LVT_VALID   BIT(8)
#define LVT_OFFSET          0

static uint64_t ibs_period(const uint64_t *reg, unsigned n)
{
    uint64_t op = reg[IBS_OP_CTL];

    if (n == AMD_IBS_FETCH) {
        return FIELD_EX64(reg[IBS_FETCH_CTL], FETCH_CTL, MAX) << COUNT_SHIFT;
    }
    return FIELD_EX64(op, OP_CTL, MAX) << COUNT_SHIFT |
           (op & R_OP_CTL_MAX_HIGH_MASK);
}

static void ibs_set_count(X86PMU *pmu, unsigned n, uint64_t count)
{
    uint64_t period = ibs_period(pmu->reg, n);

    pmu->counter[n].value = (count < period ? count - period : -1) &
                            X86_PMU_COUNT_MASK;
}

static uint64_t ibs_count(X86PMU *pmu, unsigned n)
{
    uint64_t period = ibs_period(pmu->reg, n);
    uint64_t left = -pmu->counter[n].value & X86_PMU_COUNT_MASK;

    return pmu->counter[n].armed ? period : period - MIN(left, period);
}

void amd_ibs_reset(X86PMU *pmu)
{
    pmu->reg[IBS_CONTROL] = CONTROL_LVT_VALID | LVT_OFFSET;
}

/* IBS has no privilege filter, and waits while a sample is unread. */
static void ibs_program(X86PMU *pmu, unsigned n, X86PMUEvent event,
                        bool enabled, bool valid)
{
    enabled &= ibs_period(pmu->reg, n) != 0;
    x86_pmu_program(pmu, n, event,
                    enabled ? EVTSEL_EN | EVTSEL_OS | EVTSEL_USR : 0, !valid,
                    true);
    if (enabled) {
        x86_pmu_watch_accesses(pmu);
    }
}

void amd_ibs_configure(X86PMU *pmu)
{
    uint64_t fetch = pmu->reg[IBS_FETCH_CTL], op = pmu->reg[IBS_OP_CTL];
    X86PMUEvent ops = {
        op & R_OP_CTL_COUNT_OPS_MASK ? X86_PMU_INSNS : X86_PMU_CYCLES
    };

    ibs_program(pmu, AMD_IBS_FETCH,
                (X86PMUEvent) { X86_PMU_ACCESSES, CACHE_FETCHES },
                fetch & R_FETCH_CTL_ENABLE_MASK,
                fetch & R_FETCH_CTL_VALID_MASK);
    ibs_program(pmu, AMD_IBS_OP, ops, op & R_OP_CTL_ENABLE_MASK,
                op & R_OP_CTL_VALID_MASK);
}

static void ibs_report_fetch(X86PMU *pmu, const CacheAccess *access)
{
    uint64_t ctl = pmu->reg[IBS_FETCH_CTL] & FETCH_CTL_CONTROLS;
    unsigned page_size = (access->lg_page_size - TARGET_PAGE_BITS) / 9;

    ctl |= R_FETCH_CTL_VALID_MASK | R_FETCH_CTL_COMPLETE_MASK |
           R_FETCH_CTL_PHYSICAL_VALID_MASK;
    ctl = FIELD_DP64(ctl, FETCH_CTL, LATENCY, cache_latency(access->level) +
                     cache_tlb_latency(access->tlb));
    ctl = FIELD_DP64(ctl, FETCH_CTL, L1_MISS, access->level > CACHE_L1);
    ctl = FIELD_DP64(ctl, FETCH_CTL, L2_MISS, access->level > CACHE_L2);
    ctl = FIELD_DP64(ctl, FETCH_CTL, L3_MISS, access->level == CACHE_RAM);
    ctl = FIELD_DP64(ctl, FETCH_CTL, PAGE_SIZE, page_size);
    ctl = FIELD_DP64(ctl, FETCH_CTL, L1_TLB_MISS, access->tlb > CACHE_TLB_L1);
    ctl = FIELD_DP64(ctl, FETCH_CTL, L2_TLB_MISS, access->tlb > CACHE_TLB_L2);
    pmu->reg[IBS_FETCH_CTL] = ctl;
    pmu->reg[IBS_FETCH_LINEAR] = access->addr;
    pmu->reg[IBS_FETCH_PHYSICAL] = access->phys;
    pmu->reg[IBS_FETCH_EXTENDED] = cache_tlb_latency(access->tlb);
}

/* Returns the cycles that the access has taken. */
static unsigned ibs_report_access(X86PMU *pmu, const CacheAccess *access)
{
    static const uint8_t sources[CACHE_LEVELS] = {
        [CACHE_LLC] = SOURCE_LOCAL_CACHE | SOURCE_OWNED,
        [CACHE_PEER] = SOURCE_LOCAL_CACHE,
        [CACHE_RAM] = SOURCE_DRAM,
    };
    uint64_t data = R_OP_DATA3_LINEAR_VALID_MASK |
                    R_OP_DATA3_PHYSICAL_VALID_MASK;
    unsigned latency = cache_latency(access->level);
    unsigned tlb_latency = cache_tlb_latency(access->tlb);

    data = FIELD_DP64(data, OP_DATA3, L1_TLB_MISS, access->tlb > CACHE_TLB_L1);
    data = FIELD_DP64(data, OP_DATA3, L2_TLB_MISS, access->tlb > CACHE_TLB_L2);
    data = FIELD_DP64(data, OP_DATA3, L1_MISS, access->level > CACHE_L1);
    data = FIELD_DP64(data, OP_DATA3, L2_MISS, access->level > CACHE_L2);
    data = FIELD_DP64(data, OP_DATA3, WIDTH, access->lg_size + 1);
    data = FIELD_DP64(data, OP_DATA3, TLB_LATENCY, tlb_latency);
    if (access->type == MMU_DATA_STORE) {
        data |= R_OP_DATA3_STORE_MASK;
    } else {
        data |= R_OP_DATA3_LOAD_MASK;
        data = FIELD_DP64(data, OP_DATA3, MISS_LATENCY,
                          access->level > CACHE_L1 ? latency : 0);
        pmu->reg[IBS_OP_DATA2] = sources[access->level];
    }
    pmu->reg[IBS_OP_DATA3] = data;
    pmu->reg[IBS_DC_LINEAR] = access->addr;
    pmu->reg[IBS_DC_PHYSICAL] = access->phys;
    return latency + tlb_latency;
}

static void ibs_report_op(X86PMU *pmu, const X86PMUOp *op)
{
    uint64_t data = FIELD_DP64(0, OP_DATA, COMPLETION_TO_RETIRE, 1);
    unsigned cycles = 1;

    pmu->reg[IBS_OP_CTL] |= R_OP_CTL_VALID_MASK;
    pmu->reg[IBS_OP_RIP] = op->ip;
    pmu->reg[IBS_OP_DATA2] = pmu->reg[IBS_OP_DATA3] = 0;
    pmu->reg[IBS_BRANCH_TARGET] = op->target;
    if (op->has_access) {
        cycles += ibs_report_access(pmu, &op->access);
    }
    if (op->is_branch) {
        data |= R_OP_DATA_BRANCH_MASK;
        data = FIELD_DP64(data, OP_DATA, TAKEN, op->kind != X86_BR_NOT_TAKEN);
        data = FIELD_DP64(data, OP_DATA, RETURN, op->kind == X86_BR_RET);
        data = FIELD_DP64(data, OP_DATA, MISPREDICTED, op->missed);
    }
    pmu->reg[IBS_OP_DATA] = FIELD_DP64(data, OP_DATA, TAG_TO_RETIRE, cycles);
}

/* The interrupt is not the counters', so this never asks for a PMI. */
bool amd_ibs_sample(X86PMU *pmu, unsigned n)
{
    DeviceState *apic = env_archcpu(pmu->env)->apic_state;
    const X86PMUOp *op = &pmu->counter[n].op;
    bool only_misses = n == AMD_IBS_OP ?
                       pmu->reg[IBS_OP_CTL] & R_OP_CTL_L3_MISS_ONLY_MASK :
                       pmu->reg[IBS_FETCH_CTL] & R_FETCH_CTL_L3_MISS_ONLY_MASK;

    ibs_set_count(pmu, n,
                  n == AMD_IBS_OP ? g_random_int_range(0, OP_JITTER) : 0);
    if (only_misses && !(op->has_access && op->access.level == CACHE_RAM)) {
        return false;
    }

    if (n == AMD_IBS_OP) {
        ibs_report_op(pmu, op);
    } else {
        ibs_report_fetch(pmu, &op->access);
    }
    if (apic) {
        BQL_LOCK_GUARD();
        apic_deliver_eilvt(apic, LVT_OFFSET);
    }
    return false;
}

static uint64_t read_fetch_ctl(X86PMU *pmu)
{
    uint64_t ctl = pmu->reg[IBS_FETCH_CTL];
    uint64_t count = ctl & R_FETCH_CTL_VALID_MASK ?
                     ibs_period(pmu->reg, AMD_IBS_FETCH) :
                     ibs_count(pmu, AMD_IBS_FETCH);

    return FIELD_DP64(ctl, FETCH_CTL, COUNT, count >> COUNT_SHIFT);
}

static void write_fetch_ctl(X86PMU *pmu, uint64_t *reg, uint64_t val)
{
    *reg = val;
    ibs_set_count(pmu, AMD_IBS_FETCH,
                  FIELD_EX64(val, FETCH_CTL, COUNT) << COUNT_SHIFT);
}

static uint64_t read_op_ctl(X86PMU *pmu)
{
    return FIELD_DP64(pmu->reg[IBS_OP_CTL], OP_CTL, COUNT,
                      ibs_count(pmu, AMD_IBS_OP));
}

static void write_op_ctl(X86PMU *pmu, uint64_t *reg, uint64_t val)
{
    *reg = val;
    ibs_set_count(pmu, AMD_IBS_OP, FIELD_EX64(val, OP_CTL, COUNT));
}

bool amd_ibs_find_msr(X86PMU *pmu, uint32_t index, X86PMUMsr *msr)
{
    uint32_t reg = index - MSR_IBS_FIRST;

    if (reg > IBS_FETCH_EXTENDED) {
        return false;
    }

    msr->reg = &pmu->reg[reg];
    switch (reg) {
    case IBS_FETCH_CTL:
        msr->read = read_fetch_ctl;
        msr->write = write_fetch_ctl;
        msr->counter = &pmu->counter[AMD_IBS_FETCH];
        break;
    case IBS_OP_CTL:
        msr->read = read_op_ctl;
        msr->write = write_op_ctl;
        msr->counter = &pmu->counter[AMD_IBS_OP];
        msr->ignored = ~(MAKE_64BIT_MASK(0, 27) | R_OP_CTL_COUNT_MASK);
        break;
    case IBS_CONTROL:
        msr->read_only = true;
        break;
    }
    return true;
}
