/*
 * The clock behind the Arm PMU's cycle counters
 *
 * SPDX-License-Identifier: GPL-2.0-or-later
 */

#include "qemu/osdep.h"
#include "qapi/error.h"
#include "qapi/visitor.h"
#include "qemu/error-report.h"
#include "qemu/main-loop.h"
#include "qemu/timer.h"
#include "hw/qdev-properties.h"
#include "migration/vmstate.h"
#include "system/tcg.h"
#include "cpu.h"
#include "exec/exec-all.h"

#define CORE_CLOCK_DEFAULT_HZ   1000000000ULL
#define CORE_CLOCK_MIN_HZ       1000000ULL
/* The product with NANOSECONDS_PER_SECOND has to fit in 64 bits. */
#define CORE_CLOCK_MAX_HZ       10000000000ULL
/* There is no event register, but WFE may always end early. */
#define WFE_NS                  20000

static const Property core_clock_properties[] = {
    DEFINE_PROP_BOOL("counts-in-wfi", ARMCPU, core_clock.counts_in_wfi, false),
    DEFINE_PROP_BOOL("wfe-waits", ARMCPU, core_clock.wfe_waits, false),
};

uint64_t arm_core_clock_busy_ns(ARMCPU *cpu)
{
    ARMCoreClock *clk = &cpu->core_clock;

    if (clk->stopped) {
        return clk->stopped_ns - clk->idle_ns;
    }
    return qemu_clock_get_ns(QEMU_CLOCK_VIRTUAL) - clk->idle_ns;
}

static uint64_t cycles_at(const ARMCoreClock *clk, uint64_t busy_ns)
{
    uint64_t ns = busy_ns - clk->base_ns;

    return clk->base_cycles + ns / NANOSECONDS_PER_SECOND * clk->hz +
           ns % NANOSECONDS_PER_SECOND * clk->hz / NANOSECONDS_PER_SECOND;
}

uint64_t arm_core_clock_cycles(ARMCPU *cpu)
{
    return cycles_at(&cpu->core_clock, arm_core_clock_busy_ns(cpu));
}

int64_t arm_core_clock_ns_for_cycles(ARMCPU *cpu, uint64_t count)
{
    ARMCoreClock *clk = &cpu->core_clock;
    uint64_t seconds = count / clk->hz;

    if (clk->stopped || seconds >= INT64_MAX / NANOSECONDS_PER_SECOND) {
        return -1;
    }
    return seconds * NANOSECONDS_PER_SECOND +
           DIV_ROUND_UP(count % clk->hz * NANOSECONDS_PER_SECOND, clk->hz);
}

int64_t arm_core_clock_ns_for_ticks(ARMCPU *cpu, uint64_t count)
{
    unsigned int period = gt_cntfrq_period_ns(cpu);

    if (cpu->core_clock.stopped || count > INT64_MAX / period) {
        return -1;
    }
    return count * period;
}

void arm_core_clock_follow_halt(CPUState *cs)
{
    ARMCPU *cpu = env_archcpu(cpu_env(cs));
    ARMCoreClock *clk = &cpu->core_clock;
    int64_t now;

    /* No lock is needed yet: only this thread changes these while it runs. */
    if (clk->stopped == !!cs->halted || clk->counts_in_wfi) {
        return;
    }

    BQL_LOCK_GUARD();
    now = qemu_clock_get_ns(QEMU_CLOCK_VIRTUAL);
    clk->stopped = cs->halted;
    if (clk->stopped) {
        clk->stopped_ns = now;
        return;
    }

    clk->idle_ns += now - clk->stopped_ns;
    /* No overflow timer was set for a cycle counter during the halt. */
    if (cpu->env.cp15.c9_pmcnten) {
        arm_pmu_timer_cb(cpu);
    }
}

void arm_core_clock_wfe(ARMCPU *cpu)
{
    CPUState *cs = CPU(cpu);

    if (!cpu->core_clock.wfe_waits || !cpu->wfxt_timer || cpu_has_work(cs)) {
        return;
    }
    timer_mod_ns(cpu->wfxt_timer,
                 qemu_clock_get_ns(QEMU_CLOCK_VIRTUAL) + WFE_NS);
    cs->exception_index = EXCP_HLT;
    cs->halted = 1;
    cpu_loop_exit(cs);
}

void arm_core_clock_reset(ARMCPU *cpu)
{
    ARMCoreClock *clk = &cpu->core_clock;

    /* Only TCG would start the clock again. */
    clk->stopped = tcg_enabled() && CPU(cpu)->halted && !clk->counts_in_wfi;
    clk->stopped_ns = qemu_clock_get_ns(QEMU_CLOCK_VIRTUAL);
    clk->idle_ns = clk->stopped_ns;
    clk->base_ns = 0;
    clk->base_cycles = 0;
}

static bool check_frequency(uint64_t hz, Error **errp)
{
    if (hz < CORE_CLOCK_MIN_HZ || hz > CORE_CLOCK_MAX_HZ) {
        error_setg(errp, "core-frequency must be between %llu and %llu Hz",
                   CORE_CLOCK_MIN_HZ, CORE_CLOCK_MAX_HZ);
        return false;
    }
    return true;
}

static void get_frequency(Object *obj, Visitor *v, const char *name,
                          void *opaque, Error **errp)
{
    uint64_t hz = ARM_CPU(obj)->core_clock.hz;

    visit_type_uint64(v, name, &hz, errp);
}

static void set_frequency(Object *obj, Visitor *v, const char *name,
                          void *opaque, Error **errp)
{
    ARMCPU *cpu = ARM_CPU(obj);
    ARMCoreClock *clk = &cpu->core_clock;
    uint64_t hz, busy_ns;

    if (!visit_type_uint64(v, name, &hz, errp) || !check_frequency(hz, errp)) {
        return;
    }

    clk->hz_set = true;
    if (!DEVICE(cpu)->realized) {
        clk->hz = hz;
        return;
    }

    busy_ns = arm_core_clock_busy_ns(cpu);
    clk->base_cycles = cycles_at(clk, busy_ns);
    clk->base_ns = busy_ns;
    clk->hz = hz;
    /* A counter may now overflow before its timer expires. */
    arm_pmu_timer_cb(cpu);
}

void arm_core_clock_init(ARMCPU *cpu)
{
    cpu->core_clock.hz = CORE_CLOCK_DEFAULT_HZ;

    if (tcg_enabled() && arm_feature(&cpu->env, ARM_FEATURE_PMU)) {
        object_property_add(OBJECT(cpu), "core-frequency", "uint64",
                            get_frequency, set_frequency, NULL, NULL);
        object_property_set_description(OBJECT(cpu), "core-frequency",
                                        "Rate of the PMU's CPU cycles in Hz");
        for (int i = 0; i < ARRAY_SIZE(core_clock_properties); i++) {
            qdev_property_add_static(DEVICE(cpu), &core_clock_properties[i]);
        }
    }
}

static bool core_clock_needed(void *opaque)
{
    ARMCPU *cpu = opaque;

    return cpu->core_clock.hz_set;
}

static int core_clock_post_load(void *opaque, int version_id)
{
    ARMCPU *cpu = opaque;
    Error *err = NULL;

    if (!check_frequency(cpu->core_clock.hz, &err)) {
        error_report_err(err);
        cpu->core_clock.hz = CORE_CLOCK_DEFAULT_HZ;
        return -EINVAL;
    }
    cpu->core_clock.hz_set = true;
    return 0;
}

const VMStateDescription vmstate_arm_core_clock = {
    .name = "cpu/core-clock",
    .version_id = 1,
    .minimum_version_id = 1,
    .needed = core_clock_needed,
    .post_load = core_clock_post_load,
    .fields = (const VMStateField[]) {
        VMSTATE_UINT64(core_clock.hz, ARMCPU),
        VMSTATE_END_OF_LIST()
    }
};
