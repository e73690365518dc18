/* SPDX-License-Identifier: GPL-2.0 */
#ifndef __PERF_STAT_REF_TIME_H
#define __PERF_STAT_REF_TIME_H

#include <stdbool.h>

struct evsel;
struct perf_stat_config;
struct perf_stat_output_ctx;

bool evsel__is_ref_time(const struct evsel *evsel);
int perf_stat__print_ref_time(struct perf_stat_config *config, struct evsel *evsel, int aggr_idx,
			      struct perf_stat_output_ctx *out);

#endif /* __PERF_STAT_REF_TIME_H */
