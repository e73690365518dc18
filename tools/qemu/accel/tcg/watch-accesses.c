/*
 * Generating code for each load and store of a translated instruction
 *
 * SPDX-License-Identifier: GPL-2.0-or-later
 */

#include "qemu/osdep.h"
#include "accel/tcg/watch-accesses.h"
#include "tcg/tcg-op-common.h"

static bool is_load(TCGOpcode opc)
{
    return opc == INDEX_op_qemu_ld_i32 || opc == INDEX_op_qemu_ld_i64 ||
           opc == INDEX_op_qemu_ld_i128;
}

static bool is_store(TCGOpcode opc)
{
    return opc == INDEX_op_qemu_st_i32 || opc == INDEX_op_qemu_st_i64 ||
           opc == INDEX_op_qemu_st_i128 || opc == INDEX_op_qemu_st8_i32;
}

/* The address and the MemOpIdx are the last two arguments. */
static void watch_access(TCGOp *op, GenAccessFn *gen, void *opaque)
{
    const TCGOpDef *def = &tcg_op_defs[op->opc];
    TCGTemp *from = arg_temp(op->args[def->nb_args - 2]);
    TCGv_i64 addr = tcg_temp_new_i64();

    /* A load may overwrite its address. */
    tcg_ctx->emit_before_op = op;
    if (from->base_type == TCG_TYPE_I32) {
        tcg_gen_extu_i32_i64(addr, temp_tcgv_i32(from));
    } else {
        tcg_gen_mov_i64(addr, temp_tcgv_i64(from));
    }

    tcg_ctx->emit_before_op = QTAILQ_NEXT(op, link);
    gen(opaque, addr, op->args[def->nb_args - 1], is_store(op->opc));
    tcg_ctx->emit_before_op = NULL;
}

bool gen_watch_accesses(TCGOp *after, GenAccessFn *gen, void *opaque)
{
    bool any = false;

    for (TCGOp *op = after; op; op = QTAILQ_NEXT(op, link)) {
        if (op != after && (is_load(op->opc) || is_store(op->opc))) {
            watch_access(op, gen, opaque);
            any = true;
        }
    }
    return any;
}
