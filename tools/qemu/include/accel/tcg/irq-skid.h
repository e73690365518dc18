/*
 * Taking interrupts in the middle of translation blocks
 *
 * SPDX-License-Identifier: GPL-2.0-or-later
 */

#ifndef ACCEL_TCG_IRQ_SKID_H
#define ACCEL_TCG_IRQ_SKID_H

struct TCGLabel;

/*
 * An interrupt skids by fewer instructions than this; 0 if the feature is off.
 * It does not change once there are CPUs.
 */
extern uint16_t tcg_irq_skid;

void irq_skid_realize(CPUState *cpu);
void irq_skid_unrealize(CPUState *cpu);

/*
 * Call with the BQL, before @mask is added to cpu->interrupt_request.
 * Returns true if the interrupt skids, and the CPU must not be kicked.
 */
bool irq_skid_raise(CPUState *cpu, int mask);

/*
 * Call from the execution loop, after clearing icount_decr.u16.high.
 * Returns the bits of cpu->interrupt_request that have to wait.
 */
int irq_skid_poll(CPUState *cpu);

/* Let no interrupt wait any longer. */
void irq_skid_cancel(CPUState *cpu);

/* On the way out of a TB that has not begun: go to @body if it may run. */
void gen_irq_skid(struct TCGLabel *body, int insns);

#endif
