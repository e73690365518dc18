/*
 * Arm PMU events of instructions, branches and accesses
 *
 * These are totals, of which the PMU takes differences as it does of cycles.
 * Where it would set a timer for an overflow, it sets a limit here.
 *
 * SPDX-License-Identifier: GPL-2.0-or-later
 */

#include "qemu/osdep.h"
#include "qemu/main-loop.h"
#include "cpu.h"
#include "exec/cpu_ldst.h"
#include "exec/exec-all.h"
#include "exec/translation-block.h"
#include "internals.h"
#include "syndrome.h"
#include "events-internal.h"

#define HELPER_H "tcg/helper-events.h"
#include "exec/helper-proto.h.inc"
#undef HELPER_H

QEMU_BUILD_BUG_ON(ARM_NUM_EVENTS > 64);

static const uint64_t outcomes[ARM_NUM_EVENTS] = {
    [ARM_EVENT_L1I_CACHE] = CACHE_FETCHES,
    [ARM_EVENT_L1I_CACHE_REFILL] = CACHE_FETCHES & CACHE_L1_MISSES,
    [ARM_EVENT_L1I_TLB] = CACHE_FETCHES,
    [ARM_EVENT_L1I_TLB_REFILL] = CACHE_FETCHES & CACHE_TLB_L1_MISSES,
    [ARM_EVENT_ITLB_WALK] = CACHE_FETCHES & CACHE_WALKS,
    [ARM_EVENT_LD_RETIRED] = CACHE_LOADS,
    [ARM_EVENT_ST_RETIRED] = CACHE_STORES,
    [ARM_EVENT_LD_SPEC] = CACHE_LOADS,
    [ARM_EVENT_ST_SPEC] = CACHE_STORES,
    [ARM_EVENT_MEM_ACCESS] = CACHE_DATA,
    [ARM_EVENT_L1D_CACHE] = CACHE_DATA,
    [ARM_EVENT_L1D_CACHE_REFILL] = CACHE_DATA & CACHE_L1_MISSES,
    [ARM_EVENT_L1D_TLB] = CACHE_DATA,
    [ARM_EVENT_L1D_TLB_REFILL] = CACHE_DATA & CACHE_TLB_L1_MISSES,
    [ARM_EVENT_DTLB_WALK] = CACHE_DATA & CACHE_WALKS,
    [ARM_EVENT_L2D_CACHE] = CACHE_L1_MISSES,
    [ARM_EVENT_L2D_CACHE_REFILL] = CACHE_L2_MISSES,
    [ARM_EVENT_LL_CACHE_RD] = CACHE_LOADS & CACHE_L2_MISSES,
    [ARM_EVENT_LL_CACHE_MISS_RD] = CACHE_LOADS & CACHE_LLC_MISSES,
};

void arm_events_init(ARMEvents *ev)
{
    for (ARMEvent event = 0; event < ARM_NUM_EVENTS; event++) {
        for (uint64_t todo = outcomes[event]; todo; todo &= todo - 1) {
            ev->counts_as[ctz64(todo)] |= BIT_ULL(event);
        }
    }
}

#define WATCH_FOR_EVENT(name, number) \
    [number] = ARM_EVENT_##name < ARM_EVENT_L1I_CACHE_REFILL ? \
               ARM_WATCH_BRANCHES : ARM_WATCH_ACCESSES,

/* PMCR_EL0.E and the filters change too often to switch translations. */
ARMWatch arm_events_watch(CPUARMState *env)
{
    static const uint8_t needs[] = { FOR_EACH_ARM_EVENT(WATCH_FOR_EVENT) };
    ARMWatch watch = brbe_in_use(env) ? ARM_WATCH_BRANCHES : ARM_WATCH_NOTHING;

    for (unsigned i = 0; i < pmu_num_counters(env); i++) {
        unsigned number = env->cp15.c14_pmevtyper[i] & PMXEVTYPER_EVTCOUNT;

        if ((env->cp15.c9_pmcnten & BIT(i)) && number < ARRAY_SIZE(needs)) {
            watch = MAX(watch, needs[number]);
        }
    }
    return watch;
}

/* Nothing is speculative, and only the back end stalls. */
static ARMEvent counted_as(ARMEvent event)
{
    switch (event) {
    case ARM_EVENT_INST_SPEC:
    case ARM_EVENT_OP_RETIRED:
    case ARM_EVENT_OP_SPEC:
        return ARM_EVENT_INST_RETIRED;
    case ARM_EVENT_STALL_BACKEND:
        return ARM_EVENT_STALL;
    case ARM_EVENT_STALL_SLOT_BACKEND:
        return ARM_EVENT_STALL_SLOT;
    default:
        return event;
    }
}

/* An instruction takes one slot, in a cycle of its own if there are enough. */
static void count_stalls(CPUARMState *env)
{
    ARMEvents *ev = env_archcpu(env)->events;
    int64_t cycles = arm_core_clock_cycles(env_archcpu(env)) -
                     ev->stalls_cycles;
    int64_t retired = env->events.retired - ev->stalls_retired;

    ev->stalls_cycles += cycles;
    ev->stalls_retired += retired;
    ev->count[ARM_EVENT_STALL] += MAX(cycles - retired, 0);
    ev->count[ARM_EVENT_STALL_SLOT] +=
        MAX(cycles * ARM_SLOTS_PER_CYCLE - retired, 0);
}

uint64_t arm_events_count(CPUARMState *env, ARMEvent event)
{
    event = counted_as(event);
    if (event == ARM_EVENT_STALL || event == ARM_EVENT_STALL_SLOT) {
        count_stalls(env);
    }
    return event == ARM_EVENT_INST_RETIRED ? env->events.retired :
           env_archcpu(env)->events->count[event];
}

int64_t arm_events_notify_after(CPUARMState *env, ARMEvent event,
                                uint64_t count)
{
    ARMCPU *cpu = env_archcpu(env);
    uint64_t *limit = &cpu->events->limit[counted_as(event)];

    switch (counted_as(event)) {
    case ARM_EVENT_STALL:
        return arm_core_clock_ns_for_cycles(cpu, count);
    case ARM_EVENT_STALL_SLOT:
        count = DIV_ROUND_UP(count, ARM_SLOTS_PER_CYCLE);
        return arm_core_clock_ns_for_cycles(cpu, count);
    default:
        count = MIN(count, INT64_MAX);
        *limit = MIN(*limit, arm_events_count(env, event) + count);
        return -1;
    }
}

void arm_events_forget_limits(ARMEvents *ev)
{
    memset(ev->limit, 0xff, sizeof(ev->limit));
    ev->due = false;
}

static void count(ARMEvents *ev, ARMEvent event, bool happened)
{
    ev->count[event] += happened;
    ev->due |= ev->count[event] >= ev->limit[event];
}

static void count_branch(ARMEvents *ev, bool taken, bool missed)
{
    count(ev, ARM_EVENT_BR_RETIRED, true);
    count(ev, ARM_EVENT_BR_PRED, true);
    count(ev, ARM_EVENT_PC_WRITE_RETIRED, taken);
    count(ev, ARM_EVENT_BR_MIS_PRED, missed);
    count(ev, ARM_EVENT_BR_MIS_PRED_RETIRED, missed);
    ev->last_missed = missed;
    if (taken) {
        ev->fetched = 0;
    }
}

static bool mispredicted(BranchPredictor *bp, const ARMBranch *b, bool taken)
{
    if (b->type == ARM_BR_CALL || b->type == ARM_BR_INDIRECT_CALL) {
        bp_push_return(bp, b->from + 4);
    }
    switch (b->type) {
    case ARM_BR_CONDITIONAL:
        return bp_missed_direction(bp, b->from / 4, taken);
    case ARM_BR_INDIRECT:
    case ARM_BR_INDIRECT_CALL:
        return bp_missed_target(bp, b->from / 4, b->to);
    case ARM_BR_RETURN:
        return bp_missed_return(bp, b->to);
    default:
        return false;
    }
}

static ARMBranch take_pending(CPUARMState *env)
{
    uint32_t pending = env->events.branch;

    env->events.branch = 0;
    return (ARMBranch) {
        .type = FIELD_EX32(pending, PENDING, TYPE),
        .from = env_archcpu(env)->events->page |
                FIELD_EX32(pending, PENDING, PAGE_OFFSET),
        .to = env->pc,
        .from_el = arm_current_el(env),
        .to_el = arm_current_el(env),
    };
}

void arm_events_resolve(CPUARMState *env)
{
    ARMEvents *ev = env_archcpu(env)->events;
    ARMBranch b;
    bool taken;

    if (!env->events.branch) {
        return;
    }
    b = take_pending(env);
    taken = b.type != ARM_BR_CONDITIONAL || b.to != b.from + 4;
    b.missed = mispredicted(&ev->predictor, &b, taken);
    count_branch(ev, taken, b.missed);
    if (taken) {
        brbe_branch(env, &b);
    }
}

static ARMBranchType exception_type(CPUARMState *env)
{
    unsigned ec = syn_get_ec(env->exception.syndrome);

    switch (env_cpu(env)->exception_index) {
    case EXCP_IRQ:
    case EXCP_VIRQ:
    case EXCP_NMI:
    case EXCP_VINMI:
        return ARM_BR_IRQ;
    case EXCP_FIQ:
    case EXCP_VFIQ:
    case EXCP_VFNMI:
        return ARM_BR_FIQ;
    case EXCP_VSERR:
        return ARM_BR_SERROR;
    case EXCP_SWI:
    case EXCP_HVC:
    case EXCP_SMC:
        return ARM_BR_SYSTEM_CALL;
    }

    switch (ec) {
    case EC_INSNABORT:
    case EC_INSNABORT_SAME_EL:
        return ARM_BR_INSN_FAULT;
    case EC_DATAABORT:
    case EC_DATAABORT_SAME_EL:
        return ARM_BR_DATA_FAULT;
    case EC_PCALIGNMENT:
    case EC_SPALIGNMENT:
        return ARM_BR_ALIGNMENT;
    case EC_WATCHPOINT:
    case EC_WATCHPOINT_SAME_EL:
        return ARM_BR_DATA_DEBUG;
    default:
        return ec >= EC_BREAKPOINT ? ARM_BR_INSN_DEBUG : ARM_BR_TRAP;
    }
}

/* env->pc is the preferred return address if an exception is being taken. */
void arm_events_pre_el_change(ARMCPU *cpu, void *opaque)
{
    CPUARMState *env = &cpu->env;
    ARMEvents *ev = cpu->events;
    ARMBranchType type;

    if (CPU(cpu)->exception_index < 0) {
        ev->changing = env->events.branch;
        if (ev->changing) {
            ev->change = take_pending(env);
            count_branch(ev, true, false);
        }
        return;
    }

    type = exception_type(env);
    if (type == ARM_BR_TRAP && env->events.branch) {
        /* It is the branch that has trapped. */
        env->events.branch = 0;
        env->events.retired--;
    }
    arm_events_resolve(env);
    env->events.retired += type == ARM_BR_SYSTEM_CALL;
    ev->fetched = 0;
    ev->changing = true;
    ev->change = (ARMBranch) {
        .type = type,
        .from = env->pc,
        .from_el = is_a64(env) ? arm_current_el(env) : -1,
    };
}

void arm_events_post_el_change(ARMCPU *cpu, void *opaque)
{
    CPUARMState *env = &cpu->env;
    ARMEvents *ev = cpu->events;

    if (ev->changing) {
        ev->change.to = env->pc;
        ev->change.to_el = is_a64(env) ? arm_current_el(env) : -1;
        ev->changing = false;
        brbe_branch(env, &ev->change);
    }
    brbe_settle(env);
}

void arm_events_exec_exit(CPUARMState *env)
{
    arm_events_resolve(env);
    if (brbe_in_use(env)) {
        BQL_LOCK_GUARD();
        brbe_settle(env);
    }
}

/* A block of @insns instructions begins. */
void HELPER(events_block)(CPUARMState *env, uint32_t insns, uint32_t cflags)
{
    CPUState *cs = env_cpu(env);
    ARMEvents *ev = env_archcpu(env)->events;
    uint64_t limit = ev->limit[ARM_EVENT_INST_RETIRED];
    uint64_t retired = env->events.retired;

    arm_events_resolve(env);
    ev->page = env->pc & TARGET_PAGE_MASK;

    /* With these flags the block is one instruction that must execute now. */
    if (likely(!ev->due && retired + insns <= limit) ||
        (cflags & (CF_NOIRQ | CF_NO_GOTO_PTR))) {
        return;
    }

    /* Abandon the block; this also makes the icount clock readable. */
    cpu_restore_state(cs, GETPC());
    cs->neg.can_do_io = true;
    if (ev->due || retired >= limit) {
        BQL_LOCK_GUARD();
        arm_events_forget_limits(ev);
        arm_pmu_timer_cb(env_archcpu(env));
    } else {
        cs->cflags_next_tb = (cflags & ~CF_COUNT_MASK) | (limit - retired);
    }
    cpu_loop_exit_noexc(cs);
}

static bool count_access(CPUARMState *env, int mmu_idx, CacheAccess *access)
{
    ARMEvents *ev = env_archcpu(env)->events;

    if (!ev->caches) {
        ev->caches = cache_model_new(env_cpu(env));
    }
    if (!cache_model_access(ev->caches, mmu_idx, access)) {
        return false;
    }
    for (uint64_t todo = ev->counts_as[cache_outcome(access)]; todo;
         todo &= todo - 1) {
        count(ev, ctz64(todo), true);
    }
    return true;
}

void HELPER(events_access)(CPUARMState *env, uint64_t addr, uint32_t oi,
                           uint32_t type)
{
    ARMEvents *ev = env_archcpu(env)->events;
    CacheAccess access = { .addr = addr, .type = type };

    if (count_access(env, get_mmuidx(oi), &access) && ev->on_access) {
        ev->on_access(env, &access);
    }
}

void HELPER(events_fetch)(CPUARMState *env, uint32_t page_offset)
{
    ARMEvents *ev = env_archcpu(env)->events;
    CacheAccess access = {
        .addr = ev->page | page_offset, .type = MMU_INST_FETCH,
    };
    uint64_t line = (access.addr >> CACHE_LINE_BITS) + 1;

    if (line != ev->fetched) {
        ev->fetched = line;
        count_access(env, cpu_mmu_index(env_cpu(env), true), &access);
    }
}
