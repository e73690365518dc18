/* SPDX-License-Identifier: GPL-2.0 */
#ifndef __PERF_OPEN_HINTS_H
#define __PERF_OPEN_HINTS_H

#include <stddef.h>

struct evlist;
struct evsel;
struct target;

int evsel__open_hint(struct evsel *evsel, struct target *target, int err, char *msg, size_t size);
void evlist__warn_about_settings(struct evlist *evlist);

#endif /* __PERF_OPEN_HINTS_H */
