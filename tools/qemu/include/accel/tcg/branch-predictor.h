/*
 * A branch predictor for emulated performance counters
 *
 * SPDX-License-Identifier: GPL-2.0-or-later
 */

#ifndef ACCEL_TCG_BRANCH_PREDICTOR_H
#define ACCEL_TCG_BRANCH_PREDICTOR_H

#define BP_DIRECTIONS 4096
#define BP_TARGETS    512
#define BP_RETURNS    16

/* The tables are indexed by the low bits of the address, and have no tags. */
typedef struct BranchPredictor {
    /* Saturating counters from 0 to 3; 2 and 3 predict "taken". */
    uint8_t direction[BP_DIRECTIONS];
    uint64_t target[BP_TARGETS];
    uint64_t returns[BP_RETURNS];
    uint8_t depth;
} BranchPredictor;

/* Each bp_missed_*() learns the outcome and tells if it was a surprise. */

static inline bool bp_missed_direction(BranchPredictor *bp, uint64_t from,
                                       bool taken)
{
    uint8_t *counter = &bp->direction[from % BP_DIRECTIONS];
    uint8_t old = *counter;

    *counter = taken ? old + (old < 3) : old - (old > 0);
    return (old >= 2) != taken;
}

static inline bool bp_missed_target(BranchPredictor *bp, uint64_t from,
                                    uint64_t to)
{
    uint64_t *target = &bp->target[from % BP_TARGETS];
    bool missed = *target != to;

    *target = to;
    return missed;
}

static inline bool bp_missed_return(BranchPredictor *bp, uint64_t to)
{
    return bp->returns[--bp->depth % BP_RETURNS] != to;
}

static inline void bp_push_return(BranchPredictor *bp, uint64_t next)
{
    bp->returns[bp->depth++ % BP_RETURNS] = next;
}

#define VMSTATE_BRANCH_PREDICTOR(field, type) \
    VMSTATE_UINT8_ARRAY(field.direction, type, BP_DIRECTIONS), \
    VMSTATE_UINT64_ARRAY(field.target, type, BP_TARGETS), \
    VMSTATE_UINT64_ARRAY(field.returns, type, BP_RETURNS), \
    VMSTATE_UINT8(field.depth, type)

#endif /* ACCEL_TCG_BRANCH_PREDICTOR_H */
