/*
 * Arm PMU events of instructions, branches and accesses, and FEAT_BRBE:
 * what the rest of the CPU calls
 *
 * SPDX-License-Identifier: GPL-2.0-or-later
 */

#ifndef TARGET_ARM_EVENTS_H
#define TARGET_ARM_EVENTS_H

#include "cpu.h"

#define MDCR_EL3_SBRBE_NS       (1ULL << 32)

#define ARM_SLOTS_PER_CYCLE     8
#define ARM_CHAIN               0x1e

/* The events, by name and number. Those of accesses come last. */
#define FOR_EACH_ARM_EVENT(X) \
    X(INST_RETIRED, 0x08) \
    X(INST_SPEC, 0x1b) \
    X(OP_RETIRED, 0x3a) \
    X(OP_SPEC, 0x3b) \
    X(STALL_BACKEND, 0x24) \
    X(STALL, 0x3c) \
    X(STALL_SLOT_BACKEND, 0x3d) \
    X(STALL_SLOT_FRONTEND, 0x3e) \
    X(STALL_SLOT, 0x3f) \
    X(CHAIN, ARM_CHAIN) \
    X(PC_WRITE_RETIRED, 0x0c) \
    X(BR_MIS_PRED, 0x10) \
    X(BR_PRED, 0x12) \
    X(BR_RETIRED, 0x21) \
    X(BR_MIS_PRED_RETIRED, 0x22) \
    X(L1I_CACHE_REFILL, 0x01) \
    X(L1I_TLB_REFILL, 0x02) \
    X(L1D_CACHE_REFILL, 0x03) \
    X(L1D_CACHE, 0x04) \
    X(L1D_TLB_REFILL, 0x05) \
    X(LD_RETIRED, 0x06) \
    X(ST_RETIRED, 0x07) \
    X(MEM_ACCESS, 0x13) \
    X(L1I_CACHE, 0x14) \
    X(L2D_CACHE, 0x16) \
    X(L2D_CACHE_REFILL, 0x17) \
    X(L1D_TLB, 0x25) \
    X(L1I_TLB, 0x26) \
    X(DTLB_WALK, 0x34) \
    X(ITLB_WALK, 0x35) \
    X(LL_CACHE_RD, 0x36) \
    X(LL_CACHE_MISS_RD, 0x37) \
    X(LD_SPEC, 0x70) \
    X(ST_SPEC, 0x71)

#define ARM_EVENT_ENUM(name, number) ARM_EVENT_##name,
typedef enum ARMEvent {
    FOR_EACH_ARM_EVENT(ARM_EVENT_ENUM)
    ARM_NUM_EVENTS
} ARMEvent;

/* What translated code has to report. Each includes the one before. */
typedef enum ARMWatch {
    ARM_WATCH_NOTHING,
    ARM_WATCH_BRANCHES,
    ARM_WATCH_ACCESSES,
} ARMWatch;

static inline bool arm_events_supported(CPUARMState *env)
{
    return env_archcpu(env)->prop_pmu_events;
}

#if defined(CONFIG_TCG) && defined(TARGET_AARCH64) && !defined(CONFIG_USER_ONLY)

extern const VMStateDescription vmstate_arm_events;

void arm_events_add_properties(ARMCPU *cpu);

/* Call after the PMU's hooks are registered, so that these run before them. */
bool arm_events_realize(ARMCPU *cpu, Error **errp);
void arm_events_reset(ARMCPU *cpu);
void arm_events_finalize(ARMCPU *cpu);

/* The rest needs ARMCPU::events. */

ARMWatch arm_events_watch(CPUARMState *env);
void arm_events_exec_exit(CPUARMState *env);
uint64_t arm_events_count(CPUARMState *env, ARMEvent event);

/*
 * Bring the PMU up to date once @count more have happened and return -1, or
 * return the least time in which they can. Needs the BQL.
 */
int64_t arm_events_notify_after(CPUARMState *env, ARMEvent event,
                                uint64_t count);

#else

static inline void arm_events_add_properties(ARMCPU *cpu)
{
}

static inline bool arm_events_realize(ARMCPU *cpu, Error **errp)
{
    return true;
}

static inline void arm_events_reset(ARMCPU *cpu)
{
}

static inline void arm_events_finalize(ARMCPU *cpu)
{
}

static inline ARMWatch arm_events_watch(CPUARMState *env)
{
    return ARM_WATCH_NOTHING;
}

static inline void arm_events_exec_exit(CPUARMState *env)
{
}

static inline uint64_t arm_events_count(CPUARMState *env, ARMEvent event)
{
    return 0;
}

static inline int64_t arm_events_notify_after(CPUARMState *env, ARMEvent event,
                                              uint64_t count)
{
    return -1;
}

#endif

/* For the PMU's table: the two functions of an event, and its row */
#define ARM_EVENT_FUNCTIONS(name, num) \
    static uint64_t name##_get_count(CPUARMState *env) \
    { \
        return arm_events_count(env, ARM_EVENT_##name); \
    } \
    static int64_t name##_ns_per(CPUARMState *env, uint64_t count) \
    { \
        return arm_events_notify_after(env, ARM_EVENT_##name, count); \
    }

#define ARM_EVENT_ROW(name, num) \
    { .number = num, .supported = arm_events_supported, \
      .get_count = name##_get_count, .ns_per_count = name##_ns_per },

#endif /* TARGET_ARM_EVENTS_H */
