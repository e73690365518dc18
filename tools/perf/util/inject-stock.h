/* SPDX-License-Identifier: GPL-2.0 */
#ifndef __PERF_INJECT_STOCK_H
#define __PERF_INJECT_STOCK_H

#include <stdbool.h>

struct evlist;
struct perf_session;
union perf_event;

void inject_stock__evlist(struct evlist *evlist);
int inject_stock__header(struct evlist *evlist, int fd);
bool inject_stock__follows_step(struct evlist *evlist, union perf_event *event);
int inject_stock__event(struct perf_session *session, union perf_event **eventp);

#endif /* __PERF_INJECT_STOCK_H */
