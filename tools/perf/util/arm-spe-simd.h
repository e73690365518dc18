/* SPDX-License-Identifier: GPL-2.0 */
#ifndef __PERF_ARM_SPE_SIMD_H
#define __PERF_ARM_SPE_SIMD_H

#include <linux/perf_event.h>

struct arm_spe_record;
struct evsel;
struct itrace_synth_opts;

union perf_simd_flags arm_spe_record__simd_flags(const struct arm_spe_record *record,
						 bool has_ldst_pred);
void arm_spe__simd_attr(struct perf_event_attr *attr, const struct evsel *trace,
			const struct itrace_synth_opts *opts);

#endif /* __PERF_ARM_SPE_SIMD_H */
