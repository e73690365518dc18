/*
 * Taking interrupts in the middle of translation blocks
 *
 * A CPU looks for interrupts only as it enters a TB.  To spread them over
 * all instructions, one that a timer or a device raises is kept from the CPU
 * for a random number of instructions.  The guest cannot tell that from the
 * raising thread having run a little later.
 *
 * Counting those instructions costs nothing at other times.  During a skid
 * icount_decr is negative, so each TB takes its exit path.  There a helper
 * charges the TB to the skid and sends it back to its first instruction.  The
 * TB in which the skid ends is translated again, cut short, as with icount.
 *
 * SPDX-License-Identifier: GPL-2.0-or-later
 */

#include "qemu/osdep.h"
#include "qemu/timer.h"
#include "accel/tcg/irq-skid.h"
#include "hw/core/cpu.h"
#include "tcg/tcg-op-common.h"
#include "internal-common.h"

#define HELPER_H "accel/tcg/irq-skid-helper.h"
#include "exec/helper-proto.h.inc"
#include "exec/helper-gen.h.inc"
#include "exec/helper-info.c.inc"
#undef HELPER_H

/* In icount_decr.u16.high.  Any real request to exit replaces it with -1. */
#define SKIDDING 0x8000

/* Code that has yet to be translated would take milliseconds. */
#define MAX_SKID_NS (250 * SCALE_US)

struct AccelCPUState {
    /* The interrupts that wait.  Other threads add to them. */
    int waiting;

    /* The CPU has noticed them, and has set the fields below. */
    bool started;
    uint32_t insns_left;
    int64_t deadline;
};

uint16_t tcg_irq_skid;

void irq_skid_realize(CPUState *cpu)
{
    if (tcg_irq_skid) {
        cpu->accel = g_new0(AccelCPUState, 1);
    }
}

void irq_skid_unrealize(CPUState *cpu)
{
    g_clear_pointer(&cpu->accel, g_free);
}

bool irq_skid_raise(CPUState *cpu, int mask)
{
    AccelCPUState *skid = cpu->accel;

    /* What an instruction raises may be due at once, and a halt must end. */
    if (!skid || (current_cpu && qatomic_read(&current_cpu->running)) ||
        qatomic_read(&cpu->halted)) {
        return false;
    }

    /* A CPU that halts from now on looks for work under the BQL. */
    qatomic_or(&skid->waiting, mask & ~cpu->interrupt_request);
    return true;
}

void irq_skid_cancel(CPUState *cpu)
{
    AccelCPUState *skid = cpu->accel;

    if (skid) {
        skid->started = false;
        /* Pairs with irq_skid_raise(): what that adds later starts afresh. */
        qatomic_set_mb(&skid->waiting, 0);
    }
}

int irq_skid_poll(CPUState *cpu)
{
    AccelCPUState *skid = cpu->accel;
    int waiting = skid ? qatomic_read(&skid->waiting) : 0;
    int64_t now;

    if (likely(!waiting)) {
        return 0;
    }

    now = get_clock();
    if (!skid->started) {
        skid->started = true;
        skid->insns_left = g_random_int_range(0, tcg_irq_skid);
        skid->deadline = now + MAX_SKID_NS;
    }

    if (skid->insns_left && now < skid->deadline) {
        qatomic_cmpxchg(&cpu->neg.icount_decr.u16.high, 0, SKIDDING);
        return waiting;
    }

    /* This is the kick that was left out. */
    irq_skid_cancel(cpu);
    cpu_exit(cpu);
    return 0;
}

uint32_t HELPER(irq_skid)(CPUArchState *env, uint32_t insns)
{
    CPUState *cpu = env_cpu(env);
    AccelCPUState *skid = cpu->accel;

    if (qatomic_read(&cpu->neg.icount_decr.u16.high) != SKIDDING) {
        return false;
    }
    if (insns <= skid->insns_left) {
        skid->insns_left -= insns;
        return true;
    }
    if (skid->insns_left) {
        cpu->cflags_next_tb = (curr_cflags(cpu) & ~CF_COUNT_MASK) |
                              skid->insns_left;
    }
    return false;
}

void gen_irq_skid(TCGLabel *body, int insns)
{
    TCGv_i32 run = tcg_temp_new_i32();

    gen_helper_irq_skid(run, tcg_env, tcg_constant_i32(insns));
    tcg_gen_brcondi_i32(TCG_COND_NE, run, 0, body);
}
