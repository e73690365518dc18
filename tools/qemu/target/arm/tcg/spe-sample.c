/*
 * Arm Statistical Profiling Extension: selecting and filtering samples
 *
 * SPDX-License-Identifier: GPL-2.0-or-later
 */

#include "qemu/osdep.h"
#include "cpu.h"
#include "cpu-features.h"
#include "internals.h"
#include "events-internal.h"
#include "spe-internal.h"

#define HELPER_H "tcg/helper-spe.h"
#include "exec/helper-proto.h.inc"
#undef HELPER_H

/* Payload of an Address packet */
FIELD(SPE_ADDR, ADDR, 0, 56)
FIELD(SPE_ADDR, PAT, 56, 4)
FIELD(SPE_ADDR, NSE, 60, 1)
FIELD(SPE_ADDR, EL, 61, 2)
FIELD(SPE_ADDR, CH, 62, 1)
FIELD(SPE_ADDR, NS, 63, 1)

/* PMSCR_ELx.PCT */
enum {
    PCT_VIRTUAL = 0,
    PCT_PHYSICAL = 1,
    PCT_OFFSET_PHYSICAL = 3,
};

/* The top byte of Knuth's MMIX generator: repeatable, and cheap to migrate */
static uint8_t random_byte(CPUARMState *env)
{
    env->spe.random = env->spe.random * 6364136223846793005ULL +
                      1442695040888963407ULL;
    return env->spe.random >> 56;
}

void spe_set_counter(CPUARMState *env, uint32_t count)
{
    ARMSPE *spe = env_archcpu(env)->spe;

    spe->count[ARM_SPE_COUNT_POP] += spe->counted_pmsicr - env->spe.pmsicr;
    spe->counted_pmsicr = count;
    env->spe.pmsicr = count;
}

uint64_t arm_spe_count(CPUARMState *env, ARMSPECount which)
{
    /* Another thread must not touch a counter that generated code is using. */
    if (which == ARM_SPE_COUNT_POP && qemu_cpu_is_self(env_cpu(env))) {
        spe_set_counter(env, env->spe.pmsicr);
    }
    return env_archcpu(env)->spe->count[which];
}

/* Compare SPEResetSampleCounter(). An INTERVAL of zero is taken as one. */
static uint32_t next_interval(CPUARMState *env)
{
    uint32_t count = MAX(env->spe.pmsirr & R_PMSIRR_INTERVAL_MASK,
                         SPE_MIN_INTERVAL);

    if (FIELD_EX64(env->spe.pmsirr, PMSIRR, RND)) {
        count |= random_byte(env);
    }
    return count;
}

static void set_address(SPESample *s, SPEAddress index, uint64_t payload)
{
    s->address[index] = payload;
    s->has_address |= BIT(index);
}

static uint64_t address_payload(uint64_t addr, ARMSecuritySpace space)
{
    uint64_t payload = addr & R_SPE_ADDR_ADDR_MASK;

    payload = FIELD_DP64(payload, SPE_ADDR, NS, space != ARMSS_Secure);
    return FIELD_DP64(payload, SPE_ADDR, NSE, space == ARMSS_Realm);
}

static uint64_t pc_payload(CPUARMState *env, uint64_t pc)
{
    uint64_t payload = address_payload(pc, arm_security_space(env));

    return FIELD_DP64(payload, SPE_ADDR, EL, arm_current_el(env));
}

/* Compare CollectContextIDR1() and CollectContextIDR2(). */
static void collect_context(CPUARMState *env, SPESample *s)
{
    s->context[0] = env->cp15.contextidr_el[1];
    s->has_context[0] = FIELD_EX64(env->spe.pmscr_el1, PMSCR, CX) &&
                        arm_current_el(env) != 2 &&
                        !(arm_hcr_el2_eff(env) & HCR_TGE);
    s->context[1] = env->cp15.contextidr_el[2];
    s->has_context[1] = FIELD_EX64(env->spe.pmscr_el2, PMSCR, CX) &&
                        arm_is_el2_enabled(env);
}

/* Compare CollectTimeStamp(). */
static void collect_timestamp(CPUARMState *env, SPESample *s)
{
    bool el2_owns = spe_buffer_owner(env) == 2;
    uint64_t pmscr = el2_owns ? env->spe.pmscr_el2 : env->spe.pmscr_el1;
    int pct = FIELD_EX64(pmscr, PMSCR, PCT);
    bool el2 = arm_is_el2_enabled(env);

    s->has_timestamp = FIELD_EX64(pmscr, PMSCR, TS);

    /* EL2 can withhold the physical count from EL1. */
    if (el2 && pct != PCT_VIRTUAL) {
        int pct_el2 = FIELD_EX64(env->spe.pmscr_el2, PMSCR, PCT);

        pct = pct_el2 == PCT_PHYSICAL ? pct : pct_el2;
    }

    switch (pct) {
    case PCT_PHYSICAL:
        break;
    case PCT_OFFSET_PHYSICAL:
        if (el2 && FIELD_EX64(env->cp15.cnthctl_el2, CNTHCTL, ECV) &&
            (!arm_feature(env, ARM_FEATURE_EL3) ||
             (env->cp15.scr_el3 & SCR_ECVEN))) {
            s->timestamp_offset = env->cp15.cntpoff_el2;
        }
        break;
    default:
        /* The reserved value behaves as PCT_VIRTUAL. */
        s->timestamp_offset = gt_direct_access_timer_offset(env, GTIMER_VIRT);
        break;
    }
}

/* Compare CollectPhysicalAddress(). */
static bool collects_physical_address(CPUARMState *env)
{
    bool el1 = FIELD_EX64(env->spe.pmscr_el1, PMSCR, PA);
    bool el2 = FIELD_EX64(env->spe.pmscr_el2, PMSCR, PA);

    if (!arm_is_el2_enabled(env)) {
        return el1;
    }
    return el2 && (el1 || spe_buffer_owner(env) == 2);
}

static void collect_data_address(CPUARMState *env, SPESample *s)
{
    GetPhysAddrResult res = {};
    ARMMMUFaultInfo fi = {};
    uint64_t payload;

    set_address(s, SPE_ADDR_DATA_VA, s->op.vaddr);

    if (!(s->op.events & SPE_EV_TLB_ACCESS) ||
        !collects_physical_address(env) ||
        get_phys_addr(env, s->op.vaddr, MMU_DATA_LOAD, 0,
                      spe_mmu_idx(env, arm_current_el(env)), &res, &fi)) {
        return;
    }

    payload = address_payload(res.f.phys_addr, res.f.attrs.space);
    if (s->op.taggable && EX_TBFLAG_A64(env->hflags, MTE_ACTIVE) &&
        res.cacheattrs.attrs == 0xf0) {
        payload = FIELD_DP64(payload, SPE_ADDR, CH, 1);
        payload = FIELD_DP64(payload, SPE_ADDR, PAT,
                             allocation_tag_from_addr(s->op.vaddr));
    }
    set_address(s, SPE_ADDR_DATA_PA, payload);
}

/* Compare SPEMultiAccessSample(). */
static bool sample_copy_as_load(CPUARMState *env)
{
    bool ld = FIELD_EX64(env->spe.pmsfcr, PMSFCR, LD);
    bool st = FIELD_EX64(env->spe.pmsfcr, PMSFCR, ST);

    if (FIELD_EX64(env->spe.pmsfcr, PMSFCR, FT) && ld != st) {
        return ld;
    }
    return random_byte(env) & 1;
}

static void note_access(CPUARMState *env, const CacheAccess *access)
{
    SPESample *s = &env_archcpu(env)->spe->sample;

    if (s->has_outcome || !(s->op.events & SPE_EV_L1D_ACCESS) ||
        FIELD_EX64(access->addr ^ s->op.vaddr, SPE_ADDR, ADDR)) {
        return;
    }
    s->has_outcome = true;
    s->level = access->level;
    s->tlb = access->tlb;
    s->op.events |= access->tlb == CACHE_TLB_WALK ? SPE_EV_TLB_WALK : 0;
    s->op.latency += cache_tlb_latency(access->tlb);

    /* A store retires without waiting for its line. */
    if (access->type == MMU_DATA_LOAD) {
        s->op.events |= (s->level > CACHE_L1 ? SPE_EV_L1D_REFILL : 0) |
                        (s->level > CACHE_L2 ? SPE_EV_LLC_ACCESS : 0) |
                        (s->level == CACHE_RAM ? SPE_EV_LLC_MISS : 0);
        s->op.latency += cache_latency(s->level) - cache_latency(CACHE_L1);
    }
}

static void start_sample(CPUARMState *env, uint64_t pc, uint32_t insn)
{
    ARMSPE *spe = env_archcpu(env)->spe;
    SPESample *s = &spe->sample;

    *s = (SPESample) {
        .op = spe_classify(env, pc, insn, sample_copy_as_load(env)),
        .pc = pc,
    };
    set_address(s, SPE_ADDR_PC, pc_payload(env, pc));
    collect_context(env, s);
    collect_timestamp(env, s);
    if (s->op.class == SPE_CLASS_LDST) {
        collect_data_address(env, s);
    }

    if (env_archcpu(env)->events) {
        env_archcpu(env)->events->on_access = note_access;
    }

    spe->count[ARM_SPE_COUNT_FEED]++;
    env->spe.in_flight = true;
}

/* Compare SPECollectRecord(). A filter that asks for nothing is ignored. */
static bool passes_filters(CPUARMState *env, const SPEOp *op)
{
    uint64_t fcr = env->spe.pmsfcr;

    if (FIELD_EX64(fcr, PMSFCR, FE) &&
        (env->spe.pmsevfr & ~(uint64_t)op->events)) {
        return false;
    }
    if (FIELD_EX64(fcr, PMSFCR, FNE) && (env->spe.pmsnevfr & op->events)) {
        return false;
    }
    if (FIELD_EX64(fcr, PMSFCR, FT) && (fcr & PMSFCR_TYPE_MASK) &&
        !(fcr & op->type)) {
        return false;
    }
    return !FIELD_EX64(fcr, PMSFCR, FL) || op->latency >= env->spe.pmslatfr;
}

/* @outcome says whether the instruction retired, took an exception or both. */
static void complete_sample(CPUARMState *env, uint32_t outcome)
{
    ARMCPU *cpu = env_archcpu(env);
    ARMSPE *spe = cpu->spe;
    SPESample *s = &spe->sample;

    env->spe.in_flight = false;
    s->op.events |= outcome;

    if (cpu->events) {
        cpu->events->on_access = NULL;
        arm_events_resolve(env);
        if (s->op.class == SPE_CLASS_BRANCH && cpu->events->last_missed) {
            s->op.events |= SPE_EV_MISPREDICTED;
        }
    }
    if (cpu->prop_spe_v1 && s->op.type == R_PMSFCR_ST_MASK) {
        s->op.events &= ~SPE_EV_L1D_ACCESS;
    }

    /* An exception return must not reveal where unprofiled code runs. */
    if (s->op.class == SPE_CLASS_BRANCH && (outcome & SPE_EV_RETIRED) &&
        (cpu->prop_spe_v1 || !(s->op.events & SPE_EV_NOT_TAKEN)) &&
        arm_spe_enabled(env, arm_current_el(env))) {
        set_address(s, SPE_ADDR_TARGET, pc_payload(env, env->pc));
    }

    if (spe_buffer_enabled(env) && passes_filters(env, &s->op)) {
        spe->count[ARM_SPE_COUNT_FILTRATE]++;
        if (FIELD_EX64(env->spe.pmblimitr, PMBLIMITR, FM) !=
            PMBLIMITR_FM_DISCARD) {
            spe_buffer_write(env, s);
        }
    }
}

void arm_spe_complete(CPUARMState *env)
{
    if (env->spe.in_flight) {
        complete_sample(env, SPE_EV_RETIRED);
    }
}

/* env->pc is the preferred return address if an exception is being taken. */
void spe_pre_el_change(ARMCPU *cpu, void *opaque)
{
    CPUARMState *env = &cpu->env;
    uint64_t pc = cpu->spe->sample.pc;
    uint32_t outcome = SPE_EV_RETIRED;

    if (!env->spe.in_flight) {
        return;
    }

    switch (CPU(cpu)->exception_index) {
    case EXCP_IRQ:
    case EXCP_FIQ:
    case EXCP_NMI:
    case EXCP_VIRQ:
    case EXCP_VFIQ:
    case EXCP_VINMI:
    case EXCP_VFNMI:
    case EXCP_VSERR:
        break;
    case EXCP_SWI:
    case EXCP_HVC:
    case EXCP_SMC:
        /* The call is the instruction before the return address. */
        if (env->pc == pc + 4) {
            outcome |= SPE_EV_EXCEPTION;
        }
        break;
    case -1:
        /* An exception return: if it is the sample, wait for its target. */
        if (cpu->spe->sample.op.class == SPE_CLASS_BRANCH) {
            return;
        }
        break;
    default:
        if (env->pc == pc) {
            outcome = SPE_EV_EXCEPTION;
        }
        break;
    }
    complete_sample(env, outcome);
}

void spe_post_el_change(ARMCPU *cpu, void *opaque)
{
    arm_spe_complete(&cpu->env);
}

static void set_imminent(CPUARMState *env, bool imminent)
{
    env->spe.imminent = imminent;
    DP_TBFLAG_A64(env->hflags, SPE_IMMINENT, imminent);
}

/*
 * Called on entry to a block that is about to subtract @n from the counter,
 * or to count each instruction if @n is zero. Returns false if the block
 * must be looked up again, because the flags have changed.
 */
uint32_t HELPER(spe_block)(CPUARMState *env, uint32_t n)
{
    set_imminent(env, false);
    arm_spe_complete(env);
    if (!EX_TBFLAG_A64(env->hflags, SPE_ACTIVE)) {
        return false;
    }
    if (!n) {
        return true;
    }

    if (!env->spe.pmsicr) {
        /* As in spe_insn, but the block goes on to subtract the first too. */
        uint32_t interval = next_interval(env);

        spe_set_counter(env, MIN(interval + 1ULL, UINT32_MAX));
    }
    if (env->spe.pmsicr <= n) {
        set_imminent(env, true);
        return false;
    }
    return true;
}

/*
 * Called before an instruction that has taken the counter to zero or below.
 * Compare SPEToCollectSample(): the instruction that finds the counter at
 * zero only reloads it, so one in INTERVAL + 1 is selected.
 */
void HELPER(spe_insn)(CPUARMState *env, uint32_t page_offset, uint32_t insn)
{
    if (env->spe.pmsicr) {
        spe_set_counter(env, next_interval(env));
    } else {
        start_sample(env, (env->pc & TARGET_PAGE_MASK) | page_offset, insn);
    }
}
