/* SPDX-License-Identifier: GPL-2.0 */
#ifndef __PERF_INJECT_STOCK_H
#define __PERF_INJECT_STOCK_H

struct evlist;
union perf_event;

void inject_stock__evlist(struct evlist *evlist);
int inject_stock__event(struct evlist *evlist, union perf_event **eventp);

#endif /* __PERF_INJECT_STOCK_H */
