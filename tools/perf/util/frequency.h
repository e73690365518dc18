/* SPDX-License-Identifier: GPL-2.0 */
/* The frequency of a core while it is not halted: cycles over the time that ref-cycles tell. */
#ifndef __PERF_FREQUENCY_H
#define __PERF_FREQUENCY_H

struct evlist;
struct evsel;
struct perf_stat_config;
struct perf_stat_output_ctx;

extern struct sort_entry sort_ghz;

void frequency__add_default(struct evlist *evlist);
double frequency__of_counts(struct evsel *evsel, int aggr_idx);
int frequency__print(struct perf_stat_config *config, struct evsel *evsel, int aggr_idx,
		     struct perf_stat_output_ctx *out);
const char *frequency__add_key(struct evlist *evlist, const char *sort_keys);

#endif /* __PERF_FREQUENCY_H */
