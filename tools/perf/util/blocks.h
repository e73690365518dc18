/* SPDX-License-Identifier: GPL-2.0 */
#ifndef __PERF_BLOCKS_H
#define __PERF_BLOCKS_H

struct evlist;
struct record_opts;

int blocks__configure(struct evlist *evlist, struct record_opts *opts);

#endif /* __PERF_BLOCKS_H */
