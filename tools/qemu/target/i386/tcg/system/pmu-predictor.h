/*
 * x86 performance monitoring under TCG: the branch predictor
 *
 * SPDX-License-Identifier: GPL-2.0-or-later
 */

#ifndef I386_TCG_PMU_PREDICTOR_H
#define I386_TCG_PMU_PREDICTOR_H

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

#define X86_BP_DIRECTIONS 4096
#define X86_BP_TARGETS    512
#define X86_BP_RETURNS    16

/* The tables are indexed by the low bits of the address, and have no tags. */
typedef struct X86Predictor {
    /* Saturating counters from 0 to 3; 2 and 3 predict "taken". */
    uint8_t direction[X86_BP_DIRECTIONS];
    uint64_t target[X86_BP_TARGETS];
    uint64_t returns[X86_BP_RETURNS];
    uint8_t depth;
} X86Predictor;

/* Each x86_bp_missed_*() learns the outcome and tells if it was a surprise. */

static inline bool x86_bp_missed_direction(X86Predictor *bp, uint64_t from,
                                           bool taken)
{
    uint8_t *counter = &bp->direction[from % X86_BP_DIRECTIONS];
    uint8_t old = *counter;

    *counter = taken ? old + (old < 3) : old - (old > 0);
    return (old >= 2) != taken;
}

static inline bool x86_bp_missed_target(X86Predictor *bp, uint64_t from,
                                        uint64_t to)
{
    uint64_t *target = &bp->target[from % X86_BP_TARGETS];
    bool missed = *target != to;

    *target = to;
    return missed;
}

static inline bool x86_bp_missed_return(X86Predictor *bp, uint64_t to)
{
    return bp->returns[--bp->depth % X86_BP_RETURNS] != to;
}

static inline void x86_bp_push_return(X86Predictor *bp, uint64_t next)
{
    bp->returns[bp->depth++ % X86_BP_RETURNS] = next;
}

#endif /* I386_TCG_PMU_PREDICTOR_H */
