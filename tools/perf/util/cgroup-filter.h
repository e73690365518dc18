/* SPDX-License-Identifier: GPL-2.0 */
#ifndef __PERF_CGROUP_FILTER_H
#define __PERF_CGROUP_FILTER_H

#include <stdbool.h>

struct evlist;
struct machine;
struct option;
struct perf_sample;

#define OPT_CGROUP_FILTER							\
	OPT_CALLBACK(0, "cgroups", NULL, "cgroup[,cgroup...]",			\
		     "only consider samples in and below these cgroups",	\
		     cgroup_filter__parse_option)

int cgroup_filter__parse_option(const struct option *opt, const char *arg, int unset);
int cgroup_filter__check(struct evlist *evlist);
bool cgroup_filter__skips(struct machine *machine, const struct perf_sample *sample);
void cgroup_filter__warn(void);

#endif /* __PERF_CGROUP_FILTER_H */
