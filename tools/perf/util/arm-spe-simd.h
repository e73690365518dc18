/* SPDX-License-Identifier: GPL-2.0 */
#ifndef __PERF_ARM_SPE_SIMD_H
#define __PERF_ARM_SPE_SIMD_H

#include <linux/perf_event.h>

struct arm_spe_record;

union perf_simd_flags arm_spe_record__simd_flags(const struct arm_spe_record *record);

#endif /* __PERF_ARM_SPE_SIMD_H */
