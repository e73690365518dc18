/* SPDX-License-Identifier: GPL-2.0 */
#ifndef __PERF_VECTORIZATION_H
#define __PERF_VECTORIZATION_H

#include <stdio.h>

struct addr_location;
struct evlist;
struct evsel;
struct perf_sample;

int vectorization__add(struct evsel *evsel, struct perf_sample *sample, struct addr_location *al);
int vectorization__fprintf(struct evlist *evlist, float min_percent, FILE *fp);

#endif /* __PERF_VECTORIZATION_H */
