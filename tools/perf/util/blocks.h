/* SPDX-License-Identifier: GPL-2.0 */
#ifndef __PERF_BLOCKS_H
#define __PERF_BLOCKS_H

#include <stdbool.h>

struct evlist;
struct record_opts;

/* Whether @name, which may be NULL, is an event of taken branches. */
bool blocks__is_event(const char *name);
int blocks__configure(struct evlist *evlist, struct record_opts *opts);

#endif /* __PERF_BLOCKS_H */
