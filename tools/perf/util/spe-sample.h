/* SPDX-License-Identifier: GPL-2.0 */
#ifndef __PERF_SPE_SAMPLE_H
#define __PERF_SPE_SAMPLE_H

#include <stddef.h>

#define SPE_SAMPLE_PMU_NAME "spe_sample_"

struct evsel;
struct perf_pmu;

void spe_sample__pmu_init(struct perf_pmu *pmu);
int spe_sample__open_hint(struct evsel *evsel, int err, char *msg, size_t size);

#endif /* __PERF_SPE_SAMPLE_H */
