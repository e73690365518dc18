/* SPDX-License-Identifier: GPL-2.0 */
#ifndef __ARCH_X86_EVENTS_REF_CYCLES_H
#define __ARCH_X86_EVENTS_REF_CYCLES_H

#include <linux/sysfs.h>

/* For x86_pmu::attr_update; empty on a PMU without reference cycles. */
extern const struct attribute_group x86_ref_cycles_caps_group;
extern const struct attribute_group x86_ref_cycles_events_group;

u64 x86_ref_cycles_hz(void);

#endif /* __ARCH_X86_EVENTS_REF_CYCLES_H */
