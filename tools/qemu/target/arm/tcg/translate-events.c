/*
 * Arm PMU events in generated code
 *
 * A block begins with a helper, and stores the number of retired instructions
 * after each. A branch only leaves a note: it ends its block, and the helper
 * of the next one knows where it went.
 *
 * SPDX-License-Identifier: GPL-2.0-or-later
 */

#include "qemu/osdep.h"
#include "accel/tcg/watch-accesses.h"
#include "translate.h"
#include "translate-events.h"
#include "events-internal.h"

#define HELPER_H "tcg/helper-events.h"
#include "exec/helper-proto.h.inc"
#include "exec/helper-gen.h.inc"
#include "exec/helper-info.c.inc"
#undef HELPER_H

#define RETIRED_OFFSET  offsetof(CPUARMState, events.retired)
#define NOT_A_BRANCH    (-1)

static int branch_type(uint32_t insn)
{
    if ((insn & 0x7c000000) == 0x14000000) {
        return insn >> 31 ? ARM_BR_CALL : ARM_BR_DIRECT;
    }
    /* CBZ and TBZ; B.cond */
    if ((insn & 0x7c000000) == 0x34000000 || insn >> 24 == 0x54) {
        return ARM_BR_CONDITIONAL;
    }
    if ((insn & 0xfe000000) != 0xd6000000) {
        return NOT_A_BRANCH;
    }
    /* Bit 24 only adds a modifier for pointer authentication. */
    switch (extract32(insn, 21, 3)) {
    case 0:
        return ARM_BR_INDIRECT;
    case 1:
        return ARM_BR_INDIRECT_CALL;
    case 2:
        return ARM_BR_RETURN;
    case 4:
        return ARM_BR_ERET;
    default:
        return NOT_A_BRANCH;
    }
}

static void gen_retire(DisasContext *s)
{
    TCGv_i64 retired = tcg_temp_new_i64();

    tcg_gen_addi_i64(retired, s->retired_at_start, s->base.num_insns);
    tcg_gen_st_i64(retired, tcg_env, RETIRED_OFFSET);
}

static void gen_block_start(DisasContext *s)
{
    TCGv_i32 insns = tcg_temp_new_i32();

    /* The helper relies on env->pc being valid on entry to a block. */
    assert(tb_cflags(s->base.tb) & CF_PCREL);

    /* gen_events_tb_stop() fills in the length of the block. */
    tcg_gen_movi_i32(insns, 0);
    s->block_length_op = tcg_last_op();
    gen_helper_events_block(tcg_env, insns,
                            tcg_constant_i32(tb_cflags(s->base.tb)));

    s->retired_at_start = tcg_temp_new_i64();
    tcg_gen_ld_i64(s->retired_at_start, tcg_env, RETIRED_OFFSET);
}

void gen_events_insn_start(DisasContext *s)
{
    uint32_t offset = s->pc_curr & ~TARGET_PAGE_MASK;
    int type = branch_type(s->insn);

    if (s->base.num_insns == 1) {
        gen_block_start(s);
    }
    if (s->watch == ARM_WATCH_ACCESSES &&
        (s->base.num_insns == 1 || !extract32(offset, 0, CACHE_LINE_BITS))) {
        gen_helper_events_fetch(tcg_env, tcg_constant_i32(offset));
    }
    if (type != NOT_A_BRANCH) {
        uint32_t pending = offset | R_PENDING_VALID_MASK;

        pending = FIELD_DP32(pending, PENDING, TYPE, type);
        tcg_gen_st_i32(tcg_constant_i32(pending), tcg_env,
                       offsetof(CPUARMState, events.branch));
        gen_retire(s);
    }
    s->before_insn = tcg_last_op();
}

static void gen_access(void *opaque, TCGv_i64 addr, MemOpIdx oi, bool store)
{
    MMUAccessType type = store ? MMU_DATA_STORE : MMU_DATA_LOAD;

    gen_helper_events_access(tcg_env, addr, tcg_constant_i32(oi),
                             tcg_constant_i32(type));
}

/* A system call does not get here, and is counted with its exception. */
void gen_events_insn_end(DisasContext *s)
{
    if (s->watch == ARM_WATCH_ACCESSES) {
        gen_watch_accesses(s->before_insn, gen_access, NULL);
    }
    if (s->base.is_jmp != DISAS_NORETURN) {
        gen_retire(s);
    }
}

void gen_events_tb_stop(DisasContext *s)
{
    if (s->block_length_op) {
        tcg_set_insn_param(s->block_length_op, 1,
                           tcgv_i32_arg(tcg_constant_i32(s->base.num_insns)));
    }
}
