/*
 * Arm Statistical Profiling Extension: the interval counter in generated code
 *
 * Testing the counter before every instruction would keep guest registers
 * out of host registers. So a block is translated in up to two forms:
 *
 *  - The usual form subtracts its whole length on entry. If the counter
 *    would expire inside it, it executes nothing, sets the SPE_IMMINENT
 *    flag and has the block looked up again.
 *
 *  - The form with that flag clears it, and counts each instruction. It
 *    calls a helper just before the one that is selected.
 *
 * The flag is clear at the end of both, so both chain to the usual form.
 *
 * Under icount the middle of a block may neither read the clock nor raise
 * an interrupt. A sample therefore stays in flight until the next block is
 * entered, which is also when the target of a branch is known.
 *
 * SPDX-License-Identifier: GPL-2.0-or-later
 */

#include "qemu/osdep.h"
#include "translate.h"
#include "translate-spe.h"
#include "spe-internal.h"

#define HELPER_H "tcg/helper-spe.h"
#include "exec/helper-proto.h.inc"
#include "exec/helper-gen.h.inc"
#include "exec/helper-info.c.inc"
#undef HELPER_H

#define PMSICR_OFFSET offsetof(CPUARMState, spe.pmsicr)
#define ICOUNT_OFFSET (offsetof(ARMCPU, parent_obj.neg.icount_decr.u16.low) - \
                       offsetof(ARMCPU, env))

/*
 * These blocks are one instruction that must execute now, with these
 * cflags. They cannot be looked up again, and so get no entry code.
 */
static bool is_one_shot(DisasContext *s)
{
    return tb_cflags(s->base.tb) & (CF_NOIRQ | CF_NO_GOTO_PTR);
}

static bool counts_each_insn(DisasContext *s)
{
    return EX_TBFLAG_A64(arm_tbflags_from_tb(s->base.tb), SPE_IMMINENT) ||
           is_one_shot(s);
}

static TCGv_i64 gen_count_down(int n)
{
    TCGv_i64 count = tcg_temp_new_i64();

    tcg_gen_ld_i64(count, tcg_env, PMSICR_OFFSET);
    tcg_gen_subi_i64(count, count, n);
    tcg_gen_st_i64(count, tcg_env, PMSICR_OFFSET);
    return count;
}

static void gen_adjust_icount(DisasContext *s, int n)
{
    if (tb_cflags(s->base.tb) & CF_USE_ICOUNT) {
        TCGv_i32 budget = tcg_temp_new_i32();

        tcg_gen_ld16u_i32(budget, tcg_env, ICOUNT_OFFSET);
        tcg_gen_addi_i32(budget, budget, n);
        tcg_gen_st16_i32(budget, tcg_env, ICOUNT_OFFSET);
    }
}

void gen_spe_tb_start(DisasContext *s)
{
    /* The helpers rely on env->pc being valid on entry to a block. */
    assert(tb_cflags(s->base.tb) & CF_PCREL);

    /* No second instruction may be selected while the first is in flight. */
    s->base.max_insns = MIN(s->base.max_insns, SPE_MIN_INTERVAL);
    s->spe_first_insn = NULL;
}

void gen_spe_insn(DisasContext *s)
{
    if (!s->spe_first_insn) {
        s->spe_first_insn = s->base.insn_start;
    }

    if (counts_each_insn(s)) {
        TCGLabel *over = gen_new_label();

        tcg_gen_brcondi_i64(TCG_COND_GT, gen_count_down(1), 0, over);
        gen_helper_spe_insn(tcg_env,
                            tcg_constant_i32(s->pc_curr & ~TARGET_PAGE_MASK),
                            tcg_constant_i32(s->insn));
        gen_set_label(over);
    }
}

/* The entry code depends on the length of the block, so it is added last. */
void gen_spe_tb_stop(DisasContext *s)
{
    int n = s->base.num_insns;
    bool each_insn = counts_each_insn(s);
    TCGLabel *slow, *body, *leave;
    TCGv_i32 t;

    /* Without a first instruction, the block only raises an exception. */
    if (is_one_shot(s) || !s->spe_first_insn) {
        return;
    }

    slow = gen_new_label();
    body = gen_new_label();
    leave = gen_new_label();
    t = tcg_temp_new_i32();

    tcg_ctx->emit_before_op = s->spe_first_insn;
    if (each_insn) {
        tcg_gen_br(slow);
        gen_set_label(body);
    } else {
        TCGv_i64 count = tcg_temp_new_i64();

        tcg_gen_ld8u_i32(t, tcg_env, offsetof(CPUARMState, spe.in_flight));
        tcg_gen_brcondi_i32(TCG_COND_NE, t, 0, slow);
        tcg_gen_ld_i64(count, tcg_env, PMSICR_OFFSET);
        tcg_gen_brcondi_i64(TCG_COND_LEU, count, n, slow);
        gen_set_label(body);
        gen_count_down(n);
    }
    tcg_ctx->emit_before_op = NULL;

    /* icount has been charged for the block, which has not executed yet. */
    gen_set_label(slow);
    gen_adjust_icount(s, n);
    gen_helper_spe_block(t, tcg_env, tcg_constant_i32(each_insn ? 0 : n));
    tcg_gen_brcondi_i32(TCG_COND_EQ, t, 0, leave);
    gen_adjust_icount(s, -n);
    tcg_gen_br(body);

    gen_set_label(leave);
    tcg_gen_lookup_and_goto_ptr();
}
