/*
 * x86 performance monitoring under TCG: counting and overflow
 *
 * SPDX-License-Identifier: GPL-2.0-or-later
 */

#include "qemu/osdep.h"
#include "qemu/main-loop.h"
#include "cpu.h"
#include "accel/tcg/irq-skid.h"
#include "exec/exec-all.h"
#include "exec/helper-proto.h"
#include "exec/translation-block.h"
#include "hw/i386/apic.h"
#include "system/cpu-timers.h"
#include "pmu-internal.h"

#define HF_PMU_MASK (HF_PMU_INSN_MASK | HF_PMU_BRANCH_MASK | HF_PMU_MEMORY_MASK)

/*
 * Handlers restart the counters a few instructions before they unmask the
 * APIC.  On hardware the latency of the PMI carries an overflow across that
 * gap.  Here there is no latency, so a masked PMI is retried for a while.
 */
#define PMI_HOLD_TICKS  256
#define PMI_RETRY_TICKS 32

/*
 * A timer would have to go through the main loop, and come late by more than
 * a typical sampling period.  Counters stop when the CPU does, so the vCPU
 * can watch the clock itself, more often as the overflow draws near.
 */
#define POLL_NS_PER_TICK 16
#define POLL_MIN_TICKS   32
#define POLL_MAX_TICKS   4096

/*
 * With irq-skid, an overflow that the clock brings about waits for a random
 * number of ticks.  A change of mode or of a register would cut that short and
 * collect the samples, so keep it small beside the time since the last one.
 */
#define SKID_FRACTION  4
#define SKID_MIN_TICKS 64

/* Without icount the TSC is the host's, and only a bound on it is known. */
#define MAX_TSC_PER_NS 8

/* What has happened between two syncs, branches and accesses aside. */
typedef struct X86PMUInterval {
    uint64_t ns;
    uint64_t tsc;
    uint64_t cycles;
    uint64_t insns;
} X86PMUInterval;

static bool source_is_clock(X86PMUSource source)
{
    return source >= X86_PMU_CYCLES && source <= X86_PMU_CRYSTAL;
}

void x86_pmu_watch_branches(X86PMU *pmu)
{
    pmu->in_use = true;
    pmu->hflags |= HF_PMU_INSN_MASK | HF_PMU_BRANCH_MASK;
}

/* Code is fetched again after a branch. */
void x86_pmu_watch_accesses(X86PMU *pmu)
{
    x86_pmu_watch_branches(pmu);
    pmu->hflags |= HF_PMU_MEMORY_MASK;
    if (!pmu->caches) {
        pmu->caches = cache_model_new(env_cpu(pmu->env));
    }
}

void x86_pmu_program(X86PMU *pmu, unsigned n, X86PMUEvent event,
                     uint64_t select, bool allowed, bool precise)
{
    X86PMUCounter *c = &pmu->counter[n];
    unsigned cmask = extract64(select, EVTSEL_CMASK_SHIFT, 8);
    bool invert = cmask && (select & EVTSEL_INV);

    /* There is at most one event in a cycle, and a clock has one in each. */
    c->tally = X86_PMU_EACH;
    if (!(select & EVTSEL_EN) || event.source == X86_PMU_NOTHING) {
        event.source = X86_PMU_NOTHING;
    } else if (cmask > 1) {
        event.source = invert ? X86_PMU_CYCLES : X86_PMU_NOTHING;
    } else if (invert && source_is_clock(event.source)) {
        event.source = X86_PMU_NOTHING;
    } else if (invert && !(select & EVTSEL_EDGE)) {
        c->tally = X86_PMU_CYCLES_WITHOUT;
    }
    if ((select & EVTSEL_EDGE) && source_is_clock(event.source)) {
        c->tally = X86_PMU_STARTS;
    }

    c->event = event;
    c->interrupt = select & EVTSEL_INT;
    c->precise = precise;
    c->counts[0] = c->counts[1] = false;
    if (event.source == X86_PMU_NOTHING) {
        c->asserted = false;
        return;
    }
    c->counts[0] = allowed && (select & EVTSEL_OS);
    c->counts[1] = allowed && (select & EVTSEL_USR);

    /* Ignore @allowed, which changes too often to switch translations. */
    pmu->in_use = true;
    pmu->programmed |= BIT(n);
    if (c->interrupt || precise || !source_is_clock(event.source) ||
        event.source == X86_PMU_OTHER_SLOTS) {
        pmu->hflags |= HF_PMU_INSN_MASK;
    }
    if (event.source == X86_PMU_BRANCHES || event.source == X86_PMU_MISSES) {
        x86_pmu_watch_branches(pmu);
        pmu->counts_branches = true;
    } else if (event.source == X86_PMU_ACCESSES) {
        x86_pmu_watch_accesses(pmu);
    }
}

static uint64_t pmu_ns_to_cycles(X86PMU *pmu, uint64_t ns)
{
    uint64_t hz = env_archcpu(pmu->env)->core_freq;
    uint64_t part = ns % NANOSECONDS_PER_SECOND * hz + pmu->cycle_fraction;

    pmu->cycle_fraction = part % NANOSECONDS_PER_SECOND;
    return ns / NANOSECONDS_PER_SECOND * hz + part / NANOSECONDS_PER_SECOND;
}

/* The time that @cycles take, or less if that is long. */
static uint64_t pmu_cycles_to_ns(X86PMU *pmu, uint64_t cycles)
{
    uint64_t parts = MIN(cycles, UINT32_MAX) * NANOSECONDS_PER_SECOND;

    return DIV_ROUND_UP(parts - pmu->cycle_fraction,
                        env_archcpu(pmu->env)->core_freq);
}

static X86PMUInterval pmu_end_interval(X86PMU *pmu, uint64_t ticks)
{
    CPUX86State *env = pmu->env;
    int64_t ns = qemu_clock_get_ns(QEMU_CLOCK_VIRTUAL);
    uint64_t tsc = muldiv64(cpu_get_tsc(env),
                            env_archcpu(env)->ref_cycles_percent, 100);
    X86PMUInterval span = {
        .insns = ticks - pmu->ticks - (env->pmu_rep_ticks - pmu->rep_ticks),
    };

    if (pmu->running) {
        span.ns = MAX(ns - pmu->ns, 0);
        span.tsc = MAX((int64_t)(tsc - pmu->tsc), 0);
        span.cycles = pmu_ns_to_cycles(pmu, span.ns);
    }
    x86_lbr_settle(&pmu->lbr, pmu->ticks, ticks, span.cycles);
    pmu->pmi_hold -= MIN(pmu->pmi_hold, ticks - pmu->ticks);
    pmu->ns = ns;
    pmu->tsc = tsc;
    pmu->ticks = ticks;
    pmu->rep_ticks = env->pmu_rep_ticks;
    return span;
}

static uint64_t sum_kinds(const uint64_t *counts, uint64_t kinds)
{
    uint64_t sum = 0;

    for (; kinds; kinds &= kinds - 1) {
        sum += counts[ctz64(kinds)];
    }
    return sum;
}

static uint64_t pmu_events(X86PMU *pmu, X86PMUEvent event,
                           const X86PMUInterval *span)
{
    uint64_t slots = span->cycles * pmu->slots_per_cycle;

    switch (event.source) {
    case X86_PMU_CYCLES:
        return span->cycles;
    case X86_PMU_SLOTS:
        return slots;
    case X86_PMU_OTHER_SLOTS:
        return slots - MIN(slots, span->insns);
    case X86_PMU_TSC:
        return span->tsc;
    case X86_PMU_CRYSTAL:
        return span->ns;
    case X86_PMU_INSNS:
        return span->insns;
    case X86_PMU_BRANCHES:
        return sum_kinds(pmu->branches, event.kinds);
    case X86_PMU_MISSES:
        return sum_kinds(pmu->misses, event.kinds);
    case X86_PMU_ACCESSES:
        return sum_kinds(pmu->accesses, event.kinds);
    default:
        g_assert_not_reached();
    }
}

static uint64_t pmu_increment(X86PMU *pmu, X86PMUCounter *c,
                              const X86PMUInterval *span)
{
    bool was_asserted = c->asserted;
    uint64_t events;

    c->asserted = pmu->running && c->counts[pmu->user];
    if (!c->asserted) {
        return 0;
    }

    events = pmu_events(pmu, c->event, span);
    switch (c->tally) {
    case X86_PMU_EACH:
        return events;
    case X86_PMU_CYCLES_WITHOUT:
        return span->cycles - MIN(events, span->cycles);
    case X86_PMU_STARTS:
        return !was_asserted;
    default:
        g_assert_not_reached();
    }
}

static void pmu_deliver_pmi(X86PMU *pmu)
{
    DeviceState *apic = env_archcpu(pmu->env)->apic_state;

    BQL_LOCK_GUARD();
    if (!apic || apic_deliver_pmi(apic, pmu->model->pmi_masks_lvt) ||
        !pmu->model->pmi_masks_lvt) {
        pmu->pmi_hold = 0;
    }
}

void x86_pmu_raise(X86PMU *pmu)
{
    pmu->pmi_hold = PMI_HOLD_TICKS;
    pmu_deliver_pmi(pmu);
}

static void pmu_configure(X86PMU *pmu)
{
    pmu->hflags = pmu->programmed = 0;
    pmu->in_use = pmu->counts_branches = false;
    pmu->model->configure(pmu);
    pmu->env->hflags = (pmu->env->hflags & ~HF_PMU_MASK) | pmu->hflags;
}

void x86_pmu_sync(X86PMU *pmu, bool retiring)
{
    CPUX86State *env = pmu->env;
    /* The TB adds its own tick once the helper has returned. */
    bool ahead = retiring && (env->hflags & HF_PMU_INSN_MASK);
    X86PMUInterval span = pmu_end_interval(pmu, env->pmu_ticks + ahead);
    unsigned overflowed = 0;
    bool pmi = false;

    pmu->aperf += span.cycles;
    pmu->mperf += span.tsc;
    for (unsigned todo = pmu->programmed; todo; todo &= todo - 1) {
        unsigned i = ctz32(todo);
        X86PMUCounter *c = &pmu->counter[i];

        c->value += pmu_increment(pmu, c, &span);
        if (c->value > X86_PMU_COUNT_MASK) {
            c->value &= X86_PMU_COUNT_MASK;
            overflowed |= BIT(i);
            c->armed = c->precise;
            pmi |= c->interrupt && !c->precise;
        }
    }
    memset(pmu->branches, 0, sizeof(pmu->branches));
    memset(pmu->misses, 0, sizeof(pmu->misses));
    if (pmu->caches) {
        memset(pmu->accesses, 0, sizeof(pmu->accesses));
    }

    if (overflowed && pmu->model->overflow) {
        pmu->model->overflow(pmu, overflowed, pmi);
        pmu_configure(pmu);
    }
    if (pmi) {
        x86_pmu_raise(pmu);
    } else if (pmu->pmi_hold) {
        pmu_deliver_pmi(pmu);
    }
}

/* Choose when translated code calls helper_pmu_check() next. */
static void pmu_set_check(X86PMU *pmu, uint64_t ticks, int64_t ns)
{
    uint64_t limit = pmu->tick_limit;

    if (pmu->ns_limit != INT64_MAX) {
        uint64_t gap = (pmu->ns_limit - ns) / POLL_NS_PER_TICK;

        gap = MIN(MAX(gap, POLL_MIN_TICKS), POLL_MAX_TICKS);
        limit = MIN(limit, ticks + gap);
    }
    pmu->env->pmu_tick_limit = limit;
}

/* The ticks after which the armed counter @n needs helper_pmu_check(). */
static uint64_t pmu_ticks_to_sample(X86PMU *pmu, unsigned n)
{
    X86PMUCounter *c = &pmu->counter[n];

    if (pmu->triggered & BIT(n)) {
        return c->op.end_tick - MIN(c->op.end_tick, pmu->ticks);
    }
    return x86_pmu_steps(c) ? 0 : X86_PMU_COUNT_MASK;
}

/* Find the earliest point at which an interrupt or a sample can be due. */
static void pmu_arm(X86PMU *pmu)
{
    uint64_t ticks = pmu->pmi_hold ? PMI_RETRY_TICKS : X86_PMU_COUNT_MASK;
    uint64_t ns = UINT64_MAX;

    pmu->branches_left = pmu->misses_left = pmu->accesses_left = UINT64_MAX;
    pmu->limited_outcomes = pmu->waiting = 0;
    pmu->triggered &= pmu->programmed;
    for (unsigned todo = pmu->programmed; todo; todo &= todo - 1) {
        unsigned i = ctz32(todo);
        X86PMUCounter *c = &pmu->counter[i];
        uint64_t left = X86_PMU_COUNT_MASK - c->value + 1;

        if (!c->armed || !c->precise) {
            pmu->triggered &= ~BIT(i);
        } else if (c->counts[pmu->user] || (pmu->triggered & BIT(i))) {
            pmu->waiting |= BIT(i);
            ticks = MIN(ticks, pmu_ticks_to_sample(pmu, i));
        }
        if (!(c->interrupt || c->precise) || !c->counts[pmu->user]) {
            continue;
        }
        if (c->tally == X86_PMU_STARTS) {
            ticks = c->asserted ? ticks : MIN(ticks, 1);
            continue;
        }
        switch (c->tally == X86_PMU_EACH ? c->event.source : X86_PMU_CYCLES) {
        case X86_PMU_CYCLES:
            ns = MIN(ns, pmu_cycles_to_ns(pmu, left));
            break;
        case X86_PMU_SLOTS:
        case X86_PMU_OTHER_SLOTS:
            left = DIV_ROUND_UP(left, pmu->slots_per_cycle);
            ns = MIN(ns, pmu_cycles_to_ns(pmu, left));
            break;
        case X86_PMU_TSC:
            left = left * 100 /
                   MAX(env_archcpu(pmu->env)->ref_cycles_percent, 100);
            left = MAX(left, 1);
            ns = MIN(ns, icount_enabled() ? left : left / MAX_TSC_PER_NS + 1);
            break;
        case X86_PMU_CRYSTAL:
            ns = MIN(ns, left);
            break;
        case X86_PMU_INSNS:
            ticks = MIN(ticks, left);
            break;
        case X86_PMU_BRANCHES:
            pmu->branches_left = MIN(pmu->branches_left, left);
            break;
        case X86_PMU_MISSES:
            pmu->misses_left = MIN(pmu->misses_left, left);
            break;
        case X86_PMU_ACCESSES:
            pmu->accesses_left = MIN(pmu->accesses_left, left);
            pmu->limited_outcomes |= c->event.kinds;
            break;
        default:
            g_assert_not_reached();
        }
    }

    pmu->ns_limit = INT64_MAX;
    if (ns != UINT64_MAX) {
        if (icount_enabled()) {
            ticks = MIN(ticks, icount_round(ns));
        } else {
            pmu->ns_limit = pmu->ns + ns;
        }
    }
    pmu->tick_limit = pmu->ticks + ticks;
    pmu_set_check(pmu, pmu->ticks, pmu->ns);
}

static uint32_t pmu_cpu_mode(CPUX86State *env)
{
    return env->hflags & (HF_CPL_MASK | HF_SMM_MASK | HF_GUEST_MASK);
}

void x86_pmu_update(X86PMU *pmu)
{
    pmu->mode = pmu_cpu_mode(pmu->env);
    pmu->user = pmu->mode & HF_CPL_MASK;
    pmu->update_ticks = pmu->ticks;
    pmu_configure(pmu);
    pmu_arm(pmu);
}

void x86_pmu_follow_mode(X86PMU *pmu)
{
    if (pmu->in_use && pmu->mode != pmu_cpu_mode(pmu->env)) {
        x86_pmu_sync(pmu, false);
        x86_pmu_update(pmu);
    }
}

void x86_pmu_mode_changed(CPUX86State *env)
{
    x86_pmu_follow_mode(env->pmu);
}

void x86_pmu_exec_enter(CPUX86State *env)
{
    X86PMU *pmu = env->pmu;

    /* With icount, other vCPUs may have moved the clock a long way. */
    if (!pmu->running || icount_enabled()) {
        x86_pmu_sync(pmu, false);
    }
    pmu->running = true;
    x86_pmu_update(pmu);
}

void x86_pmu_before_interrupt(CPUX86State *env)
{
    X86PMU *pmu = env->pmu;

    if (pmu->triggered) {
        x86_pmu_sync(pmu, false);
        x86_pmu_sample(pmu, false);
        x86_pmu_update(pmu);
    }
}

void x86_pmu_exec_exit(CPUX86State *env)
{
    x86_pmu_sync(env->pmu, false);
    x86_pmu_sample(env->pmu, false);
    env->pmu->running = !env_cpu(env)->halted;
}

/* The clock has reached ns_limit; choose the instruction that notices. */
static void pmu_skid(X86PMU *pmu)
{
    CPUX86State *env = pmu->env;
    uint64_t range = (env->pmu_ticks - pmu->update_ticks) / SKID_FRACTION;
    uint64_t skid;

    range = MIN(MAX(range, SKID_MIN_TICKS), tcg_irq_skid);
    skid = g_random_int_range(0, range);

    /* Not from pmu_ticks: if a REP has run past the limit, it is to blame. */
    pmu->tick_limit = MIN(pmu->tick_limit, env->pmu_tick_limit + skid);
    pmu->ns_limit = INT64_MAX;
    env->pmu_tick_limit = pmu->tick_limit;
}

/* A TB of @insns instructions is about to run past env->pmu_tick_limit. */
void helper_pmu_check(CPUX86State *env, uint32_t insns, uint32_t cflags)
{
    CPUState *cs = env_cpu(env);
    X86PMU *pmu = env->pmu;
    uint64_t ticks = env->pmu_ticks;

    if (pmu->ns_limit != INT64_MAX && ticks < pmu->tick_limit) {
        int64_t ns = qemu_clock_get_ns(QEMU_CLOCK_VIRTUAL);

        if (ns < pmu->ns_limit) {
            pmu_set_check(pmu, ticks, ns);
        } else if (tcg_irq_skid) {
            pmu_skid(pmu);
        } else {
            x86_pmu_sync(pmu, false);
            pmu_arm(pmu);
        }
        if (ticks + insns <= pmu->tick_limit && !cpu_loop_exit_requested(cs)) {
            return;
        }
    }

    /* Abandon the TB; this also makes the icount clock readable. */
    cpu_restore_state(cs, GETPC());
    cs->neg.can_do_io = true;
    if (ticks >= pmu->tick_limit) {
        x86_pmu_sync(pmu, false);
        pmu_arm(pmu);
        if (pmu->waiting) {
            x86_pmu_sample(pmu, true);
            x86_pmu_update(pmu);
        }
    } else if (ticks + insns > pmu->tick_limit) {
        cs->cflags_next_tb = (cflags & ~CF_COUNT_MASK) |
                             (pmu->tick_limit - ticks);
    }
    cpu_loop_exit_noexc(cs);
}
