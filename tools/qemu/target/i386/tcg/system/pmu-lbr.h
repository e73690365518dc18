/*
 * x86 performance monitoring under TCG: the last branch record stack
 *
 * SPDX-License-Identifier: GPL-2.0-or-later
 */

#ifndef I386_TCG_PMU_LBR_H
#define I386_TCG_PMU_LBR_H

#include "qemu/bitops.h"
#include "pmu-predictor.h"

#define X86_LBR_DEPTH 32

/* A set bit below LBR_SELECT_CALL_STACK suppresses records. */
#define LBR_SELECT_CPL_EQ_0     BIT(0)
#define LBR_SELECT_CPL_NEQ_0    BIT(1)
#define LBR_SELECT_KIND_SHIFT   2
#define LBR_SELECT_CALL_STACK   BIT(9)
#define LBR_SELECT_VALID        MAKE_64BIT_MASK(0, 10)

#define LBR_INFO_CYCLES         0xffffULL
#define LBR_INFO_MISPRED_SHIFT  63
#define LBR_INFO_VALID          (MAKE_64BIT_MASK(61, 3) | LBR_INFO_CYCLES)

/*
 * Reading a clock would cost several times as much as all the rest of a
 * branch.  A new record therefore only notes the ticks (see pmu-internal.h)
 * that it spans, and x86_lbr_settle() turns them into cycles later.
 */
typedef struct X86LBR {
    uint64_t select;
    uint64_t tos;
    uint64_t from[X86_LBR_DEPTH];
    uint64_t to[X86_LBR_DEPTH];
    uint64_t info[X86_LBR_DEPTH];
    uint64_t ler_from;
    uint64_t ler_to;

    /* False until the stack has changed since recording last started. */
    bool timed;
    /* The cycles from the last change of the stack to last_tick. */
    uint16_t cycles;
    uint64_t last_tick;
    /* The records that still lack the cycles from start_tick to end_tick. */
    uint32_t unsettled;
    uint64_t start_tick[X86_LBR_DEPTH];
    uint64_t end_tick[X86_LBR_DEPTH];

    /* Bitmaps of the kinds to record, for a target CPL of 0 and above 0. */
    uint8_t capture[2];
} X86LBR;

extern const VMStateDescription vmstate_x86_lbr;

/* Call after any change to @lbr->select or to @recording. */
void x86_lbr_configure(X86LBR *lbr, bool recording);

/* The time from tick @start to tick @end has come to @cycles. */
void x86_lbr_settle(X86LBR *lbr, uint64_t start, uint64_t end, uint64_t cycles);

/* Save the newest record as the last one before an interrupt or exception. */
void x86_lbr_save_exception(X86LBR *lbr);

static inline void x86_lbr_changed(X86LBR *lbr, uint64_t tick)
{
    lbr->timed = true;
    lbr->cycles = 0;
    lbr->last_tick = tick;
}

static inline void x86_lbr_push(X86LBR *lbr, uint64_t from, uint64_t to,
                                bool missed, uint64_t tick)
{
    unsigned i = (lbr->tos + 1) % X86_LBR_DEPTH;

    lbr->tos = i;
    lbr->from[i] = from;
    lbr->to[i] = to;
    lbr->info[i] = (uint64_t)missed << LBR_INFO_MISPRED_SHIFT | lbr->cycles;
    lbr->start_tick[i] = lbr->last_tick;
    lbr->end_tick[i] = tick;
    lbr->unsettled |= (uint32_t)lbr->timed << i;
    x86_lbr_changed(lbr, tick);
}

static inline void x86_lbr_pop(X86LBR *lbr, uint64_t tick)
{
    unsigned i = lbr->tos % X86_LBR_DEPTH;

    lbr->from[i] = lbr->to[i] = lbr->info[i] = 0;
    lbr->unsettled &= ~(1u << i);
    lbr->tos = (i - 1) % X86_LBR_DEPTH;
    x86_lbr_changed(lbr, tick);
}

#endif /* I386_TCG_PMU_LBR_H */
