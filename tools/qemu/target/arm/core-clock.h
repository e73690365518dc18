/*
 * The clock behind the Arm PMU's cycle counters
 *
 * SPDX-License-Identifier: GPL-2.0-or-later
 */

#ifndef TARGET_ARM_CORE_CLOCK_H
#define TARGET_ARM_CORE_CLOCK_H

/*
 * Busy time is the virtual time that a CPU has spent outside WFI. Core
 * cycles integrate the core frequency over it, and CNT_CYCLES is the same
 * time in ticks of the system counter.
 *
 * The PMU only looks at differences, so the counts have no defined origin.
 * Everything here is protected by the BQL, like the PMU itself.
 */
typedef struct ARMCoreClock {
    uint64_t hz;
    /* The user has chosen @hz, so it has to migrate. */
    bool hz_set;
    /* Properties: the clock runs on in WFI; WFE halts the CPU. */
    bool counts_in_wfi;
    bool wfe_waits;
    bool stopped;
    /* Virtual time at which the clock stopped */
    int64_t stopped_ns;
    /* Virtual time minus busy time, when the clock last started */
    int64_t idle_ns;
    /* Busy time and cycle count when @hz took effect */
    uint64_t base_ns;
    uint64_t base_cycles;
} ARMCoreClock;

extern const VMStateDescription vmstate_arm_core_clock;

/* Set the default frequency, and add the property that changes it. */
void arm_core_clock_init(ARMCPU *cpu);

/*
 * Forget the past, after a reset or a jump of the virtual clock. The PMU
 * must take a new reading before it uses one.
 */
void arm_core_clock_reset(ARMCPU *cpu);

/* Stop or start the clock to match CPUState::halted. Takes the BQL. */
void arm_core_clock_follow_halt(CPUState *cs);

/* If WFE waits on this CPU, halt it for a while, and do not return. */
void arm_core_clock_wfe(ARMCPU *cpu);

uint64_t arm_core_clock_busy_ns(ARMCPU *cpu);
uint64_t arm_core_clock_cycles(ARMCPU *cpu);

/*
 * Return the nanoseconds until @count more core cycles, or ticks of the
 * system counter, will have been counted; -1 if that is not in sight.
 */
int64_t arm_core_clock_ns_for_cycles(ARMCPU *cpu, uint64_t count);
int64_t arm_core_clock_ns_for_ticks(ARMCPU *cpu, uint64_t count);

#endif /* TARGET_ARM_CORE_CLOCK_H */
