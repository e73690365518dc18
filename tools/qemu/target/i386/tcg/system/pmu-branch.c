/*
 * x86 performance monitoring under TCG: retired branches
 *
 * SPDX-License-Identifier: GPL-2.0-or-later
 */

#include "qemu/osdep.h"
#include "cpu.h"
#include "exec/helper-proto.h"
#include "pmu-internal.h"

/* A guest's misses are the host's too, so do not branch on @missed. */
static inline QEMU_ALWAYS_INLINE
void count_branch(X86PMU *pmu, X86BranchKind kind, target_ulong from,
                  target_ulong to, bool missed)
{
    if (kind != X86_BR_NOT_TAKEN) {
        pmu->fetched = 0;
    }
    if (unlikely(pmu->waiting)) {
        x86_pmu_note_branch(pmu, kind, from, to, missed);
    }
    if (!pmu->counts_branches) {
        return;
    }
    pmu->branches[kind]++;
    pmu->misses[kind] += missed;
    pmu->branches_left--;
    pmu->misses_left -= missed;
    if (unlikely(!pmu->branches_left || !pmu->misses_left)) {
        x86_pmu_sync_soon(pmu);
    }
}

static inline QEMU_ALWAYS_INLINE
void take_branch(CPUX86State *env, X86BranchKind kind, target_ulong from,
                 target_ulong to, bool missed)
{
    X86PMU *pmu = env->pmu;

    if (pmu->lbr.capture & BIT(kind)) {
        if (kind == X86_BR_RET && (pmu->lbr.select & LBR_SELECT_CALL_STACK)) {
            x86_lbr_pop(&pmu->lbr, env->pmu_ticks);
        } else {
            x86_lbr_push(&pmu->lbr, kind, from, to, missed, env->pmu_ticks);
        }
    }
    count_branch(pmu, kind, from, to, missed);
}

void helper_pmu_not_taken(CPUX86State *env, target_ulong from)
{
    count_branch(env->pmu, X86_BR_NOT_TAKEN, from, 0,
                 bp_missed_direction(&env->pmu->predictor, from, false));
}

void helper_pmu_jcc(CPUX86State *env, target_ulong from, target_ulong to)
{
    take_branch(env, X86_BR_JCC, from, to,
                bp_missed_direction(&env->pmu->predictor, from, true));
}

void helper_pmu_jmp(CPUX86State *env, target_ulong from, target_ulong to)
{
    take_branch(env, X86_BR_JMP, from, to, false);
}

void helper_pmu_jmp_ind(CPUX86State *env, target_ulong from, target_ulong to)
{
    take_branch(env, X86_BR_JMP_IND, from, to,
                bp_missed_target(&env->pmu->predictor, from, to));
}

void helper_pmu_call(CPUX86State *env, target_ulong from, target_ulong to,
                     target_ulong next)
{
    X86PMU *pmu = env->pmu;

    /* A zero-length call only fetches EIP, and no return will match it. */
    if (to != next) {
        bp_push_return(&pmu->predictor, next);
    } else if (pmu->lbr.select & LBR_SELECT_CALL_STACK) {
        count_branch(pmu, X86_BR_CALL, from, to, false);
        return;
    }
    take_branch(env, X86_BR_CALL, from, to, false);
}

void helper_pmu_call_ind(CPUX86State *env, target_ulong from, target_ulong to,
                         target_ulong next)
{
    bp_push_return(&env->pmu->predictor, next);
    take_branch(env, X86_BR_CALL_IND, from, to,
                bp_missed_target(&env->pmu->predictor, from, to));
}

void helper_pmu_ret(CPUX86State *env, target_ulong from, target_ulong to)
{
    take_branch(env, X86_BR_RET, from, to,
                bp_missed_return(&env->pmu->predictor, to));
}

/*
 * The CPU is at the target already.  That is the CPL by which the LBR filters,
 * while the counters are still in the mode that the branch came from.
 */
static void finish_far_transfer(CPUX86State *env, target_ulong from)
{
    X86LBR *lbr = &env->pmu->lbr;

    if (x86_lbr_kinds(lbr, env->hflags & HF_CPL_MASK) & BIT(X86_BR_FAR)) {
        /* The architectural LBR hides a source whose CPL is filtered out. */
        if (lbr->format == X86_LBR_ARCH && !lbr->capture) {
            from = -1;
        }
        x86_lbr_push(lbr, X86_BR_FAR, from, env->eip, false, env->pmu_ticks);
    }
    env->pmu->fetched = 0;
    x86_pmu_follow_mode(env->pmu);
}

void helper_pmu_far(CPUX86State *env, target_ulong from)
{
    count_branch(env->pmu, X86_BR_FAR, from, env->eip, false);
    finish_far_transfer(env, from);
}

void x86_pmu_interrupt(CPUX86State *env, target_ulong from, int intno,
                       bool is_int, bool is_hw)
{
    X86PMU *pmu = env->pmu;

    if (intno == EXCP01_DB && !is_int && !is_hw &&
        pmu->model->debug_exception) {
        x86_pmu_sync(pmu, false);
        pmu->model->debug_exception(pmu);
        x86_pmu_update(pmu);
        return;
    }

    /* Only a software interrupt is an instruction. */
    if (is_int) {
        env->pmu_ticks++;
        count_branch(pmu, X86_BR_FAR, from, env->eip, false);
    }
    x86_lbr_save_exception(&pmu->lbr);
    finish_far_transfer(env, from);
}
