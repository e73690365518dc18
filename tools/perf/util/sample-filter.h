/* SPDX-License-Identifier: GPL-2.0 */
#ifndef __PERF_SAMPLE_FILTER_H
#define __PERF_SAMPLE_FILTER_H

#include <stdbool.h>
#include <linux/types.h>

struct evlist;
struct option;
struct perf_sample;

#define OPT_SAMPLE_FILTER(name, arg, help) \
	OPT_CALLBACK(0, name, NULL, arg "[," arg "...]", help, sample_filter__parse_option)

#define OPT_SAMPLE_FILTERS								\
	OPT_SAMPLE_FILTER("pid-ns", "id", "only consider samples in these pid namespaces"), \
	OPT_SAMPLE_FILTER("ns-tgid", "pid", "only consider these pids, as the tasks see them"), \
	OPT_SAMPLE_FILTER("ns-tid", "tid", "only consider these tids, as the tasks see them"), \
	OPT_SAMPLE_FILTER("simd", "kind", "only consider these kinds of SIMD work")

int sample_filter__parse_option(const struct option *opt, const char *arg, int unset);
u64 sample_filter__fields(void);
int sample_filter__check(struct evlist *evlist);
bool sample_filter__has_namespace(const struct perf_sample *sample);
bool sample_filter__skips(const struct perf_sample *sample);

#endif /* __PERF_SAMPLE_FILTER_H */
