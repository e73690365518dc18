/* SPDX-License-Identifier: GPL-2.0 */
#ifndef __PERF_SPE_SAMPLE_H
#define __PERF_SPE_SAMPLE_H

#include <stdbool.h>
#include <stddef.h>

#define SPE_SAMPLE_PMU_NAME "spe_sample_"
#define SPE_SAMPLE_MEM_TAG "spe-sample"

struct evsel;
struct perf_pmu;

void spe_sample__pmu_init(struct perf_pmu *pmu);
void spe_sample__list_mem_events(void);
int spe_sample__select_mem_event(const char *tag);
bool spe_sample__is_mem_event(const struct evsel *evsel);
bool spe_sample__leaves_call_graph(struct evsel *evsel);
int spe_sample__open_hint(struct evsel *evsel, int err, char *msg, size_t size);

#endif /* __PERF_SPE_SAMPLE_H */
