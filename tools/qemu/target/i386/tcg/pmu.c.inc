/*
 * x86 performance monitoring under TCG: code generation
 *
 * SPDX-License-Identifier: GPL-2.0-or-later
 */

/*
 * With HF_PMU_INSN_MASK, cpu_pmu_ticks advances after each instruction.
 * Being a global, it is in memory whenever something can fault, so it needs
 * no unwinding; being assigned and not incremented, it costs nothing in
 * between, where liveness analysis drops the assignments.
 *
 * With HF_PMU_BRANCH_MASK, each near branch also calls a helper.  Far
 * branches always do if the CPU has a PMU, for they may change the CPL.
 *
 * With HF_PMU_MEMORY_MASK, so does each load and store, and each line of code.
 * A load or store then ends the TB, as a branch does, so that the check of the
 * next one sees the registers as a sampled instruction left them.
 */

#include "accel/tcg/cache-model.h"
#include "accel/tcg/watch-accesses.h"

#ifdef CONFIG_USER_ONLY
#define PMU(S)          false
#define PMU_INSN(S)     false
#define PMU_BRANCH(S)   false
#define PMU_MEMORY(S)   false
STUB_HELPER(pmu_access, TCGv_env env, TCGv ip, TCGv_i64 addr, TCGv_i32 oi,
            TCGv_i32 type)
STUB_HELPER(pmu_call, TCGv_env env, TCGv from, TCGv to, TCGv next)
STUB_HELPER(pmu_call_ind, TCGv_env env, TCGv from, TCGv to, TCGv next)
STUB_HELPER(pmu_check, TCGv_env env, TCGv_i32 insns, TCGv_i32 cflags)
STUB_HELPER(pmu_far, TCGv_env env, TCGv from)
STUB_HELPER(pmu_fetch, TCGv_env env, TCGv ip, TCGv_i32 length)
STUB_HELPER(pmu_jcc, TCGv_env env, TCGv from, TCGv to)
STUB_HELPER(pmu_jmp, TCGv_env env, TCGv from, TCGv to)
STUB_HELPER(pmu_jmp_ind, TCGv_env env, TCGv from, TCGv to)
STUB_HELPER(pmu_not_taken, TCGv_env env, TCGv from)
STUB_HELPER(pmu_ret, TCGv_env env, TCGv from, TCGv to)
#else
#define PMU(S)          ((S)->pmu)
#define PMU_INSN(S)     (((S)->flags & HF_PMU_INSN_MASK) != 0)
#define PMU_BRANCH(S)   (((S)->flags & HF_PMU_BRANCH_MASK) != 0)
#define PMU_MEMORY(S)   (((S)->flags & HF_PMU_MEMORY_MASK) != 0)
#endif

static TCGv_i64 cpu_pmu_ticks;

static void gen_pmu_init(void)
{
    cpu_pmu_ticks = tcg_global_mem_new_i64(tcg_env,
                                           offsetof(CPUX86State, pmu_ticks),
                                           "pmu_ticks");
}

/* Call the PMU if this TB would run past pmu_tick_limit. */
static void gen_pmu_check(DisasContext *s)
{
    TCGLabel *below = gen_new_label();
    TCGv_i32 insns = tcg_temp_new_i32();
    TCGv_i64 end = tcg_temp_new_i64();
    TCGv_i64 limit = tcg_temp_new_i64();

    /* gen_pmu_tb_stop() fills in the length of the TB. */
    tcg_gen_movi_i32(insns, 0);
    s->pmu_length_op = tcg_last_op();

    tcg_gen_extu_i32_i64(end, insns);
    tcg_gen_add_i64(end, end, cpu_pmu_ticks);
    tcg_gen_ld_i64(limit, tcg_env, offsetof(CPUX86State, pmu_tick_limit));
    tcg_gen_brcond_i64(TCG_COND_LEU, end, limit, below);
    gen_helper_pmu_check(tcg_env, insns,
                         tcg_constant_i32(tb_cflags(s->base.tb)));
    gen_set_label(below);
}

static void gen_pmu_insn_start(DisasContext *s)
{
    /* The check belongs to the first instruction, so that it can unwind. */
    if (PMU_INSN(s) && s->base.num_insns == 1) {
        if (!(tb_cflags(s->base.tb) & CF_NOIRQ)) {
            gen_pmu_check(s);
        }
        s->pmu_tb_ticks = tcg_temp_new_i64();
        tcg_gen_mov_i64(s->pmu_tb_ticks, cpu_pmu_ticks);
    }
    if (PMU_MEMORY(s)) {
        s->pmu_ip = eip_cur_tl(s);
        s->pmu_before_insn = tcg_last_op();
    }
}

static void gen_pmu_access(void *opaque, TCGv_i64 addr, MemOpIdx oi, bool store)
{
    DisasContext *s = opaque;
    MMUAccessType type = store ? MMU_DATA_STORE : MMU_DATA_LOAD;

    gen_helper_pmu_access(tcg_env, s->pmu_ip, addr, tcg_constant_i32(oi),
                          tcg_constant_i32(type));
}

/* Call when the instruction has been translated, and before it is counted. */
static void gen_pmu_memory(DisasContext *s)
{
    if (s->base.num_insns == 1 ||
        ((s->base.pc_next - 1) ^ (s->pc - 1)) >> CACHE_LINE_BITS) {
        tcg_ctx->emit_before_op = QTAILQ_NEXT(s->pmu_before_insn, link);
        gen_helper_pmu_fetch(tcg_env, s->pmu_ip, cur_insn_len_i32(s));
        tcg_ctx->emit_before_op = NULL;
    }
    if (gen_watch_accesses(s->pmu_before_insn, gen_pmu_access, s)) {
        s->base.max_insns = s->base.num_insns;
    }
}

static void gen_pmu_tb_stop(DisasContext *s)
{
    if (s->pmu_length_op) {
        tcg_set_insn_param(s->pmu_length_op, 1,
                           tcgv_i32_arg(tcg_constant_i32(s->base.num_insns)));
    }
}

/* Count the current instruction.  Doing so again has no effect. */
static void gen_pmu_retire(DisasContext *s)
{
    if (PMU_INSN(s)) {
        tcg_gen_addi_i64(cpu_pmu_ticks, s->pmu_tb_ticks, s->base.num_insns);
    }
}

/*
 * An instruction that leaves the TB by itself retires elsewhere: direct
 * branches and REP below, HLT and the like in do_end_instruction(), and
 * software interrupts on delivery.
 */
static void gen_pmu_insn_end(DisasContext *s)
{
    /* VMRUN comes here twice. */
    if (PMU_MEMORY(s) && s->pmu_before_insn) {
        gen_pmu_memory(s);
        s->pmu_before_insn = NULL;
    }
    if (s->base.is_jmp != DISAS_NORETURN) {
        gen_pmu_retire(s);
        if (PMU(s) && s->pmu_far_from) {
            gen_helper_pmu_far(tcg_env, s->pmu_far_from);
        }
    }
}

/* Call before a far branch changes EIP. */
static void gen_pmu_far_branch(DisasContext *s)
{
    if (PMU(s)) {
        s->pmu_far_from = eip_cur_tl(s);
    }
}

/* Returns what gen_pmu_rep_end() needs to tell the number of iterations. */
static TCGv gen_pmu_rep_start(DisasContext *s)
{
    TCGv cx = NULL;

    if (PMU_INSN(s)) {
        cx = tcg_temp_new();
        tcg_gen_mov_tl(cx, cpu_regs[R_ECX]);
    }
    return cx;
}

/* Iterations take time, but a string instruction only retires once. */
static void gen_pmu_rep_end(DisasContext *s, TCGv old_cx, bool done)
{
    TCGv diff;
    TCGv_i64 iterations, total;

    if (!PMU_INSN(s)) {
        return;
    }
    if (done) {
        gen_pmu_retire(s);
    }

    diff = tcg_temp_new();
    iterations = tcg_temp_new_i64();
    total = tcg_temp_new_i64();
    tcg_gen_sub_tl(diff, old_cx, cpu_regs[R_ECX]);
    tcg_gen_ext_tl(diff, diff, s->aflag);
    tcg_gen_extu_tl_i64(iterations, diff);
    tcg_gen_add_i64(cpu_pmu_ticks, cpu_pmu_ticks, iterations);
    tcg_gen_ld_i64(total, tcg_env, offsetof(CPUX86State, pmu_rep_ticks));
    tcg_gen_add_i64(total, total, iterations);
    tcg_gen_st_i64(total, tcg_env, offsetof(CPUX86State, pmu_rep_ticks));
}

static TCGv gen_pmu_target(DisasContext *s, target_long diff)
{
    TCGv to = tcg_temp_new();

    tcg_gen_addi_tl(to, eip_next_tl(s), diff);
    if (!CODE64(s)) {
        tcg_gen_ext_tl(to, to, s->dflag);
    }
    return to;
}

static void gen_pmu_not_taken(DisasContext *s)
{
    gen_pmu_retire(s);
    if (PMU_BRANCH(s)) {
        gen_helper_pmu_not_taken(tcg_env, eip_cur_tl(s));
    }
}

static void gen_pmu_jcc(DisasContext *s, target_long diff)
{
    gen_pmu_retire(s);
    if (PMU_BRANCH(s)) {
        gen_helper_pmu_jcc(tcg_env, eip_cur_tl(s), gen_pmu_target(s, diff));
    }
}

static void gen_pmu_direct(DisasContext *s, target_long diff, bool call)
{
    gen_pmu_retire(s);
    if (PMU_BRANCH(s)) {
        TCGv from = eip_cur_tl(s);
        TCGv to = gen_pmu_target(s, diff);

        if (call) {
            gen_helper_pmu_call(tcg_env, from, to, eip_next_tl(s));
        } else {
            gen_helper_pmu_jmp(tcg_env, from, to);
        }
    }
}

static void gen_pmu_indirect(DisasContext *s, TCGv to, bool call)
{
    gen_pmu_retire(s);
    if (PMU_BRANCH(s)) {
        if (call) {
            gen_helper_pmu_call_ind(tcg_env, eip_cur_tl(s), to, eip_next_tl(s));
        } else {
            gen_helper_pmu_jmp_ind(tcg_env, eip_cur_tl(s), to);
        }
    }
}

static void gen_pmu_ret(DisasContext *s, TCGv to)
{
    gen_pmu_retire(s);
    if (PMU_BRANCH(s)) {
        gen_helper_pmu_ret(tcg_env, eip_cur_tl(s), to);
    }
}
