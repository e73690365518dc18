/*
 * Arm PMU events and FEAT_BRBE: shared by the parts of the model
 *
 * translate-events.c  counts instructions and marks branches in generated code
 * events.c            follows branches and accesses, and keeps the totals
 * events-cpu.c        has the properties, reset and migration
 * brbe.c              records branches, and holds the registers for that
 *
 * SPDX-License-Identifier: GPL-2.0-or-later
 */

#ifndef TARGET_ARM_EVENTS_INTERNAL_H
#define TARGET_ARM_EVENTS_INTERNAL_H

#include "accel/tcg/branch-predictor.h"
#include "accel/tcg/cache-model.h"
#include "hw/registerfields.h"
#include "target/arm/events.h"

/* As in BRBINF<n>_EL1.TYPE */
typedef enum ARMBranchType {
    ARM_BR_DIRECT = 0x00,
    ARM_BR_INDIRECT = 0x01,
    ARM_BR_CALL = 0x02,
    ARM_BR_INDIRECT_CALL = 0x03,
    ARM_BR_RETURN = 0x05,
    ARM_BR_ERET = 0x07,
    ARM_BR_CONDITIONAL = 0x08,
    /* Exceptions */
    ARM_BR_SYSTEM_CALL = 0x22,
    ARM_BR_TRAP = 0x23,
    ARM_BR_SERROR = 0x24,
    ARM_BR_INSN_DEBUG = 0x26,
    ARM_BR_DATA_DEBUG = 0x27,
    ARM_BR_ALIGNMENT = 0x2a,
    ARM_BR_INSN_FAULT = 0x2b,
    ARM_BR_DATA_FAULT = 0x2c,
    ARM_BR_IRQ = 0x2e,
    ARM_BR_FIQ = 0x2f,
} ARMBranchType;

/* CPUARMState::events.branch: the last one, until its target is known */
FIELD(PENDING, PAGE_OFFSET, 0, 16)
FIELD(PENDING, TYPE, 16, 8)
FIELD(PENDING, VALID, 24, 1)

typedef struct ARMBranch {
    ARMBranchType type;
    bool missed;
    uint64_t from;
    uint64_t to;
    /* -1 for AArch32 */
    int from_el;
    int to_el;
} ARMBranch;

#define BRBE_RECORDS    64
/* The oldest record needs the time of the one before it. */
#define BRBE_RING       (2 * BRBE_RECORDS)

/*
 * The clock cannot be read inside a block. So a new record notes the retired
 * instructions, and brbe_settle() shares out the cycles among them.
 */
typedef struct ARMBRBE {
    uint64_t info[BRBE_RING];
    uint64_t source[BRBE_RING];
    uint64_t target[BRBE_RING];
    uint64_t retired[BRBE_RING];
    uint32_t newest;
    /* The records since the last brbe_settle(), up to BRBE_RING */
    uint32_t unsettled;
    /* Recording has gone on without a break since the newest record. */
    bool timed;
    /* At the last brbe_settle(): the totals, and the age of that record */
    uint64_t settled_retired;
    uint64_t settled_cycles;
    uint64_t age;
} ARMBRBE;

struct ARMEvents {
    /* NULL until an access is watched */
    CacheModel *caches;
    /* For each outcome of an access, a bitmap of ARMEvent */
    uint64_t counts_as[CACHE_OUTCOMES];

    /* Reset clears everything from here on. */
    struct {} start_reset_fields;

    /* That of INST_RETIRED is CPUARMState::events.retired. */
    uint64_t count[ARM_NUM_EVENTS];
    /* No counter overflows before one of these is reached. */
    uint64_t limit[ARM_NUM_EVENTS];
    bool due;
    /* The totals up to which stalls have been counted */
    uint64_t stalls_cycles;
    uint64_t stalls_retired;

    /* The page of the current block, and the line that was fetched last */
    uint64_t page;
    uint64_t fetched;
    /* The first half of an exception or a return from one */
    ARMBranch change;
    bool changing;

    /* For a sampler: the last branch's fate, and who wants to see accesses */
    bool last_missed;
    void (*on_access)(CPUARMState *env, const CacheAccess *access);

    BranchPredictor predictor;
    ARMBRBE brbe;
};

/* events.c */

void arm_events_init(ARMEvents *ev);
void arm_events_forget_limits(ARMEvents *ev);
void arm_events_pre_el_change(ARMCPU *cpu, void *opaque);
void arm_events_post_el_change(ARMCPU *cpu, void *opaque);

/* Count the pending branch, if there is one; env->pc is its target. */
void arm_events_resolve(CPUARMState *env);

/* brbe.c; these do nothing without FEAT_BRBE. */

extern const VMStateDescription vmstate_arm_brbe;

void brbe_realize(ARMCPU *cpu);
bool brbe_in_use(CPUARMState *env);
void brbe_branch(CPUARMState *env, const ARMBranch *branch);

/* Give the new records their cycles. Needs the BQL, and a readable clock. */
void brbe_settle(CPUARMState *env);

#endif /* TARGET_ARM_EVENTS_INTERNAL_H */
