/*
 * x86 performance monitoring under TCG: sampling the exact instruction
 *
 * SPDX-License-Identifier: GPL-2.0-or-later
 */

/*
 * The overflow of a precise counter arms it, and its next event triggers it.
 * A branch or an access does so from its helper, and ends its TB.  For any
 * other event the next instruction is given a TB of its own.  Either way the
 * model gets the sample as the next TB starts, with all registers in place.
 */

#include "qemu/osdep.h"
#include "cpu.h"
#include "pmu-internal.h"

bool x86_pmu_steps(const X86PMUCounter *c)
{
    return c->tally != X86_PMU_EACH || c->event.source <= X86_PMU_INSNS;
}

static void trigger(X86PMU *pmu, unsigned n, target_ulong ip, uint64_t end_tick)
{
    pmu->triggered |= BIT(n);
    pmu->counter[n].op = (X86PMUOp) { .ip = ip, .end_tick = end_tick };
    x86_pmu_sync_soon(pmu);
}

static bool is_trigger(X86PMU *pmu, unsigned n, X86PMUSource source,
                       unsigned kind)
{
    X86PMUCounter *c = &pmu->counter[n];

    return !(pmu->triggered & BIT(n)) && c->tally == X86_PMU_EACH &&
           c->event.source == source && (c->event.kinds & BIT_ULL(kind));
}

/* The op of counter @n, if that is the instruction at @ip. */
static X86PMUOp *op_at(X86PMU *pmu, unsigned n, target_ulong ip)
{
    X86PMUOp *op = &pmu->counter[n].op;

    return (pmu->triggered & BIT(n)) && op->ip == ip ? op : NULL;
}

void x86_pmu_note_branch(X86PMU *pmu, X86BranchKind kind, target_ulong from,
                         target_ulong to, bool missed)
{
    for (unsigned todo = pmu->waiting; todo; todo &= todo - 1) {
        unsigned n = ctz32(todo);
        X86PMUOp *op;

        /* A branch has been counted before it calls its helper. */
        if (is_trigger(pmu, n, X86_PMU_BRANCHES, kind) ||
            (missed && is_trigger(pmu, n, X86_PMU_MISSES, kind))) {
            trigger(pmu, n, from, pmu->env->pmu_ticks);
        }
        op = op_at(pmu, n, from);
        if (op) {
            op->is_branch = true;
            op->kind = kind;
            op->target = to;
            op->missed = missed;
        }
    }
}

void x86_pmu_note_access(X86PMU *pmu, target_ulong ip,
                         const CacheAccess *access)
{
    for (unsigned todo = pmu->waiting; todo; todo &= todo - 1) {
        unsigned n = ctz32(todo);
        X86PMUOp *op;

        if (is_trigger(pmu, n, X86_PMU_ACCESSES, cache_outcome(access))) {
            trigger(pmu, n, ip, pmu->env->pmu_ticks + 1);
        } else if (access->type == MMU_INST_FETCH) {
            continue;
        }
        op = op_at(pmu, n, ip);
        if (op && !op->has_access) {
            op->has_access = true;
            op->access = *access;
        }
    }
}

void x86_pmu_sample(X86PMU *pmu, bool going_on)
{
    CPUX86State *env = pmu->env;
    bool pmi = false;

    for (unsigned todo = pmu->waiting; todo; todo &= todo - 1) {
        unsigned n = ctz32(todo);
        X86PMUCounter *c = &pmu->counter[n];

        if (!(pmu->triggered & BIT(n))) {
            if (going_on && x86_pmu_steps(c)) {
                trigger(pmu, n, env->eip, env->pmu_ticks + 1);
            }
        } else if (env->pmu_ticks >= c->op.end_tick) {
            pmu->triggered &= ~BIT(n);
            c->armed = false;
            pmi |= pmu->model->sample(pmu, n);
        } else if (!going_on) {
            pmu->triggered &= ~BIT(n);
        }
    }
    if (pmi) {
        x86_pmu_raise(pmu);
    }
}

/*
 * The counter is at 1 after its trigger, unless the overflow was noticed late.
 * Hardware is never that late, so keep the excess for the next period.
 */
void x86_pmu_reload(X86PMU *pmu, unsigned n, uint64_t value)
{
    X86PMUCounter *c = &pmu->counter[n];
    uint64_t excess = MAX(c->value, 1) - 1;

    value &= X86_PMU_COUNT_MASK;
    c->value = value + excess <= X86_PMU_COUNT_MASK ? value + excess : value;
}
