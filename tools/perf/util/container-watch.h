/* SPDX-License-Identifier: GPL-2.0 */
#ifndef __PERF_CONTAINER_WATCH_H
#define __PERF_CONTAINER_WATCH_H

struct evlist;

void container_watch__prepare(struct evlist *evlist);
void container_watch__start(struct evlist *evlist);
void container_watch__stop(void);

#endif /* __PERF_CONTAINER_WATCH_H */
