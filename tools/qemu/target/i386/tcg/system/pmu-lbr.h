/*
 * x86 performance monitoring under TCG: the last branch record stack
 *
 * SPDX-License-Identifier: GPL-2.0-or-later
 */

#ifndef I386_TCG_PMU_LBR_H
#define I386_TCG_PMU_LBR_H

#include "qemu/bitops.h"

/* Taken branches come first, in the order of the bits of MSR_LBR_SELECT. */
typedef enum X86BranchKind {
    X86_BR_JCC,
    X86_BR_CALL,
    X86_BR_CALL_IND,
    X86_BR_RET,
    X86_BR_JMP_IND,
    X86_BR_JMP,
    X86_BR_FAR,
    X86_BR_NOT_TAKEN,
    X86_BR_KINDS
} X86BranchKind;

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
#define LBR_INFO_TYPE_SHIFT     56
#define LBR_INFO_CYCLES_VALID   BIT_ULL(60)

typedef enum X86LBRFormat {
    /* Skylake's, with flags and cycles in a third register. */
    X86_LBR_INFO,
    /* The same with the branch's type. */
    X86_LBR_ARCH,
    /* Flags in the top bits of the addresses, and no cycles. */
    X86_LBR_AMD,
} X86LBRFormat;

/* Stands for any tick up to the last x86_lbr_settle(). */
#define LBR_TICK_SETTLED        UINT64_MAX

/*
 * Reading a clock would cost several times as much as all the rest of a
 * branch.  A new record therefore only notes the ticks (see pmu-internal.h)
 * that it spans, and x86_lbr_settle() turns them into cycles later.
 *
 * Every format is kept as Skylake's ring, with the filters in its layout.
 */
typedef struct X86LBR {
    X86LBRFormat format;
    /* Older records are cleared. */
    uint64_t depth;
    uint64_t select;
    uint64_t tos;
    uint64_t from[X86_LBR_DEPTH];
    uint64_t to[X86_LBR_DEPTH];
    uint64_t info[X86_LBR_DEPTH];
    uint64_t ler_from;
    uint64_t ler_to;

    /* False until the stack has changed since recording last started. */
    bool timed;
    /* When last settled, the cycles since the stack had changed. */
    uint16_t cycles;
    /* When the stack last changed, or LBR_TICK_SETTLED. */
    uint64_t last_tick;
    /* What each record spans.  The start is 0 once it has its cycles. */
    uint64_t start_tick[X86_LBR_DEPTH];
    uint64_t end_tick[X86_LBR_DEPTH];

    /* A bitmap of the kinds to record, if the target has the current CPL. */
    uint8_t capture;
    bool recording;
} X86LBR;

extern const VMStateDescription vmstate_x86_lbr;

/* A bitmap of the kinds to record, for a target above CPL 0 if @user. */
uint8_t x86_lbr_kinds(X86LBR *lbr, bool user);

/* Call after any change to @lbr->select or to the arguments. */
void x86_lbr_configure(X86LBR *lbr, bool recording, bool user);

/* The time from tick @start to tick @end has come to @cycles. */
void x86_lbr_settle(X86LBR *lbr, uint64_t start, uint64_t end, uint64_t cycles);

/* Save the newest record as the last one before an interrupt or exception. */
void x86_lbr_save_exception(X86LBR *lbr);

/* Record the newest branch again, with the cycles since.  Settle first. */
void x86_lbr_repeat(X86LBR *lbr);

/* Turn the newest record, which is in Skylake's format, into the stack's. */
void x86_lbr_convert(X86LBR *lbr, X86BranchKind kind);

/* The place in the ring of the record that is @age branches old. */
static inline unsigned x86_lbr_slot(X86LBR *lbr, unsigned age)
{
    return (lbr->tos - age) % X86_LBR_DEPTH;
}

static inline void x86_lbr_clear(X86LBR *lbr, unsigned i)
{
    lbr->from[i] = lbr->to[i] = lbr->info[i] = 0;
    lbr->start_tick[i] = 0;
}

static inline void x86_lbr_push(X86LBR *lbr, X86BranchKind kind, uint64_t from,
                                uint64_t to, bool missed, uint64_t tick)
{
    unsigned i = (lbr->tos + 1) % X86_LBR_DEPTH;

    lbr->tos = i;
    lbr->from[i] = from;
    lbr->to[i] = to;
    lbr->info[i] = (uint64_t)missed << LBR_INFO_MISPRED_SHIFT;
    lbr->start_tick[i] = lbr->last_tick;
    lbr->end_tick[i] = tick;
    lbr->last_tick = tick;
    if (lbr->format != X86_LBR_INFO) {
        x86_lbr_convert(lbr, kind);
    }
}

static inline void x86_lbr_pop(X86LBR *lbr, uint64_t tick)
{
    unsigned i = lbr->tos % X86_LBR_DEPTH;

    x86_lbr_clear(lbr, i);
    lbr->tos = (i - 1) % X86_LBR_DEPTH;
    lbr->last_tick = tick;
}

#endif /* I386_TCG_PMU_LBR_H */
