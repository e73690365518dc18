/* SPDX-License-Identifier: GPL-2.0 */
#ifndef __PERF_STAT_REF_TIME_H
#define __PERF_STAT_REF_TIME_H

#include <stdbool.h>
#include <linux/types.h>

struct evlist;
struct evsel;
struct metric_expr;
struct perf_stat_config;
struct perf_stat_output_ctx;

bool evsel__is_ref_time(const struct evsel *evsel);
double ref_time__hz(void);

void ref_time__prepare_run(struct perf_stat_config *config, struct evlist *evlist);
void ref_time__start_run(void);
void ref_time__update(struct perf_stat_config *config, struct evlist *evlist, u64 time);
void ref_time__exit(void);

bool ref_time__correct_metric(const struct metric_expr *metric, int aggr_idx, double *ratio);
int perf_stat__print_ref_time(struct perf_stat_config *config, struct evsel *evsel, int aggr_idx,
			      struct perf_stat_output_ctx *out);

#endif /* __PERF_STAT_REF_TIME_H */
