/*
 * Arm PMU events and FEAT_BRBE: properties, reset and migration
 *
 * SPDX-License-Identifier: GPL-2.0-or-later
 */

#include "qemu/osdep.h"
#include "qapi/error.h"
#include "qemu/error-report.h"
#include "hw/qdev-properties.h"
#include "migration/vmstate.h"
#include "cpu.h"
#include "cpu-features.h"
#include "events-internal.h"

static const Property events_properties[] = {
    DEFINE_PROP_BOOL("pmu-events", ARMCPU, prop_pmu_events, false),
    DEFINE_PROP_BOOL("brbe", ARMCPU, prop_brbe, false),
};

void arm_events_add_properties(ARMCPU *cpu)
{
    for (int i = 0; i < ARRAY_SIZE(events_properties); i++) {
        qdev_property_add_static(DEVICE(cpu), &events_properties[i]);
    }
}

static uint64_t describe_cache(unsigned size)
{
    return make_ccsidr(CCSIDR_FORMAT_LEGACY, CACHE_WAYS, BIT(CACHE_LINE_BITS),
                       size, 7);
}

bool arm_events_realize(ARMCPU *cpu, Error **errp)
{
    if ((cpu->prop_brbe && !cpu->prop_pmu_events) ||
        (cpu->prop_pmu_events && !cpu->has_pmu)) {
        error_setg(errp, "brbe needs pmu-events, and that needs pmu");
        return false;
    }
    if (!cpu->prop_pmu_events) {
        return true;
    }

    /* The last level is a system cache, which no register describes. */
    cpu->ccsidr[0] = cpu->ccsidr[1] = describe_cache(CACHE_L1_SIZE);
    cpu->ccsidr[2] = describe_cache(CACHE_L2_SIZE);

    cpu->events = g_new0(ARMEvents, 1);
    arm_events_init(cpu->events);
    brbe_realize(cpu);
    arm_register_pre_el_change_hook(cpu, arm_events_pre_el_change, NULL);
    arm_register_el_change_hook(cpu, arm_events_post_el_change, NULL);
    return true;
}

void arm_events_reset(ARMCPU *cpu)
{
    size_t start = offsetof(ARMEvents, start_reset_fields);
    ARMEvents *ev = cpu->events;

    if (ev) {
        memset((char *)ev + start, 0, sizeof(*ev) - start);
        g_clear_pointer(&ev->caches, g_free);
        arm_events_forget_limits(ev);
    }
}

void arm_events_finalize(ARMCPU *cpu)
{
    arm_events_reset(cpu);
    g_free(cpu->events);
}

static bool events_needed(void *opaque)
{
    ARMCPU *cpu = opaque;

    return cpu->events;
}

static int events_pre_load(void *opaque)
{
    if (!events_needed(opaque)) {
        error_report("The source has pmu-events, and this CPU has not");
        return -EINVAL;
    }
    return 0;
}

/* The PMU only needs differences of the totals.  The caches start cold. */
static const VMStateDescription vmstate_events = {
    .name = "arm-events",
    .version_id = 1,
    .minimum_version_id = 1,
    .fields = (const VMStateField[]) {
        VMSTATE_BRANCH_PREDICTOR(predictor, ARMEvents),
        VMSTATE_STRUCT(brbe, ARMEvents, 1, vmstate_arm_brbe, ARMBRBE),
        VMSTATE_END_OF_LIST()
    }
};

const VMStateDescription vmstate_arm_events = {
    .name = "cpu/events",
    .version_id = 1,
    .minimum_version_id = 1,
    .needed = events_needed,
    .pre_load = events_pre_load,
    .fields = (const VMStateField[]) {
        VMSTATE_STRUCT_POINTER(events, ARMCPU, vmstate_events, ARMEvents),
        VMSTATE_END_OF_LIST()
    }
};
